//===- LazyProperties.cpp - Properties that load a script when first read -===//

#include "runtime/node/LazyProperties.h"

#include "runtime/node/Library.h"

#include <ranges>

namespace kiln {
namespace {

struct LazyProperty : Record {
  Object *holder;
  String *name;
  String *script;
  Value attributes;
};

/// Reads it if there is no argument, and else writes it.
Result<Value> accessLazyProperty(Runtime &rt, Function *callee, Value receiver, const Value *args,
                                 uint32_t count, Value) {
  auto *property = static_cast<LazyProperty *>(callee->captures()[0].asCell());
  PropertyKey key = PropertyKey::fromName(property->name);
  auto attributes = static_cast<Attributes>(property->attributes.asInt32());
  if (count != 0) {
    Object *target = TRY(toObject(rt, receiver));
    TRY(target->defineOrThrow(rt, key, PropertyDescriptor::data(args[0], attributes)));
    return Value::undefined();
  }
  Value value = TRY(getProperty(rt, TRY(requireLibrary(rt, property->script->latin1())), key));
  // The program may have copied the accessor, and put something else in its place.
  PropertyDescriptor current;
  if (property->holder->ordinaryGetOwnProperty(rt, key, current) && current.getter == callee)
    TRY(property->holder->defineOwnProperty(rt, key, PropertyDescriptor::data(value, attributes)));
  return value;
}

} // namespace

void defineLazyProperties(Runtime &rt, Object *holder, std::span<const LazyProperties> groups) {
  static uint32_t slot;
  Code &code = sharedNativeCode(rt, slot, {.entry = accessLazyProperty, .captureCount = 1});
  holder->convertToDictionary(rt);
  for (const LazyProperties &group : groups) {
    String *script = atomizeStatic(rt, group.script);
    Attributes attributes = group.isEnumerable ? attribute::kPlain : attribute::kHidden;
    for (auto word : std::views::split(group.names, ' ')) {
      String *name = atomizeStatic(rt, std::string_view(word.begin(), word.end()));
      Value property =
          createRecord<LazyProperty>(rt, holder, name, script, Value::int32(attributes));
      Function *accessor = Function::create(rt, code, &property);
      holder->defineAccessorDirect(rt, PropertyKey::fromName(name), accessor, accessor,
                                   attributes & ~attribute::kWritable);
    }
  }
}

} // namespace kiln

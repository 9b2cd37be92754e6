//===- InspectOutline.cpp - An inspected object's name and brackets -------===//

#include "runtime/builtins/binary/Binary.h"
#include "runtime/builtins/core/Error.h"
#include "runtime/builtins/date/Date.h"
#include "runtime/core/object/PrimitiveWrapper.h"
#include "runtime/node/Inspector.h"

#include <cmath>

namespace kiln::inspection {
namespace {

bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

} // namespace

Text Inspector::nameOf(Object *function) {
  Value name = TRY(function->get(rt, names::name));
  return name.isString() ? utf8(name) : "";
}

Result<Label> Inspector::labelOf(Object *object) {
  Label label;
  for (Object *holder = object; holder && !label.constructor; holder = holder->prototype(rt)) {
    Value constructor = lookupOwnProperty(rt, holder, names::constructor).value;
    if (!constructor.isCallable() ||
        !TRY(constructor.asObject()->get(rt, names::prototype)).isObject())
      continue;
    std::string name = TRY(nameOf(constructor.asObject()));
    if (!name.empty() && TRY(ordinaryHasInstance(rt, constructor, object)))
      label.constructor = name;
  }
  if (Object *prototype = object->prototype(rt); prototype && !label.constructor)
    label.constructor = "Object <" + TRY(Inspector(rt, {.depth = -1}).format(prototype, 0)) + '>';
  Value tag = TRY(object->get(rt, symbols::toStringTag));
  if (tag.isString() &&
      !(lookupOwnProperty(rt, object, symbols::toStringTag).attributes & attribute::kEnumerable))
    label.tag = utf8(tag);
  return label;
}

Text Inspector::describeFunction(Function *function, const Label &label) {
  const FunctionRecord *record = function->code->record;
  std::string name = TRY(nameOf(function));
  if (record && record->isClassConstructor()) {
    Object *parent = function->prototype(rt);
    std::string parentName = parent ? TRY(nameOf(parent)) : "[null prototype]";
    return "[class " + (name.empty() ? "(anonymous)" : name) +
           (parentName.empty() ? "" : " extends " + parentName) + ']';
  }
  std::string type = std::string(record && record->isAsync ? "Async" : "") +
                     (record && record->isGenerator ? "Generator" : "") + "Function";
  return '[' + type + (label.constructor ? "" : " (null prototype)") +
         (name.empty() ? " (anonymous)" : ": " + name) + ']' +
         (label.constructor.value_or(type) != type ? ' ' + *label.constructor : "");
}

Text Inspector::describeError(Object *error, const Label &label, KeyList &keys) {
  Value stackValue = TRY(error->get(rt, names::stack));
  bool hasStack = stackValue.isString() && stackValue.asString()->length != 0;
  std::string stack = utf8(hasStack ? stackValue : TRY(errorToString(rt, This{error})));
  for (PropertyKey key : {names::name, names::message, names::stack})
    if (Value part = TRY(error->get(rt, key)); part.isString() && contains(stack, utf8(part)))
      std::erase(keys, key);
  for (PropertyKey key : {names::cause, names::errors})
    if (std::ranges::count(keys, key) == 0 && TRY(error->hasOwnProperty(rt, key)))
      keys.push_back(key);

  std::string name = TRY(nameOf(error));
  std::string prefix = label.bare("Error");
  if (name.ends_with("Error") && stack.substr(0, stack.find_first_of(":\n")) == name)
    stack.replace(0, name.size(), contains(prefix, name) ? prefix : prefix + " [" + name + ']');
  return indentLines(contains(stack, "\n    at") ? stack : '[' + stack + ']', indentation);
}

Text Inspector::describeWrapper(Value primitive, const Label &label) {
  std::string type = utf8(typeNameString(typeOf(primitive)));
  type = primitive.isBigInt() ? "BigInt" : static_cast<char>(type[0] ^ 0x20) + type.substr(1);
  std::string constructor = label.constructor.value_or("null prototype");
  return styled(styleOf(primitive), '[' + type +
                                        (constructor == type ? "" : " (" + constructor + ')') +
                                        ": " + TRY(Inspector(rt, {}).format(primitive, 0)) + ']');
}

Result<const char *> Inspector::outline(Object *object, const Label &label, KeyList &keys,
                                        Composite &out) {
  auto sized = [&](std::string_view kind, uint64_t size) {
    return label.prefix(kind, '(' + std::to_string(size) + ')');
  };
  if (object->is<Array>() || object->is<TypedArray>()) {
    out.isList = true;
    out.close = "]";
    if (object->is<TypedArray>())
      out.open = sized(typedArrayName(object->kind()), object->as<TypedArray>()->length);
    else
      out.open = label.bare("") == "Array" ? "" : sized("Array", object->as<Array>()->length);
    out.open += '[';
    return "Array";
  }
  switch (object->kind()) {
  case CellKind::Map:
  case CellKind::Set:
    out.open =
        sized(object->is<Map>() ? "Map" : "Set", static_cast<OrderedTable *>(object)->size) + '{';
    break;
  case CellKind::MapIterator:
  case CellKind::SetIterator:
    out.open = std::string(object->kind() == CellKind::MapIterator ? "[Map " : "[Set ") +
               (object->as<TableIterator>()->iterationKind == IterationKind::Entries ? "Entries"
                                                                                     : "Iterator") +
               "] {";
    break;
  case CellKind::Function:
    out.base = TRY(describeFunction(object->as<Function>(), label));
    return "Function";
  case CellKind::Error:
    out.base = TRY(describeError(object, label, keys));
    return "Error";
  case CellKind::PrimitiveWrapper:
    out.base = TRY(describeWrapper(object->as<PrimitiveWrapper>()->primitive, label));
    break;
  case CellKind::Date: {
    double time = object->as<Date>()->time;
    out.base = (label.bare("Date") == "Date" ? "" : label.prefix("Date")) +
               (std::isnan(time) ? "Invalid Date" : formatIsoTime(time));
    break;
  }
  case CellKind::RegExp:
    out.base = (label.bare("RegExp") == "RegExp" ? "" : label.prefix("RegExp")) +
               (label.constructor ? utf8(TRY(toString(rt, object))) : "");
    break;
  case CellKind::Arguments:
  case CellKind::MappedArguments:
    out.open = "[Arguments] {";
    break;
  case CellKind::ModuleNamespace:
    out.open = "[Module: null prototype] {";
    break;
  default:
    if (inheritsFromError(object))
      out.base = TRY(describeError(object, label, keys));
    else if (label.bare("") != "Object")
      out.open = label.prefix("Object") + '{';
  }
  return "Object";
}

bool Inspector::inheritsFromError(Object *object) const {
  while ((object = object->prototype(rt)))
    if (rt.realm->isIntrinsic(object, IntrinsicId::ErrorPrototype))
      return true;
  return false;
}

} // namespace kiln::inspection

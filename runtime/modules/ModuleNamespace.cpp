//===- ModuleNamespace.cpp - Module namespace objects ---------------------===//
//
// ECMA-262 #sec-module-namespace-exotic-objects. Symbol keys are ordinary.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/vm/Operations.h"
#include "runtime/modules/Module.h"

namespace kiln {
namespace {

struct ModuleNamespace : Object {
  KILN_CELL_KIND(ModuleNamespace)
  Module *module;
};

/// Null if it is not exported.
const Value *findExport(Object *object, PropertyKey key) {
  const auto &bindings = object->as<ModuleNamespace>()->module->namespaceBindings;
  auto found = bindings.find(key.encoded().bits());
  return found == bindings.end() ? nullptr : found->second;
}

Result<bool> getOwnExport(Runtime &rt, Object *object, PropertyKey key,
                          PropertyDescriptor &descriptor) {
  const Value *variable = findExport(object, key);
  if (!variable)
    return false;
  if (variable->isEmpty())
    return throwUninitialized(rt, keyToValue(rt, key).asString());
  descriptor = PropertyDescriptor::data(*variable, attribute::kWritable | attribute::kEnumerable);
  return true;
}

Result<bool> defineExport(Runtime &rt, Object *object, PropertyKey key,
                          const PropertyDescriptor &change) {
  PropertyDescriptor current;
  return TRY(getOwnExport(rt, object, key, current)) && !change.isAccessor() &&
         change.attributes == (current.attributes & change.present) &&
         (change.value.isEmpty() || sameValue(rt, change.value, current.value));
}

Result<void> ownKeysOfNamespace(Runtime &rt, Object *object, KeyList &keys) {
  const std::vector<PropertyKey> &names = object->as<ModuleNamespace>()->module->namespaceKeys;
  keys.insert(keys.end(), names.begin(), names.end());
  object->ordinaryOwnKeys(rt, keys);
  return {};
}

} // namespace

constinit const ObjectHooks kModuleNamespaceHooks{
    .intercepts = [](Runtime &, Object *, PropertyKey key) { return !key.isSymbol(); },
    .getOwnProperty = getOwnExport,
    .defineOwnProperty = defineExport,
    .deleteProperty = [](Runtime &, Object *object, PropertyKey key) -> Result<bool> {
      return !findExport(object, key);
    },
    .hasProperty = [](Runtime &, Object *object, PropertyKey key) -> Result<bool> {
      return findExport(object, key) != nullptr;
    },
    .set = [](Runtime &, Object *, PropertyKey, Value, Value) -> Result<bool> { return false; },
    .ownKeys = ownKeysOfNamespace};

Object *createNamespace(Runtime &rt, Module &module) {
  auto *object = createObject<ModuleNamespace>(rt, nullptr);
  object->module = &module;
  object->defineDirect(rt, symbols::toStringTag, atomize(rt, "Module"), attribute::kNone);
  object->ordinaryPreventExtensions(rt);
  return object;
}

} // namespace kiln

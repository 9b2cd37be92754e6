//===- BuiltinModels.cpp - Finding a builtin's model, or doing without ----===//

#include "analysis/inference/BuiltinModels.h"

namespace kiln::inference {
namespace {

using Apply = Value (*)(const NativeCall &);

bool listsName(std::string_view names, std::string_view name) {
  return (" " + std::string(names) + " ").find(" " + std::string(name) + " ") != std::string::npos;
}

Value applyDeclaration(const NativeCall &native) {
  const BuiltinInfo &info = native.info;
  Heap &heap = native.heap;
  Value arguments = native.argumentsFrom(0);
  bool isInstance = info.result == BuiltinResult::Instance || native.call.constructs();
  // What gives an unknown result may hand back anything that it was given. Errors keep only text.
  bool mayKeep = info.result == BuiltinResult::Unknown ||
                 (isInstance && !info.name.ends_with("Error") && info.name != "Date");
  if (mayKeep) {
    heap.expose(arguments);
    if (info.role != BuiltinRole::Constructor && info.owner.ends_with("prototype"))
      heap.escape(native.self);
  } else if (info.effects == BuiltinEffects::Any ||
             info.effects == BuiltinEffects::NoneOnPrimitives) {
    if (info.owner != "console")
      heap.escape(heap.narrowed(arguments, types::Function));
  }

  if (isInstance && info.role == BuiltinRole::Constructor)
    return Heap::valueOf(native.instance(ObjectKind::Other, types::OtherObject));
  switch (info.result) {
  case BuiltinResult::Receiver:
    return native.self;
  case BuiltinResult::FirstArgument:
    return native.argument(0);
  case BuiltinResult::StringArray:
    return native.run.newArray(Value::of(types::String));
  default:
    return primitiveResult(info.result);
  }
}

/// By BuiltinId.
std::vector<Apply> findModels() {
  std::vector<Apply> table;
  for (const BuiltinInfo &info : builtinInfos()) {
    Apply &apply = table.emplace_back(applyDeclaration);
    for (std::span<const BuiltinModel> models :
         {collectionModels(), numberModels(), objectModels()})
      for (const BuiltinModel &model : models)
        if (model.owner == info.owner && listsName(model.names, info.name))
          apply = model.apply;
  }
  return table;
}

} // namespace

Value NativeCall::argumentsFrom(size_t first) const {
  Value result = call.arguments.spread;
  for (size_t i = first; i < call.arguments.values.size(); ++i)
    heap.join(result, call.arguments.values[i]);
  return result;
}

Object &NativeCall::instance(ObjectKind kind, TypeSet type) const {
  Value newTarget = call.constructs() ? call.newTarget : Heap::valueOf(callee);
  // An instance of a subclass has methods and fields that the optimizer must not take for builtins.
  bool isSubclass = newTarget.objects != callee.self;
  Object &object = run.allocate(kind, isSubclass ? types::OtherObject : type,
                                static_cast<uint32_t>(*callee.builtin));
  heap.setPrototype(object, run.getProperty(newTarget, keys::Prototype));
  return object;
}

Value primitiveResult(BuiltinResult result) {
  switch (result) {
  case BuiltinResult::Undefined:
    return Value::undefined();
  case BuiltinResult::Boolean:
    return Value::of(types::Boolean);
  case BuiltinResult::Integer:
    return Value::integer({-1, kNominalSize});
  case BuiltinResult::Number:
    return Value::of(types::Number);
  case BuiltinResult::BigInt:
    return Value::of(types::BigInt);
  case BuiltinResult::String:
    return Value::of(types::String);
  case BuiltinResult::StringOrUndefined:
    return Value::of(types::String | types::Undefined);
  case BuiltinResult::Symbol:
    return Value::of(types::Symbol);
  default:
    return Value::unknown();
  }
}

Value callBuiltin(Evaluator &run, const Object &callee, const Call &call) {
  static const std::vector<Apply> models = findModels();
  const BuiltinInfo &info = builtinInfo(*callee.builtin);
  if (call.constructs() && info.role != BuiltinRole::Constructor)
    return {};
  if (info.role == BuiltinRole::Setter)
    return Value::undefined();
  return models[static_cast<size_t>(*callee.builtin)](
      {run, run.heap, callee, info, call, call.receiver});
}

} // namespace kiln::inference

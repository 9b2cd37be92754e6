//===- Values.cpp - What scripts cannot learn about values by themselves --===//

#include "runtime/builtins/AgentState.h"
#include "runtime/core/gc/HeapLimit.h"
#include "runtime/core/object/PrimitiveWrapper.h"
#include "runtime/core/object/TypedArray.h"
#include "runtime/core/vm/StackTrace.h"
#include "runtime/node/BuiltinModules.h"
#include "runtime/node/CallSites.h"
#include "runtime/node/Inspect.h"
#include "runtime/node/InspectLayout.h"
#include "runtime/node/bindings/Binding.h"
#include "runtime/node/bindings/PlainClone.h"

namespace kiln {
namespace {

/// The name of an object's CellKind. Undefined for a primitive.
Value kindOfValue(Runtime &rt, Value value) {
  static constexpr auto kNames = [] {
    std::array<std::string_view, kCellKindCount> names;
#define KILN_OBJECT(Name, ...) names[static_cast<size_t>(CellKind::Name)] = #Name;
#include "runtime/core/value/CellKinds.def"
    return names;
  }();
  if (!value.isObject())
    return Value::undefined();
  // They spare the library's many tests a lookup. gc-safe: permanent.
  static std::array<String *, kCellKindCount> atoms;
  if (auto *buffer = value.tryAs<ArrayBuffer>(); buffer && buffer->isShared)
    return atomizeStatic(rt, "SharedArrayBuffer");
  auto kind = static_cast<size_t>(value.asCell()->kind());
  if (!atoms[kind])
    atoms[kind] = atomizeStatic(rt, value.is<Array>() ? "Array" : kNames[kind]);
  return atoms[kind];
}

Value unboxValue(Runtime &, Value value) {
  return value.is<PrimitiveWrapper>() ? value.as<PrimitiveWrapper>()->primitive
                                      : Value::undefined();
}

const FunctionRecord *recordOfFunction(Value value) {
  return value.hasKind(CellKind::Function) ? value.as<Function>()->code->record : nullptr;
}

/// util.formatWithOptions
Result<Value> formatWithOptions(Runtime &rt, Function *, Value, const Value *values, uint32_t count,
                                Value) {
  CallArgs args(values, count);
  InspectOptions options = TRY(readInspectOptions(rt, args[0], TRY(defaultInspectOptions(rt))));
  std::string text;
  TRY(appendFormatted(rt, text, args.from(1), options));
  return String::fromUtf8(rt, text);
}

Result<Value> builtinModuleIfAny(Runtime &rt, const std::string &name) {
  return isBuiltinModule(name) ? requireBuiltin(rt, name) : Value::undefined();
}

/// The calls under way, from the caller of `callee` outwards.
Array *callsBelow(Runtime &rt, Value callee, size_t count) {
  constexpr size_t kMostCallsAbove = 8;
  std::vector<CodePosition> positions;
  collectStack(rt, count + kMostCallsAbove, positions);
  auto own = std::ranges::find(positions, callee.as<Function>()->code, &CodePosition::code);
  std::span<CodePosition> below(own == positions.end() ? own : own + 1, positions.end());
  return describeCalls(rt, below.first(std::min(count, below.size())));
}

/// The originals, whatever the program has put in their place.
Object *timerFunctions(Runtime &rt) {
  Object *functions = Object::create(rt);
  for (const MemberRecord &member : intrinsicRecord(IntrinsicId::Global).members)
    if (std::string_view name = member.name; name.starts_with("set") || name.starts_with("clear"))
      functions->defineDirect(rt, keyOf(rt, name), builtinFunction(rt, member.builtin));
  return functions;
}

} // namespace

void defineValuesBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.value("inspect", must(inspectFunction(rt)));
  exports.native("formatWithOptions", formatWithOptions);
  exports.function<timerFunctions>("timerFunctions");
  exports.function<callsBelow>("callsBelow");
  exports.function<renderTable>("renderTable");
  exports.function<[](Runtime &rt) { return static_cast<double>(heapLimit(rt.options)); }>(
      "heapLimit");
  exports
      .function<[](Runtime &rt) { return Value::cellOrUndefined(agentOf(rt).roots.asyncContext); }>(
          "asyncContext");
  exports.function<[](Runtime &rt, Value context) {
    agentOf(rt).roots.asyncContext = context.tryAs<Object>();
  }>("setAsyncContext");
  exports.function<kindOfValue>("kindOf");
  exports.function<clonePlainData>("clonePlainData");
  exports.function<unboxValue>("unbox");
  exports.function<builtinModuleIfAny>("builtinModule");
  exports.function<[](Runtime &, Value value) {
    return recordOfFunction(value) && recordOfFunction(value)->isAsync;
  }>("isAsyncFunction");
  exports.function<[](Runtime &, Value value) {
    return recordOfFunction(value) && recordOfFunction(value)->isGenerator;
  }>("isGeneratorFunction");
  exports.function<[](Runtime &, const std::string &text) -> double { return displayWidth(text); }>(
      "displayWidth");
}

} // namespace kiln

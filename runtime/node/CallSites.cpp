//===- CallSites.cpp - Stack traces as objects ----------------------------===//

#include "runtime/node/CallSites.h"

#include "runtime/builtins/core/Error.h"
#include "runtime/core/state/Runtime.h"
#include "runtime/core/vm/StackTrace.h"
#include "runtime/core/vm/Upcalls.h"
#include "runtime/node/Library.h"

namespace kiln {
namespace {

/// Enough to quote a call from, even in a minified file.
constexpr size_t kQuotedSourceLength = 200;

Object *describeCall(Runtime &rt, CodePosition position) {
  Image image = position.code->unit->image;
  const FunctionRecord &record = *position.code->record;
  uint32_t offset = image.sourceOffset(record, position.offset);
  Object *call = Object::create(rt);
  auto add = [&](std::string_view name, Value value) {
    call->defineDirect(rt, keyOf(rt, name), value);
  };
  auto addText = [&](std::string_view name, std::string_view text) {
    add(name, String::fromUtf8(rt, text));
  };
  LineColumn at = image.lineColumn(offset);
  add("line", Value::integer(at.line));
  add("column", Value::integer(at.column));
  add("position", Value::integer(offset));
  add("isConstructor", Value::boolean(record.isClassConstructor()));
  add("isEval", Value::boolean(image.header().sourceKind == SourceKind::Eval));
  addText("fileName", image.fileName());
  addText("name", record.kind == FunctionKind::TopLevel ? "" : image.utf8(record.displayName));
  addText("text", formatCall(position));
  size_t before = std::min<size_t>(offset, kQuotedSourceLength);
  addText("sourceBefore", image.source().substr(offset - before, before));
  addText("sourceAfter", image.source().substr(offset, kQuotedSourceLength));
  return call;
}

} // namespace

Result<String *> headingOfStack(Runtime &rt, Object *error) {
  // The errors of the builtin modules add their code.
  Value method = lookupProperty(rt, error, names::toString).value;
  const Unit *unit = method.isCallable() ? method.as<Function>()->code->unit : nullptr;
  if (unit && unit->image.fileName().starts_with("node:"))
    return toString(rt, TRY(call(rt, method, error)));
  return errorToString(rt, This{error});
}

Array *describeCalls(Runtime &rt, std::span<const CodePosition> positions) {
  Array *calls = Array::create(rt);
  for (CodePosition position : positions)
    calls->push(rt, describeCall(rt, position));
  return calls;
}

Result<Value> prepareStackTrace(Runtime &rt, Object *error,
                                std::span<const CodePosition> positions) {
  // As in V8, a stack that the program's function reads is formatted in the usual way.
  static bool isPreparing;
  Object *constructor = rt.realm->intrinsics[static_cast<size_t>(IntrinsicId::Error)];
  if (!constructor || isPreparing)
    return Value::empty();
  Value prepare = TRY(constructor->get(rt, keyOf(rt, "prepareStackTrace")));
  if (!prepare.isCallable())
    return Value::empty();
  Value sites =
      TRY(callLibrary(rt, "internal/call_site", "createCallSites", {describeCalls(rt, positions)}));
  isPreparing = true;
  Result<Value> stack = call(rt, prepare, constructor, {error, sites});
  isPreparing = false;
  return stack;
}

} // namespace kiln

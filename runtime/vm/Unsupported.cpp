//===- Unsupported.cpp - Where the features that kiln lacks plug in -------===//

#include "runtime/vm/Unsupported.h"

#include "runtime/vm/Calls.h"

namespace kiln {

Thrown throwUnsupported(Runtime &rt, std::string_view feature) {
  return throwError(rt, IntrinsicId::ErrorPrototype, "{} is not supported yet", {feature});
}

Result<Value> bigIntFromLiteral(Runtime &rt, String *digits) {
  return throwUnsupported(rt, "BigInt");
}

Result<Value> bigIntOperation(Runtime &rt, Opcode opcode, Value lhs, Value rhs) {
  return throwUnsupported(rt, "BigInt");
}

Result<String *> bigIntToString(Runtime &rt, Value bigInt) {
  return throwUnsupported(rt, "BigInt");
}

Result<Value> loadBigIntElement(Runtime &rt, CellKind kind, const uint8_t *address) {
  return throwUnsupported(rt, "BigInt");
}

Result<uint64_t> toBigIntBits(Runtime &rt, Value value) { return throwUnsupported(rt, "BigInt"); }

Result<Value> newRegExp(Runtime &rt, String *pattern, String *flags) {
  return throwUnsupported(rt, "RegExp");
}

Result<Object *> createAsyncCoroutine(Runtime &rt, Function *callee, Value thisValue) {
  return throwUnsupported(rt, "An async function");
}

Result<Value> callEval(Runtime &rt, Code &code, Value callee, Value receiver, Value array,
                       uint32_t environment, const Value *scopes, uint32_t scopeCount) {
  // A function of the program that is merely named `eval` is called as any other.
  if (callee.isCallable() && !callee.as<Function>()->code->isNative())
    return opCallSpread(rt, callee, receiver, array);
  return throwUnsupported(rt, "eval");
}

} // namespace kiln

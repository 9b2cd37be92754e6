//===- Calls.cpp - Calls into the program and the runtime -----------------===//

#include "jit/helpers/Definitions.h"
#include "jit/tiering/Tiers.h"
#include "runtime/core/interpreter/Frame.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln::helpers {

extern "C" {

Result<Value> kilnHelperConstruct(Value callee, Value newTarget, Words args, uint64_t count) {
  return opConstruct(rt, callee, newTarget, args, count);
}
Result<Value> kilnHelperConstructForward(Value callee, Value newTarget, Words args,
                                         uint64_t count) {
  return opConstruct(rt, callee, newTarget, args, count);
}
Result<Value> kilnHelperCallForward(Value callee, Value receiver, Words args, uint64_t count) {
  return opCall(rt, callee, receiver, args, count);
}
Result<Value> kilnHelperCallSpread(Value callee, Value receiver, Value array) {
  return opCallSpread(rt, callee, receiver, array);
}
Result<Value> kilnHelperThrowNotCallable(Value callee) {
  return throwCalleeNotCallable(rt, callee);
}
Result<Value> kilnHelperThrowClassCall(Function *callee) {
  return throwClassCall(rt, *callee->code);
}

Result<Value> kilnHelperIntrinsic(uint64_t intrinsic, Words args, uint64_t /*count*/) {
  return opCallIntrinsic(rt, static_cast<Intrinsic>(intrinsic), args);
}

Result<Value> kilnHelperExecute(CodeModule *module, Code *code, uint64_t position, Words inputs,
                                uint64_t count) {
  const char *instructions = module->tables().view(module->tables().text).data() + position;
  return runDetached(rt, *code, reinterpret_cast<const uint8_t *>(instructions), {inputs, count});
}

} // extern "C"

} // namespace kiln::helpers

//===- Allocations.cpp - New arrays and regexes, for compiled code --------===//

#include "jit/helpers/Definitions.h"
#include "runtime/core/object/Arguments.h"
#include "runtime/core/vm/Iteration.h"
#include "runtime/core/vm/Literals.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln::helpers {

extern "C" {

Result<Value> kilnHelperNewArrayOfLength(uint64_t length) {
  return Array::createWithLength(rt, length);
}
Value kilnHelperNewArrayOf(Words values, uint64_t count) {
  return newArrayLiteral(rt, values, count);
}
Value kilnHelperShiftElement(Array *array) { return array->takeFirst(); }
Result<Value> kilnHelperArraySpread(Value array, Value iterable) {
  return spreadOrReplace(rt, array, iterable);
}
Result<Value> kilnHelperNewRegExp(String *pattern, String *flags) {
  return newRegExp(rt, pattern, flags);
}
Value kilnHelperNewRestArray(Words args, uint64_t count, uint64_t first) {
  return newRestArray(rt, args, count, first);
}
Value kilnHelperNewArguments(Function *callee, Words args, uint64_t count) {
  return createArguments(rt, callee, args, count);
}
Value kilnHelperNewArgumentsOf(Function *callee, Words args, uint64_t count) {
  return createArguments(rt, callee, args, count);
}
Value kilnHelperNewMappedArguments(Function *callee, Words args, uint64_t count, Scope *scope) {
  return createMappedArguments(rt, callee, args, count, scope);
}

} // extern "C"

} // namespace kiln::helpers

//===- Iteration.cpp - Iterators and coroutines, for compiled code --------===//

#include "runtime/core/vm/Iteration.h"
#include "jit/code/SharedWords.h"
#include "jit/helpers/Definitions.h"
#include "runtime/builtins/async/Coroutines.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/core/object/Generator.h"
#include "runtime/core/vm/ForIn.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln::helpers {

extern "C" {

Result<Value> kilnHelperIteratorOpen(Value iterable) {
  IteratorRecord record;
  TRY(iteratorOpen(rt, iterable, record));
  kilnSecondResult = record.next.bits();
  return record.iterator;
}
Result<Value> kilnHelperNextMethodOf(Value iterator) { return nextMethodOf(rt, iterator); }
Result<Value> kilnHelperUnwrapResult(Value result) { return unwrapIteratorResult(rt, result); }
Result<Value> kilnHelperIteratorStep(Value iterator, Value next) {
  Result<Value> value = iteratorStep(rt, iterator, next);
  kilnSecondResult = next.bits();
  return value;
}
KILN_COLD_HELPER uint64_t kilnHelperIteratorHeader(uint64_t kind) {
  return iteratorHeaderOf(rt, static_cast<IteratedKind>(kind));
}
Result<Value> kilnHelperForInOpen(Value object) { return forInOpen(rt, object); }
Result<Value> kilnHelperForInStep(Value state) { return forInStep(rt, state); }

Value kilnHelperNewCoroutine(Function *callee) { return createCoroutine(rt, callee); }
Result<Value> kilnHelperEndResumption(Generator *generator, Result<Value> outcome) {
  generator->finishUnlessSuspended();
  return resultOfResumption(rt, generator, outcome);
}
Result<Value> kilnHelperAwait(Value coroutine, Value value) {
  return awaitValue(rt, coroutine, value);
}
Value kilnHelperNewPromise() { return Promise::create(rt); }
void kilnHelperResolvePromise(Promise *promise, Value value) { promise->resolve(rt, value); }
KILN_COLD_HELPER void kilnHelperRemember(Cell *cell) { rt.heap.writeBarrierAll(cell); }

} // extern "C"

} // namespace kiln::helpers

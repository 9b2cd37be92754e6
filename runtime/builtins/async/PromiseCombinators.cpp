//===- PromiseCombinators.cpp - Promise.all, allSettled, any and race -----===//

#include "runtime/builtins/async/Jobs.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/builtins/core/Error.h"
#include "runtime/core/vm/Iteration.h"

namespace kiln {

KILN_DECLARE_ENTRY(promiseStaticResolve);

namespace {

/// Which outcomes a combinator collects. Any other settles its promise at once.
enum class Collects : uint8_t { Nothing, Values, Reasons, Both };

struct Collection : Record {
  Capability capability;
  /// Holes stand for the promises that have not settled.
  Array *outcomes;
  /// Those, and one more until the iteration ends.
  size_t remaining;
  size_t collects;
};

/// The list of outcomes, or the error that holds it.
Result<Value> finalOutcome(Runtime &rt, Collection *collection) {
  Array *list = Array::createFrom(rt, collection->outcomes->values());
  if (static_cast<Collects>(collection->collects) != Collects::Reasons)
    return list;
  return rt.throwValue(createAggregateError(rt, list, "All promises were rejected"));
}

bool collectsOutcome(const Collection *collection, bool isFulfilled) {
  auto collects = static_cast<Collects>(collection->collects);
  return collects == Collects::Both ||
         collects == (isFulfilled ? Collects::Values : Collects::Reasons);
}

/// An element of what allSettled gives.
Object *createReport(Runtime &rt, bool isFulfilled, Value outcome) {
  uint64_t &header = rt.realm->settlementHeaders[isFulfilled];
  if (header == 0) {
    PropertyKey keys[] = {names::status, isFulfilled ? names::value : names::reason};
    header = pinnedHeaderFor(rt, rt.intrinsic(IntrinsicId::ObjectPrototype), keys, 2);
  }
  Object *report = Object::createWithHeader(rt, header, 2);
  report->inlineSlots()[0] = (isFulfilled ? names::fulfilled : names::rejected).string();
  report->inlineSlots()[1] = outcome;
  return report;
}

void recordOutcome(Runtime &rt, Collection *collection, uint32_t index, bool isFulfilled,
                   Value outcome) {
  bool reports = static_cast<Collects>(collection->collects) == Collects::Both;
  collection->outcomes->setElement(rt, index,
                                   reports ? createReport(rt, isFulfilled, outcome) : outcome);
}

Result<void> countDown(Runtime &rt, Collection *collection) {
  if (--collection->remaining != 0)
    return {};
  return collection->capability.complete(rt, finalOutcome(rt, collection));
}

/// Captures the Collection and an index into it.
template <bool IsFulfilled> Result<Value> collect(Runtime &rt, Function *callee, CallArgs args) {
  auto *collection = static_cast<Collection *>(callee->captures()[0].asCell());
  uint32_t index = callee->captures()[1].asInt32();
  if (collection->outcomes->elements[index].isEmpty()) {
    recordOutcome(rt, collection, index, IsFulfilled, args[0]);
    TRY(countDown(rt, collection));
  }
  return Value::undefined();
}

/// For a plain promise, which shows its handlers to no program. One that has settled is recorded at
/// once. Its job then only counts down, so one such job serves all that would be next to each
/// other.
void subscribeDirectly(Runtime &rt, Collection *collection, Promise *promise, Value index,
                       Reaction *&countingJob) {
  bool isFulfilled = promise->state == Promise::State::Fulfilled;
  if (!isFulfilled || !collectsOutcome(collection, isFulfilled)) {
    ++collection->remaining;
    return performThen(rt, promise, collection, index);
  }
  recordOutcome(rt, collection, index.asInt32(), isFulfilled, promise->result);
  if (countingJob && isLastJob(rt, countingJob))
    return;
  ++collection->remaining;
  countingJob = createRecord<Reaction>(rt, Value(collection), Value::undefined(), Capability{});
  promise->subscribe(rt, countingJob);
}

Result<void> subscribeToAll(Runtime &rt, Value constructor, Value iterable, Capability capability,
                            Collects collects) {
  Value resolve = TRY(constructor.asObject()->get(rt, names::resolve));
  if (!resolve.isCallable())
    return throwTypeError(rt, "Promise resolve or reject function is not callable");
  uint32_t expected =
      iterable.is<Array>() && iterable.as<Array>()->isDense() ? iterable.as<Array>()->length : 4;
  auto *collection =
      createRecord<Collection>(rt, capability, Array::create(rt, expected, CellKind::ArrayAnyHoley),
                               size_t{1}, static_cast<size_t>(collects));
  bool isIntrinsic = rt.realm->isIntrinsic(constructor.asObject(), IntrinsicId::Promise);
  bool resolvesAsUsual = hasEntry(resolve, kilnEntry_promiseStaticResolve);
  Reaction *countingJob = nullptr;
  TRY(iterate(rt, iterable, [&](Value item) -> Result<void> {
    Value index = Value::int32(collection->outcomes->length);
    collection->outcomes->push(rt, Value::empty());
    Value promise = TRY(resolvesAsUsual ? promiseResolve(rt, constructor, item)
                                        : call(rt, resolve, constructor, {item}));
    if (isIntrinsic && isPlainPromise(rt, promise)) {
      subscribeDirectly(rt, collection, promise.as<Promise>(), index, countingJob);
      return {};
    }
    Value handlers[] = {capability.resolve, capability.reject};
    if (collectsOutcome(collection, true))
      handlers[0] = createClosure<collect<true>>(rt, 1, {collection, index});
    if (collectsOutcome(collection, false))
      handlers[1] = createClosure<collect<false>>(rt, 1, {collection, index});
    ++collection->remaining;
    if (isIntrinsic)
      return invokeThen(rt, promise, handlers[0], handlers[1]);
    TRY(invoke(rt, promise, names::then, handlers));
    return {};
  }));
  if (collects == Collects::Nothing || --collection->remaining != 0)
    return {};
  return capability.complete(rt, TRY(finalOutcome(rt, collection)));
}

Result<Value> combine(Runtime &rt, Value constructor, Value iterable, Collects collects) {
  Capability capability = TRY(Capability::create(rt, constructor, /*needsFunctions=*/true));
  if (subscribeToAll(rt, constructor, iterable, capability, collects).isException())
    TRY(capability.complete(rt, Thrown{}));
  return capability.promise;
}

} // namespace

Result<void> runCombinatorReaction(Runtime &rt, Reaction *reaction, bool isFulfilled, Value value) {
  auto *collection = static_cast<Collection *>(reaction->onFulfilled.asCell());
  if (!collectsOutcome(collection, isFulfilled))
    return collection->capability.complete(rt, isFulfilled ? Result<Value>(value)
                                                           : rt.throwValue(value));
  if (reaction->onRejected.isInt32())
    recordOutcome(rt, collection, reaction->onRejected.asInt32(), isFulfilled, value);
  return countDown(rt, collection);
}

KILN_METHOD("Promise", "all", 1, Instance)
Result<Value> promiseAll(Runtime &rt, This self, Value iterable) {
  return combine(rt, self, iterable, Collects::Values);
}

KILN_METHOD("Promise", "allSettled", 1, Instance)
Result<Value> promiseAllSettled(Runtime &rt, This self, Value iterable) {
  return combine(rt, self, iterable, Collects::Both);
}

KILN_METHOD("Promise", "any", 1, Instance)
Result<Value> promiseAny(Runtime &rt, This self, Value iterable) {
  return combine(rt, self, iterable, Collects::Reasons);
}

KILN_METHOD("Promise", "race", 1, Instance)
Result<Value> promiseRace(Runtime &rt, This self, Value iterable) {
  return combine(rt, self, iterable, Collects::Nothing);
}

} // namespace kiln

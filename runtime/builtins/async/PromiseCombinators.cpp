//===- PromiseCombinators.cpp - Promise.all, allSettled, any and race -----===//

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

/// Captures the Collection and an index into it.
template <bool IsFulfilled> Result<Value> collect(Runtime &rt, Function *callee, CallArgs args) {
  auto *collection = static_cast<Collection *>(callee->captures()[0].asCell());
  uint32_t index = callee->captures()[1].asInt32();
  if (!collection->outcomes->elements[index].isEmpty())
    return Value::undefined();
  Value outcome = args[0];
  if (static_cast<Collects>(collection->collects) == Collects::Both) {
    Object *report = Object::create(rt);
    must(defineKeyed(rt, report, names::status.string(),
                     (IsFulfilled ? names::fulfilled : names::rejected).string(),
                     define_flags::Enumerable));
    must(defineKeyed(rt, report, (IsFulfilled ? names::value : names::reason).string(), outcome,
                     define_flags::Enumerable));
    outcome = report;
  }
  collection->outcomes->setElement(rt, index, outcome);
  if (--collection->remaining == 0)
    TRY(collection->capability.complete(rt, finalOutcome(rt, collection)));
  return Value::undefined();
}

Result<void> subscribeToAll(Runtime &rt, Value constructor, Value iterable, Capability capability,
                            Collects collects) {
  Value resolve = TRY(constructor.asObject()->get(rt, names::resolve));
  if (!resolve.isCallable())
    return throwTypeError(rt, "Promise resolve or reject function is not callable");
  auto *collection = createRecord<Collection>(rt, capability, Array::create(rt), size_t{1},
                                              static_cast<size_t>(collects));
  TRY(iterate(rt, iterable, [&](Value item) -> Result<void> {
    Value index = Value::int32(collection->outcomes->length);
    collection->outcomes->push(rt, Value::empty());
    Value promise = TRY(hasEntry(resolve, kilnEntry_promiseStaticResolve)
                            ? promiseResolve(rt, constructor, item)
                            : call(rt, resolve, constructor, {item}));
    Value handlers[] = {capability.resolve, capability.reject};
    if (collects == Collects::Values || collects == Collects::Both)
      handlers[0] = createClosure<collect<true>>(rt, 1, {collection, index});
    if (collects == Collects::Reasons || collects == Collects::Both)
      handlers[1] = createClosure<collect<false>>(rt, 1, {collection, index});
    ++collection->remaining;
    if (rt.realm->isIntrinsic(constructor.asObject(), IntrinsicId::Promise))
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

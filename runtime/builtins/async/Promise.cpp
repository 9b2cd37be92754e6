//===- Promise.cpp - The Promise constructor, settling and reactions ------===//
//
// A promise that no program code can settle gets no resolving functions: the builtins
// settle it directly.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/async/Promise.h"

#include "runtime/builtins/async/AsyncContext.h"
#include "runtime/builtins/async/Coroutines.h"
#include "runtime/builtins/async/Jobs.h"

#include <utility>

namespace kiln {

KILN_DECLARE_ENTRY(promiseThen);

namespace {

struct Thenable : Record {
  Value object;
  Value then;
};

/// What a pair of resolving functions share.
struct Resolver : Record {
  /// Null once either has been called.
  Promise *promise;
};

Promise *takePromise(Function *callee) {
  return std::exchange(static_cast<Resolver *>(callee->captures()[0].asCell())->promise, nullptr);
}

Result<Value> resolveFunction(Runtime &rt, Function *callee, CallArgs args) {
  if (Promise *promise = takePromise(callee))
    promise->resolve(rt, args[0]);
  return Value::undefined();
}

Result<Value> rejectFunction(Runtime &rt, Function *callee, CallArgs args) {
  if (Promise *promise = takePromise(callee))
    promise->reject(rt, args[0]);
  return Value::undefined();
}

Capability withResolvingFunctions(Runtime &rt, Promise *promise) {
  Value resolver = createRecord<Resolver>(rt, promise);
  return {promise, createClosure<resolveFunction>(rt, 1, {resolver}),
          createClosure<rejectFunction>(rt, 1, {resolver})};
}

/// Passes the resolving functions of `promise` to `function`, and rejects it if that throws.
Result<void> runExecutor(Runtime &rt, Promise *promise, Value function, Value receiver) {
  Capability own = withResolvingFunctions(rt, promise);
  Result<Value> outcome = call(rt, function, receiver, {own.resolve, own.reject});
  return outcome.isException() ? own.complete(rt, outcome) : Result<void>();
}

Result<Value> captureResolvingFunctions(Runtime &rt, Function *callee, CallArgs args) {
  Value *functions = callee->captures();
  if (!functions[0].isUndefined() || !functions[1].isUndefined())
    return throwTypeError(rt,
                          "Promise executor has already been invoked with non-undefined arguments");
  rt.heap.store(callee, functions[0], args[0]);
  rt.heap.store(callee, functions[1], args[1]);
  return Value::undefined();
}

bool isIntrinsicConstructor(Runtime &rt, Value constructor) {
  return rt.realm->isIntrinsic(constructor.asObject(), IntrinsicId::Promise);
}

Object *prototypeIn(Runtime &rt, Realm &realm) {
  Object *prototype = realm.intrinsic(IntrinsicId::PromisePrototype);
  prototype->becomePrototype(rt);
  return prototype;
}

Result<Value> speciesOf(Runtime &rt, Object *promise) {
  if (isPlainPromise(rt, promise))
    return rt.intrinsic(IntrinsicId::Promise);
  return speciesConstructor(rt, promise, rt.intrinsic(IntrinsicId::Promise));
}

void enqueueReaction(Runtime &rt, Promise *promise, Cell *reaction) {
  enqueueJob(rt,
             promise->state == Promise::State::Fulfilled ? JobKind::Fulfilled : JobKind::Rejected,
             reaction, promise->result);
}

Result<Value> returnCaptured(Runtime &, Function *callee, CallArgs) {
  return callee->captures()[0];
}

Result<Value> throwCaptured(Runtime &rt, Function *callee, CallArgs) {
  return rt.throwValue(callee->captures()[0]);
}

/// Captures the callback of `finally` and the constructor. `Continue` passes the outcome on.
template <ClosureBody Continue>
Result<Value> runFinally(Runtime &rt, Function *callee, CallArgs args) {
  Value result = TRY(call(rt, callee->captures()[0], Value::undefined()));
  Value promise = TRY(promiseResolve(rt, callee->captures()[1], result));
  Value next = createClosure<Continue>(rt, 0, {args[0]});
  return invoke(rt, promise, names::then, {&next, 1});
}

} // namespace

bool isPlainPromise(Runtime &rt, Value value) {
  return value.is<Promise>() && rt.protectors.promiseMethods && rt.realm == &rt.mainRealm &&
         value.asCell()->shapeIndex() == Cell{agentOf(rt).promiseHeader}.shapeIndex();
}

Promise *Promise::create(Runtime &rt) {
  uint64_t &header = agentOf(rt).promiseHeader;
  if (header == 0 || rt.realm != &rt.mainRealm) [[unlikely]] {
    if (header == 0)
      header = pinnedHeader(rt, kKind, emptyLayoutOf(kKind), prototypeIn(rt, rt.mainRealm));
    return createSlotted<Promise>(rt, prototypeIn(rt, *rt.realm));
  }
  auto *promise = new (rt.heap.allocate(sizeof(Promise))) Promise{};
  promise->header = header;
  promise->slotCount = (sizeof(Promise) - sizeof(SlottedObject)) / sizeof(Value);
  return promise;
}

void Promise::resolve(Runtime &rt, Value resolution) {
  if (!resolution.isObject())
    return settle(rt, State::Fulfilled, resolution);
  Result<Value> then = resolution == this
                           ? throwTypeError(rt, "Chaining cycle detected for promise #<Promise>")
                           : resolution.asObject()->get(rt, names::then);
  if (then.isException())
    reject(rt, rt.takeException());
  else if (then.value().isCallable())
    enqueueJob(rt, JobKind::Adopt, this, createRecord<Thenable>(rt, resolution, then.value()));
  else
    settle(rt, State::Fulfilled, resolution);
}

void Promise::complete(Runtime &rt, Result<Value> outcome) {
  outcome.isException() ? reject(rt, rt.takeException()) : resolve(rt, outcome.value());
}

void Promise::settle(Runtime &rt, State outcome, Value value) {
  state = outcome;
  rt.heap.store(this, result, value);
  if (outcome == State::Rejected && !isHandled)
    appendTo(rt, agentOf(rt).roots.rejections, {this});
  if (firstReaction)
    enqueueReaction(rt, this, firstReaction);
  if (laterReactions)
    for (Value reaction : laterReactions->values())
      enqueueReaction(rt, this, reaction.asCell());
  firstReaction = laterReactions = nullptr;
}

void Promise::subscribe(Runtime &rt, Cell *reaction) {
  reaction = reactionInContext(rt, reaction);
  isHandled = true;
  if (state != State::Pending) {
    // A promise is usually handled just after it is rejected; then nothing need keep it.
    if (Array *rejections = agentOf(rt).roots.rejections;
        rejections && rejections->length != 0 && rejections->values().back() == this)
      --rejections->length;
    return enqueueReaction(rt, this, reaction);
  }
  if (!firstReaction)
    return rt.heap.store(this, firstReaction, reaction);
  Array *list = laterReactions;
  appendTo(rt, list, {reaction});
  rt.heap.store(this, laterReactions, list);
}

Result<Capability> Capability::create(Runtime &rt, Value constructor, bool needsFunctions) {
  if (isIntrinsicConstructor(rt, constructor))
    return needsFunctions ? withResolvingFunctions(rt, Promise::create(rt))
                          : Capability{Promise::create(rt), {}, {}};
  if (!isConstructor(constructor))
    return throwNotConstructor(rt, constructor);
  Value executor =
      createClosure<captureResolvingFunctions>(rt, 2, {Value::undefined(), Value::undefined()});
  Object *promise = TRY(construct(rt, constructor, {&executor, 1}));
  const Value *functions = executor.as<Function>()->captures();
  if (!functions[0].isCallable() || !functions[1].isCallable())
    return throwTypeError(rt, "Promise resolve or reject function is not callable");
  return Capability{promise, functions[0], functions[1]};
}

Result<void> Capability::complete(Runtime &rt, Result<Value> outcome) const {
  if (promise.isEmpty())
    TRY(outcome);
  else if (resolve.isEmpty())
    promise.as<Promise>()->complete(rt, outcome);
  else if (outcome.isException())
    TRY(call(rt, reject, Value::undefined(), {rt.takeException()}));
  else
    TRY(call(rt, resolve, Value::undefined(), {outcome.value()}));
  return {};
}

void performThen(Runtime &rt, Promise *promise, Value onFulfilled, Value onRejected,
                 Capability derived) {
  promise->subscribe(rt, createRecord<Reaction>(rt, onFulfilled, onRejected, derived));
}

Result<void> invokeThen(Runtime &rt, Value thenable, Value onFulfilled, Value onRejected) {
  if (isPlainPromise(rt, thenable)) {
    performThen(rt, thenable.as<Promise>(), onFulfilled, onRejected);
    return {};
  }
  Value then = TRY(getProperty(rt, thenable, names::then));
  if (!thenable.is<Promise>() || !hasEntry(then, kilnEntry_promiseThen)) {
    TRY(call(rt, then, thenable, {onFulfilled, onRejected}));
    return {};
  }
  Value constructor = TRY(speciesOf(rt, thenable.asObject()));
  performThen(rt, thenable.as<Promise>(), onFulfilled, onRejected,
              isIntrinsicConstructor(rt, constructor) ? Capability{}
                                                      : TRY(Capability::create(rt, constructor)));
  return {};
}

Result<Value> promiseResolve(Runtime &rt, Value constructor, Value value) {
  if (isPlainPromise(rt, value)
          ? isIntrinsicConstructor(rt, constructor)
          : value.is<Promise>() &&
                TRY(value.asObject()->get(rt, names::constructor)) == constructor)
    return value;
  Capability capability = TRY(Capability::create(rt, constructor));
  TRY(capability.complete(rt, value));
  return capability.promise;
}

Result<Promise *> toPromise(Runtime &rt, Value value) {
  if (isPlainPromise(rt, value))
    return value.as<Promise>();
  return TRY(promiseResolve(rt, rt.intrinsic(IntrinsicId::Promise), value)).as<Promise>();
}

Result<void> runReaction(Runtime &rt, Cell *cell, Promise::State outcome, Value value) {
  bool isFulfilled = outcome == Promise::State::Fulfilled;
  if (!cell->is<Record>())
    return resumeAfterAwait(rt, cell, isFulfilled ? ResumeMode::Next : ResumeMode::Throw, value);
  auto *reaction = static_cast<Reaction *>(cell);
  Value handler = isFulfilled ? reaction->onFulfilled : reaction->onRejected;
  if (handler.isCallable())
    return reaction->derived.complete(rt, call(rt, handler, Value::undefined(), {value}));
  if (reaction->onFulfilled.is<Record>())
    return runCombinatorReaction(rt, reaction, isFulfilled, value);
  return reaction->derived.complete(rt, isFulfilled ? Result<Value>(value) : rt.throwValue(value));
}

Result<void> adoptThenable(Runtime &rt, Promise *promise, Value thenableAndThen) {
  auto *thenable = static_cast<Thenable *>(thenableAndThen.asCell());
  auto *source = thenable->object.tryAs<Promise>();
  if (!source || !hasEntry(thenable->then, kilnEntry_promiseThen))
    return runExecutor(rt, promise, thenable->then, thenable->object);
  // The steps of `then`, without the functions and the promise that no one could see.
  auto follow = [&]() -> Result<void> {
    Value constructor = TRY(speciesOf(rt, source));
    if (isIntrinsicConstructor(rt, constructor)) {
      performThen(rt, source, Value::undefined(), Value::undefined(), {promise, {}, {}});
    } else {
      Capability own = withResolvingFunctions(rt, promise);
      performThen(rt, source, own.resolve, own.reject, TRY(Capability::create(rt, constructor)));
    }
    return {};
  };
  if (follow().isException())
    promise->reject(rt, rt.takeException());
  return {};
}

KILN_CONSTRUCTOR("Promise", 1, Instance)
Result<Promise *> promiseConstructor(Runtime &rt, NewTarget newTarget, Value executor) {
  if (newTarget.isUndefined())
    return throwTypeError(rt, "Promise constructor cannot be invoked without 'new'");
  if (!executor.isCallable())
    return throwTypeError(rt, "Promise resolver {} is not a function", executor);
  auto *promise =
      isIntrinsicConstructor(rt, newTarget)
          ? Promise::create(rt)
          : createSlotted<Promise>(rt, TRY(prototypeFor(rt, newTarget, IntrinsicId::Promise)));
  TRY(runExecutor(rt, promise, executor, Value::undefined()));
  return promise;
}

KILN_METHOD("Promise", "resolve", 1, Instance)
Result<Value> promiseStaticResolve(Runtime &rt, This self, Value value) {
  return promiseResolve(rt, TRY(requireObject(rt, self, "PromiseResolve")), value);
}

KILN_METHOD("Promise", "reject", 1, Instance)
Result<Value> promiseStaticReject(Runtime &rt, This self, Value reason) {
  Capability capability = TRY(Capability::create(rt, self));
  TRY(capability.complete(rt, rt.throwValue(reason)));
  return capability.promise;
}

KILN_METHOD("Promise", "try", 1, Instance)
Result<Value> promiseTry(Runtime &rt, This self, CallArgs args) {
  Capability capability = TRY(Capability::create(rt, self));
  TRY(capability.complete(rt, call(rt, args[0], Value::undefined(), args.from(1))));
  return capability.promise;
}

KILN_METHOD("Promise", "withResolvers", 0)
Result<Object *> promiseWithResolvers(Runtime &rt, This self) {
  Capability capability = TRY(Capability::create(rt, self, /*needsFunctions=*/true));
  Object *result = Object::create(rt);
  result->defineDirect(rt, names::promise, capability.promise);
  result->defineDirect(rt, names::resolve, capability.resolve);
  result->defineDirect(rt, names::reject, capability.reject);
  return result;
}

KILN_METHOD("Promise.prototype", "then", 2, Instance)
Result<Value> promiseThen(Runtime &rt, This self, Value onFulfilled, Value onRejected) {
  Promise *promise = TRY(thisAs<Promise>(rt, self, "Promise.prototype.then"));
  Capability derived = TRY(Capability::create(rt, TRY(speciesOf(rt, promise))));
  performThen(rt, promise, onFulfilled, onRejected, derived);
  return derived.promise;
}

KILN_METHOD("Promise.prototype", "catch", 1, Instance)
Result<Value> promiseCatch(Runtime &rt, This self, Value onRejected) {
  Value handlers[] = {Value::undefined(), onRejected};
  return invoke(rt, self, names::then, handlers);
}

KILN_METHOD("Promise.prototype", "finally", 1, Instance)
Result<Value> promiseFinally(Runtime &rt, This self, Value callback) {
  Value constructor = TRY(speciesOf(rt, TRY(requireObject(rt, self, "Promise.prototype.finally"))));
  Value handlers[] = {callback, callback};
  if (callback.isCallable()) {
    handlers[0] = createClosure<runFinally<returnCaptured>>(rt, 1, {callback, constructor});
    handlers[1] = createClosure<runFinally<throwCaptured>>(rt, 1, {callback, constructor});
  }
  return invoke(rt, self, names::then, handlers);
}

KILN_TO_STRING_TAG(PromisePrototype, "Promise")

} // namespace kiln

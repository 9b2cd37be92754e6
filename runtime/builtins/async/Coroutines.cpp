//===- Coroutines.cpp - Running async functions and async generators ------===//
//
// The bytecode awaits, and an async function settles its own promise. What is left here
// is resuming them, and an async generator's queue of requests.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/async/Coroutines.h"

#include "runtime/builtins/async/AsyncContext.h"
#include "runtime/builtins/async/Jobs.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/core/object/Generator.h"
#include "runtime/core/vm/Iteration.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln {
namespace {

/// A call of `next`, `throw` or `return` that has not been answered.
struct Request : Record {
  Promise *promise;
  Value argument;
  size_t mode;
  Request *next;
};

/// The asyncState of an async generator.
struct RequestQueue : Record {
  Request *first;
  Request *last;
  /// Whether the first request is being served.
  size_t isBusy;
};

RequestQueue *queueOf(Generator *generator) {
  return static_cast<RequestQueue *>(generator->asyncState);
}

void answerFirstRequest(Runtime &rt, Generator *generator, Result<Value> outcome) {
  RequestQueue *queue = queueOf(generator);
  Promise *promise = queue->first->promise;
  rt.heap.store(queue, queue->first, queue->first->next);
  if (!outcome.isException())
    outcome = createIteratorResult(rt, outcome.value(), generator->isDone());
  promise->complete(rt, outcome);
}

/// Runs the generator for its first request. Returns false if it has to wait.
bool continueRequest(Runtime &rt, Generator *generator, ResumeMode mode, Value sent) {
  Result<Value> outcome = !generator->isDone()        ? generator->resume(rt, mode, sent)
                          : mode == ResumeMode::Throw ? Result<Value>(rt.throwValue(sent))
                                                      : Result<Value>(sent);
  if (generator->status() == Generator::Status::AtAwait)
    return false;
  answerFirstRequest(rt, generator, outcome);
  return true;
}

bool startRequest(Runtime &rt, Generator *generator, ResumeMode mode, Value argument) {
  if (generator->status() == Generator::Status::AtStart && mode != ResumeMode::Next)
    generator->finish();
  if (!generator->isDone() || mode == ResumeMode::Throw)
    return continueRequest(rt, generator, mode, argument);
  if (mode == ResumeMode::Next)
    return continueRequest(rt, generator, mode, Value::undefined());
  if (!awaitValue(rt, generator, argument).isException())
    return false;
  return continueRequest(rt, generator, ResumeMode::Throw, rt.takeException());
}

void serveRequests(Runtime &rt, Generator *generator) {
  RequestQueue *queue = queueOf(generator);
  queue->isBusy = true;
  while (Request *request = queue->first)
    if (!startRequest(rt, generator, static_cast<ResumeMode>(request->mode), request->argument))
      return;
  queue->isBusy = false;
}

Promise *enqueueRequest(Runtime &rt, Value self, std::string_view method, ResumeMode mode,
                        Value argument) {
  Promise *promise = Promise::create(rt);
  if (!self.hasKind(CellKind::AsyncGenerator)) {
    promise->complete(
        rt, throwTypeError(rt, "{} method called on incompatible receiver {}", method, self));
    return promise;
  }
  auto *generator = self.as<Generator>();
  RequestQueue *queue = queueOf(generator);
  auto *request = createRecord<Request>(rt, promise, argument, static_cast<size_t>(mode), nullptr);
  if (queue->first)
    rt.heap.store(queue->last, queue->last->next, request);
  else
    rt.heap.store(queue, queue->first, request);
  rt.heap.store(queue, queue->last, request);
  if (!queue->isBusy)
    serveRequests(rt, generator);
  return promise;
}

} // namespace

Generator *createAsyncCoroutine(Runtime &rt, Function *callee) {
  if (callee->code->record->isGenerator) {
    auto *queue = createRecord<RequestQueue>(rt, nullptr, nullptr, size_t{0});
    return Generator::create(rt, generatorHeaderOf(rt, callee), callee, queue);
  }
  return Generator::create(rt, rt.realm->asyncFunctionHeader, callee, Promise::create(rt));
}

Result<Value> awaitValue(Runtime &rt, Value coroutine, Value value) {
  if (value.isObject())
    TRY(toPromise(rt, value))->subscribe(rt, coroutine.asCell());
  else
    enqueueJob(rt, JobKind::Fulfilled, reactionInContext(rt, coroutine.asCell()), value);
  return coroutine.hasKind(CellKind::AsyncFunction) ? coroutine.as<Generator>()->asyncState
                                                    : Value::undefined();
}

Value completeAsyncFunction(Runtime &rt, Value coroutine, Result<Value> outcome) {
  auto *promise = coroutine.as<Generator>()->asyncState->as<Promise>();
  promise->complete(rt, outcome);
  return promise;
}

Result<void> resumeAfterAwait(Runtime &rt, Cell *cell, ResumeMode mode, Value value) {
  auto *coroutine = cell->as<Generator>();
  if (coroutine->kind() == CellKind::AsyncFunction)
    TRY(coroutine->resume(rt, mode, value));
  else if (continueRequest(rt, coroutine, mode, value))
    serveRequests(rt, coroutine);
  return {};
}

KILN_METHOD("%AsyncGeneratorPrototype%", "next", 1)
Promise *asyncGeneratorNext(Runtime &rt, This self, Value sent) {
  return enqueueRequest(rt, self, "next", ResumeMode::Next, sent);
}

KILN_METHOD("%AsyncGeneratorPrototype%", "return", 1)
Promise *asyncGeneratorReturn(Runtime &rt, This self, Value sent) {
  return enqueueRequest(rt, self, "return", ResumeMode::Return, sent);
}

KILN_METHOD("%AsyncGeneratorPrototype%", "throw", 1)
Promise *asyncGeneratorThrow(Runtime &rt, This self, Value sent) {
  return enqueueRequest(rt, self, "throw", ResumeMode::Throw, sent);
}

} // namespace kiln

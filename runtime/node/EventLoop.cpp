//===- EventLoop.cpp - What runs after the main file ----------------------===//
//
// As in Node, each task is followed by the ticks, then the promise jobs, until both have
// run out; only then does a rejection count as unhandled.
//
//===----------------------------------------------------------------------===//

#include "runtime/node/EventLoop.h"

#include "runtime/builtins/async/Jobs.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/builtins/collections/Weak.h"
#include "runtime/node/Process.h"

namespace kiln {
namespace {

bool hasItems(const Array *queue) { return queue && queue->length != 0; }

Value takeFirst(Array *queue) {
  Value first = queue->elements[0];
  if (queue->length == 1)
    queue->length = 0;
  else
    queue->dropFront(1);
  return first;
}

Result<void> reportRejection(Runtime &rt, Promise *promise) {
  Value reason = promise->result;
  if (TRY(emitProcessEvent(rt, "unhandledRejection", {reason, promise})) ||
      rt.options.ignoreUnhandledRejections)
    return {};
  if (reason.isObject() && TRY(reason.asObject()->hasOwnProperty(rt, names::stack)))
    return rt.throwValue(reason);
  return withErrorCode(rt, "ERR_UNHANDLED_REJECTION",
                       throwError(rt, IntrinsicId::ErrorPrototype,
                                  "A promise was rejected with the reason \"{}\", and nothing "
                                  "handled the rejection",
                                  {reason}));
}

Result<void> drainQueues(Runtime &rt) {
  AgentState::Roots &roots = agentOf(rt).roots;
  do {
    while (hasItems(roots.ticks)) {
      std::span<Value> tick = takeFirst(roots.ticks).as<ValueArray>()->values();
      TRY(call(rt, tick[0], Value::undefined(), tick.subspan(1)));
    }
    TRY(runJobs(rt));
    while (!hasItems(roots.ticks) && hasItems(roots.rejections))
      if (auto *promise = takeFirst(roots.rejections).as<Promise>(); !promise->isHandled)
        TRY(reportRejection(rt, promise));
    TRY(finishWeakWork(rt));
  } while (hasItems(roots.ticks) || hasItems(roots.jobs));
  return {};
}

/// Offers the pending exception to the listeners. It stays pending if there are none.
Result<void> recover(Runtime &rt) {
  Value exception = rt.takeException();
  if (TRY(emitProcessEvent(rt, "uncaughtException", {exception, atomize(rt, "uncaughtException")})))
    return {};
  return rt.throwValue(exception);
}

Result<void> finishTask(Runtime &rt) {
  if (!rt.pendingException.isEmpty())
    TRY(recover(rt));
  while (drainQueues(rt).isException())
    TRY(recover(rt));
  return {};
}

Result<void> runUntilIdle(Runtime &rt) {
  TRY(finishTask(rt));
  do {
    while (hasPendingTimers(rt))
      TRY(runTimers(rt));
    TRY(emitProcessEvent(rt, "beforeExit", {Value::int32(TRY(currentExitCode(rt)))}));
    TRY(finishTask(rt));
  } while (hasPendingTimers(rt));
  return {};
}

} // namespace

void enqueueTick(Runtime &rt, Value callback, CallArgs args) {
  ValueArray *tick = ValueArray::create(rt, 1 + args.size());
  tick->data()[0] = callback;
  std::ranges::copy(args, tick->data() + 1);
  appendTo(rt, agentOf(rt).roots.ticks, {tick});
}

Result<void> runTask(Runtime &rt, Value callback, Value receiver, std::span<const Value> args) {
  if (call(rt, callback, receiver, args).isException())
    TRY(recover(rt));
  return finishTask(rt);
}

Result<int> finishProgram(Runtime &rt) {
  if (!rt.agent)
    return rt.pendingException.isEmpty() ? currentExitCode(rt) : Thrown{};
  if (!runUntilIdle(rt).isException())
    return announceExit(rt);
  Value exception = rt.takeException();
  rt.agent->isExiting = true;
  TRY(emitProcessEvent(rt, "exit", {Value::int32(1)}));
  return rt.throwValue(exception);
}

KILN_METHOD("process", "nextTick", 1)
Result<void> processNextTick(Runtime &rt, CallArgs args) {
  TRY(requireCallback(rt, args[0]));
  enqueueTick(rt, args[0], args.from(1));
  return {};
}

KILN_METHOD("globalThis", "queueMicrotask", 1)
Result<void> globalQueueMicrotask(Runtime &rt, Value callback) {
  TRY(requireCallback(rt, callback));
  enqueueJob(rt, JobKind::Call, callback.asCell(), Value::undefined());
  return {};
}

} // namespace kiln

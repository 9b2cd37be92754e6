//===- EventLoop.cpp - What runs after the main file ----------------------===//
//
// A round of the loop runs the timers that are due, the callbacks of input and output, and
// the immediates. As in Node, each task is followed by the ticks, then the promise jobs,
// until both have run out; only then does a rejection count as unhandled.
//
//===----------------------------------------------------------------------===//

#include "runtime/node/EventLoop.h"

#include "runtime/builtins/async/AsyncContext.h"
#include "runtime/builtins/async/Jobs.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/builtins/collections/Weak.h"
#include "runtime/node/Process.h"

namespace kiln {
namespace {

int failureExitCode = 1;

bool hasItems(const Array *queue) { return queue && queue->length != 0; }

Value takeFirst(Array *queue) {
  Value first = queue->elements[0];
  if (queue->length == 1)
    queue->length = 0;
  else
    queue->dropFront(1);
  return first;
}

/// Offers the pending exception to the listeners. It stays pending if there are none.
Result<void> offerException(Runtime &rt, std::string_view origin) {
  Value exception = rt.takeException();
  TRY(emitProcessEvent(rt, "uncaughtExceptionMonitor", {exception, atomize(rt, origin)}));
  if (TRY(emitProcessEvent(rt, "uncaughtException", {exception, atomize(rt, origin)})))
    return {};
  return rt.throwValue(exception);
}

Result<void> recover(Runtime &rt) { return offerException(rt, "uncaughtException"); }

Result<void> reportRejection(Runtime &rt, Promise *promise) {
  Value reason = promise->result;
  Result<bool> isHeard = emitProcessEvent(rt, "unhandledRejection", {reason, promise});
  if (isHeard.isException())
    return recover(rt);
  if (isHeard.value() || rt.options.ignoreUnhandledRejections)
    return {};
  if (reason.isObject() && TRY(reason.asObject()->hasOwnProperty(rt, names::stack)))
    static_cast<void>(rt.throwValue(reason));
  else
    static_cast<void>(withErrorCode(rt, "ERR_UNHANDLED_REJECTION",
                                    throwError(rt, IntrinsicId::ErrorPrototype,
                                               "A promise was rejected with the reason \"{}\", and "
                                               "nothing handled the rejection",
                                               {reason})));
  return offerException(rt, "unhandledRejection");
}

Result<void> finishTask(Runtime &rt) {
  if (!rt.pendingException.isEmpty())
    TRY(recover(rt));
  AgentState::Roots &roots = agentOf(rt).roots;
  do {
    while (hasItems(roots.ticks)) {
      std::span<Value> tick = takeFirst(roots.ticks).as<ValueArray>()->values();
      roots.asyncContext = nullptr;
      if (call(rt, tick[0], Value::undefined(), tick.subspan(1)).isException())
        TRY(recover(rt));
    }
    while (runJobs(rt).isException())
      TRY(recover(rt));
    while (!hasItems(roots.ticks) && hasItems(roots.rejections))
      if (auto *promise = takeFirst(roots.rejections).as<Promise>(); !promise->isHandled)
        TRY(reportRejection(rt, promise));
    if (finishWeakWork(rt).isException())
      TRY(recover(rt));
  } while (hasItems(roots.ticks) || hasItems(roots.jobs));
  roots.asyncContext = nullptr;
  return {};
}

bool isLoopAlive(Runtime &rt) {
  return hasPendingTimers(rt) || (rt.agent->poller && rt.agent->poller->isBusy());
}

Result<void> runRound(Runtime &rt) {
  TRY(runDueTimers(rt));
  double deadline = isLoopAlive(rt) ? nextTimerDeadline(rt) : 0;
  if (const Poller *poller = rt.agent->poller)
    TRY(poller->poll(rt, deadline));
  else
    sleepUntil(deadline);
  return runImmediates(rt);
}

Result<void> runUntilIdle(Runtime &rt) {
  TRY(finishTask(rt));
  do {
    while (isLoopAlive(rt))
      TRY(runRound(rt));
    // An exception stays pending, for finishTask.
    static_cast<void>(emitProcessEvent(rt, "beforeExit", {Value::int32(TRY(currentExitCode(rt)))}));
    TRY(finishTask(rt));
  } while (isLoopAlive(rt));
  return {};
}

} // namespace

void enqueueTick(Runtime &rt, Value callback, CallArgs args) {
  callback = callbackInContext(rt, callback);
  ValueArray *tick = ValueArray::create(rt, 1 + args.size());
  tick->data()[0] = callback;
  std::ranges::copy(args, tick->data() + 1);
  appendTo(rt, agentOf(rt).roots.ticks, {tick});
}

Result<void> runTask(Runtime &rt, Value callback, Value receiver, std::span<const Value> args) {
  static_cast<void>(call(rt, callback, receiver, args));
  return finishTask(rt);
}

int exitCodeOfFailure() { return failureExitCode; }

Result<int> finishProgram(Runtime &rt) {
  if (!rt.agent)
    return rt.pendingException.isEmpty() ? currentExitCode(rt) : Thrown{};
  if (!runUntilIdle(rt).isException())
    return announceExit(rt);
  Value exception = rt.takeException();
  if (Object *process = rt.mainRealm.intrinsics[static_cast<size_t>(IntrinsicId::Process)]) {
    TRY(process->set(rt, names::exitCode, Value::int32(1), process));
    failureExitCode = TRY(announceExit(rt));
  }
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
  enqueueJob(rt, JobKind::Call, callbackInContext(rt, callback).asCell(), Value::undefined());
  return {};
}

} // namespace kiln

//===- Loop.cpp - The poll phase of the event loop, on libuv --------------===//

#include "runtime/node/bindings/Loop.h"

#include "runtime/builtins/async/AsyncContext.h"
#include "runtime/builtins/collections/OrderedTable.h"
#include "runtime/node/EventLoop.h"
#include "runtime/node/Process.h"
#include "runtime/system/Output.h"

#include <cmath>
#include <csignal>
#include <deque>
#include <unordered_map>

namespace kiln {
namespace {

struct LoopState {
  uv_loop_t loop;
  /// Runs only while polling, and ends the wait.
  uv_timer_t deadline;
  std::deque<Completion> completions;
  std::unordered_map<int32_t, Watcher *> watchers;
};

LoopState *loopState;

Result<void> pollForEvents(Runtime &rt, double deadline) {
  constexpr double kLongestWait = 3'600'000;
  double wait = std::clamp(std::ceil(deadline - millisecondsSinceStart()), 0.0, kLongestWait);
  if (!loopState->completions.empty())
    wait = 0;
  if (wait > 0)
    flushOutput();
  uv_update_time(&loopState->loop);
  uv_timer_start(
      &loopState->deadline, [](uv_timer_t *timer) { uv_stop(timer->loop); },
      static_cast<uint64_t>(wait), 0);
  uv_run(&loopState->loop, UV_RUN_ONCE);
  uv_timer_stop(&loopState->deadline);
  // Those that these add wait for the next round, so that timers get their turn.
  for (size_t count = loopState->completions.size(); count > 0; --count) {
    Completion completion = std::move(loopState->completions.front());
    loopState->completions.pop_front();
    TRY(completion(rt));
  }
  return {};
}

constexpr Poller kLibuvPoller = {
    [] { return uv_loop_alive(&loopState->loop) != 0 || !loopState->completions.empty(); },
    pollForEvents};

Map *retainedValues(Runtime &rt) {
  Object *&map = agentOf(rt).roots.retained;
  if (!map)
    map = createObject<Map>(rt, nullptr);
  return map->as<Map>();
}

} // namespace

uv_loop_t *eventLoop(Runtime &rt) {
  if (!loopState) {
    loopState = new LoopState();
    if (int error = uv_loop_init(&loopState->loop)) {
      writeOutput(Stream::Error,
                  std::string("Cannot start the event loop: ") + uv_strerror(error) + '\n');
      std::exit(1);
    }
    uv_timer_init(&loopState->loop, &loopState->deadline);
    // A write to a closed pipe should fail, and not kill the process.
    std::signal(SIGPIPE, SIG_IGN);
    agentOf(rt).poller = &kLibuvPoller;
  }
  return &loopState->loop;
}

int32_t retainValue(Runtime &rt, Value value) {
  static int32_t lastId;
  kilnMapSet(rt, retainedValues(rt), Value::int32(++lastId), value);
  return lastId;
}

Value retainedValue(Runtime &rt, int32_t id) {
  return kilnMapGet(rt, retainedValues(rt), Value::int32(id));
}

void releaseValue(Runtime &rt, int32_t id) {
  kilnMapDelete(rt, retainedValues(rt), Value::int32(id));
}

Array *listActiveResources(Runtime &rt) {
  Array *names = Array::create(rt);
  for (unsigned i = 0; loopState && i < loopState->loop.active_reqs.count; ++i)
    names->push(rt, atomize(rt, "FSReqCallback"));
  auto addHandle = [](uv_handle_t *handle, void *list) {
    const char *name = handle->type == UV_PROCESS    ? "ProcessWrap"
                       : handle->type == UV_FS_EVENT ? "FSEventWrap"
                                                     : "PipeWrap";
    if (uv_is_active(handle) && uv_has_ref(handle))
      static_cast<Array *>(list)->push(kilnRuntime, atomize(kilnRuntime, name));
  };
  if (loopState)
    uv_walk(&loopState->loop, addHandle, names);
  listPendingTimers(rt, names);
  return names;
}

void queueCompletion(Completion completion) {
  loopState->completions.push_back(std::move(completion));
}

Watcher &Watcher::create(Runtime &rt, Value callback) {
  eventLoop(rt);
  auto *watcher = new Watcher{.id = retainValue(rt, callbackInContext(rt, callback))};
  return *(loopState->watchers[watcher->id] = watcher);
}

void Watcher::close(Runtime &rt) {
  releaseValue(rt, id);
  loopState->watchers.erase(id);
  if (handle.handle.type == UV_UNKNOWN_HANDLE)
    delete this;
  else
    uv_close(&handle.handle, [](uv_handle_t *closed) { delete &of(closed); });
}

void Watcher::notify(int64_t first, int64_t second, const char *text) const {
  queueCompletion([id = id, first, second, text = std::string(text)](Runtime &rt) -> Result<void> {
    Value callback = retainedValue(rt, id);
    if (callback.isUndefined())
      return {};
    Value args[] = {Value::integer(first), Value::integer(second), String::fromUtf8(rt, text)};
    return runTask(rt, callback, Value::undefined(), args);
  });
}

Watcher *findWatcher(int32_t id) {
  auto found = loopState->watchers.find(id);
  return found == loopState->watchers.end() ? nullptr : found->second;
}

} // namespace kiln

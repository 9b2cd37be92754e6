//===- Watchers.cpp - Waiting for descriptors, signals and file changes ---===//
//
// Each `watch` function gives the number of a Watcher.
//
//===----------------------------------------------------------------------===//

#include "runtime/node/EmbeddedFiles.h"
#include "runtime/node/bindings/Loop.h"
#include "runtime/system/Faults.h"

#include <fcntl.h>

namespace kiln {
namespace {

Result<Value> finishWatching(Runtime &rt, Watcher &watcher, int result, std::string_view syscall,
                             const std::string *path = nullptr) {
  if (result >= 0)
    return Value::int32(watcher.id);
  watcher.close(rt);
  return rt.throwValue(createSystemError(rt, result, syscall, path));
}

/// The callback gets 1 when it can be read, 2 when it can be written, or both.
Result<Value> watchDescriptor(Runtime &rt, int32_t file, Value callback) {
  Watcher &watcher = Watcher::create(rt, callback);
  // libuv makes it non-blocking, which other processes that share it would suffer from.
  int flags = fcntl(file, F_GETFL);
  int result = uv_poll_init(eventLoop(rt), &watcher.handle.poll, file);
  fcntl(file, F_SETFL, flags);
  return finishWatching(rt, watcher, result, "poll");
}

void setInterest(Runtime &, int32_t id, int32_t events) {
  if (Watcher *watcher = findWatcher(id))
    uv_poll_start(&watcher->handle.poll, events, [](uv_poll_t *poll, int status, int ready) {
      // After an error, the next read or write tells which it was.
      Watcher::of(poll).notify(status < 0 ? UV_READABLE | UV_WRITABLE : ready);
    });
}

Result<Value> watchSignal(Runtime &rt, int32_t signal, Value callback) {
  Watcher &watcher = Watcher::create(rt, callback);
  uv_signal_init(eventLoop(rt), &watcher.handle.signal);
  uv_unref(&watcher.handle.handle);
  int result = uv_signal_start(
      &watcher.handle.signal,
      [](uv_signal_t *handle, int number) { Watcher::of(handle).notify(number); }, signal);
  reclaimFaults();
  return finishWatching(rt, watcher, result, "uv_signal_start");
}

/// The callback gets whether it was a renaming, 0, and the file's name.
Result<Value> watchPath(Runtime &rt, const std::string &path, Value callback) {
  Watcher &watcher = Watcher::create(rt, callback);
  uv_fs_event_init(eventLoop(rt), &watcher.handle.fs_event);
  auto onEvent = [](uv_fs_event_t *handle, const char *name, int events, int) {
    Watcher::of(handle).notify(events & UV_RENAME, 0, name ? name : "");
  };
  // An embedded file never changes.
  int result = findEmbedded(path) ? 0
                                  : uv_fs_event_start(&watcher.handle.fs_event, onEvent,
                                                      diskPathOf(path).c_str(), 0);
  return finishWatching(rt, watcher, result, "watch", &path);
}

void setWatcherReferenced(Runtime &, int32_t id, bool keepsLoopAlive) {
  if (Watcher *watcher = findWatcher(id))
    (keepsLoopAlive ? uv_ref : uv_unref)(&watcher->handle.handle);
}

void closeWatcher(Runtime &rt, int32_t id) {
  Watcher *watcher = findWatcher(id);
  if (watcher == nullptr)
    return;
  bool isSignal = watcher->handle.handle.type == UV_SIGNAL;
  watcher->close(rt);
  if (isSignal)
    reclaimFaults();
}

} // namespace

void defineWatchersBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<watchDescriptor>("watchDescriptor");
  exports.function<setInterest>("setInterest");
  exports.function<watchSignal>("watchSignal");
  exports.function<watchPath>("watchPath");
  exports.function<setWatcherReferenced>("setReferenced");
  exports.function<closeWatcher>("close");
}

} // namespace kiln

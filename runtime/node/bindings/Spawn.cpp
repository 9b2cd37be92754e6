//===- Spawn.cpp - Starting child processes, and waiting for them ---------===//

#include "runtime/node/EmbeddedFiles.h"
#include "runtime/node/bindings/Loop.h"
#include "runtime/system/Output.h"

#include <deque>
#include <fcntl.h>
#include <unistd.h>

namespace kiln {
namespace {

/// In `stdio`, besides the descriptors that are passed on.
constexpr int32_t kIgnoredStream = -1;
constexpr int32_t kPipedStream = -2;

/// What a child is started with.
class Launch {
public:
  Result<void> read(Runtime &rt, Value object) {
    auto get = [&](std::string_view name) { return getProperty(rt, object, keyOf(rt, name)); };
    file = diskPathOf(textOf(rt, TRY(get("file"))));
    folder = diskPathOf(textOf(rt, TRY(get("cwd"))));
    for (auto [name, list] : {std::pair("args", &arguments), std::pair("env", &variables)}) {
      RootedVector<Value> values(rt);
      TRY(createListFromArrayLike(rt, TRY(get(name)), values));
      for (Value value : values)
        list->push_back(strings.emplace_back(textOf(rt, value)).data());
      list->push_back(nullptr);
    }
    RootedVector<Value> values(rt);
    TRY(createListFromArrayLike(rt, TRY(get("stdio")), values));
    for (Value value : values)
      streams.push_back(argumentAs<int32_t>(rt, value));
    Value uid = TRY(get("uid"));
    Value gid = TRY(get("gid"));
    options.uid = argumentAs<int32_t>(rt, uid);
    options.gid = argumentAs<int32_t>(rt, gid);
    options.flags = (toBoolean(TRY(get("detached"))) ? UV_PROCESS_DETACHED : 0) |
                    (uid.isNumber() ? UV_PROCESS_SETUID : 0) |
                    (gid.isNumber() ? UV_PROCESS_SETGID : 0);
    return {};
  }

  /// Fills `ownEnds`, even if the child does not start.
  int start(uv_loop_t *loop, uv_process_t *process, uv_exit_cb onExit) {
    std::vector<uv_stdio_container_t> containers;
    int result = 0;
    for (int32_t stream : streams) {
      int ends[2] = {kIgnoredStream, stream};
      if (stream == kPipedStream && result == 0)
        result = uv_socketpair(SOCK_STREAM, 0, ends, UV_NONBLOCK_PIPE, 0);
      ownEnds.push_back(ends[0]);
      containers.push_back({ends[1] < 0 ? UV_IGNORE : UV_INHERIT_FD, {.fd = ends[1]}});
    }
    options.exit_cb = onExit;
    options.file = file.c_str();
    options.args = arguments.data();
    options.env = variables.data();
    options.cwd = folder.empty() ? nullptr : folder.c_str();
    options.stdio_count = static_cast<int>(containers.size());
    options.stdio = containers.data();
    flushOutput();
    if (result == 0)
      result = uv_spawn(loop, process, &options);
    for (size_t i = 0; i < streams.size(); ++i)
      if (ownEnds[i] >= 0)
        close(containers[i].data.fd);
    return result;
  }

  /// For each stream, this process's end of its pipe, or -1.
  std::vector<int> ownEnds;

private:
  uv_process_options_t options{};
  std::string file;
  std::string folder;
  std::deque<std::string> strings;
  std::vector<char *> arguments;
  std::vector<char *> variables;
  std::vector<int32_t> streams;
};

/// The callback gets the exit status and the signal.
Result<Object *> spawnChild(Runtime &rt, Value options, Value callback) {
  Launch launch;
  TRY(launch.read(rt, options));
  Watcher &watcher = Watcher::create(rt, callback);
  int error = launch.start(eventLoop(rt), &watcher.handle.process,
                           [](uv_process_t *process, int64_t status, int signal) {
                             Watcher::of(process).notify(status, signal);
                           });
  Array *ends = Array::create(rt);
  for (int end : launch.ownEnds)
    ends->push(rt, Value::int32(end));
  return createRecordObject(rt, {{"error", Value::int32(error)},
                                 {"watcher", Value::int32(watcher.id)},
                                 {"pid", Value::int32(watcher.handle.process.pid)},
                                 {"pipes", ends}});
}

/// One call of spawnSync. It has a loop of its own, so that nothing else of the program runs.
struct BlockingChild {
  struct Pipe {
    uv_poll_t poll;
    int file;
    std::string output;
  };

  template <typename Handle> static BlockingChild &of(Handle *handle) {
    return *static_cast<BlockingChild *>(handle->loop->data);
  }

  void abandon(int reason) {
    error = error == 0 ? reason : error;
    if (!hasExited)
      uv_process_kill(&process, killSignal);
    for (Pipe &pipe : pipes)
      if (pipe.file >= 0)
        uv_poll_stop(&pipe.poll);
  }

  void send(Pipe &pipe) {
    ssize_t count = ::send(pipe.file, input.data(), input.size(), MSG_NOSIGNAL);
    if (count >= 0)
      input = input.subspan(count);
    if (input.empty() || (count < 0 && errno != EAGAIN && errno != EINTR)) {
      shutdown(pipe.file, SHUT_WR);
      uv_poll_stop(&pipe.poll);
    }
  }

  void receive(Pipe &pipe) {
    char chunk[64 * 1024];
    ssize_t count = read(pipe.file, chunk, sizeof chunk);
    if (count > 0) {
      pipe.output.append(chunk, count);
      if ((room -= count) < 0)
        abandon(UV_ENOBUFS);
    } else if (count == 0 || (errno != EAGAIN && errno != EINTR)) {
      uv_poll_stop(&pipe.poll);
    }
  }

  void watch(Pipe &pipe) {
    uv_poll_init(&loop, &pipe.poll, pipe.file);
    uv_poll_start(&pipe.poll, &pipe == &pipes[0] ? UV_WRITABLE : UV_READABLE,
                  [](uv_poll_t *poll, int, int) {
                    BlockingChild &child = of(poll);
                    auto &ready = *reinterpret_cast<Pipe *>(poll);
                    &ready == &child.pipes[0] ? child.send(ready) : child.receive(ready);
                  });
  }

  void run(Launch &launch, double timeout) {
    loop.data = this;
    error = launch.start(&loop, &process, [](uv_process_t *process, int64_t status, int signal) {
      of(process).status = static_cast<int32_t>(status);
      of(process).signal = signal;
      of(process).hasExited = true;
    });
    for (int end : launch.ownEnds)
      if (pipes.push_back({.file = end}); end >= 0 && error == 0)
        watch(pipes.back());
    if (timeout > 0 && error == 0) {
      uv_timer_init(&loop, &timer);
      uv_unref(reinterpret_cast<uv_handle_t *>(&timer));
      uv_timer_start(
          &timer, [](uv_timer_t *timer) { of(timer).abandon(UV_ETIMEDOUT); },
          static_cast<uint64_t>(timeout), 0);
    }
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_walk(&loop, [](uv_handle_t *handle, void *) { uv_close(handle, nullptr); }, nullptr);
    uv_run(&loop, UV_RUN_DEFAULT);
    uv_loop_close(&loop);
    for (int end : launch.ownEnds)
      if (end >= 0)
        close(end);
  }

  Bytes input;
  /// How much more output is allowed.
  double room;
  int killSignal;
  uv_loop_t loop{};
  uv_process_t process{};
  uv_timer_t timer{};
  std::deque<Pipe> pipes;
  int error = 0;
  int status = 0;
  int signal = 0;
  bool hasExited = false;
};

Result<Object *> runChild(Runtime &rt, Value options, Bytes input, double timeout, double maxBuffer,
                          int32_t killSignal) {
  Launch launch;
  TRY(launch.read(rt, options));
  BlockingChild child{.input = input, .room = maxBuffer, .killSignal = killSignal};
  TRY(checkSystemCall(rt, uv_loop_init(&child.loop), "spawnSync"));
  child.run(launch, timeout);
  Array *output = Array::create(rt);
  for (const BlockingChild::Pipe &pipe : child.pipes)
    output->push(rt, pipe.file < 0 || output->length == 0 ? Value::null()
                                                          : TRY(createBuffer(rt, pipe.output)));
  return createRecordObject(rt, {{"error", Value::int32(child.error)},
                                 {"pid", Value::int32(child.process.pid)},
                                 {"hasRun", Value::boolean(child.hasExited)},
                                 {"status", Value::int32(child.status)},
                                 {"signal", Value::int32(child.signal)},
                                 {"output", output}});
}

} // namespace

void defineSpawnBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<spawnChild>("spawn");
  exports.function<runChild>("run");
  exports.function<[](Runtime &, int32_t file) { shutdown(file, SHUT_WR); }>("endWriting");
}

} // namespace kiln

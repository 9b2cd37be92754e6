//===- Process.cpp - The process and performance objects ------------------===//

#include "runtime/node/Process.h"

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/binary/Binary.h"
#include "runtime/builtins/date/Calendar.h"
#include "runtime/node/EventLoop.h"
#include "runtime/node/Inspect.h"
#include "runtime/node/Output.h"
#include "runtime/value/BigInt.h"
#include "runtime/vm/Program.h"

#include <climits>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <sys/resource.h>
#include <unistd.h>

namespace kiln {

namespace {

/// The release of Node whose behaviour kiln follows.
constexpr std::string_view kNodeVersion = "26.0.0";
constexpr int64_t kNanosecondsPerSecond = 1'000'000'000;

int64_t monotonicNanoseconds() {
  timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * kNanosecondsPerSecond + now.tv_nsec;
}

struct Field {
  std::string_view name;
  Value value;
};

Object *withFields(Runtime &rt, Object *object, std::initializer_list<Field> fields) {
  for (const Field &field : fields)
    object->defineDirect(rt, keyOf(rt, field.name), field.value);
  return object;
}

Object *createEnvironment(Runtime &rt) {
  Object *variables = Object::create(rt);
  variables->convertToDictionary(rt);
  for (char **entry = environ; *entry; ++entry) {
    std::string_view text = *entry;
    if (size_t equals = text.find('='); equals != std::string_view::npos)
      must(variables->createDataProperty(
          rt, keyFromString(rt, String::fromUtf8(rt, text.substr(0, equals))),
          String::fromUtf8(rt, text.substr(equals + 1))));
  }
  AgentState::Roots &roots = agentOf(rt).roots;
  roots.timeZone = lookupOwnProperty(rt, variables, keyOf(rt, "TZ")).value;
  return roots.environment = variables;
}

Result<Value> nanosecondsAsBigInt(Runtime &rt, Function *, CallArgs) {
  return BigInt::fromInteger(rt, monotonicNanoseconds());
}

/// The list of `event`: a listener, then whether it is for one call only, and so on.
Result<Array *> listenersOf(Runtime &rt, Value event) {
  Object *&all = agentOf(rt).roots.processListeners;
  if (!all)
    all = Object::create(rt, nullptr);
  PropertyKey key = TRY(toPropertyKey(rt, event));
  if (Value list = TRY(all->get(rt, key)); list.isObject())
    return list.as<Array>();
  Array *list = Array::create(rt);
  TRY(all->createDataProperty(rt, key, list));
  return list;
}

Result<Value> addListener(Runtime &rt, Value self, Value event, Value listener, bool isOnce) {
  TRY(requireCallback(rt, listener));
  Array *list = TRY(listenersOf(rt, event));
  appendTo(rt, list, {listener, Value::boolean(isOnce)});
  return self;
}

void removeListener(Runtime &rt, Array *list, Value listener) {
  Value *end = list->elements + list->length;
  if (Value *found = std::find(list->elements, end, listener); found != end) {
    std::copy(found + 2, end, found);
    list->length -= 2;
    rt.heap.writeBarrierAll(list);
  }
}

Result<bool> emit(Runtime &rt, Value event, std::span<const Value> args) {
  Array *list = TRY(listenersOf(rt, event));
  std::span<Value> snapshot = ValueArray::create(rt, list->values())->values();
  for (size_t i = 0; i < snapshot.size(); i += 2) {
    if (snapshot[i + 1].isTrue())
      removeListener(rt, list, snapshot[i]);
    TRY(call(rt, snapshot[i], rt.intrinsic(IntrinsicId::Process), args));
  }
  return !snapshot.empty();
}

Result<bool> writeChunk(Runtime &rt, Stream stream, CallArgs args) {
  if (auto *bytes = args[0].tryAs<TypedArray>())
    writeOutput(stream, {reinterpret_cast<const char *>(bytes->data), bytes->byteLength()});
  else if (args[0].isString())
    writeOutput(stream, args[0].asString()->toUtf8(rt));
  else
    return withErrorCode(rt, "ERR_INVALID_ARG_TYPE",
                         throwTypeError(rt,
                                        "The \"chunk\" argument must be of type string or an "
                                        "instance of Buffer, TypedArray, or DataView. Received {}",
                                        args[0]));
  if (args.back().isCallable())
    enqueueTick(rt, args.back(), {});
  return true;
}

void describeStream(Runtime &rt, Object *object, Stream stream) {
  int file = static_cast<int>(stream);
  withFields(rt, object, {{"fd", Value::int32(file)}});
  if (isatty(file))
    withFields(rt, object, {{"isTTY", Value::boolean(true)}});
}

int64_t residentBytes() {
  long pages = 0;
  if (FILE *file = std::fopen("/proc/self/statm", "r")) {
    char line[128];
    char *rest;
    if (std::fgets(line, sizeof line, file) && std::strtol(line, &rest, 10) != 0)
      pages = std::strtol(rest, nullptr, 10);
    std::fclose(file);
  }
  return pages * sysconf(_SC_PAGESIZE);
}

} // namespace

double millisecondsSinceStart() {
  static int64_t start = monotonicNanoseconds();
  return (monotonicNanoseconds() - start) / 1e6;
}

Thrown withErrorCode(Runtime &rt, std::string_view code, Thrown thrown) {
  rt.pendingException.asObject()->defineDirect(rt, names::code, atomize(rt, code));
  return thrown;
}

Result<void> requireCallback(Runtime &rt, Value value) {
  if (value.isCallable())
    return {};
  std::string received;
  TRY(appendInspection(rt, received, value, {.depth = -1}));
  if (!value.isNullish() && !value.isObject())
    received = "type " + typeNameString(typeOf(value))->toUtf8(rt) + " (" + received + ')';
  return withErrorCode(
      rt, "ERR_INVALID_ARG_TYPE",
      throwTypeError(rt, "The \"callback\" argument must be of type function. Received {}",
                     received));
}

Result<bool> emitProcessEvent(Runtime &rt, std::string_view event,
                              std::initializer_list<Value> args) {
  return rt.agent && rt.agent->roots.processListeners && TRY(emit(rt, atomize(rt, event), args));
}

Result<int> currentExitCode(Runtime &rt) {
  Object *process = rt.mainRealm.intrinsics[static_cast<size_t>(IntrinsicId::Process)];
  return process ? toInt32(rt, TRY(process->get(rt, names::exitCode))) : 0;
}

Result<int> announceExit(Runtime &rt) {
  if (rt.agent && !rt.agent->isExiting) {
    rt.agent->isExiting = true;
    TRY(emitProcessEvent(rt, "exit", {Value::int32(TRY(currentExitCode(rt)))}));
  }
  return currentExitCode(rt);
}

KILN_METHOD("process", "exit", 1)
Result<void> processExit(Runtime &rt, Value code) {
  if (!code.isUndefined())
    TRY(rt.intrinsic(IntrinsicId::Process)->setOrThrow(rt, names::exitCode, code));
  int status = TRY(announceExit(rt));
  prepareToExit(rt);
  _exit(status);
}

KILN_METHOD("process", "cwd", 0)
Result<String *> processCwd(Runtime &rt) {
  char path[PATH_MAX];
  if (!getcwd(path, sizeof path))
    return throwError(rt, IntrinsicId::ErrorPrototype, "process.cwd failed: {}",
                      {std::strerror(errno)});
  return String::fromUtf8(rt, path);
}

KILN_METHOD("process", "hrtime", 1)
Result<Array *> processHrtime(Runtime &rt, Value since) {
  int64_t time = monotonicNanoseconds();
  if (since.isObject()) {
    time -= TRY(toUint32(rt, TRY(since.asObject()->getIndex(rt, 0)))) * kNanosecondsPerSecond;
    time -= TRY(toUint32(rt, TRY(since.asObject()->getIndex(rt, 1))));
  }
  return createArrayOf(rt, {Value::integer(time / kNanosecondsPerSecond),
                            Value::integer(time % kNanosecondsPerSecond)});
}

KILN_METHOD("process", "uptime", 0, None)
double processUptime(Runtime &) { return millisecondsSinceStart() / 1000; }

KILN_METHOD("process", "memoryUsage", 0, None)
Object *processMemoryUsage(Runtime &rt) {
  Value resident = Value::integer(residentBytes());
  return withFields(rt, Object::create(rt),
                    {{"rss", resident},
                     {"heapTotal", resident},
                     {"heapUsed", Value::integer(rt.heap.stats.liveBytes)},
                     {"external", Value::int32(0)},
                     {"arrayBuffers", Value::int32(0)}});
}

KILN_METHOD("process", "cpuUsage", 1)
Result<Object *> processCpuUsage(Runtime &rt, Value since) {
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  Object *result = Object::create(rt);
  for (auto [name, time] :
       {std::pair("user", usage.ru_utime), std::pair("system", usage.ru_stime)}) {
    double before =
        since.isObject() ? TRY(toNumber(rt, TRY(getProperty(rt, since, keyOf(rt, name))))) : 0;
    withFields(rt, result, {{name, Value::number(time.tv_sec * 1e6 + time.tv_usec - before)}});
  }
  return result;
}

KILN_METHOD("process", "on", 2, Receiver)
KILN_ALIAS("process", "addListener")
Result<Value> processOn(Runtime &rt, This self, Value event, Value listener) {
  return addListener(rt, self, event, listener, /*isOnce=*/false);
}

KILN_METHOD("process", "once", 2, Receiver)
Result<Value> processOnce(Runtime &rt, This self, Value event, Value listener) {
  return addListener(rt, self, event, listener, /*isOnce=*/true);
}

KILN_METHOD("process", "removeListener", 2, Receiver)
KILN_ALIAS("process", "off")
Result<Value> processRemoveListener(Runtime &rt, This self, Value event, Value listener) {
  TRY(requireCallback(rt, listener));
  removeListener(rt, TRY(listenersOf(rt, event)), listener);
  return self;
}

KILN_METHOD("process", "emit", 1)
Result<bool> processEmit(Runtime &rt, CallArgs args) { return emit(rt, args[0], args.from(1)); }

KILN_SET_UP("process")
void setUpProcess(Runtime &rt, Object *process) {
  millisecondsSinceStart();
  Array *argv = Array::create(rt);
  for (const char *argument : rt.arguments)
    argv->push(rt, String::fromUtf8(rt, argument));
  Value version = atomize(rt, kNodeVersion);
  withFields(rt, process,
             {{"argv", argv},
              {"execArgv", Array::create(rt)},
              {"execPath", argv->length != 0 ? argv->elements[0] : String::empty()},
              {"env", createEnvironment(rt)},
              {"pid", Value::int32(getpid())},
              {"platform", atomize(rt, "linux")},
              {"arch", atomize(rt, "x64")},
              {"version", atomize(rt, 'v' + std::string(kNodeVersion))},
              {"versions", withFields(rt, Object::create(rt), {{"node", version}})},
              {"exitCode", Value::undefined()}});
  process->defineLazyIntrinsic(rt, keyOf(rt, "stdout"), IntrinsicId::Stdout, attribute::kPlain);
  process->defineLazyIntrinsic(rt, keyOf(rt, "stderr"), IntrinsicId::Stderr, attribute::kPlain);
  withFields(rt, process->findSlot(rt, keyOf(rt, "hrtime")).value->asObject(),
             {{"bigint", createClosure<nanosecondsAsBigInt>(rt, 0, {})}});
  defineToStringTag(rt, process, "process");
}

KILN_METHOD("process.stdout", "write", 3)
Result<bool> stdoutWrite(Runtime &rt, CallArgs args) { return writeChunk(rt, Stream::Out, args); }

KILN_METHOD("process.stderr", "write", 3)
Result<bool> stderrWrite(Runtime &rt, CallArgs args) { return writeChunk(rt, Stream::Error, args); }

KILN_SET_UP("process.stdout")
void setUpStdout(Runtime &rt, Object *stream) { describeStream(rt, stream, Stream::Out); }

KILN_SET_UP("process.stderr")
void setUpStderr(Runtime &rt, Object *stream) { describeStream(rt, stream, Stream::Error); }

KILN_METHOD("performance", "now", 0, None)
double performanceNow(Runtime &) { return millisecondsSinceStart(); }

KILN_SET_UP("performance")
void setUpPerformance(Runtime &rt, Object *performance) {
  withFields(rt, performance,
             {{"timeOrigin", Value::number(currentTime() - millisecondsSinceStart())}});
}

} // namespace kiln

//===- Process.cpp - The process and performance objects ------------------===//

#include "runtime/node/Process.h"

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/date/Calendar.h"
#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/object/Proxy.h"
#include "runtime/core/vm/Shutdown.h"
#include "runtime/node/EventLoop.h"
#include "runtime/node/Inspect.h"
#include "runtime/node/LazyProperties.h"
#include "runtime/node/Upcalls.h"

#include <climits>
#include <cstdio>
#include <cstring>
#include <ctime>
#include <fcntl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace kiln {

namespace {

/// The release of Node whose behaviour kiln follows.
constexpr std::string_view kNodeVersion = "26.10.0";
/// Packages read it to learn which language features they have.
constexpr std::string_view kV8Version = "14.6.0";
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

/// The `set` trap of process.env, which holds only strings.
Result<Value> setEnvironmentVariable(Runtime &rt, Function *, CallArgs args) {
  PropertyKey key = keyFromString(rt, TRY(toString(rt, args[1])));
  Object *variables = args[0].asObject();
  // An object that inherits from process.env gets a property of its own.
  bool isOwn = args[3].is<Proxy>() && args[3].as<Proxy>()->target() == variables;
  return Value::boolean(TRY(isOwn ? setOnReceiver(rt, key, TRY(toString(rt, args[2])), variables)
                                  : setOnReceiver(rt, key, args[2], args[3])));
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
  roots.environment = variables;
  Object *handler = withFields(rt, Object::create(rt, nullptr),
                               {{"set", createClosure<setEnvironmentVariable>(rt, 4, {})}});
  return must(Proxy::create(rt, variables, handler));
}

Result<Value> nanosecondsAsBigInt(Runtime &rt, Function *, CallArgs) {
  return BigInt::fromInteger(rt, monotonicNanoseconds());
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

Result<Value> residentSize(Runtime &, Function *, CallArgs) {
  return Value::integer(residentBytes());
}

} // namespace

double millisecondsSinceStart() {
  static int64_t start = monotonicNanoseconds();
  return (monotonicNanoseconds() - start) / 1e6;
}

int channelDescriptor() {
  static int descriptor = [] {
    const char *text = std::getenv("NODE_CHANNEL_FD");
    int number = text ? static_cast<int>(std::strtol(text, nullptr, 10)) : -1;
    // The children of this process must not take it for theirs.
    unsetenv("NODE_CHANNEL_FD");
    if (number >= 0)
      fcntl(number, F_SETFD, FD_CLOEXEC);
    return number;
  }();
  return descriptor;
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
  Object *process = rt.mainRealm.intrinsics[static_cast<size_t>(IntrinsicId::Process)];
  // It becomes an emitter when the program first treats it as one.
  if (!process || !lookupOwnProperty(rt, process, keyOf(rt, "_events")).value.isObject())
    return false;
  RootedVector<Value> all(rt);
  all.push_back(atomize(rt, event));
  for (Value argument : args)
    all.push_back(argument);
  return toBoolean(TRY(invoke(rt, process, keyOf(rt, "emit"), {all.data(), all.size()})));
}

Result<int> currentExitCode(Runtime &rt) {
  Object *process = rt.mainRealm.intrinsics[static_cast<size_t>(IntrinsicId::Process)];
  return process ? toInt32(rt, TRY(process->get(rt, names::exitCode))) : 0;
}

Result<int> announceExit(Runtime &rt) {
  if (rt.agent && !rt.agent->isExiting) {
    rt.agent->isExiting = true;
    if (Object *process = rt.mainRealm.intrinsics[static_cast<size_t>(IntrinsicId::Process)])
      TRY(process->set(rt, keyOf(rt, "_exiting"), Value::boolean(true), process));
    TRY(emitProcessEvent(rt, "exit", {Value::int32(TRY(currentExitCode(rt)))}));
  }
  return currentExitCode(rt);
}

KILN_METHOD("process", "exit", 1)
Result<Value> processExit(Runtime &rt, Value code) {
  Object *process = rt.intrinsic(IntrinsicId::Process);
  if (!code.isUndefined())
    TRY(process->setOrThrow(rt, names::exitCode, code));
  Value status = Value::int32(TRY(announceExit(rt)));
  // Packages replace it, to run last.
  return invoke(rt, process, keyOf(rt, "reallyExit"), {&status, 1});
}

KILN_METHOD("process", "reallyExit", 1)
Result<void> processReallyExit(Runtime &rt, Value code) {
  int status = TRY(toInt32(rt, code));
  prepareToExit(rt);
  std::quick_exit(status);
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

KILN_SET_UP("process")
void setUpProcess(Runtime &rt, Object *process) {
  millisecondsSinceStart();
  if (channelDescriptor() >= 0)
    defineLazyProperties(rt, process, kLazyChannelMembers);
  Array *argv = Array::create(rt);
  for (const char *argument : rt.arguments)
    argv->push(rt, String::fromUtf8(rt, argument));
  Value version = atomize(rt, kNodeVersion);
  withFields(rt, process,
             {{"argv", argv},
              {"execArgv", Array::create(rt)},
              {"execPath", argv->length != 0 ? argv->elements[0] : String::empty()},
              {"argv0", argv->length != 0 ? argv->elements[0] : String::empty()},
              {"env", createEnvironment(rt)},
              {"pid", Value::int32(getpid())},
              {"platform", atomize(rt, "linux")},
              {"arch", atomize(rt, "x64")},
              {"version", atomize(rt, 'v' + std::string(kNodeVersion))},
              {"versions", withFields(rt, Object::create(rt),
                                      {{"node", version}, {"v8", atomize(rt, kV8Version)}})},
              {"exitCode", Value::undefined()}});
  if (Value main = mainCommonJsModule(); main.isObject())
    withFields(rt, process, {{"mainModule", main}});
  defineLazyProperties(rt, process, kLazyProcessMembers);
  Object *emitter = Object::create(rt);
  defineLazyProperties(rt, emitter, kLazyEmitterMembers);
  process->setPrototypeDirect(rt, emitter);
  withFields(rt, process->findSlot(rt, keyOf(rt, "memoryUsage")).value->asObject(),
             {{"rss", createClosure<residentSize>(rt, 0, {})}});
  withFields(rt, process->findSlot(rt, keyOf(rt, "hrtime")).value->asObject(),
             {{"bigint", createClosure<nanosecondsAsBigInt>(rt, 0, {})}});
  defineToStringTag(rt, process, "process");
}

KILN_METHOD("performance", "now", 0, None)
double performanceNow(Runtime &) { return millisecondsSinceStart(); }

KILN_SET_UP("performance")
void setUpPerformance(Runtime &rt, Object *performance) {
  withFields(rt, performance,
             {{"timeOrigin", Value::number(currentTime() - millisecondsSinceStart())}});
  defineLazyProperties(rt, performance, kLazyPerformanceMembers);
}

} // namespace kiln

//===- System.cpp - Facts about the machine, the user and this process ----===//

#include "runtime/node/EmbeddedFiles.h"
#include "runtime/node/Process.h"
#include "runtime/node/bindings/Loop.h"
#include "runtime/system/Output.h"

#include <gnu/libc-version.h>
#include <sys/resource.h>
#include <unistd.h>
#include <uv.h>

namespace kiln {
namespace {

Value utf8Value(Runtime &rt, const char *text) {
  return text ? String::fromUtf8(rt, text) : Value::null();
}

Result<Object *> describeKernel(Runtime &rt) {
  uv_utsname_t name;
  char host[UV_MAXHOSTNAMESIZE];
  size_t size = sizeof host;
  TRY(checkSystemCall(rt, uv_os_uname(&name), "uv_os_uname"));
  TRY(checkSystemCall(rt, uv_os_gethostname(host, &size), "uv_os_gethostname"));
  return createRecordObject(rt, {{"type", utf8Value(rt, name.sysname)},
                                 {"release", utf8Value(rt, name.release)},
                                 {"version", utf8Value(rt, name.version)},
                                 {"machine", utf8Value(rt, name.machine)},
                                 {"hostname", utf8Value(rt, host)}});
}

Result<Object *> describeUser(Runtime &rt) {
  uv_passwd_t user;
  TRY(checkSystemCall(rt, uv_os_get_passwd(&user), "uv_os_get_passwd"));
  Object *object = createRecordObject(rt, {{"uid", Value::integer(user.uid)},
                                           {"gid", Value::integer(user.gid)},
                                           {"username", utf8Value(rt, user.username)},
                                           {"homedir", utf8Value(rt, user.homedir)},
                                           {"shell", utf8Value(rt, user.shell)}});
  uv_os_free_passwd(&user);
  return object;
}

Object *describeIdentity(Runtime &rt) {
  std::vector<gid_t> groups(std::max(getgroups(0, nullptr), 0));
  groups.resize(std::max(getgroups(static_cast<int>(groups.size()), groups.data()), 0));
  Array *list = Array::create(rt);
  for (gid_t group : groups)
    list->push(rt, Value::integer(group));
  return createRecordObject(rt, {{"uid", Value::integer(getuid())},
                                 {"euid", Value::integer(geteuid())},
                                 {"gid", Value::integer(getgid())},
                                 {"egid", Value::integer(getegid())},
                                 {"ppid", Value::integer(getppid())},
                                 {"groups", list}});
}

Array *describeProcessors(Runtime &rt) {
  uv_cpu_info_t *cpus = nullptr;
  int count = 0;
  Array *list = Array::create(rt);
  if (uv_cpu_info(&cpus, &count) != 0)
    return list;
  for (const uv_cpu_info_t &cpu : std::span(cpus, count)) {
    Object *times = createRecordObject(rt, {{"user", Value::integer(cpu.cpu_times.user)},
                                            {"nice", Value::integer(cpu.cpu_times.nice)},
                                            {"sys", Value::integer(cpu.cpu_times.sys)},
                                            {"idle", Value::integer(cpu.cpu_times.idle)},
                                            {"irq", Value::integer(cpu.cpu_times.irq)}});
    list->push(rt, createRecordObject(rt, {{"model", utf8Value(rt, cpu.model)},
                                           {"speed", Value::int32(cpu.speed)},
                                           {"times", times}}));
  }
  uv_free_cpu_info(cpus, count);
  return list;
}

Result<Array *> describeInterfaces(Runtime &rt) {
  uv_interface_address_t *all = nullptr;
  int count = 0;
  TRY(checkSystemCall(rt, uv_interface_addresses(&all, &count), "uv_interface_addresses"));
  Array *list = Array::create(rt);
  for (const uv_interface_address_t &one : std::span(all, count)) {
    bool isV6 = one.address.address4.sin_family == AF_INET6;
    char address[INET6_ADDRSTRLEN];
    char mask[INET6_ADDRSTRLEN];
    isV6 ? uv_ip6_name(&one.address.address6, address, sizeof address)
         : uv_ip4_name(&one.address.address4, address, sizeof address);
    isV6 ? uv_ip6_name(&one.netmask.netmask6, mask, sizeof mask)
         : uv_ip4_name(&one.netmask.netmask4, mask, sizeof mask);
    list->push(rt, createRecordObject(
                       rt, {{"name", utf8Value(rt, one.name)},
                            {"address", utf8Value(rt, address)},
                            {"netmask", utf8Value(rt, mask)},
                            {"mac", String::fromLatin1(rt, {one.phys_addr, sizeof one.phys_addr})},
                            {"internal", Value::boolean(one.is_internal)},
                            {"scopeid", isV6 ? Value::integer(one.address.address6.sin6_scope_id)
                                             : Value::undefined()}}));
  }
  uv_free_interface_addresses(all, count);
  return list;
}

Array *loadAverages(Runtime &rt) {
  double loads[3];
  uv_loadavg(loads);
  return createArrayOf(rt,
                       {Value::number(loads[0]), Value::number(loads[1]), Value::number(loads[2])});
}

Object *describeUsage(Runtime &rt) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  auto microseconds = [](timeval time) {
    return Value::integer(time.tv_sec * 1'000'000 + time.tv_usec);
  };
  return createRecordObject(rt, {{"userCPUTime", microseconds(usage.ru_utime)},
                                 {"systemCPUTime", microseconds(usage.ru_stime)},
                                 {"maxRSS", Value::integer(usage.ru_maxrss)},
                                 {"minorPageFault", Value::integer(usage.ru_minflt)},
                                 {"majorPageFault", Value::integer(usage.ru_majflt)},
                                 {"fsRead", Value::integer(usage.ru_inblock)},
                                 {"fsWrite", Value::integer(usage.ru_oublock)},
                                 {"voluntaryContextSwitches", Value::integer(usage.ru_nvcsw)},
                                 {"involuntaryContextSwitches", Value::integer(usage.ru_nivcsw)}});
}

Result<void> changeDirectory(Runtime &rt, const std::string &from, const std::string &to) {
  if (int error = uv_chdir(diskPathOf(to).c_str()))
    return rt.throwValue(createSystemError(rt, error, "chdir", &from, &to));
  return {};
}

/// Gives 0 or the error.
int32_t sendSignal(Runtime &, int32_t process, int32_t signal) {
  // The signal may end this very process.
  flushOutput();
  return uv_kill(process, signal);
}

Result<int> priorityOf(Runtime &rt, int32_t process) {
  int priority = 0;
  TRY(checkSystemCall(rt, uv_os_getpriority(process, &priority), "uv_os_getpriority"));
  return priority;
}

/// An array of [number, code, description].
Array *listSystemErrors(Runtime &rt) {
  static constexpr std::tuple<int, const char *, const char *> kErrors[] = {
#define KILN_ROW(code, description) {UV_##code, #code, description},
      UV_ERRNO_MAP(KILN_ROW)
#undef KILN_ROW
  };
  Array *list = Array::create(rt);
  for (auto [number, code, description] : kErrors)
    list->push(rt, createArrayOf(rt, {Value::int32(number), utf8Value(rt, code),
                                      utf8Value(rt, description)}));
  return list;
}

} // namespace

void defineSystemBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<describeKernel>("kernel");
  exports.function<describeUser>("user");
  exports.function<describeIdentity>("identity");
  exports.function<describeProcessors>("processors");
  exports.function<describeInterfaces>("interfaces");
  exports.function<describeUsage>("usage");
  exports.function<loadAverages>("loadAverages");
  exports.function<changeDirectory>("changeDirectory");
  exports.function<[](Runtime &) { return channelDescriptor(); }>("channelDescriptor");
  exports.function<[](Runtime &) { return embeddedEntryFile() != nullptr; }>("isBuiltExecutable");
  exports.function<sendSignal>("kill");
  exports.function<priorityOf>("priority");
  exports.function<listActiveResources>("activeResources");
  exports.function<listSystemErrors>("errors");
  exports.function<[](Runtime &rt, int32_t process, int32_t priority) {
    return checkSystemCall(rt, uv_os_setpriority(process, priority), "uv_os_setpriority");
  }>("setPriority");
  exports.function<[](Runtime &, int32_t mask) -> int32_t { return umask(mask); }>("umask");
  exports.function<[](Runtime &) -> int32_t { return uv_available_parallelism(); }>("parallelism");
  exports.function<[](Runtime &) -> double { return uv_get_free_memory(); }>("freeMemory");
  exports.function<[](Runtime &) -> double { return uv_get_total_memory(); }>("totalMemory");
  exports.function<[](Runtime &) -> double { return uv_get_constrained_memory(); }>("memoryLimit");
  exports.function<[](Runtime &) -> std::string { return gnu_get_libc_version(); }>("libcVersion");
  exports.function<[](Runtime &) {
    double seconds = 0;
    uv_uptime(&seconds);
    return seconds;
  }>("uptime");
}

} // namespace kiln

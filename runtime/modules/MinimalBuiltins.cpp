//===- MinimalBuiltins.cpp - The few builtin modules that exist -----------===//

#include "runtime/modules/CommonJs.h"
#include "runtime/node/BuiltinModules.h"
#include "runtime/node/Inspect.h"
#include "runtime/node/Process.h"

#include <map>

namespace kiln {
namespace {

Result<Value> utilInspect(Runtime &rt, Function *, CallArgs args) {
  std::string text;
  TRY(appendInspection(rt, text, args[0], TRY(readInspectOptions(rt, args[1]))));
  return String::fromUtf8(rt, text);
}

Result<Value> utilFormat(Runtime &rt, Function *, CallArgs args) {
  std::string text;
  TRY(appendFormatted(rt, text, args));
  return String::fromUtf8(rt, text);
}

constexpr std::string_view kNodeModules =
    " assert assert/strict async_hooks buffer child_process cluster constants crypto dgram"
    " diagnostics_channel dns dns/promises domain events fs fs/promises http http2 https inspector"
    " module net os path path/posix path/win32 perf_hooks punycode querystring readline"
    " readline/promises repl stream stream/consumers stream/promises stream/web string_decoder"
    " timers timers/promises tls trace_events tty url util util/types v8 vm wasi worker_threads"
    " zlib ";

/// Captures the names of a module and of its member.
Result<Value> refuseCall(Runtime &rt, Function *callee, CallArgs) {
  return throwError(rt, IntrinsicId::ErrorPrototype, "kiln does not support {}.{}",
                    {callee->captures()[0], callee->captures()[1]});
}

/// The `get` trap of a builtin module. Captures the module's name.
Result<Value> getModuleMember(Runtime &rt, Function *callee, CallArgs args) {
  Object *exports = args[0].asObject();
  PropertyKey key = TRY(toPropertyKey(rt, args[1]));
  // Promises and bundlers look for these two on any module.
  bool isProbe = key.isSymbol() || key == keyOf(rt, "then") || key == keyOf(rt, "__esModule");
  if (isProbe || TRY(exports->hasProperty(rt, key)))
    return exports->get(rt, key);
  return createClosure<refuseCall>(rt, 0, {callee->captures()[0], args[1]});
}

/// Undefined if Node has none of that name. Programs often import a module that they do not use, so
/// each member that kiln lacks is a function that throws.
Result<Value> createBuiltinModule(Runtime &rt, const std::string &name) {
  if (name == "process" || name == "console")
    return rt.intrinsic(name == "process" ? IntrinsicId::Process : IntrinsicId::Console);
  if (name.find(' ') != std::string::npos ||
      kNodeModules.find(" " + name + " ") == std::string_view::npos)
    return Value::undefined();
  if (name == "module")
    return createModuleBuiltin(rt);
  Object *exports = Object::create(rt);
  if (name == "perf_hooks") {
    exports->defineDirect(rt, keyOf(rt, "performance"), rt.intrinsic(IntrinsicId::Performance));
  } else if (name == "util") {
    exports->defineDirect(rt, keyOf(rt, "format"), createClosure<utilFormat>(rt, 0, {}));
    exports->defineDirect(rt, keyOf(rt, "inspect"), createClosure<utilInspect>(rt, 2, {}));
  }
  Object *handler = Object::create(rt, nullptr);
  handler->defineDirect(rt, keyOf(rt, "get"),
                        createClosure<getModuleMember>(rt, 2, {String::fromUtf8(rt, name)}));
  const Value parts[] = {exports, handler};
  return construct(rt, rt.intrinsic(IntrinsicId::Proxy), parts);
}

std::string bareName(std::string_view name) { return std::string(name.substr(name.starts_with("node:") ? 5 : 0)); }

} // namespace

[[gnu::weak]] bool isBuiltinModule(std::string_view name) {
  return name == "process" || name == "node:process" || bareName(name) == "console" || kNodeModules.find(" " + bareName(name) + " ") != std::string_view::npos;
}
[[gnu::weak]] std::vector<std::string_view> builtinModuleNames() { return {"console", "module", "process"}; }
[[gnu::weak]] bool isUnsupportedMember(std::string_view, std::string_view) { return false; }

[[gnu::weak]] Result<Value> requireBuiltin(Runtime &rt, std::string_view name) {
  static std::map<std::string, Value> loaded;
  auto [entry, isNew] = loaded.emplace(bareName(name), Value::undefined());
  if (isNew) {
    rt.heap.addRootRange({&entry->second, 1});
    entry->second = TRY(createBuiltinModule(rt, entry->first));
  }
  return entry->second;
}

} // namespace kiln

//===- CommonJs.cpp - The module, exports and require of the main file ----===//

#include "runtime/node/Inspect.h"
#include "runtime/node/Process.h"

#include <climits>
#include <unistd.h>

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

/// Captures the modules that it has given, by name.
Result<Value> require(Runtime &rt, Function *callee, CallArgs args) {
  constexpr std::string_view kScheme = "node:";
  std::string specifier = TRY(toString(rt, args[0]))->toUtf8(rt);
  std::string name = specifier.substr(specifier.starts_with(kScheme) ? kScheme.size() : 0);
  Object *loaded = callee->captures()[0].asObject();
  PropertyKey key = keyOf(rt, name);
  if (Value known = TRY(loaded->get(rt, key)); known.isObject())
    return known;
  Value exports = TRY(createBuiltinModule(rt, name));
  if (exports.isUndefined())
    return withErrorCode(
        rt, "MODULE_NOT_FOUND",
        throwError(rt, IntrinsicId::ErrorPrototype, "Cannot find module '{}'", {specifier}));
  loaded->defineDirect(rt, key, exports);
  return exports;
}

std::string absolutePath(std::string_view path) {
  char directory[PATH_MAX];
  if (path.starts_with('/') || !getcwd(directory, sizeof directory))
    return std::string(path);
  return std::string(directory).append("/").append(path.substr(path.starts_with("./") ? 2 : 0));
}

} // namespace

Result<void> createModuleArguments(Runtime &rt, std::string_view fileName,
                                   std::span<Value, 5> arguments) {
  std::string path = absolutePath(fileName);
  String *file = String::fromUtf8(rt, path);
  String *directory = String::fromUtf8(rt, path.substr(0, std::max<size_t>(path.rfind('/'), 1)));
  Object *exports = Object::create(rt);
  Object *module = Object::create(rt);
  module->defineDirect(rt, keyOf(rt, "id"), characterString('.'));
  module->defineDirect(rt, keyOf(rt, "path"), directory);
  module->defineDirect(rt, names::exports, exports);
  module->defineDirect(rt, keyOf(rt, "filename"), file);
  Function *loader = createClosure<require>(rt, 1, {Object::create(rt, nullptr)});
  loader->defineDirect(rt, keyOf(rt, "main"), module);
  std::ranges::copy(std::initializer_list<Value>{exports, loader, module, file, directory},
                    arguments.begin());
  return {};
}

} // namespace kiln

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

/// Null if there is none of that name.
Object *createBuiltinModule(Runtime &rt, std::string_view name) {
  if (name == "process" || name == "console")
    return rt.intrinsic(name == "process" ? IntrinsicId::Process : IntrinsicId::Console);
  Object *exports = Object::create(rt);
  if (name == "perf_hooks") {
    exports->defineDirect(rt, keyOf(rt, "performance"), rt.intrinsic(IntrinsicId::Performance));
  } else if (name == "util") {
    exports->defineDirect(rt, keyOf(rt, "format"), createClosure<utilFormat>(rt, 0, {}));
    exports->defineDirect(rt, keyOf(rt, "inspect"), createClosure<utilInspect>(rt, 2, {}));
  } else {
    return nullptr;
  }
  return exports;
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
  Object *exports = createBuiltinModule(rt, name);
  if (!exports)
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

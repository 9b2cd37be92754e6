//===- ModuleBuiltin.cpp - The rest of Node's `module` builtin ------------===//

#include "frontend/typescript/EraseTypes.h"
#include "runtime/modules/CommonJs.h"
#include "runtime/modules/Module.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/Paths.h"
#include "runtime/node/BuiltinModules.h"
#include "runtime/node/Upcalls.h"

namespace kiln {
namespace {

constexpr std::string_view kCacheStatuses[] = {"FAILED", "ENABLED", "ALREADY_ENABLED", "DISABLED"};
constexpr std::string_view kWrapperStart =
    "(function (exports, require, module, __filename, __dirname) { ";
constexpr std::string_view kWrapperEnd = "\n});";

/// From a path, a file URL or a URL object. A folder stands for a file in it.
Result<std::string> importerFromArgument(Runtime &rt, Value value) {
  std::string text = value.isNullish() ? "" : TRY(toString(rt, value))->toUtf8(rt);
  if (text.starts_with(kFileScheme))
    text = percentDecoded(text.substr(0, text.find_first_of("?#")).substr(kFileScheme.size()));
  if (!text.starts_with('/'))
    return throwModuleError(rt, "ERR_INVALID_ARG_VALUE", IntrinsicId::TypeErrorPrototype,
                            "The argument 'filename' must be a file URL object, file URL string, "
                            "or absolute path string. Received {}",
                            value.isString() ? "'" + text + "'" : describeValue(rt, value));
  return text.ends_with('/') ? text + "noop.js" : text;
}

Result<Value> createRequireFrom(Runtime &rt, Function *, Value, CallArgs args) {
  return createRequire(rt, TRY(importerFromArgument(rt, args[0])));
}

Result<Value> namesBuiltin(Runtime &rt, Function *, Value, CallArgs args) {
  return Value::boolean(args[0].isString() && isBuiltinModule(args[0].asString()->toUtf8(rt)));
}

Result<Value> wrapSource(Runtime &rt, Function *, Value, CallArgs args) {
  const Value parts[] = {atomize(rt, kWrapperStart), TRY(toString(rt, args[0])),
                         atomize(rt, kWrapperEnd)};
  return concatStrings(rt, parts);
}

Result<Value> syncBuiltinExports(Runtime &rt, Function *, Value, CallArgs) {
  for (size_t i = 0; rt.modules && i < rt.modules->all.size(); ++i)
    if (Module &module = *rt.modules->all[i]; module.format == Module::Format::Builtin)
      TRY(evaluateWrapped(rt, module));
  return Value::undefined();
}

Result<Value> findPackageJson(Runtime &rt, Function *, Value, CallArgs args) {
  std::string specifier = TRY(toString(rt, args[0]))->toUtf8(rt);
  ModuleResolver resolver(rt, LoadKind::Import,
                          args[1].isUndefined() ? "/" : TRY(importerFromArgument(rt, args[1])));
  resolver.needsFile = false;
  const PackageJson *scope = TRY(packageScopeOf(rt, TRY(resolver.resolve(specifier)).path));
  return scope->exists ? Value(String::fromUtf8(rt, scope->path)) : Value::undefined();
}

Result<Value> stripTypes(Runtime &rt, Function *, Value, CallArgs args) {
  ErasedSource erased = eraseTypes(TRY(textArgument(rt, args[0], "code")), "", rt.stackLimit);
  if (!erased.error)
    return String::fromUtf8(rt, erased.text);
  bool isUnerasable = erased.error->kind == Diagnostic::Kind::Unsupported;
  return throwModuleError(rt, isUnerasable ? kUnerasableCode : "ERR_INVALID_TYPESCRIPT_SYNTAX",
                          IntrinsicId::SyntaxErrorPrototype, "{}", erased.error->message);
}

/// Packages ask for the cache and carry on whatever the answer.
Result<Value> declineCompileCache(Runtime &rt, Function *, Value, CallArgs) {
  Object *answer = Object::create(rt);
  answer->defineDirect(rt, keyOf(rt, "status"), Value::int32(std::size(kCacheStatuses) - 1));
  return answer;
}

/// There is no compile cache, and source maps are off, as they are in Node by default.
template <int Distinct> Result<Value> giveNothing(Runtime &, Function *, Value, CallArgs) {
  return Value::undefined();
}

template <int Distinct> Result<Value> refuseHooks(Runtime &rt, Function *callee, Value, CallArgs) {
  return throwError(rt, IntrinsicId::ErrorPrototype, "kiln does not support module.{}",
                    {callee->code->name});
}

Result<Value> findPathAmong(Runtime &rt, Function *, Value, CallArgs args) {
  std::string request = TRY(textArgument(rt, args[0], "request"));
  RootedVector<Value> folders(rt);
  if (request.starts_with('/'))
    folders.push_back(String::empty());
  else if (!args[1].isNullish())
    TRY(createListFromArrayLike(rt, args[1], folders));
  for (Value folder : folders) {
    std::string path = absolutePathOf(TRY(textArgument(rt, folder, "paths")));
    ModuleResolver resolver(rt, LoadKind::Require, path + "/[paths]");
    resolver.packageFolders = {{path}};
    Result<ResolvedModule> resolved = resolver.resolve(request);
    if (!resolved.isException())
      return String::fromUtf8(rt, resolved.value().path);
    if (!resolver.wasNotFound)
      return Thrown{};
    rt.takeException();
  }
  return Value::boolean(false);
}

} // namespace

Result<Value> createModuleBuiltin(Runtime &rt) {
  Object *exports = moduleClass(rt);
  exports->defineDirect(rt, keyOf(rt, "Module"), exports);
  std::vector<std::string_view> builtins = builtinModuleNames();
  exports->defineDirect(rt, keyOf(rt, "builtinModules"),
                        createArrayOfTexts(rt, {builtins.begin(), builtins.end()}));
  exports->defineDirect(rt, keyOf(rt, "globalPaths"),
                        createArrayOfTexts(rt, globalModuleFolders()));
  exports->defineDirect(rt, keyOf(rt, "_pathCache"), Object::create(rt, nullptr));
  exports->defineDirect(rt, keyOf(rt, "wrapper"),
                        createArrayOf(rt, {atomize(rt, kWrapperStart), atomize(rt, kWrapperEnd)}));
  Object *statuses = Object::create(rt, nullptr);
  for (int32_t status = 0; std::string_view name : kCacheStatuses)
    statuses->defineDirect(rt, keyOf(rt, name), Value::int32(status++));
  Object *constants = Object::create(rt, nullptr);
  constants->defineDirect(rt, keyOf(rt, "compileCacheStatus"), statuses);
  exports->defineDirect(rt, keyOf(rt, "constants"), constants);

  defineLoaderFunction<createRequireFrom>(rt, exports, "createRequire", 1);
  defineLoaderFunction<namesBuiltin>(rt, exports, "isBuiltin", 1);
  defineLoaderFunction<wrapSource>(rt, exports, "wrap", 1);
  defineLoaderFunction<syncBuiltinExports>(rt, exports, "syncBuiltinESMExports", 0);
  defineLoaderFunction<findPackageJson>(rt, exports, "findPackageJSON", 2);
  defineLoaderFunction<stripTypes>(rt, exports, "stripTypeScriptTypes", 1);
  defineLoaderFunction<findPathAmong>(rt, exports, "_findPath", 3);
  defineLoaderFunction<declineCompileCache>(rt, exports, "enableCompileCache", 1);
  defineLoaderFunction<giveNothing<0>>(rt, exports, "flushCompileCache", 0);
  defineLoaderFunction<giveNothing<1>>(rt, exports, "getCompileCacheDir", 0);
  defineLoaderFunction<giveNothing<2>>(rt, exports, "findSourceMap", 1);
  defineLoaderFunction<refuseHooks<0>>(rt, exports, "register", 1);
  defineLoaderFunction<refuseHooks<1>>(rt, exports, "registerHooks", 1);
  return exports;
}

} // namespace kiln

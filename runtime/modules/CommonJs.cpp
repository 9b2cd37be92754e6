//===- CommonJs.cpp - `require`, and the objects of CommonJS modules ------===//
//
// Packages replace `Module._load`, `_resolveFilename`, `_extensions` and `_compile`, so
// each step of loading looks the next one up on the Module class.
//
//===----------------------------------------------------------------------===//

#include "runtime/modules/CommonJs.h"

#include "runtime/modules/Module.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/Paths.h"
#include "runtime/node/BuiltinModules.h"
#include "runtime/node/Upcalls.h"

namespace kiln {
namespace {

/// Each is Empty or null until there is one.
struct {
  Object *moduleClass;
  Object *prototype;
  Value ownCompile;
  Value main;
} loader;

Result<Value> member(Runtime &rt, Value object, std::string_view name) {
  return object.isObject() ? object.asObject()->get(rt, keyOf(rt, name)) : Value::undefined();
}

Result<Value> callMember(Runtime &rt, Value object, std::string_view name,
                         std::initializer_list<Value> args) {
  return invoke(rt, object, keyOf(rt, name), std::span(args.begin(), args.size()));
}

Result<std::vector<std::string>> textsOf(Runtime &rt, Value list) {
  RootedVector<Value> values(rt);
  TRY(createListFromArrayLike(rt, list, values));
  std::vector<std::string> texts;
  for (Value value : values)
    texts.push_back(TRY(textArgument(rt, value, "paths")));
  return texts;
}

Result<void> adoptChild(Runtime &rt, Value parent, Value child) {
  auto *children = TRY(member(rt, parent, "children")).tryAs<Array>();
  if (children && children->isDense() && std::ranges::count(children->values(), child) == 0)
    children->push(rt, child);
  return {};
}

Result<Object *> initializeModule(Runtime &rt, Object *module, String *id, Value parent) {
  std::string path = id->toUtf8(rt);
  module->defineDirect(rt, keyOf(rt, "id"), id);
  module->defineDirect(
      rt, keyOf(rt, "path"),
      String::fromUtf8(rt, path.find('/') == std::string::npos ? "." : folderOf(path)));
  module->defineDirect(rt, names::exports, Object::create(rt));
  module->defineDirect(rt, keyOf(rt, "filename"), Value::null());
  module->defineDirect(rt, keyOf(rt, "loaded"), Value::boolean(false));
  module->defineDirect(rt, keyOf(rt, "children"), Array::create(rt));
  module->defineDirect(rt, keyOf(rt, "parent"), parent, attribute::kHidden);
  TRY(adoptChild(rt, parent, module));
  return module;
}

Result<Object *> createModuleObject(Runtime &rt, String *id, Value parent) {
  constexpr uint32_t kFieldCount = 8;
  moduleClass(rt);
  return initializeModule(rt, Object::create(rt, loader.prototype, kFieldCount), id, parent);
}

Result<Value> constructModule(Runtime &rt, Function *, Value self, const Value *values,
                              uint32_t count, Value newTarget) {
  CallArgs args(values, count);
  if (!newTarget.isUndefined())
    self = Object::create(
        rt, TRY(getPrototypeFromConstructor(rt, newTarget, IntrinsicId::ObjectPrototype)));
  else if (!self.hasKind(CellKind::Object))
    return throwIncompatibleReceiver(rt, "Module", self);
  return initializeModule(rt, self.asObject(),
                          args[0].isUndefined() ? String::empty() : TRY(toString(rt, args[0])),
                          args[1]);
}

Result<void> setLocation(Runtime &rt, Value module, const std::string &path) {
  TRY(setProperty(rt, module, keyOf(rt, "filename"), String::fromUtf8(rt, path), true));
  return setProperty(rt, module, keyOf(rt, "paths"),
                     createArrayOfTexts(rt, nodeModulesFolders(folderOf(path))), true);
}

Result<void> markLoaded(Runtime &rt, Value module) {
  return setProperty(rt, module, keyOf(rt, "loaded"), Value::boolean(true), true);
}

/// The next three capture the module.
Result<Value> requireFromModule(Runtime &rt, Function *callee, Value, CallArgs args) {
  return callMember(rt, callee->captures()[0], "require", {args[0]});
}

Result<Value> resolveFromModule(Runtime &rt, Function *callee, Value, CallArgs args) {
  TRY(textArgument(rt, args[0], "request"));
  return callMember(rt, loader.moduleClass, "_resolveFilename",
                    {args[0], callee->captures()[0], Value::boolean(false), args[1]});
}

Result<Value> lookUpPathsFromModule(Runtime &rt, Function *callee, Value, CallArgs args) {
  std::string request = TRY(textArgument(rt, args[0], "request"));
  if (isBuiltinModule(request))
    return Value::null();
  Value module = callee->captures()[0];
  if (isRelativeSpecifier(request))
    return createArrayOf(rt, {TRY(member(rt, module, "path"))});
  return createArrayOfTexts(rt, TRY(textsOf(rt, TRY(member(rt, module, "paths")))));
}

Function *requireFunctionOf(Runtime &rt, Value module) {
  Function *require = createLoaderFunction<requireFromModule>(rt, "require", 1, {module});
  Function *resolve = defineLoaderFunction<resolveFromModule>(rt, require, "resolve", 2, {module});
  defineLoaderFunction<lookUpPathsFromModule>(rt, resolve, "paths", 1, {module});
  require->defineDirect(rt, keyOf(rt, "main"), mainCommonJsModule());
  for (std::string_view table : {"_extensions", "_cache"})
    require->defineDirect(rt, keyOf(rt, table.substr(1)),
                          lookupProperty(rt, loader.moduleClass, keyOf(rt, table)).value);
  return require;
}

Result<Value> runEsModuleAs(Runtime &rt, Value module, Module &record) {
  TRY(evaluateAtOnce(rt, record));
  TRY(setProperty(rt, module, names::exports, TRY(requiredExportsOf(rt, record)), true));
  return Value::undefined();
}

Result<Value> runUnitAs(Runtime &rt, Value module, Unit &unit) {
  std::string path(unit.image.fileName());
  if (unit.image.header().sourceKind == SourceKind::Module)
    return runEsModuleAs(rt, module, registerModule(rt, unit, {path}));
  Value exports = TRY(member(rt, module, "exports"));
  return call(rt, Function::create(rt, unit.code(0)), exports,
              {exports, requireFunctionOf(rt, module), module, String::fromUtf8(rt, path),
               String::fromUtf8(rt, folderOf(path))});
}

Result<Value> compileInModule(Runtime &rt, Function *, Value self, CallArgs args) {
  std::string text = TRY(textArgument(rt, args[0], "content"));
  // With no path, the syntax alone decides: a hook has usually turned the file into CommonJS.
  std::string name = TRY(toString(rt, args[1]))->toUtf8(rt);
  return runUnitAs(rt, self, *TRY(compileModuleUnit(rt, {.text = text, .name = name})));
}

Result<Value> loadProgramFile(Runtime &rt, Function *, Value, CallArgs args) {
  std::string path = TRY(textArgument(rt, args[1], "filename"));
  if (TRY(member(rt, args[0], "_compile")) != loader.ownCompile)
    return callMember(rt, args[0], "_compile",
                      {String::fromUtf8(rt, TRY(readModuleFile(rt, path))), args[1]});
  if (Module *known = findModule(rt, {path}); known && known->unit)
    return runEsModuleAs(rt, args[0], *known);
  return runUnitAs(rt, args[0], *TRY(takeUnitOf(rt, path)));
}

Result<Value> loadJsonFile(Runtime &rt, Function *, Value, CallArgs args) {
  Value data = TRY(parseJsonFile(rt, TRY(textArgument(rt, args[1], "filename"))));
  TRY(setProperty(rt, args[0], names::exports, data, true));
  return Value::undefined();
}

Result<Value> refuseAddon(Runtime &rt, Function *, Value, CallArgs args) {
  return throwModuleError(rt, "ERR_DLOPEN_FAILED", IntrinsicId::ErrorPrototype,
                          "kiln does not support native addons: {}", args[1]);
}

Result<Value> loadIntoModule(Runtime &rt, Function *, Value self, CallArgs args) {
  std::string path = TRY(textArgument(rt, args[0], "filename"));
  TRY(setLocation(rt, self, path));
  Value handlers = TRY(member(rt, loader.moduleClass, "_extensions"));
  Value handler = Value::undefined();
  // The longest extension that has a handler.
  std::string_view name = fileNameOf(path);
  for (size_t dot = name.find('.', 1); dot != std::string_view::npos && handler.isUndefined();
       dot = name.find('.', dot + 1))
    handler = TRY(getKeyed(rt, handlers, String::fromUtf8(rt, name.substr(dot))));
  TRY(call(rt, handler.isUndefined() ? TRY(member(rt, handlers, ".js")) : handler, handlers,
           {self, args[0]}));
  TRY(markLoaded(rt, self));
  return Value::undefined();
}

Result<Value> requireInModule(Runtime &rt, Function *, Value self, CallArgs args) {
  if (TRY(textArgument(rt, args[0], "id")).empty())
    return throwModuleError(rt, "ERR_INVALID_ARG_VALUE", IntrinsicId::TypeErrorPrototype,
                            "The argument 'id' must be a non-empty string. Received ''");
  return callMember(rt, loader.moduleClass, "_load", {args[0], self, Value::boolean(false)});
}

Result<Value> loadFile(Runtime &rt, String *path, Value parent) {
  Value cache = TRY(member(rt, loader.moduleClass, "_cache"));
  if (Value known = TRY(getKeyed(rt, cache, path)); known.isObject()) {
    TRY(adoptChild(rt, parent, known));
    // Unlike a CommonJS file, an ES module has no exports to give while it runs.
    if (Module *record = findModule(rt, {path->toUtf8(rt)});
        record && record->unit && record->status == Module::Status::Evaluating)
      TRY(evaluateAtOnce(rt, *record));
    return member(rt, known, "exports");
  }
  if (std::string name = path->toUtf8(rt); !name.starts_with('/') && isBuiltinModule(name))
    return requireBuiltin(rt, name);
  Object *module = TRY(createModuleObject(rt, path, parent));
  TRY(setKeyed(rt, cache, path, module, true));
  if (!callMember(rt, module, "load", {path}).isException())
    return member(rt, module, "exports");

  Value failure = rt.takeException();
  TRY(deleteKeyed(rt, cache, path, false));
  auto *children = TRY(member(rt, parent, "children")).tryAs<Array>();
  if (children && children->elementOrEmpty(children->length - 1) == module)
    children->setLength(rt, children->length - 1);
  return rt.throwValue(failure);
}

Result<Value> loadRequest(Runtime &rt, Function *, Value, CallArgs args) {
  Value path =
      TRY(callMember(rt, loader.moduleClass, "_resolveFilename", {args[0], args[1], args[2]}));
  return loadFile(rt, TRY(toString(rt, path)), args[1]);
}

/// Adds the chain of files that led to a failed `require` to its error, which is pending.
Result<Value> addRequireStack(Runtime &rt, Value module) {
  constexpr size_t kMaxLength = 1000;
  std::string message = takeErrorMessage(rt);
  std::vector<std::string> files;
  for (; module.isObject() && files.size() < kMaxLength; module = TRY(member(rt, module, "parent")))
    files.push_back(describeValue(rt, TRY(member(rt, module, "filename"))));
  message += files.empty() ? "" : "\nRequire stack:";
  for (const std::string &file : files)
    message += "\n- " + file;
  Thrown thrown =
      throwModuleError(rt, "MODULE_NOT_FOUND", IntrinsicId::ErrorPrototype, "{}", message);
  rt.pendingException.asObject()->defineDirect(rt, keyOf(rt, "requireStack"),
                                               createArrayOfTexts(rt, files));
  return thrown;
}

Result<Value> resolveRequest(Runtime &rt, Function *, Value, CallArgs args) {
  std::string request = TRY(textArgument(rt, args[0], "request"));
  if (isBuiltinModule(request))
    return args[0];
  Value parent = args[1];
  Value file = TRY(member(rt, parent, "filename"));
  std::vector<std::string> importers{
      absolutePathOf(file.isString() ? file.asString()->toUtf8(rt) : "[eval]")};
  std::optional<std::vector<std::string>> packageFolders;
  if (Value starts = TRY(member(rt, args[3], "paths")); starts.isObject()) {
    importers = TRY(textsOf(rt, starts));
    for (std::string &folder : importers)
      folder = resolvePathFrom(absolutePathOf(folder), "[paths]");
  } else if (Value paths = TRY(member(rt, parent, "paths")); paths.isObject()) {
    packageFolders = TRY(textsOf(rt, paths));
  }
  std::vector<std::string> extensions;
  Object *handlers = TRY(toObject(rt, TRY(member(rt, loader.moduleClass, "_extensions"))));
  for (Value key : TRY(enumerableOwnKeys(rt, handlers))->values())
    extensions.push_back(key.asString()->toUtf8(rt));

  for (const std::string &importer : importers) {
    ModuleResolver resolver(rt, LoadKind::Require, importer);
    resolver.extensions = extensions;
    resolver.packageFolders = packageFolders;
    Result<ResolvedModule> resolved = resolver.resolve(request);
    if (!resolved.isException())
      return String::fromUtf8(rt, resolved.value().path);
    if (!resolver.wasNotFound)
      return Thrown{};
    if (&importer == &importers.back()) {
      Result<Value> failure = addRequireStack(rt, parent);
      explainNotFound(rt, resolver);
      return failure;
    }
    rt.takeException();
  }
  return throwModuleError(rt, "MODULE_NOT_FOUND", IntrinsicId::ErrorPrototype,
                          "Cannot find module '{}'", request);
}

Result<Value> listNodeModulesFolders(Runtime &rt, Function *, Value, CallArgs args) {
  return createArrayOfTexts(
      rt, nodeModulesFolders(absolutePathOf(TRY(textArgument(rt, args[0], "from")))));
}

} // namespace

Result<std::string> textArgument(Runtime &rt, Value value, std::string_view name) {
  if (value.isString())
    return value.asString()->toUtf8(rt);
  return throwModuleError(rt, "ERR_INVALID_ARG_TYPE", IntrinsicId::TypeErrorPrototype,
                          R"(The "{}" argument must be of type string. Received {})", name, value);
}

Array *createArrayOfTexts(Runtime &rt, const std::vector<std::string> &texts) {
  Array *array = Array::create(rt, texts.size());
  for (const std::string &text : texts)
    array->push(rt, String::fromUtf8(rt, text));
  return array;
}

Object *moduleClass(Runtime &rt) {
  if (loader.moduleClass)
    return loader.moduleClass;
  rt.heap.addRootRange({reinterpret_cast<const Value *>(&loader), sizeof loader / sizeof(Value)});
  Object *owner = loader.moduleClass = Function::createNative(
      rt, {.entry = constructModule, .name = atomize(rt, "Module"), .isConstructor = true});
  Object *prototype = loader.prototype = Object::create(rt);
  owner->defineDirect(rt, names::prototype, prototype, attribute::kWritable);
  prototype->defineDirect(rt, names::constructor, owner, attribute::kHidden);
  defineLoaderFunction<loadIntoModule>(rt, prototype, "load", 1);
  defineLoaderFunction<requireInModule>(rt, prototype, "require", 1);
  loader.ownCompile = defineLoaderFunction<compileInModule>(rt, prototype, "_compile", 2);

  Object *handlers = Object::create(rt, nullptr);
  defineLoaderFunction<loadProgramFile>(rt, handlers, ".js", 2);
  defineLoaderFunction<loadJsonFile>(rt, handlers, ".json", 2);
  defineLoaderFunction<refuseAddon>(rt, handlers, ".node", 2);
  owner->defineDirect(rt, keyOf(rt, "_extensions"), handlers);
  owner->defineDirect(rt, keyOf(rt, "_cache"), Object::create(rt, nullptr));
  defineLoaderFunction<loadRequest>(rt, owner, "_load", 3);
  defineLoaderFunction<resolveRequest>(rt, owner, "_resolveFilename", 4);
  defineLoaderFunction<listNodeModulesFolders>(rt, owner, "_nodeModulePaths", 1);
  return owner;
}

Value mainCommonJsModule() { return loader.main.isEmpty() ? Value::undefined() : loader.main; }

Result<Value> runMainCommonJs(Runtime &rt, Unit &unit) {
  std::string path(unit.image.fileName());
  String *file = String::fromUtf8(rt, path);
  Object *module = TRY(createModuleObject(rt, file, Value::null()));
  loader.main = module;
  module->defineDirect(rt, keyOf(rt, "id"), characterString('.'));
  TRY(setLocation(rt, module, path));
  TRY(setKeyed(rt, TRY(member(rt, loader.moduleClass, "_cache")), file, module, true));
  Value result = TRY(runUnitAs(rt, module, unit));
  TRY(markLoaded(rt, module));
  return result;
}

Result<Value> requireFile(Runtime &rt, const std::string &path) {
  moduleClass(rt);
  return loadFile(rt, String::fromUtf8(rt, path), Value::undefined());
}

Value createRequire(Runtime &rt, const std::string &path) {
  Object *module = must(createModuleObject(rt, String::fromUtf8(rt, path), Value::undefined()));
  must(setLocation(rt, module, path));
  return requireFunctionOf(rt, module);
}

} // namespace kiln

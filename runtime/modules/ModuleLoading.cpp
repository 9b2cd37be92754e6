//===- ModuleLoading.cpp - From an import to a module ---------------------===//

#include "runtime/builtins/json/Json.h"
#include "runtime/core/vm/Eval.h"
#include "runtime/core/vm/StackTrace.h"
#include "runtime/core/vm/Upcalls.h"
#include "runtime/modules/CommonJs.h"
#include "runtime/modules/Module.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/Modules.h"
#include "runtime/modules/Paths.h"
#include "runtime/node/BuiltinModules.h"

namespace kiln {
namespace {

/// How far down the stack the file behind some eval code is looked for.
constexpr size_t kMaxEvalDepth = 32;

std::string keyOfLocation(const ResolvedModule &location) {
  return location.path + '\0' + location.suffix;
}

Module &addModule(Runtime &rt, const ResolvedModule &location, Module::Format format) {
  Module &module = createModule(rt);
  module.location = location;
  module.format = format;
  rt.modules->byPath[{rt.realm, keyOfLocation(location)}] = &module;
  return module;
}

/// A JSON file or a builtin, which has nothing to run.
Module &addFinishedModule(Runtime &rt, const ResolvedModule &location, Module::Format format,
                          Value exports) {
  Module &module = addModule(rt, location, format);
  module.roots.exports = exports;
  module.status = Module::Status::Evaluated;
  module.cycleRoot = &module;
  return module;
}

Result<bool> asksForJson(Runtime &rt, std::span<const ImportAttribute> attributes) {
  for (const auto &[key, value] : attributes)
    if (key != "type" || value != "json")
      return throwModuleError(
          rt, "ERR_IMPORT_ATTRIBUTE_UNSUPPORTED",
          key == "type" ? IntrinsicId::TypeErrorPrototype : IntrinsicId::SyntaxErrorPrototype,
          R"(Import attribute "{}" with value "{}" is not supported)", key, value);
  return !attributes.empty();
}

std::string urlOf(const ResolvedModule &location) {
  return location.path.starts_with('/') ? fileUrlOf(location.path) + location.suffix
                                        : location.path;
}

/// Code that was made from text has no file, so it imports on behalf of the code that called it.
std::string importerPathOf(Runtime &rt, const Unit &referrer) {
  if (referrer.image.fileName().starts_with('/'))
    return std::string(referrer.image.fileName());
  std::vector<CodePosition> calls;
  collectStack(rt, kMaxEvalDepth, calls);
  for (CodePosition position : calls)
    if (std::string_view file = position.code->unit->image.fileName(); file.starts_with('/'))
      return std::string(file);
  return absolutePathOf("[eval]");
}

Result<std::string> dataOfUrl(Runtime &rt, std::string_view url) {
  std::string_view head = url.substr(0, url.find(','));
  std::string data = percentDecoded(url.substr(std::min(head.size() + 1, url.size())));
  if (!head.ends_with(";base64"))
    return data;
  const Value encoded[] = {String::fromUtf8(rt, data)};
  Value bytes = TRY(invoke(rt, rt.realm->globalObject(), keyOf(rt, "atob"), encoded));
  return std::string(TRY(toString(rt, bytes))->flatten(rt)->latin1());
}

Result<Module *> loadDataUrl(Runtime &rt, const ResolvedModule &location, bool isJson) {
  const std::string &url = location.path;
  std::string data = TRY(dataOfUrl(rt, url));
  if (isJson)
    return &addFinishedModule(rt, location, Module::Format::Json,
                              TRY(parseJson(rt, String::fromUtf8(rt, data))));
  if (!url.starts_with("data:text/javascript") && !url.starts_with("data:application/javascript"))
    return throwModuleError(rt, "ERR_UNKNOWN_MODULE_FORMAT", IntrinsicId::RangeErrorPrototype,
                            "Unknown module format for URL {}", url);
  return &registerModule(rt, *TRY(compileUnit(rt, data, url, SourceKind::Module)), location);
}

Result<Module *> loadNewModule(Runtime &rt, const ResolvedModule &location, bool isJson) {
  const std::string &path = location.path;
  if (location.isData())
    return loadDataUrl(rt, location, isJson);
  if (location.isBuiltin())
    return &addFinishedModule(rt, location, Module::Format::Builtin, TRY(requireBuiltin(rt, path)));
  if (isJson)
    return &addFinishedModule(
        rt, location, Module::Format::Json,
        TRY(location.suffix.empty() ? requireFile(rt, path) : parseJsonFile(rt, path)));
  if (!isProgramExtension(extensionOf(path)))
    return throwModuleError(rt, "ERR_UNKNOWN_FILE_EXTENSION", IntrinsicId::TypeErrorPrototype,
                            R"(Unknown file extension "{}" for {})", extensionOf(path), path);
  Unit &unit = *TRY(takeUnitOf(rt, path, /*isCopy=*/!location.suffix.empty()));
  if (unit.image.header().sourceKind == SourceKind::Module)
    return &registerModule(rt, unit, location);
  offerUnit(unit);
  Module &module = addModule(rt, location, Module::Format::CommonJs);
  module.status = Module::Status::Linked;
  return &module;
}

/// Captures the importer's path.
Result<Value> resolveForMeta(Runtime &rt, Function *callee, CallArgs args) {
  ModuleResolver resolver(rt, LoadKind::Import, callee->captures()[0].asString()->toUtf8(rt));
  resolver.needsFile = false;
  return String::fromUtf8(rt, urlOf(TRY(resolver.resolve(TRY(toString(rt, args[0]))->toUtf8(rt)))));
}

} // namespace

Module &createModule(Runtime &rt) {
  if (!rt.modules)
    rt.modules = new ModuleRegistry;
  auto *module = new Module{.id = static_cast<uint32_t>(rt.modules->all.size())};
  rt.modules->all.push_back(module);
  rt.heap.addRootRange(
      {reinterpret_cast<const Value *>(&module->roots), sizeof(Module::Roots) / sizeof(Value)});
  return *module;
}

Module *findModule(Runtime &rt, const ResolvedModule &location) {
  if (!rt.modules)
    return nullptr;
  auto known = rt.modules->byPath.find({rt.realm, keyOfLocation(location)});
  return known == rt.modules->byPath.end() ? nullptr : known->second;
}

Module &registerModule(Runtime &rt, Unit &unit, const ResolvedModule &location) {
  Module &module = addModule(rt, location, Module::Format::EsModule);
  module.unit = &unit;
  unit.module = &module;
  module.importers.resize(unit.image.header().unitScope.slotCount);
  for (const ExportRecord &record : unit.image.view(unit.image.header().module.exports))
    if (record.exportName != kNone)
      module.namedExports[unit.string(record.exportName).bits()] = &record;
  return module;
}

void blameImport(Runtime &rt, Image importer, uint32_t position) {
  setOrigin(rt, rt.pendingException,
            std::string(importer.fileName()) + ":" +
                std::to_string(importer.lineColumn(position).line) + "\n" +
                sourceExcerpt(importer.source(), position));
}

void explainNotFound(Runtime &rt, const ModuleResolver &resolver) {
  if (!resolver.wasNotFound)
    return;
  std::string origin = describeOrigin(rt, rt.pendingException);
  for (const std::string &path : resolver.tried)
    origin += "Tried " + path + "\n";
  setOrigin(rt, rt.pendingException, origin);
}

Result<Module *> loadModule(Runtime &rt, Unit &referrer, const std::string &specifier,
                            std::span<const ImportAttribute> attributes, uint32_t position) {
  bool isJson = TRY(asksForJson(rt, attributes));
  ModuleResolver resolver(rt, LoadKind::Import, importerPathOf(rt, referrer));
  Result<ResolvedModule> resolved = resolver.resolve(specifier);
  if (resolved.isException()) {
    if (position != kNone)
      blameImport(rt, referrer.image, position);
    explainNotFound(rt, resolver);
    return Thrown{};
  }
  ResolvedModule location = resolved.value();
  if (isJson != (location.isData() ? location.path.starts_with("data:application/json")
                                   : location.path.ends_with(".json")))
    return throwModuleError(
        rt, isJson ? "ERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE" : "ERR_IMPORT_ATTRIBUTE_MISSING",
        IntrinsicId::TypeErrorPrototype,
        isJson ? R"(Module "{}" is not of type "json")"
               : R"(Module "{}" needs an import attribute of "type: json")",
        urlOf(location));
  if (Module *known = findModule(rt, location))
    return known;
  return loadNewModule(rt, location, isJson);
}

Result<Value> importMeta(Runtime &rt, Unit &unit) {
  Module &module = *unit.module;
  Object *&meta = module.roots.meta;
  if (meta)
    return meta;
  meta = Object::create(rt, nullptr);
  String *path = String::fromUtf8(rt, module.location.path);
  if (!module.location.isData()) {
    meta->defineDirect(rt, keyOf(rt, "dirname"),
                       String::fromUtf8(rt, folderOf(module.location.path)));
    meta->defineDirect(rt, keyOf(rt, "filename"), path);
  }
  meta->defineDirect(rt, keyOf(rt, "main"), Value::boolean(rt.modules->main == &module));
  meta->defineDirect(rt, keyOf(rt, "resolve"), createClosure<resolveForMeta>(rt, 1, {path}));
  meta->defineDirect(rt, keyOf(rt, "url"), String::fromUtf8(rt, urlOf(module.location)));
  return meta;
}

} // namespace kiln

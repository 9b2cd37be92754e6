//===- ModuleLoading.cpp - From specifiers to modules ---------------------===//

#include "runtime/builtins/json/Json.h"
#include "runtime/node/Process.h"
#include "runtime/vm/Eval.h"
#include "runtime/vm/Module.h"
#include "runtime/vm/Modules.h"
#include "runtime/vm/SourceFile.h"

#include <cctype>
#include <charconv>
#include <cstring>

namespace kiln {
namespace {

constexpr std::string_view kFileScheme = "file://";

Module &createModule(Runtime &rt, std::string_view path) {
  if (!rt.modules)
    rt.modules = new ModuleRegistry;
  auto *module = new Module{.id = static_cast<uint32_t>(rt.modules->all.size())};
  rt.modules->all.push_back(module);
  rt.modules->byPath[{rt.realm, std::string(path)}] = module;
  rt.heap.addRootRange(
      {reinterpret_cast<const Value *>(&module->roots), sizeof(Module::Roots) / sizeof(Value)});
  return *module;
}

/// With its last slash.
std::string_view prefixOf(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

std::string percentDecoded(std::string_view url) {
  std::string path;
  for (size_t i = 0; i < url.size(); ++i) {
    auto byte = static_cast<uint8_t>(url[i]);
    if (const char *hex = url.data() + i + 1;
        byte == '%' && i + 2 < url.size() && std::from_chars(hex, hex + 2, byte, 16).ptr == hex + 2)
      i += 2;
    path += static_cast<char>(byte);
  }
  return path;
}

std::string fileUrlOf(std::string_view path) {
  constexpr std::string_view kEscaped = "\"#%<>?`{}\\";
  constexpr std::string_view kHexDigits = "0123456789ABCDEF";
  std::string url(kFileScheme);
  for (uint8_t byte : path) {
    if (std::isgraph(byte) && kEscaped.find(static_cast<char>(byte)) == std::string_view::npos)
      url += static_cast<char>(byte);
    else
      url += {'%', kHexDigits[byte >> 4], kHexDigits[byte & 15]};
  }
  return url;
}

/// "a/./b/../c" is "a/c". A relative path keeps the ".." that it starts with.
std::string withoutDots(std::string_view path) {
  std::string normal;
  for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
    end = path.find('/', start);
    std::string_view part =
        path.substr(start, end == std::string_view::npos ? end : end + 1 - start);
    if (part == "../" && !normal.empty() && normal != "../" && !normal.ends_with("/../"))
      normal.resize(prefixOf({normal.data(), normal.size() - 1}).size());
    else if (part != "./")
      normal += part;
  }
  return normal;
}

/// A module of the executable itself, whose path is relative; or null.
Module *findBuiltModule(Runtime &rt, const std::string &path) {
  for (Unit *unit = path.starts_with('/') ? nullptr : rt.units; unit; unit = unit->next)
    if (unit->image.header().sourceKind == SourceKind::Module && unit->image.fileName() == path)
      return unit->module ? unit->module : &registerModule(rt, *unit);
  return nullptr;
}

Result<bool> asksForJson(Runtime &rt, std::span<const ImportAttribute> attributes) {
  for (const auto &[key, value] : attributes) {
    if (key != "type")
      return throwSyntaxError(rt, R"(Import attribute "{}" with value "{}" is not supported)", key,
                              value);
    if (value != "json")
      return throwTypeError(rt, R"(Import attribute "type" with value "{}" is not supported)",
                            value);
  }
  return !attributes.empty();
}

template <typename... Parts>
Thrown throwNotFound(Runtime &rt, std::string_view format, const Parts &...parts) {
  return withErrorCode(rt, "ERR_MODULE_NOT_FOUND",
                       throwError(rt, IntrinsicId::ErrorPrototype, format, {parts...}));
}

} // namespace

std::string resolveModulePath(std::string_view referrer, std::string_view specifier) {
  if (specifier.starts_with(kFileScheme))
    specifier.remove_prefix(kFileScheme.size());
  if (specifier.starts_with('/'))
    return percentDecoded(specifier);
  if (!specifier.starts_with("./") && !specifier.starts_with("../"))
    return "";
  std::string path = std::string(prefixOf(referrer)) + percentDecoded(specifier);
  return path.starts_with('/') ? path : withoutDots(path);
}

Module &registerModule(Runtime &rt, Unit &unit) {
  Module &module = createModule(rt, unit.image.fileName());
  module.unit = &unit;
  unit.module = &module;
  module.importers.resize(unit.image.header().unitScope.slotCount);
  for (const ExportRecord &record : unit.image.view(unit.image.header().module.exports))
    if (record.exportName != kNone)
      module.namedExports[unit.string(record.exportName).bits()] = &record;
  return module;
}

Result<Module *> loadModule(Runtime &rt, Unit &referrer, const std::string &specifier,
                            std::span<const ImportAttribute> attributes) {
  bool isJson = TRY(asksForJson(rt, attributes));
  std::string_view from = referrer.image.fileName();
  std::string path = resolveModulePath(from, specifier);
  if (path.empty() || path.find('\0') != std::string::npos)
    return throwNotFound(rt,
                         "Cannot find package '{}' imported from {}: only relative and absolute "
                         "paths can be imported",
                         specifier, from);
  if (isJson != path.ends_with(".json"))
    return throwTypeError(rt,
                          isJson ? R"(Module "{}" is not of type "json")"
                                 : R"(Module "{}" needs an import attribute of "type: json")",
                          fileUrlOf(path));
  if (Module *built = findBuiltModule(rt, path))
    return built;
  // Only an executable's own files have relative names, and it stands in for their folder.
  if (!path.starts_with('/'))
    path.insert(0, prefixOf(canonicalPath("/proc/self/exe")));
  path = canonicalPath(path);
  if (rt.modules)
    if (auto known = rt.modules->byPath.find({rt.realm, path}); known != rt.modules->byPath.end())
      return known->second;

  SourceFile file = readSourceFile(path);
  if (file.error == ENOENT)
    return throwNotFound(rt, "Cannot find module '{}' imported from {}", path, from);
  if (file.error != 0)
    return throwNotFound(rt, "Cannot read module '{}' imported from {}: {}", path, from,
                         std::strerror(file.error));
  if (!isJson)
    return &registerModule(rt, *TRY(compileUnit(rt, file.text, path, SourceKind::Module)));
  Value json = TRY(parseJson(rt, String::fromUtf8(rt, file.text)));
  Module &module = createModule(rt, path);
  module.roots.json = json;
  module.status = Module::Status::Evaluated;
  module.cycleRoot = &module;
  return &module;
}

Result<Value> importMeta(Runtime &rt, Unit &unit) {
  Object *&meta = unit.module->roots.meta;
  if (!meta) {
    meta = Object::create(rt, nullptr);
    std::string_view path = unit.image.fileName();
    std::string_view folder = prefixOf(path);
    folder.remove_suffix(folder.size() > 1 ? 1 : 0);
    meta->defineDirect(rt, keyOf(rt, "dirname"), String::fromUtf8(rt, folder));
    meta->defineDirect(rt, keyOf(rt, "filename"), String::fromUtf8(rt, path));
    meta->defineDirect(rt, keyOf(rt, "url"), String::fromUtf8(rt, fileUrlOf(path)));
  }
  return meta;
}

} // namespace kiln

//===- ModuleFiles.cpp - Reading and compiling a module's file ------------===//

#include "runtime/modules/ModuleFiles.h"

#include "frontend/source/Unicode.h"
#include "frontend/typescript/EraseTypes.h"
#include "runtime/builtins/json/Json.h"
#include "runtime/core/vm/Eval.h"
#include "runtime/modules/PackageJson.h"
#include "runtime/modules/Paths.h"
#include "runtime/node/EmbeddedFiles.h"

#include <cstring>
#include <sys/stat.h>
#include <unordered_map>

namespace kiln {
namespace {

std::unordered_map<std::string_view, Unit *> &offeredUnits() {
  static auto &units = *new std::unordered_map<std::string_view, Unit *>;
  return units;
}

Result<std::optional<SourceKind>> declaredKindOf(Runtime &rt, const std::string &path) {
  std::string_view extension = extensionOf(path);
  // The conformance suite's modules are plain .js files, and many would be valid CommonJS.
  if (extension == ".mjs" || extension == ".mts" || rt.options.test262)
    return {SourceKind::Module};
  if (extension == ".cjs" || extension == ".cts")
    return {SourceKind::CommonJs};
  if (path.empty() || !isProgramExtension(extension))
    return {std::nullopt};
  return TRY(packageScopeOf(rt, path))->type;
}

} // namespace

PathKind kindOfPath(const std::string &path) {
  if (isWithin(path, kEmbeddedRoot)) {
    const EmbeddedFile *file = findEmbedded(path);
    return !file ? PathKind::Missing : file->isFolder() ? PathKind::Folder : PathKind::File;
  }
  struct stat status{};
  if (path.find('\0') != std::string::npos || stat(path.c_str(), &status) != 0)
    return PathKind::Missing;
  return S_ISDIR(status.st_mode) ? PathKind::Folder : PathKind::File;
}

std::string realPathOf(const std::string &path) {
  const EmbeddedFile *file = findEmbedded(path);
  return file ? std::string(file->path()) : canonicalPath(path);
}

Result<std::string> readModuleFile(Runtime &rt, const std::string &path) {
  if (const EmbeddedFile *embedded = findEmbedded(path))
    return std::string(embedded->contents());
  SourceFile file = readSourceFile(path);
  if (file.error != 0)
    return throwModuleError(rt, strerrorname_np(file.error), IntrinsicId::ErrorPrototype,
                            "Cannot read '{}': {}", path, std::strerror(file.error));
  return std::move(file.text);
}

Result<Value> parseJsonFile(Runtime &rt, const std::string &path, LineColumn *errorPlace) {
  std::string bytes = TRY(readModuleFile(rt, path));
  if (bytes.starts_with(unicode::kByteOrderMark))
    bytes.erase(0, unicode::kByteOrderMark.size());
  String *text = String::fromUtf8(rt, bytes);
  uint32_t position = 0;
  Result<Value> parsed = parseJson(rt, text, nullptr, &position);
  if (!parsed.isException())
    return parsed;
  if (errorPlace)
    *errorPlace = lineColumnAt(bytes, substring(rt, text, 0, position)->toUtf8(rt).size());
  return throwSyntaxError(rt, "{}: {}", path, takeErrorMessage(rt));
}

bool isProgramExtension(std::string_view extension) {
  constexpr std::string_view kKnown[] = {"", ".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"};
  return std::ranges::count(kKnown, extension) != 0;
}

Result<void> compileModule(Runtime &rt, const ModuleSource &source, CompileOptions options,
                           CompileResult &result) {
  std::string_view text = source.text;
  options.stackLimit = rt.stackLimit;
  ErasedSource erased;
  if (isProgramExtension(extensionOf(source.path)) && extensionOf(source.path).ends_with("ts")) {
    erased = eraseTypes(text, source.name, rt.stackLimit);
    if (erased.error) {
      result.error = std::move(erased.error);
      return {};
    }
    text = erased.text;
  }
  std::optional<SourceKind> kind = source.kind ? source.kind : TRY(declaredKindOf(rt, source.path));
  result = compile(text, source.name, kind.value_or(SourceKind::CommonJs), options);
  if (kind || result.ok())
    return {};
  // If it is neither, the reading that got further has the error that the author would know.
  CompileResult asModule = compile(text, source.name, SourceKind::Module, options);
  auto reach = [](const Diagnostic &error) {
    return std::pair(error.position.line, error.position.column);
  };
  if (asModule.ok() || reach(*asModule.error) > reach(*result.error))
    result = std::move(asModule);
  return {};
}

Result<Unit *> compileModuleUnit(Runtime &rt, const ModuleSource &source) {
  CompileResult result;
  TRY(compileModule(rt, source, {}, result));
  bool isUnerasable = result.error && result.error->kind == Diagnostic::Kind::Unsupported;
  Result<Unit *> unit = adoptCompiledFile(rt, std::move(result));
  return isUnerasable ? withErrorCode(rt, kUnerasableCode, Thrown{}) : unit;
}

Result<Unit *> takeUnitOf(Runtime &rt, const std::string &path, bool isCopy) {
  if (auto offered = isCopy ? std::nullopt : std::optional(offeredUnits().extract(path));
      offered && !offered->empty())
    return offered->mapped();
  if (const EmbeddedFile *file = findEmbedded(path); file && file->imageOffset != 0)
    return &Unit::create(rt, file->image());
  return compileModuleUnit(rt, {path, TRY(readModuleFile(rt, path)), path});
}

std::string takeErrorMessage(Runtime &rt) {
  return describeValue(rt, lookupProperty(rt, rt.takeException().asObject(), names::message).value);
}

void offerUnit(Unit &unit) { offeredUnits().emplace(unit.image.fileName(), &unit); }

} // namespace kiln

//===- ModuleFiles.h - Reading and compiling a module's file --------------===//
//
// A file is embedded or on disk; its path says which.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/Compile.h"
#include "runtime/node/Process.h"

namespace kiln {

inline constexpr std::string_view kUnerasableCode = "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX";

enum class PathKind : uint8_t { Missing, File, Folder };

PathKind kindOfPath(const std::string &path);
/// With no links.
std::string realPathOf(const std::string &path);
Result<std::string> readModuleFile(Runtime &rt, const std::string &path);
/// A SyntaxError names the file. `errorPlace`, if given, then gets the line and column.
Result<Value> parseJsonFile(Runtime &rt, const std::string &path, LineColumn *errorPlace = nullptr);

/// Whether `import` takes a file with this extension as a program.
bool isProgramExtension(std::string_view extension);

struct ModuleSource {
  /// Its extension and its package.json say how to read it. It may be empty.
  std::string path;
  std::string_view text;
  /// What stack traces and `__filename` call it.
  std::string name;
  /// Overrides what the path says.
  std::optional<SourceKind> kind = {};
};

/// Erases any types, and tells CommonJS from an ES module by its syntax where nothing else does.
/// A syntax error is left in `result`; what it throws is a bad package.json.
Result<void> compileModule(Runtime &rt, const ModuleSource &source, CompileOptions options,
                           CompileResult &result);
/// The same, as a new unit.
Result<Unit *> compileModuleUnit(Runtime &rt, const ModuleSource &source);

/// A unit of the file that has not run yet. That of an embedded module comes with its machine code
/// the first time, unless `isCopy`.
Result<Unit *> takeUnitOf(Runtime &rt, const std::string &path, bool isCopy = false);
/// Keeps a unit that has not run for the next takeUnitOf.
void offerUnit(Unit &unit);

/// Of the pending exception, which is an error that loading made.
std::string takeErrorMessage(Runtime &rt);

template <typename... Parts>
Thrown throwModuleError(Runtime &rt, std::string_view code, IntrinsicId prototype,
                        std::string_view format, const Parts &...parts) {
  return withErrorCode(rt, code, throwError(rt, prototype, format, {parts...}));
}

} // namespace kiln

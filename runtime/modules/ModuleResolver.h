//===- ModuleResolver.h - From a specifier to a file ----------------------===//
//
// Node's two algorithms, that of `require` and that of `import`. Running programs and
// the build both use it, and so always agree.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/modules/PackageJson.h"

namespace kiln {

enum class LoadKind : uint8_t { Require, Import };

struct ResolvedModule {
  bool isBuiltin() const { return path.starts_with("node:"); }
  bool isData() const { return path.starts_with("data:"); }

  /// A real path, or a `node:` or `data:` URL.
  std::string path;
  /// The query and fragment of an import, which make it a module apart.
  std::string suffix = {};
};

/// The node_modules folders that a file in `folder` sees, nearest first.
std::vector<std::string> nodeModulesFolders(std::string_view folder);
/// Those that NODE_PATH names.
std::vector<std::string> globalModuleFolders();

/// Serves one look-up, and keeps a record of it.
class ModuleResolver {
public:
  /// `importer` is the absolute path of the file that asks.
  ModuleResolver(Runtime &rt, LoadKind kind, std::string importer)
      : rt(rt), kind(kind), importer(std::move(importer)) {}

  /// Throws Node's error. What an executable does not hold is looked for on disk.
  Result<ResolvedModule> resolve(std::string_view specifier);

  /// What `require` adds to a path.
  std::vector<std::string> extensions{".js", ".json", ".node"};
  /// Where `require` looks for packages, in place of the node_modules above the importer.
  std::optional<std::vector<std::string>> packageFolders;
  /// Whether an import's path must lead to a file.
  bool needsFile = true;

  /// The files and package folders that were not there.
  std::vector<std::string> tried;
  /// The files that the answer depends on, as they were reached: package.json files, then itself.
  std::vector<std::string> used;
  /// Whether it failed for want of a file, and not on a rule of some package.
  bool wasNotFound = false;

private:
  /// A URL without its scheme, or a `node:` one. Empty if the target rules the request out, and
  /// nothing if no condition applies.
  using Match = std::optional<std::string>;

  // ModuleResolver.cpp
  Result<ResolvedModule> resolveHere(std::string_view specifier);
  Result<ResolvedModule> resolveRequire(std::string_view specifier);
  Result<ResolvedModule> resolveImport(std::string_view specifier);
  Result<ResolvedModule> finishUrl(std::string_view url, std::string_view specifier);
  ResolvedModule found(const std::string &path, std::string_view suffix = {});
  bool isFile(const std::string &path);
  std::string findWithExtension(const std::string &path);
  Result<std::string> findInFolder(const std::string &folder);
  Result<std::string> findFileOrFolder(const std::string &path, bool isFolderOnly);
  Result<Match> resolveSelf(std::string_view specifier, std::string_view from);
  Result<std::string> resolvePackage(std::string_view specifier, std::string_view from);
  Thrown throwNotFound(std::string_view what, std::string_view name);

  // PackageTargets.cpp
  Result<std::string> resolveExports(const PackageJson &package, const std::string &subpath);
  Result<std::string> resolveImports(std::string_view specifier);
  Result<Match> matchSubpath(const PackageJson &package, const PackageTarget &map,
                             std::string_view subpath);
  Result<Match> resolveTarget(const PackageJson &package, const PackageTarget &target,
                              std::string_view subpath, std::optional<std::string_view> star);
  Result<Match> resolveTargetText(const PackageJson &package, const PackageTarget &target,
                                  std::string_view subpath, std::optional<std::string_view> star);
  std::string importedFrom() const;

  Runtime &rt;
  LoadKind kind;
  std::string importer;
  /// The last error was about a malformed target, which a list of targets skips.
  bool isTargetInvalid = false;
};

} // namespace kiln

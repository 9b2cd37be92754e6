//===- PackageJson.h - What module loading needs of a package.json --------===//
#pragma once

#include "runtime/builtins/Builtin.h"

#include <vector>

namespace kiln {

/// The value of `exports` or `imports`, or a part of it.
struct PackageTarget {
  enum class Kind : uint8_t { Null, Text, List, Map, Invalid };

  Kind kind = Kind::Null;
  /// Its name in the Map that holds it.
  std::string key;
  std::string text;
  std::vector<PackageTarget> items;
};

/// Each is read once, and never freed.
struct PackageJson {
  bool exists = false;
  std::string folder;
  std::string path;
  std::string name;
  std::string main;
  std::optional<SourceKind> type;
  PackageTarget exports;
  PackageTarget imports;
  /// Also the optional ones.
  std::vector<std::string> dependencies;
  std::vector<std::string> peers;
};

/// The one in `folder`, which need not exist. Throws ERR_INVALID_PACKAGE_CONFIG.
Result<const PackageJson *> readPackageJson(Runtime &rt, std::string_view folder);
/// The nearest one above the file `path`, short of a node_modules folder. It need not exist.
Result<const PackageJson *> packageScopeOf(Runtime &rt, std::string_view path);

} // namespace kiln

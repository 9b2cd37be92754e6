//===- Paths.h - Paths and file URLs, as text -----------------------------===//
#pragma once

#include "runtime/system/SourceFile.h"

namespace kiln {

inline constexpr std::string_view kFileScheme = "file://";

/// `path` taken from the absolute `folder`, without dots, doubled slashes or a final one.
std::string resolvePathFrom(std::string_view folder, std::string_view path);
/// The same, from the working directory.
std::string absolutePathOf(std::string_view path);

inline std::string_view fileNameOf(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}
/// With its dot, or empty.
std::string_view extensionOf(std::string_view path);

/// The folder of the installed package that holds `path`. Empty for the user's own files.
std::string_view packageFolderOf(std::string_view path);

/// ".", "..", or what starts with one of them and a slash.
inline bool isRelativeSpecifier(std::string_view text) {
  return text == "." || text == ".." || text.starts_with("./") || text.starts_with("../");
}

std::string percentDecoded(std::string_view url);
std::string fileUrlOf(std::string_view path);

} // namespace kiln

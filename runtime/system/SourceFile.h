//===- SourceFile.h - Reading a program's files ---------------------------===//
#pragma once

#include <string>

namespace kiln {

struct SourceFile {
  std::string text;
  /// The errno of a failure, or 0.
  int error = 0;
};

/// Of an absolute path: all before its last slash, or "/".
inline std::string_view folderOf(std::string_view path) {
  size_t slash = path.rfind('/');
  return slash == 0 || slash == std::string_view::npos ? "/" : path.substr(0, slash);
}
/// Whether `path` is `folder` or lies below it.
inline bool isWithin(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) &&
         (path.size() == folder.size() || folder == "/" || path[folder.size()] == '/');
}

/// Absolute and with no links; or as it is, if there is no such file.
std::string canonicalPath(const std::string &path);
/// Of the running program. The first call comes before any change of the working folder.
const std::string &executablePath();
SourceFile readSourceFile(const std::string &path);

} // namespace kiln

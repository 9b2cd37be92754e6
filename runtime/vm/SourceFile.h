//===- SourceFile.h - Reading a program's files ---------------------------===//
#pragma once

#include <string>

namespace kiln {

struct SourceFile {
  std::string text;
  /// The errno of a failure, or 0.
  int error = 0;
};

/// Absolute and with no links; or as it is, if there is no such file.
std::string canonicalPath(const std::string &path);
SourceFile readSourceFile(const std::string &path);

} // namespace kiln

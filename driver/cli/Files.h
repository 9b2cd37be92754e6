//===- Files.h - Reading the user's files, and reporting failure ----------===//
#pragma once

#include "frontend/Compile.h"

#include <filesystem>

namespace kiln {

/// Ends a command. The message is printed as it is.
struct CommandError {
  std::string message;
  int exitCode = 1;
};

/// "kiln: cannot <action> '<path>': <cause>".
CommandError fileError(std::string_view action, const std::filesystem::path &path,
                       std::error_code cause);
/// The same, with the cause in errno.
CommandError fileError(std::string_view action, const std::filesystem::path &path);

std::string readFile(const std::filesystem::path &path);

/// `name` is what errors and stack traces call the file.
ImageBuffer compileFile(const std::filesystem::path &path, const std::string &name,
                        SourceKind kind);

/// The folder that holds the linker's half of kiln and the runtime.
std::filesystem::path supportDirectory();

} // namespace kiln

//===- Files.h - Reading the user's files, and reporting failure ----------===//
#pragma once

#include <filesystem>
#include <string>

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

/// The folder that holds the linker's half of kiln and the runtime.
std::filesystem::path supportDirectory();

} // namespace kiln

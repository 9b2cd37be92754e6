//===- Files.cpp - Reading the user's files, and reporting failure --------===//

#include "driver/cli/Files.h"

#include "runtime/system/SourceFile.h"

namespace kiln {

CommandError fileError(std::string_view action, const std::filesystem::path &path,
                       std::error_code cause) {
  return {"kiln: cannot " + std::string(action) + " '" + path.string() + "': " + cause.message() +
          "\n"};
}

CommandError fileError(std::string_view action, const std::filesystem::path &path) {
  return fileError(action, path, {errno, std::generic_category()});
}

std::string readFile(const std::filesystem::path &path) {
  SourceFile file = readSourceFile(path);
  if (file.error != 0)
    throw fileError("read", path, {file.error, std::generic_category()});
  return std::move(file.text);
}

std::filesystem::path supportDirectory() {
  // Both bin/ and lib/kiln/ are below the prefix.
  std::filesystem::path own = folderOf(executablePath());
  return own.filename() == "bin" ? own.parent_path() / "lib" / "kiln" : own;
}

} // namespace kiln

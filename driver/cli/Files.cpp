//===- Files.cpp - Reading the user's files, and reporting failure --------===//

#include "driver/cli/Files.h"

#include <array>
#include <cstdio>
#include <memory>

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
  std::unique_ptr<FILE, int (*)(FILE *)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  if (file == nullptr)
    throw fileError("read", path);
  std::string text;
  std::array<char, 1 << 14> chunk;
  while (std::feof(file.get()) == 0) {
    text.append(chunk.data(), std::fread(chunk.data(), 1, chunk.size(), file.get()));
    if (std::ferror(file.get()) != 0)
      throw fileError("read", path);
  }
  return text;
}

std::filesystem::path supportDirectory() {
  // Both bin/ and lib/kiln/ are below the prefix.
  std::filesystem::path own = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return own.filename() == "bin" ? own.parent_path() / "lib" / "kiln" : own;
}

} // namespace kiln

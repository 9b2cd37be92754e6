//===- OutputFile.cpp - A build's result, which appears whole or not at all ===//

#include "driver/build/OutputFile.h"

#include "driver/cli/Files.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/FileOutputBuffer.h>

#include <unistd.h>

namespace kiln {

namespace fs = std::filesystem;

OutputFile::OutputFile(fs::path target, std::span<const fs::path> sources)
    : path(std::move(target)) {
  std::error_code missing;
  auto isSame = [&](const fs::path &source) { return fs::equivalent(source, path, missing); };
  bool looksLikeSource =
      fs::exists(path, missing) &&
      std::ranges::count(std::array{".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"},
                         path.extension()) != 0;
  if (looksLikeSource || std::ranges::any_of(sources, isSame))
    throw CommandError{"kiln: cannot write '" + path.string() + "': it is a source file\n"};
  if (fs::is_directory(path, missing))
    throw fileError("write", path, std::make_error_code(std::errc::is_a_directory));
  // The final slash makes a folder that is really a file an error too.
  if (!fs::exists(path, missing) &&
      access((fs::absolute(path).parent_path() / "").c_str(), W_OK) != 0)
    throw fileError("write", path);
}

void OutputFile::write(std::string_view bytes, bool isExecutable) const {
  // It fills a temporary file beside the target, removes that on a signal, and renames it.
  auto buffer = llvm::FileOutputBuffer::create(
      path.string(), bytes.size(), isExecutable ? llvm::FileOutputBuffer::F_executable : 0);
  if (!buffer)
    throw fileError("write", path, llvm::errorToErrorCode(buffer.takeError()));
  std::ranges::copy(bytes, (*buffer)->getBufferStart());
  if (llvm::Error error = (*buffer)->commit())
    throw fileError("write", path, llvm::errorToErrorCode(std::move(error)));
}

} // namespace kiln

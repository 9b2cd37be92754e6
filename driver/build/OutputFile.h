//===- OutputFile.h - A build's result, which appears whole or not at all -===//
#pragma once

#include <filesystem>
#include <span>

namespace kiln {

class OutputFile {
public:
  /// Fails at once if `path` cannot be written, or is a source file.
  OutputFile(std::filesystem::path path, std::span<const std::filesystem::path> sources);

  void write(std::string_view bytes, bool isExecutable) const;

private:
  std::filesystem::path path;
};

} // namespace kiln

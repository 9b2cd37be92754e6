//===- Archive.h - Lays out the embedded files of an executable -----------===//
#pragma once

#include "driver/graph/ModuleGraph.h"

namespace kiln {

/// The bytes that runtime/node/EmbeddedFiles.h reads.
class Archive {
public:
  Archive(const ModuleGraph &graph, std::string_view localeData);
  Archive(const Archive &) = delete;

  std::span<const uint8_t> bytes() const { return data; }

  /// The builtins, then the analysed modules. The latter lie in `bytes`.
  ProgramImages images;
  /// A line for each file: its size, its form, its path, and why it is there.
  std::string listing;

private:
  ImageArray<char> append(std::string_view text);
  uint32_t appendImage(Image image, std::string_view name, bool withSource);

  std::vector<uint8_t> data;
};

/// The copy of a constant is one too, which the optimizer need read only once.
void markConstantImports(const ProgramImages &images, const ModuleLinks &links);

} // namespace kiln

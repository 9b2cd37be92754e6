//===- ImageBuffer.h - An image in memory of its own ----------------------===//
#pragma once

#include "frontend/bytecode/Image.h"

#include <vector>

namespace kiln {

/// Owns the bytes of an image. Moving it does not move them.
class ImageBuffer {
public:
  ImageBuffer() = default;
  explicit ImageBuffer(size_t byteSize) : words((byteSize + 7) / 8) {}

  Image image() const { return Image(reinterpret_cast<const uint8_t *>(words.data())); }
  uint8_t *data() { return reinterpret_cast<uint8_t *>(words.data()); }

private:
  std::vector<uint64_t> words;
};

} // namespace kiln

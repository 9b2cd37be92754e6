//===- Landmarks.h - Finds lines and columns quickly in a long source -----===//
//
// Counting from the start would make each frame of a stack trace cost as much as its
// file is long. So the image of a long source has, as its first list, the offset, line
// and column of a place every few kilobytes.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/source/LineColumn.h"

#include <span>
#include <string_view>
#include <vector>

namespace kiln {

inline constexpr size_t kLandmarkSpacing = 4096;
inline bool needsLandmarks(std::string_view source) { return source.size() > 4 * kLandmarkSpacing; }

std::vector<uint32_t> findLandmarks(std::string_view source);
LineColumn lineColumnAt(std::string_view source, uint32_t offset,
                        std::span<const uint32_t> landmarks);

} // namespace kiln

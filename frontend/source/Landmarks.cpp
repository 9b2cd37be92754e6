//===- Landmarks.cpp - Finds lines and columns quickly in a long source ---===//

#include "frontend/source/Landmarks.h"

#include "frontend/source/Diagnostic.h"
#include "frontend/source/Unicode.h"

#include <algorithm>
#include <unicode/utf8.h>

namespace kiln {
namespace {

constexpr size_t kLandmarkWords = 3;

/// Counts on from the landmark with this index.
LineColumn countFrom(std::string_view source, std::span<const uint32_t> landmarks, size_t index,
                     uint32_t offset) {
  const uint32_t *landmark = &landmarks[index * kLandmarkWords];
  LineColumn place = lineColumnAt(source.substr(landmark[0]), offset - landmark[0]);
  if (place.line > 1)
    return {landmark[1] + place.line - 1, place.column};
  // Only at the start of a file does a byte order mark take no column.
  bool passesMark = landmark[0] != 0 && offset > landmark[0] &&
                    source.substr(landmark[0]).starts_with(unicode::kByteOrderMark);
  return {landmark[1], landmark[2] + place.column - (passesMark ? 0 : 1)};
}

} // namespace

/// Landmark i is the character that holds the byte at i times the spacing.
std::vector<uint32_t> findLandmarks(std::string_view source) {
  std::vector<uint32_t> landmarks{0, 1, 1};
  for (size_t index = 1; index * kLandmarkSpacing < source.size(); ++index) {
    auto offset = static_cast<int32_t>(index * kLandmarkSpacing);
    U8_SET_CP_START(reinterpret_cast<const uint8_t *>(source.data()), 0, offset);
    LineColumn place = countFrom(source, landmarks, index - 1, offset);
    landmarks.insert(landmarks.end(), {static_cast<uint32_t>(offset), place.line, place.column});
  }
  return landmarks;
}

LineColumn lineColumnAt(std::string_view source, uint32_t offset,
                        std::span<const uint32_t> landmarks) {
  size_t index = std::min(offset / kLandmarkSpacing, landmarks.size() / kLandmarkWords - 1);
  return countFrom(source, landmarks, index, offset);
}

} // namespace kiln

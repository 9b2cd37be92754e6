//===- StringSearch.h - Finding one text in another -----------------------===//
#pragma once

#include "runtime/core/string/ByteVector.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <vector>

namespace kiln {

constexpr int32_t kNotFound = -1;

namespace search {

/// Whether a plain scan has compared so much more than it has advanced that it may be quadratic.
inline bool isWasteful(size_t compared, size_t advanced, size_t patternLength) {
  return compared > 4 * (advanced + patternLength) + 256;
}

/// Knuth, Morris and Pratt's search, which takes linear time whatever the text. Gives the end of
/// the first match. With reverse iterators, it searches backwards.
template <typename Text, typename Pattern>
std::optional<Text> findLinearly(Text at, const Text &end, Pattern pattern, size_t patternLength) {
  std::vector<uint32_t> border(patternLength);
  auto extend = [&](uint32_t matched, char16_t next) {
    while (matched > 0 && pattern[matched] != next)
      matched = border[matched - 1];
    return matched + (pattern[matched] == next);
  };
  for (size_t i = 1; i < patternLength; ++i)
    border[i] = extend(border[i - 1], pattern[i]);
  for (uint32_t matched = 0; at != end;)
    if ((matched = extend(matched, *at++)) == patternLength)
      return at;
  return std::nullopt;
}

template <typename Text> const Text *findUnit(const Text *first, const Text *last, char16_t unit) {
  if constexpr (sizeof(Text) == 1) {
    const void *found = unit > 0xFF ? nullptr : std::memchr(first, unit, last - first);
    return found ? static_cast<const Text *>(found) : last;
  } else {
    return std::find(first, last, unit);
  }
}

/// The first place that has `first`, and `last` at `distance` from it, or else one near `end`.
template <typename Text>
const Text *skipToPair(const Text *at, const Text *end, Text first, Text last, size_t distance);

/// The first place before `last` that has the first character of `pattern`, and may have its last.
template <typename Text, typename Pattern>
const Text *findCandidate(const Text *at, const Text *last, std::span<const Pattern> pattern) {
  if constexpr (sizeof(Text) >= sizeof(Pattern)) {
    using Vector = std::conditional_t<sizeof(Text) == 1, ByteVector, UnitVector>;
    using Lane = std::make_unsigned_t<Text>;
    constexpr ptrdiff_t kLanes = sizeof(Vector) / sizeof(Text);
    size_t distance = pattern.size() - 1;
    if (last - at >= kLanes) {
      // A near one is not worth a call.
      if (uint32_t found = topBitsOf((loadVector<Vector>(at) == Lane{pattern.front()}) &
                                     (loadVector<Vector>(at + distance) == Lane{pattern.back()})))
        return at + std::countr_zero(found) / sizeof(Text);
      at = skipToPair<Text>(at + kLanes, last, pattern.front(), pattern.back(), distance);
      if (last - at >= kLanes)
        return at;
    }
  }
  return findUnit(at, last, pattern.front());
}

} // namespace search

/// The first match at or after `from`. The characters are unsigned.
template <typename Text, typename Pattern>
int32_t findText(std::span<const Text> text, std::span<const Pattern> pattern, size_t from) {
  if (from + pattern.size() > text.size())
    return kNotFound;
  if (pattern.empty())
    return from;
  const Text *last = text.data() + (text.size() - pattern.size() + 1);
  size_t wasted = 0;
  for (const Text *at = text.data() + from; (at = search::findCandidate(at, last, pattern)) != last;
       ++at) {
    auto mismatch = std::mismatch(pattern.begin() + 1, pattern.end(), at + 1).first;
    size_t index = at - text.data();
    if (mismatch == pattern.end())
      return index;
    wasted += mismatch - pattern.begin();
    if (search::isWasteful(wasted, index - from, pattern.size())) {
      auto end =
          search::findLinearly(text.begin() + index, text.end(), pattern.begin(), pattern.size());
      return end ? *end - text.begin() - pattern.size() : kNotFound;
    }
  }
  return kNotFound;
}

/// The last match at or before `from`.
template <typename Text, typename Pattern>
int32_t findLastText(std::span<const Text> text, std::span<const Pattern> pattern, size_t from) {
  if (pattern.size() > text.size())
    return kNotFound;
  auto first = static_cast<int32_t>(std::min(from, text.size() - pattern.size()));
  size_t wasted = 0;
  for (int32_t index = first; index >= 0; --index) {
    if constexpr (sizeof(Text) == 1) {
      const void *found = pattern.empty()     ? text.data() + index
                          : pattern[0] > 0xFF ? nullptr
                                              : memrchr(text.data(), pattern[0], index + 1);
      if (!found)
        return kNotFound;
      index = static_cast<const Text *>(found) - text.data();
    }
    auto mismatch = std::mismatch(pattern.begin(), pattern.end(), text.begin() + index).first;
    if (mismatch == pattern.end())
      return index;
    wasted += mismatch - pattern.begin();
    if (search::isWasteful(wasted, first - index, pattern.size())) {
      auto start = search::findLinearly(text.rend() - index - pattern.size(), text.rend(),
                                        pattern.rbegin(), pattern.size());
      return start ? text.rend() - *start : kNotFound;
    }
  }
  return kNotFound;
}

} // namespace kiln

//===- StringSearch.h - Finding one text in another -----------------------===//
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <emmintrin.h>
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

/// The first place before `last` that has the first character of `pattern`, and may have its last.
template <typename Text, typename Pattern>
const Text *findCandidate(const Text *at, const Text *last, std::span<const Pattern> pattern) {
  if constexpr (sizeof(Text) == 1 && sizeof(Pattern) == 1) {
    auto matches = [](const Text *bytes, Pattern wanted) {
      return _mm_cmpeq_epi8(_mm_loadu_si128(reinterpret_cast<const __m128i *>(bytes)),
                            _mm_set1_epi8(static_cast<char>(wanted)));
    };
    // For a single character, the C library's wider scan wins once the first block has missed.
    const Text *stop = pattern.size() == 1 && last - at > 16 ? at + 16 : last;
    for (; stop - at >= 16; at += 16)
      if (unsigned found = _mm_movemask_epi8(_mm_and_si128(
              matches(at, pattern.front()), matches(at + pattern.size() - 1, pattern.back()))))
        return at + std::countr_zero(found);
  } else if constexpr (sizeof(Text) == 2) {
    auto matches = [](const Text *units, Pattern wanted) {
      return _mm_cmpeq_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i *>(units)),
                             _mm_set1_epi16(static_cast<int16_t>(wanted)));
    };
    for (; last - at >= 8; at += 8)
      if (unsigned found = _mm_movemask_epi8(_mm_and_si128(
              matches(at, pattern.front()), matches(at + pattern.size() - 1, pattern.back()))))
        return at + std::countr_zero(found) / 2;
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

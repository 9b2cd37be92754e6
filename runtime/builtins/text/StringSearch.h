//===- StringSearch.h - Finding one text in another -----------------------===//
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <span>
#include <vector>

namespace kiln {

constexpr int32_t kNotFound = -1;

namespace search {

/// Knuth, Morris and Pratt's search, which takes linear time whatever the text.
template <typename Text, typename Pattern>
int32_t findLinearly(std::span<const Text> text, std::span<const Pattern> pattern, size_t from) {
  std::vector<uint32_t> border(pattern.size());
  auto extend = [&](uint32_t matched, char16_t next) {
    while (matched > 0 && pattern[matched] != next)
      matched = border[matched - 1];
    return matched + (pattern[matched] == next);
  };
  for (size_t i = 1; i < pattern.size(); ++i)
    border[i] = extend(border[i - 1], pattern[i]);
  uint32_t matched = 0;
  for (size_t i = from; i < text.size(); ++i)
    if ((matched = extend(matched, text[i])) == pattern.size())
      return i + 1 - matched;
  return kNotFound;
}

template <typename Text> const Text *findUnit(const Text *first, const Text *last, char16_t unit) {
  if constexpr (sizeof(Text) == 1) {
    const void *found = unit > 0xFF ? nullptr : std::memchr(first, unit, last - first);
    return found ? static_cast<const Text *>(found) : last;
  } else {
    return std::find(first, last, unit);
  }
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
  for (const Text *at = text.data() + from; (at = search::findUnit(at, last, pattern[0])) != last;
       ++at) {
    auto mismatch = std::mismatch(pattern.begin() + 1, pattern.end(), at + 1).first;
    size_t index = at - text.data();
    if (mismatch == pattern.end())
      return index;
    // Repetitive text would make this scan quadratic.
    wasted += mismatch - pattern.begin();
    if (wasted > 4 * (index - from + pattern.size()) + 256)
      return search::findLinearly(text, pattern, index);
  }
  return kNotFound;
}

/// The last match at or before `from`.
template <typename Text, typename Pattern>
int32_t findLastText(std::span<const Text> text, std::span<const Pattern> pattern, size_t from) {
  if (pattern.size() > text.size())
    return kNotFound;
  for (auto i = static_cast<int32_t>(std::min(from, text.size() - pattern.size())); i >= 0; --i)
    if (std::equal(pattern.begin(), pattern.end(), text.begin() + i))
      return i;
  return kNotFound;
}

} // namespace kiln

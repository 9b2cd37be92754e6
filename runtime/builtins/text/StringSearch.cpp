//===- StringSearch.cpp - Finding one string in another -------------------===//

#include "runtime/builtins/text/StringSearch.h"

#include "runtime/builtins/text/Text.h"
#include "runtime/core/string/VectorWidths.h"

#define KILN_VECTOR_SOURCE "runtime/builtins/text/CandidateBlocks.def"
#include "runtime/core/string/EachVectorWidth.def"

namespace kiln {

template <typename Text>
const Text *search::skipToPair(const Text *at, const Text *end, Text first, Text last,
                               size_t distance) {
  withWideThenNarrowVectors((end - at) * sizeof(Text), [&](auto width) {
    at = skipBlocks(width, at, end, first, last, distance);
  });
  return at;
}
template const uint8_t *search::skipToPair(const uint8_t *, const uint8_t *, uint8_t, uint8_t,
                                           size_t);
template const char16_t *search::skipToPair(const char16_t *, const char16_t *, char16_t, char16_t,
                                            size_t);

namespace {

[[gnu::noinline]] int32_t findAnyString(const String *text, const String *pattern, size_t from) {
  return withBoth(text, pattern,
                  [from](auto haystack, auto needle) { return findText(haystack, needle, from); });
}

/// Most searches end within sixteen places, which one step tests. It may read past the text.
[[gnu::noinline]] int32_t findNearString(const String *text, const String *pattern, size_t from) {
  constexpr size_t kPlaces = sizeof(ByteVector);
  size_t length = pattern->length;
  const Latin1Char *at = text->latin1Chars() + from;
  if (((text->flags() | pattern->flags()) & String::kTwoByte) || length - 1 >= kPlaces ||
      from + length > text->length || !staysInPage(at, 2 * kPlaces))
    return findAnyString(text, pattern, from);
  const Latin1Char *wanted = pattern->latin1Chars();
  size_t places = text->length - from - length + 1;
  uint32_t candidates = topBitsOf((loadVector(at) == wanted[0]) &
                                  (loadVector(at + length - 1) == wanted[length - 1])) &
                        ((1U << std::min(places, kPlaces)) - 1);
  if (candidates != 0 && length == 2)
    return from + std::countr_zero(candidates);
  if (candidates == 0 && places <= kPlaces)
    return kNotFound;
  return findAnyString(text, pattern,
                       from + (candidates != 0 ? std::countr_zero(candidates) : kPlaces));
}

} // namespace

int32_t findString(const String *text, const String *pattern, size_t from) {
  if (((text->flags() | pattern->flags()) & String::kTwoByte) || pattern->length != 1 ||
      from > text->length)
    return findNearString(text, pattern, from);
  const Latin1Char *chars = text->latin1Chars();
  const void *found = std::memchr(chars + from, pattern->latin1Chars()[0], text->length - from);
  return found ? static_cast<const Latin1Char *>(found) - chars : kNotFound;
}

} // namespace kiln

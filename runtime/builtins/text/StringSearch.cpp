//===- StringSearch.cpp - Finding one string in another -------------------===//

#include "runtime/builtins/text/StringSearch.h"

#include "runtime/builtins/text/Text.h"
#include "runtime/core/string/ByteVector.h"

namespace kiln {

namespace {

[[gnu::noinline]] int32_t findAnyString(const String *text, const String *pattern, size_t from) {
  return withBoth(text, pattern,
                  [from](auto haystack, auto needle) { return findText(haystack, needle, from); });
}

} // namespace

/// Most searches end within sixteen places, which one step tests. It may read past the text.
int32_t findString(const String *text, const String *pattern, size_t from) {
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
  if (candidates != 0 && length <= 2)
    return from + std::countr_zero(candidates);
  if (candidates == 0 && places <= kPlaces)
    return kNotFound;
  return findAnyString(text, pattern,
                       from + (candidates != 0 ? std::countr_zero(candidates) : kPlaces));
}

} // namespace kiln

//===- StringSearch.cpp - Finding one string in another -------------------===//

#include "runtime/builtins/text/StringSearch.h"

#include "runtime/builtins/text/Text.h"

namespace kiln {

int32_t findString(const String *text, const String *pattern, size_t from) {
  return withBoth(text, pattern,
                  [from](auto haystack, auto needle) { return findText(haystack, needle, from); });
}

} // namespace kiln

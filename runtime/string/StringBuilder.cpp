//===- StringBuilder.cpp - Builds a string piece by piece -----------------===//

#include "runtime/string/StringBuilder.h"

#include <algorithm>

namespace kiln {

bool StringBuilder::hasRoomFor(size_t count) {
  overflowed |= length() + count > String::kMaxLength;
  return !overflowed;
}

void StringBuilder::append(String *string) { append(string, 0, string->length); }

void StringBuilder::append(String *string, uint32_t start, uint32_t end) {
  if (!hasRoomFor(end - start))
    return;
  if (string->flatten(rt)->isTwoByte())
    appendUtf16({string->utf16Chars() + start, end - start});
  else
    appendLatin1({string->latin1().data() + start, end - start});
}

void StringBuilder::appendLatin1(std::string_view text) {
  if (!hasRoomFor(text.size()))
    return;
  if (!isWide) {
    narrow.append(text);
    return;
  }
  size_t start = wide.size();
  wide.resize(start + text.size());
  std::copy_n(reinterpret_cast<const Latin1Char *>(text.data()), text.size(), wide.data() + start);
}

void StringBuilder::appendUtf16(std::u16string_view text) {
  if (!hasRoomFor(text.size()))
    return;
  if (!isWide) {
    if (std::ranges::all_of(text, [](char16_t unit) { return unit <= 0xFF; })) {
      narrow.append(text.begin(), text.end());
      return;
    }
    isWide = true;
    appendLatin1(std::string(std::move(narrow)));
  }
  wide.append(text);
}

void StringBuilder::appendUtf8(std::string_view text) { append(String::fromUtf8(rt, text)); }

void StringBuilder::appendCodePoint(char32_t codePoint) {
  if (codePoint <= 0xFFFF) {
    appendCodeUnit(static_cast<char16_t>(codePoint));
    return;
  }
  appendCodeUnit(leadSurrogateOf(codePoint));
  appendCodeUnit(trailSurrogateOf(codePoint));
}

Result<String *> StringBuilder::finish() {
  if (overflowed)
    return throwInvalidStringLength(rt);
  return isWide ? String::fromUtf16(rt, wide) : String::fromLatin1(rt, narrow);
}

} // namespace kiln

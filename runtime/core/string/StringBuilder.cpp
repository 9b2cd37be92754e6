//===- StringBuilder.cpp - Builds a string piece by piece -----------------===//

#include "runtime/core/string/StringBuilder.h"

#include "runtime/core/gc/Heap.h"

#include <algorithm>
#include <utility>

namespace kiln {

bool StringBuilder::reserve(size_t count) {
  overflowed |= size + count > String::kMaxLength;
  size_t needed = (size + count) << isWide;
  if (overflowed || needed <= bufferBytes)
    return !overflowed;
  size_t oldBytes = std::exchange(bufferBytes, needed * 2);
  bool isFirst = buffer == firstBuffer;
  void *grown = std::realloc(isFirst ? nullptr : buffer, bufferBytes);
  if (grown == nullptr)
    exitOutOfMemory();
  buffer = static_cast<char *>(isFirst ? std::memcpy(grown, firstBuffer, oldBytes) : grown);
  narrowCapacity = isWide ? 0 : std::min<size_t>(bufferBytes, String::kMaxLength);
  return true;
}

void StringBuilder::widen() {
  isWide = true;
  narrowCapacity = 0;
  reserve(0);
  // From the end, so that nothing is overwritten before it is read.
  for (size_t i = size; i-- > 0;)
    wideBuffer()[i] = static_cast<Latin1Char>(buffer[i]);
}

void StringBuilder::appendAny(String *string, uint32_t start, uint32_t end) {
  overflowed |= size + (end - start) > String::kMaxLength;
  if (overflowed)
    return;
  if (string->flatten(rt)->isTwoByte())
    appendUtf16({string->utf16Chars() + start, end - start});
  else
    appendLatin1({string->latin1().data() + start, end - start});
}

void StringBuilder::appendLatin1(std::string_view text) {
  if (!reserve(text.size()))
    return;
  if (isWide)
    std::copy_n(reinterpret_cast<const Latin1Char *>(text.data()), text.size(),
                wideBuffer() + size);
  else
    std::copy_n(text.data(), text.size(), buffer + size);
  size += text.size();
}

void StringBuilder::appendUtf16(std::u16string_view text) {
  if (isWide && text.size() == 1 && size < std::min<size_t>(bufferBytes / 2, String::kMaxLength)) {
    wideBuffer()[size++] = text[0];
    return;
  }
  if (!overflowed && !isWide &&
      std::ranges::any_of(text, [](char16_t unit) { return unit > 0xFF; }))
    widen();
  if (!reserve(text.size()))
    return;
  if (isWide)
    std::ranges::copy(text, wideBuffer() + size);
  else
    std::ranges::copy(text, buffer + size);
  size += text.size();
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
  return isWide ? String::fromUtf16(rt, {wideBuffer(), size})
                : String::fromLatin1(rt, {buffer, size});
}

} // namespace kiln

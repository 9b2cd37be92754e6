//===- String.cpp - Making and comparing flat strings ---------------------===//

#include "frontend/source/Hash.h"
#include "frontend/source/Unicode.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/state/Runtime.h"
#include "runtime/core/string/Atoms.h"
#include "runtime/core/string/ByteVector.h"
#include "runtime/core/string/StringBuilder.h"
#include "runtime/core/vm/Errors.h"

#include <algorithm>
#include <cstring>

namespace kiln {
namespace {

constinit const String kEmptyString{{String::headerWith(String::kAtom) | Cell::kStatic}, 0, 0, ""};

template <typename Char> String *allocateFlat(Runtime &rt, uint32_t length, Char *&chars) {
  assert(length <= String::kMaxLength);
  uint64_t header = String::headerWith(sizeof(Char) == 2 ? String::kTwoByte : 0);
  auto *string = rt.heap.allocateCell<String>(header, length * sizeof(Char));
  chars = reinterpret_cast<Char *>(string + 1);
  string->length = length;
  string->cachedHash = 0;
  string->chars = chars;
  return string;
}

template <typename To, typename From>
String *copyToString(Runtime &rt, std::basic_string_view<From> text) {
  To *chars = nullptr;
  String *string = allocateFlat(rt, text.size(), chars);
  std::copy_n(text.data(), text.size(), chars);
  return string;
}

/// Copies whole words, three times, so that no branch depends on the length.
String *copyShortLatin1(Runtime &rt, const char *text, uint32_t length) {
  static_assert(String::kMinLinkedLength <= 3 * sizeof(uint64_t) + 1);
  auto *string = rt.heap.allocateCell<String>(String::headerWith(0), length);
  string->length = length;
  string->cachedHash = 0;
  string->chars = string + 1;
  size_t last = (length - 1) & ~7U;
  for (size_t offset : {size_t{0}, std::min<size_t>(last, 8), last})
    std::memcpy(reinterpret_cast<char *>(string + 1) + offset, text + offset, sizeof(uint64_t));
  return string;
}

/// The bits that some character has. Unlike a search that stops early, it vectorizes.
template <typename Char> uint32_t unionOfBits(std::basic_string_view<Char> text) {
  std::make_unsigned_t<Char> bits = 0;
  for (Char c : text)
    bits |= c;
  return bits;
}

template <typename A, typename B> int compareChars(std::span<const A> a, std::span<const B> b) {
  size_t common = std::min(a.size(), b.size());
  // Most comparisons end at once.
  if (common != 0 && a[0] != b[0])
    return a[0] - b[0];
  if constexpr (sizeof(A) == 1 && sizeof(B) == 1) {
    if (int order = std::memcmp(a.data(), b.data(), common))
      return order;
  } else {
    for (size_t i = 0; i < common; ++i)
      if (a[i] != b[i])
        return a[i] - b[i];
  }
  return static_cast<int>(a.size()) - static_cast<int>(b.size());
}

} // namespace

String *String::empty() { return const_cast<String *>(&kEmptyString); }

String *String::allocate(Runtime &rt, uint32_t length, Latin1Char *&chars) {
  return allocateFlat(rt, length, chars);
}

String *String::allocate(Runtime &rt, uint32_t length, char16_t *&chars) {
  return allocateFlat(rt, length, chars);
}

String *String::fromLatin1(Runtime &rt, std::string_view text) {
  if (text.size() <= 1)
    return text.empty() ? empty() : characterString(text[0]);
  if (text.size() < kMinLinkedLength && staysInPage(&text.back(), sizeof(uint64_t)))
    return copyShortLatin1(rt, text.data(), text.size());
  return copyToString<char>(rt, text);
}

String *String::fromUtf16(Runtime &rt, std::u16string_view text) {
  if (unionOfBits(text) > 0xFF)
    return copyToString<char16_t>(rt, text);
  if (text.size() <= 1)
    return text.empty() ? empty() : characterString(text[0]);
  return copyToString<Latin1Char>(rt, text);
}

String *String::fromCodeUnit(Runtime &rt, char16_t unit) {
  return unit <= 0xFF ? characterString(unit)
                      : copyToString<char16_t>(rt, std::u16string_view(&unit, 1));
}

char32_t String::codePointAt(uint32_t index) const {
  char16_t lead = at(index);
  if ((lead & 0xFC00) != 0xD800 || index + 1 == length)
    return lead;
  char16_t trail = at(index + 1);
  if ((trail & 0xFC00) != 0xDC00)
    return lead;
  return 0x10000 + ((lead & 0x3FF) << 10) + (trail & 0x3FF);
}

uint32_t String::computeHash(Runtime &rt) {
  flatten(rt);
  return cachedHash = isTwoByte() ? hashString(utf16()) : hashString(latin1());
}

bool equalStringContents(Runtime &rt, String *a, String *b) {
  if (a->cachedHash != b->cachedHash && a->cachedHash != 0 && b->cachedHash != 0)
    return false;
  a->flatten(rt);
  b->flatten(rt);
  if (a->isTwoByte() != b->isTwoByte())
    return compareStrings(rt, a, b) == 0;
  size_t size = size_t{a->length} << a->isTwoByte();
  if (size - 1 < sizeof(ByteVector) && staysInPage(a->chars, sizeof(ByteVector)) &&
      staysInPage(b->chars, sizeof(ByteVector)))
    return topBitsOf(loadVector(a->chars) != loadVector(b->chars)) << (32 - size) == 0;
  return std::memcmp(a->chars, b->chars, size) == 0;
}

int compareStrings(Runtime &rt, String *a, String *b) {
  a->flatten(rt);
  b->flatten(rt);
  return a->withChars([&](auto left) {
    return b->withChars([&](auto right) { return compareChars(left, right); });
  });
}

bool isWhitespace(char16_t unit) {
  if (unit < 0x80)
    return unit == ' ' || (unit >= '\t' && unit <= '\r');
  return unicode::isLineTerminator(unit) || unicode::isWhiteSpace(unit);
}

String *trimWhitespace(Runtime &rt, String *string) {
  uint32_t start = 0;
  uint32_t end = string->flatten(rt)->length;
  while (start < end && isWhitespace(string->at(start)))
    ++start;
  while (start < end && isWhitespace(string->at(end - 1)))
    --end;
  return substring(rt, string, start, end);
}

Thrown throwInvalidStringLength(Runtime &rt) {
  return throwRangeError(rt, "Invalid string length");
}

void traceString(Tracer &tracer, Cell *cell) {
  if (!(cell->as<String>()->flags() & String::kLinked))
    return;
  auto *linked = static_cast<LinkedString *>(cell);
  tracer.visit(linked->left);
  if (!linked->isFlat())
    tracer.visit(linked->right);
}

} // namespace kiln

//===- String.h - Flat strings, ropes, slices and atoms -------------------===//
//
// All have one CellKind. `chars` is null for a rope; otherwise it points into the cell
// itself, into the cell that `LinkedString::left` keeps alive, or at static memory.
// A two-byte string may hold nothing but Latin-1 characters.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/value/Result.h"

#include <span>
#include <string>
#include <string_view>

namespace kiln {

using Latin1Char = uint8_t;

/// The two halves of a code point past U+FFFF.
constexpr char16_t leadSurrogateOf(char32_t codePoint) { return 0xD7C0 + (codePoint >> 10); }
constexpr char16_t trailSurrogateOf(char32_t codePoint) { return 0xDC00 + (codePoint & 0x3FF); }

struct String : Cell {
  KILN_CELL_KIND(String)
  static constexpr uint32_t kMaxLength = (1 << 29) - 24;
  /// Shorter concatenations and substrings are copied.
  static constexpr uint32_t kMinLinkedLength = 25;
  static constexpr size_t kFlagsOffset = 1;
  enum Flag : uint8_t {
    kTwoByte = 1,
    /// No other atom has the same text.
    kAtom = 2,
    /// The cell is a LinkedString.
    kLinked = 4,
    /// An atom that is known not to spell an array index.
    kName = 8,
  };
  static constexpr uint64_t headerWith(uint8_t flags) { return makeHeader(kKind, flags); }

  // These copy their text, which is at most kMaxLength long.
  static String *fromLatin1(Runtime &rt, std::string_view text);
  /// Narrows to Latin-1 if it can.
  static String *fromUtf16(Runtime &rt, std::u16string_view text);
  /// Ill-formed bytes become U+FFFD.
  static String *fromUtf8(Runtime &rt, std::string_view text);
  static String *fromCodeUnit(Runtime &rt, char16_t unit);
  /// A flat string whose characters the caller writes through `chars`.
  static String *allocate(Runtime &rt, uint32_t length, Latin1Char *&chars);
  static String *allocate(Runtime &rt, uint32_t length, char16_t *&chars);
  static String *empty();

  uint8_t flags() const { return static_cast<uint8_t>(header >> kLayoutShift); }
  bool isTwoByte() const { return (flags() & kTwoByte) != 0; }
  bool isAtom() const { return (flags() & kAtom) != 0; }
  bool isFlat() const { return chars != nullptr; }

  /// Makes this string flat, and returns it.
  String *flatten(Runtime &rt) {
    if (!isFlat()) [[unlikely]]
      flattenRope(rt);
    return this;
  }
  void flattenRope(Runtime &rt);

  // These need a flat string. A pointer to the characters keeps them alive.
  const Latin1Char *latin1Chars() const { return static_cast<const Latin1Char *>(chars); }
  const char16_t *utf16Chars() const { return static_cast<const char16_t *>(chars); }
  std::string_view latin1() const { return {static_cast<const char *>(chars), length}; }
  std::u16string_view utf16() const { return {utf16Chars(), length}; }
  char16_t at(uint32_t index) const {
    assert(isFlat() && index < length);
    return isTwoByte() ? utf16Chars()[index] : latin1Chars()[index];
  }
  /// The code point that starts at `index`, or a lone surrogate.
  char32_t codePointAt(uint32_t index) const;
  /// Calls `visit` with a std::span of const Latin1Char or of const char16_t.
  template <typename Visit> decltype(auto) withChars(Visit &&visit) const {
    assert(isFlat());
    return isTwoByte() ? visit(std::span(utf16Chars(), length))
                       : visit(std::span(latin1Chars(), length));
  }

  uint32_t hash(Runtime &rt) { return cachedHash != 0 ? cachedHash : computeHash(rt); }
  uint32_t computeHash(Runtime &rt);
  /// Lone surrogates become U+FFFD.
  std::string toUtf8(Runtime &rt);
  void appendUtf8To(Runtime &rt, std::string &out);

  uint32_t length;
  /// hashString of the text, or 0. Even a constant string learns it only at run time.
  mutable uint32_t cachedHash;
  const void *chars;
};

/// A rope of `left` and `right`; or, once it has `chars`, a view into `left`. A view that never
/// was a rope is allocated without `right`.
struct LinkedString : String {
  Cell *left;
  String *right;
};

/// Throws a RangeError if the result is too long.
Result<String *> concatStrings(Runtime &rt, String *left, String *right);
/// `parts` are all strings.
Result<String *> concatStrings(Runtime &rt, std::span<const Value> parts);
/// The code units in [start, end).
String *substring(Runtime &rt, String *string, uint32_t start, uint32_t end);

bool equalStringContents(Runtime &rt, String *a, String *b);
inline bool equalStrings(Runtime &rt, String *a, String *b) {
  if (a == b)
    return true;
  if (a->length != b->length || (a->flags() & b->flags() & String::kAtom))
    return false;
  return equalStringContents(rt, a, b);
}
/// Negative, zero or positive, by code units.
int compareStrings(Runtime &rt, String *a, String *b);

/// WhiteSpace or LineTerminator.
bool isWhitespace(char16_t unit);
/// The result is flat.
String *trimWhitespace(Runtime &rt, String *string);
Thrown throwInvalidStringLength(Runtime &rt);

} // namespace kiln

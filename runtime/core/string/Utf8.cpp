//===- Utf8.cpp - Strings to and from UTF-8 -------------------------------===//
//
// The size of the result is counted first, so that it is written once and in place.
// Utf8Blocks.def does most of the work, and this file the ends and the unusual.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/string/Utf8.h"

#include "frontend/source/Unicode.h"
#include "runtime/core/string/Atoms.h"
#include "runtime/core/string/VectorWidths.h"

#include <algorithm>
#include <memory>
#include <tuple>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

namespace kiln {

constexpr uint8_t kLastLatin1Lead = 0xC3;

/// What bytes decode to, if they are well-formed.
struct Utf8Census {
  size_t units;
  bool isLatin1;
};

template <typename In, typename Out> using Progress = std::pair<const In *, Out *>;

} // namespace kiln

#define KILN_VECTOR_SOURCE "runtime/core/string/Utf8Blocks.def"
#include "runtime/core/string/EachVectorWidth.def"

namespace kiln {
namespace {

std::span<const uint8_t> asBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t *>(text.data()), text.size()};
}

//===----------------------------------------------------------------------===//
// Encoding
//===----------------------------------------------------------------------===//

template <typename Char>
void encodeWholeBlocks(const Char *&in, uint8_t *&out, const uint8_t *end) {
  withWideThenNarrowVectors(
      end - out, [&](auto width) { std::tie(in, out) = encodeBlocks(width, in, out, end); });
}

void encodeLatin1(const Latin1Char *in, uint8_t *out, const uint8_t *end) {
  for (encodeWholeBlocks(in, out, end); out != end; ++in) {
    Latin1Char c = *in;
    if (c >= 0x80)
      *out++ = 0xC0 | c >> 6;
    *out++ = c >= 0x80 ? c & 0xBF : c;
  }
}

void encodeUtf16(std::span<const char16_t> units, uint8_t *out, const uint8_t *end) {
  constexpr size_t kBlock = sse::kWidth / 2;
  for (size_t i = 0; i < units.size();) {
    const char16_t *in = &units[i];
    encodeWholeBlocks(in, out, end);
    i = in - units.data();
    // Blocks are tried again once one has gone by with no pair of surrogates.
    for (size_t stop = i + kBlock; i < std::min(stop, units.size());) {
      UChar32 c = 0;
      size_t size = 0;
      U16_NEXT_OR_FFFD(units, i, units.size(), c);
      U8_APPEND_UNSAFE(out, size, c);
      out += size;
      stop = c > 0xFFFF ? i + kBlock : stop;
    }
  }
}

//===----------------------------------------------------------------------===//
// Decoding
//===----------------------------------------------------------------------===//

Utf8Census censusOf(std::span<const uint8_t> bytes) {
  if (bytes.size() >= sse::kWidth)
    return withVectors(bytes.size(), [&](auto width) { return takeCensus(width, bytes); });
  Utf8Census census = {0, true};
  for (uint8_t byte : bytes) {
    census.units += !U8_IS_TRAIL(byte) + (byte >= 0xF0);
    census.isLatin1 &= byte <= kLastLatin1Lead;
  }
  return census;
}

/// Null if the bytes are ill-formed. `length` counts a unit for each byte that starts a character.
template <typename Char>
String *decodeWellFormed(Runtime &rt, std::span<const uint8_t> bytes, size_t length) {
  Char *out = nullptr;
  String *string = String::allocate(rt, length, out);
  const Char *end = out + length;
  for (size_t i = 0; i < bytes.size();) {
    const uint8_t *in = &bytes[i];
    withWideThenNarrowVectors(bytes.size() - i, [&](auto width) {
      std::tie(in, out) = decodeBlocks(width, in, bytes.data() + bytes.size(), out, end);
    });
    i = in - bytes.data();
    for (size_t stop = i + sse::kWidth; i < std::min(stop, bytes.size());) {
      UChar32 c = 0;
      U8_NEXT(bytes.data(), i, bytes.size(), c); // NOLINT(bugprone-inc-dec-in-conditions)
      if (c < 0)
        return nullptr;
      if (c > 0xFFFF) {
        *out++ = leadSurrogateOf(c);
        stop = i + sse::kWidth;
      }
      *out++ = c > 0xFFFF ? trailSurrogateOf(c) : c;
    }
  }
  return string;
}

String *decodeWithReplacements(Runtime &rt, std::string_view text) {
  // No character has more code units than bytes.
  auto units = std::make_unique_for_overwrite<char16_t[]>(text.size());
  int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8WithSub(units.get(), text.size(), &length, text.data(), text.size(),
                       unicode::kReplacement, nullptr, &status);
  return String::fromUtf16(rt, std::u16string_view(units.get(), length));
}

} // namespace

bool isAscii(std::string_view text) {
  std::span<const uint8_t> bytes = asBytes(text);
  if (bytes.size() < sse::kWidth)
    return std::ranges::all_of(bytes, [](uint8_t byte) { return byte < 0x80; });
  return withVectors(bytes.size(), [&](auto width) { return isAllAscii(width, bytes); });
}

size_t utf8SizeOf(const String *string) {
  size_t size = string->length;
  if (!string->isTwoByte()) {
    std::span<const uint8_t> bytes = asBytes(string->latin1());
    if (size < sse::kWidth)
      return size + std::ranges::count_if(bytes, [](uint8_t byte) { return byte >= 0x80; });
    return size + withVectors(size, [&](auto width) { return countNonAscii(width, bytes); });
  }
  std::span units(string->utf16Chars(), size);
  // The first unit has none before it for a block to look at.
  if (units.size() > sse::kWidth / 2) {
    size += withVectors(units.size_bytes(),
                        [&](auto width) { return countExtraBytes(width, units.subspan(1)); });
    units = units.first(1);
  }
  for (char16_t before = 0; char16_t unit : units) {
    if (!U16_IS_LEAD(before) || !U16_IS_TRAIL(unit))
      size += (unit >= 0x80) + (unit >= 0x800);
    before = unit;
  }
  return size;
}

void encodeUtf8(const String *string, std::span<uint8_t> out) {
  uint8_t *end = out.data() + out.size();
  if (string->isTwoByte())
    encodeUtf16(string->utf16(), out.data(), end);
  else if (out.size() == string->length)
    std::copy_n(string->latin1Chars(), string->length, out.data());
  else
    encodeLatin1(string->latin1Chars(), out.data(), end);
}

String *String::fromUtf8(Runtime &rt, std::string_view text) {
  if (isAscii(text))
    return fromLatin1(rt, text);
  std::span<const uint8_t> bytes = asBytes(text);
  auto [length, isLatin1] = censusOf(bytes);
  String *string = nullptr;
  if (length > 1 && length <= bytes.size())
    string = isLatin1 ? decodeWellFormed<Latin1Char>(rt, bytes, length)
                      : decodeWellFormed<char16_t>(rt, bytes, length);
  return string ? string : decodeWithReplacements(rt, text);
}

std::string String::toUtf8(Runtime &rt) {
  std::string out;
  appendUtf8To(rt, out);
  return out;
}

void String::appendUtf8To(Runtime &rt, std::string &out) {
  if (isNarrowAscii(flatten(rt))) {
    out += latin1();
    return;
  }
  size_t start = out.size();
  out.resize(start + utf8SizeOf(this));
  encodeUtf8(this, std::span(reinterpret_cast<uint8_t *>(out.data()), out.size()).subspan(start));
}

} // namespace kiln

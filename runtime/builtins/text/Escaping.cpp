//===- Escaping.cpp - Percent-encoding: the URI functions and escape ------===//

#include "frontend/source/Unicode.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/core/string/StringBuilder.h"

#include <memory>

namespace kiln {
namespace {

constexpr std::string_view kUriMarks = "-_.!~*'()";
constexpr std::string_view kUriReserved = ";/?:@&=+$,#";

constexpr bool isOneOf(char32_t c, std::string_view set) {
  return c < 0x80 && set.find(static_cast<char>(c)) != std::string_view::npos;
}

void appendHex(StringBuilder &out, std::string_view prefix, uint32_t value, int digits) {
  out.appendLatin1(prefix);
  while (digits-- > 0)
    out.appendCodeUnit("0123456789ABCDEF"[value >> digits * 4 & 0xF]);
}

Thrown throwMalformed(Runtime &rt) {
  return throwError(rt, IntrinsicId::URIErrorPrototype, "URI malformed");
}

/// The text of each byte, with its length in the top byte.
using EscapeTable = std::array<uint32_t, 256>;

constexpr EscapeTable escapesBut(std::string_view alsoKept) {
  constexpr std::string_view kHex = "0123456789ABCDEF";
  EscapeTable table{};
  for (uint32_t c = 0; c < table.size(); ++c)
    table[c] = digitValue(c) != kNotADigit || isOneOf(c, kUriMarks) || isOneOf(c, alsoKept)
                   ? c | 1 << 24
                   : '%' | kHex[c >> 4] << 8 | kHex[c & 0xF] << 16 | 3 << 24;
  return table;
}

Result<String *> encode(Runtime &rt, Value input, const EscapeTable &escapes) {
  String *string = TRY(toFlatString(rt, input));
  if (findLoneSurrogate(string, 0) != string->length)
    return throwMalformed(rt);
  std::string bytes = string->toUtf8(rt);
  auto text = std::make_unique_for_overwrite<char[]>(3 * bytes.size() + 1);
  char *out = text.get();
  for (uint8_t byte : bytes) {
    std::memcpy(out, &escapes[byte], sizeof(uint32_t));
    out += escapes[byte] >> 24;
  }
  if (out - text.get() > String::kMaxLength)
    return throwInvalidStringLength(rt);
  return String::fromLatin1(rt, {text.get(), out});
}

/// The byte that `%XX` at `index` stands for, or -1.
int32_t escapedByteAt(const String *string, uint32_t index) {
  return index < string->length && string->at(index) == '%' ? hexValueAt(string, index + 1, 2) : -1;
}

Result<String *> decode(Runtime &rt, Value input, std::string_view leftEscaped) {
  constexpr char32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  String *string = TRY(toFlatString(rt, input));
  std::u16string units(string->length, 0);
  char16_t *out = units.data();
  for (uint32_t i = 0; i < string->length;) {
    char16_t unit = string->at(i);
    int32_t lead = unit == '%' ? escapedByteAt(string, i) : 0;
    if (unit != '%' || isOneOf(lead, leftEscaped)) {
      *out++ = unit;
      ++i;
      continue;
    }
    int length = std::countl_one(static_cast<uint8_t>(lead));
    if (length == 1 || length > 4)
      return throwMalformed(rt);
    char32_t c = lead & 0x7F >> length;
    i += 3;
    for (int read = 1; read < length; ++read, i += 3) {
      int32_t byte = escapedByteAt(string, i);
      if ((byte & 0xC0) != 0x80)
        return throwMalformed(rt);
      c = c << 6 | (byte & 0x3F);
    }
    if (c < kLeastOfLength[length] || c > unicode::kMaxCodePoint || isSurrogate(c))
      return throwMalformed(rt);
    if (c > 0xFFFF)
      *out++ = leadSurrogateOf(c);
    *out++ = c > 0xFFFF ? trailSurrogateOf(c) : static_cast<char16_t>(c);
  }
  return String::fromUtf16(rt, {units.data(), out});
}

} // namespace

KILN_METHOD("globalThis", "decodeURI", 1, NoneOnPrimitives)
Result<String *> globalDecodeUri(Runtime &rt, Value input) {
  return decode(rt, input, kUriReserved);
}

KILN_METHOD("globalThis", "decodeURIComponent", 1, NoneOnPrimitives)
Result<String *> globalDecodeUriComponent(Runtime &rt, Value input) {
  return decode(rt, input, "");
}

KILN_METHOD("globalThis", "encodeURI", 1, NoneOnPrimitives)
Result<String *> globalEncodeUri(Runtime &rt, Value input) {
  static constexpr EscapeTable kEscapes = escapesBut(kUriReserved);
  return encode(rt, input, kEscapes);
}

KILN_METHOD("globalThis", "encodeURIComponent", 1, NoneOnPrimitives)
Result<String *> globalEncodeUriComponent(Runtime &rt, Value input) {
  static constexpr EscapeTable kEscapes = escapesBut("");
  return encode(rt, input, kEscapes);
}

KILN_METHOD("globalThis", "escape", 1, NoneOnPrimitives)
Result<String *> globalEscape(Runtime &rt, Value input) {
  String *string = TRY(toFlatString(rt, input));
  StringBuilder out(rt);
  for (uint32_t i = 0; i < string->length; ++i) {
    char16_t unit = string->at(i);
    if (digitValue(unit) != kNotADigit || isOneOf(unit, "@*_+-./"))
      out.appendCodeUnit(unit);
    else if (unit <= 0xFF)
      appendHex(out, "%", unit, 2);
    else
      appendHex(out, "%u", unit, 4);
  }
  return out.finish();
}

KILN_METHOD("globalThis", "unescape", 1, NoneOnPrimitives)
Result<String *> globalUnescape(Runtime &rt, Value input) {
  String *string = TRY(toFlatString(rt, input));
  StringBuilder out(rt);
  for (uint32_t i = 0; i < string->length; ++i) {
    bool isWide = string->at(i) == '%' && i + 1 < string->length && string->at(i + 1) == 'u';
    int32_t unit = isWide ? hexValueAt(string, i + 2, 4) : escapedByteAt(string, i);
    out.appendCodeUnit(unit < 0 ? string->at(i) : unit);
    if (unit >= 0)
      i += isWide ? 5 : 2;
  }
  return out.finish();
}

} // namespace kiln

//===- Escaping.cpp - Percent-encoding: the URI functions and escape ------===//

#include "frontend/source/Unicode.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/core/string/StringBuilder.h"

namespace kiln {
namespace {

constexpr std::string_view kUriMarks = "-_.!~*'()";
constexpr std::string_view kUriReserved = ";/?:@&=+$,#";

bool isOneOf(char32_t c, std::string_view set) {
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

Result<String *> encode(Runtime &rt, Value input, std::string_view alsoKept) {
  String *string = TRY(toFlatString(rt, input));
  StringBuilder out(rt);
  for (uint32_t i = 0; i < string->length; ++i) {
    char32_t c = string->codePointAt(i);
    if (digitValue(c) != kNotADigit || isOneOf(c, kUriMarks) || isOneOf(c, alsoKept)) {
      out.appendCodePoint(c);
      continue;
    }
    if (isSurrogate(c))
      return throwMalformed(rt);
    i += c > 0xFFFF;
    std::string bytes;
    unicode::appendUtf8(bytes, c);
    for (uint8_t byte : bytes)
      appendHex(out, "%", byte, 2);
  }
  return out.finish();
}

/// The byte that `%XX` at `index` stands for, or -1.
int32_t escapedByteAt(const String *string, uint32_t index) {
  return index < string->length && string->at(index) == '%' ? hexValueAt(string, index + 1, 2) : -1;
}

Result<String *> decode(Runtime &rt, Value input, std::string_view leftEscaped) {
  constexpr char32_t kLeastOfLength[] = {0, 0, 0x80, 0x800, 0x10000};
  String *string = TRY(toFlatString(rt, input));
  StringBuilder out(rt);
  for (uint32_t i = 0; i < string->length;) {
    int32_t lead = escapedByteAt(string, i);
    if (string->at(i) != '%' || isOneOf(lead, leftEscaped)) {
      out.appendCodeUnit(string->at(i++));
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
    out.appendCodePoint(c);
  }
  return out.finish();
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
  return encode(rt, input, kUriReserved);
}

KILN_METHOD("globalThis", "encodeURIComponent", 1, NoneOnPrimitives)
Result<String *> globalEncodeUriComponent(Runtime &rt, Value input) {
  return encode(rt, input, "");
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

//===- NumberLiterals.cpp - Scans numbers and BigInts ---------------------===//

#include "frontend/lexer/Lexer.h"
#include "frontend/lexer/WordBytes.h"

#include <double-conversion/string-to-double.h>

namespace kiln::syntax {
namespace {

double parseDouble(std::string_view text, int flags) {
  double_conversion::StringToDoubleConverter converter(flags, 0, 0, nullptr, nullptr);
  int used = 0;
  return converter.StringToDouble(text.data(), static_cast<int>(text.size()), &used);
}

/// Rounds correctly, by way of octal for the radix that the library lacks.
double parseNumber(std::string digits, uint32_t radix) {
  using Converter = double_conversion::StringToDoubleConverter;
  if (radix == 10)
    return parseDouble(digits, Converter::NO_FLAGS);
  if (radix == 16)
    return parseDouble("0x" + digits, Converter::ALLOW_HEX);
  std::string octal = "0";
  if (radix == 8)
    return parseDouble(octal + digits, Converter::ALLOW_OCTALS);
  digits.insert(0, (3 - digits.size() % 3) % 3, '0');
  for (size_t i = 0; i < digits.size(); i += 3)
    octal += static_cast<char>('0' + (digits[i] & 1) * 4 + (digits[i + 1] & 1) * 2 +
                               (digits[i + 2] & 1));
  return parseDouble(octal, Converter::ALLOW_OCTALS);
}

} // namespace

/// Appends digits to `buffer`, without their separators. False if there is none.
bool Lexer::scanDigits(uint32_t radix) {
  const char *first = cursor;
  while (unicode::digitValue(*cursor) < radix) {
    buffer += *cursor++;
    if (eat('_') && unicode::digitValue(*cursor) >= radix)
      fail(*cursor == '_' ? "Only one underscore is allowed as numeric separator"
                          : "Numeric separators are not allowed at the end of numeric literals");
  }
  return cursor != first;
}

TokenKind Lexer::scanNumber() {
  buffer.clear();
  if (*cursor != '0')
    return scanDecimal(/*allowsBigInt=*/true);
  if (uint32_t radix = unicode::radixOfPrefix(cursor[1]); radix != 10) {
    cursor += 2;
    return scanDigits(radix) ? finishNumber(radix, /*allowsBigInt=*/true) : fail();
  }
  if (cursor[1] == '_')
    return fail("Numeric separator can not be used after leading 0");
  if (!unicode::isDigit(cursor[1]))
    return scanDecimal(/*allowsBigInt=*/true);

  while (unicode::isDigit(*cursor))
    buffer += *cursor++;
  if (buffer.find_first_of("89") != std::string::npos) {
    current.objection = "Decimals with leading zeros are not allowed in strict mode.";
    return scanDecimal(/*allowsBigInt=*/false);
  }
  current.objection = "Octal literals are not allowed in strict mode.";
  return finishNumber(8, /*allowsBigInt=*/false);
}

TokenKind Lexer::scanDecimal(bool allowsBigInt) {
  scanDigits(10);
  if (eat('.')) {
    allowsBigInt = false;
    buffer += '.';
    scanDigits(10);
  }
  if (eat('e') || eat('E')) {
    allowsBigInt = false;
    buffer += 'e';
    if (*cursor == '+' || *cursor == '-')
      buffer += *cursor++;
    if (!scanDigits(10))
      return fail();
  }
  return finishNumber(10, allowsBigInt);
}

TokenKind Lexer::finishNumber(uint32_t radix, bool allowsBigInt) {
  bool isBigInt = allowsBigInt && eat('n');
  if (isWordByte(*cursor) || *cursor == '\\' ||
      (!isAscii(*cursor) && unicode::isIdentifierStart(peekCharacter())))
    return fail();
  if (isBigInt) {
    current.name = compilation.names.join({begin + current.start, radix == 10 ? 0U : 2U}, buffer);
    return TokenKind::BigInt;
  }
  current.number = parseNumber(buffer, radix);
  return TokenKind::Number;
}

} // namespace kiln::syntax

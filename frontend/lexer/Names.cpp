//===- Names.cpp - Interned identifiers and string values -----------------===//

#include "frontend/lexer/Names.h"

#include "frontend/source/Unicode.h"

#include <charconv>
#include <double-conversion/double-to-string.h>
#include <string>
#include <utility>

namespace kiln::syntax {

std::optional<uint32_t> Name::asArrayIndex() const {
  if (text.empty() || !unicode::isDigit(text[0]) || (text[0] == '0' && text.size() > 1))
    return std::nullopt;
  uint32_t index = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), index);
  if (error != std::errc() || end != text.end() || index == UINT32_MAX)
    return std::nullopt;
  return index;
}

NameTable::NameTable(Arena &arena) : arena(arena) {
#define KILN_TOKEN(Kind, text, precedence)
#define KILN_KEYWORD(Kind, text, precedence) intern(text)->tokenKind = TokenKind::Kind;
#include "frontend/lexer/Tokens.def"
  for (const char *word : {"implements", "interface", "let", "package", "private", "protected",
                           "public", "static", "yield"})
    intern(word)->isReservedInStrictCode = true;
}

Name *NameTable::intern(std::string_view text) {
  uint32_t hash = hashString(text);
  for (size_t i = hash;; ++i) {
    const Slot &slot = slots[i & (slots.size() - 1)];
    if (slot.hash == hash && slot.name->text == text)
      return slot.name;
    if (!slot.name)
      return add(text, hash);
  }
}

[[gnu::noinline]] Name *NameTable::add(std::string_view text, uint32_t hash) {
  if (2 * ++count > slots.size())
    for (Slot slot : std::exchange(slots, std::vector<Slot>(4 * slots.size())))
      if (slot.name)
        insert(slot);
  Name *name = arena.make<Name>(arena.copy(text));
  insert({name, hash});
  return name;
}

void NameTable::insert(Slot slot) {
  size_t i = slot.hash;
  while (slots[i & (slots.size() - 1)].name)
    ++i;
  slots[i & (slots.size() - 1)] = slot;
}

Name *NameTable::join(std::string_view prefix, std::string_view suffix) {
  return intern(std::string(prefix).append(suffix));
}

Name *NameTable::ofNumber(double value) {
  char buffer[32];
  double_conversion::StringBuilder builder(buffer, sizeof(buffer));
  double_conversion::DoubleToStringConverter::EcmaScriptConverter().ToShortest(value, &builder);
  return intern(builder.Finalize());
}

Name *NameTable::ofBigInt(std::string_view digits) {
  uint32_t radix = digits.size() > 2 ? unicode::radixOfPrefix(digits[1]) : 10;
  if (radix == 10)
    return intern(digits);
  std::string reversed = "0";
  for (char digit : digits.substr(2)) {
    uint32_t carry = unicode::digitValue(digit);
    for (size_t i = 0; i < reversed.size() || carry != 0; ++i, carry /= 10) {
      if (i == reversed.size())
        reversed += '0';
      carry += (reversed[i] - '0') * radix;
      reversed[i] = static_cast<char>('0' + carry % 10);
    }
  }
  return intern(std::string(reversed.rbegin(), reversed.rend()));
}

} // namespace kiln::syntax

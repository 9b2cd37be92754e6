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
  if (text.size() <= kMaxShortLength) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < text.size(); ++i)
      bytes |= uint64_t{static_cast<uint8_t>(text[i])} << (8 * i);
    return internShort(text, bytes);
  }
  uint64_t key = hashString(text);
  for (size_t i = hashWord(key);; ++i) {
    const Slot &slot = slots[i & (slots.size() - 1)];
    if (slot.key == key && slot.name->text == text)
      return slot.name;
    if (!slot.name)
      return add(text, key);
  }
}

[[gnu::noinline]] Name *NameTable::add(std::string_view text, uint64_t key) {
  if (2 * ++count > slots.size())
    grow();
  Name *name = arena.make<Name>(arena.copy(text));
  insert({name, key});
  return name;
}

void NameTable::grow() {
  std::vector<Slot> old = std::exchange(slots, std::vector<Slot>(4 * slots.size()));
  // Which slots are in use is hard to predict, so they are first gathered without a branch.
  size_t used = 0;
  for (Slot slot : old) {
    old[used] = slot;
    used += slot.name != nullptr ? 1 : 0;
  }
  for (Slot slot : std::span(old).first(used))
    insert(slot);
}

void NameTable::insert(Slot slot) {
  size_t i = hashWord(slot.key);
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

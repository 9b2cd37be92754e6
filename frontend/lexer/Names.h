//===- Names.h - Interned identifiers and string values -------------------===//
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "frontend/lexer/Token.h"
#include "frontend/source/Arena.h"
#include "frontend/source/Hash.h"

#include <cstring>
#include <optional>
#include <vector>

namespace kiln::syntax {

struct Variable;

/// Equal texts share one Name.
struct Name {
  /// CESU-8.
  std::string_view text;
  /// While scopes are resolved: the innermost variable of this name.
  Variable *binding = nullptr;
  /// Its string in the image, once it has one.
  uint32_t stringIndex = kNone;
  /// How often the parser has met it as an identifier.
  uint32_t mentionCount = 0;
  TokenKind tokenKind = TokenKind::Identifier;
  bool isReservedInStrictCode = false;

  std::optional<uint32_t> asArrayIndex() const;
};

class NameTable {
public:
  explicit NameTable(Arena &arena);

  Name *intern(std::string_view text);
  /// The same, where a whole word can be read from the start of `text`.
  Name *internPadded(std::string_view text) {
    if (text.size() > kMaxShortLength)
      return intern(text);
    uint64_t word = 0;
    std::memcpy(&word, text.data(), sizeof(word));
    return internShort(text, word & ~(~uint64_t{0} << (8 * text.size())));
  }
  size_t size() const { return count; }
  Name *join(std::string_view prefix, std::string_view suffix);
  /// Number::toString.
  Name *ofNumber(double value);
  /// The decimal form of a BigInt literal's digits.
  Name *ofBigInt(std::string_view digits);

private:
  /// The key of a short name is its bytes and its length, and that of another is its hash. So a
  /// probe touches no other name, and mostly none at all.
  struct Slot {
    Name *name;
    uint64_t key;
  };
  static constexpr size_t kFirstSlotCount = 512;
  static constexpr size_t kMaxShortLength = 7;

  Name *internShort(std::string_view text, uint64_t bytes) {
    uint64_t key = bytes | (text.size() + 1) << (8 * kMaxShortLength);
    for (size_t i = hashWord(key);; ++i) {
      const Slot &slot = slots[i & (slots.size() - 1)];
      if (slot.key == key) [[likely]]
        return slot.name;
      if (!slot.name)
        return add(text, key);
    }
  }
  Name *add(std::string_view text, uint64_t key);
  void grow();
  void insert(Slot slot);

  Arena &arena;
  std::vector<Slot> slots = std::vector<Slot>(kFirstSlotCount);
  size_t count = 0;

public:
  Name *const empty = intern("");
  Name *const arguments = intern("arguments");
  Name *const as = intern("as");
  Name *const async = intern("async");
  Name *const await = intern("await");
  Name *const constructor = intern("constructor");
  Name *const defaultWord = intern("default");
  Name *const eval = intern("eval");
  Name *const from = intern("from");
  Name *const get = intern("get");
  Name *const infinity = intern("Infinity");
  Name *const let = intern("let");
  Name *const nan = intern("NaN");
  Name *const of = intern("of");
  Name *const proto = intern("__proto__");
  Name *const prototype = intern("prototype");
  Name *const set = intern("set");
  Name *const staticWord = intern("static");
  Name *const undefined = intern("undefined");
  Name *const usingWord = intern("using");
  Name *const yield = intern("yield");

  // Variables that the compiler declares.
  Name *const brand = intern("<brand>");
  Name *const staticBrand = intern("<static brand>");
  Name *const fields = intern("<fields>");
  /// The object that holds a method: a literal or a class's prototype, and the class itself.
  Name *const holder = intern("<holder>");
  Name *const staticHolder = intern("<static holder>");
  Name *const dynamicObject = intern("<object>");
};

} // namespace kiln::syntax

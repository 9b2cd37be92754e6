//===- Atoms.h - Interned strings, and the keys made of them --------------===//
#pragma once

#include "runtime/core/string/String.h"
#include "runtime/core/value/PropertyKey.h"

#include <array>
#include <optional>

namespace kiln {

enum class WellKnownName : uint16_t {
#define KILN_NAME(identifier, text) identifier,
#include "runtime/core/string/WellKnown.def"
};
enum class WellKnownSymbol : uint16_t {
#define KILN_SYMBOL(identifier, ...) identifier,
#include "runtime/core/string/WellKnown.def"
};

extern const String kWellKnownNames[];
extern const Symbol kWellKnownSymbols[];
/// The atoms of one Latin-1 character.
extern const std::array<String, 256> kCharacterStrings;

inline String *characterString(Latin1Char character) {
  return const_cast<String *>(&kCharacterStrings[character]);
}

struct StaticName {
  String *string() const { return const_cast<String *>(&kWellKnownNames[static_cast<int>(id)]); }
  operator PropertyKey() const { return PropertyKey::fromName(string()); }
  WellKnownName id;
};
struct StaticSymbol {
  Symbol *symbol() const { return const_cast<Symbol *>(&kWellKnownSymbols[static_cast<int>(id)]); }
  operator PropertyKey() const { return symbol(); }
  WellKnownSymbol id;
};

namespace names {
#define KILN_NAME(identifier, text)                                                                \
  inline constexpr StaticName identifier{WellKnownName::identifier};
#include "runtime/core/string/WellKnown.def"
} // namespace names
namespace symbols {
#define KILN_SYMBOL(identifier, ...)                                                               \
  inline constexpr StaticSymbol identifier{WellKnownSymbol::identifier};
#include "runtime/core/string/WellKnown.def"
} // namespace symbols

String *atomize(Runtime &rt, String *string);
String *atomize(Runtime &rt, std::string_view latin1);
/// Does not copy the text, which must outlive the runtime.
String *atomizeStatic(Runtime &rt, std::string_view latin1);
String *atomizeStatic(Runtime &rt, std::u16string_view text);

/// The array index that a flat string spells, if any.
std::optional<uint32_t> parseArrayIndex(const String *string);
PropertyKey keyFromString(Runtime &rt, String *string);
PropertyKey keyFromLatin1(Runtime &rt, std::string_view text);
/// For any integer up to 2^53.
PropertyKey keyFromInteger(Runtime &rt, uint64_t index);
/// A string or a symbol.
Value keyToValue(Runtime &rt, PropertyKey key);

} // namespace kiln

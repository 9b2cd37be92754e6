//===- Atoms.cpp - Interned strings, and the keys made of them ------------===//

#include "runtime/core/string/Atoms.h"

#include "frontend/source/Hash.h"
#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/state/Runtime.h"
#include "runtime/core/string/AtomTable.h"
#include "runtime/core/value/NumberConversion.h"

#include <utility>

namespace kiln {
namespace {

constexpr size_t kInitialSlots = 512;

constexpr String staticString(std::string_view text, uint8_t flags) {
  return {{String::headerWith(flags) | Cell::kStatic},
          static_cast<uint32_t>(text.size()),
          0,
          text.data()};
}

constexpr auto kLatin1Characters = [] {
  std::array<char, 256> characters{};
  for (size_t i = 0; i < characters.size(); ++i)
    characters[i] = static_cast<char>(i);
  return characters;
}();

constinit const String kSymbolDescriptions[] = {
#define KILN_SYMBOL(identifier, description, flags) staticString(description, 0),
#include "runtime/core/string/WellKnown.def"
};

/// A string on the stack, to look text up with.
template <typename Char> String probeFor(std::basic_string_view<Char> text) {
  return {{String::headerWith(sizeof(Char) == 2 ? String::kTwoByte : 0)},
          static_cast<uint32_t>(text.size()),
          hashString(text),
          text.data()};
}

constexpr uint8_t kNameFlags = String::kAtom | String::kName;
uint8_t atomFlagsOf(const String *string) {
  return parseArrayIndex(string) ? uint8_t{String::kAtom} : kNameFlags;
}

String *atomizePermanently(Runtime &rt, String probe) {
  String *atom = rt.atoms->find(rt, &probe);
  if (!atom)
    return rt.atoms->addStatic(probe);
  rt.heap.makePermanent(atom);
  return atom;
}

template <typename Char> std::optional<uint32_t> parseIndex(std::span<const Char> text) {
  if (text.empty() || text.size() > 10 || (text[0] == '0' && text.size() > 1))
    return {};
  uint64_t index = 0;
  for (Char c : text) {
    if (c < '0' || c > '9')
      return {};
    index = index * 10 + (c - '0');
  }
  return index <= PropertyKey::kMaxIndex ? std::optional<uint32_t>(index) : std::nullopt;
}

} // namespace

constinit const String kWellKnownNames[] = {
#define KILN_NAME(identifier, text) staticString(text, kNameFlags),
#include "runtime/core/string/WellKnown.def"
};

constinit const Symbol kWellKnownSymbols[] = {
#define KILN_SYMBOL(identifier, description, flags)                                                \
  {{Cell::makeHeader(CellKind::Symbol, flags) | Cell::kStatic},                                    \
   const_cast<String *>(&kSymbolDescriptions[static_cast<int>(WellKnownSymbol::identifier)])},
#include "runtime/core/string/WellKnown.def"
};

constinit const std::array<String, 256> kCharacterStrings = [] {
  std::array<String, 256> strings{};
  for (size_t i = 0; i < strings.size(); ++i)
    strings[i] = staticString({&kLatin1Characters[i], 1},
                              i >= '0' && i <= '9' ? uint8_t{String::kAtom} : kNameFlags);
  return strings;
}();

AtomTable::AtomTable() : slots(kInitialSlots) {
  for (const String &name : kWellKnownNames) {
    name.cachedHash = hashString(name.latin1());
    insert(Slot(&name));
  }
}

String *AtomTable::find(Runtime &rt, String *probe) {
  if (probe->length == 0)
    return String::empty();
  if (probe->length == 1 && probe->at(0) <= 0xFF)
    return characterString(probe->at(0));
  for (size_t i = probe->cachedHash;; ++i) {
    const Slot &slot = slots[i & mask()];
    if (!slot.atom || (slot.hash == probe->cachedHash && equalStrings(rt, slot.atom, probe)))
      return slot.atom;
  }
}

void AtomTable::insert(Slot slot) {
  if (2 * count >= slots.size())
    rebuild(2 * slots.size());
  size_t i = slot.hash;
  while (slots[i & mask()].atom)
    ++i;
  slots[i & mask()] = slot;
  ++count;
}

void AtomTable::rebuild(size_t capacity) {
  count = 0;
  for (Slot slot : std::exchange(slots, std::vector<Slot>(capacity)))
    if (slot.atom)
      insert(slot);
}

void AtomTable::add(String *string) {
  string->header |= String::headerWith(atomFlagsOf(string));
  insert(Slot(string));
  youngAtoms.push_back(string);
}

String *AtomTable::addStatic(const String &probe) {
  String &atom = staticAtoms.emplace_back(probe);
  atom.header |= String::headerWith(atomFlagsOf(&probe)) | Cell::kStatic;
  insert(Slot(&atom));
  return &atom;
}

/// Moves later entries of the cluster back, so that no tombstone is needed.
void AtomTable::erase(String *atom) {
  size_t hole = atom->cachedHash & mask();
  while (slots[hole].atom != atom)
    hole = (hole + 1) & mask();
  for (size_t i = (hole + 1) & mask(); slots[i].atom; i = (i + 1) & mask()) {
    if (((i - slots[i].hash) & mask()) >= ((i - hole) & mask())) {
      slots[hole] = slots[i];
      hole = i;
    }
  }
  slots[hole] = {};
  --count;
}

void AtomTable::sweep(const Tracer &tracer) {
  numberStrings.fill({});
  if (tracer.isFullCollection()) {
    std::erase_if(bigIntLiterals, [&](auto literal) {
      return !tracer.isLive(literal.second) || !tracer.isLive(literal.first);
    });
    youngAtoms.clear();
    for (Slot slot : slots)
      if (!tracer.isLive(slot.atom))
        youngAtoms.push_back(slot.atom);
  }
  for (String *atom : youngAtoms)
    if (!tracer.isLive(atom))
      erase(atom);
  youngAtoms.clear();
}

String *atomize(Runtime &rt, String *string) {
  if (string->isAtom())
    return string;
  string->flatten(rt)->hash(rt);
  if (String *atom = rt.atoms->find(rt, string))
    return atom;
  // A view would keep all of its owner alive, and a static string cannot be changed.
  if (string->chars != string + 1) {
    uint32_t hash = string->cachedHash;
    string = string->isTwoByte() ? String::fromUtf16(rt, string->utf16())
                                 : String::fromLatin1(rt, string->latin1());
    string->cachedHash = hash;
  }
  rt.atoms->add(string);
  return string;
}

String *atomize(Runtime &rt, std::string_view latin1) {
  String probe = probeFor(latin1);
  if (String *atom = rt.atoms->find(rt, &probe))
    return atom;
  String *string = String::fromLatin1(rt, latin1);
  string->cachedHash = probe.cachedHash;
  rt.atoms->add(string);
  return string;
}

String *atomizeStatic(Runtime &rt, std::string_view latin1) {
  return atomizePermanently(rt, probeFor(latin1));
}

String *atomizeStatic(Runtime &rt, std::u16string_view text) {
  return atomizePermanently(rt, probeFor(text));
}

std::optional<uint32_t> parseArrayIndex(const String *string) {
  return string->withChars([](auto text) { return parseIndex(text); });
}

PropertyKey keyFromString(Runtime &rt, String *string) {
  if (std::optional<uint32_t> index = parseArrayIndex(string->flatten(rt)))
    return PropertyKey::fromIndex(*index);
  return PropertyKey::fromName(atomize(rt, string));
}

PropertyKey keyFromLatin1(Runtime &rt, std::string_view text) {
  if (std::optional<uint32_t> index = parseIndex(std::span(text)))
    return PropertyKey::fromIndex(*index);
  return PropertyKey::fromName(atomize(rt, text));
}

PropertyKey keyFromInteger(Runtime &rt, uint64_t index) {
  if (index <= PropertyKey::kMaxIndex)
    return PropertyKey::fromIndex(index);
  return PropertyKey::fromName(atomize(rt, numberToString(rt, static_cast<double>(index))));
}

Value keyToValue(Runtime &rt, PropertyKey key) {
  if (!key.isIndex())
    return key.encoded();
  return key.asIndex() <= INT32_MAX ? int32ToString(rt, static_cast<int32_t>(key.asIndex()))
                                    : numberToString(rt, key.asIndex());
}

} // namespace kiln

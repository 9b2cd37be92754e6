//===- CharacterTests.cpp - Nodes that test characters against a class ----===//

#include "codegen/regexp/CharacterTests.h"

#include "runtime/regexp/NativeMatcher.h"

namespace kiln::regexp {
namespace {

using ir::Node;
using ir::Width;

constexpr uint32_t kAsciiEnd = 128;
/// With more, too many characters would pass for members.
constexpr uint32_t kMaxLowBytes = 40;

/// The shortest range that holds the members, of which there is at least one.
struct Hull {
  explicit Hull(const Filter &members)
      : first(members.first()),
        end(members.last() == Filter::kWide ? CharacterClass::kEnd : members.last() + 1),
        filter(Filter::between(first, members.last() + 1)) {}

  char32_t first;
  char32_t end;
  Filter filter;
};

} // namespace

template <typename T> int32_t CharacterTests::addTable(std::span<const T> table) {
  std::string bytes(reinterpret_cast<const char *>(table.data()), table.size_bytes());
  auto [entry, isNew] = tableOffsets.try_emplace(bytes);
  if (isNew) {
    tables.resize((tables.size() + kTableAlignment - 1) / kTableAlignment * kTableAlignment);
    entry->second = static_cast<int32_t>(tables.size());
    tables.insert(tables.end(), bytes.begin(), bytes.end());
  }
  return entry->second;
}

Node *CharacterTests::lookUp(std::span<const uint8_t> table, Node *index) {
  return emitter.load(Width::U8, ir::kAnyHeap, tablesAddress, addTable(table), index);
}

Node *CharacterTests::clamp(Node *c) {
  Node *wide = emitter.integer(Filter::kWide);
  return isWide ? emitter.select(emitter.below(c, wide), c, wide) : c;
}

Node *CharacterTests::inRange(Node *c, char32_t first, char32_t end) {
  if (end == first + 1)
    return emitter.equal(c, emitter.integer(first));
  if (end == CharacterClass::kEnd)
    return emitter.lessEqual(emitter.integer(first), c);
  return emitter.below(emitter.add(c, emitter.integer(-int64_t{first})),
                       emitter.integer(end - first));
}

Node *CharacterTests::inByteTable(const Filter &members, Node *c) {
  size_t position = std::ranges::find(tabledFilters, members) - tabledFilters.begin();
  uint8_t bit = 1 << position % 8;
  if (position == tabledFilters.size()) {
    tabledFilters.push_back(members);
    if (bit == 1) {
      filterTables.push_back(static_cast<int32_t>(tables.size()));
      tables.resize(tables.size() + Filter::kWide + 1);
    }
    members.forEach([&](uint32_t member) { tables[filterTables.back() + member] |= bit; });
  }
  Node *bits =
      emitter.load(Width::U8, ir::kAnyHeap, tablesAddress, filterTables[position / 8], clamp(c));
  return isNotZero(emitter.both(bits, emitter.integer(bit)));
}

Node *CharacterTests::inFilter(const Filter &members, Node *c, const Filter &possible) {
  Filter accepted = members & possible;
  Filter refused = ~members & possible;
  if (accepted.empty() || refused.empty())
    return emitter.boolean(!accepted.empty());
  if (Hull hull(accepted); !hull.filter.overlaps(refused))
    return inRange(c, hull.first, hull.end);
  if (Hull hull(refused); !hull.filter.overlaps(accepted))
    return emitter.invert(inRange(c, hull.first, hull.end));
  // Such as the two cases of a letter.
  if (uint32_t difference = accepted.first() ^ accepted.last();
      accepted.size() == 2 && accepted.last() != Filter::kWide && std::has_single_bit(difference))
    return emitter.equal(emitter.either(c, emitter.integer(difference)),
                         emitter.integer(accepted.last()));
  return inByteTable(members & ~Filter::of({Filter::kAtEnd}), c);
}

/// The character's upper bits pick a word, and its lower six a bit of that. Equal words are shared.
Node *CharacterTests::inTwoLevelTable(const CharacterClass &members, Node *c) {
  // From the last word on, all characters are alike.
  const std::u32string &wide = members.wide;
  char32_t lastBound = wide.back() == CharacterClass::kEnd ? wide[wide.size() - 2] : wide.back();
  std::vector<uint64_t> bitmap(lastBound / 64 + 2);
  // Each bound flips the bits from there on: in its own word at once, in later ones by a carry.
  std::vector<bool> flipsLater(bitmap.size());
  for (char32_t bound : wide) {
    if (bound / 64 < bitmap.size()) {
      bitmap[bound / 64] ^= ~uint64_t{0} << (bound % 64);
      flipsLater[bound / 64].flip();
    }
  }
  for (uint64_t i = 0, carry = 0; i < bitmap.size(); carry = flipsLater[i++] ? ~carry : carry)
    bitmap[i] ^= carry;
  (members.filter & Filter::between(0, Filter::kWide)).forEach([&](uint32_t member) {
    bitmap[member / 64] |= uint64_t{1} << (member % 64);
  });

  std::vector<uint64_t> words;
  std::vector<uint16_t> positions;
  std::map<uint64_t, uint16_t> known;
  for (uint64_t word : bitmap) {
    auto [entry, isNew] = known.try_emplace(word, words.size());
    if (isNew)
      words.push_back(word);
    positions.push_back(entry->second);
  }
  Node *upper = emitter.emit(ir::Op::Shr, {c, emitter.integer(6)});
  Node *last = emitter.integer(static_cast<int64_t>(positions.size()) - 1);
  Node *index = emitter.select(emitter.below(upper, last), upper, last);
  Node *position =
      emitter.load(Width::U16, ir::kAnyHeap, tablesAddress, addTable<uint16_t>(positions), index);
  Node *word =
      emitter.load(Width::Word, ir::kAnyHeap, tablesAddress, addTable<uint64_t>(words), position);
  Node *shifted = emitter.emit(ir::Op::Shr, {word, emitter.both(c, emitter.integer(63))});
  return isNotZero(emitter.both(shifted, emitter.integer(1)));
}

Node *CharacterTests::contains(const CharacterClass &members, Node *c, const Filter &possible) {
  Filter characters = possible & Filter::between(0, isWide ? Filter::kAtEnd : Filter::kWide);
  if (!characters.has(Filter::kWide) || members.isExact())
    return inFilter(members.filter, c, characters);
  if (members.wide.size() == 2) {
    Node *isNarrowMember = inFilter(members.filter & ~Filter::of({Filter::kWide}), c, characters);
    return emitter.either(isNarrowMember, inRange(c, members.wide[0], members.wide[1]));
  }
  if (CharacterClass others = ~members; others.wide.size() == 2)
    return emitter.invert(contains(others, c, characters));
  return inTwoLevelTable(members, c);
}

Node *CharacterTests::scan(const Filter &members, Node *address, int32_t offset) {
  using enum ir::ByteScan::Units;
  Filter bytes = members;
  if (isWide && members.has(Filter::kWide))
    bytes.add(ByteSet::kLast);
  return scanBytes(bytes, address, offset, isWide ? Saturated : Bytes);
}

Node *CharacterTests::scan(const Probe &probe, Node *address) {
  return isWide && probe.filter.has(Filter::kWide) && probe.lowBytes.size() <= kMaxLowBytes
             ? scanBytes(probe.lowBytes, address, probe.offset, ir::ByteScan::Units::Truncated)
             : scan(probe.filter, address, probe.offset);
}

Node *CharacterTests::scanBytes(Filter bytes, Node *address, int32_t offset,
                                ir::ByteScan::Units units) {
  const Filter all = Filter::between(0, Filter::kWide);
  const Filter upperHalf = Filter::between(kAsciiEnd, Filter::kWide);
  bytes = bytes & all;
  bool inverts = (bytes & upperHalf) == upperHalf;
  if (inverts)
    bytes = ~bytes & all;

  // A place that no member takes holds a byte that would be looked up elsewhere.
  std::array<uint8_t, ByteSet::kBlockSize> byLowBits{1};
  uint32_t taken = 0;
  ByteSet rows;
  bytes.forEach([&](uint32_t byte) {
    byLowBits[byte % byLowBits.size()] = byte;
    taken |= 1U << byte % byLowBits.size();
    rows.add(byte);
  });
  using enum ir::ByteScan::Form;
  ir::ByteScan how{.offset = static_cast<int16_t>(isWide ? offset * 2 : offset), .units = units};
  how.form = bytes.overlaps(upperHalf)                                     ? Any
             : static_cast<uint32_t>(std::popcount(taken)) == bytes.size() ? Sparse
                                                                           : Ascii;
  how.table = how.form == Sparse ? addTable<uint8_t>(byLowBits) : addTable<ByteSet>({&rows, 1});
  Node *mask = emitter.emit(ir::Op::ScanBytes, {address, tablesAddress}, how.encode());
  return inverts ? emitter.emit(ir::Op::Xor, {mask, emitter.integer(UINT16_MAX)}) : mask;
}

} // namespace kiln::regexp

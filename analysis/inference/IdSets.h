//===- IdSets.h - Interned sets of small numbers --------------------------===//
#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

namespace kiln::inference {

/// Equal sets have equal ids, and 0 is the empty set.
using IdSet = uint32_t;

constexpr uint64_t pairKey(uint32_t first, uint32_t second) {
  return uint64_t{first} << 32 | second;
}

constexpr uint64_t mixHash(uint64_t hash, uint64_t part) {
  auto scramble = [](uint64_t bits) {
    bits = (bits + 0xD1B54A32D192ED03) * 0x9E3779B97F4A7C15;
    return bits ^ bits >> 29;
  };
  return scramble(scramble(hash) ^ part);
}

class IdSets {
public:
  IdSets() { intern({}); }

  /// `members` is sorted, with no repeats.
  IdSet intern(std::vector<uint32_t> members);
  IdSet unite(IdSet a, IdSet b);
  /// Sorted, and valid as long as this table.
  std::span<const uint32_t> operator[](IdSet set) const { return sets[set]; }

private:
  struct Hash {
    size_t operator()(const std::vector<uint32_t> &members) const;
  };

  std::unordered_map<std::vector<uint32_t>, IdSet, Hash> ids;
  std::vector<std::span<const uint32_t>> sets;
  std::unordered_map<uint64_t, IdSet> unions;
};

} // namespace kiln::inference

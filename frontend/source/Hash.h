//===- Hash.h - Hashes that differ from one process to the next -----------===//
//
// Whoever chooses a program's keys cannot tell which of them collide. Nothing that is
// saved or that a program can see may depend on a hash.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace kiln {

struct HashSeed {
  uint64_t word;
  uint64_t text;
  uint64_t state;
};
/// Set before `main`.
extern const HashSeed kHashSeed;

// The seed of these two only flips bits, so neighbouring keys stay as evenly spread as their
// multipliers make them, and no seed is unlucky.

/// For words in which only the low 32 bits can be chosen.
inline uint32_t hashLowWord(uint64_t bits) {
  return (bits ^ kHashSeed.word) * 0x9E3779B97F4A7C15 >> 32;
}
inline uint32_t hashWord(uint64_t bits) {
  bits ^= kHashSeed.word;
  return (bits * 0x9E3779B97F4A7C15 + (bits >> 32) * 0xD1B54A32D192ED03) >> 32;
}

/// Never 0, and the same for equal text in Latin-1 and UTF-16.
uint32_t hashString(std::string_view text);
uint32_t hashString(std::u16string_view text);

/// For the standard containers.
struct SeededHash {
  size_t operator()(uint64_t bits) const { return hashWord(bits); }
  size_t operator()(std::string_view text) const { return hashString(text); }
  size_t operator()(std::u16string_view text) const { return hashString(text); }
};

} // namespace kiln

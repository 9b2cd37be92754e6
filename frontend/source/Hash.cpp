//===- Hash.cpp - The seed, and the hash of text --------------------------===//

#include "frontend/source/Hash.h"

#include <cstring>
#include <sys/auxv.h>

namespace kiln {
namespace {

/// Both halves of the product: with a secret in each factor, no change to one word of a text is
/// sure to be undone by a change to another.
uint64_t foldedProduct(uint64_t a, uint64_t b) {
  auto product = static_cast<unsigned __int128>(a) * b;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

/// The kernel leaves 16 random bytes on every new stack, so this takes no system call. The C
/// library guards the stack with the same bytes, which is why they are only used mixed.
HashSeed drawSeed() noexcept {
  uint64_t random[2];
  std::memcpy(random, reinterpret_cast<const void *>(getauxval(AT_RANDOM)), sizeof(random));
  auto draw = [&](uint64_t salt) { return foldedProduct(random[0] + salt, random[1] - salt); };
  return {draw(0x243F6A8885A308D3), draw(0x13198A2E03707344), draw(0xA4093822299F31D0)};
}

/// `Count` characters that each fit in a byte.
template <size_t Count, typename Char> uint64_t packed(const Char *text) {
  uint8_t bytes[Count];
  for (size_t i = 0; i < Count; ++i)
    bytes[i] = static_cast<uint8_t>(text[i]);
  uint64_t word = 0;
  std::memcpy(&word, bytes, Count);
  return word;
}

/// The last words overlap those before them, so that no character is read by itself.
template <typename Char> uint32_t hashBytes(const Char *text, size_t size, uint64_t state) {
  const Char *end = text + size;
  auto absorb = [&](uint64_t first, uint64_t second) {
    state = foldedProduct(first ^ kHashSeed.text, second ^ state);
  };
  if (size > 8) {
    for (; end - text > 16; text += 16)
      absorb(packed<8>(text), packed<8>(text + 8));
    absorb(packed<8>(size > 16 ? end - 16 : text), packed<8>(end - 8));
  } else if (size >= 4) {
    absorb(packed<4>(text), packed<4>(end - 4));
  } else if (size > 0) {
    absorb(packed<1>(text) | packed<1>(text + size / 2) << 8, packed<1>(end - 1));
  }
  auto hash = static_cast<uint32_t>(foldedProduct(state ^ size, 0x9E3779B97F4A7C15));
  return hash != 0 ? hash : 1;
}

} // namespace

const HashSeed kHashSeed = drawSeed();

uint32_t hashString(std::string_view text) {
  return hashBytes(text.data(), text.size(), kHashSeed.state);
}

uint32_t hashString(std::u16string_view text) {
  char16_t allBits = 0;
  for (char16_t unit : text)
    allBits |= unit;
  if (allBits <= 0xFF)
    return hashBytes(text.data(), text.size(), kHashSeed.state);
  return hashBytes(reinterpret_cast<const char *>(text.data()), 2 * text.size(), kHashSeed.word);
}

} // namespace kiln

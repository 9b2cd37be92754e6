//===- DigitBlocks.cpp - Base64 and hex, a block of digits at a time ------===//

#include "runtime/builtins/binary/DigitBlocks.h"

#include "runtime/core/string/VectorWidths.h"

#include <algorithm>

namespace kiln {
namespace {

/// By the low four bits of a character: a bit for each value of its high four that is no digit.
constexpr NibbleTable nonDigitsOf(std::initializer_list<std::string_view> alphabets) {
  NibbleTable table{};
  table.fill(0xFF);
  for (std::string_view alphabet : alphabets)
    for (char c : alphabet)
      table[c & 0xF] &= ~(1 << (c >> 4));
  return table;
}

/// What to add to a character of base64: by its high four bits, or for a sign by its low four.
constexpr NibbleTable kDigitOffsets = [] {
  NibbleTable offsets{};
  for (std::string_view digits : kBase64Alphabets)
    for (int digit = 0; char c : digits)
      offsets[c == '_' ? 0 : c < '0' ? c & 0xF : c >> 4] = digit++ - c;
  return offsets;
}();

} // namespace
} // namespace kiln

#define KILN_VECTOR_SOURCE "runtime/builtins/binary/DigitBlocks.def"
#include "runtime/core/string/EachVectorWidth.def"

namespace kiln {

size_t encodeBase64Blocks(std::span<const uint8_t> bytes, std::string_view alphabet, uint8_t *out) {
  // What to add to a digit: for the capitals, the small letters, and then each of the rest.
  static constexpr auto kOffsets = [] {
    std::array<NibbleTable, std::size(kBase64Alphabets)> tables{};
    for (size_t i = 0; i < tables.size(); ++i) {
      tables[i] = {'A', 'a' - 26};
      for (size_t digit = 52; digit < 64; ++digit)
        tables[i][digit - 50] = kBase64Alphabets[i][digit] - digit;
    }
    return tables;
  }();
  const NibbleTable &offsets = kOffsets[alphabet.back() == kBase64Alphabets[1].back()];
  size_t done = 0;
  withWideThenNarrowVectors(
      bytes.size(), [&](auto width) { done = encodeGroups(width, bytes, offsets, out, done); });
  return 3 * done;
}

size_t decodeBase64Blocks(std::span<const uint8_t> text, Base64Alphabet alphabet,
                          std::span<uint8_t> out) {
  static constexpr NibbleTable kNonDigits[] = {
      nonDigitsOf({kBase64Alphabets[0]}), nonDigitsOf({kBase64Alphabets[1]}),
      nonDigitsOf({kBase64Alphabets[0], kBase64Alphabets[1]})};
  size_t count = std::min(text.size() / 4, out.size() / 3);
  size_t done = 0;
  withWideThenNarrowVectors(text.size(), [&](auto width) {
    done = decodeGroups(width, text.data(), count, kNonDigits[static_cast<int>(alphabet)],
                        out.data(), done);
  });
  return 4 * done;
}

size_t encodeHexBlocks(std::span<const uint8_t> bytes, uint8_t *out) {
  size_t done = 0;
  withWideThenNarrowVectors(bytes.size(),
                            [&](auto width) { done = encodeHexPairs(width, bytes, out, done); });
  return done;
}

size_t decodeHexBlocks(std::span<const uint8_t> text, std::span<uint8_t> out) {
  size_t count = std::min(text.size() / 2, out.size());
  size_t done = 0;
  withWideThenNarrowVectors(text.size(), [&](auto width) {
    done = decodeHexPairs(width, text.data(), count, out.data(), done);
  });
  return 2 * done;
}

} // namespace kiln

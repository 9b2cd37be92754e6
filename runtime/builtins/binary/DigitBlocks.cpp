//===- DigitBlocks.cpp - Base64 and hex, sixteen characters at a time -----===//

#include "runtime/builtins/binary/DigitBlocks.h"

#include "runtime/core/string/ByteVector.h"

#include <algorithm>

namespace kiln {
namespace {

using NibbleTable = std::array<uint8_t, 16>;

/// By the low four bits of a character: a bit for each value of its high four that is no digit.
constexpr NibbleTable nonDigitsOf(std::initializer_list<std::string_view> alphabets) {
  NibbleTable table{};
  table.fill(0xFF);
  for (std::string_view alphabet : alphabets)
    for (char c : alphabet)
      table[c & 0xF] &= ~(1 << (c >> 4));
  return table;
}

bool hasOnlyDigits(ByteVector chars, ByteVector nonDigits) {
  // No digit is a control character, so that bit stands for all past ASCII too.
  constexpr ByteVector kBitOfRow = {1, 2, 4, 8, 16, 32, 64, 128, 1, 1, 1, 1, 1, 1, 1, 1};
  return _mm_testz_si128(std::bit_cast<__m128i>(pickBytes(nonDigits, chars & 0xF)),
                         std::bit_cast<__m128i>(pickBytes(kBitOfRow, chars >> 4))) != 0;
}

/// Joins the two digits in each pair of bytes, the first being the higher.
__m128i joinPairs(ByteVector digits, int radix) {
  return _mm_maddubs_epi16(std::bit_cast<__m128i>(digits),
                           _mm_set1_epi16(static_cast<int16_t>(0x100 | radix)));
}

} // namespace

size_t encodeBase64Blocks(std::span<const uint8_t> bytes, std::string_view alphabet, uint8_t *out) {
  // What to add to a digit: for the capitals, the small letters, and then each of the rest.
  NibbleTable offsets{'A', 'a' - 26};
  for (size_t digit = 52; digit < alphabet.size(); ++digit)
    offsets[digit - 50] = alphabet[digit] - digit;
  ByteVector offsetOfClass = loadVector(offsets.data());
  size_t done = 0;
  for (; done + sizeof(ByteVector) <= bytes.size(); done += 12, out += 16) {
    // Each group becomes two overlapping big-endian units, which hold two digits each.
    auto units = std::bit_cast<__m128i>(pickBytes(
        loadVector(&bytes[done]), ByteVector{1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10}));
    auto digits = std::bit_cast<ByteVector>(
        _mm_mulhi_epu16(units & _mm_set1_epi32(0x0FC0FC00), _mm_set1_epi32(0x04000040)) |
        _mm_mullo_epi16(units & _mm_set1_epi32(0x003F03F0), _mm_set1_epi32(0x01000010)));
    ByteVector classes = __builtin_elementwise_sub_sat(digits, ByteVector{} + 51) -
                         std::bit_cast<ByteVector>(
                             _mm_cmpgt_epi8(std::bit_cast<__m128i>(digits), _mm_set1_epi8(25)));
    storeVector(out, digits + pickBytes(offsetOfClass, classes));
  }
  return done;
}

size_t decodeBase64Blocks(std::span<const uint8_t> text, Base64Alphabet alphabet,
                          std::span<uint8_t> out) {
  static constexpr NibbleTable kNonDigits[] = {
      nonDigitsOf({kBase64Alphabets[0]}), nonDigitsOf({kBase64Alphabets[1]}),
      nonDigitsOf({kBase64Alphabets[0], kBase64Alphabets[1]})};
  // What to add to a character: by its high four bits, or for a sign by its low four.
  static constexpr NibbleTable kOffsets = [] {
    NibbleTable offsets{};
    for (std::string_view digits : kBase64Alphabets)
      for (int digit = 0; char c : digits)
        offsets[c == '_' ? 0 : c < '0' ? c & 0xF : c >> 4] = digit++ - c;
    return offsets;
  }();
  ByteVector nonDigits = loadVector(kNonDigits[static_cast<int>(alphabet)].data());
  size_t count = std::min(text.size() / 16, out.size() / 12);
  for (size_t block = 0; block < count; ++block) {
    ByteVector chars = loadVector(&text[block * 16]);
    if (!hasOnlyDigits(chars, nonDigits))
      return block * 16;
    ByteVector classes = chars == '_' ? ByteVector{} : chars >> 4 == 2 ? chars : chars >> 4;
    ByteVector digits = chars + pickBytes(loadVector(kOffsets.data()), classes);
    __m128i groups = _mm_madd_epi16(joinPairs(digits, 64), _mm_set1_epi32(0x00011000));
    ByteVector bytes = pickBytes(groups, ByteVector{2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12});
    std::memcpy(&out[block * 12], &bytes, 12);
  }
  return count * 16;
}

size_t encodeHexBlocks(std::span<const uint8_t> bytes, uint8_t *out) {
  ByteVector digits = loadVector("0123456789abcdef");
  size_t done = 0;
  for (; done + sizeof(ByteVector) <= bytes.size(); done += sizeof(ByteVector)) {
    ByteVector block = loadVector(&bytes[done]);
    ByteVector high = pickBytes(digits, block >> 4);
    ByteVector low = pickBytes(digits, block & 0xF);
    storeVector(out + 2 * done, zipLow(high, low));
    storeVector(out + 2 * done + sizeof(ByteVector), zipHigh(high, low));
  }
  return done;
}

size_t decodeHexBlocks(std::span<const uint8_t> text, std::span<uint8_t> out) {
  static constexpr NibbleTable kNonDigits = nonDigitsOf({"0123456789abcdefABCDEF"});
  size_t count = std::min(text.size() / 16, out.size() / 8);
  for (size_t block = 0; block < count; ++block) {
    ByteVector chars = loadVector(&text[block * 16]);
    if (!hasOnlyDigits(chars, loadVector(kNonDigits.data())))
      return block * 16;
    constexpr ByteVector kOffsetOfRow = {0, 0, 0, 0, 9, 0, 9};
    __m128i units = joinPairs((chars & 0xF) + pickBytes(kOffsetOfRow, chars >> 4), 16);
    _mm_storeu_si64(&out[block * 8], _mm_packus_epi16(units, units));
  }
  return count * 16;
}

} // namespace kiln

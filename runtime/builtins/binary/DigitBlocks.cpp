//===- DigitBlocks.cpp - Base64 and hex, a block of digits at a time ------===//

#include "runtime/builtins/binary/DigitBlocks.h"

#include "runtime/core/string/ByteVector.h"

#include <algorithm>
#include <immintrin.h>

// The C library has already asked the processor for its features, which is slow in a virtual
// machine.
#define _Bool bool // NOLINT: its header is written for C.
#include <sys/platform/x86.h>
#undef _Bool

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

/// No digit is a control character, so that bit stands for all past ASCII too.
constexpr NibbleTable kBitOfRow = {1, 2, 4, 8, 16, 32, 64, 128, 1, 1, 1, 1, 1, 1, 1, 1};

bool hasOnlyDigits(ByteVector chars, ByteVector nonDigits) {
  return _mm_testz_si128(std::bit_cast<__m128i>(pickBytes(nonDigits, chars & 0xF)),
                         std::bit_cast<__m128i>(pickBytes(kBitOfRow, chars >> 4))) != 0;
}

/// Joins the two digits in each pair of bytes, the first being the higher.
__m128i joinPairs(ByteVector digits, int radix) {
  return _mm_maddubs_epi16(std::bit_cast<__m128i>(digits),
                           _mm_set1_epi16(static_cast<int16_t>(0x100 | radix)));
}

// Base64 is worth AVX2, where shuffles work on each half of a vector.
#pragma clang attribute push([[gnu::target("avx2")]], apply_to = function)

using WideVector [[gnu::vector_size(32)]] = uint8_t;

__m256i bitsOf(WideVector vector) { return __builtin_bit_cast(__m256i, vector); }
WideVector asWide(__m256i bits) { return __builtin_bit_cast(WideVector, bits); }
WideVector twice(const NibbleTable &table) {
  return asWide(_mm256_broadcastsi128_si256(loadVector<__m128i>(table.data())));
}
WideVector pickInHalves(WideVector table, WideVector positions) {
  return asWide(_mm256_shuffle_epi8(bitsOf(table), bitsOf(positions)));
}

/// Reads 28 bytes, and writes the digits of 24.
void encodeBlock(const uint8_t *bytes, WideVector offsetOfClass, uint8_t *out) {
  // Each group becomes two overlapping big-endian units, which hold two digits each.
  __m256i units = bitsOf(pickInHalves(
      asWide(_mm256_set_m128i(loadVector<__m128i>(bytes + 12), loadVector<__m128i>(bytes))),
      twice({1, 0, 2, 1, 4, 3, 5, 4, 7, 6, 8, 7, 10, 9, 11, 10})));
  __m256i digits =
      _mm256_mulhi_epu16(units & _mm256_set1_epi32(0x0FC0FC00), _mm256_set1_epi32(0x04000040)) |
      _mm256_mullo_epi16(units & _mm256_set1_epi32(0x003F03F0), _mm256_set1_epi32(0x01000010));
  WideVector classes = asWide(_mm256_subs_epu8(digits, _mm256_set1_epi8(51))) -
                       asWide(_mm256_cmpgt_epi8(digits, _mm256_set1_epi8(25)));
  WideVector chars = asWide(digits) + pickInHalves(offsetOfClass, classes);
  std::memcpy(out, &chars, sizeof chars);
}

size_t encodeWideBlocks(std::span<const uint8_t> bytes, const NibbleTable &offsets, uint8_t *out) {
  constexpr size_t kRead = 28;
  if (bytes.size() < kRead)
    return 0;
  WideVector offsetOfClass = twice(offsets);
  // The last block overlaps the one before.
  size_t lastGroup = (bytes.size() - kRead) / 3;
  for (size_t group = 0; group < lastGroup; group += 8)
    encodeBlock(&bytes[3 * group], offsetOfClass, out + 4 * group);
  encodeBlock(&bytes[3 * lastGroup], offsetOfClass, out + 4 * lastGroup);
  return 3 * (lastGroup + 8);
}

/// Writes 24 bytes for 32 digits, or nothing if any character is no digit.
bool tryDecodeBlock(const uint8_t *text, WideVector nonDigits, WideVector offsets, uint8_t *out) {
  WideVector chars;
  std::memcpy(&chars, text, sizeof chars);
  if (_mm256_testz_si256(bitsOf(pickInHalves(nonDigits, chars & 0xF)),
                         bitsOf(pickInHalves(twice(kBitOfRow), chars >> 4))) == 0)
    return false;
  WideVector classes = chars == '_' ? WideVector{} : chars >> 4 == 2 ? chars : chars >> 4;
  __m256i pairs = _mm256_maddubs_epi16(bitsOf(chars + pickInHalves(offsets, classes)),
                                       _mm256_set1_epi16(0x140));
  __m256i groups = _mm256_madd_epi16(pairs, _mm256_set1_epi32(0x00011000));
  __m256i bytes = _mm256_permutevar8x32_epi32(
      bitsOf(pickInHalves(asWide(groups), twice({2, 1, 0, 6, 5, 4, 10, 9, 8, 14, 13, 12}))),
      _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 7, 7));
  std::memcpy(out, &bytes, 24);
  return true;
}

size_t decodeWideBlocks(const uint8_t *text, size_t groupCount, const NibbleTable &nonDigitTable,
                        const NibbleTable &offsetTable, uint8_t *out) {
  WideVector nonDigits = twice(nonDigitTable);
  WideVector offsets = twice(offsetTable);
  size_t done = 0;
  for (; done + 8 <= groupCount; done += 8)
    if (!tryDecodeBlock(text + 4 * done, nonDigits, offsets, out + 3 * done))
      return 4 * done;
  size_t last = groupCount - 8;
  return 4 * (done != 0 && tryDecodeBlock(text + 4 * last, nonDigits, offsets, out + 3 * last)
                  ? groupCount
                  : done);
}

#pragma clang attribute pop

} // namespace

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
  return CPU_FEATURE_ACTIVE(AVX2)
             ? encodeWideBlocks(bytes, kOffsets[alphabet.back() == kBase64Alphabets[1].back()], out)
             : 0;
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
  if (!CPU_FEATURE_ACTIVE(AVX2))
    return 0;
  return decodeWideBlocks(text.data(), std::min(text.size() / 4, out.size() / 3),
                          kNonDigits[static_cast<int>(alphabet)], kOffsets, out.data());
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

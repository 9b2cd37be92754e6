//===- Utf8.cpp - Strings to and from UTF-8 -------------------------------===//
//
// The size of the result is counted first, so that it is written once and in place. A
// block of sixteen bytes is converted without a branch on its characters: each gets
// every byte that it might need, and a shuffle then drops the unused ones.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/string/Utf8.h"

#include "frontend/source/Unicode.h"
#include "runtime/core/string/Atoms.h"
#include "runtime/core/string/ByteVector.h"

#include <algorithm>
#include <memory>
#include <unicode/ustring.h>
#include <unicode/utf8.h>

namespace kiln {
namespace {

/// For each set of eight bits, the positions of those that are set, a byte each.
constexpr auto kPositionsOfBits = [] {
  std::array<uint64_t, 256> table{};
  for (uint32_t bits = 0; bits < table.size(); ++bits)
    for (int position = 7; position >= 0; --position)
      if (bits >> position & 1)
        table[bits] = table[bits] << 8 | position;
  return table;
}();

/// Closes up the bytes of one half of `bytes` that have their bit in `kept`.
template <int Half, typename Vector> ByteVector closeUp(Vector bytes, uint32_t kept) {
  auto positions = std::bit_cast<ByteVector>(
      _mm_cvtsi64_si128(static_cast<int64_t>(kPositionsOfBits[kept >> 8 * Half & 0xFF])));
  return pickBytes(bytes, positions + 8 * Half);
}

/// Needs room for all sixteen.
template <typename Vector> uint8_t *storeKept(uint8_t *out, Vector bytes, uint32_t kept) {
  ByteVector low = closeUp<0>(bytes, kept);
  ByteVector high = closeUp<1>(bytes, kept);
  std::memcpy(out, &low, 8);
  std::memcpy(out + std::popcount(kept & 0xFF), &high, 8);
  return out + std::popcount(kept);
}

/// Adds up `weight`, which is at most 3, in lanes as narrow as the characters.
template <typename Char, typename Weight>
size_t sumOver(std::span<const Char> chars, Weight weight) {
  using Vector = std::conditional_t<sizeof(Char) == 1, ByteVector, UnitVector>;
  constexpr size_t kLanes = sizeof(Vector) / sizeof(Char);
  constexpr size_t kRoundsPerSum = 64;
  size_t sum = 0;
  while (chars.size() >= kLanes) {
    size_t count = std::min(chars.size() / kLanes, kRoundsPerSum) * kLanes;
    Vector sums{};
    for (size_t i = 0; i < count; i += kLanes)
      sums += weight(loadVector<Vector>(&chars[i]));
    __m128i halves = _mm_sad_epu8(std::bit_cast<__m128i>(sums), _mm_setzero_si128());
    sum += halves[0] + halves[1];
    chars = chars.subspan(count);
  }
  for (Char c : chars)
    sum += weight(c);
  return sum;
}

/// 1 where the character, or each lane of them, is at least `Limit`.
template <int Limit, typename Chars> Chars reaches(Chars chars) { return (chars >= Limit) & 1; }

uint8_t largestOf(std::span<const uint8_t> bytes) {
  if (bytes.size() < sizeof(ByteVector))
    return bytes.empty() ? 0 : std::ranges::max(bytes);
  ByteVector largest = loadVector(&bytes[bytes.size() - sizeof(ByteVector)]);
  for (size_t i = 0; i + sizeof(ByteVector) < bytes.size(); i += sizeof(ByteVector))
    largest = __builtin_elementwise_max(largest, loadVector(&bytes[i]));
  return __builtin_reduce_max(largest);
}

std::span<const uint8_t> asBytes(std::string_view text) {
  return {reinterpret_cast<const uint8_t *>(text.data()), text.size()};
}

//===----------------------------------------------------------------------===//
// Encoding
//===----------------------------------------------------------------------===//

/// The most that one block writes, whatever it keeps.
constexpr ptrdiff_t kRoomForEncoding = 32;

void encodeLatin1(std::span<const Latin1Char> chars, uint8_t *out, const uint8_t *end) {
  // With so much to write, there are sixteen characters left.
  for (; end - out >= kRoomForEncoding; chars = chars.subspan(16)) {
    ByteVector block = loadVector(chars.data());
    if (topBitsOf(block) == 0) {
      storeVector(out, block);
      out += sizeof block;
      continue;
    }
    ByteVector leads = block >= 0x80 ? block >> 6 | 0xC0 : block;
    ByteVector trails = block & 0xBF;
    for (ByteVector pairs : {zipLow(leads, trails), zipHigh(leads, trails)})
      out = storeKept(out, pairs, topBitsOf(pairs) | 0x5555);
  }
  for (Latin1Char c : chars) {
    if (c >= 0x80)
      *out++ = 0xC0 | c >> 6;
    *out++ = c >= 0x80 ? c & 0xBF : c;
  }
}

/// None of `units` is a surrogate.
uint8_t *encodeUnits(UnitVector units, uint8_t *out) {
  UnitVector last = (units & 0x3F) | 0x80;
  UnitVector firstTwo = units < 0x80 ? units : units >> 6 | 0xC0 | last << 8;
  if (topBitsOf(units >= 0x800) == 0)
    return storeKept(out, firstTwo, topBitsOf(firstTwo) | 0x5555);
  firstTwo = units < 0x800 ? firstTwo : units >> 12 | 0x80E0 | (units << 2 & 0x3F00);
  UnitVector third = units < 0x800 ? UnitVector{} : last;
  for (UnitVector fours : {__builtin_shufflevector(firstTwo, third, 0, 8, 1, 9, 2, 10, 3, 11),
                           __builtin_shufflevector(firstTwo, third, 4, 12, 5, 13, 6, 14, 7, 15)})
    out = storeKept(out, fours, topBitsOf(fours) | 0x1111);
  return out;
}

void encodeUtf16(std::span<const char16_t> units, uint8_t *out, const uint8_t *end) {
  constexpr size_t kBlock = 8;
  for (size_t i = 0; i < units.size();) {
    if (end - out >= kRoomForEncoding) {
      auto block = loadVector<UnitVector>(&units[i]);
      if (topBitsOf((block & 0xF800) == 0xD800) == 0) {
        out = encodeUnits(block, out);
        i += kBlock;
        continue;
      }
    }
    for (size_t stop = std::min(i + kBlock, units.size()); i < stop;) {
      UChar32 c = 0;
      size_t size = 0;
      U16_NEXT_OR_FFFD(units, i, units.size(), c);
      U8_APPEND_UNSAFE(out, size, c);
      out += size;
    }
  }
}

//===----------------------------------------------------------------------===//
// Decoding
//===----------------------------------------------------------------------===//

/// Writes the characters that start in sixteen bytes, and are at most three bytes long. `pending`
/// has a bit for each byte that belongs to a character of the block before. Gives null, and leaves
/// `pending` alone, if there is anything else.
template <typename Char> Char *decodeBlock(const uint8_t *in, Char *out, uint32_t &pending) {
  ByteVector first = loadVector(in);
  ByteVector second = loadVector(in + 1);
  uint32_t trails = topBitsOf((first & 0xC0) == 0x80);
  uint32_t expected = pending | topBitsOf(first >= 0xC0) << 1;
  auto isBad = (first & 0xFE) == 0xC0;
  ByteVector low = first >= 0x80 ? first << 6 | (second & 0x3F) : first;
  ByteVector high{};
  if constexpr (sizeof(Char) == 2) {
    auto isLong = first >= 0xE0;
    expected |= topBitsOf(isLong) << 2;
    low = isLong ? second << 6 | (loadVector(in + 2) & 0x3F) : low;
    high = isLong ? first << 4 | (second >> 2 & 0xF) : first >= 0x80 ? first >> 2 & 7 : high;
    isBad |= (first >= 0xF0) | (isLong & ((high < 8) | ((high & 0xF8) == 0xD8)));
  }
  if ((topBitsOf(isBad) | ((expected ^ trails) & 0xFFFF)) != 0)
    return nullptr;
  pending = expected >> 16;
  uint32_t kept = trails ^ 0xFFFF;
  if constexpr (sizeof(Char) == 1) {
    return storeKept(out, low, kept);
  } else {
    storeVector(out, zipLow(closeUp<0>(low, kept), closeUp<0>(high, kept)));
    storeVector(out + std::popcount(kept & 0xFF),
                zipLow(closeUp<1>(low, kept), closeUp<1>(high, kept)));
    return out + std::popcount(kept);
  }
}

/// Goes as far as whole blocks do, and stops between two characters.
template <typename Char>
void decodeBlocks(const uint8_t *&in, const uint8_t *inEnd, Char *&out, const Char *outEnd) {
  constexpr ptrdiff_t kBlock = sizeof(ByteVector);
  uint32_t pending = 0;
  for (; outEnd - out >= kBlock && inEnd - in >= kBlock + 2; in += sizeof(ByteVector)) {
    if (ByteVector block = loadVector(in); (topBitsOf(block) | pending) == 0) {
      storeVector(out, sizeof(Char) == 1 ? block : zipLow(block, ByteVector{}));
      if constexpr (sizeof(Char) == 2)
        storeVector(out + 8, zipHigh(block, ByteVector{}));
      out += sizeof block;
    } else if (Char *next = decodeBlock(in, out, pending)) {
      out = next;
    } else {
      break;
    }
  }
  // The end of the last character has not been checked.
  if (pending != 0) {
    --out;
    in -= U8_IS_TRAIL(in[-1]) ? 2 : 1;
  }
}

/// Null if the bytes are ill-formed. `length` counts a unit for each byte that starts a character.
template <typename Char>
String *decodeWellFormed(Runtime &rt, std::span<const uint8_t> bytes, size_t length) {
  Char *out = nullptr;
  String *string = String::allocate(rt, length, out);
  const Char *end = out + length;
  for (size_t i = 0; i < bytes.size();) {
    const uint8_t *in = &bytes[i];
    decodeBlocks(in, bytes.data() + bytes.size(), out, end);
    i = in - bytes.data();
    for (size_t stop = std::min(i + sizeof(ByteVector), bytes.size()); i < stop;) {
      UChar32 c = 0;
      U8_NEXT(bytes.data(), i, bytes.size(), c); // NOLINT(bugprone-inc-dec-in-conditions)
      if (c < 0)
        return nullptr;
      if (c > 0xFFFF)
        *out++ = leadSurrogateOf(c);
      *out++ = c > 0xFFFF ? trailSurrogateOf(c) : c;
    }
  }
  return string;
}

String *decodeWithReplacements(Runtime &rt, std::string_view text) {
  // No character has more code units than bytes.
  auto units = std::make_unique_for_overwrite<char16_t[]>(text.size());
  int32_t length = 0;
  UErrorCode status = U_ZERO_ERROR;
  u_strFromUTF8WithSub(units.get(), text.size(), &length, text.data(), text.size(),
                       unicode::kReplacement, nullptr, &status);
  return String::fromUtf16(rt, std::u16string_view(units.get(), length));
}

} // namespace

bool isAscii(std::string_view bytes) {
  constexpr size_t kStride = 4 * sizeof(ByteVector);
  for (; bytes.size() >= kStride; bytes.remove_prefix(kStride))
    if (topBitsOf(loadVector(&bytes[0]) | loadVector(&bytes[16]) | loadVector(&bytes[32]) |
                  loadVector(&bytes[48])) != 0)
      return false;
  return largestOf(asBytes(bytes)) < 0x80;
}

size_t utf8SizeOf(const String *string) {
  if (!string->isTwoByte())
    return string->length +
           sumOver(asBytes(string->latin1()), [](auto chars) { return reaches<0x80>(chars); });
  std::span units(string->utf16Chars(), string->length);
  size_t size = units.size() + sumOver(units, [](auto chars) {
                  return reaches<0x80>(chars) + reaches<0x800>(chars);
                });
  uint32_t pairs = 0;
  for (size_t i = 1; i < units.size(); ++i)
    pairs += static_cast<int>(U16_IS_LEAD(units[i - 1])) & static_cast<int>(U16_IS_TRAIL(units[i]));
  return size - 2 * size_t{pairs};
}

void encodeUtf8(const String *string, std::span<uint8_t> out) {
  uint8_t *end = out.data() + out.size();
  if (string->isTwoByte())
    encodeUtf16(string->utf16(), out.data(), end);
  else if (out.size() == string->length)
    std::copy_n(string->latin1Chars(), string->length, out.data());
  else
    encodeLatin1(asBytes(string->latin1()), out.data(), end);
}

String *String::fromUtf8(Runtime &rt, std::string_view text) {
  constexpr uint8_t kLastLatin1Lead = 0xC3;
  if (isAscii(text))
    return fromLatin1(rt, text);
  std::span<const uint8_t> bytes = asBytes(text);
  uint8_t largest = largestOf(bytes);
  size_t length =
      sumOver(bytes, [](auto some) -> decltype(some) { return ((some & 0xC0) != 0x80) & 1; });
  if (largest >= 0xF0)
    length += sumOver(bytes, [](auto some) { return reaches<0xF0>(some); });
  String *string = nullptr;
  if (length > 1 && length <= bytes.size())
    string = largest <= kLastLatin1Lead ? decodeWellFormed<Latin1Char>(rt, bytes, length)
                                        : decodeWellFormed<char16_t>(rt, bytes, length);
  return string ? string : decodeWithReplacements(rt, text);
}

std::string String::toUtf8(Runtime &rt) {
  std::string out;
  appendUtf8To(rt, out);
  return out;
}

void String::appendUtf8To(Runtime &rt, std::string &out) {
  if (isNarrowAscii(flatten(rt))) {
    out += latin1();
    return;
  }
  size_t start = out.size();
  out.resize(start + utf8SizeOf(this));
  encodeUtf8(this, std::span(reinterpret_cast<uint8_t *>(out.data()), out.size()).subspan(start));
}

} // namespace kiln

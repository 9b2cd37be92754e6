//===- BigIntText.cpp - BigInts to and from text --------------------------===//
//
// libtommath converts one character at a time. Here a number is split in halves by powers of
// the radix, down to chunks that fit one digit.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/bigint/BigIntDigits.h"
#include "runtime/core/state/Code.h"
#include "runtime/core/string/AtomTable.h"
#include "runtime/core/value/NumberConversion.h"
#include "runtime/core/vm/Errors.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <deque>

namespace kiln {
namespace {

/// A chunk of level k has `chunkLength << k` characters.
class Radix {
public:
  explicit Radix(int radix) : radix(radix) {
    for (; chunkLimit <= MP_MASK / radix; chunkLimit *= radix)
      ++chunkLength;
  }

  size_t lengthOf(size_t level) const { return chunkLength << level; }
  size_t levelFor(size_t length) const { return std::bit_width((length - 1) / chunkLength); }

  /// Writes the magnitude of `value` as a chunk of `level`, over zeros.
  void write(const mp_int &value, size_t level, char *out) {
    if (mp_iszero(&value))
      return;
    if (level == 0) {
      char text[64];
      char *end = std::to_chars(text, std::end(text), value.dp[0], radix).ptr;
      std::copy_backward(text, end, out + chunkLength);
      return;
    }
    Digits high;
    Digits low;
    const mp_int &divisor = limitOf(level - 1);
    if (std::has_single_bit<unsigned>(radix))
      checked(mp_div_2d(&value, mp_count_bits(&divisor) - 1, &high, &low));
    else
      divideDigits(value, divisor, high, low);
    write(high, level - 1, out);
    write(low, level - 1, out + lengthOf(level - 1));
  }

  /// False if `text`, which is not empty, has anything but digits.
  bool read(std::string_view text, Digits &result) {
    // Halving pays only once the products are long.
    constexpr size_t kMaxChunksInTurn = 16;
    if (text.size() <= kMaxChunksInTurn * chunkLength) {
      mp_zero(&result);
      for (size_t length = (text.size() - 1) % chunkLength + 1; !text.empty();
           length = chunkLength) {
        uint64_t chunk = 0;
        std::string_view part = text.substr(0, length);
        if (std::from_chars(part.begin(), part.end(), chunk, radix).ptr != part.end())
          return false;
        checked(mp_mul_d(&result, chunkLimit, &result));
        checked(mp_add_d(&result, chunk, &result));
        text.remove_prefix(length);
      }
      return true;
    }
    size_t level = levelFor(text.size()) - 1;
    size_t split = text.size() - lengthOf(level);
    Digits low;
    if (!read(text.substr(0, split), result) || !read(text.substr(split), low))
      return false;
    checked(mp_mul(&result, &limitOf(level), &result));
    checked(mp_add(&result, &low, &result));
    return true;
  }

private:
  /// One more than the largest chunk of `level`.
  const mp_int &limitOf(size_t level) {
    if (limits.empty())
      mp_set(&limits.emplace_back(), chunkLimit);
    while (limits.size() <= level) {
      const Digits &last = limits.back();
      checked(mp_sqr(&last, &limits.emplace_back()));
    }
    return limits[level];
  }

  int radix;
  size_t chunkLength = 0;
  uint64_t chunkLimit = 1;
  std::deque<Digits> limits;
};

} // namespace

String *BigInt::toString(Runtime &rt, int radix) const {
  if (digits().size() <= 1) {
    char text[64];
    char *end = std::to_chars(text, std::end(text), static_cast<int64_t>(lowBits()), radix).ptr;
    return String::fromLatin1(rt, {text, end});
  }
  if (digits().size() == 2 && radix == 10) {
    // The quotient fits a word.
    constexpr uint64_t kChunk = 1000000000000000000;
    unsigned __int128 magnitude =
        static_cast<unsigned __int128>(digits()[1]) << MP_DIGIT_BIT | digits()[0];
    char text[48] = "-";
    char *middle = std::to_chars(text + isNegative(), std::end(text),
                                 static_cast<uint64_t>(magnitude / kChunk))
                       .ptr -
                   1;
    char last = *middle;
    char *end =
        std::to_chars(middle, std::end(text), static_cast<uint64_t>(magnitude % kChunk) + kChunk)
            .ptr;
    *middle = last;
    return String::fromLatin1(rt, {text, end});
  }
  DigitView view(this);
  Radix converter(radix);
  size_t level =
      converter.levelFor(static_cast<size_t>(mp_count_bits(&view) / std::log2(radix)) + 2);
  std::string text(1 + converter.lengthOf(level), '0');
  converter.write(view, level, text.data() + 1);
  size_t start = text.find_first_not_of('0');
  if (isNegative())
    text[--start] = '-';
  if (text.size() - start > String::kMaxLength)
    exitOutOfMemory();
  return String::fromLatin1(rt, std::string_view(text).substr(start));
}

BigInt *BigInt::parse(Runtime &rt, String *string) {
  string = trimWhitespace(rt, string);
  if (string->isTwoByte())
    string = String::fromUtf16(rt, string->utf16());
  if (string->isTwoByte() || string->length > kMaxBigIntBits / 8)
    return nullptr;
  std::string_view text = string->latin1();
  if (text.empty())
    return fromInteger(rt, 0);
  int radix = 10;
  bool isNegative = text[0] == '-';
  if (isNegative || text[0] == '+') {
    text.remove_prefix(1);
  } else if (int bitsPerDigit = bitsPerDigitOfPrefix(text)) {
    radix = 1 << bitsPerDigit;
    text.remove_prefix(2);
  }
  constexpr size_t kMaxSmallDigits = 38;
  if (radix == 10 && !text.empty() && text.size() <= kMaxSmallDigits) {
    __int128 small = 0;
    for (char c : text) {
      if (c < '0' || c > '9')
        return nullptr;
      small = small * 10 + (c - '0');
    }
    return fromInteger(rt, isNegative ? -small : small);
  }
  if (int64_t small = 0; !text.empty() && text[0] != '-' && text.size() <= 15 &&
                         std::from_chars(text.begin(), text.end(), small, radix).ptr == text.end())
    return fromInteger(rt, small);
  Digits result;
  if (text.empty() || !Radix(radix).read(text, result))
    return nullptr;
  result.sign = isNegative ? MP_NEG : MP_ZPOS;
  return result.toCell(rt);
}

Result<String *> bigIntToString(Runtime &rt, Value bigInt) {
  return bigInt.as<BigInt>()->toString(rt);
}

Result<Value> bigIntFromLiteral(Runtime &rt, const Unit &unit, String *digits) {
  auto &literals = rt.atoms->bigIntLiterals;
  if (auto known = literals.find(digits); known != literals.end())
    return known->second;
  BigInt *value = BigInt::parse(rt, digits);
  if (!value)
    return throwRangeError(rt, "Maximum BigInt size exceeded");
  unit.keep(value);
  return literals[digits] = value;
}

} // namespace kiln

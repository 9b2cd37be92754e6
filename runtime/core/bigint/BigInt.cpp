//===- BigInt.cpp - Making BigInts, and their arithmetic ------------------===//
//
// Operands of up to 127 bits are worked on as native integers; libtommath does the rest.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/bigint/BigIntDigits.h"
#include "runtime/core/bigint/SmallBigInt.h"
#include "runtime/core/object/TypedArray.h"
#include "runtime/core/vm/Operations.h"

#include <cmath>

namespace kiln {

using namespace small_bigint;
static_assert(kDigitBits == MP_DIGIT_BIT);

namespace {

BigInt *create(Runtime &rt, std::span<const uint64_t> digits, bool isNegative) {
  auto *value = rt.heap.allocateCell<BigInt>(
      Cell::makeHeader(BigInt::kKind, digits.size(), isNegative), digits.size_bytes());
  std::ranges::copy(digits, reinterpret_cast<uint64_t *>(value + 1));
  return value;
}

uint64_t bitCountOf(const BigInt *value) {
  std::span<const uint64_t> digits = value->digits();
  return digits.empty() ? 0 : (digits.size() - 1) * MP_DIGIT_BIT + std::bit_width(digits.back());
}

Thrown throwTooBig(Runtime &rt) { return throwRangeError(rt, "Maximum BigInt size exceeded"); }

Result<Value> finish(Runtime &rt, const Digits &result) {
  if (static_cast<uint32_t>(result.used) > Cell::kMaxIndex)
    return throwTooBig(rt);
  return result.toCell(rt);
}

Result<Value> shift(Runtime &rt, BigInt *value, BigInt *amount, bool isLeft) {
  bool isHuge = bitCountOf(amount) > 31;
  int count = isHuge || amount->isZero() ? 0 : static_cast<int>(amount->digits()[0]);
  if (value->isZero())
    return value;
  DigitView operand(value);
  Digits result;
  if (isLeft != amount->isNegative()) {
    if (isHuge || bitCountOf(value) + count > kMaxBigIntBits)
      return throwTooBig(rt);
    checked(mp_mul_2d(&operand, count, &result));
  } else if (isHuge || static_cast<uint64_t>(count) >= bitCountOf(value)) {
    return BigInt::fromInteger(rt, value->isNegative() ? -1 : 0);
  } else {
    checked(mp_signed_rsh(&operand, count, &result));
  }
  return finish(rt, result);
}

Result<Value> power(Runtime &rt, BigInt *base, BigInt *exponent) {
  if (exponent->isNegative())
    return throwRangeError(rt, "Exponent must be positive");
  if (exponent->isZero())
    return BigInt::fromInteger(rt, 1);
  if (bitCountOf(base) <= 1)
    return base->isNegative() && exponent->lowBits() % 2 == 0 ? BigInt::fromInteger(rt, 1) : base;
  if (bitCountOf(exponent) > 31 || (bitCountOf(base) - 1) * exponent->lowBits() >= kMaxBigIntBits)
    return throwTooBig(rt);
  if (isSmall(base) && smallValueOf(base) == 2)
    return shift(rt, BigInt::fromInteger(rt, 1), exponent, /*isLeft=*/true);
  DigitView operand(base);
  Digits result;
  checked(mp_expt_u32(&operand, exponent->lowBits(), &result));
  return finish(rt, result);
}

/// Up to this many digits in one factor, it pays to write the product straight into its cell.
constexpr size_t kMaxRowCount = 8;

/// Neither is zero.
Result<Value> multiplyByRows(Runtime &rt, const BigInt *lhs, const BigInt *rhs) {
  if (lhs->digits().size() < rhs->digits().size())
    std::swap(lhs, rhs);
  std::span<const uint64_t> row = lhs->digits();
  size_t size = row.size() + rhs->digits().size();
  if (size > Cell::kMaxIndex)
    return throwTooBig(rt);
  auto *product = rt.heap.allocateCell<BigInt>(0, size * sizeof(uint64_t));
  auto *first = reinterpret_cast<uint64_t *>(product + 1);
  for (uint64_t *out = first; uint64_t factor : rhs->digits()) {
    uint64_t carry = 0;
    for (size_t i = 0; i < row.size(); ++i) {
      // Scaled so that the high word of the product is its high digit.
      UInt128 term = UInt128{row[i]} * (factor << (64 - kDigitBits));
      uint64_t low =
          (static_cast<uint64_t>(term) >> (64 - kDigitBits)) + (out != first ? out[i] : 0) + carry;
      out[i] = low & MP_MASK;
      carry = static_cast<uint64_t>(term >> 64) + (low >> kDigitBits);
    }
    out++ [row.size()] = carry;
  }
  product->header = Cell::makeHeader(BigInt::kKind, size - (first[size - 1] == 0),
                                     lhs->isNegative() != rhs->isNegative());
  return product;
}

[[gnu::noinline]] Result<Value> applyToAny(Runtime &rt, Opcode opcode, BigInt *lhs, BigInt *rhs) {
  if (opcode == Opcode::Shr)
    return throwTypeError(rt, "BigInts have no unsigned right shift, use >> instead");
  if ((opcode == Opcode::Div || opcode == Opcode::Mod) && rhs->isZero())
    return throwRangeError(rt, "Division by zero");

  // Masking a product that has just outgrown them is common in hashes.
  if (opcode == Opcode::BitAnd && isSmall(rhs) && !rhs->isNegative())
    return BigInt::fromInteger(rt, smallValueOf(lhs) & smallValueOf(rhs));
  if (opcode == Opcode::Pow)
    return power(rt, lhs, rhs);
  if (opcode == Opcode::Shl || opcode == Opcode::Sar)
    return shift(rt, lhs, rhs, opcode == Opcode::Shl);
  if (opcode == Opcode::Mul && bitCountOf(lhs) + bitCountOf(rhs) > kMaxBigIntBits)
    return throwTooBig(rt);
  if (opcode == Opcode::Mul && !lhs->isZero() && !rhs->isZero() &&
      std::min(lhs->digits().size(), rhs->digits().size()) <= kMaxRowCount)
    return multiplyByRows(rt, lhs, rhs);

  DigitView a(lhs);
  DigitView b(rhs);
  // Kept between calls, since allocating its digits would cost more than most operations.
  static Digits &result = *new Digits;
  static Digits &unused = *new Digits;
  switch (opcode) {
  case Opcode::Add:
    checked(mp_add(&a, &b, &result));
    break;
  case Opcode::Sub:
    checked(mp_sub(&a, &b, &result));
    break;
  case Opcode::Mul:
    checked(mp_mul(&a, &b, &result));
    break;
  case Opcode::Div:
    divideDigits(a, b, result, unused, /*wantsRemainder=*/false);
    break;
  case Opcode::Mod:
    divideDigits(a, b, unused, result);
    break;
  case Opcode::BitAnd:
    checked(mp_and(&a, &b, &result));
    break;
  case Opcode::BitOr:
    checked(mp_or(&a, &b, &result));
    break;
  default:
    assert(opcode == Opcode::BitXor);
    checked(mp_xor(&a, &b, &result));
  }
  return finish(rt, result);
}

} // namespace

Result<Value> applyToBigInts(Runtime &rt, Opcode opcode, BigInt *lhs, BigInt *rhs) {
  BigInt *result = tryApply(rt, opcode, lhs, rhs);
  return result ? result : applyToAny(rt, opcode, lhs, rhs);
}

BigInt *Digits::toCell(Runtime &rt) const {
  return create(rt, {dp, static_cast<size_t>(used)}, used != 0 && sign == MP_NEG);
}

BigInt *BigInt::fromInteger(Runtime &rt, Int128 value) { return createSmall(rt, value); }

BigInt *BigInt::fromDouble(Runtime &rt, double value) {
  if (std::fabs(value) < 0x1p63)
    return fromInteger(rt, static_cast<int64_t>(value));
  int exponent = 0;
  auto significand = static_cast<int64_t>(std::ldexp(std::frexp(value, &exponent), 53));
  return must(applyToBigInts(rt, Opcode::Shl, fromInteger(rt, significand),
                             fromInteger(rt, exponent - 53)))
      .as<BigInt>();
}

uint64_t BigInt::lowBits() const { return static_cast<uint64_t>(smallValueOf(this)); }

double BigInt::toDouble() const {
  if (digits().size() <= 1)
    return static_cast<double>(static_cast<int64_t>(lowBits()));
  if (isSmall(this))
    return static_cast<double>(smallValueOf(this));
  // The top two digits hold more bits than a double. The rest only break ties.
  std::span<const uint64_t> low = digits().first(digits().size() - 2);
  UInt128 top = UInt128{digits().back()} << MP_DIGIT_BIT | digits()[low.size()];
  top |= std::ranges::any_of(low, [](uint64_t digit) { return digit != 0; });
  double magnitude =
      std::ldexp(static_cast<double>(top), static_cast<int>(low.size()) * MP_DIGIT_BIT);
  return isNegative() ? -magnitude : magnitude;
}

uint32_t BigInt::hash() const {
  std::string_view bytes(reinterpret_cast<const char *>(digits().data()), digits().size_bytes());
  return isNegative() ? ~hashString(bytes) : hashString(bytes);
}

std::strong_ordering compareBigInts(const BigInt *a, const BigInt *b) {
  if (isSmall(a) && isSmall(b))
    return smallValueOf(a) <=> smallValueOf(b);
  DigitView left(a);
  DigitView right(b);
  return static_cast<int>(mp_cmp(&left, &right)) <=> 0;
}

std::partial_ordering compareBigIntToNumber(Runtime &rt, const BigInt *a, double b) {
  if (!std::isfinite(b))
    return 0.0 <=> b;
  double whole = std::trunc(b);
  std::partial_ordering order = compareBigInts(a, BigInt::fromDouble(rt, whole));
  return order == 0 ? whole <=> b : order;
}

Result<BigInt *> toBigInt(Runtime &rt, Value value) {
  if (value.isObject())
    value = TRY(toPrimitive(rt, value, PreferredType::Number));
  if (value.isBigInt())
    return value.as<BigInt>();
  if (value.isBoolean())
    return BigInt::fromInteger(rt, value.asBoolean());
  if (!value.isString())
    return throwTypeError(rt, "Cannot convert {} to a BigInt", value);
  if (BigInt *parsed = BigInt::parse(rt, value.asString()))
    return parsed;
  return throwSyntaxError(rt, "Cannot convert {} to a BigInt", value);
}

Result<Value> truncateBigInt(Runtime &rt, BigInt *value, uint64_t bitCount, bool isSigned) {
  if (bitCount > bitCountOf(value) && (isSigned || !value->isNegative()))
    return value;
  if (bitCount == 0)
    return BigInt::fromInteger(rt, 0);
  if (bitCount <= 64) {
    uint64_t high = value->lowBits() << (64 - bitCount);
    return BigInt::fromInteger(rt, (isSigned ? Int128{static_cast<int64_t>(high)} : Int128{high}) >>
                                       (64 - bitCount));
  }
  BigInt *one = BigInt::fromInteger(rt, 1);
  auto *modulus =
      TRY(applyToBigInts(rt, Opcode::Shl, one, BigInt::fromInteger(rt, bitCount))).as<BigInt>();
  auto *mask = TRY(applyToBigInts(rt, Opcode::Sub, modulus, one)).as<BigInt>();
  auto *low = TRY(applyToBigInts(rt, Opcode::BitAnd, value, mask)).as<BigInt>();
  return isSigned && bitCountOf(low) == bitCount ? applyToBigInts(rt, Opcode::Sub, low, modulus)
                                                 : low;
}

Result<Value> bigIntOperation(Runtime &rt, Opcode opcode, Value lhs, Value rhs) {
  if (!lhs.isBigInt() || rhs.isNumber())
    return throwTypeError(rt, "Cannot mix BigInt and other types, use explicit conversions");
  auto *value = lhs.as<BigInt>();
  switch (opcode) {
  case Opcode::Negate:
    return create(rt, value->digits(), !value->isZero() && !value->isNegative());
  case Opcode::BitNot:
    return applyToBigInts(rt, Opcode::Sub, BigInt::fromInteger(rt, -1), value);
  case Opcode::Increment:
    return applyToBigInts(rt, Opcode::Add, value, BigInt::fromInteger(rt, 1));
  case Opcode::Decrement:
    return applyToBigInts(rt, Opcode::Sub, value, BigInt::fromInteger(rt, 1));
  default:
    return applyToBigInts(rt, opcode, value, rhs.as<BigInt>());
  }
}

Result<Value> loadBigIntElement(Runtime &rt, CellKind kind, const uint8_t *address) {
  return BigInt::fromInteger(rt, kind == CellKind::BigInt64Array
                                     ? Int128{loadUnaligned<int64_t>(address)}
                                     : Int128{loadUnaligned<uint64_t>(address)});
}

} // namespace kiln

//===- Arithmetic.cpp - The types and ranges of numeric results -----------===//

#include "analysis/inference/Arithmetic.h"

#include <bit>
#include <cmath>

namespace kiln::inference {
namespace {

constexpr double kMaxKnownExponent = 2000;

bool isWhole(const Value &value) { return !value.maybe(types::Double); }
bool mayBeNegativeZero(const Value &value) { return value.maybe(types::NegativeZero); }
bool mayHaveSign(const Value &value) { return value.range.low < 0 || mayBeNegativeZero(value); }

Value number(Range range, bool whole, bool negativeZero) {
  // Infinity minus infinity, and the like.
  if (std::isnan(range.low) || std::isnan(range.high))
    range = kAnyRange;
  return {.types = types::Int32 | (whole ? types::None : types::Double) |
                   (negativeZero ? types::NegativeZero : types::None),
          .range = range};
}

Range negated(Range range) { return {0 - range.high, 0 - range.low}; }

/// Adding it again and again takes hundreds of millions of rounds to leave the int32 range.
bool isCounterStep(Range step) { return step.magnitude() <= (step.isSingle() ? 16 : 4); }

Range counted(Range counter, Range step) {
  Range sum{counter.low + step.low, counter.high + step.high};
  if (counter.high <= kNominalSize)
    sum.high = std::min(sum.high, kNominalSize);
  // Most counters that go down stop at zero, or just past it.
  if (counter.low < 0 && counter.low >= -kNominalSize && step.low < 0)
    sum.low = std::min(counter.low, step.low);
  return sum;
}

/// Adding it a few million times leaves the exact integers.
bool isHugeStep(Range step) {
  return step.magnitude() > kNominalSum || step == kUint32Range ||
         (step.isSingle() && step.magnitude() > 0x1p30);
}

Range summed(Range a, Range b) {
  Range sum{a.low + b.low, a.high + b.high};
  if ((a.isSingle() && b.isSingle()) || isHugeStep(a) || isHugeStep(b))
    return sum;
  Range limit = Range{-kNominalSum, kNominalSum} | a | b;
  return {std::clamp(sum.low, limit.low, limit.high), std::clamp(sum.high, limit.low, limit.high)};
}

Value add(const Value &lhs, const Value &rhs, Range right, bool negativeZero) {
  Range left = lhs.range;
  if (!isWhole(lhs) || !isWhole(rhs))
    return number({left.low + right.low, left.high + right.high}, false, negativeZero);
  Range sum = summed(left, right);
  if (!left.isSingle() && isCounterStep(right))
    sum = sum & counted(left, right);
  else if (!right.isSingle() && isCounterStep(left))
    sum = sum & counted(right, left);
  return number(sum.empty() ? left | right : sum, true, negativeZero);
}

Range product(Range a, Range b) {
  Range result;
  for (double x : {a.low, a.high}) {
    for (double y : {b.low, b.high}) {
      double corner = x == 0 || y == 0 ? 0 : x * y;
      result = result | Range{corner, corner};
    }
  }
  return result;
}

Value multiply(const Value &lhs, const Value &rhs) {
  // Doubling is how capacities and indices grow, so it counts as addition.
  for (auto [doubled, factor] : {std::pair(&lhs, &rhs), std::pair(&rhs, &lhs)})
    if (factor->singleIndex() == 2 && isWhole(*doubled))
      return number(summed(doubled->range, doubled->range), true, mayBeNegativeZero(*doubled));
  auto flipsZero = [](const Value &zero, const Value &other) {
    return (zero.range.contains(0) && other.range.low < 0) || mayBeNegativeZero(zero);
  };
  return number(product(lhs.range, rhs.range), isWhole(lhs) && isWhole(rhs),
                flipsZero(lhs, rhs) || flipsZero(rhs, lhs));
}

Value divide(const Value &lhs, const Value &rhs) {
  Range divisor = rhs.range;
  double least = isWhole(rhs) ? 1 : 0;
  Range inverse = {-1 / least, 1 / least};
  if (divisor.low >= 0 && divisor.high > 0)
    inverse = {1 / divisor.high, 1 / std::max(least, divisor.low)};
  return number(product(lhs.range, inverse), false, mayHaveSign(lhs) || mayHaveSign(rhs));
}

Value remainder(const Value &lhs, const Value &rhs) {
  bool whole = isWhole(lhs) && isWhole(rhs);
  double bound = std::max(0.0, rhs.range.magnitude() - (whole ? 1 : 0));
  // A dividend that is at least -1 is an index stepped back, as in `(i - 1 + n) % n`.
  return number((lhs.range | Range{0, 0}) & Range{-bound, bound}, whole,
                lhs.range.low < -1 || mayBeNegativeZero(lhs));
}

Value power(const Value &base, const Value &exponent) {
  bool isSquare = exponent.singleIndex() == 2;
  if (isSquare)
    return square(base);
  if (!isWhole(base) || !isWhole(exponent) || exponent.range.low < 0)
    return number({base.range.low < 0 ? -kInfinity : 0, kInfinity}, false, mayHaveSign(base));
  double bound = std::pow(std::max(1.0, base.range.magnitude()), exponent.range.high);
  if (base.range.isSingle() && exponent.range.isSingle() && base.range.low >= 1)
    return number({bound, bound}, true, false);
  // With no idea of the exponent, the likeliest use is a place value or a mask.
  if (!exponent.range.isSingle() && exponent.range.high > kMaxKnownExponent)
    bound = std::min(bound, kNominalSum);
  return number({base.range.low < 0 ? -bound : 0, bound}, true, mayBeNegativeZero(base));
}

/// The range after ToInt32, or after ToUint32.
Range truncated(const Value &value, Range target) {
  Range range{std::trunc(value.range.low), std::trunc(value.range.high)};
  if (!isWhole(value))
    range = range | Range{0, 0};
  return range.within(target) ? range : target;
}

/// The least range of the form [-2^k, 2^k) or [0, 2^k) that holds an int32 range.
Range allBitsOf(Range range) {
  auto bound = static_cast<double>(
      std::bit_ceil(static_cast<uint64_t>(std::max({-range.low, range.high + 1, 1.0}))));
  return {range.low < 0 ? -bound : 0, bound - 1};
}

Range bitAnd(const Value &lhs, const Value &rhs) {
  // A mask counts whatever its size, since the other operand's range is only an estimate.
  Range a = truncated(lhs, kInt32Range);
  Range b = truncated(rhs, kInt32Range);
  if (a.low < 0 && b.low < 0)
    return allBitsOf(a | b);
  return {0, a.low < 0 ? b.high : b.low < 0 ? a.high : std::min(a.high, b.high)};
}

Range shifted(Opcode opcode, const Value &lhs, const Value &rhs) {
  Range count = rhs.range.within({0, 31}) ? truncated(rhs, kInt32Range) : Range{0, 31};
  Range range = truncated(lhs, opcode == Opcode::Shr ? kUint32Range : kInt32Range);
  if (opcode == Opcode::Shl) {
    range = product(range, {std::exp2(count.low), std::exp2(count.high)});
    return range.within(kInt32Range) ? range : kInt32Range;
  }
  range = product(range, {std::exp2(-count.high), std::exp2(-count.low)});
  return {std::floor(range.low), std::floor(range.high)};
}

} // namespace

Value toNumber(const Value &value) {
  Value result = value.primitives(types::Number);
  auto include = [&](const Value &other) {
    result.types |= other.types;
    result.range = result.range | other.range;
    result.literal = Literal::None;
  };
  if (value.maybe(types::Boolean | types::Null))
    include(Value::integer({0, value.maybe(types::Boolean) ? 1.0 : 0.0}));
  if (value.maybe(types::String))
    include(Value::of(types::Number));
  // Arithmetic on undefined is nearly always a path that does not run.
  if (result.types.empty() && value.maybe(types::Undefined))
    include(Value::constant(NAN));
  return result;
}

Value binaryArithmetic(Opcode opcode, const Value &lhs, const Value &rhs) {
  if (lhs.types.empty() || rhs.types.empty())
    return {};
  switch (opcode) {
  case Opcode::Add:
    return add(lhs, rhs, rhs.range, mayBeNegativeZero(lhs) && mayBeNegativeZero(rhs));
  case Opcode::Sub: {
    Value difference =
        add(lhs, rhs, negated(rhs.range), mayBeNegativeZero(lhs) && rhs.range.contains(0));
    difference.isInBounds = lhs.isInBounds;
    return difference;
  }
  case Opcode::Mul:
    return multiply(lhs, rhs);
  case Opcode::Div:
    return divide(lhs, rhs);
  case Opcode::Mod:
    return remainder(lhs, rhs);
  case Opcode::Pow:
    return power(lhs, rhs);
  case Opcode::BitAnd:
    return Value::integer(bitAnd(lhs, rhs));
  case Opcode::BitOr:
  case Opcode::BitXor:
    if (rhs.range == Range{0, 0})
      return Value::integer(truncated(lhs, kInt32Range));
    return Value::integer(allBitsOf(truncated(lhs, kInt32Range) | truncated(rhs, kInt32Range)));
  default:
    return Value::integer(shifted(opcode, lhs, rhs));
  }
}

Value unaryArithmetic(Opcode opcode, const Value &operand) {
  if (operand.types.empty())
    return {};
  Range range = operand.range;
  switch (opcode) {
  case Opcode::Negate:
    return number(negated(range), isWhole(operand), range.contains(0));
  case Opcode::BitNot:
    range = truncated(operand, kInt32Range);
    return Value::integer({-range.high - 1, -range.low - 1});
  case Opcode::Increment:
    range.high = std::max(range.high, kNominalSize);
    return number({std::min(range.low + 1, range.high), range.high}, isWhole(operand), false);
  case Opcode::Decrement:
    range.low = range.low < 0 ? range.low : range.low - 1;
    return number({range.low, std::max(range.low, range.high - 1)}, isWhole(operand), false);
  default:
    return operand;
  }
}

Value asIndex(Value number) {
  if (isWhole(number) && number.range.magnitude() > kMaxExactInteger)
    number.range = Range{0, 0} | (number.range & Range{-kNominalSum, kNominalSum});
  return number;
}

Value square(const Value &operand) {
  Value size = absolute(operand);
  return binaryArithmetic(Opcode::Mul, size, size);
}

Value rounded(const Value &operand, Rounding rounding) {
  if (isWhole(operand))
    return operand;
  Range range{std::floor(operand.range.low), std::ceil(operand.range.high)};
  if (rounding == Rounding::Down)
    range.high = std::floor(operand.range.high);
  // An infinite bound only says that nothing is known.
  if (range.low == -kInfinity)
    range.low = std::min(-kNominalSum, range.high);
  if (range.high == kInfinity)
    range.high = std::max(kNominalSum, range.low);
  return number(range, true, rounding != Rounding::Down && operand.range.low < 0);
}

Value absolute(const Value &operand) {
  if (operand.types.empty())
    return {};
  Range range = operand.range;
  return number({std::max({0.0, range.low, -range.high}), range.magnitude()}, isWhole(operand),
                false);
}

Value minimum(const Value &lhs, const Value &rhs) {
  if (lhs.types.empty() || rhs.types.empty())
    return {};
  return {
      .types = lhs.types | rhs.types,
      .range = {std::min(lhs.range.low, rhs.range.low), std::min(lhs.range.high, rhs.range.high)}};
}

Value maximum(const Value &lhs, const Value &rhs) {
  if (lhs.types.empty() || rhs.types.empty())
    return {};
  Value result{
      .types = lhs.types | rhs.types,
      .range = {std::max(lhs.range.low, rhs.range.low), std::max(lhs.range.high, rhs.range.high)}};
  if (!mayHaveSign(lhs) || !mayHaveSign(rhs))
    result.types = (result.types - types::NegativeZero) | types::Int32;
  return result;
}

void assumeOrdered(Value &lesser, Value &greater, bool mayBeEqual) {
  TypeSet numberLike = types::Number | types::Undefined;
  if (!lesser.is(numberLike) || !greater.is(numberLike) || lesser.range.empty() ||
      greater.range.empty())
    return;
  double gap = !mayBeEqual && isWhole(lesser) && isWhole(greater) ? 1 : 0;
  Range below{lesser.range.low, std::min(lesser.range.high, greater.range.high - gap)};
  Range above{std::max(greater.range.low, lesser.range.low + gap), greater.range.high};
  // A loop's stated bound is better evidence than the assumption about counters.
  if (lesser.range.high == kNominalSize && greater.range.isSingle() &&
      greater.range.within({kNominalSize, INT32_MAX}))
    below.high = greater.range.high - gap;
  lesser.isInBounds = true;
  greater.isInBounds |= lesser.range.isSingle();
  if (!below.empty())
    lesser.range = below;
  if (!above.empty())
    greater.range = above;
}

} // namespace kiln::inference

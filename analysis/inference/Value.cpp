//===- Value.cpp - What inference knows about one value -------------------===//

#include "analysis/inference/Value.h"

#include <cmath>

namespace kiln::inference {
namespace {

double roundUpBound(double bound, bool isCoarse) {
  static constexpr double kFine[] = {
      0,          1,         0xFF,       0x7FFF,      0xFFFF,           kNominalSize,
      0x3FFFFFFF, INT32_MAX, UINT32_MAX, kNominalSum, kMaxExactInteger, kInfinity};
  static constexpr double kCoarse[] = {0, kNominalSize, INT32_MAX, kNominalSum, kInfinity};
  return isCoarse ? *std::ranges::lower_bound(kCoarse, bound)
                  : *std::ranges::lower_bound(kFine, bound);
}

} // namespace

Value Value::of(TypeSet types) {
  if (!types.maybe(types::Number))
    return {.types = types};
  return {.types = types - types::WideInt, .range = kAnyRange};
}

Value Value::unknown() {
  Value value = of(types::Any);
  value.isUnknown = value.isVague = true;
  return value;
}

Value Value::boolean(bool truth) {
  return {.types = types::Boolean, .literal = truth ? Literal::True : Literal::False};
}

Value Value::constant(double number) {
  if (std::isnan(number))
    return {.types = types::Double, .range = {0, 0}};
  Range range{number, number};
  if (number == 0 && std::signbit(number))
    return {.types = types::NegativeZero, .range = range};
  if (std::isinf(number) || number != std::trunc(number))
    return {.types = types::Double, .range = range};
  return {.types = types::Int32, .range = range, .literal = Literal::Integer};
}

Value Value::fraction(Range range) {
  TypeSet zero = range.low < 0 ? types::NegativeZero : types::None;
  return {.types = types::Int32 | types::Double | zero, .range = range};
}

uint32_t Value::singleIndex() const {
  bool isIndex = (types & types::Number) == types::Int32 && range.isSingle() &&
                 range.within({0, kNominalSize});
  return isIndex ? static_cast<uint32_t>(range.low) : kNone;
}

Value Value::primitives(TypeSet mask) const {
  Value part{.types = types & mask, .isVague = isVague};
  if (part.maybe(types::Number)) {
    part.range = range;
    part.mayBeNaN = mayBeNaN;
    part.isInBounds = isInBounds;
  }
  if (part.maybe(types::String | types::Symbol))
    part.key = key;
  if (part.types == types)
    part.literal = literal;
  return part;
}

TypeSet Value::definiteTypes() const {
  bool isGuess = isUnknown || isVague || maybe(types::Symbol | types::BigInt);
  return isGuess && mixesFamilies(types) ? types::None : types;
}

TypeSet Value::predictedTypes() const {
  if (maybe(types::Double) || mayBeNaN)
    return types | types::Number;
  if (!maybe(types::Int32) || range.within(kInt32Range))
    return types;
  return types | (range.magnitude() <= kMaxExactInteger ? types::Integer : types::Number);
}

Range widenRange(Range before, Range after, bool isCoarse) {
  if (after.high > before.high)
    after.high = roundUpBound(after.high, isCoarse);
  if (after.low < before.low) {
    // The int32 range reaches one further down than up.
    double bound = roundUpBound(after.low == INT32_MIN ? INT32_MAX : -after.low, isCoarse);
    after.low = bound == INT32_MAX ? INT32_MIN : 0 - bound;
  }
  return after;
}

bool mixesFamilies(TypeSet types) {
  int families = 0;
  for (TypeSet family : {types::Boolean, types::Number, types::String, types::Symbol, types::BigInt,
                         types::AnyObject})
    families += types.maybe(family) ? 1 : 0;
  return families > 1;
}

} // namespace kiln::inference

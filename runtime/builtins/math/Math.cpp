//===- Math.cpp - The Math object -----------------------------------------===//

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/Builtin.h"
#include "runtime/builtins/math/Fdlibm.h"
#include "runtime/core/object/TypedArray.h"
#include "runtime/core/vm/Iteration.h"

#include <cmath>
#include <numbers>
#include <sys/random.h>

namespace kiln {
namespace {

/// Adds finite doubles without rounding, as one two's complement count of 2^-1074.
class ExactSum {
public:
  void add(double value) {
    int exponent;
    double fraction = std::frexp(value, &exponent);
    int shift = std::max(exponent - kPrecision - kUnitExponent, 0);
    auto units = static_cast<int64_t>(std::ldexp(fraction, exponent - kUnitExponent - shift));
    addAt(shift / 64, static_cast<__int128>(units) << (shift % 64));
  }

  double rounded() {
    bool isNegative = static_cast<int64_t>(limbs.back()) < 0;
    if (isNegative) {
      for (uint64_t &limb : limbs)
        limb = ~limb;
      addAt(0, 1);
    }
    int top = limbs.size() - 1;
    while (top > 1 && limbs[top] == 0)
      --top;
    // Lower limbs only say whether a tie is really one.
    bool isInexact = std::any_of(limbs.begin(), limbs.begin() + top - 1, std::identity());
    auto leading = static_cast<unsigned __int128>(limbs[top]) << 64 | limbs[top - 1] | isInexact;
    double magnitude = std::ldexp(static_cast<double>(leading), (top - 1) * 64 + kUnitExponent);
    return isNegative ? -magnitude : magnitude;
  }

private:
  static constexpr int kPrecision = 53;
  static constexpr int kUnitExponent = -1074;

  void addAt(size_t index, __int128 carry) {
    for (; index < limbs.size() && carry != 0; ++index) {
      carry += limbs[index];
      limbs[index] = static_cast<uint64_t>(carry);
      carry >>= 64;
    }
  }

  std::array<uint64_t, 35> limbs{};
};

/// Math.max if `sign` is 1, and Math.min if it is -1.
Result<double> extremeOf(Runtime &rt, CallArgs args, double sign) {
  double best = -fdlibm::kInfinity;
  for (Value argument : args) {
    double number = TRY(toNumber(rt, argument)) * sign;
    if (number > best || std::isnan(number) || (number == best && std::signbit(best)))
      best = number;
  }
  return best * sign;
}

} // namespace

#define KILN_MATH_FUNCTION(name, implementation)                                                   \
  KILN_METHOD("Math", #name, 1) double math_##name(double x) { return implementation(x); }

KILN_MATH_FUNCTION(abs, std::abs)
KILN_MATH_FUNCTION(acos, fdlibm::acos)
KILN_MATH_FUNCTION(acosh, fdlibm::acosh)
KILN_MATH_FUNCTION(asin, fdlibm::asin)
KILN_MATH_FUNCTION(asinh, fdlibm::asinh)
KILN_MATH_FUNCTION(atan, fdlibm::atan)
KILN_MATH_FUNCTION(atanh, fdlibm::atanh)
KILN_MATH_FUNCTION(ceil, std::ceil)
KILN_MATH_FUNCTION(cbrt, fdlibm::cbrt)
KILN_MATH_FUNCTION(expm1, fdlibm::expm1)
KILN_MATH_FUNCTION(cos, fdlibm::cos)
KILN_MATH_FUNCTION(cosh, fdlibm::cosh)
KILN_MATH_FUNCTION(exp, fdlibm::exp)
KILN_MATH_FUNCTION(floor, std::floor)
KILN_MATH_FUNCTION(fround, static_cast<float>)
KILN_MATH_FUNCTION(log, fdlibm::log)
KILN_MATH_FUNCTION(log1p, fdlibm::log1p)
KILN_MATH_FUNCTION(log2, fdlibm::log2)
KILN_MATH_FUNCTION(log10, fdlibm::log10)
KILN_MATH_FUNCTION(sin, fdlibm::sin)
KILN_MATH_FUNCTION(sinh, fdlibm::sinh)
KILN_MATH_FUNCTION(sqrt, std::sqrt)
KILN_MATH_FUNCTION(tan, fdlibm::tan)
KILN_MATH_FUNCTION(tanh, fdlibm::tanh)
KILN_MATH_FUNCTION(trunc, std::trunc)

KILN_METHOD("Math", "atan2", 2)
double mathAtan2(double y, double x) { return fdlibm::atan2(y, x); }

KILN_METHOD("Math", "clz32", 1, Integer)
double mathClz32(double x) { return std::countl_zero(static_cast<uint32_t>(doubleToInt32(x))); }

KILN_METHOD("Math", "f16round", 1)
double mathF16round(double x) {
  uint8_t half[2];
  storeNumberElement(CellKind::Float16Array, half, Value::fromUntrustedDouble(x));
  return loadNumberElement(CellKind::Float16Array, half).asNumber();
}

KILN_METHOD("Math", "hypot", 2, NoneOnPrimitives)
Result<double> mathHypot(Runtime &rt, CallArgs args) {
  double few[4];
  std::vector<double> many(args.size() > std::size(few) ? args.size() : 0);
  std::span<double> lengths(many.empty() ? few : many.data(), args.size());
  double longest = 0;
  bool hasNaN = false;
  for (size_t i = 0; i < args.size(); ++i) {
    lengths[i] = std::abs(TRY(toNumber(rt, args[i])));
    longest = std::max(longest, lengths[i]);
    hasNaN |= std::isnan(lengths[i]);
  }
  if (std::isinf(longest))
    return longest;
  if (hasNaN || longest == 0)
    return hasNaN ? fdlibm::kNaN : 0;
  // Scaled so as not to overflow, and summed by Kahan's method, as in Node.
  double sum = 0;
  double lost = 0;
  for (double length : lengths) {
    double term = (length / longest) * (length / longest) - lost;
    double next = sum + term;
    lost = (next - sum) - term;
    sum = next;
  }
  return std::sqrt(sum) * longest;
}

KILN_METHOD("Math", "imul", 2, Integer)
double mathImul(double a, double b) {
  return static_cast<int32_t>(int64_t{doubleToInt32(a)} * doubleToInt32(b));
}

KILN_METHOD("Math", "max", 2, NoneOnPrimitives)
Result<double> mathMax(Runtime &rt, CallArgs args) { return extremeOf(rt, args, 1); }

KILN_METHOD("Math", "min", 2, NoneOnPrimitives)
Result<double> mathMin(Runtime &rt, CallArgs args) { return extremeOf(rt, args, -1); }

KILN_METHOD("Math", "pow", 2)
double mathPow(double base, double exponent) { return numberPower(base, exponent); }

/// Vigna's xorshift128+.
KILN_METHOD("Math", "random", 0, None)
double mathRandom(Runtime &rt) {
  auto &[older, newer] = agentOf(rt).randomState;
  if ((older | newer) == 0) [[unlikely]] {
    if (getrandom(&older, sizeof older, GRND_NONBLOCK) < 0)
      older = __builtin_readcyclecounter();
    newer = older * 0x9E3779B97F4A7C15 | 1;
  }
  uint64_t mixed = older ^ older << 23;
  older = newer;
  newer = mixed ^ mixed >> 18 ^ older ^ older >> 5;
  return static_cast<double>((older + newer) >> 11) * 0x1p-53;
}

KILN_METHOD("Math", "round", 1)
double mathRound(double x) {
  double above = std::ceil(x);
  return above - 0.5 > x ? above - 1 : above;
}

KILN_METHOD("Math", "sign", 1)
double mathSign(double x) { return x > 0 ? 1 : x < 0 ? -1 : x; }

KILN_METHOD("Math", "sumPrecise", 1)
Result<double> mathSumPrecise(Runtime &rt, Value items) {
  ExactSum finite;
  // Stays -0 only while every term is, and ends up infinite or NaN if the sum does.
  double special = -0.0;
  TRY(iterate(rt, items, [&](Value item) -> Result<void> {
    if (!item.isNumber())
      return throwTypeError(rt, "Math.sumPrecise: {} is not a number", item);
    double number = item.asNumber();
    if (number == 0 || !std::isfinite(number)) {
      special += number;
    } else {
      special += 0.0;
      finite.add(number);
    }
    return {};
  }));
  return special == 0 && !std::signbit(special) ? finite.rounded() : special;
}

KILN_SET_UP("Math")
void setUpMath(Runtime &rt, Object *math) {
  using namespace std::numbers;
  constexpr std::pair<std::string_view, double> kConstants[] = {
      {"E", e},         {"LN10", ln10}, {"LN2", ln2},           {"LOG10E", log10e},
      {"LOG2E", log2e}, {"PI", pi},     {"SQRT1_2", sqrt2 / 2}, {"SQRT2", sqrt2}};
  for (auto [name, value] : kConstants)
    math->defineDirect(rt, keyOf(rt, name), Value::fromDouble(value), attribute::kNone);
  defineToStringTag(rt, math, "Math");
}

} // namespace kiln

//===- Exponential.cpp - Exponentials, logarithms, hyperbolic functions ---===//

#include "runtime/builtins/math/Fdlibm.h"

#include <cmath>
#include <numbers>

namespace kiln::fdlibm {
namespace {

using std::numbers::ln2;
constexpr double kLn2Head = 6.93147180369123816490e-01;
constexpr double kLn2Tail = 1.90821492927058770002e-10;
constexpr double kLargestExponent = 7.09782712893383973096e+02;
constexpr double kLargestHyperbolic = 710.4758600739439;

double powerOfTwo(int exponent) {
  return fromHighWord(static_cast<uint32_t>(1023 + exponent) << 20);
}

double timesPowerOfTwo(double x, int exponent) {
  if (exponent == 1024)
    return x * 2 * 0x1p1023;
  if (exponent < -1021)
    return x * powerOfTwo(exponent + 1000) * 0x1p-1000;
  return x * powerOfTwo(exponent);
}

/// The number twos * ln 2 + high - low.
struct Exponent {
  int twos;
  double high;
  double low;
};

Exponent reduceExponent(double x) {
  int twos = choose(magnitude(x) <= 0x3fd62e42, 0,
                    static_cast<int>(std::numbers::log2e * x + std::copysign(0.5, x)));
  return {twos, x - twos * kLn2Head, twos * kLn2Tail};
}

/// The number 2^exponent * (1 + fraction), where 1 + fraction is between sqrt(1/2) and sqrt(2).
struct Factored {
  int exponent;
  double fraction;
  /// The top 20 bits of the original fraction.
  int32_t top;
};

/// Fractions from `halvedFrom` up count as less than 1.
Factored factor(double x, int32_t halvedFrom) {
  int exponent = -1023;
  if (magnitude(x) < 0x00100000) {
    x *= 0x1p54;
    exponent -= 54;
  }
  int32_t top = magnitude(x) & 0xfffff;
  bool isHalved = top >= halvedFrom;
  return {exponent + (magnitude(x) >> 20) + isHalved,
          withHighWord(x, top | (isHalved ? 0x3fe00000 : 0x3ff00000)) - 1, top};
}

constexpr int32_t kRootTwoTop = 0x6a09c;
constexpr double kLogTerms[] = {6.666666666666735130e-01, 3.999999999940941908e-01,
                                2.857142874366239149e-01, 2.222219843214978396e-01,
                                1.818357216161805012e-01, 1.531383769920937332e-01,
                                1.479819860511658591e-01};

/// log((1 + s) / (1 - s)) / s - 2.
double logSeries(double s) {
  double square = s * s;
  double fourth = square * square;
  return square * polynomial(fourth, kLogTerms[0], kLogTerms[2], kLogTerms[4], kLogTerms[6]) +
         fourth * polynomial(fourth, kLogTerms[1], kLogTerms[3], kLogTerms[5]);
}

bool isPositiveFinite(double x) { return x > 0 && x < kInfinity; }

double logOfExtreme(double x) { return x == 0 ? -kInfinity : x > 0 ? x : kNaN; }

/// exp(x) / 2, where exp(x) itself may overflow.
double halfExp(double x) {
  if (magnitude(x) < 0x40862e42)
    return 0.5 * exp(x);
  if (x > kLargestHyperbolic)
    return kInfinity;
  double root = exp(0.5 * x);
  return 0.5 * root * root;
}

} // namespace

double exp(double x) {
  if (!(x <= kLargestExponent))
    return x + kInfinity;
  if (x < -7.45133219101941108420e+02)
    return 0;
  if (x == 1)
    return std::numbers::e;
  if (magnitude(x) < 0x3e300000)
    return 1 + x;
  auto [twos, high, low] = reduceExponent(x);
  double r = high - low;
  double square = r * r;
  double c = r - square * polynomial(square, 1.66666666666666019037e-01,
                                     -2.77777777770155933842e-03, 6.61375632143793436117e-05,
                                     -1.65339022054652515390e-06, 4.13813679705723846039e-08);
  return timesPowerOfTwo(1 - ((low - r * c / (2 - c)) - high), twos);
}

double expm1(double x) {
  if (!(x <= kLargestExponent))
    return x + kInfinity;
  if (x < 0 && magnitude(x) >= 0x4043687a)
    return -1;
  if (magnitude(x) < 0x3c900000)
    return x;
  auto [twos, high, low] = reduceExponent(x);
  double r = high - low;
  double lost = (high - r) - low;
  double half = 0.5 * r;
  double halfSquare = r * half;
  double series = polynomial(halfSquare, 1, -3.33333333333331316428e-02, 1.58730158725481460165e-03,
                             -7.93650757867487942473e-05, 4.00821782732936239552e-06,
                             -2.01099218183624371326e-07);
  double t = 3 - series * half;
  double error = halfSquare * ((series - t) / (6 - r * t));
  if (twos == 0)
    return r - (r * error - halfSquare);
  error = (r * (error - lost) - lost) - halfSquare;
  if (twos == -1)
    return 0.5 * (r - error) - 0.5;
  if (twos == 1)
    return r < -0.25 ? -2 * (error - (r + 0.5)) : 1 + 2 * (r - error);
  if (twos <= -2 || twos > 56)
    return timesPowerOfTwo(1 - (error - r), twos) - 1;
  double unit = powerOfTwo(-twos);
  return timesPowerOfTwo(twos < 20 ? (1 - unit) - (error - r) : (r - (error + unit)) + 1, twos);
}

double log(double x) {
  if (!isPositiveFinite(x))
    return logOfExtreme(x);
  auto [exponent, f, top] = factor(x, kRootTwoTop);
  double head = exponent * kLn2Head;
  double tail = exponent * kLn2Tail;
  if (((top + 2) & 0xfffff) < 3)
    return head - ((f * f * (0.5 - 0.33333333333333333 * f) - tail) - f);
  double s = f / (2 + f);
  double series = logSeries(s);
  if (top < 0x6147a || top > 0x6b851)
    return head - ((s * (f - series) - tail) - f);
  double halfSquare = 0.5 * f * f;
  return head - ((halfSquare - (s * (halfSquare + series) + tail)) - f);
}

double log1p(double x) {
  if (!isPositiveFinite(1 + x))
    return logOfExtreme(1 + x);
  if (magnitude(x) < 0x3e200000)
    return magnitude(x) < 0x3c900000 ? x : x - x * x * 0.5;
  int exponent = 0;
  double f = x;
  double lost = 0;
  bool isNearPower = false;
  if (magnitude(x) >= (x > 0 ? 0x3fda827a : 0x3fd2bec5)) {
    double sum = x < 0x1p53 ? 1 + x : x;
    if (x < 0x1p53)
      lost = (sum >= 2 ? 1 - (sum - x) : x - (sum - 1)) / sum;
    Factored parts = factor(sum, 0x6a09e);
    exponent = parts.exponent;
    f = parts.fraction;
    isNearPower = parts.top == 0 || parts.top > 0xffffc;
  }
  double head = exponent * kLn2Head;
  double tail = exponent == 0 ? 0 : exponent * kLn2Tail + lost;
  double halfSquare = 0.5 * f * f;
  if (isNearPower)
    return head - ((halfSquare * (1 - 0.66666666666666666 * f) - tail) - f);
  double s = f / (2 + f);
  double square = s * s;
  double series = square * polynomial(square, kLogTerms[0], kLogTerms[1], kLogTerms[2],
                                      kLogTerms[3], kLogTerms[4], kLogTerms[5], kLogTerms[6]);
  return head - ((halfSquare - (s * (halfSquare + series) + tail)) - f);
}

double log2(double x) {
  constexpr double kScaleHead = 1.44269504072144627571e+00;
  constexpr double kScaleTail = 1.67517131648865118353e-10;
  if (!isPositiveFinite(x))
    return logOfExtreme(x);
  auto [exponent, f, top] = factor(x, kRootTwoTop);
  double halfSquare = 0.5 * f * f;
  double s = f / (2 + f);
  double high = leadingBits(f - halfSquare);
  double low = (f - high) - halfSquare + s * (halfSquare + logSeries(s));
  double head = high * kScaleHead;
  double tail = (low + high) * kScaleTail + low * kScaleHead;
  double sum = exponent + head;
  return (tail + ((exponent - sum) + head)) + sum;
}

double log10(double x) {
  if (!isPositiveFinite(x))
    return logOfExtreme(x);
  Factored parts = factor(x, x < 1 ? 0 : 0x100000);
  double tail = parts.exponent * 3.69423907715893078616e-13 +
                4.34294481903251816668e-01 * log(parts.fraction + 1);
  return tail + parts.exponent * 3.01029995663611771306e-01;
}

double cbrt(double x) {
  if (x == 0 || !std::isfinite(x))
    return x;
  // A third of the exponent gives 5 bits, a polynomial 23, and one Newton step the rest.
  int32_t guess = magnitude(x) < 0x00100000 ? magnitude(x * 0x1p54) / 3 + 696219795
                                            : magnitude(x) / 3 + 715094163;
  double root = std::copysign(fromHighWord(guess), x);
  double r = (root * root) * (root / x);
  root *= polynomial(r, 1.87595182427177009643, -1.88497979543377169875, 1.621429720105354466140) +
          r * r * r * polynomial(r, -0.758397934778766047437, 0.145996192886612446982);
  root = std::bit_cast<double>((std::bit_cast<uint64_t>(root) + 0x80000000) & 0xffffffffc0000000);
  double quotient = x / (root * root);
  return root + root * ((quotient - root) / (root + root + quotient));
}

double sinh(double x) {
  double size = std::fabs(x);
  if (size < 0x1p-28)
    return x;
  if (size >= 22)
    return std::copysign(halfExp(size), x);
  double t = expm1(size);
  return std::copysign(0.5, x) * (size < 1 ? 2 * t - t * t / (t + 1) : t + t / (t + 1));
}

double cosh(double x) {
  double size = std::fabs(x);
  if (magnitude(x) < 0x3fd62e43) {
    double t = expm1(size);
    return 1 + t * t / ((1 + t) + (1 + t));
  }
  if (size >= 22)
    return halfExp(size);
  double t = exp(size);
  return 0.5 * t + 0.5 / t;
}

double tanh(double x) {
  double size = std::fabs(x);
  if (size < 0x1p-28)
    return x;
  if (size >= 22)
    return std::copysign(1, x);
  double t = expm1(size >= 1 ? 2 * size : -2 * size);
  return std::copysign(size >= 1 ? 1 - 2 / (t + 2) : -t / (t + 2), x);
}

double asinh(double x) {
  double size = std::fabs(x);
  if (size < 0x1p-28)
    return x;
  if (magnitude(x) > 0x41b00000)
    return std::copysign(log(size) + ln2, x);
  double square = x * x;
  if (magnitude(x) > 0x40000000)
    return std::copysign(log(2 * size + 1 / (std::sqrt(square + 1) + size)), x);
  return std::copysign(log1p(size + square / (1 + std::sqrt(1 + square))), x);
}

double acosh(double x) {
  if (!(x >= 1))
    return kNaN;
  if (x >= 0x1p28)
    return log(x) + ln2;
  if (magnitude(x) > 0x40000000)
    return log(2 * x - 1 / (x + std::sqrt(x * x - 1)));
  double t = x - 1;
  return log1p(t + std::sqrt(2 * t + t * t));
}

double atanh(double x) {
  double size = std::fabs(x);
  if (!(size <= 1))
    return kNaN;
  if (size < 0x1p-28)
    return x;
  double twice = size + size;
  return std::copysign(
      0.5 * log1p(size < 0.5 ? twice + twice * size / (1 - size) : twice / (1 - size)), x);
}

} // namespace kiln::fdlibm

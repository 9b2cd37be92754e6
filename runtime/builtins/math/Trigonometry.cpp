//===- Trigonometry.cpp - Circular functions and their inverses -----------===//

#include "runtime/builtins/math/Fdlibm.h"

#include <cmath>
#include <iterator>

namespace kiln::fdlibm {
namespace {

constexpr double kPi = 3.14159265358979311600e+00;
constexpr double kPiTail = 1.2246467991473531772e-16;
constexpr double kHalfPi = kPi / 2;
constexpr double kHalfPiTail = 6.12323399573676603587e-17;
constexpr double kQuarterPi = kPi / 4;
constexpr double kQuarterPiTail = 3.06161699786838301793e-17;

/// The angle quadrant * pi/2 + head + tail, with |head| at most pi/4.
struct Angle {
  int quadrant;
  double head;
  double tail;
};

/// By the lowest bit, with no branch on it.
double negatedIf(uint64_t bit, double x) {
  return std::bit_cast<double>(std::bit_cast<uint64_t>(x) ^ bit << 63);
}

/// Payne and Hanek's reduction: multiplies by just those bits of 2/pi that matter modulo 4.
[[gnu::noinline]] Angle reduceHuge(double x) {
  using Wide = unsigned __int128;
  static constexpr uint64_t kTwoOverPi[] = {
      0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
      0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
      0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
      0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
      0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
      0xf0cfbc209af4361d};
  static constexpr double kHalfPiDigits[] = {1.57079625129699707031e+00, 7.54978941586159635335e-08,
                                             5.39030252995776476554e-15, 3.28200341580791294123e-22,
                                             1.27065575308067607349e-29};
  constexpr int kDigitCount = 6;

  auto bits = std::bit_cast<uint64_t>(x);
  uint64_t mantissa = (bits & ((uint64_t{1} << 52) - 1)) | uint64_t{1} << 52;
  int firstBit = static_cast<int>(bits >> 52) - 1075 + 62;
  auto window = [&](int index) -> uint64_t {
    const uint64_t *words = kTwoOverPi + firstBit / 64 + index;
    return (Wide{words[0]} << 64 | words[1]) >> (64 - firstBit % 64);
  };
  // A fixed-point number of 192 bits, two of them before the point.
  Wide low = Wide{mantissa} * window(2);
  Wide high = Wide{mantissa} * window(1) + (low >> 64) + (Wide{mantissa * window(0)} << 64);
  Wide fraction = high << 2 | static_cast<uint64_t>(low) >> 62;
  bool roundsUp = fraction >> 127;
  int quadrant = static_cast<int>(high >> 126) + roundsUp;
  if (roundsUp)
    fraction = -fraction;

  // How head and tail round depends on splitting it into 24-bit digits just where fdlibm does.
  double digits[kDigitCount];
  int shift = 128 - 24 + (static_cast<int>(bits >> 52) - 1023 + 1) % 24;
  for (double &digit : digits) {
    Wide aligned = shift >= 0 ? fraction >> shift : fraction << -shift;
    digit = std::ldexp(static_cast<uint32_t>(aligned) & 0xffffff, shift - 128);
    shift -= 24;
  }
  double terms[kDigitCount] = {};
  double head = 0;
  for (int n = kDigitCount - 1; n >= 0; --n) {
    for (int k = 0; k <= n && k < std::ssize(kHalfPiDigits); ++k)
      terms[n] += kHalfPiDigits[k] * digits[n - k];
    head += terms[n];
  }
  double tail = -head;
  for (double term : terms)
    tail += term;
  return roundsUp ? Angle{quadrant, -head, -tail} : Angle{quadrant, head, tail};
}

/// Cody and Waite's reduction: subtracts pi/2 in parts of 33 bits until little has cancelled.
[[gnu::always_inline]] inline Angle reducePositive(double x) {
  constexpr double kParts[] = {1.57079632673412561417e+00, 6.07710050630396597660e-11,
                               2.02226624871116645580e-21};
  constexpr double kTails[] = {6.07710050650619224932e-11, 2.02226624879595063154e-21,
                               8.47842766036889956997e-32};
  int32_t size = magnitude(x);
  if (size < 0x4002d97c) {
    bool isClose = size == magnitude(kHalfPi);
    double rest = isClose ? x - kParts[0] - kParts[1] : x - kParts[0];
    double head = rest - kTails[isClose];
    return {1, head, (rest - head) - kTails[isClose]};
  }
  if (size > 0x413921fb)
    return reduceHuge(x);

  int quadrant = static_cast<int>(std::floor(x * 6.36619772367581382433e-01 + 0.5));
  double count = quadrant;
  double rest = x - count * kParts[0];
  double error = count * kTails[0];
  double head = rest - error;
  auto cancelledBits = [&] { return (size >> 20) - (magnitude(head) >> 20); };
  auto refine = [&](int step) {
    double previous = rest;
    double part = count * kParts[step];
    rest = previous - part;
    error = count * kTails[step] - ((previous - rest) - part);
    head = rest - error;
  };
  if (cancelledBits() > 16 && (quadrant >= 32 || size == magnitude(count * kHalfPi))) {
    refine(1);
    if (cancelledBits() > 49)
      refine(2);
  }
  return {quadrant, head, (rest - head) - error};
}

bool needsReduction(double x) { return magnitude(x) > magnitude(kQuarterPi); }

[[gnu::always_inline]] inline Angle reduce(double x) {
  Angle angle = reducePositive(std::fabs(x));
  bool isNegative = std::signbit(x);
  return {choose(isNegative, -angle.quadrant, angle.quadrant), negatedIf(isNegative, angle.head),
          negatedIf(isNegative, angle.tail)};
}

double sineKernel(double x, double tail, bool hasTail) {
  constexpr double kCubic = -1.66666666666666324348e-01;
  if (magnitude(x) < 0x3e400000)
    return x;
  double square = x * x;
  double cube = square * x;
  double series = polynomial(square, 8.33333333332248946124e-03, -1.98412698298579493134e-04,
                             2.75573137070700676789e-06, -2.50507602534068634195e-08,
                             1.58969099521155010221e-10);
  if (!hasTail)
    return x + cube * (kCubic + square * series);
  return x - ((square * (0.5 * tail - cube * series) - tail) - cube * kCubic);
}

double cosineKernel(double x, double tail) {
  int32_t size = magnitude(x);
  if (size < 0x3e400000)
    return 1;
  double square = x * x;
  double series =
      square * polynomial(square, 4.16666666666666019037e-02, -1.38888888888741095749e-03,
                          2.48015872894767294178e-05, -2.75573143513906633035e-07,
                          2.08757232129817482790e-09, -1.13596475577881948265e-11);
  double shift = fromHighWord(choose(
      size < 0x3fd33333, 0, choose(size > 0x3fe90000, magnitude(0.28125), size - 0x00200000)));
  return (1 - shift) - ((0.5 * square - shift) - (square * series - x * tail));
}

/// -1 / (head + tail), to nearly full precision.
double negativeReciprocal(double head, double tail) {
  double sum = head + tail;
  double leading = leadingBits(sum);
  double rest = tail - (leading - head);
  double quotient = -1 / sum;
  double estimate = leadingBits(quotient);
  return estimate + quotient * ((1 + estimate * leading) + estimate * rest);
}

double tangentKernel(double x, double tail, bool isOddQuadrant) {
  if (magnitude(x) < 0x3e300000)
    return isOddQuadrant ? negativeReciprocal(x, tail) : x;
  bool isReflected = magnitude(x) >= 0x3fe59428;
  double sign = x < 0 ? -1 : 1;
  if (isReflected) {
    x = (kQuarterPi - sign * x) + (kQuarterPiTail - sign * tail);
    tail = 0;
  }
  double square = x * x;
  double fourth = square * square;
  double odd = polynomial(fourth, 1.33333333333201242699e-01, 2.18694882948595424599e-02,
                          3.59207910759131235356e-03, 5.88041240820264096874e-04,
                          7.81794442939557092300e-05, -1.85586374855275456654e-05);
  double even = square * polynomial(fourth, 5.39682539762260521377e-02, 8.86323982359930005737e-03,
                                    1.45620945432529025516e-03, 2.46463134818469906812e-04,
                                    7.14072491382608190305e-05, 2.59073051863633712884e-05);
  double cube = square * x;
  double rest = tail + square * (cube * (odd + even) + tail);
  rest += 3.33333333333334091986e-01 * cube;
  double tangent = x + rest;
  if (isReflected) {
    double unit = isOddQuadrant ? -1 : 1;
    return sign * (unit - 2 * (x - (tangent * tangent / (tangent + unit) - rest)));
  }
  return isOddQuadrant ? negativeReciprocal(x, rest) : tangent;
}

[[gnu::always_inline]] inline double sineOf(Angle angle, int extraQuadrants) {
  int quadrant = angle.quadrant + extraQuadrants;
  return negatedIf(quadrant >> 1, choose(quadrant & 1, cosineKernel(angle.head, angle.tail),
                                         sineKernel(angle.head, angle.tail, true)));
}

/// (asin(x) - x) / x, given the square of x.
double arcsineRatio(double square) {
  return square *
         polynomial(square, 1.66666666666666657415e-01, -3.25565818622400915405e-01,
                    2.01212532134862925881e-01, -4.00555345006794114027e-02,
                    7.91534994289814532176e-04, 3.47933107596021167570e-05) /
         polynomial(square, 1, -2.40339491173441421878e+00, 2.02094576023350569471e+00,
                    -6.88283971605453293030e-01, 7.70381505559019352791e-02);
}

} // namespace

double sin(double x) {
  if (!needsReduction(x))
    return sineKernel(x, 0, false);
  return std::isfinite(x) ? sineOf(reduce(x), 0) : kNaN;
}

double cos(double x) {
  if (!needsReduction(x))
    return cosineKernel(x, 0);
  return std::isfinite(x) ? sineOf(reduce(x), 1) : kNaN;
}

double tan(double x) {
  if (!needsReduction(x))
    return tangentKernel(x, 0, false);
  if (!std::isfinite(x))
    return kNaN;
  Angle angle = reduce(x);
  return tangentKernel(angle.head, angle.tail, angle.quadrant & 1);
}

double asin(double x) {
  double size = std::fabs(x);
  if (!(size < 1))
    return size == 1 ? x * kHalfPi : kNaN;
  if (size < 0.5)
    return magnitude(x) < 0x3e400000 ? x : x + x * arcsineRatio(x * x);
  double half = (1 - size) * 0.5;
  double root = std::sqrt(half);
  double ratio = arcsineRatio(half);
  if (magnitude(x) >= 0x3fef3333)
    return std::copysign(kHalfPi - (2 * (root + root * ratio) - kHalfPiTail), x);
  double leading = leadingBits(root);
  double correction = (half - leading * leading) / (root + leading);
  double small = 2 * root * ratio - (kHalfPiTail - 2 * correction);
  return std::copysign(kQuarterPi - (small - (kQuarterPi - 2 * leading)), x);
}

double acos(double x) {
  double size = std::fabs(x);
  if (!(size < 1))
    return x == 1 ? 0 : x == -1 ? kPi : kNaN;
  if (size < 0.5)
    return kHalfPi - (x - (kHalfPiTail - x * arcsineRatio(x * x)));
  double half = (1 - size) * 0.5;
  double root = std::sqrt(half);
  double ratio = arcsineRatio(half);
  if (x < 0)
    return kPi - 2 * (root + (ratio * root - kHalfPiTail));
  double leading = leadingBits(root);
  double correction = (half - leading * leading) / (root + leading);
  return 2 * (leading + (ratio * root + correction));
}

double atan(double x) {
  auto excess = [](double t) {
    double square = t * t;
    double fourth = square * square;
    double odd = square * polynomial(fourth, 3.33333333333329318027e-01, 1.42857142725034663711e-01,
                                     9.09088713343650656196e-02, 6.66107313738753120669e-02,
                                     4.97687799461593236017e-02, 1.62858201153657823623e-02);
    double even = fourth * polynomial(fourth, -1.99999999998764832476e-01,
                                      -1.11111104054623557880e-01, -7.69187620504482999495e-02,
                                      -5.83357013379057348645e-02, -3.65315727442169155270e-02);
    return t * (odd + even);
  };
  // atan(x) = atan(c) + atan(t), for a nearby c whose arctangent is head + tail.
  auto around = [&](double head, double tail, double t) {
    return std::copysign(head - ((excess(t) - tail) - t), x);
  };
  double size = std::fabs(x);
  if (size >= 0x1p66)
    return std::copysign(kHalfPi, x);
  if (size < 0.4375)
    return size < 0x1p-27 ? x : x - excess(x);
  if (size < 0.6875)
    return around(4.63647609000806093515e-01, 2.26987774529616870924e-17,
                  (2 * size - 1) / (2 + size));
  if (size < 1.1875)
    return around(kQuarterPi, kQuarterPiTail, (size - 1) / (size + 1));
  if (size < 2.4375)
    return around(9.82793723247329054082e-01, 1.39033110312309984516e-17,
                  (size - 1.5) / (1 + 1.5 * size));
  return around(kHalfPi, kHalfPiTail, -1 / size);
}

double atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y))
    return kNaN;
  if (x == 1)
    return atan(y);
  bool isLeft = std::signbit(x);
  if (std::isinf(x) && std::isinf(y))
    return std::copysign(isLeft ? 3 * kQuarterPi : kQuarterPi, y);
  if (y == 0 || std::isinf(x))
    return std::copysign(isLeft ? kPi : 0, y);
  int exponentGap = (magnitude(y) - magnitude(x)) >> 20;
  if (x == 0 || std::isinf(y) || exponentGap > 60)
    return std::copysign(kHalfPi, y);
  double angle = isLeft && exponentGap < -60 ? 0 : atan(std::fabs(y / x));
  return std::copysign(isLeft ? kPi - (angle - kPiTail) : angle, y);
}

} // namespace kiln::fdlibm

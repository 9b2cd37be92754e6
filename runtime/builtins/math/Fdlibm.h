//===- Fdlibm.h - Elementary functions that round as Node's do ------------===//
//
// Programs print these results, and the C library's differ from V8's in the last
// bit. V8 follows Sun's fdlibm 5.3, so these use its algorithms, coefficients and
// order of operations: regrouping any expression here changes results.
//
// fdlibm's notice: Copyright (C) 1993-2004 by Sun Microsystems, Inc. All rights
// reserved. Permission to use, copy, modify, and distribute this software is
// freely granted, provided that this notice is preserved.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <bit>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace kiln::fdlibm {

double sin(double x);
double cos(double x);
double tan(double x);
double asin(double x);
double acos(double x);
double atan(double x);
double atan2(double y, double x);

double exp(double x);
double expm1(double x);
double log(double x);
double log1p(double x);
double log2(double x);
double log10(double x);
double cbrt(double x);
double sinh(double x);
double cosh(double x);
double tanh(double x);
double asinh(double x);
double acosh(double x);
double atanh(double x);

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();
constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// The exponent and the top 20 bits of the fraction. The algorithms choose their ranges by it.
inline int32_t magnitude(double x) { return (std::bit_cast<uint64_t>(x) >> 32) & 0x7fffffff; }

inline double fromHighWord(uint32_t high) { return std::bit_cast<double>(uint64_t{high} << 32); }

inline double withHighWord(double x, uint32_t high) {
  return std::bit_cast<double>(uint64_t{high} << 32 | (std::bit_cast<uint64_t>(x) & 0xffffffff));
}

/// Drops the low word, so that a product of two such numbers is exact.
inline double leadingBits(double x) { return fromHighWord(std::bit_cast<uint64_t>(x) >> 32); }

/// For a condition that follows no pattern, where computing both costs less than a branch.
template <typename T> T choose(bool condition, T ifTrue, T ifFalse) {
  using Bits = std::conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;
  auto first = std::bit_cast<Bits>(ifTrue);
  auto second = std::bit_cast<Bits>(ifFalse);
  // As doubles they would be chosen by a branch after all.
  asm("" : "+r"(first), "+r"(second));
  return std::bit_cast<T>(__builtin_unpredictable(condition) ? first : second);
}

/// c0 + x * (c1 + x * (...)).
template <typename... Rest> double polynomial(double x, double first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return first;
  else
    return first + x * polynomial(x, rest...);
}

} // namespace kiln::fdlibm

//===- ToInt32.h - What the bitwise operators make of a number ------------===//
#pragma once

#include <cstdint>
#include <emmintrin.h>

namespace kiln {

int32_t hugeDoubleToInt32(double value);

/// ECMA-262 #sec-toint32
inline int32_t doubleToInt32(double value) {
  int64_t truncated = _mm_cvttsd_si64(_mm_set_sd(value));
  return truncated != INT64_MIN ? static_cast<int32_t>(truncated) : hugeDoubleToInt32(value);
}

} // namespace kiln

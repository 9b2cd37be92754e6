//===- ToInt32.cpp - What the bitwise operators make of a number ----------===//

#include "frontend/bytecode/ToInt32.h"

#include <bit>

namespace kiln {

int32_t hugeDoubleToInt32(double value) {
  auto bits = std::bit_cast<uint64_t>(value);
  int shift = static_cast<int>(bits >> 52 & 0x7FF) - 1075;
  if (shift >= 32)
    return 0;
  auto magnitude = static_cast<uint32_t>(bits << shift);
  return static_cast<int32_t>(value < 0 ? 0 - magnitude : magnitude);
}

} // namespace kiln

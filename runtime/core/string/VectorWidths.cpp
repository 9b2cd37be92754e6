//===- VectorWidths.cpp - Vectors as wide as the processor has ------------===//

#include "runtime/core/string/VectorWidths.h"

// glibc has already asked the processor, which is slow in a virtual machine. Its header is C.
#define _Bool bool // NOLINT(bugprone-reserved-identifier)
#include <sys/platform/x86.h>
#undef _Bool

namespace kiln {

constexpr std::array<uint64_t, 256> kPositionsOfBits = [] {
  std::array<uint64_t, 256> table{};
  for (uint32_t bits = 0; bits < table.size(); ++bits)
    for (int position = 7; position >= 0; --position)
      if (bits >> position & 1)
        table[bits] = table[bits] << 8 | position;
  return table;
}();

int widestVector() {
  static const int kWidest = [] {
    if (!CPU_FEATURE_ACTIVE(AVX2))
      return 16;
    bool hasAll = CPU_FEATURE_ACTIVE(AVX512F) && CPU_FEATURE_ACTIVE(AVX512BW) &&
                  CPU_FEATURE_ACTIVE(AVX512VL) && CPU_FEATURE_ACTIVE(AVX512_VBMI) &&
                  CPU_FEATURE_ACTIVE(AVX512_VBMI2);
    return hasAll ? 64 : 32;
  }();
  return kWidest;
}

} // namespace kiln

//===- Helper.h - What the compiler knows about each helper ---------------===//
#pragma once

#include "codegen/ir/Graph.h"

namespace kiln {

enum class Helper : uint32_t {
#define KILN_HELPER(Name, ...) Name,
#include "codegen/ir/Helpers.def"
};

enum class HelperKind : uint8_t { Ordinary, Throws, Traced, Computes };

struct HelperInfo {
  const char *name;
  ir::Rep result;
  ir::CallStyle style;
  uint8_t traits;
  uint16_t reads;
  uint16_t writes;
  int fixedInputs;
  HelperKind kind;
};

inline const HelperInfo &helperInfo(Helper helper) {
  static constexpr HelperInfo kTable[] = {
#define KILN_HELPER(Name, Result, Style, Traits, Reads, Writes, Fixed, Kind)                       \
  {#Name,                                                                                          \
   ir::Rep::Result,                                                                                \
   ir::CallStyle::Style,                                                                           \
   ir::traits::Traits,                                                                             \
   ir::heaps::Reads,                                                                               \
   ir::heaps::Writes,                                                                              \
   Fixed,                                                                                          \
   HelperKind::Kind},
#include "codegen/ir/Helpers.def"
  };
  return kTable[static_cast<size_t>(helper)];
}

} // namespace kiln

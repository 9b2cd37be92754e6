//===- Translate.h - One lowered graph as an LLVM function ----------------===//
#pragma once

#include "codegen/tables/ProgramTables.h"

namespace llvm {
class Module;
} // namespace llvm

namespace kiln {

/// The id of a record in LLVM's stack maps.
struct StackMapId {
  uint32_t function;
  bool isExit;
  /// See ReturnPoint.
  uint32_t payload;

  uint64_t encode() const { return uint64_t{function} << 33 | uint64_t{isExit} << 32 | payload; }
  static StackMapId decode(uint64_t bits) {
    return {static_cast<uint32_t>(bits >> 33), ((bits >> 32) & 1) != 0,
            static_cast<uint32_t>(bits)};
  }
};

/// Of the two instructions by which an exit calls the deoptimizer.
inline constexpr uint32_t kExitCallSize = 13;

/// Defines function `id` of the tables in the module.
void translate(const ir::Graph &graph, uint32_t id, const ProgramTables &tables,
               llvm::Module &module);

} // namespace kiln

//===- Translate.h - One lowered graph as an LLVM function ----------------===//
#pragma once

#include "codegen/llvm/Placeholders.h"

namespace llvm {
class Module;
} // namespace llvm

namespace kiln {

/// Of the two instructions by which an exit calls the deoptimizer.
inline constexpr uint32_t kExitCallSize = 13;

/// Defines function `id` of the tables in the module.
void translate(const ir::Graph &graph, uint32_t id, const ProgramTables &tables,
               llvm::Module &module, Placeholders &placeholders);

} // namespace kiln

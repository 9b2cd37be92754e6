//===- Backend.h - x86-64 code from a lowered graph, by asmjit ------------===//
#pragma once

#include "codegen/ir/ProgramTables.h"

#include <asmjit/core.h>

#include <functional>

namespace kiln::x64 {

using SymbolResolver = std::function<const void *(CodeSymbol)>;

/// Appends function `id` of the tables to `holder`, and adds its return points. `starts` holds
/// the label of each function of the tables. False if asmjit reports an error.
bool emitFunction(const ir::Graph &graph, uint32_t id, ProgramTables &tables,
                  const SymbolResolver &resolve, asmjit::CodeHolder &holder,
                  std::span<const uint32_t> starts);

} // namespace kiln::x64

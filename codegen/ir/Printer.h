//===- Printer.h - The text form of a graph -------------------------------===//
#pragma once

#include "codegen/ir/Graph.h"

namespace kiln {
class ProgramTables;
} // namespace kiln

namespace kiln::ir {

/// With `tables`, symbols, helpers and functions appear by name, and values are numbered in order.
std::string print(const Graph &graph, const ProgramTables *tables = nullptr);

} // namespace kiln::ir

//===- RegExpPlan.h - Picks the regex literals to compile ahead of time ---===//
#pragma once

#include "codegen/ir/Graph.h"

#include <memory>

namespace kiln {

/// What becomes a BuiltRegExp.
struct PlannedRegExp {
  std::u16string source;
  uint8_t flags;
  bool isWide;
  std::string symbol;
  std::vector<uint8_t> tables;
};

/// Appends the graphs of literals to `graphs`, until `nodeBudget` is spent: first for Latin-1
/// subjects, then for UTF-16. With a profile, they are the regexes that were hot. The result is in
/// the order of BuiltProgram::regExps.
std::vector<PlannedRegExp> planRegExps(const ProgramImages &images, const Facts &facts,
                                       uint64_t nodeBudget,
                                       std::vector<std::unique_ptr<ir::Graph>> &graphs);

} // namespace kiln

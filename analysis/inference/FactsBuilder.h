//===- FactsBuilder.h - From a solved program to its Facts ----------------===//
#pragma once

#include "analysis/inference/Layouts.h"

namespace kiln::inference {

Facts buildFacts(Solver &solver, Layouts &layouts);

/// Leaves one of each set of variants that predict the same, their callees included.
void mergeEqualVariants(Facts &facts);

} // namespace kiln::inference

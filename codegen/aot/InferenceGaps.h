//===- InferenceGaps.h - Judges inferred Facts by those of a run ----------===//
//
// Where inference is right it does better than a profile: it tells a function's callers apart,
// and covers the input that the run did not have.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/facts/Facts.h"

namespace kiln {

/// The share of the run's accesses, operators and calls that inference predicted worse than the
/// run.
double shareOfInferenceGaps(const ProgramImages &images, const Facts &inferred,
                            const Facts &observed);

} // namespace kiln

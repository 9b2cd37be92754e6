//===- FactsWriter.h - The part of a saved profile that a build reads -----===//
#pragma once

#include "jit/profiler/SavedRun.h"

namespace kiln {

/// The value of the `facts` member. `functions` are those of the profile, by their `id`.
std::string factsText(Runtime &rt, const SavedRun &run, std::span<Code *const> functions);

} // namespace kiln

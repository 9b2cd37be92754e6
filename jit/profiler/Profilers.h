//===- Profilers.h - Starts the profilers that the options ask for --------===//
#pragma once

namespace kiln {

struct Runtime;

/// Call it after Tiers::install, and before any unit is made. They finish when the program does.
void startProfilers(Runtime &rt);

} // namespace kiln

//===- Program.h - Running a program to its exit code ---------------------===//
#pragma once

#include "runtime/core/state/Code.h"

namespace kiln {

/// Runs the top level of a CommonJS file or a script.
Result<Value> runUnit(Runtime &rt, Unit &unit);
/// Runs the entry file and whatever it schedules. An uncaught exception is printed, and gives 1.
int runProgram(Runtime &rt, Unit &unit);

} // namespace kiln

//===- Program.h - Running a program to its exit code ---------------------===//
#pragma once

#include "runtime/vm/Code.h"

namespace kiln {

/// Runs the top level of a CommonJS file or a script.
Result<Value> runUnit(Runtime &rt, Unit &unit);
/// Runs the entry file and whatever it schedules. An uncaught exception is printed, and gives 1.
int runProgram(Runtime &rt, Unit &unit);
/// Flushes the output and prints the report of --stats. For any way out of a program.
void prepareToExit(Runtime &rt);

} // namespace kiln

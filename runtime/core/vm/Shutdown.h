//===- Shutdown.h - The last things that a program does -------------------===//
#pragma once

namespace kiln {

struct Runtime;

/// Flushes the output and prints the report of --stats. For any way out of a program.
void prepareToExit(Runtime &rt);

} // namespace kiln

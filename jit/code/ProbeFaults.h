//===- ProbeFaults.h - Finishes a probe of a value that is no cell --------===//
#pragma once

namespace kiln {

/// From now on the probes of the JIT's code, and of the build's, read zero where they would fault.
void finishFaultingProbes();

} // namespace kiln

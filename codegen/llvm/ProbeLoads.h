//===- ProbeLoads.h - Fixes the instructions of loads that may fault ------===//
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace kiln {

/// It marks a probe, since no optimization loses it or merges it with another.
inline constexpr unsigned kProbeAddressSpace = 1;

/// For after the optimizer, which can do more with a load than with assembly.
void pinProbeInstructions(llvm::Function &function);

} // namespace kiln

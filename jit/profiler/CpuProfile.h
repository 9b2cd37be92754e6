//===- CpuProfile.h - What --cpu-prof writes ------------------------------===//
#pragma once

namespace kiln {

struct Runtime;

// Both report a failure on standard error, and let the program go on. Between the two, no
// machine code may be freed.
void startCpuProfile(Runtime &rt);
/// Writes the profile in the format of Chrome's DevTools, in the folder that the program started
/// in.
void finishCpuProfile(Runtime &rt);

} // namespace kiln

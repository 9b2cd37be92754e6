//===- GenericPaths.cpp - Notices built code that is hot on generic paths -===//
//
// Where inference could not tell, built code takes a generic path and counts that. The JIT
// would know better, so a function in which those paths take much of the time is retired.
//
//===----------------------------------------------------------------------===//

#include "jit/code/CodeModule.h"
#include "runtime/core/state/Runtime.h"

#include <chrono>

namespace kiln {
namespace {

/// For each unit of cost. A generic path also keeps the code around it from being optimized.
constexpr std::chrono::nanoseconds kHotInterval{40};

} // namespace

bool CodeModule::toleratesGenericPaths(uint32_t function, uint32_t cell) {
  FunctionCounters &state = counters[function];
  auto now = std::chrono::steady_clock::now().time_since_epoch();
  bool isHot =
      rt.options.stressJit || now - state.lastGenericBatch < kGenericPathBatch * kHotInterval;
  state.isHotOnGenericPaths |= isHot && !rt.options.noJit && !rt.options.stressDeopt;
  state.lastGenericBatch = now;
  // From then on, it asks every time.
  code.cells[cell] = state.isHotOnGenericPaths ? kGenericPathBatch : 0;
  return !state.isHotOnGenericPaths;
}

} // namespace kiln

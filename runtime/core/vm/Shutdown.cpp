//===- Shutdown.cpp - The last things that a program does -----------------===//

#include "runtime/core/vm/Shutdown.h"

#include "runtime/core/state/Code.h"
#include "runtime/core/state/Runtime.h"
#include "runtime/core/vm/Tiering.h"
#include "runtime/system/Output.h"

#include <cinttypes>
#include <cstdio>

namespace kiln {
namespace {

void printStats(Runtime &rt) {
  uint64_t functions = 0;
  uint64_t entries = 0;
  for (Unit *unit = rt.units; unit; unit = unit->next) {
    for (const Code &code : std::span(unit->codes, unit->image.functions().size())) {
      functions += code.interpreterEntries != 0;
      entries += code.interpreterEntries;
    }
  }
  std::fprintf(stderr, "interpreter: %" PRIu64 " functions, %" PRIu64 " entries\n", functions,
               entries);
  if (rt.tiering)
    rt.tiering->printStats();
  const HeapStats &heap = rt.heap.stats;
  std::fprintf(stderr,
               "collector: %" PRIu64 " young and %" PRIu64 " full collections, %.1f ms in pauses, "
               "longest %.1f ms; %.1f MB allocated before the last, %.1f MB kept\n",
               heap.youngCollections, heap.fullCollections,
               static_cast<double>(heap.totalPauseNanoseconds) / 1e6,
               static_cast<double>(heap.longestPauseNanoseconds) / 1e6,
               static_cast<double>(heap.allocatedBytes) / (1 << 20),
               static_cast<double>(heap.liveBytes) / (1 << 20));
}

} // namespace

void prepareToExit(Runtime &rt) {
  flushOutput();
  if (rt.tiering)
    rt.tiering->finish();
  if (rt.options.stats)
    printStats(rt);
}

} // namespace kiln

//===- Program.cpp - Running a program to its exit code -------------------===//

#include "runtime/vm/Program.h"

#include "runtime/modules/CommonJs.h"
#include "runtime/modules/Modules.h"
#include "runtime/node/EventLoop.h"
#include "runtime/node/Inspect.h"
#include "runtime/node/Output.h"
#include "runtime/vm/Operations.h"
#include "runtime/vm/StackTrace.h"

#include <cinttypes>
#include <cstdio>

namespace kiln {
namespace {

/// Node's.
constexpr int kUnsettledAwaitExitCode = 13;

void reportUncaught(Runtime &rt) {
  Value exception = rt.takeException();
  std::string report = describeOrigin(rt, exception);
  if (!report.empty())
    report += '\n';
  if (!exception.hasKind(CellKind::Error))
    report += "Uncaught ";
  if (appendInspection(rt, report, exception).isException()) {
    rt.takeException();
    report += describeValue(rt, exception);
  }
  writeOutput(Stream::Error, report + "\n");
}

Result<int> runToEnd(Runtime &rt, Unit &unit) {
  // An exception stays pending: the program may have a listener for it.
  static_cast<void>(runUnit(rt, unit));
  int exitCode = TRY(finishProgram(rt));
  if (exitCode != 0 || !isStillAwaiting(unit))
    return exitCode;
  writeOutput(Stream::Error, "Warning: Detected unsettled top-level await in " +
                                 std::string(unit.image.fileName()) + "\n");
  return kUnsettledAwaitExitCode;
}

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

Result<Value> runUnit(Runtime &rt, Unit &unit) {
  SourceKind kind = unit.image.header().sourceKind;
  if (kind == SourceKind::Module)
    return runModule(rt, unit);
  if (kind == SourceKind::CommonJs)
    return runMainCommonJs(rt, unit);
  return call(rt, Function::create(rt, unit.code(0)), rt.realm->globalObject());
}

int runProgram(Runtime &rt, Unit &unit) {
  Result<int> exitCode = runToEnd(rt, unit);
  if (exitCode.isException())
    reportUncaught(rt);
  prepareToExit(rt);
  return exitCode.isException() ? exitCodeOfFailure() : exitCode.value();
}

void prepareToExit(Runtime &rt) {
  flushOutput();
  if (rt.tiering)
    rt.tiering->finish();
  if (rt.options.stats)
    printStats(rt);
}

} // namespace kiln

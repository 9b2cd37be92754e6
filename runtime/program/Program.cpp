//===- Program.cpp - Running a program to its exit code -------------------===//

#include "runtime/program/Program.h"

#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Shutdown.h"
#include "runtime/core/vm/StackTrace.h"
#include "runtime/modules/CommonJs.h"
#include "runtime/modules/Modules.h"
#include "runtime/node/EventLoop.h"
#include "runtime/node/Inspect.h"
#include "runtime/system/Output.h"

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

} // namespace kiln

//===- Jobs.h - The queue of microtasks -----------------------------------===//
#pragma once

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/Builtin.h"

namespace kiln {

/// What a job does with its subject and its argument.
enum class JobKind : uint8_t {
  /// Runs a promise's reaction with its result.
  Fulfilled,
  Rejected,
  /// Has a promise follow a thenable.
  Adopt,
  /// Calls a function with no arguments.
  Call,
};

void enqueueJob(Runtime &rt, JobKind kind, Cell *subject, Value argument);
/// Whether the job that was queued last, and has not run, has this subject.
bool isLastJob(Runtime &rt, const Cell *subject);

/// Runs jobs until there are none, or one throws.
Result<void> runJobs(Runtime &rt);

} // namespace kiln

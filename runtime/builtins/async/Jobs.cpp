//===- Jobs.cpp - The queue of microtasks ---------------------------------===//

#include "runtime/builtins/async/Jobs.h"

#include "runtime/builtins/async/Promise.h"

#include <utility>

namespace kiln {
namespace {

constexpr uint32_t kValuesPerJob = 3;
constexpr uint32_t kMostFinishedValues = 1024 * kValuesPerJob;

Result<void> runJob(Runtime &rt, JobKind kind, Cell *subject, Value argument) {
  switch (kind) {
  case JobKind::Fulfilled:
    return runReaction(rt, subject, Promise::State::Fulfilled, argument);
  case JobKind::Rejected:
    return runReaction(rt, subject, Promise::State::Rejected, argument);
  case JobKind::Adopt:
    return adoptThenable(rt, subject->as<Promise>(), argument);
  case JobKind::Call:
    TRY(call(rt, subject, Value::undefined()));
  }
  return {};
}

} // namespace

void enqueueJob(Runtime &rt, JobKind kind, Cell *subject, Value argument) {
  Array *&jobs = agentOf(rt).roots.jobs;
  const Value encodedKind = Value::int32(static_cast<int32_t>(kind));
  if (!jobs || jobs->capacity - jobs->length < kValuesPerJob) [[unlikely]]
    return appendTo(rt, jobs, {encodedKind, subject, argument});
  Value *job = jobs->elements + jobs->length;
  jobs->length += kValuesPerJob;
  job[0] = encodedKind;
  rt.heap.store(jobs, job[1], subject);
  rt.heap.store(jobs, job[2], argument);
}

bool isLastJob(Runtime &rt, const Cell *subject) {
  Array *jobs = agentOf(rt).roots.jobs;
  return jobs && jobs->length != 0 && jobs->elements[jobs->length - 2].asCell() == subject;
}

Result<void> runJobs(Runtime &rt) {
  AgentState &agent = agentOf(rt);
  for (Array *jobs; (jobs = agent.roots.jobs) && jobs->length != 0;) {
    const Value *job = jobs->elements + agent.nextJob;
    auto kind = static_cast<JobKind>(job[0].asInt32());
    Cell *subject = job[1].asCell();
    Value argument = job[2];
    agent.nextJob += kValuesPerJob;
    // A chain of jobs, each of which queues the next, keeps using the same few slots.
    if (agent.nextJob == jobs->length)
      jobs->length = agent.nextJob = 0;
    else if (agent.nextJob == kMostFinishedValues)
      jobs->dropFront(std::exchange(agent.nextJob, 0));
    agent.roots.asyncContext = nullptr;
    if (subject->is<ValueArray>()) [[unlikely]] {
      agent.roots.asyncContext = subject->as<ValueArray>()->data()[1].asObject();
      subject = subject->as<ValueArray>()->data()[0].asCell();
    }
    TRY(runJob(rt, kind, subject, argument));
  }
  return {};
}

} // namespace kiln

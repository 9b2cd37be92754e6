//===- CompileThread.cpp - Runs compilations beside the program -----------===//

#include "jit/compiler/CompileThread.h"

#include <utility>

namespace kiln {
namespace {

constexpr size_t kMaxWaitingJobs = 4;
/// The default follows `ulimit -s`, and the compiler does not check its depth.
constexpr size_t kCompileStackBytes = 8 << 20;

} // namespace

void CompileThread::work() {
  std::unique_lock lock(mutex);
  for (;;) {
    wakeUp.wait(lock, [&] { return !quickJobs.empty() || !longJobs.empty(); });
    std::deque<Job> &queue = quickJobs.empty() ? longJobs : quickJobs;
    Job job = std::move(queue.front());
    queue.pop_front();
    lock.unlock();
    job.compile();
    lock.lock();
    finished.push_back(std::move(job));
    anyFinished = true;
    anyFinished.notify_one();
  }
}

void CompileThread::submit(Job job, Length length) {
  auto run = [](void *self) -> void * { static_cast<CompileThread *>(self)->work(); };
  if (isSynchronous || !thread.start(kCompileStackBytes, run, this)) {
    job.compile();
    job.install();
    return;
  }
  {
    std::scoped_lock lock(mutex);
    (length == Length::Quick ? quickJobs : longJobs).push_back(std::move(job));
  }
  ++pendingJobs;
  thread.keepOffThisCore();
  wakeUp.notify_one();
}

bool CompileThread::isBusy() const {
  std::scoped_lock lock(mutex);
  return longJobs.size() >= kMaxWaitingJobs;
}

void CompileThread::finishAll() {
  while (pendingJobs != 0) {
    anyFinished.wait(false);
    installAll();
  }
}

void CompileThread::installAll() {
  std::deque<Job> jobs;
  {
    std::scoped_lock lock(mutex);
    anyFinished = false;
    jobs.swap(finished);
  }
  pendingJobs -= jobs.size();
  for (Job &job : jobs)
    job.install();
}

} // namespace kiln

//===- HelperThread.cpp - A thread that works beside the program ----------===//

#include "runtime/core/gc/HelperThread.h"

#include <csignal>
#include <utility>

namespace kiln {

bool HelperThread::hasOtherCore() {
  static const bool hasOther = [] {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) > 1;
  }();
  return hasOther;
}

bool HelperThread::start(size_t stackBytes, void *(*run)(void *), void *argument) {
  if (state != State::New)
    return isRunning();
  sched_getaffinity(0, sizeof allowedCores, &allowedCores);
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackBytes);
  sigset_t all;
  sigfillset(&all);
  pthread_attr_setsigmask_np(&attributes, &all);
  state =
      pthread_create(&thread, &attributes, run, argument) == 0 ? State::Running : State::Refused;
  pthread_attr_destroy(&attributes);
  return isRunning();
}

void HelperThread::keepOffThisCore() {
  int core = sched_getcpu();
  if (!isRunning() || std::exchange(avoidedCore, core) == core)
    return;
  cpu_set_t others = allowedCores;
  CPU_CLR(core, &others);
  // This fails, and changes nothing, where there is no other core.
  pthread_setaffinity_np(thread, sizeof others, &others);
}

} // namespace kiln

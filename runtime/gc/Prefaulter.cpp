//===- Prefaulter.cpp - Maps the heap's next pages on another thread ------===//

#include "runtime/gc/Prefaulter.h"

#include <algorithm>
#include <csignal>
#include <pthread.h>
#include <sys/mman.h>
#include <utility>

namespace kiln {

void Prefaulter::request(uintptr_t start, uintptr_t end) {
  wantedStart = start;
  wantedEnd = end;
  wantedEnd.notify_one();
  if (std::exchange(hasTriedThread, true))
    return;
  constexpr size_t kStackBytes = 128 << 10;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kStackBytes);
  sigset_t all;
  sigfillset(&all);
  pthread_attr_setsigmask_np(&attributes, &all);
  pthread_t thread{};
  pthread_create(
      &thread, &attributes, [](void *self) -> void * { static_cast<Prefaulter *>(self)->work(); },
      this);
  pthread_attr_destroy(&attributes);
}

void Prefaulter::work() {
  for (uintptr_t next = 0;;) {
    uintptr_t end = wantedEnd;
    next = std::max<uintptr_t>(next, wantedStart);
    if (next >= end) {
      wantedEnd.wait(end);
      continue;
    }
    // This changes no byte, so the program may already be using the page.
    madvise(reinterpret_cast<void *>(next), kHugePageSize, MADV_POPULATE_WRITE);
    next += kHugePageSize;
  }
}

} // namespace kiln

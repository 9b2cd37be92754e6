//===- HeapVerifier.cpp - Checks a collection against a plain trace -------===//
//
// A collection trusts the barrier, and reads only some of the heap. Under --verify-heap
// all that the roots reach is traced afresh before anything is freed.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/gc/Collector.h"

#include <bit>
#include <cstdio>
#include <cstdlib>

namespace kiln {

void failVerification(const char *fault) {
  std::fprintf(stderr, "kiln: the heap is corrupt: %s\n", fault);
  std::abort();
}

void Collector::verifyMarks(const Tracer &tracer) {
  // The tracer's spare word lies past the whole reservation; calloc leaves the pages untouched.
  auto *reached = static_cast<uint64_t *>(
      std::calloc(space.reservedBytes / BlockSpace::kBytesPerBitWord + 1, sizeof(uint64_t)));
  if (!reached)
    exitOutOfMemory();
  Tracer verifier(rt, space,
                  tracer.isFullCollection() ? Tracer::Purpose::VerifyFull
                                            : Tracer::Purpose::VerifyYoung,
                  reached);
  size_t trueRootBytes = rootBytes;
  markRoots(verifier);
  rootBytes = trueRootBytes;
  verifier.drain(SIZE_MAX);
  for (size_t i = 0; i < space.frontier * BlockSpace::kBitWordsPerBlock; ++i) {
    if (uint64_t missed = reached[i] & ~tracer.marks[i]) {
      const auto *cell =
          reinterpret_cast<const Cell *>(space.base + (i * 64 + std::countr_zero(missed)) * 8);
      std::fprintf(stderr, "kiln: cell %p has kind %d\n", static_cast<const void *>(cell),
                   static_cast<int>(cell->kind()));
      failVerification("a reachable cell is not marked");
    }
  }
  std::free(reached);
}

} // namespace kiln

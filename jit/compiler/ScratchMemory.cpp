//===- ScratchMemory.cpp - Quick memory for one compilation ---------------===//

#include "jit/compiler/ScratchMemory.h"

#include <array>
#include <cstdint>
#include <cstdlib>
#include <new>
#include <sys/mman.h>
#include <utility>

namespace kiln {
namespace {

constexpr size_t kGranule = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
constexpr size_t kMaxBytes = 512;
constexpr size_t kPageBytes = 4096;
constexpr size_t kPageCount = 2048;
/// Most compilations need no more, and the rest goes back to the system.
constexpr size_t kKeptPages = 128;

struct FreePart {
  FreePart *next;
};

/// Each page has parts of one size.
struct Pool {
  bool contains(const void *part) const {
    return reinterpret_cast<uintptr_t>(part) - reinterpret_cast<uintptr_t>(pages) < sizeof pages;
  }

  /// Null if the pool is full.
  void *take(size_t bytes) {
    size_t sizeClass = (bytes - 1) / kGranule;
    if (freeParts[sizeClass] == nullptr && !addPage(sizeClass))
      return nullptr;
    ++takenCount;
    return std::exchange(freeParts[sizeClass], freeParts[sizeClass]->next);
  }

  void giveBack(void *part) {
    size_t page = (static_cast<char *>(part) - pages[0]) / kPageBytes;
    FreePart *&first = freeParts[sizeClasses[page]];
    first = new (part) FreePart{first};
    --takenCount;
  }

  [[gnu::noinline]] bool addPage(size_t sizeClass) {
    if (usedPages == kPageCount)
      return false;
    size_t bytes = (sizeClass + 1) * kGranule;
    for (size_t index = kPageBytes / bytes; index-- > 0;)
      freeParts[sizeClass] = new (&pages[usedPages][index * bytes]) FreePart{freeParts[sizeClass]};
    sizeClasses[usedPages++] = sizeClass;
    return true;
  }

  /// Parts are then given out in the order of their addresses again.
  void resetIfUnused() {
    if (takenCount != 0)
      return;
    if (usedPages > kKeptPages)
      madvise(pages[kKeptPages], (usedPages - kKeptPages) * kPageBytes, MADV_DONTNEED);
    freeParts = {};
    usedPages = 0;
  }

  alignas(kPageBytes) char pages[kPageCount][kPageBytes];
  std::array<uint8_t, kPageCount> sizeClasses;
  std::array<FreePart *, kMaxBytes / kGranule> freeParts;
  size_t usedPages;
  size_t takenCount;
};

/// Only one thread of a process optimizes.
constinit Pool pool{};
constinit thread_local bool ownsPool = false;
constinit thread_local bool usesPool = false;

} // namespace

ScratchMemory::ScratchMemory() { ownsPool = usesPool = true; }
ScratchMemory::~ScratchMemory() { usesPool = false; }

void ScratchMemory::release() { pool.resetIfUnused(); }

} // namespace kiln

// The sanitizers have their own, which see more.
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)

void *operator new(size_t bytes) {
  if (kiln::usesPool && bytes - 1 < kiln::kMaxBytes)
    if (void *part = kiln::pool.take(bytes))
      return part;
  for (;;) {
    if (void *memory = std::malloc(bytes))
      return memory;
    std::new_handler handler = std::get_new_handler();
    if (handler == nullptr)
      std::__throw_bad_alloc();
    handler();
  }
}

void operator delete(void *memory) noexcept {
  if (!kiln::pool.contains(memory))
    std::free(memory);
  else if (kiln::ownsPool)
    kiln::pool.giveBack(memory);
}

void operator delete(void *memory, size_t /*bytes*/) noexcept { operator delete(memory); }

#endif

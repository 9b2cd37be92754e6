//===- CodeMemory.cpp - Memory for generated code and its tables ----------===//
//
// Code is mapped twice, so that no page is both writable and executable. asmjit's allocator
// does that too, but cannot choose the address, and perf gives no names to its mappings.
//
//===----------------------------------------------------------------------===//

#include "jit/code/CodeMemory.h"

#include <atomic>
#include <cstring>
#include <map>
#include <mutex>
#include <set>
#include <sys/mman.h>

namespace kiln {
namespace {

constexpr size_t kCodeBytes = 512 << 20;
constexpr size_t kTableBytes = 256 << 20;
constexpr size_t kWrittenBytesKept = 256 << 10;
constexpr size_t kAlignment = 32;

uint8_t *mapAnonymous(size_t bytes, int protection, int flags) {
  void *memory = mmap(nullptr, bytes, protection, flags | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory != MAP_FAILED ? static_cast<uint8_t *>(memory) : nullptr;
}

/// Hands out parts of a range by best fit. It never touches them.
class RangeAllocator {
public:
  /// `start` may be null, which leaves no room.
  RangeAllocator(uint8_t *start, size_t bytes) : start(start) {
    if (start != nullptr)
      addFree(start, bytes);
  }

  uint8_t *take(size_t bytes) {
    bytes = (bytes / kAlignment + 1) * kAlignment;
    std::scoped_lock lock(mutex);
    auto best = freeBySize.lower_bound({bytes, nullptr});
    if (best == freeBySize.end())
      return nullptr;
    auto [size, part] = *best;
    removeFree(freeByAddress.find(part));
    if (size > bytes)
      addFree(part + bytes, size - bytes);
    taken.emplace(part, bytes);
    return part;
  }

  void giveBack(const void *address) {
    std::scoped_lock lock(mutex);
    auto entry = taken.extract(static_cast<uint8_t *>(const_cast<void *>(address)));
    uint8_t *part = entry.key();
    size_t size = entry.mapped();
    if (auto after = freeByAddress.find(part + size); after != freeByAddress.end())
      size += removeFree(after);
    if (auto next = freeByAddress.lower_bound(part); next != freeByAddress.begin())
      if (auto before = std::prev(next); before->first + before->second == part) {
        part = before->first;
        size += removeFree(before);
      }
    addFree(part, size);
  }

  uint8_t *const start;

private:
  using Parts = std::map<uint8_t *, size_t>;

  void addFree(uint8_t *part, size_t size) {
    freeByAddress.emplace(part, size);
    freeBySize.emplace(size, part);
  }
  size_t removeFree(Parts::iterator part) {
    size_t size = part->second;
    freeBySize.erase({size, part->first});
    freeByAddress.erase(part);
    return size;
  }

  std::mutex mutex;
  Parts taken;
  Parts freeByAddress;
  std::set<std::pair<size_t, uint8_t *>> freeBySize;
};

struct CodeSpace {
  static uint8_t *mapExecutableView(uint8_t *writable) {
    uint8_t *place = mapAnonymous(kCodeBytes, PROT_NONE, MAP_PRIVATE | MAP_32BIT);
    // With an old size of 0, mremap maps the same pages again.
    bool isMapped =
        writable != nullptr && place != nullptr &&
        mremap(writable, 0, kCodeBytes, MREMAP_MAYMOVE | MREMAP_FIXED, place) != MAP_FAILED &&
        mprotect(place, kCodeBytes, PROT_READ | PROT_EXEC) == 0;
    return isMapped ? place : nullptr;
  }

  uint8_t *writable = mapAnonymous(kCodeBytes, PROT_READ | PROT_WRITE, MAP_SHARED);
  RangeAllocator executable{mapExecutableView(writable), kCodeBytes};
  std::atomic<size_t> writtenBytes = 0;
};

// Neither is destroyed, since the compiling thread may outlive main.
CodeSpace &codeSpace() {
  static auto *const space = new CodeSpace;
  return *space;
}

RangeAllocator &tableSpace() {
  static auto *const space = new RangeAllocator(
      mapAnonymous(kTableBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_32BIT), kTableBytes);
  return *space;
}

} // namespace

std::span<const uint8_t> placeCode(asmjit::CodeHolder &holder) {
  holder.flatten();
  holder.resolveUnresolvedLinks();
  size_t size = holder.codeSize();
  CodeSpace &space = codeSpace();
  uint8_t *start = space.executable.take(size);
  if (start == nullptr)
    return {};
  holder.relocateToBase(reinterpret_cast<uint64_t>(start));
  holder.copyFlattenedData(space.writable + (start - space.executable.start), size);
  // The system counts a page against the process once for each view that has touched it.
  if (space.writtenBytes.fetch_add(size) % kWrittenBytesKept + size >= kWrittenBytesKept)
    madvise(space.writable, kCodeBytes, MADV_DONTNEED);
  return {start, size};
}

void freeCode(const void *start) { codeSpace().executable.giveBack(start); }

void *allocateTables(size_t bytes) {
  uint8_t *start = tableSpace().take(bytes);
  return start != nullptr ? std::memset(start, 0, bytes) : nullptr;
}

void freeTables(const void *start) { tableSpace().giveBack(start); }

} // namespace kiln

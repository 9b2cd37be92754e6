//===- BlockSpace.cpp - The heap's address range, in blocks ---------------===//

#include "runtime/core/gc/BlockSpace.h"

#include "runtime/core/gc/Heap.h"
#include "runtime/core/gc/HeapLimit.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <sys/mman.h>

namespace kiln {
namespace {

/// A program that stays below this never pays for clearing a huge page.
constexpr size_t kSmallPageBytes = kHugePageSize;

/// By size class, a bit for each word of a block at which a cell starts.
constexpr auto kCellStarts = [] {
  std::array<std::array<uint64_t, BlockSpace::kBitWordsPerBlock>, kSizeClassCount> starts{};
  for (size_t sizeClass = 0; sizeClass < kSizeClassCount; ++sizeClass) {
    size_t size = kCellSizes[sizeClass];
    for (size_t word = 0; word < usableBytes(size) / 8; word += size / 8)
      starts[sizeClass][word / 64] |= uint64_t{1} << (word % 64);
  }
  return starts;
}();

void *reserve(size_t bytes) {
  void *memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return memory == MAP_FAILED ? nullptr : memory;
}

} // namespace

BlockSpace::BlockSpace(size_t maxBytes) : maxUsedBlocks(maxBytes / kBlockSize) {
  // Twice the limit leaves room for holes between large cells. Under `ulimit -v`, take less.
  for (reservedBytes = std::min(maxBytes * 2, heapAddressSpace());; reservedBytes /= 2) {
    reservedBytes = (reservedBytes + kHugePageSize - 1) & ~(kHugePageSize - 1);
    size_t bitBytes = reservedBytes / 64 + kBlockSize;
    size_t tableBytes = 3 * bitBytes + reservedBytes / kBlockSize * sizeof(Block);
    if (void *memory = reserve(kHugePageSize + reservedBytes + tableBytes)) {
      base = (reinterpret_cast<uintptr_t>(memory) + kHugePageSize - 1) & ~(kHugePageSize - 1);
      ages = reinterpret_cast<uint64_t *>(base + reservedBytes);
      marks = reinterpret_cast<uint64_t *>(base + reservedBytes + bitBytes);
      cards = reinterpret_cast<uint64_t *>(base + reservedBytes + 2 * bitBytes);
      blocks = reinterpret_cast<Block *>(base + reservedBytes + 3 * bitBytes);
      prefaulter.regions = {{{start(0), kHugePageSize},
                             {ages, kHugePageSize / 64},
                             {marks, kHugePageSize / 64},
                             {blocks, kHugePageSize / kBlockSize * sizeof(Block)}}};
      return;
    }
    if (reservedBytes <= kHugePageSize)
      exitOutOfMemory();
  }
}

std::span<char> BlockSpace::nextRun(char *from, char *end) const {
  if (from >= end)
    return {};
  BlockIndex index = indexOf(reinterpret_cast<uintptr_t>(from));
  const uint64_t *old = ages + index * kBitWordsPerBlock;
  const auto &cells = kCellStarts[blocks[index].sizeClass];
  size_t word = (from - start(index)) / 8;
  size_t i = word / 64;
  auto lowestOf = [&](uint64_t bits) {
    return std::min(start(index) + (i * 64 + std::countr_zero(bits)) * 8, end);
  };
  uint64_t bits = cells[i] & ~old[i] & (~uint64_t{0} << (word % 64));
  for (; bits == 0; bits = cells[i] & ~old[i])
    if (++i == kBitWordsPerBlock)
      return {};
  char *first = lowestOf(bits);
  for (bits = old[i] & (bits ^ -bits); bits == 0; bits = old[i])
    if (++i == kBitWordsPerBlock)
      return {first, end};
  return {first, lowestOf(bits)};
}

void BlockSpace::makeOld(BlockIndex index, const char *end) {
  uint64_t *old = ages + index * kBitWordsPerBlock;
  const auto &cells = kCellStarts[blocks[index].sizeClass];
  size_t words = (end - start(index)) / 8;
  for (size_t i = 0; i < words / 64; ++i)
    old[i] |= cells[i];
  if (words % 64 != 0)
    old[words / 64] |= cells[words / 64] & ((uint64_t{1} << (words % 64)) - 1);
}

uint32_t BlockSpace::countOld(BlockIndex index) const {
  uint32_t count = 0;
  for (uint64_t bits : std::span(ages + index * kBitWordsPerBlock, kBitWordsPerBlock))
    count += std::popcount(bits);
  return count;
}

void BlockSpace::clearMarks(BlockIndex index) {
  std::fill_n(marks + index * kBitWordsPerBlock, kBitWordsPerBlock, 0);
}

BlockIndex BlockSpace::findBlock(BlockIndex from, bool isFree) const {
  uint64_t flip = isFree ? 0 : ~uint64_t{0};
  uint64_t mask = ~uint64_t{0} << (from % 64);
  for (size_t i = from / 64; i < freeBits.size(); ++i, mask = ~uint64_t{0})
    if (uint64_t bits = (freeBits[i] ^ flip) & mask)
      return std::min<size_t>(i * 64 + std::countr_zero(bits), frontier);
  return frontier;
}

/// The run may reach past the frontier.
BlockIndex BlockSpace::findRun(size_t count) {
  BlockIndex &first = searchStarts[std::bit_width(count)];
  for (;;) {
    first = findBlock(first, /*isFree=*/true);
    if (count == 1)
      return first;
    BlockIndex end = findBlock(first, /*isFree=*/false);
    if (end - first >= count || end == frontier)
      return first;
    first = end;
  }
}

void BlockSpace::prefaultAfter(size_t offset) {
  // In a small heap, a page that is never used would count.
  constexpr size_t kMinOffset = 8 * kHugePageSize;
  constexpr size_t kMaxPages = 8;
  size_t ahead = std::clamp<size_t>(offset / 16 / kHugePageSize, 1, kMaxPages) * kHugePageSize;
  size_t next = offset + kHugePageSize;
  // A large heap outgrows what is expected while it is being marked.
  constexpr size_t kLargeOffset = 32 * kHugePageSize;
  if (offset < kLargeOffset && next + ahead > expectedBytes)
    return;
  if (offset >= kMinOffset && next + ahead <= std::min(reservedBytes, maxUsedBlocks * kBlockSize))
    prefaulter.request(next, next + ahead);
}

BlockIndex BlockSpace::take(size_t count, bool zeroed) {
  if (usedBlocks + count > maxUsedBlocks)
    return kNoBlock;
  BlockIndex first = findRun(count);
  size_t end = first + count;
  if (end * kBlockSize > reservedBytes)
    return kNoBlock;
  if (end > frontier) {
    if (frontier * kBlockSize <= kSmallPageBytes && end * kBlockSize > kSmallPageBytes)
      madvise(start(kSmallPageBytes / kBlockSize), reservedBytes - kSmallPageBytes, MADV_HUGEPAGE);
    // A huge cell may never be touched, but others show that the heap is growing.
    if (size_t page = (end - 1) * kBlockSize / kHugePageSize * kHugePageSize;
        count * kBlockSize <= kHugePageSize && page >= frontier * kBlockSize)
      prefaultAfter(page);
    frontier = end;
    freeBits.resize((end + 63) / 64);
  }
  for (BlockIndex index = first; index < end; ++index) {
    freeBits[index / 64] &= ~(uint64_t{1} << (index % 64));
    Block &block = blocks[index];
    if (block.isDirty) {
      --dirtyFreeBlocks;
      if (zeroed)
        std::memset(start(index), 0, kBlockSize);
    }
    block = {.head = first, .use = Block::Use::LargeTail, .isDirty = true};
  }
  usedBlocks += count;
  peakBlocks = std::max(peakBlocks, usedBlocks);
  return first;
}

void BlockSpace::giveBack(BlockIndex first, size_t count) {
  for (BlockIndex index = first; index < first + count; ++index) {
    freeBits[index / 64] |= uint64_t{1} << (index % 64);
    blocks[index] = {.use = Block::Use::Free, .isDirty = true};
  }
  usedBlocks -= count;
  dirtyFreeBlocks += count;
  searchStarts.fill(0);
}

bool BlockSpace::trim(size_t keptBytes, size_t maxBytes) {
  // Short runs would split huge pages and save little.
  constexpr BlockIndex kMinRun = 16;
  auto isSpare = [&](BlockIndex index) {
    return blocks[index].use == Block::Use::Free && blocks[index].isDirty;
  };
  size_t wanted = keptBytes / kBlockSize;
  size_t kept =
      std::max(wanted, dirtyFreeBlocks - std::min(dirtyFreeBlocks, maxBytes / kBlockSize));
  for (BlockIndex end = frontier; end > 0 && dirtyFreeBlocks >= kept + kMinRun;) {
    BlockIndex first = end;
    while (first > 0 && isSpare(first - 1) && end - first < dirtyFreeBlocks - kept)
      --first;
    if (end - first >= kMinRun) {
      madvise(start(first), (end - first) * kBlockSize, MADV_DONTNEED);
      for (BlockIndex index = first; index < end; ++index)
        blocks[index].isDirty = false;
      dirtyFreeBlocks -= end - first;
    }
    end = first < end ? first : end - 1;
  }
  return kept > wanted && dirtyFreeBlocks < kept + kMinRun;
}

} // namespace kiln

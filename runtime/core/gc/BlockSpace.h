//===- BlockSpace.h - The heap's address range, in blocks -----------------===//
//
// One reservation holds every cell. A block has cells of one size, or is part of one large
// cell. Age bits, mark bits and cards lie in side tables, with one bit for each word.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/gc/Prefaulter.h"
#include "runtime/core/gc/SizeClass.h"

#include <array>
#include <span>
#include <vector>

namespace kiln {

using BlockIndex = uint32_t;
inline constexpr BlockIndex kNoBlock = UINT32_MAX;

struct Block {
  enum class Use : uint8_t { Free, Small, LargeHead, LargeTail };

  uint32_t cellSize() const { return kCellSizes[sizeClass]; }

  union {
    /// Small: 2^32 / cellSize, rounded up.
    uint32_t reciprocal;
    /// LargeHead.
    uint32_t blockCount;
    /// LargeTail.
    BlockIndex head;
  };
  /// Small: the bytes that were not up for reuse after the last collection.
  uint16_t occupiedBytes;
  uint8_t sizeClass;
  Use use;
  /// It has been allocated from since the last collection.
  bool isFresh;
  /// It may be resident, and hold other bytes than zeros.
  bool isDirty;
  /// It differs from the collector's until the block is swept.
  bool sweepParity;
};

class BlockSpace {
public:
  static constexpr size_t kBytesPerBitWord = 512;
  static constexpr size_t kBitWordsPerBlock = kBlockSize / kBytesPerBitWord;

  explicit BlockSpace(size_t maxBytes);

  bool contains(uintptr_t address) const { return address - base < frontier * kBlockSize; }
  BlockIndex indexOf(uintptr_t address) const { return (address - base) / kBlockSize; }
  char *start(BlockIndex index) const {
    return reinterpret_cast<char *>(base + index * kBlockSize);
  }
  /// The start of the cell that holds `address`, which is in a block that is in use.
  char *cellStart(uintptr_t address) const {
    BlockIndex index = indexOf(address);
    const Block &block = blocks[index];
    if (block.use == Block::Use::Small) [[likely]]
      return start(index) + (address % kBlockSize * block.reciprocal >> 32) * block.cellSize();
    return start(block.use == Block::Use::LargeHead ? index : block.head);
  }

  bool isOld(const void *cell) const {
    size_t word = (reinterpret_cast<uintptr_t>(cell) - base) / 8;
    return ((ages[word / 64] >> (word % 64)) & 1) != 0;
  }
  /// The first run of cells in [from, end) that are not old; it is empty if there is none. Both
  /// are bounds of cells in one small block.
  std::span<char> nextRun(char *from, char *end) const;
  template <typename Visit> void forEachRun(BlockIndex index, char *end, Visit visit) const {
    for (std::span<char> run = nextRun(start(index), end); !run.empty();
         run = nextRun(run.data() + run.size(), end))
      visit(run);
  }
  /// Sets the age bits of a small block's cells before `end`.
  void makeOld(BlockIndex index, const char *end);
  uint32_t countOld(BlockIndex index) const;
  void clearMarks(BlockIndex index);

  void setLimit(size_t maxBytes) { maxUsedBlocks = maxBytes / kBlockSize; }
  bool hasRoomFor(size_t bytes) const { return usedBlocks + bytes / kBlockSize <= maxUsedBlocks; }
  /// The most that has been in use at once.
  size_t peakBytes() const { return peakBlocks * kBlockSize; }
  size_t bytesBelowPeak() const { return (peakBlocks - usedBlocks) * kBlockSize; }
  /// Takes the lowest `count` adjacent free blocks; kNoBlock if the heap may not grow so far.
  BlockIndex take(size_t count, bool zeroed);
  void giveBack(BlockIndex first, size_t count);
  /// Returns the memory of free blocks to the system, but for `keptBytes` of it. Gives whether it
  /// stopped early, at `maxBytes`.
  bool trim(size_t keptBytes, size_t maxBytes);

  uintptr_t base;
  size_t reservedBytes;
  /// The cells that have survived a collection, and those that the full one under way has reached.
  /// Each has a spare word at its end.
  uint64_t *ages;
  uint64_t *marks;
  /// A card is one word: which of 64 slots of a large cell the barrier reported.
  uint64_t *cards;
  Block *blocks;
  /// No block from here on has been used.
  BlockIndex frontier = 0;
  /// Pages past this are not mapped ahead of time.
  size_t expectedBytes = 0;
  Prefaulter prefaulter;

private:
  /// The first block from `from` on that is free (or is not); `frontier` if there is none.
  BlockIndex findBlock(BlockIndex from, bool isFree) const;
  BlockIndex findRun(size_t count);
  /// `offset` is that of the huge page that is about to be used.
  void prefaultAfter(size_t offset);

  std::vector<uint64_t> freeBits;
  /// Where the search for a run starts, by the logarithm of its length.
  std::array<BlockIndex, 33> searchStarts{};
  size_t maxUsedBlocks;
  size_t usedBlocks = 0;
  size_t peakBlocks = 0;
  size_t dirtyFreeBlocks = 0;
};

} // namespace kiln

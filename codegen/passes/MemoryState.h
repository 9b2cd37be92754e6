//===- MemoryState.h - When each heap was last written --------------------===//
//
// Stamps rise along a walk in reverse postorder. If one read dominates another and
// both see the same stamp, no write lies between them.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/ir/Graph.h"

namespace kiln::ir {

class MemoryState {
public:
  using Stamp = uint32_t;

  Stamp lastWrite(HeapId heap) const {
    auto found = std::ranges::lower_bound(stamps, heap, {}, &Entry::first);
    return found == stamps.end() || found->first != heap ? everything : found->second;
  }

  /// The latest write to anything that the node reads.
  Stamp seenBy(const Node *node) const {
    Stamp latest = 0;
    forEachHeap(node, node->reads,
                [&](HeapId heap) { latest = std::max(latest, lastWrite(heap)); });
    return latest;
  }

  void applyWrites(const Node *node, Stamp now) {
    if ((node->writes & heaps::All) != 0) {
      stamps.clear();
      everything = now;
      return;
    }
    forEachHeap(node, node->writes, [&](HeapId heap) {
      entryOf(heap) = now;
      if (heap == heapId(heaps::Elements) &&
          !(node->is(Op::SetElement) && node->aux == kOverwritesNoObject))
        entryOf(heapId(heaps::ObjectElements)) = now;
    });
  }

  /// Counts as written `now` whatever differs on another path.
  void merge(const MemoryState &other, Stamp now) {
    for (const auto &[heap, stamp] : other.stamps)
      entryOf(heap);
    for (auto &[heap, stamp] : stamps)
      if (stamp != other.lastWrite(heap))
        stamp = now;
    if (everything != other.everything)
      everything = now;
  }

private:
  template <typename Visit> static void forEachHeap(const Node *node, uint16_t set, Visit &&visit) {
    if ((set & heaps::Own) != 0)
      visit(node->heap);
    for (uint32_t rest = set & ((1 << heaps::kFixedCount) - 1); rest != 0; rest &= rest - 1)
      visit(std::countr_zero(rest));
  }

  Stamp &entryOf(HeapId heap) {
    auto found = std::ranges::lower_bound(stamps, heap, {}, &Entry::first);
    if (found == stamps.end() || found->first != heap)
      found = stamps.emplace(found, heap, everything);
    return found->second;
  }

  using Entry = std::pair<HeapId, Stamp>;
  Stamp everything = 0;
  /// Sorted.
  std::vector<Entry> stamps;
};

} // namespace kiln::ir

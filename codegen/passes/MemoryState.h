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
    auto found = stamps.find(heap);
    return found == stamps.end() ? everything : found->second;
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
    forEachHeap(node, node->writes, [&](HeapId heap) { stamps[heap] = now; });
  }

  /// Counts as written `now` whatever differs on another path.
  void merge(const MemoryState &other, Stamp now) {
    for (const auto &[heap, stamp] : other.stamps)
      stamps.try_emplace(heap, everything);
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
    for (HeapId heap = 0; heap < heaps::kFixedCount; ++heap)
      if (((set >> heap) & 1) != 0)
        visit(heap);
  }

  Stamp everything = 0;
  std::map<HeapId, Stamp> stamps;
};

} // namespace kiln::ir

//===- ScratchMemory.h - Quick memory for one compilation -----------------===//
//
// The optimizer makes and drops many small vectors and map nodes, which took a quarter of its
// time in malloc. This replaces `operator new`, so that no container needs another type.
//
//===----------------------------------------------------------------------===//
#pragma once

namespace kiln {

/// While there is one, this thread's small allocations come from a pool of its own. What outlives
/// it stays valid, but is never reused if another thread deletes it.
class ScratchMemory {
public:
  ScratchMemory();
  ~ScratchMemory();
  ScratchMemory(const ScratchMemory &) = delete;
  ScratchMemory &operator=(const ScratchMemory &) = delete;

  /// Call this once all that was allocated is deleted.
  static void release();
};

} // namespace kiln

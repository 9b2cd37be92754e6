//===- RootedVector.h - A std::vector that the collector can see into -----===//
#pragma once

#include "runtime/core/state/Runtime.h"

#include <vector>

namespace kiln {

/// A root that lives as long as a C++ scope.
class RootLink {
public:
  explicit RootLink(Heap &heap) : next(heap.rootLinks), heap(heap) { heap.rootLinks = this; }
  RootLink(const RootLink &) = delete;
  RootLink &operator=(const RootLink &) = delete;
  virtual std::span<const Value> roots() const = 0;

  RootLink *const next;

protected:
  ~RootLink() {
    assert(heap.rootLinks == this);
    heap.rootLinks = next;
  }

private:
  Heap &heap;
};

/// For locals only. T is Value, PropertyKey, a cell pointer, or a struct of nothing but those.
template <typename T> class RootedVector final : public std::vector<T>, private RootLink {
public:
  explicit RootedVector(Runtime &rt) : RootLink(rt.heap) {}

private:
  static_assert(sizeof(T) % sizeof(Value) == 0);
  std::span<const Value> roots() const override {
    return {reinterpret_cast<const Value *>(this->data()),
            this->size() * sizeof(T) / sizeof(Value)};
  }
};

} // namespace kiln

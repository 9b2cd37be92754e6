//===- Array.h - Arrays and their element kinds ---------------------------===//
//
// Elements are boxed, holes are Empty, and the slots from `length` to `capacity` are
// garbage. An Int32 array holds only int32-encoded values and a Double array only
// double-encoded ones. A dense array is extensible, and all of it is writable.
//
// An ArraySlow is either frozen, with its elements in place and `capacity` equal to
// `length`, or keeps its elements in its dictionary and has no capacity.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/object/Object.h"

#include <atomic>
#include <utility>

namespace kiln {

constexpr bool isHoleyKind(CellKind kind) { return (static_cast<uint8_t>(kind) & 1) != 0; }
constexpr CellKind holeyKindOf(CellKind kind) {
  return static_cast<CellKind>(static_cast<uint8_t>(kind) | 1);
}
constexpr CellKind packedKindOf(CellKind kind) {
  return static_cast<CellKind>(static_cast<uint8_t>(kind) & ~1);
}
/// The narrowest dense kind that holds the elements of both.
constexpr CellKind joinArrayKinds(CellKind a, CellKind b) {
  CellKind wider = std::max(a, b);
  return isHoleyKind(a) || isHoleyKind(b) ? holeyKindOf(wider) : wider;
}

/// Elements that are not in the array's own cell. The array traces them; `owner` lets a pointer
/// to the elements keep the array, and so their values, alive.
struct ElementBuffer : Cell {
  KILN_CELL_KIND(ElementBuffer)
  Value *data() { return reinterpret_cast<Value *>(this + 1); }
  Array *owner;
};

struct Array : Object {
  static constexpr bool classof(CellKind kind) { return isArrayKind(kind); }
  static constexpr uint32_t kMaxDenseLength = 1 << 28;
  /// `new Array(n)` is dense up to this.
  static constexpr uint32_t kMaxPreallocatedLength = 32 << 20;
  /// Up to this many elements follow the Array in its cell.
  static constexpr uint32_t kMaxInlineElements = 12;
  /// Marks the unused slots just before the elements, which `unshift` can take. No element and no
  /// header word has these bits.
  static constexpr Value kSpareSlot = Value::fromBits(Value::kException);
  /// For the main realm.
  static constexpr uint64_t headerFor(CellKind kind) {
    return makeHeader(kind, emptyLayoutOf(kind), kArrayShape);
  }

  /// Of length 0. `capacity` is at most kMaxDenseLength.
  static Array *create(Runtime &rt, uint32_t capacity = 4, CellKind kind = CellKind::ArrayInt32) {
    uint32_t inlineCapacity = capacity <= kMaxInlineElements ? capacity : 0;
    auto *array =
        rt.heap.allocateCell<Array>(makeHeader(kind, emptyLayoutOf(kind), rt.realm->arrayShape),
                                    inlineCapacity * sizeof(Value));
    array->storage = nullptr;
    array->elements = reinterpret_cast<Value *>(array + 1);
    array->length = 0;
    array->capacity = inlineCapacity;
    array->reserve(rt, capacity);
    return array;
  }
  /// Of the narrowest kind. An Empty value is a hole.
  static Array *createFrom(Runtime &rt, std::span<const Value> values);
  /// ArrayCreate: all holes. A RangeError past 2^32 - 1. A null `prototype` is the usual one.
  static Result<Array *> createWithLength(Runtime &rt, uint64_t length,
                                          Object *prototype = nullptr);

  bool isDense() const { return kind() != CellKind::ArraySlow; }
  /// Whether it is dense, with the usual prototype and no named properties, and no prototype has
  /// elements. Then a hole reads as undefined, and can be written without a lookup.
  bool isPristine(const Runtime &rt) const {
    return isDense() && shapeIndex() == kArrayShape && rt.protectors.arraysInheritNoElements;
  }
  /// The element, or Empty for a hole, an index out of range or a sparse array.
  Value elementOrEmpty(uint64_t index) const {
    return index < std::min(length, capacity) ? elements[index] : Value::empty();
  }

  // The rest of this group is for dense arrays only, and looks at no prototype.
  std::span<Value> values() { return {elements, length}; }
  /// Widens the kind if `value` needs it, and gives the value as this array encodes it.
  Value admit(Value value) {
    CellKind packed = packedKindOf(kind());
    if (packed == CellKind::ArrayInt32 ? value.isInt32()
        : packed == CellKind::ArrayAny ? !value.isEmpty()
                                       : value.isDouble()) [[likely]]
      return value;
    return admitSlow(value);
  }
  Value admitSlow(Value value);
  /// Widens the kind to hold the elements of `other` too.
  void widenTo(CellKind other);
  /// `index` is below `length`. Empty makes a hole.
  void setElement(Runtime &rt, uint32_t index, Value value) {
    rt.heap.store(this, elements[index], admit(value));
  }
  void push(Runtime &rt, Value value) {
    if (length == capacity) [[unlikely]]
      grow(rt, length + 1);
    setElement(rt, length, value);
    ++length;
  }
  /// `values` may be this array's own.
  void append(Runtime &rt, std::span<const Value> values);
  /// The same for the elements of the dense `source` from `start` on, which need no looking at.
  void appendFrom(Runtime &rt, Array *source, uint32_t start = 0);
  /// Drops the first `count` elements in constant time.
  void dropFront(uint32_t count) {
    elements += count;
    // The concurrent marker must not see the new length with the old start.
    std::atomic_signal_fence(std::memory_order_release);
    length -= count;
    // Nor should the two be read as one word, which stalls right after a push.
    std::atomic_signal_fence(std::memory_order_release);
    capacity -= count;
  }
  /// Undefined for a hole, or if there is none.
  Value takeFirst() {
    if (length == 0)
      return Value::undefined();
    Value first = std::exchange(elements[0], kSpareSlot);
    dropFront(1);
    return first.isEmpty() ? Value::undefined() : first;
  }
  /// Truncates, or extends with holes.
  void resize(Runtime &rt, uint32_t newLength);
  /// Makes `capacity` at least `minimum`, with room to spare. Past kMaxDenseLength the process is
  /// out of memory.
  void grow(Runtime &rt, uint32_t minimum);
  void reserve(Runtime &rt, uint32_t minimum) {
    if (minimum > capacity)
      reallocate(rt, minimum);
  }
  void reallocate(Runtime &rt, uint32_t newCapacity);

  /// ArraySetLength, for any array. False if an element or a read-only length is in the way.
  bool setLength(Runtime &rt, uint32_t newLength);

  Value *elements;
  uint32_t length;
  uint32_t capacity;
};

} // namespace kiln

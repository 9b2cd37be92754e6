//===- ArrayMutation.cpp - The methods that change an array in place ------===//

#include "runtime/builtins/array/ArrayAccess.h"

#include <cstring>
#include <utility>

namespace kiln {
namespace {

/// An Empty value deletes the property.
Result<void> putOrDelete(Runtime &rt, Object *object, int64_t index, Value value) {
  return value.isEmpty() ? object->deleteOrThrow(rt, keyFromInteger(rt, index))
                         : object->setIndexOrThrow(rt, index, value);
}

/// Moves `count` properties, holes too, starting at the last one if `isBackwards`.
Result<void> moveProperties(Runtime &rt, ArrayLike array, int64_t from, int64_t to, int64_t count,
                            bool isBackwards) {
  for (int64_t i = 0; i < count; ++i) {
    int64_t offset = isBackwards ? count - 1 - i : i;
    TRY(putOrDelete(rt, array.object, to + offset, TRY(array.getIfPresent(rt, from + offset))));
  }
  return {};
}

void moveElements(Runtime &rt, Array *array, size_t from, size_t to, size_t count) {
  if (from == to || count == 0)
    return;
  std::memmove(array->elements + to, array->elements + from, count * sizeof(Value));
  noteBulkStore(rt, array);
}

/// Replaces `range` with `items`, moving whichever side of it is shorter when it can.
void spliceElements(Runtime &rt, Array *array, SpliceRange range, CallArgs items) {
  int64_t growth = static_cast<int64_t>(items.size()) - range.count;
  int64_t tail = array->length - range.start - range.count;
  for (Value item : items)
    array->admit(item);
  if (growth < 0 && range.start < tail) {
    moveElements(rt, array, 0, -growth, range.start);
    array->dropFront(-growth);
  } else {
    if (array->length + growth > array->capacity)
      array->grow(rt, array->length + growth);
    moveElements(rt, array, range.start + range.count, range.start + items.size(), tail);
    array->length += growth;
  }
  for (size_t i = 0; i < items.size(); ++i)
    array->setElement(rt, range.start + i, items[i]);
}

/// Leaves room at both ends, so that a run of `unshift` and `push` takes linear time.
void makeRoomInFront(Runtime &rt, Array *array) {
  uint32_t room = array->length / 2;
  array->reserve(rt, array->length + 2 * room);
  moveElements(rt, array, 0, room, array->length);
  std::fill_n(array->elements, room, Array::kSpareSlot);
  array->length += room;
  array->dropFront(room);
}

/// Returns false, having done nothing, if moving the elements up is the better way.
bool tryPrepend(Runtime &rt, Array *array, Value item) {
  constexpr uint32_t kShortLength = 32;
  if (array->elements[-1] != Array::kSpareSlot) {
    if (array->length < kShortLength || array->length > Array::kMaxDenseLength / 2)
      return false;
    makeRoomInFront(rt, array);
  }
  item = array->admit(item);
  --array->elements;
  ++array->length;
  ++array->capacity;
  // The concurrent marker may have seen the new start with the old length.
  if (rt.heap.isMarking())
    rt.heap.writeBarrierAll(array);
  array->setElement(rt, 0, item);
  return true;
}

Result<void> spliceProperties(Runtime &rt, ArrayLike array, SpliceRange range, CallArgs items) {
  int64_t growth = static_cast<int64_t>(items.size()) - range.count;
  int64_t end = range.start + range.count;
  if (growth != 0)
    TRY(moveProperties(rt, array, end, end + growth, array.length - end, growth > 0));
  for (int64_t i = array.length - 1; i >= array.length + growth; --i)
    TRY(putOrDelete(rt, array.object, i, Value::empty()));
  for (size_t i = 0; i < items.size(); ++i)
    TRY(array.object->setIndexOrThrow(rt, range.start + i, items[i]));
  return setLengthOrThrow(rt, array.object, array.length + growth);
}

bool hasRoomFor(const Array *array, size_t count) {
  return array && array->length + count <= Array::kMaxDenseLength;
}

/// The standard's `pop` or `shift`.
Result<Value> removeProperty(Runtime &rt, ArrayLike array, bool isFirst) {
  if (array.length == 0) {
    TRY(setLengthOrThrow(rt, array.object, 0));
    return Value::undefined();
  }
  int64_t index = isFirst ? 0 : array.length - 1;
  Value removed = TRY(array.object->getIndex(rt, index));
  TRY(spliceProperties(rt, array, {index, 1}, {}));
  return removed;
}

} // namespace

Result<SpliceRange> toSpliceRange(Runtime &rt, CallArgs args, int64_t length) {
  int64_t start = TRY(toRelativeIndex(rt, args[0], length));
  int64_t count =
      args.size() == 1 ? length - start : TRY(toClampedIndex(rt, args[1], length - start));
  if (length - count + static_cast<int64_t>(args.from(2).size()) > kMaxSafeInteger)
    return throwTypeError(rt, "Invalid array length");
  return SpliceRange{start, count};
}

KILN_METHOD("Array.prototype", "push", 1, Integer)
Result<Value> arrayPush(Runtime &rt, This self, CallArgs items) {
  if (Array *array = pristineArray(rt, self); hasRoomFor(array, items.size())) [[likely]] {
    for (Value item : items)
      array->push(rt, item);
    return Value::int32(array->length);
  }
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.push"));
  int64_t length = array.length + items.size();
  if (length > kMaxSafeInteger)
    return throwTypeError(rt,
                          "Pushing {} elements on an array-like of length {} is disallowed, as the "
                          "total surpasses 2**53-1",
                          items.size(), array.length);
  TRY(spliceProperties(rt, array, {array.length, 0}, items));
  return Value::integer(length);
}

KILN_METHOD("Array.prototype", "pop", 0)
Result<Value> arrayPop(Runtime &rt, This self) {
  if (Array *array = pristineArray(rt, self)) [[likely]]
    return array->length == 0 ? Value::undefined()
                              : holeToUndefined(array->elements[--array->length]);
  return removeProperty(rt, TRY(thisArrayLike(rt, self, "Array.prototype.pop")), /*isFirst=*/false);
}

KILN_METHOD("Array.prototype", "shift", 0)
Result<Value> arrayShift(Runtime &rt, This self) {
  if (Array *array = pristineArray(rt, self)) [[likely]]
    return array->takeFirst();
  return removeProperty(rt, TRY(thisArrayLike(rt, self, "Array.prototype.shift")),
                        /*isFirst=*/true);
}

KILN_METHOD("Array.prototype", "unshift", 1, Integer)
Result<Value> arrayUnshift(Runtime &rt, This self, CallArgs items) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.unshift"));
  int64_t length = array.length + items.size();
  if (length > kMaxSafeInteger)
    return throwTypeError(rt, "Invalid array length");
  if (Array *dense = array.dense(rt); !hasRoomFor(dense, items.size()))
    TRY(spliceProperties(rt, array, {0, 0}, items));
  else if (items.size() != 1 || !tryPrepend(rt, dense, items[0]))
    spliceElements(rt, dense, {0, 0}, items);
  return Value::integer(length);
}

KILN_METHOD("Array.prototype", "splice", 2)
Result<Object *> arraySplice(Runtime &rt, This self, CallArgs args) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.splice"));
  SpliceRange range = TRY(toSpliceRange(rt, args, array.length));
  if (Array *dense = array.denseWithUsualSpecies(rt); hasRoomFor(dense, args.size())) {
    Array *removed = copyRange(rt, dense, range.start, range.start + range.count);
    spliceElements(rt, dense, range, args.from(2));
    return removed;
  }
  Object *removed = TRY(arraySpeciesCreate(rt, array.object, range.count));
  for (int64_t i = 0; i < range.count; ++i)
    if (Value value = TRY(array.getIfPresent(rt, range.start + i)); !value.isEmpty())
      TRY(defineIndex(rt, removed, i, value));
  TRY(setLengthOrThrow(rt, removed, range.count));
  TRY(spliceProperties(rt, array, range, args.from(2)));
  return removed;
}

KILN_METHOD("Array.prototype", "reverse", 0, Receiver)
Result<Object *> arrayReverse(Runtime &rt, This self) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.reverse"));
  if (Array *dense = array.dense(rt)) {
    std::ranges::reverse(dense->values());
    noteBulkStore(rt, dense);
    return dense;
  }
  for (int64_t low = 0, high = array.length - 1; low < high; ++low, --high) {
    Value lower = TRY(array.getIfPresent(rt, low));
    Value upper = TRY(array.getIfPresent(rt, high));
    if (lower.isEmpty() && upper.isEmpty())
      continue;
    TRY(putOrDelete(rt, array.object, low, upper));
    TRY(putOrDelete(rt, array.object, high, lower));
  }
  return array.object;
}

KILN_METHOD("Array.prototype", "fill", 1, Receiver)
Result<Object *> arrayFill(Runtime &rt, This self, Value value, Value startValue, Value endValue) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.fill"));
  int64_t start = TRY(toRelativeIndex(rt, startValue, array.length));
  int64_t end = TRY(toRelativeIndex(rt, endValue, array.length, array.length));
  if (Array *dense = array.dense(rt); dense && start < end) {
    // gc-safe: the barrier is left out only if the value is no cell.
    std::fill(dense->elements + start, dense->elements + end, dense->admit(value));
    if (value.isCell())
      noteBulkStore(rt, dense);
    return dense;
  }
  for (int64_t i = start; i < end; ++i)
    TRY(array.object->setIndexOrThrow(rt, i, value));
  return array.object;
}

KILN_METHOD("Array.prototype", "copyWithin", 2, Receiver)
Result<Object *> arrayCopyWithin(Runtime &rt, This self, Value target, Value start, Value end) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.copyWithin"));
  int64_t to = TRY(toRelativeIndex(rt, target, array.length));
  int64_t from = TRY(toRelativeIndex(rt, start, array.length));
  int64_t last = TRY(toRelativeIndex(rt, end, array.length, array.length));
  int64_t count = std::clamp<int64_t>(last - from, 0, array.length - to);
  if (Array *dense = array.dense(rt))
    moveElements(rt, dense, from, to, count);
  else
    TRY(moveProperties(rt, array, from, to, count, from < to && to < from + count));
  return array.object;
}

} // namespace kiln

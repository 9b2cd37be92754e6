//===- Array.cpp - Arrays and their element kinds -------------------------===//

#include "runtime/core/object/Array.h"

#include "runtime/core/gc/Tracer.h"
#include "runtime/core/object/Elements.h"
#include "runtime/core/vm/Errors.h"

namespace kiln {
namespace {

/// Moves the elements into `memory`, which is a fresh cell of `bytes`.
void adoptBuffer(Runtime &rt, Array *array, void *memory, size_t bytes) {
  if (!memory)
    exitOutOfMemory();
  auto *buffer = static_cast<ElementBuffer *>(memory);
  buffer->header = Cell::makeHeader(ElementBuffer::kKind);
  buffer->owner = array; // gc-safe: the buffer is fresh.
  // gc-safe: the array traces its elements, and has the barrier.
  std::copy_n(array->elements, array->length, buffer->data());
  array->elements = buffer->data();
  array->capacity =
      std::min<size_t>((bytes - sizeof(ElementBuffer)) / sizeof(Value), Array::kMaxDenseLength);
  rt.heap.writeBarrierAll(array);
}

size_t bufferSizeFor(uint32_t capacity) {
  return allocationSizeOf(sizeof(ElementBuffer) + capacity * sizeof(Value));
}

CellKind narrowestKindOf(std::span<const Value> values) {
  bool hasHoles = false;
  bool hasOthers = false;
  bool hasDoubles = false;
  for (Value value : values) {
    hasHoles |= value.isEmpty();
    hasOthers |= !value.isEmpty() && !value.isNumber();
    hasDoubles |= value.isDouble();
  }
  auto isFraction = [](Value value) { return value.isDouble() && !value.normalized().isInt32(); };
  CellKind kind = hasOthers                                               ? CellKind::ArrayAny
                  : hasDoubles && std::ranges::any_of(values, isFraction) ? CellKind::ArrayDouble
                                                                          : CellKind::ArrayInt32;
  return hasHoles ? holeyKindOf(kind) : kind;
}

void copyValues(std::span<const Value> values, Value *out) {
  // A call of memmove would take longer than a few values do.
  if (values.size() > Array::kMaxInlineElements) {
    std::ranges::copy(values, out);
    return;
  }
  for (Value value : values) {
    *out++ = value; // gc-safe: the callers see to the barrier.
    asm("");
  }
}

void noteAppended(Runtime &rt, Array *array, size_t count) {
  if ((array->gcState() & gc_state::kWatchStores) &&
      packedKindOf(array->kind()) == CellKind::ArrayAny)
    for (Value &slot : std::span(array->elements + array->length, count))
      rt.heap.writeBarrier(array, &slot, slot);
  array->length += count;
}

/// Copies `values`, which `kind` can hold, in that kind's encoding.
void copyEncoded(CellKind kind, std::span<const Value> values, Value *out) {
  if (packedKindOf(kind) == CellKind::ArrayInt32) {
    for (Value value : values)
      *out++ = value.normalized();
  } else if (packedKindOf(kind) == CellKind::ArrayDouble) {
    for (Value value : values)
      *out++ = value.isInt32() ? Value::fromDouble(value.asInt32()) : value;
  } else {
    copyValues(values, out);
  }
}

/// Deletes sparse elements from the top down, and gives the length that remains.
uint32_t truncateSparse(Runtime &rt, Array *array, uint32_t newLength) {
  std::vector<uint32_t> doomed;
  if (array->length - newLength <= array->storage->index().live) {
    for (uint32_t index = array->length; index > newLength; --index)
      doomed.push_back(index - 1);
  } else {
    for (const DictionaryEntry &entry : array->storage->entries())
      if (entry.key().isIndex() && entry.key().asIndex() >= newLength)
        doomed.push_back(entry.key().asIndex());
    std::ranges::sort(doomed, std::greater());
  }
  for (uint32_t index : doomed)
    if (!array->ordinaryDeleteProperty(rt, PropertyKey::fromIndex(index)))
      return index + 1;
  return newLength;
}

} // namespace

Array *Array::createFrom(Runtime &rt, std::span<const Value> values) {
  CellKind kind = narrowestKindOf(values);
  Array *array = create(rt, values.empty() ? 4 : values.size(), kind);
  copyEncoded(kind, values, array->elements);
  array->length = values.size();
  rt.heap.writeBarrierAll(array);
  return array;
}

Result<Array *> Array::createWithLength(Runtime &rt, uint64_t length, Object *prototype) {
  if (length - 1 < kMaxInlineElements && !prototype) {
    // An even capacity takes no more room, and is cleared two at a time.
    Array *array = create(rt, (length + 1) & ~1, CellKind::ArrayInt32Holey);
#pragma clang loop unroll(full)
    for (uint32_t i = 0; i < kMaxInlineElements && i < length; i += 2)
      std::memset(static_cast<void *>(array->elements + i), 0, 2 * sizeof(Value));
    array->length = length;
    return array;
  }
  if (length > UINT32_MAX)
    return throwRangeError(rt, "Invalid array length");
  Array *array = create(rt, length == 0 ? 4 : length <= kMaxInlineElements ? length : 0);
  if (length > kMaxInlineElements && length <= kMaxPreallocatedLength) {
    // Zeroed memory is all holes, and its pages are not touched until they are used.
    size_t bytes = bufferSizeFor(length);
    adoptBuffer(rt, array, rt.heap.tryAllocateZeroed(bytes), bytes);
    array->setKind(CellKind::ArrayInt32Holey);
    array->length = length;
  } else {
    array->setLength(rt, length);
  }
  if (prototype)
    array->setPrototypeDirect(rt, prototype);
  return array;
}

Value Array::admitSlow(Value value) {
  widenTo(narrowestKindOf({&value, 1}));
  copyEncoded(kind(), {&value, 1}, &value);
  return value;
}

void Array::widenTo(CellKind other) {
  CellKind wider = joinArrayKinds(kind(), other);
  if (packedKindOf(kind()) == CellKind::ArrayInt32 && packedKindOf(wider) == CellKind::ArrayDouble)
    copyEncoded(wider, values(), elements); // gc-safe: these are numbers.
  setKind(wider);
}

void Array::append(Runtime &rt, std::span<const Value> values) {
  if (length + values.size() > capacity)
    grow(rt, std::min<size_t>(length + values.size(), UINT32_MAX));
  widenTo(narrowestKindOf(values));
  // gc-safe: the loop below has the barrier.
  copyEncoded(kind(), values, elements + length);
  noteAppended(rt, this, values.size());
}

void Array::appendFrom(Runtime &rt, Array *source, uint32_t start) {
  std::span<const Value> values = source->values().subspan(start);
  if (length + values.size() > capacity)
    grow(rt, std::min<size_t>(length + values.size(), UINT32_MAX));
  widenTo(source->kind());
  if (packedKindOf(kind()) == CellKind::ArrayDouble &&
      packedKindOf(source->kind()) != CellKind::ArrayDouble)
    copyEncoded(kind(), values, elements + length); // gc-safe: these are numbers.
  else
    copyValues(values, elements + length); // gc-safe: noteAppended has the barrier.
  noteAppended(rt, this, values.size());
}

void Array::resize(Runtime &rt, uint32_t newLength) {
  if (newLength > length) {
    if (newLength > capacity && newLength < 2 * capacity)
      grow(rt, newLength);
    reserve(rt, newLength);
    std::fill(elements + length, elements + newLength, Value::empty());
    setKind(holeyKindOf(kind()));
  }
  length = newLength;
}

void Array::grow(Runtime &rt, uint32_t minimum) {
  if (minimum > kMaxDenseLength)
    exitOutOfMemory();
  uint32_t roomy = length < (1 << 16) ? 2 * length + 10 : length + length / 2;
  reallocate(rt, std::clamp(roomy, minimum, kMaxDenseLength));
}

void Array::reallocate(Runtime &rt, uint32_t newCapacity) {
  if (newCapacity > kMaxDenseLength)
    exitOutOfMemory();
  size_t bytes = bufferSizeFor(newCapacity);
  adoptBuffer(rt, this, rt.heap.allocate(bytes), bytes);
}

bool Array::setLength(Runtime &rt, uint32_t newLength) {
  if (newLength == length)
    return true;
  if (hasFlag(Storage::kReadOnlyLength))
    return false;
  if (isDense() && newLength <= std::max(capacity, kMaxPreallocatedLength)) {
    resize(rt, newLength);
    return true;
  }
  convertToSparse(rt, this);
  length = newLength > length ? newLength : truncateSparse(rt, this, newLength);
  return length == newLength;
}

void traceArray(Tracer &tracer, Cell *cell) {
  auto *array = cell->as<Array>();
  // The word before the elements is in their cell, even when there are none left.
  if (array->elements != reinterpret_cast<Value *>(array + 1))
    tracer.keepContainer(array->elements - 1);
  if (array->kind() >= CellKind::ArrayAny)
    tracer.visit(std::span(array->elements, std::min(array->length, array->capacity)));
}

void traceElementBuffer(Tracer &tracer, Cell *cell) {
  tracer.visit(cell->as<ElementBuffer>()->owner);
}

} // namespace kiln

//===- TypedArray.h - Typed arrays and their buffers ----------------------===//
//
// The bytes live on the heap, in a ByteArray or in the typed array's own cell, so they
// count towards collection and a pointer to them keeps them alive.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/object/Object.h"
#include "runtime/core/value/NumberConversion.h"

#include <cstring>

namespace kiln {

struct ArrayBuffer : Object {
  KILN_CELL_KIND(ArrayBuffer)
  /// Zeroed. It is resizable if `maxByteLength` is given. A null `prototype` is the usual one.
  static Result<ArrayBuffer *> create(Runtime &rt, uint64_t byteLength,
                                      std::optional<uint64_t> maxByteLength = {},
                                      Object *prototype = nullptr);

  // Both update every typed array over this buffer.
  void detach(Runtime &rt);
  /// `newByteLength` is at most maxByteLength.
  void resize(Runtime &rt, uint64_t newByteLength);

  uint8_t *data;
  uint64_t byteLength;
  uint64_t maxByteLength;
  /// The cell that `data` points into.
  Cell *dataOwner;
  bool isDetached;
  bool isResizable;
  bool isShared;
  /// Some typed array is, or was, over it.
  bool hasViews;
};

constexpr uint32_t elementSizeOf(CellKind kind) {
  constexpr uint8_t kSizes[] = {1, 1, 1, 2, 2, 4, 4, 4, 8, 2, 8, 8};
  return kSizes[static_cast<int>(kind) - static_cast<int>(CellKind::Int8Array)];
}
constexpr bool isBigIntArrayKind(CellKind kind) {
  return isKindBetween(kind, CellKind::BigInt64Array, CellKind::BigUint64Array);
}
constexpr IntrinsicId typedArrayPrototypeOf(CellKind kind) {
  return static_cast<IntrinsicId>(static_cast<int>(IntrinsicId::Int8ArrayPrototype) +
                                  static_cast<int>(kind) - static_cast<int>(CellKind::Int8Array));
}

template <typename T> T loadUnaligned(const uint8_t *address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

template <typename T> void storeUnaligned(uint8_t *address, T value) {
  std::memcpy(address, &value, sizeof(T));
}

/// Reads and writes one element of a kind that holds numbers. `address` need not be aligned.
[[gnu::always_inline]] inline Value loadNumberElement(CellKind kind, const uint8_t *address) {
  switch (kind) {
  case CellKind::Int8Array:
    return Value::int32(loadUnaligned<int8_t>(address));
  case CellKind::Uint8Array:
  case CellKind::Uint8ClampedArray:
    return Value::int32(*address);
  case CellKind::Int16Array:
    return Value::int32(loadUnaligned<int16_t>(address));
  case CellKind::Uint16Array:
    return Value::int32(loadUnaligned<uint16_t>(address));
  case CellKind::Int32Array:
    return Value::int32(loadUnaligned<int32_t>(address));
  case CellKind::Uint32Array:
    return Value::integer(loadUnaligned<uint32_t>(address));
  case CellKind::Float16Array:
    return Value::fromUntrustedDouble(loadUnaligned<_Float16>(address));
  case CellKind::Float32Array:
    return Value::fromUntrustedDouble(loadUnaligned<float>(address));
  default:
    assert(kind == CellKind::Float64Array);
    return Value::fromUntrustedDouble(loadUnaligned<double>(address));
  }
}

[[gnu::always_inline]] inline void storeNumberElement(CellKind kind, uint8_t *address,
                                                      Value number) {
  auto bits = [&] {
    return number.isInt32() ? number.asInt32() : doubleToInt32(number.asDouble());
  };
  switch (kind) {
  case CellKind::Int8Array:
  case CellKind::Uint8Array:
    return storeUnaligned<uint8_t>(address, bits());
  case CellKind::Uint8ClampedArray:
    return storeUnaligned(address, doubleToUint8Clamped(number.asNumber()));
  case CellKind::Int16Array:
  case CellKind::Uint16Array:
    return storeUnaligned<uint16_t>(address, bits());
  case CellKind::Int32Array:
  case CellKind::Uint32Array:
    return storeUnaligned(address, bits());
  case CellKind::Float16Array:
    return storeUnaligned(address, static_cast<_Float16>(number.asNumber()));
  case CellKind::Float32Array:
    return storeUnaligned(address, static_cast<float>(number.asNumber()));
  default:
    assert(kind == CellKind::Float64Array);
    return storeUnaligned(address, number.asNumber());
  }
}

struct TypedArray : Object {
  static constexpr bool classof(CellKind kind) { return isTypedArrayKind(kind); }
  static constexpr uint64_t kTracksLength = UINT64_MAX;

  /// Zeroed. A RangeError if it is too long. A null `prototype` is the usual one.
  static Result<TypedArray *> create(Runtime &rt, CellKind kind, uint64_t length,
                                     Object *prototype = nullptr);
  /// The caller has checked the range. `length` may be kTracksLength.
  static TypedArray *createView(Runtime &rt, CellKind kind, ArrayBuffer *buffer,
                                uint64_t byteOffset, uint64_t length, Object *prototype = nullptr);

  uint32_t elementSize() const { return elementSizeOf(kind()); }
  uint64_t byteLength() const { return length * elementSize(); }
  /// Also true when the buffer is detached.
  bool isOutOfBounds() const;
  ArrayBuffer *ensureBuffer(Runtime &rt);
  /// Whether its prototype is one that the protectors watch: that of its kind, or of Buffer.
  bool hasUsualPrototype(const Runtime &rt, const Realm &realm) const {
    return realm.isIntrinsic(prototype(rt), typedArrayPrototypeOf(kind())) ||
           realm.isIntrinsic(prototype(rt), IntrinsicId::BufferPrototype);
  }

  /// Undefined if `index` is out of range.
  Result<Value> getElement(Runtime &rt, uint64_t index);
  /// Converts `value`, then stores it if `index` is in range.
  Result<void> setElement(Runtime &rt, uint64_t index, Value value);

  uint8_t *data;
  /// 0 when detached or out of bounds.
  uint64_t length;
  /// Null until something asks for it.
  ArrayBuffer *buffer;
  uint64_t byteOffset;
  /// The length it was made with, or kTracksLength.
  uint64_t declaredLength;
};

} // namespace kiln

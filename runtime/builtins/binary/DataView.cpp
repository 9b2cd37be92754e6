//===- DataView.cpp - The DataView constructor and its prototype ----------===//

#include "runtime/builtins/binary/Binary.h"

#include <cstring>

namespace kiln {
namespace {

constexpr std::string_view kBadOffset = "Offset is outside the bounds of the DataView";

Result<uint64_t> lengthOrThrow(Runtime &rt, const DataView *view, std::string_view method) {
  if (std::optional<uint64_t> length = view->byteLength()) [[likely]]
    return *length;
  if (view->buffer->isDetached)
    return throwDetached(rt, method);
  return throwTypeError(rt, "Invalid DataView accessor {}: the view is out of bounds", method);
}

Result<uint64_t> toOffset(Runtime &rt, Value value) {
  return value.isInt32() && value.asInt32() >= 0 ? value.asInt32() : toIndex(rt, value, kBadOffset);
}

Result<uint8_t *> addressOf(Runtime &rt, const DataView *view, uint64_t offset, uint32_t size,
                            std::string_view method) {
  if (offset + size > TRY(lengthOrThrow(rt, view, method)))
    return throwRangeError(rt, kBadOffset);
  return view->buffer->data + view->byteOffset + offset;
}

/// Converts either way between the machine's order, which is little-endian, and the one asked for.
uint64_t inByteOrder(uint64_t bits, uint32_t size, Value isLittleEndian) {
  return toBoolean(isLittleEndian) ? bits : __builtin_bswap64(bits) >> (64 - 8 * size);
}

template <CellKind Kind>
Result<Value> load(Runtime &rt, Value self, std::string_view method, Value offset, Value order) {
  constexpr uint32_t kSize = elementSizeOf(Kind);
  DataView *view = TRY(thisAs<DataView>(rt, self, method));
  uint64_t bits = 0;
  std::memcpy(&bits, TRY(addressOf(rt, view, TRY(toOffset(rt, offset)), kSize, method)), kSize);
  return fromElementBits(rt, Kind, inByteOrder(bits, kSize, order));
}

template <CellKind Kind>
Result<void> store(Runtime &rt, Value self, std::string_view method, Value offsetValue, Value value,
                   Value order) {
  constexpr uint32_t kSize = elementSizeOf(Kind);
  DataView *view = TRY(thisAs<DataView>(rt, self, method));
  uint64_t offset = TRY(toOffset(rt, offsetValue));
  uint64_t bits = inByteOrder(TRY(toElementBits(rt, Kind, value)), kSize, order);
  std::memcpy(TRY(addressOf(rt, view, offset, kSize, method)), &bits, kSize);
  return {};
}

} // namespace

KILN_CONSTRUCTOR("DataView", 1, Instance)
Result<Object *> dataViewConstructor(Runtime &rt, NewTarget newTarget, Value bufferValue,
                                     Value offsetValue, Value lengthValue) {
  constexpr std::string_view kBadStart = "Start offset {} is outside the bounds of the buffer";
  constexpr std::string_view kBadLength = "Invalid DataView length {}";
  TRY(requireNew(rt, newTarget, IntrinsicId::DataView));
  auto *buffer = bufferValue.tryAs<ArrayBuffer>();
  if (!buffer)
    return throwTypeError(rt, "First argument to DataView constructor must be an ArrayBuffer");
  uint64_t offset = TRY(toIndex(rt, offsetValue, kBadStart));
  auto checkFit = [&](uint64_t length) -> Result<void> {
    if (buffer->isDetached)
      return throwDetached(rt, "DataView");
    if (offset > buffer->byteLength)
      return throwRangeError(rt, kBadStart, offset);
    if (offset + length > buffer->byteLength)
      return throwRangeError(rt, kBadLength, length);
    return {};
  };
  TRY(checkFit(0));
  uint64_t available = buffer->byteLength - offset;
  uint64_t length = TRY(toIndex(rt, lengthValue, kBadLength));
  if (length > available)
    return throwRangeError(rt, kBadLength, length);
  auto *view = createSlotted<DataView>(rt, TRY(prototypeFor(rt, newTarget, IntrinsicId::DataView)));
  view->buffer = buffer;
  view->byteOffset = offset;
  view->declaredLength = lengthValue.isUndefined() ? TypedArray::kTracksLength : length;
  TRY(checkFit(length));
  return view;
}

KILN_GETTER("DataView.prototype", "buffer", None)
Result<Object *> dataViewBuffer(Runtime &rt, This self) {
  return TRY(thisAs<DataView>(rt, self, "DataView.prototype.buffer"))->buffer;
}

KILN_GETTER("DataView.prototype", "byteLength", Integer, None)
Result<double> dataViewByteLength(Runtime &rt, This self) {
  constexpr std::string_view kMethod = "get DataView.prototype.byteLength";
  return TRY(lengthOrThrow(rt, TRY(thisAs<DataView>(rt, self, kMethod)), kMethod));
}

KILN_GETTER("DataView.prototype", "byteOffset", Integer, None)
Result<double> dataViewByteOffset(Runtime &rt, This self) {
  constexpr std::string_view kMethod = "get DataView.prototype.byteOffset";
  DataView *view = TRY(thisAs<DataView>(rt, self, kMethod));
  TRY(lengthOrThrow(rt, view, kMethod));
  return view->byteOffset;
}

#define KILN_VIEW_ACCESSORS(Type, result)                                                          \
  KILN_METHOD("DataView.prototype", "get" #Type, 1, result, NoneOnPrimitives)                      \
  Result<Value> dataViewGet##Type(Runtime &rt, This self, Value offset, Value order) {             \
    return load<CellKind::Type##Array>(rt, self, "DataView.prototype.get" #Type, offset, order);   \
  }                                                                                                \
  KILN_METHOD("DataView.prototype", "set" #Type, 2)                                                \
  Result<void> dataViewSet##Type(Runtime &rt, This self, Value offset, Value value, Value order) { \
    return store<CellKind::Type##Array>(rt, self, "DataView.prototype.set" #Type, offset, value,   \
                                        order);                                                    \
  }

KILN_VIEW_ACCESSORS(Int8, Integer)
KILN_VIEW_ACCESSORS(Uint8, Integer)
KILN_VIEW_ACCESSORS(Int16, Integer)
KILN_VIEW_ACCESSORS(Uint16, Integer)
KILN_VIEW_ACCESSORS(Int32, Integer)
KILN_VIEW_ACCESSORS(Uint32, Integer)
KILN_VIEW_ACCESSORS(Float16, Number)
KILN_VIEW_ACCESSORS(Float32, Number)
KILN_VIEW_ACCESSORS(Float64, Number)
KILN_VIEW_ACCESSORS(BigInt64, BigInt)
KILN_VIEW_ACCESSORS(BigUint64, BigInt)

KILN_TO_STRING_TAG(DataViewPrototype, "DataView")

} // namespace kiln

//===- Binary.h - What the builtins of buffers and their views share ------===//
#pragma once

#include "runtime/builtins/Builtin.h"
#include "runtime/core/object/TypedArray.h"

namespace kiln {

struct DataView : SlottedObject {
  KILN_CELL_KIND(DataView)
  /// Nothing if the buffer is detached, or has shrunk below it.
  std::optional<uint64_t> byteLength() const {
    if (buffer->isDetached || byteOffset > buffer->byteLength)
      return std::nullopt;
    uint64_t available = buffer->byteLength - byteOffset;
    if (declaredLength == TypedArray::kTracksLength)
      return available;
    return declaredLength <= available ? std::optional(declaredLength) : std::nullopt;
  }

  ArrayBuffer *buffer;
  uint64_t byteOffset;
  /// The length it was made with, or TypedArray::kTracksLength.
  uint64_t declaredLength;
};

constexpr IntrinsicId typedArrayConstructorOf(CellKind kind) {
  return static_cast<IntrinsicId>(static_cast<int>(IntrinsicId::Int8Array) +
                                  static_cast<int>(kind) - static_cast<int>(CellKind::Int8Array));
}
/// Such as "Int8Array".
std::string_view typedArrayName(CellKind kind);

/// Converts `value` to the bytes of an element of `kind`, in the low end of the result.
Result<uint64_t> toElementBits(Runtime &rt, CellKind kind, Value value);
Result<Value> fromElementBits(Runtime &rt, CellKind kind, uint64_t bits);

/// Calls `visit` with a zero of the unsigned type that is `size` bytes wide.
template <typename Visit> auto withUnsignedOfSize(uint32_t size, Visit &&visit) {
  switch (size) {
  case 1:
    return visit(uint8_t{});
  case 2:
    return visit(uint16_t{});
  case 4:
    return visit(uint32_t{});
  default:
    return visit(uint64_t{});
  }
}

Thrown throwDetached(Runtime &rt, std::string_view method);

/// ECMA-262 #sec-validatetypedarray
inline Result<TypedArray *> validateTypedArray(Runtime &rt, Value value, std::string_view method) {
  if (!value.is<TypedArray>())
    return throwTypeError(rt, "this is not a typed array.");
  auto *array = value.as<TypedArray>();
  if (array->length == 0 && array->isOutOfBounds())
    return throwDetached(rt, method);
  return array;
}

/// TypedArrayCreateFromCtor and TypedArraySpeciesCreate.
Result<TypedArray *> constructTypedArray(Runtime &rt, Value constructor, CallArgs args);
Result<TypedArray *> typedArraySpeciesCreate(Runtime &rt, TypedArray *original, CallArgs args);
/// A new array of the same kind and elements.
Result<TypedArray *> cloneTypedArray(Runtime &rt, TypedArray *source);

/// Stores all of `source` from `offset` on, converting the elements. They fit, and may overlap.
Result<void> copyTypedElements(Runtime &rt, TypedArray *target, uint64_t offset,
                               TypedArray *source);
/// The same for the first `count` elements of any object.
Result<void> copyArrayLike(Runtime &rt, TypedArray *target, uint64_t offset, Object *source,
                           uint64_t count);

Result<String *> encodeBase64(Runtime &rt, std::span<const uint8_t> bytes,
                              std::string_view alphabet, bool isPadded);
Result<String *> encodeHex(Runtime &rt, std::span<const uint8_t> bytes);

/// In ascending order, with -0 before 0 and NaN last.
void sortTypedArray(TypedArray *array);

} // namespace kiln

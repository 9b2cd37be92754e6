//===- TypedArrayCreation.cpp - The constructors of typed arrays ----------===//

#include "runtime/builtins/Tables.h"
#include "runtime/builtins/binary/Binary.h"
#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/vm/Iteration.h"

#include <cstring>

namespace kiln {
namespace {

constexpr std::string_view kBadLength = "Invalid typed array length: {}";

Thrown throwMixedContent(Runtime &rt) {
  return throwTypeError(rt, "Cannot mix BigInt and other types, use explicit conversions");
}

/// Whether converting elements from one kind to the other leaves their bytes as they are.
bool isBitwiseConversion(CellKind from, CellKind to) {
  auto isFloat = [](CellKind kind) {
    return isKindBetween(kind, CellKind::Float32Array, CellKind::Float16Array);
  };
  return from == to || (elementSizeOf(from) == elementSizeOf(to) && !isFloat(from) &&
                        !isFloat(to) && to != CellKind::Uint8ClampedArray);
}

Result<TypedArray *> createOverBuffer(Runtime &rt, CellKind kind, Object *prototype,
                                      ArrayBuffer *buffer, Value offsetValue, Value lengthValue) {
  constexpr std::string_view kBadOffset = "Start offset {} is outside the bounds of the buffer";
  constexpr std::string_view kMisaligned = "{} of {} should be a multiple of {}";
  uint32_t size = elementSizeOf(kind);
  uint64_t offset = TRY(toIndex(rt, offsetValue, kBadOffset));
  if (offset % size != 0)
    return throwRangeError(rt, kMisaligned, "start offset", typedArrayName(kind), size);
  uint64_t length = TRY(toIndex(rt, lengthValue, kBadLength));
  if (buffer->isDetached)
    return throwDetached(rt, "Construct");
  if (!lengthValue.isUndefined()) {
    if (offset + length * size > buffer->byteLength)
      return throwRangeError(rt, kBadLength, length);
  } else if (!buffer->isResizable && buffer->byteLength % size != 0) {
    return throwRangeError(rt, kMisaligned, "byte length", typedArrayName(kind), size);
  } else if (offset > buffer->byteLength) {
    return throwRangeError(rt, kBadOffset, offset);
  } else {
    length = buffer->isResizable ? TypedArray::kTracksLength : (buffer->byteLength - offset) / size;
  }
  return TypedArray::createView(rt, kind, buffer, offset, length, prototype);
}

/// An object whose elements are what iterating `source` gives, if it is iterable.
Result<Object *> toElementSource(Runtime &rt, Object *source) {
  // Converting numbers cannot change the array, so it need not be copied first.
  if (isDenseArrayKind(source->kind()) && hasPristineIteration(rt, source) &&
      std::ranges::all_of(source->as<Array>()->values(),
                          [](Value item) { return item.isNumber(); }))
    return source;
  Value method = TRY(getMethod(rt, source, symbols::iterator));
  if (method.isUndefined())
    return source;
  IteratorRecord record;
  TRY(iteratorOpenWith(rt, source, method, record));
  Array *list = Array::create(rt);
  for (Value item; !(item = TRY(iteratorStep(rt, record.iterator, record.next))).isEmpty();)
    list->push(rt, item);
  return list;
}

Result<TypedArray *> constructOfKind(Runtime &rt, NewTarget newTarget, CellKind kind,
                                     CallArgs args) {
  IntrinsicId constructor = typedArrayConstructorOf(kind);
  TRY(requireNew(rt, newTarget, constructor));
  if (!args[0].isObject()) {
    uint64_t length = TRY(toIndex(rt, args[0], kBadLength));
    return TypedArray::create(rt, kind, length, TRY(prototypeFor(rt, newTarget, constructor)));
  }
  Object *prototype = TRY(prototypeFor(rt, newTarget, constructor));
  if (args[0].is<ArrayBuffer>())
    return createOverBuffer(rt, kind, prototype, args[0].as<ArrayBuffer>(), args[1], args[2]);
  if (args[0].is<TypedArray>()) {
    TypedArray *source = TRY(validateTypedArray(rt, args[0], "Construct"));
    TypedArray *array = TRY(TypedArray::create(rt, kind, source->length, prototype));
    TRY(copyTypedElements(rt, array, 0, source));
    return array;
  }
  Object *source = TRY(toElementSource(rt, args[0].asObject()));
  uint64_t length = TRY(lengthOfArrayLike(rt, source));
  TypedArray *array = TRY(TypedArray::create(rt, kind, length, prototype));
  TRY(copyArrayLike(rt, array, 0, source, length));
  return array;
}

} // namespace

std::string_view typedArrayName(CellKind kind) {
  return intrinsicRecord(typedArrayConstructorOf(kind)).path;
}

Result<uint64_t> toElementBits(Runtime &rt, CellKind kind, Value value) {
  if (isBigIntArrayKind(kind))
    return toBigIntBits(rt, value);
  uint64_t bits = 0;
  storeNumberElement(kind, reinterpret_cast<uint8_t *>(&bits),
                     value.isNumber() ? value : Value::number(TRY(toNumber(rt, value))));
  return bits;
}

Result<Value> fromElementBits(Runtime &rt, CellKind kind, uint64_t bits) {
  const auto *bytes = reinterpret_cast<const uint8_t *>(&bits);
  return isBigIntArrayKind(kind) ? loadBigIntElement(rt, kind, bytes)
                                 : loadNumberElement(kind, bytes);
}

Result<TypedArray *> constructTypedArray(Runtime &rt, Value constructor, CallArgs args) {
  TypedArray *array =
      TRY(validateTypedArray(rt, TRY(construct(rt, constructor, args)), "Construct"));
  if (args.size() == 1 && args[0].isNumber() && array->length < args[0].asNumber())
    return throwTypeError(rt,
                          "Derived TypedArray constructor created an array which was too small");
  return array;
}

Result<TypedArray *> typedArraySpeciesCreate(Runtime &rt, TypedArray *original, CallArgs args) {
  Value usual = rt.intrinsic(typedArrayConstructorOf(original->kind()));
  TypedArray *array =
      TRY(constructTypedArray(rt, TRY(speciesConstructor(rt, original, usual)), args));
  if (isBigIntArrayKind(array->kind()) != isBigIntArrayKind(original->kind()))
    return throwTypeError(rt, "Content type mismatch");
  return array;
}

Result<TypedArray *> cloneTypedArray(Runtime &rt, TypedArray *source) {
  TypedArray *copy = TRY(TypedArray::create(rt, source->kind(), source->length));
  std::copy_n(source->data, source->byteLength(), copy->data);
  return copy;
}

Result<void> copyTypedElements(Runtime &rt, TypedArray *target, uint64_t offset,
                               TypedArray *source) {
  CellKind from = source->kind();
  CellKind to = target->kind();
  if (isBigIntArrayKind(from) != isBigIntArrayKind(to))
    return throwMixedContent(rt);
  if (source->length == 0)
    return {};
  uint8_t *out = target->data + offset * target->elementSize();
  if (isBitwiseConversion(from, to)) {
    std::memmove(out, source->data, source->byteLength());
    return {};
  }
  if (source->buffer && source->buffer == target->buffer)
    source = TRY(cloneTypedArray(rt, source));
  for (uint64_t i = 0; i < source->length; ++i)
    storeNumberElement(to, out + i * elementSizeOf(to),
                       loadNumberElement(from, source->data + i * elementSizeOf(from)));
  return {};
}

Result<void> copyArrayLike(Runtime &rt, TypedArray *target, uint64_t offset, Object *source,
                           uint64_t count) {
  uint64_t i = 0;
  CellKind kind = target->kind();
  if (source->is<Array>() && !isBigIntArrayKind(kind) && offset + count <= target->length)
    for (Value item; i < count && (item = source->as<Array>()->elementOrEmpty(i)).isNumber(); ++i)
      storeNumberElement(kind, target->data + (offset + i) * elementSizeOf(kind), item);
  for (; i < count; ++i)
    TRY(target->setElement(rt, offset + i, TRY(source->getIndex(rt, i))));
  return {};
}

KILN_CONSTRUCTOR("%TypedArray%", 0)
Result<Value> abstractTypedArrayConstructor(Runtime &rt) {
  return throwTypeError(rt, "Abstract class TypedArray not directly constructable");
}

KILN_METHOD("%TypedArray%", "of", 0)
Result<TypedArray *> typedArrayOf(Runtime &rt, This self, CallArgs items) {
  if (!isConstructor(self))
    return throwNotConstructor(rt, self);
  Value length = Value::integer(items.size());
  TypedArray *array = TRY(constructTypedArray(rt, self, {&length, 1}));
  for (size_t i = 0; i < items.size(); ++i)
    TRY(array->setElement(rt, i, items[i]));
  return array;
}

#define KILN_TYPED_ARRAY(Name)                                                                     \
  KILN_CONSTRUCTOR(#Name, 3, Instance)                                                             \
  Result<TypedArray *> construct##Name(Runtime &rt, NewTarget newTarget, CallArgs args) {          \
    return constructOfKind(rt, newTarget, CellKind::Name, args);                                   \
  }                                                                                                \
  KILN_SET_UP(#Name)                                                                               \
  KILN_SET_UP(#Name ".prototype") void defineElementSizeOf##Name(Runtime &rt, Object *object) {    \
    object->defineDirect(rt, keyOf(rt, "BYTES_PER_ELEMENT"),                                       \
                         Value::int32(elementSizeOf(CellKind::Name)), attribute::kNone);           \
  }

KILN_TYPED_ARRAY(Int8Array)
KILN_TYPED_ARRAY(Uint8Array)
KILN_TYPED_ARRAY(Uint8ClampedArray)
KILN_TYPED_ARRAY(Int16Array)
KILN_TYPED_ARRAY(Uint16Array)
KILN_TYPED_ARRAY(Int32Array)
KILN_TYPED_ARRAY(Uint32Array)
KILN_TYPED_ARRAY(Float16Array)
KILN_TYPED_ARRAY(Float32Array)
KILN_TYPED_ARRAY(Float64Array)
KILN_TYPED_ARRAY(BigInt64Array)
KILN_TYPED_ARRAY(BigUint64Array)

} // namespace kiln

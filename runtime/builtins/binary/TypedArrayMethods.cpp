//===- TypedArrayMethods.cpp - The methods that typed arrays inherit ------===//
//
// Converting an argument can shrink or detach the buffer, so each method reads the
// length once for the standard's arithmetic, and again before it touches any bytes.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/array/ArrayAccess.h"
#include "runtime/builtins/binary/Binary.h"
#include "runtime/core/vm/Iteration.h"

#include <cmath>
#include <cstring>

namespace kiln {
namespace {

#define KILN_VALIDATE(name) TRY(validateTypedArray(rt, self, "%TypedArray%.prototype." name))

Result<TypedArray *> thisTypedArray(Runtime &rt, Value self, std::string_view method) {
  return thisAs<TypedArray>(rt, self, method);
}

void reverseElements(TypedArray *array) {
  withUnsignedOfSize(array->elementSize(), [&]<typename T>(T) {
    std::ranges::reverse(std::span(reinterpret_cast<T *>(array->data), array->length));
  });
}

/// The first element strictly equal to `wanted`, from `from` in steps of `step` and below `end`.
Result<int64_t> find(Runtime &rt, TypedArray *array, int64_t from, int step, uint64_t end,
                     Value wanted) {
  CellKind kind = array->kind();
  end = std::min(end, array->length);
  if (isBigIntArrayKind(kind) ? !wanted.isBigInt() : !wanted.isNumber())
    return -1;
  uint64_t bits = TRY(toElementBits(rt, kind, wanted));
  if (!strictEquals(rt, TRY(fromElementBits(rt, kind, bits)), wanted))
    return -1;
  if (array->elementSize() == 1 && step == 1 && static_cast<uint64_t>(from) < end) {
    void *found = std::memchr(array->data + from, static_cast<uint8_t>(bits), end - from);
    return found ? static_cast<uint8_t *>(found) - array->data : -1;
  }
  bool matchesBothZeros =
      isKindBetween(kind, CellKind::Float32Array, CellKind::Float16Array) && wanted.asNumber() == 0;
  return withUnsignedOfSize(array->elementSize(), [&]<typename T>(T) -> int64_t {
    T mask = static_cast<T>(-1) >> matchesBothZeros;
    const T *elements = reinterpret_cast<T *>(array->data);
    for (uint64_t i = from; i < end; i += step)
      if (((elements[i] ^ bits) & mask) == 0)
        return i;
    return -1;
  });
}

Result<Object *> iterateTypedArray(Runtime &rt, Value self, IterationKind kind) {
  return createArrayIterator(rt, KILN_VALIDATE("values"), kind);
}

} // namespace

KILN_GETTER("%TypedArray%.prototype", "buffer", None)
Result<Object *> typedArrayBuffer(Runtime &rt, This self) {
  return TRY(thisTypedArray(rt, self, "get TypedArray.prototype.buffer"))->ensureBuffer(rt);
}

KILN_GETTER("%TypedArray%.prototype", "byteLength", Integer, None)
Result<double> typedArrayByteLength(Runtime &rt, This self) {
  return TRY(thisTypedArray(rt, self, "get TypedArray.prototype.byteLength"))->byteLength();
}

KILN_GETTER("%TypedArray%.prototype", "byteOffset", Integer, None)
Result<double> typedArrayByteOffset(Runtime &rt, This self) {
  TypedArray *array = TRY(thisTypedArray(rt, self, "get TypedArray.prototype.byteOffset"));
  return array->isOutOfBounds() ? 0 : array->byteOffset;
}

KILN_GETTER("%TypedArray%.prototype", "length", Integer, None)
Result<double> typedArrayLength(Runtime &rt, This self) {
  return TRY(thisTypedArray(rt, self, "get TypedArray.prototype.length"))->length;
}

KILN_GETTER("%TypedArray%.prototype", "@@toStringTag", StringOrUndefined, None)
Value typedArrayToStringTag(Runtime &rt, This self) {
  return self.is<TypedArray>() ? atomizeStatic(rt, typedArrayName(self.asCell()->kind()))
                               : Value::undefined();
}

KILN_METHOD("%TypedArray%.prototype", "entries", 0, None)
Result<Object *> typedArrayEntries(Runtime &rt, This self) {
  return iterateTypedArray(rt, self, IterationKind::Entries);
}

KILN_METHOD("%TypedArray%.prototype", "keys", 0, None)
Result<Object *> typedArrayKeys(Runtime &rt, This self) {
  return iterateTypedArray(rt, self, IterationKind::Keys);
}

KILN_METHOD("%TypedArray%.prototype", "values", 0, None)
KILN_ALIAS("%TypedArray%.prototype", "@@iterator")
Result<Object *> typedArrayValues(Runtime &rt, This self) {
  return iterateTypedArray(rt, self, IterationKind::Values);
}

KILN_METHOD("%TypedArray%.prototype", "at", 1, NoneOnPrimitives)
Result<Value> typedArrayAt(Runtime &rt, This self, Value position) {
  TypedArray *array = KILN_VALIDATE("at");
  uint64_t length = array->length;
  int64_t relative = TRY(toSaturatedInteger(rt, position));
  uint64_t index = relative < 0 ? length + relative : relative;
  return index < length ? array->getElement(rt, index) : Value::undefined();
}

KILN_METHOD("%TypedArray%.prototype", "copyWithin", 2, Receiver)
Result<Value> typedArrayCopyWithin(Runtime &rt, This self, Value target, Value start, Value end) {
  TypedArray *array = KILN_VALIDATE("copyWithin");
  auto length = static_cast<int64_t>(array->length);
  int64_t to = TRY(toRelativeIndex(rt, target, length));
  int64_t from = TRY(toRelativeIndex(rt, start, length));
  int64_t count = std::min(TRY(toRelativeIndex(rt, end, length, length)) - from, length - to);
  if (count <= 0)
    return self;
  KILN_VALIDATE("copyWithin");
  count = std::min(count, static_cast<int64_t>(array->length) - std::max(from, to));
  if (uint32_t size = array->elementSize(); count > 0)
    std::memmove(array->data + to * size, array->data + from * size, count * size);
  return self;
}

KILN_METHOD("%TypedArray%.prototype", "fill", 1, Receiver)
Result<Value> typedArrayFill(Runtime &rt, This self, Value value, Value startValue,
                             Value endValue) {
  TypedArray *array = KILN_VALIDATE("fill");
  auto length = static_cast<int64_t>(array->length);
  uint64_t bits = TRY(toElementBits(rt, array->kind(), value));
  uint64_t start = TRY(toRelativeIndex(rt, startValue, length));
  uint64_t end = TRY(toRelativeIndex(rt, endValue, length, length));
  end = std::min(end, KILN_VALIDATE("fill")->length);
  if (start >= end)
    return self;
  if (uint32_t size = array->elementSize(); bits == 0)
    std::memset(array->data + start * size, 0, (end - start) * size);
  else
    withUnsignedOfSize(size, [&]<typename T>(T) {
      std::fill_n(reinterpret_cast<T *>(array->data) + start, end - start, static_cast<T>(bits));
    });
  return self;
}

KILN_METHOD("%TypedArray%.prototype", "includes", 1, NoneOnPrimitives)
Result<bool> typedArrayIncludes(Runtime &rt, This self, Value wanted, Value fromValue) {
  TypedArray *array = KILN_VALIDATE("includes");
  uint64_t length = array->length;
  if (length == 0)
    return false;
  uint64_t from = TRY(toRelativeIndex(rt, fromValue, length));
  if (wanted.isUndefined())
    return std::max(from, array->length) < length;
  if (!wanted.isDouble() || !std::isnan(wanted.asDouble()))
    return TRY(find(rt, array, from, 1, length, wanted)) >= 0;
  for (uint64_t i = from; i < length; ++i)
    if (sameValue(rt, TRY(array->getElement(rt, i)), wanted))
      return true;
  return false;
}

KILN_METHOD("%TypedArray%.prototype", "indexOf", 1, Integer, NoneOnPrimitives)
Result<double> typedArrayIndexOf(Runtime &rt, This self, Value wanted, Value from) {
  TypedArray *array = KILN_VALIDATE("indexOf");
  uint64_t length = array->length;
  if (length == 0)
    return -1;
  return TRY(find(rt, array, TRY(toRelativeIndex(rt, from, length)), 1, length, wanted));
}

KILN_METHOD("%TypedArray%.prototype", "lastIndexOf", 1, Integer, NoneOnPrimitives)
Result<double> typedArrayLastIndexOf(Runtime &rt, This self, CallArgs args) {
  TypedArray *array = KILN_VALIDATE("lastIndexOf");
  auto length = static_cast<int64_t>(array->length);
  int64_t from = args.size() > 1 && length > 0 ? TRY(toSaturatedInteger(rt, args[1])) : -1;
  from = std::min(
      {from < 0 ? length + from : from, length - 1, static_cast<int64_t>(array->length) - 1});
  return TRY(find(rt, array, from, -1, length, args[0]));
}

KILN_METHOD("%TypedArray%.prototype", "join", 1, NoneOnPrimitives)
Result<String *> typedArrayJoin(Runtime &rt, This self, Value separator) {
  TypedArray *array = KILN_VALIDATE("join");
  return joinElements(rt, array, array->length, separator);
}

KILN_METHOD("%TypedArray%.prototype", "toLocaleString", 0)
Result<String *> typedArrayToLocaleString(Runtime &rt, This self, CallArgs args) {
  TypedArray *array = KILN_VALIDATE("toLocaleString");
  return joinElements(rt, array, array->length, Value::undefined(), &args);
}

KILN_METHOD("%TypedArray%.prototype", "reverse", 0, Receiver)
Result<Value> typedArrayReverse(Runtime &rt, This self) {
  reverseElements(KILN_VALIDATE("reverse"));
  return self;
}

KILN_METHOD("%TypedArray%.prototype", "toReversed", 0, Instance, None)
Result<TypedArray *> typedArrayToReversed(Runtime &rt, This self) {
  TypedArray *copy = TRY(cloneTypedArray(rt, KILN_VALIDATE("toReversed")));
  reverseElements(copy);
  return copy;
}

KILN_METHOD("%TypedArray%.prototype", "set", 1)
Result<void> typedArraySet(Runtime &rt, This self, Value source, Value offsetValue) {
  TypedArray *target = TRY(thisTypedArray(rt, self, "%TypedArray%.prototype.set"));
  int64_t offset = TRY(toSaturatedInteger(rt, offsetValue));
  if (offset < 0)
    return throwRangeError(rt, "offset is out of bounds");
  uint64_t length = KILN_VALIDATE("set")->length;
  Object *object = TRY(toObject(rt, source));
  uint64_t count = source.is<TypedArray>()
                       ? TRY(validateTypedArray(rt, source, "%TypedArray%.prototype.set"))->length
                       : TRY(lengthOfArrayLike(rt, object));
  if (count + offset > length)
    return throwRangeError(rt, "offset is out of bounds");
  return source.is<TypedArray>() ? copyTypedElements(rt, target, offset, source.as<TypedArray>())
                                 : copyArrayLike(rt, target, offset, object, count);
}

KILN_METHOD("%TypedArray%.prototype", "slice", 2, Instance)
Result<TypedArray *> typedArraySlice(Runtime &rt, This self, Value startValue, Value endValue) {
  TypedArray *array = KILN_VALIDATE("slice");
  auto length = static_cast<int64_t>(array->length);
  int64_t start = TRY(toRelativeIndex(rt, startValue, length));
  int64_t end = std::max(start, TRY(toRelativeIndex(rt, endValue, length, length)));
  Value countValue = Value::integer(end - start);
  TypedArray *result = TRY(typedArraySpeciesCreate(rt, array, {&countValue, 1}));
  if (start == end)
    return result;
  int64_t count = std::min<int64_t>(end, KILN_VALIDATE("slice")->length) - start;
  if (result->kind() == array->kind() && count > 0) {
    const uint8_t *from = array->data + start * array->elementSize();
    size_t bytes = count * array->elementSize();
    // A species constructor can make the two overlap, and then the order of the bytes shows.
    if (result->buffer && result->buffer == array->buffer)
      for (size_t i = 0; i < bytes; ++i)
        result->data[i] = from[i];
    else
      std::memcpy(result->data, from, bytes);
  } else {
    for (int64_t i = 0; i < count; ++i)
      TRY(result->setElement(rt, i, TRY(array->getElement(rt, start + i))));
  }
  return result;
}

KILN_METHOD("%TypedArray%.prototype", "subarray", 2, Instance)
Result<TypedArray *> typedArraySubarray(Runtime &rt, This self, Value startValue, Value endValue) {
  TypedArray *array = TRY(thisTypedArray(rt, self, "%TypedArray%.prototype.subarray"));
  auto length = static_cast<int64_t>(array->length);
  int64_t start = TRY(toRelativeIndex(rt, startValue, length));
  int64_t end = std::max(start, TRY(toRelativeIndex(rt, endValue, length, length)));
  Value args[] = {array->ensureBuffer(rt),
                  Value::integer(array->byteOffset + start * array->elementSize()),
                  Value::integer(end - start)};
  bool tracksLength = array->declaredLength == TypedArray::kTracksLength && endValue.isUndefined();
  return typedArraySpeciesCreate(rt, array, CallArgs(args, tracksLength ? 2 : 3));
}

KILN_METHOD("%TypedArray%.prototype", "with", 2, Instance, NoneOnPrimitives)
Result<TypedArray *> typedArrayWith(Runtime &rt, This self, Value position, Value value) {
  TypedArray *array = KILN_VALIDATE("with");
  CellKind kind = array->kind();
  uint64_t length = array->length;
  int64_t relative = TRY(toSaturatedInteger(rt, position));
  uint64_t index = relative < 0 ? length + relative : relative;
  Value element = TRY(fromElementBits(rt, kind, TRY(toElementBits(rt, kind, value))));
  if (index >= array->length)
    return throwRangeError(rt, "Invalid typed array index");
  TypedArray *copy = TRY(TypedArray::create(rt, kind, length));
  std::copy_n(array->data, std::min(array->byteLength(), copy->byteLength()), copy->data);
  for (uint64_t i = array->length; i < length; ++i)
    TRY(copy->setElement(rt, i, Value::undefined()));
  TRY(copy->setElement(rt, index, element));
  return copy;
}

} // namespace kiln

//===- TypedArray.cpp - Typed arrays and their buffers --------------------===//

#include "runtime/core/object/TypedArray.h"

#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/vm/Operations.h"

#include <cmath>
#include <cstring>

namespace kiln {
namespace {

/// Up to this many bytes follow the TypedArray in its cell.
constexpr uint64_t kMaxInlineBytes = 200;

Result<ByteArray *> allocateBytes(Runtime &rt, uint64_t byteLength) {
  ByteArray *bytes = byteLength <= kMaxSafeInteger ? ByteArray::tryCreate(rt, byteLength) : nullptr;
  if (!bytes)
    return throwRangeError(rt, "Array buffer allocation failed");
  return bytes;
}

void updateView(TypedArray *view) {
  bool isOut = view->isOutOfBounds();
  view->data = view->buffer->data + (isOut ? 0 : view->byteOffset);
  if (isOut)
    view->length = 0;
  else if (view->declaredLength == TypedArray::kTracksLength)
    view->length = (view->buffer->byteLength - view->byteOffset) / view->elementSize();
  else
    view->length = view->declaredLength;
}

void attachView(Runtime &rt, TypedArray *view, ArrayBuffer *buffer) {
  rt.heap.store(view, view->buffer, buffer);
  updateView(view);
  if (!rt.bufferViews) {
    rt.bufferViews = new WeakCellList;
    rt.heap.addWeakList(rt.bufferViews);
  }
  rt.bufferViews->add(view);
  buffer->hasViews = true;
}

void updateViews(Runtime &rt, ArrayBuffer *buffer) {
  if (!buffer->hasViews)
    return;
  breakProtector(rt, &Protectors::fixedBuffers);
  for (Cell *cell : rt.bufferViews->cells)
    if (cell->as<TypedArray>()->buffer == buffer)
      updateView(cell->as<TypedArray>());
}

// ECMA-262 #sec-typedarray-exotic-objects

/// Whether the key is a CanonicalNumericIndexString.
bool isNumericKey(Runtime &rt, Object *, PropertyKey key) {
  if (!key.isString())
    return key.isIndex();
  String *text = key.asString();
  char16_t first = text->length == 0 ? 0 : text->at(0);
  if (first != '-' && first != 'I' && first != 'N' && (first < '0' || first > '9'))
    return false;
  return (!text->isTwoByte() && text->latin1() == "-0") ||
         equalStrings(rt, text, numberToString(rt, stringToNumber(rt, text)));
}

/// The index that a numeric key stands for; past any length if it is not a valid one.
uint64_t indexOf(Runtime &rt, PropertyKey key) {
  if (key.isIndex())
    return key.asIndex();
  double number = stringToNumber(rt, key.asString());
  bool isLargeIndex =
      number > PropertyKey::kMaxIndex && number <= kMaxSafeInteger && number == std::trunc(number);
  return isLargeIndex ? static_cast<uint64_t>(number) : UINT64_MAX;
}

Result<bool> hasElement(Runtime &rt, Object *object, PropertyKey key) {
  return indexOf(rt, key) < object->as<TypedArray>()->length;
}

Result<Value> getElementHook(Runtime &rt, Object *object, PropertyKey key, Value) {
  return object->as<TypedArray>()->getElement(rt, indexOf(rt, key));
}

Result<bool> getOwnElement(Runtime &rt, Object *object, PropertyKey key,
                           PropertyDescriptor &descriptor) {
  descriptor = PropertyDescriptor::data(TRY(getElementHook(rt, object, key, object)));
  return hasElement(rt, object, key);
}

Result<bool> defineElement(Runtime &rt, Object *object, PropertyKey key,
                           const PropertyDescriptor &change) {
  if (!must(hasElement(rt, object, key)) || change.isAccessor() ||
      change.attributes != change.present)
    return false;
  if (!change.value.isEmpty())
    TRY(object->as<TypedArray>()->setElement(rt, indexOf(rt, key), change.value));
  return true;
}

Result<bool> deleteElement(Runtime &rt, Object *object, PropertyKey key) {
  return !must(hasElement(rt, object, key));
}

Result<bool> setElementHook(Runtime &rt, Object *object, PropertyKey key, Value value,
                            Value receiver) {
  if (receiver == object) {
    TRY(object->as<TypedArray>()->setElement(rt, indexOf(rt, key), value));
    return true;
  }
  return must(hasElement(rt, object, key)) ? setOnReceiver(rt, key, value, receiver) : true;
}

Result<void> ownKeysOfTypedArray(Runtime &rt, Object *object, KeyList &keys) {
  for (uint64_t i = 0; i < object->as<TypedArray>()->length; ++i)
    keys.push_back(keyFromInteger(rt, i));
  object->ordinaryOwnKeys(rt, keys);
  return {};
}

Result<bool> preventExtensionsOfTypedArray(Runtime &rt, Object *object) {
  auto *array = object->as<TypedArray>();
  if (array->buffer && array->buffer->isResizable &&
      (!array->buffer->isShared || array->declaredLength == TypedArray::kTracksLength))
    return false;
  object->ordinaryPreventExtensions(rt);
  return true;
}

} // namespace

constinit const ObjectHooks kTypedArrayHooks{.intercepts = isNumericKey,
                                             .getOwnProperty = getOwnElement,
                                             .defineOwnProperty = defineElement,
                                             .deleteProperty = deleteElement,
                                             .hasProperty = hasElement,
                                             .get = getElementHook,
                                             .set = setElementHook,
                                             .ownKeys = ownKeysOfTypedArray,
                                             .preventExtensions = preventExtensionsOfTypedArray};

Result<ArrayBuffer *> ArrayBuffer::create(Runtime &rt, uint64_t byteLength,
                                          std::optional<uint64_t> maxByteLength,
                                          Object *prototype) {
  ByteArray *bytes = TRY(allocateBytes(rt, maxByteLength.value_or(byteLength)));
  auto *buffer = createObject<ArrayBuffer>(
      rt, prototype ? prototype : rt.intrinsic(IntrinsicId::ArrayBufferPrototype));
  buffer->data = bytes->data();
  buffer->dataOwner = bytes;
  buffer->byteLength = byteLength;
  buffer->maxByteLength = bytes->length;
  buffer->isResizable = maxByteLength.has_value();
  return buffer;
}

void ArrayBuffer::detach(Runtime &rt) {
  isDetached = true;
  byteLength = maxByteLength = 0;
  // Not null, so that copying no bytes stays defined.
  data = reinterpret_cast<uint8_t *>(this);
  dataOwner = nullptr;
  updateViews(rt, this);
}

void ArrayBuffer::resize(Runtime &rt, uint64_t newByteLength) {
  if (newByteLength < byteLength)
    std::memset(data + newByteLength, 0, byteLength - newByteLength);
  byteLength = newByteLength;
  updateViews(rt, this);
}

Result<TypedArray *> TypedArray::create(Runtime &rt, CellKind kind, uint64_t length,
                                        Object *prototype) {
  if (length > kMaxSafeInteger / elementSizeOf(kind))
    return throwRangeError(rt, "Invalid typed array length: {}", length);
  uint64_t byteLength = length * elementSizeOf(kind);
  ByteArray *bytes = byteLength > kMaxInlineBytes ? TRY(allocateBytes(rt, byteLength)) : nullptr;
  auto *array = createObject<TypedArray>(
      rt, prototype ? prototype : rt.intrinsic(typedArrayPrototypeOf(kind)), kind,
      bytes ? 0 : byteLength);
  array->data = bytes ? bytes->data() : reinterpret_cast<uint8_t *>(array + 1);
  array->length = array->declaredLength = length;
  return array;
}

TypedArray *TypedArray::createView(Runtime &rt, CellKind kind, ArrayBuffer *buffer,
                                   uint64_t byteOffset, uint64_t length, Object *prototype) {
  auto *view = createObject<TypedArray>(
      rt, prototype ? prototype : rt.intrinsic(typedArrayPrototypeOf(kind)), kind);
  view->byteOffset = byteOffset;
  view->declaredLength = length;
  attachView(rt, view, buffer);
  return view;
}

bool TypedArray::isOutOfBounds() const {
  uint64_t needed = declaredLength == kTracksLength ? 0 : declaredLength * elementSize();
  return buffer && (buffer->isDetached || byteOffset + needed > buffer->byteLength);
}

ArrayBuffer *TypedArray::ensureBuffer(Runtime &rt) {
  if (!buffer) {
    auto *made = createObject<ArrayBuffer>(rt, rt.intrinsic(IntrinsicId::ArrayBufferPrototype));
    made->data = data;
    made->byteLength = made->maxByteLength = byteLength();
    made->dataOwner = data == reinterpret_cast<uint8_t *>(this + 1)
                          ? static_cast<Cell *>(this)
                          : reinterpret_cast<ByteArray *>(data) - 1;
    attachView(rt, this, made);
  }
  return buffer;
}

Result<Value> TypedArray::getElement(Runtime &rt, uint64_t index) {
  if (index >= length)
    return Value::undefined();
  const uint8_t *address = data + index * elementSize();
  return isBigIntArrayKind(kind()) ? loadBigIntElement(rt, kind(), address)
                                   : loadNumberElement(kind(), address);
}

Result<void> TypedArray::setElement(Runtime &rt, uint64_t index, Value value) {
  if (isBigIntArrayKind(kind())) {
    uint64_t bits = TRY(toBigIntBits(rt, value));
    if (index < length)
      storeUnaligned(data + index * sizeof(bits), bits);
    return {};
  }
  if (!value.isNumber())
    value = Value::number(TRY(toNumber(rt, value)));
  if (index < length)
    storeNumberElement(kind(), data + index * elementSize(), value);
  return {};
}

void traceArrayBuffer(Tracer &tracer, Cell *cell) {
  tracer.visit(cell->as<ArrayBuffer>()->dataOwner);
}

void traceTypedArray(Tracer &tracer, Cell *cell) {
  auto *array = cell->as<TypedArray>();
  if (array->buffer)
    tracer.visit(array->buffer);
  else if (array->data)
    tracer.keepContainer(array->data - 1);
}

} // namespace kiln

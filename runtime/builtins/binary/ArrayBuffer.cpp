//===- ArrayBuffer.cpp - ArrayBuffer and SharedArrayBuffer ----------------===//
//
// A program has one thread, so a shared buffer differs only in what may be done to it.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/binary/Binary.h"

namespace kiln {
namespace {

enum class Sharing : bool { Private, Shared };

IntrinsicId constructorOf(Sharing sharing) {
  return sharing == Sharing::Shared ? IntrinsicId::SharedArrayBuffer : IntrinsicId::ArrayBuffer;
}

Result<ArrayBuffer *> thisBuffer(Runtime &rt, Value self, Sharing sharing,
                                 std::string_view method) {
  if (!self.is<ArrayBuffer>() || self.as<ArrayBuffer>()->isShared != (sharing == Sharing::Shared))
    return throwIncompatibleReceiver(rt, method, self);
  return self.as<ArrayBuffer>();
}

Result<ArrayBuffer *> attachedBuffer(Runtime &rt, Value self, Sharing sharing,
                                     std::string_view method) {
  ArrayBuffer *buffer = TRY(thisBuffer(rt, self, sharing, method));
  if (buffer->isDetached)
    return throwDetached(rt, method);
  return buffer;
}

Result<ArrayBuffer *> constructBuffer(Runtime &rt, NewTarget newTarget, Sharing sharing,
                                      Value lengthValue, Value options) {
  TRY(requireNew(rt, newTarget, constructorOf(sharing)));
  uint64_t length = TRY(toIndex(rt, lengthValue, "Invalid array buffer length"));
  std::optional<uint64_t> maxLength;
  if (options.isObject()) {
    Value given = TRY(options.asObject()->get(rt, keyOf(rt, "maxByteLength")));
    if (!given.isUndefined())
      maxLength = TRY(toIndex(rt, given, "Invalid array buffer max length"));
    if (maxLength && length > *maxLength)
      return throwRangeError(rt, "Invalid array buffer max length");
  }
  ArrayBuffer *buffer = TRY(ArrayBuffer::create(
      rt, length, maxLength, TRY(prototypeFor(rt, newTarget, constructorOf(sharing)))));
  buffer->isShared = sharing == Sharing::Shared;
  return buffer;
}

Result<ArrayBuffer *> slice(Runtime &rt, Value self, Sharing sharing, std::string_view method,
                            Value startValue, Value endValue) {
  ArrayBuffer *buffer = TRY(attachedBuffer(rt, self, sharing, method));
  auto length = static_cast<int64_t>(buffer->byteLength);
  uint64_t start = TRY(toRelativeIndex(rt, startValue, length));
  uint64_t count =
      std::max<uint64_t>(TRY(toRelativeIndex(rt, endValue, length, length)), start) - start;
  Value constructor = TRY(speciesConstructor(rt, buffer, rt.intrinsic(constructorOf(sharing))));
  Value countValue = Value::integer(count);
  ArrayBuffer *result =
      TRY(attachedBuffer(rt, TRY(construct(rt, constructor, {&countValue, 1})), sharing, method));
  if (result == buffer)
    return throwTypeError(rt, "ArrayBuffer subclass returned this from species constructor");
  if (result->byteLength < count)
    return throwTypeError(rt, "ArrayBuffer subclass constructor returned too small a buffer");
  TRY(attachedBuffer(rt, buffer, sharing, method));
  if (start < buffer->byteLength)
    std::copy_n(buffer->data + start, std::min(count, buffer->byteLength - start), result->data);
  return result;
}

Result<void> resize(Runtime &rt, Value self, Sharing sharing, std::string_view method,
                    Value lengthValue) {
  ArrayBuffer *buffer = TRY(thisBuffer(rt, self, sharing, method));
  if (!buffer->isResizable)
    return throwIncompatibleReceiver(rt, method, self);
  std::string badLength = std::string(method) + ": Invalid length parameter";
  uint64_t length = TRY(toIndex(rt, lengthValue, badLength));
  TRY(attachedBuffer(rt, self, sharing, method));
  if (length > buffer->maxByteLength || (buffer->isShared && length < buffer->byteLength))
    return throwRangeError(rt, badLength);
  buffer->resize(rt, length);
  return {};
}

Result<ArrayBuffer *> transfer(Runtime &rt, Value self, std::string_view method, Value lengthValue,
                               bool staysResizable) {
  ArrayBuffer *buffer = TRY(thisBuffer(rt, self, Sharing::Private, method));
  uint64_t length = lengthValue.isUndefined()
                        ? buffer->byteLength
                        : TRY(toIndex(rt, lengthValue, "Invalid array buffer length"));
  TRY(attachedBuffer(rt, self, Sharing::Private, method));
  std::optional<uint64_t> maxLength;
  if (staysResizable && buffer->isResizable)
    maxLength = buffer->maxByteLength;
  if (maxLength && length > *maxLength)
    return throwRangeError(rt, "Invalid array buffer length");
  ArrayBuffer *result = TRY(ArrayBuffer::create(rt, length, maxLength));
  std::copy_n(buffer->data, std::min(length, buffer->byteLength), result->data);
  buffer->detach(rt);
  return result;
}

double maxLengthOf(const ArrayBuffer *buffer) {
  return buffer->isResizable && !buffer->isDetached ? buffer->maxByteLength : buffer->byteLength;
}

} // namespace

Thrown throwDetached(Runtime &rt, std::string_view method) {
  return throwTypeError(rt, "Cannot perform {} on a detached or out-of-bounds ArrayBuffer", method);
}

/// What both kinds have. A shared buffer grows, where the other resizes.
#define KILN_BUFFER(Name, sharing, resizeName, resizableName)                                      \
  KILN_CONSTRUCTOR(#Name, 1, Instance)                                                             \
  Result<ArrayBuffer *> construct##Name(Runtime &rt, NewTarget newTarget, Value length,            \
                                        Value options) {                                           \
    return constructBuffer(rt, newTarget, sharing, length, options);                               \
  }                                                                                                \
  KILN_GETTER(#Name ".prototype", "byteLength", Integer, None)                                     \
  Result<double> byteLengthOf##Name(Runtime &rt, This self) {                                      \
    return TRY(thisBuffer(rt, self, sharing, #Name ".prototype.byteLength"))->byteLength;          \
  }                                                                                                \
  KILN_GETTER(#Name ".prototype", "maxByteLength", Integer, None)                                  \
  Result<double> maxByteLengthOf##Name(Runtime &rt, This self) {                                   \
    return maxLengthOf(TRY(thisBuffer(rt, self, sharing, #Name ".prototype.maxByteLength")));      \
  }                                                                                                \
  KILN_GETTER(#Name ".prototype", resizableName, None)                                             \
  Result<bool> isResizable##Name(Runtime &rt, This self) {                                         \
    return TRY(thisBuffer(rt, self, sharing, #Name ".prototype." resizableName))->isResizable;     \
  }                                                                                                \
  KILN_METHOD(#Name ".prototype", resizeName, 1)                                                   \
  Result<void> resize##Name(Runtime &rt, This self, Value length) {                                \
    return resize(rt, self, sharing, #Name ".prototype." resizeName, length);                      \
  }                                                                                                \
  KILN_METHOD(#Name ".prototype", "slice", 2, Instance)                                            \
  Result<ArrayBuffer *> slice##Name(Runtime &rt, This self, Value start, Value end) {              \
    return slice(rt, self, sharing, #Name ".prototype.slice", start, end);                         \
  }                                                                                                \
  KILN_TO_STRING_TAG(Name##Prototype, #Name)

KILN_BUFFER(ArrayBuffer, Sharing::Private, "resize", "resizable")
KILN_BUFFER(SharedArrayBuffer, Sharing::Shared, "grow", "growable")

KILN_METHOD("ArrayBuffer", "isView", 1, None)
bool arrayBufferIsView(Value value) { return value.is<TypedArray>() || value.is<DataView>(); }

KILN_GETTER("ArrayBuffer.prototype", "detached", None)
Result<bool> arrayBufferDetached(Runtime &rt, This self) {
  return TRY(thisBuffer(rt, self, Sharing::Private, "ArrayBuffer.prototype.detached"))->isDetached;
}

KILN_METHOD("ArrayBuffer.prototype", "transfer", 0, Instance)
Result<ArrayBuffer *> arrayBufferTransfer(Runtime &rt, This self, Value length) {
  return transfer(rt, self, "ArrayBuffer.prototype.transfer", length, /*staysResizable=*/true);
}

KILN_METHOD("ArrayBuffer.prototype", "transferToFixedLength", 0, Instance)
Result<ArrayBuffer *> arrayBufferTransferToFixedLength(Runtime &rt, This self, Value length) {
  return transfer(rt, self, "ArrayBuffer.prototype.transferToFixedLength", length,
                  /*staysResizable=*/false);
}

} // namespace kiln

//===- BufferNumbers.cpp - The methods of Buffer that move numbers --------===//
//
// They are natives so that the optimizer knows them. A script words their errors.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/binary/Binary.h"
#include "runtime/core/bigint/BigInt.h"
#include "runtime/node/Library.h"

#include <cmath>

namespace kiln {
namespace {

constexpr std::string_view kNumberChecks = "internal/buffer_numbers";

/// Where a number lies. Its bits are the low `size` bytes of a word.
struct NumberField {
  /// Null unless it is within a Uint8Array.
  uint8_t *address() const {
    Value index = offset.normalized();
    if (!buffer.hasKind(CellKind::Uint8Array) || !index.isInt32() || index.asInt32() < 0 ||
        index.asInt32() + uint64_t{size} > buffer.as<TypedArray>()->length)
      return nullptr;
    return buffer.as<TypedArray>()->data + index.asInt32();
  }
  uint64_t inOrder(uint64_t bits) const {
    return order == std::endian::little ? bits : __builtin_bswap64(bits) >> (64 - 8 * size);
  }
  Result<Value> check(Runtime &rt) const {
    return callLibrary(rt, kNumberChecks, "checkOffset", {buffer, offset, Value::int32(size)});
  }

  Result<uint64_t> read(Runtime &rt) const {
    const uint8_t *bytes = address();
    if (!bytes)
      TRY(check(rt));
    uint64_t bits = 0;
    for (uint32_t i = 0; i < size; ++i) {
      uint8_t byte =
          bytes ? bytes[i]
                : TRY(toInt32(rt, TRY(getKeyed(rt, buffer, Value::number(offset.asNumber() + i)))));
      bits |= uint64_t{byte} << 8 * i;
    }
    return inOrder(bits);
  }

  /// Gives the offset after it.
  Result<Value> write(Runtime &rt, uint64_t bits) const {
    uint8_t *bytes = address();
    if (!bytes)
      TRY(check(rt));
    bits = inOrder(bits);
    for (uint32_t i = 0; i < size; ++i, bits >>= 8) {
      if (bytes)
        bytes[i] = bits;
      else
        TRY(setKeyed(rt, buffer, Value::number(offset.asNumber() + i), Value::int32(bits & 0xFF),
                     /*isStrict=*/true));
    }
    return Value::number(offset.asNumber() + size);
  }

  Value buffer;
  Value offset;
  uint32_t size;
  std::endian order;
};

Result<Value> readInteger(Runtime &rt, NumberField field, bool isSigned) {
  uint64_t bits = TRY(field.read(rt));
  int unused = 64 - 8 * field.size;
  return Value::integer(isSigned ? static_cast<int64_t>(bits << unused) >> unused : bits);
}

Result<Value> refuseValue(Runtime &rt, Value value, NumberField field, bool isSigned) {
  return callLibrary(rt, kNumberChecks, "refuseValue",
                     {value, Value::int32(field.size), Value::boolean(isSigned)});
}

Result<Value> writeInteger(Runtime &rt, NumberField field, bool isSigned, Value value) {
  double number = TRY(toNumber(rt, value));
  auto count = static_cast<double>(int64_t{1} << 8 * field.size);
  double least = isSigned ? -count / 2 : 0;
  if (number < least || number > least + count - 1)
    return refuseValue(rt, Value::number(number), field, isSigned);
  return field.write(rt, std::isnan(number) ? 0 : static_cast<int64_t>(number));
}

constexpr bool isSignedKind(CellKind kind) {
  return kind == CellKind::Int8Array || kind == CellKind::Int16Array ||
         kind == CellKind::Int32Array || kind == CellKind::BigInt64Array;
}

NumberField fieldOfKind(Value buffer, Value offset, CellKind kind, std::endian order) {
  return {buffer, offset.isUndefined() ? Value::int32(0) : offset, elementSizeOf(kind), order};
}

[[gnu::noinline]] Result<Value> readElement(Runtime &rt, NumberField field, CellKind kind) {
  return fromElementBits(rt, kind, TRY(field.read(rt)));
}

[[gnu::noinline]] Result<Value> writeElement(Runtime &rt, NumberField field, CellKind kind,
                                             Value value) {
  if (kind == CellKind::Float32Array || kind == CellKind::Float64Array)
    return field.write(rt, TRY(toElementBits(rt, kind, value)));
  if (!isBigIntArrayKind(kind))
    return writeInteger(rt, field, isSignedKind(kind), value);
  uint64_t bits = value.isBigInt() ? value.as<BigInt>()->lowBits() : 0;
  if (!strictEquals(rt, value, TRY(fromElementBits(rt, kind, bits))))
    return refuseValue(rt, value, field, isSignedKind(kind));
  return field.write(rt, bits);
}

Result<NumberField> fieldOfWidth(Runtime &rt, Value buffer, Value offset, Value width,
                                 std::endian order) {
  constexpr int kMaxWidth = 6;
  width = width.normalized();
  if (!width.isInt32() || width.asInt32() < 1 || width.asInt32() > kMaxWidth)
    TRY(callLibrary(rt, kNumberChecks, "refuseWidth", {width}));
  return NumberField{buffer, offset, static_cast<uint32_t>(width.asInt32()), order};
}

} // namespace

#define KILN_BUFFER_NUMBER(Name, Kind, order)                                                      \
  KILN_METHOD("%Buffer%.prototype", "read" #Name, 0)                                               \
  Result<Value> bufferRead##Name(Runtime &rt, This self, Value offset) {                           \
    return readElement(rt, fieldOfKind(self, offset, CellKind::Kind, std::endian::order),          \
                       CellKind::Kind);                                                            \
  }                                                                                                \
  KILN_METHOD("%Buffer%.prototype", "write" #Name, 1)                                              \
  Result<Value> bufferWrite##Name(Runtime &rt, This self, Value value, Value offset) {             \
    return writeElement(rt, fieldOfKind(self, offset, CellKind::Kind, std::endian::order),         \
                        CellKind::Kind, value);                                                    \
  }
#define KILN_BUFFER_NUMBERS(Name, Kind)                                                            \
  KILN_BUFFER_NUMBER(Name##LE, Kind, little) KILN_BUFFER_NUMBER(Name##BE, Kind, big)

KILN_BUFFER_NUMBER(Int8, Int8Array, little)
KILN_BUFFER_NUMBER(UInt8, Uint8Array, little)
KILN_BUFFER_NUMBERS(Int16, Int16Array)
KILN_BUFFER_NUMBERS(UInt16, Uint16Array)
KILN_BUFFER_NUMBERS(Int32, Int32Array)
KILN_BUFFER_NUMBERS(UInt32, Uint32Array)
KILN_BUFFER_NUMBERS(Float, Float32Array)
KILN_BUFFER_NUMBERS(Double, Float64Array)
KILN_BUFFER_NUMBERS(BigInt64, BigInt64Array)
KILN_BUFFER_NUMBERS(BigUInt64, BigUint64Array)

#define KILN_BUFFER_INTEGER(Name, isSigned, order)                                                 \
  KILN_METHOD("%Buffer%.prototype", "read" #Name, 2)                                               \
  Result<Value> bufferRead##Name(Runtime &rt, This self, Value offset, Value width) {              \
    return readInteger(rt, TRY(fieldOfWidth(rt, self, offset, width, std::endian::order)),         \
                       isSigned);                                                                  \
  }                                                                                                \
  KILN_METHOD("%Buffer%.prototype", "write" #Name, 3)                                              \
  Result<Value> bufferWrite##Name(Runtime &rt, This self, Value value, Value offset,               \
                                  Value width) {                                                   \
    return writeInteger(rt, TRY(fieldOfWidth(rt, self, offset, width, std::endian::order)),        \
                        isSigned, value);                                                          \
  }

KILN_BUFFER_INTEGER(IntLE, true, little)
KILN_BUFFER_INTEGER(IntBE, true, big)
KILN_BUFFER_INTEGER(UIntLE, false, little)
KILN_BUFFER_INTEGER(UIntBE, false, big)

} // namespace kiln

//===- BufferNumbers.cpp - The methods of Buffer that move numbers --------===//
//
// They are natives so that the optimizer knows them. A script words their errors.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/binary/Binary.h"
#include "runtime/core/bigint/SmallBigInt.h"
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

  [[gnu::always_inline]] Result<uint64_t> read(Runtime &rt) const {
    const uint8_t *bytes = address();
    if (!bytes) [[unlikely]]
      return inOrder(TRY(readProperties(rt)));
    if (size == sizeof(uint64_t))
      return inOrder(loadUnaligned<uint64_t>(bytes));
    uint64_t bits = 0;
#pragma clang loop unroll(disable) vectorize(disable)
    for (uint32_t i = size; i-- > 0;)
      bits = bits << 8 | bytes[i];
    return inOrder(bits);
  }

  /// Gives the offset after it.
  [[gnu::always_inline]] Result<Value> write(Runtime &rt, uint64_t bits) const {
    bits = inOrder(bits);
    uint8_t *bytes = address();
    if (!bytes) [[unlikely]]
      TRY(writeProperties(rt, bits));
    else if (size == sizeof bits)
      storeUnaligned(bytes, bits);
    else
#pragma clang loop unroll(disable) vectorize(disable)
      for (uint8_t *end = bytes + size; bytes != end; bits >>= 8)
        *bytes++ = bits;
    return keyAt(size);
  }

  // For any receiver. They throw unless it has the first and the last index.
  [[gnu::noinline]] Result<uint64_t> readProperties(Runtime &rt) const {
    TRY(check(rt));
    uint64_t bits = 0;
    for (uint32_t i = 0; i < size; ++i)
      bits |= uint64_t{TRY(toUint32(rt, TRY(getKeyed(rt, buffer, keyAt(i))))) & 0xFF} << 8 * i;
    return bits;
  }
  [[gnu::noinline]] Result<void> writeProperties(Runtime &rt, uint64_t bits) const {
    TRY(check(rt));
    for (uint32_t i = 0; i < size; ++i)
      TRY(setKeyed(rt, buffer, keyAt(i), Value::int32(bits >> 8 * i & 0xFF), /*isStrict=*/true));
    return {};
  }
  Result<Value> check(Runtime &rt) const {
    return callLibrary(rt, kNumberChecks, "checkOffset", {buffer, offset, Value::int32(size)});
  }
  Value keyAt(uint32_t distance) const {
    return offset.isInt32() ? Value::integer(int64_t{offset.asInt32()} + distance)
                            : Value::number(offset.asDouble() + distance);
  }

  Value buffer;
  Value offset;
  uint32_t size;
  std::endian order;
};

Result<Value> readInteger(Runtime &rt, const NumberField &field, bool isSigned) {
  uint64_t bits = TRY(field.read(rt));
  int unused = 64 - 8 * field.size;
  return Value::integer(isSigned ? static_cast<int64_t>(bits << unused) >> unused : bits);
}

Result<Value> refuseValue(Runtime &rt, Value value, const NumberField &field, bool isSigned) {
  return callLibrary(rt, kNumberChecks, "refuseValue",
                     {value, Value::int32(field.size), Value::boolean(isSigned)});
}

Result<Value> writeInteger(Runtime &rt, const NumberField &field, bool isSigned, Value value) {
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

[[gnu::noinline]] Result<Value> readElement(Runtime &rt, const NumberField &field, CellKind kind) {
  return fromElementBits(rt, kind, TRY(field.read(rt)));
}

[[gnu::noinline]] Result<Value> writeElement(Runtime &rt, const NumberField &field, CellKind kind,
                                             Value value) {
  if (kind == CellKind::Float32Array || kind == CellKind::Float64Array)
    return field.write(rt, TRY(toElementBits(rt, kind, value)));
  if (!isBigIntArrayKind(kind))
    return writeInteger(rt, field, isSignedKind(kind), value);
  uint64_t bits = value.isBigInt() ? value.as<BigInt>()->lowBits() : 0;
  small_bigint::Int128 kept =
      isSignedKind(kind) ? small_bigint::Int128{static_cast<int64_t>(bits)} : bits;
  if (!value.isBigInt() || !small_bigint::isSmall(value.as<BigInt>()) ||
      small_bigint::smallValueOf(value.as<BigInt>()) != kept)
    return refuseValue(rt, value, field, isSignedKind(kind));
  return field.write(rt, bits);
}

Result<uint32_t> toByteCount(Runtime &rt, Value width) {
  constexpr int kMaxWidth = 6;
  width = width.normalized();
  if (!width.isInt32() || width.asInt32() < 1 || width.asInt32() > kMaxWidth)
    TRY(callLibrary(rt, kNumberChecks, "refuseWidth", {width}));
  return static_cast<uint32_t>(width.asInt32());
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
    return readInteger(rt, {self, offset, TRY(toByteCount(rt, width)), std::endian::order},        \
                       isSigned);                                                                  \
  }                                                                                                \
  KILN_METHOD("%Buffer%.prototype", "write" #Name, 3)                                              \
  Result<Value> bufferWrite##Name(Runtime &rt, This self, Value value, Value offset,               \
                                  Value width) {                                                   \
    return writeInteger(rt, {self, offset, TRY(toByteCount(rt, width)), std::endian::order},       \
                        isSigned, value);                                                          \
  }

KILN_BUFFER_INTEGER(IntLE, true, little)
KILN_BUFFER_INTEGER(IntBE, true, big)
KILN_BUFFER_INTEGER(UIntLE, false, little)
KILN_BUFFER_INTEGER(UIntBE, false, big)

} // namespace kiln

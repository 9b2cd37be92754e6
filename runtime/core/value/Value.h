//===- Value.h - A JavaScript value in 64 bits ----------------------------===//
//
// An int32 has the top 15 bits set, a double is its bits plus 2^49, and a cell is its
// address. A double may hold an integer: compare numbers by value, not by bits.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/value/Cell.h"

#include <bit>
#include <limits>

namespace kiln {

struct Object;
struct String;
struct Symbol;

class Value {
public:
  static constexpr uint64_t kInt32Tag = 0xFFFE000000000000;
  static constexpr uint64_t kDoubleOffset = uint64_t{1} << 49;
  static constexpr uint64_t kNotCellMask = kInt32Tag | 0x2;
  static constexpr uint64_t kEmpty = 0x0;
  static constexpr uint64_t kNull = 0x2;
  static constexpr uint64_t kUndefined = 0xA;
  static constexpr uint64_t kFalse = 0x6;
  static constexpr uint64_t kTrue = 0x7;
  /// Only ever inside a Result.
  static constexpr uint64_t kException = 0x12;

  /// Uninitialized, but `Value{}` is Empty.
  Value() = default;
  /// `cell` is not null, except to make Empty.
  Value(const Cell *cell) : raw(reinterpret_cast<uint64_t>(cell)) {}

  static constexpr Value fromBits(uint64_t bits) { return {bits, 0}; }
  static constexpr Value empty() { return fromBits(kEmpty); }
  static constexpr Value null() { return fromBits(kNull); }
  static constexpr Value undefined() { return fromBits(kUndefined); }
  static constexpr Value boolean(bool value) { return fromBits(value ? kTrue : kFalse); }
  static constexpr Value int32(int32_t value) {
    return fromBits(kInt32Tag | static_cast<uint32_t>(value));
  }
  /// Always double-encoded. A NaN must come from arithmetic, not from arbitrary bytes.
  static constexpr Value fromDouble(double value) {
    return fromBits(std::bit_cast<uint64_t>(value) + kDoubleOffset);
  }
  static constexpr Value nan() { return fromDouble(std::numeric_limits<double>::quiet_NaN()); }
  /// For a double read from memory that the program controls.
  static constexpr Value fromUntrustedDouble(double value) {
    return value == value ? fromDouble(value) : nan();
  }
  /// An int32 when it can be.
  static constexpr Value number(double value) {
    if (value >= INT32_MIN && value <= INT32_MAX) {
      auto integer = static_cast<int32_t>(value);
      if (std::bit_cast<uint64_t>(static_cast<double>(integer)) == std::bit_cast<uint64_t>(value))
        return int32(integer);
    }
    return fromUntrustedDouble(value);
  }
  static constexpr Value integer(int64_t value) {
    return value == static_cast<int32_t>(value) ? int32(static_cast<int32_t>(value))
                                                : fromDouble(static_cast<double>(value));
  }
  static Value cellOrNull(const Cell *cell) { return cell ? Value(cell) : null(); }
  static Value cellOrUndefined(const Cell *cell) { return cell ? Value(cell) : undefined(); }

  constexpr uint64_t bits() const { return raw; }
  /// Compares the bits.
  constexpr bool operator==(const Value &) const = default;

  constexpr bool isEmpty() const { return raw == kEmpty; }
  constexpr bool isNull() const { return raw == kNull; }
  constexpr bool isUndefined() const { return raw == kUndefined; }
  constexpr bool isNullish() const { return (raw & ~uint64_t{8}) == kNull; }
  constexpr bool isBoolean() const { return (raw & ~uint64_t{1}) == kFalse; }
  constexpr bool isTrue() const { return raw == kTrue; }
  constexpr bool isFalse() const { return raw == kFalse; }
  constexpr bool isInt32() const { return raw >= kInt32Tag; }
  constexpr bool isNumber() const { return (raw & kInt32Tag) != 0; }
  constexpr bool isDouble() const { return isNumber() && !isInt32(); }
  constexpr bool isCell() const { return (raw & kNotCellMask) == 0 && raw != kEmpty; }

  bool hasKind(CellKind kind) const { return isCell() && asCell()->kind() == kind; }
  bool isString() const { return hasKind(CellKind::String); }
  bool isSymbol() const { return hasKind(CellKind::Symbol); }
  bool isBigInt() const { return hasKind(CellKind::BigInt); }
  bool isObject() const { return isCell() && isObjectKind(asCell()->kind()); }
  bool isCallable() const { return isCell() && isCallableKind(asCell()->kind()); }
  template <typename T> bool is() const { return isCell() && asCell()->is<T>(); }

  constexpr bool asBoolean() const { return raw == kTrue; }
  constexpr int32_t asInt32() const { return static_cast<int32_t>(raw); }
  constexpr double asDouble() const { return std::bit_cast<double>(raw - kDoubleOffset); }
  constexpr double asNumber() const { return isInt32() ? asInt32() : asDouble(); }
  Cell *asCell() const { return reinterpret_cast<Cell *>(raw); }
  Object *asObject() const { return reinterpret_cast<Object *>(raw); }
  String *asString() const { return reinterpret_cast<String *>(raw); }
  Symbol *asSymbol() const { return reinterpret_cast<Symbol *>(raw); }
  template <typename T> T *as() const { return asCell()->as<T>(); }
  /// Null unless it is a T.
  template <typename T> T *tryAs() const { return is<T>() ? as<T>() : nullptr; }

  /// The same value, int32-encoded if it is a double that can be.
  constexpr Value normalized() const { return isDouble() ? number(asDouble()) : *this; }

private:
  constexpr Value(uint64_t bits, int) : raw(bits) {}

  uint64_t raw;
};

} // namespace kiln

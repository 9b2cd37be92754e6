//===- TypeSet.h - Sets of JavaScript value types -------------------------===//
#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <string>

namespace kiln {

// The types are disjoint. Those of numbers go by value, whatever the encoding: 3.0 is an Int32.
// clang-format off
#define KILN_VALUE_TYPES(X)                                                                        \
  X(Empty) X(Undefined) X(Null) X(Boolean)                                                         \
  X(Int32)                                                                                         \
  X(WideInt)      /* any other integer of magnitude up to 2^53 */                                  \
  X(NegativeZero)                                                                                  \
  X(Double)       /* any other number */                                                           \
  X(String) X(Symbol) X(BigInt)                                                                    \
  X(Object)       /* an ordinary object made by a literal or a constructor */                      \
  X(Array) X(Function) X(Arguments) X(Map) X(Set)                                                  \
  X(Int8Array) X(Uint8Array) X(Uint8ClampedArray) X(Int16Array) X(Uint16Array)                     \
  X(Int32Array) X(Uint32Array) X(Float32Array) X(Float64Array)                                     \
  X(OtherObject)                                                                                   \
  X(Internal)     /* a scope or a for-in state */
// clang-format on

enum class ValueType : uint8_t {
#define KILN_TYPE(Name) Name,
  KILN_VALUE_TYPES(KILN_TYPE)
#undef KILN_TYPE
};

class TypeSet {
public:
  constexpr TypeSet() = default;
  constexpr explicit TypeSet(ValueType type) : mask(uint32_t{1} << static_cast<int>(type)) {}
  static constexpr TypeSet fromBits(uint32_t bits) {
    TypeSet set;
    set.mask = bits;
    return set;
  }

  constexpr uint32_t bits() const { return mask; }
  constexpr bool empty() const { return mask == 0; }
  constexpr int count() const { return std::popcount(mask); }
  /// The lowest member of a set that is not empty.
  constexpr ValueType first() const { return static_cast<ValueType>(std::countr_zero(mask)); }
  /// Whether the sets overlap.
  constexpr bool maybe(TypeSet other) const { return (mask & other.mask) != 0; }
  /// Whether this is a subset of `other`, and not empty.
  constexpr bool is(TypeSet other) const { return mask != 0 && (mask & ~other.mask) == 0; }

  constexpr TypeSet operator|(TypeSet other) const { return fromBits(mask | other.mask); }
  constexpr TypeSet operator&(TypeSet other) const { return fromBits(mask & other.mask); }
  constexpr TypeSet operator-(TypeSet other) const { return fromBits(mask & ~other.mask); }
  constexpr TypeSet &operator|=(TypeSet other) { return *this = *this | other; }
  auto operator<=>(const TypeSet &) const = default;

  /// Such as "Int32|Null".
  std::string toString() const;

private:
  uint32_t mask = 0;
};

namespace types {
#define KILN_TYPE(Name) inline constexpr TypeSet Name{ValueType::Name};
KILN_VALUE_TYPES(KILN_TYPE)
#undef KILN_TYPE

inline constexpr TypeSet None;
inline constexpr TypeSet Nullish = Undefined | Null;
inline constexpr TypeSet Integer = Int32 | WideInt;
inline constexpr TypeSet Number = Integer | NegativeZero | Double;
inline constexpr TypeSet Primitive = Nullish | Boolean | Number | String | Symbol | BigInt;
inline constexpr TypeSet TypedArray = Int8Array | Uint8Array | Uint8ClampedArray | Int16Array |
                                      Uint16Array | Int32Array | Uint32Array | Float32Array |
                                      Float64Array;
inline constexpr TypeSet AnyObject =
    Object | Array | Function | Arguments | Map | Set | TypedArray | OtherObject;
/// Any value that a program can hold.
inline constexpr TypeSet Any = Primitive | AnyObject;
inline constexpr TypeSet All = Any | Empty | Internal;
} // namespace types

} // namespace kiln

//===- PropertyKey.h - An atom, a symbol or an array index ----------------===//
#pragma once

#include "frontend/source/Hash.h"
#include "runtime/core/value/Symbol.h"

namespace kiln {

/// Equal keys have equal bits. The collector can read one as a Value.
class PropertyKey {
public:
  static constexpr uint32_t kMaxIndex = UINT32_MAX - 1;

  PropertyKey() = default;
  PropertyKey(const Symbol *symbol) : value(symbol) {}
  /// `name` is an atom that does not spell an array index, or a symbol.
  static PropertyKey fromName(Value name) { return PropertyKey(name); }
  static constexpr PropertyKey fromIndex(uint32_t index) {
    return PropertyKey(Value::int32(static_cast<int32_t>(index)));
  }
  /// Undoes `encoded`.
  static constexpr PropertyKey decode(Value encoded) { return PropertyKey(encoded); }

  bool isIndex() const { return value.isInt32(); }
  bool isString() const { return value.isString(); }
  bool isSymbol() const { return value.isSymbol(); }
  bool isPrivate() const { return isSymbol() && asSymbol()->isPrivate(); }
  uint32_t asIndex() const { return static_cast<uint32_t>(value.asInt32()); }
  String *asString() const { return value.asString(); }
  Symbol *asSymbol() const { return value.asSymbol(); }

  /// For storage only; keyToValue gives what a program sees.
  constexpr Value encoded() const { return value; }
  /// Cells do not move, so the address serves.
  uint32_t hash() const { return hashLowWord(value.bits()); }
  friend bool operator==(PropertyKey a, PropertyKey b) { return a.value == b.value; }

private:
  constexpr explicit PropertyKey(Value encoded) : value(encoded) {}

  Value value;
};

} // namespace kiln

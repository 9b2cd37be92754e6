//===- PropertyDescriptor.h - Property descriptors and accessor pairs -----===//
#pragma once

#include "runtime/core/shape/Shape.h"

namespace kiln {

/// The value of an accessor property. It never changes.
struct AccessorPair : Cell {
  KILN_CELL_KIND(AccessorPair)
  static AccessorPair *create(Runtime &rt, Value getter, Value setter);

  /// Each is callable or undefined.
  Value getter;
  Value setter;
};

/// An absent value, getter or setter is Empty.
struct PropertyDescriptor {
  static PropertyDescriptor data(Value value, Attributes attributes = attribute::kPlain) {
    return {.value = value,
            .attributes = static_cast<Attributes>(attributes & attribute::kPlain),
            .present = attribute::kPlain};
  }
  static PropertyDescriptor accessor(Value getter, Value setter, Attributes attributes) {
    constexpr Attributes kFields = attribute::kEnumerable | attribute::kConfigurable;
    return {.getter = getter,
            .setter = setter,
            .attributes = static_cast<Attributes>(attributes & kFields),
            .present = kFields};
  }

  bool isAccessor() const { return !getter.isEmpty() || !setter.isEmpty(); }
  bool isData() const { return !value.isEmpty() || has(attribute::kWritable); }
  bool has(Attributes field) const { return (present & field) != 0; }
  bool isWritable() const { return (attributes & attribute::kWritable) != 0; }
  bool isEnumerable() const { return (attributes & attribute::kEnumerable) != 0; }
  bool isConfigurable() const { return (attributes & attribute::kConfigurable) != 0; }
  void set(Attributes field, bool isOn) {
    present |= field;
    attributes = isOn ? attributes | field : attributes & ~field;
  }

  Value value = Value::empty();
  Value getter = Value::empty();
  Value setter = Value::empty();
  /// Which of kWritable, kEnumerable and kConfigurable are true, and which are given at all.
  Attributes attributes = 0;
  Attributes present = 0;
};

/// The checks of ECMA-262 #sec-validateandapplypropertydescriptor, for an existing property.
bool isCompatibleDescriptor(Runtime &rt, const PropertyDescriptor &change,
                            const PropertyDescriptor &current);

} // namespace kiln

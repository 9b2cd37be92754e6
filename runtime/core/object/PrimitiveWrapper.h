//===- PrimitiveWrapper.h - Boolean, Number, String, Symbol and BigInt objects -===//
#pragma once

#include "runtime/core/object/Object.h"

namespace kiln {

struct PrimitiveWrapper : Object {
  KILN_CELL_KIND(PrimitiveWrapper)
  /// A null `prototype` is the usual one.
  static PrimitiveWrapper *create(Runtime &rt, Value primitive, Object *prototype = nullptr);

  Value primitive;
};

/// Where the properties of a primitive other than null and undefined come from.
Object *prototypeOfPrimitive(Runtime &rt, Value primitive);

} // namespace kiln

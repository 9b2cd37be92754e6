//===- ThisPrimitive.h - The receivers of primitives' methods -------------===//
#pragma once

#include "runtime/builtins/Builtin.h"
#include "runtime/core/object/PrimitiveWrapper.h"

namespace kiln {

/// The primitive inside a wrapper; any other value as it is.
inline Value unwrapPrimitive(Value value) {
  return value.is<PrimitiveWrapper>() ? value.as<PrimitiveWrapper>()->primitive : value;
}

/// The primitive that the receiver is or wraps, if it passes `Test`.
template <bool (Value::*Test)() const>
Result<Value> thisPrimitive(Runtime &rt, Value self, const char *type, const char *method) {
  Value primitive = unwrapPrimitive(self);
  if (!(primitive.*Test)()) [[unlikely]]
    return throwTypeError(rt, "{}.prototype.{} requires that 'this' be a {}", type, method, type);
  return primitive;
}

/// What Boolean, Number and String give: the primitive itself for a call, else a wrapper.
inline Result<Value> wrapIfConstructing(Runtime &rt, NewTarget newTarget, IntrinsicId constructor,
                                        Value primitive) {
  if (newTarget.isUndefined())
    return primitive;
  return PrimitiveWrapper::create(rt, primitive, TRY(prototypeFor(rt, newTarget, constructor)));
}

} // namespace kiln

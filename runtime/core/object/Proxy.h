//===- Proxy.h - Proxy objects --------------------------------------------===//
#pragma once

#include "runtime/core/object/Function.h"

namespace kiln {

/// A Function only in its layout, unless its kind is CallableProxy.
struct Proxy : Function {
  static constexpr bool classof(CellKind kind) {
    return kind == CellKind::Proxy || kind == CellKind::CallableProxy;
  }
  /// ECMA-262 #sec-proxycreate
  static Result<Proxy *> create(Runtime &rt, Value target, Value handler);

  /// Both are null once it is revoked.
  Object *target() { return captures()[0].asObject(); }
  Object *handler() { return captures()[1].asObject(); }
  void revoke() { captures()[0] = captures()[1] = Value::empty(); }
};

// What the target must allow once a trap has given a value, has taken one, or has denied a key.
Result<void> checkTrappedRead(Runtime &rt, Object *target, PropertyKey key, Value value);
Result<void> checkTrappedWrite(Runtime &rt, Object *target, PropertyKey key, Value value);
Result<void> checkTrappedAbsence(Runtime &rt, Object *target, PropertyKey key);

/// The target, if `object` is a proxy that is seen to have none of these traps without running
/// program code; else null.
Object *untrappedTarget(Runtime &rt, Object *object, std::initializer_list<PropertyKey> traps);

} // namespace kiln

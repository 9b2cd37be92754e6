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

} // namespace kiln

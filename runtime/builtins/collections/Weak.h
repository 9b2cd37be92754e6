//===- Weak.h - Weak references, as the job queue and console see them ----===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

/// ECMA-262 #sec-canbeheldweakly
inline bool canBeHeldWeakly(Value value) {
  return value.isObject() || (value.isSymbol() && !value.asSymbol()->isRegistered());
}

struct WeakRef : Object {
  KILN_CELL_KIND(WeakRef)
  /// Undefined once it has died.
  Value target;
  /// The turn of the event loop in which the target was last handed out.
  uint64_t keptInTurn;
};

/// Ends a turn: lets go of what WeakRefs have handed out, and calls the callbacks of
/// FinalizationRegistries for targets that have died.
Result<void> finishWeakWork(Runtime &rt);

} // namespace kiln

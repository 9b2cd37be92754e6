//===- Globals.h - The instructions on global variables and with ----------===//
#pragma once

#include "runtime/core/state/Code.h"

namespace kiln {

Result<Value> getGlobal(Runtime &rt, PropertyKey name, bool forTypeof, PropertyCache &cache);
/// Empty if it would run program code or throw.
Value getGlobalPure(Runtime &rt, PropertyKey name, bool forTypeof, PropertyCache &cache);
Result<void> setGlobal(Runtime &rt, PropertyKey name, Value value, PropertyCache &cache,
                       bool isStrict);
Result<void> declareGlobals(Runtime &rt, Unit &unit, uint32_t list, bool deletable);
Result<void> initGlobal(Runtime &rt, PropertyKey name, Value value);
Result<Value> deleteGlobal(Runtime &rt, PropertyKey name);
Result<Value> withHas(Runtime &rt, Value object, PropertyKey name);
/// The same, or Empty if that would run program code.
Value withHasPure(Runtime &rt, Object *object, PropertyKey name);

} // namespace kiln

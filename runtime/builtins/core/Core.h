//===- Core.h - Core builtins that other natives call ---------------------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

/// ToObject, with the message that the functions of Object give.
Result<Object *> toTarget(Runtime &rt, Value value);
Result<void> setPrototypeOrThrow(Runtime &rt, Object *object, Value prototype);
Result<Value> objectGetPrototypeOf(Runtime &rt, Value target);
Result<String *> objectToString(Runtime &rt, This self);
Result<Symbol *> symbolFor(Runtime &rt, Value description);
Result<double> globalParseFloat(Runtime &rt, Value input);
Result<Value> globalParseInt(Runtime &rt, Value input, Value radixValue);

} // namespace kiln

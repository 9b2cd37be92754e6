//===- Core.h - Core builtins that other natives call ---------------------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

Result<String *> objectToString(Runtime &rt, This self);
Result<Symbol *> symbolFor(Runtime &rt, Value description);
Result<double> globalParseFloat(Runtime &rt, Value input);
Result<Value> globalParseInt(Runtime &rt, Value input, Value radixValue);

} // namespace kiln

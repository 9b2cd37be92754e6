//===- Boolean.cpp - The Boolean constructor and its prototype ------------===//

#include "runtime/builtins/ThisPrimitive.h"

namespace kiln {

KILN_CONSTRUCTOR("Boolean", 1, Boolean)
Result<Value> booleanConstructor(Runtime &rt, NewTarget newTarget, Value value) {
  return wrapIfConstructing(rt, newTarget, IntrinsicId::Boolean, Value::boolean(toBoolean(value)));
}

KILN_METHOD("Boolean.prototype", "toString", 0, None)
Result<String *> booleanToString(Runtime &rt, This self) {
  return toString(rt, TRY(thisPrimitive<&Value::isBoolean>(rt, self, "Boolean", "toString")));
}

KILN_METHOD("Boolean.prototype", "valueOf", 0, Boolean, None)
Result<Value> booleanValueOf(Runtime &rt, This self) {
  return thisPrimitive<&Value::isBoolean>(rt, self, "Boolean", "valueOf");
}

} // namespace kiln

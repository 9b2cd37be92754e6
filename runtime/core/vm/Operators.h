//===- Operators.h - The arithmetic, bitwise and relational operators -----===//
//
// One function for each opcode, for operands of any type.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/value/Result.h"

namespace kiln {

#define KILN_BINARY_OPERATOR(Name) Result<Value> op##Name(Runtime &rt, Value lhs, Value rhs);
#define KILN_UNARY_OPERATOR(Name) Result<Value> op##Name(Runtime &rt, Value value);
#include "runtime/core/vm/Operators.def"

Result<Value> opToObject(Runtime &rt, Value value);
Result<Value> opConcat(Runtime &rt, const Value *parts, uint32_t count);
Value opTypeOf(Value value);
Value opCoerceThis(Runtime &rt, Value value);

} // namespace kiln

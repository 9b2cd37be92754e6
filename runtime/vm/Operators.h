//===- Operators.h - The arithmetic, bitwise and relational operators -----===//
//
// One function for each opcode, for operands of any type.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/value/Result.h"

namespace kiln {

Result<Value> opAdd(Runtime &rt, Value lhs, Value rhs);
Result<Value> opSub(Runtime &rt, Value lhs, Value rhs);
Result<Value> opMul(Runtime &rt, Value lhs, Value rhs);
Result<Value> opDiv(Runtime &rt, Value lhs, Value rhs);
Result<Value> opMod(Runtime &rt, Value lhs, Value rhs);
Result<Value> opPow(Runtime &rt, Value lhs, Value rhs);
Result<Value> opBitAnd(Runtime &rt, Value lhs, Value rhs);
Result<Value> opBitOr(Runtime &rt, Value lhs, Value rhs);
Result<Value> opBitXor(Runtime &rt, Value lhs, Value rhs);
Result<Value> opShl(Runtime &rt, Value lhs, Value rhs);
Result<Value> opSar(Runtime &rt, Value lhs, Value rhs);
Result<Value> opShr(Runtime &rt, Value lhs, Value rhs);

// These give a boolean.
Result<Value> opLooseEqual(Runtime &rt, Value lhs, Value rhs);
Result<Value> opLess(Runtime &rt, Value lhs, Value rhs);
Result<Value> opLessEqual(Runtime &rt, Value lhs, Value rhs);
Result<Value> opGreater(Runtime &rt, Value lhs, Value rhs);
Result<Value> opGreaterEqual(Runtime &rt, Value lhs, Value rhs);
Result<Value> opInstanceOf(Runtime &rt, Value lhs, Value rhs);
Result<Value> opHasProperty(Runtime &rt, Value lhs, Value rhs);

Result<Value> opNegate(Runtime &rt, Value value);
Result<Value> opBitNot(Runtime &rt, Value value);
Result<Value> opIncrement(Runtime &rt, Value value);
Result<Value> opDecrement(Runtime &rt, Value value);
Result<Value> opToNumber(Runtime &rt, Value value);
Result<Value> opToNumeric(Runtime &rt, Value value);
Result<Value> opToString(Runtime &rt, Value value);
Result<Value> opToPropertyKey(Runtime &rt, Value value);
Result<Value> opToObject(Runtime &rt, Value value);
Result<Value> opConcat(Runtime &rt, const Value *parts, uint32_t count);
Value opTypeOf(Value value);
Value opCoerceThis(Runtime &rt, Value value);

} // namespace kiln

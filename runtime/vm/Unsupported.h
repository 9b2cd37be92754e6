//===- Unsupported.h - Where the features that kiln lacks plug in ---------===//
//
// Each of these throws an Error that names the missing feature.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/vm/Code.h"

namespace kiln {

/// "{feature} is not supported yet".
[[gnu::cold]] Thrown throwUnsupported(Runtime &rt, std::string_view feature);

Result<Value> bigIntFromLiteral(Runtime &rt, String *digits);
/// An operator with at least one BigInt operand. `rhs` is undefined for a unary one.
Result<Value> bigIntOperation(Runtime &rt, Opcode opcode, Value lhs, Value rhs);
Result<String *> bigIntToString(Runtime &rt, Value bigInt);
Result<Value> loadBigIntElement(Runtime &rt, CellKind kind, const uint8_t *address);
/// ToBigInt, modulo 2^64.
Result<uint64_t> toBigIntBits(Runtime &rt, Value value);

Result<Value> newRegExp(Runtime &rt, String *pattern, String *flags);
Result<Object *> createAsyncCoroutine(Runtime &rt, Function *callee, Value thisValue);
/// The CallEval instruction, in a function of `code`.
Result<Value> callEval(Runtime &rt, Code &code, Value callee, Value receiver, Value array,
                       uint32_t environment, const Value *scopes, uint32_t scopeCount);

} // namespace kiln

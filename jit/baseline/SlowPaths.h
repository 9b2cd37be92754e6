//===- SlowPaths.h - What baseline code calls -----------------------------===//
//
// They work on the innermost frame. Those that give an address give null if the code is to
// go on with the next instruction.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "jit/feedback/Profile.h"

namespace kiln::baseline {

/// Runs any instruction in the interpreter's handler.
const void *step(SiteFeedback &site);
/// The same for the instruction at an offset, but it notes nothing.
using UnnotedStep = const void *(*)(uint32_t offset);
UnnotedStep unnotedStepOf(Opcode opcode);
/// For the pending exception.
const void *unwind();

/// The function for an operator, which takes the site and the operands. Null if it has none.
const void *operatorOf(Opcode opcode);

Result<Value> getNamed(SiteFeedback &site, Value object, PropertyCache &cache, const Value &key);
Result<Value> setNamed(SiteFeedback &site, Value object, PropertyCache &cache, Value value,
                       const Value &key);
Result<Value> getKeyed(SiteFeedback &site, Value object, Value key);
Result<Value> setKeyed(SiteFeedback &site, Value object, Value key, Value value);
Result<Value> construct(SiteFeedback &site, Value callee, Value newTarget, const Value *args,
                        uint32_t count);
void noteCallee(SiteFeedback &site, const Function *callee, Value receiver);
bool isTruthy(Value value);
void writeBarrier(Cell *owner, const Value *slot);

} // namespace kiln::baseline

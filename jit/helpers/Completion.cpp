//===- Completion.cpp - Finishes an instruction whose call was inlined ----===//

#include "jit/helpers/Completion.h"
#include "runtime/core/object/Generator.h"
#include "runtime/core/object/Proxy.h"
#include "runtime/core/vm/Iteration.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

/// What the first register that the instruction writes is to get; Empty ends an iteration.
Result<Value> resultOf(Runtime &rt, Completion completion, const Value *operands,
                       Result<Value> outcome) {
  if (completion == Completion::StepGenerator || completion == Completion::ResumeGenerator)
    operands[0].as<Generator>()->finishUnlessSuspended();
  Value result = TRY(outcome);
  switch (completion) {
  case Completion::Call:
  case Completion::OpenIterator:
    return result;
  case Completion::Construct:
    return result.isObject() ? result : operands[0];
  case Completion::StepIterator:
    return unwrapIteratorResult(rt, result);
  case Completion::StepGenerator:
    return valueOfStep(rt, operands[0].as<Generator>(), result);
  case Completion::ResumeGenerator:
    return resultOfResumption(rt, operands[0].as<Generator>(), result);
  default:
    return completeTrap(rt, completion, operands, result);
  }
}

} // namespace

Result<Value> completeTrap(Runtime &rt, Completion completion, const Value *operands,
                           Value answer) {
  Object *target = operands[0].asObject();
  PropertyKey key = must(toPropertyKey(rt, operands[1]));
  if (completion == Completion::GetTrap) {
    TRY(checkTrappedRead(rt, target, key, answer));
    return answer;
  }
  bool isTrue = toBoolean(answer);
  if (completion == Completion::HasTrap && !isTrue)
    TRY(checkTrappedAbsence(rt, target, key));
  if (completion == Completion::SetTrap && isTrue)
    TRY(checkTrappedWrite(rt, target, key, operands[2]));
  if (completion == Completion::SetTrap && !isTrue && !operands[3].isUndefined())
    return throwSetFailed(rt, operands[3], key);
  return Value::boolean(isTrue);
}

Result<void> completeInstruction(Runtime &rt, Frame &frame, Completion completion,
                                 const Value *operands, Result<Value> outcome) {
  Value result = TRY(resultOf(rt, completion, operands, outcome));
  Instruction instruction(frame.pc);
  Value *registers = frame.registers();
  if (instruction.is<insn::IterOpen>()) {
    const auto &open = instruction.as<insn::IterOpen>();
    registers[open.next] = TRY(nextMethodOf(rt, result));
    registers[open.iterator] = result;
  } else if (instruction.is<insn::IterStep>()) {
    // Until now its `next` was Empty, as it is to be after a throw.
    const auto &step = instruction.as<insn::IterStep>();
    registers[step.dst] = result.isEmpty() ? Value::undefined() : result;
    if (result.isEmpty()) {
      registers[step.next] = result;
      frame.setOffset(step.done);
      return {};
    }
    registers[step.next] = operands[completion == Completion::StepGenerator ? 1 : 0];
  } else {
    instruction.forEachDef([&](Reg index) { registers[index] = result; });
  }
  frame.pc += instruction.size();
  return {};
}

} // namespace kiln

//===- Jumps.cpp - Branches, returns and throws ---------------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

/// For each call of the function.
constexpr float kMinRoundsToTrust = 16;

Node *pendingException(Emitter &emitter) {
  return runtimeAddress(emitter, offsetof(Runtime, pendingException));
}

} // namespace

void GraphBuilder::translate(const insn::Jump &instruction) { addEdge(*frame, instruction.target); }

void GraphBuilder::translate(const insn::JumpIfTrue &instruction) {
  jumpIf(truthy(reg(instruction.value)), instruction.target);
}

void GraphBuilder::translate(const insn::JumpIfFalse &instruction) {
  jumpIf(invert(truthy(reg(instruction.value))), instruction.target);
}

void GraphBuilder::translate(const insn::JumpIfNullish &instruction) {
  jumpIf(hasType(reg(instruction.value), types::Nullish), instruction.target);
}

void GraphBuilder::translate(const insn::JumpIfNotNullish &instruction) {
  jumpIf(invert(hasType(reg(instruction.value), types::Nullish)), instruction.target);
}

void GraphBuilder::translate(const insn::JumpIfNotUndefined &instruction) {
  jumpIf(invert(hasType(reg(instruction.value), types::Undefined)), instruction.target);
}

/// For a conditional jump. Only the block after it is sure to have no other predecessor.
BranchHint GraphBuilder::hintFromProfile() const {
  const SiteFacts *next = facts != nullptr ? frame->variant->siteAt(nextOffset()) : nullptr;
  if (next == nullptr || facts->frequency <= 0)
    return BranchHint::None;
  auto isRare = [&](float frequency) {
    return frequency >= 0 &&
           frequency < kColdFrequency * std::min(facts->frequency, frame->roundFrequency);
  };
  return isRare(next->frequency)                      ? BranchHint::Usual
         : isRare(facts->frequency - next->frequency) ? BranchHint::Unusual
                                                      : BranchHint::None;
}

/// Whether the jump only skips one instruction, as in `a ?? 0`, and was never taken in a loop. Then
/// no block stands for its taken side, to become an exit.
bool GraphBuilder::hasAlwaysFallenThrough(uint32_t target) const {
  const SiteFacts *next = facts != nullptr ? frame->variant->siteAt(nextOffset()) : nullptr;
  return next != nullptr && compilation.facts.areObserved && !facts->hasOtherTargets &&
         facts->frequency >= kMinRoundsToTrust && next->frequency == facts->frequency &&
         nextOffset() + frame->image.instruction(*frame->record, nextOffset()).size() == target;
}

void GraphBuilder::jumpIf(Node *condition, uint32_t target) {
  if (condition->isConstant()) {
    if (condition->imm != 0)
      addEdge(*frame, target);
    return;
  }
  if (hasAlwaysFallenThrough(target)) {
    guard(invert(condition), ExitReason::WrongType);
    return;
  }
  auto [taken, skipped] = branch(condition, hintFromProfile());
  block = taken;
  addEdge(*frame, target);
  block = skipped;
}

void GraphBuilder::translate(const insn::Switch &instruction) {
  Node *value = reg(instruction.value);
  TypeSet predicted = predictedInput(0, value);
  std::span<const uint32_t> targets = frame->image.list(instruction.targets);
  if (auto known = std::bit_cast<Value>(value->imm); value->isConstant() && known.isInt32()) {
    if (auto index = static_cast<uint64_t>(int64_t{known.asInt32()} - instruction.first);
        index < targets.size())
      addEdge(*frame, targets[index]);
    return;
  }
  if (Reg{instruction.value} == resumeStateRegister()) {
    dispatchResumption(instruction);
    return;
  }
  Node *number = nullptr;
  if (predicted.is(kIntegerLike)) {
    number = toIndex(value, predicted);
  } else {
    Node *exact = callHelper(Helper::ExactInteger,
                             {value, integer(integer_kinds::Wide | integer_kinds::NegativeZero)});
    // No target is this far from `first`.
    number = select(equal(exact, integer(INT64_MIN)), integer(kMaxExactInteger), exact);
  }
  std::vector<Block *> cases = switchOn(sub(number, integer(instruction.first)), targets.size());
  for (size_t i = 0; i < targets.size(); ++i) {
    block = cases[i];
    addEdge(*frame, targets[i]);
  }
  block = cases.back();
}

void GraphBuilder::translate(const insn::Return &instruction) {
  Node *value = reg(instruction.value);
  if (frame->caller != nullptr) {
    finishIfResumed(*frame);
    returnToCaller(value, /*isDone=*/true);
  } else if (frame->liveFrame != nullptr) {
    exit(ExitReason::LoopDone, stateAt(*frame, frame->offset));
  } else {
    terminate(make(Op::Return, {value}));
  }
}

void GraphBuilder::translate(const insn::Throw &instruction) {
  store(Width::Value, heapId(heaps::Bookkeeping), pendingException(*this), 0,
        reg(instruction.value));
  propagateException();
}

void GraphBuilder::translate(const insn::ThrowError &) {
  execute(current());
  propagateException();
}

void GraphBuilder::translate(const insn::Catch &instruction) {
  frame->registers[instruction.dst] = loadAnew(Width::Value, pendingException(*this));
  store(Width::Value, heapId(heaps::Bookkeeping), pendingException(*this), 0, empty());
}

} // namespace kiln::ir

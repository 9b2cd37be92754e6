//===- Conditions.cpp - Comparisons, and the jumps on them ----------------===//

#include "jit/x64/FunctionEmitter.h"

namespace kiln::x64 {

using x86::CondCode;

/// Emits `cmp` or `test`. Gives the condition that then stands for `a test b`.
CondCode FunctionEmitter::compareIntegers(asmjit::InstId instruction, const Node *a, const Node *b,
                                          CondCode test) {
  auto isInMemory = [&](const Node *value) {
    return underlying(value)->is(Op::Load) && liveness.isFused(underlying(value));
  };
  if (a->has(ir::traits::Floating) || isInMemory(b)) {
    std::swap(a, b);
    test = x86::reverseCond(test);
  }
  if (!isInMemory(a)) {
    x86::Gp left = sized(peek(a, kScratch), a->rep);
    asmjit::Operand right = operandOf(b, kOtherScratch);
    if (instruction == x86::Inst::kIdCmp && b->isConstant(0))
      code.test(left, left);
    else if (instruction == x86::Inst::kIdTest && right.isMem())
      code.emit(instruction, right, left);
    else
      code.emit(instruction, left, right);
    return test;
  }

  const Node *load = underlying(a);
  uint32_t fullSize = a->rep == Rep::Word32 ? 4 : 8;
  uint32_t size = std::min(ir::byteSize(load->width()), fullSize);
  auto offset = static_cast<int32_t>(load->imm);
  std::optional<int32_t> absolute = immediateOf(load->inputs[0]);
  x86::Mem left = absolute ? x86::ptr_abs(int64_t{*absolute} + offset, size)
                           : x86::ptr(general(peek(load->inputs[0], kOtherScratch)), offset, size);
  std::optional<int32_t> small = immediateOf(b);
  code.emit(instruction, left,
            small ? asmjit::Operand(asmjit::imm(*small))
                  : asmjit::Operand(sized(peek(b, kScratch), a->rep)));
  if (size == fullSize)
    return test;
  // Only an unsigned load is compared at its own size.
  return test == CondCode::kL    ? CondCode::kB
         : test == CondCode::kLE ? CondCode::kBE
         : test == CondCode::kG  ? CondCode::kA
         : test == CondCode::kGE ? CondCode::kAE
                                 : test;
}

FunctionEmitter::Flags FunctionEmitter::compare(const Node *condition) {
  const Node *a = condition->inputs[0];
  const Node *b = condition->inputs[1];
  if (a->rep == Rep::Float) {
    // With the operands swapped, "above" is false for a NaN.
    code.ucomisd(vector(peek(b, kVectorScratch)), vector(peek(a, kOtherVectorScratch)));
    if (condition->is(Op::Equal))
      return {CondCode::kEqual, /*needsOrdered=*/true};
    return {condition->is(Op::Less) ? CondCode::kA : CondCode::kAE};
  }
  if (condition->is(Op::MulOverflows)) {
    emitMove({kScratch}, placeOf(a));
    code.imul(general(kScratch), general(peek(b, kOtherScratch)));
    return {CondCode::kO};
  }
  CondCode test = condition->is(Op::Equal)       ? CondCode::kEqual
                  : condition->is(Op::Less)      ? CondCode::kL
                  : condition->is(Op::LessEqual) ? CondCode::kLE
                                                 : CondCode::kB;
  if (liveness.isFused(a) && (a->is(Op::And) || a->is(Op::Sub)))
    return {compareIntegers(a->is(Op::And) ? x86::Inst::kIdTest : x86::Inst::kIdCmp, a->inputs[0],
                            a->inputs[1], test)};
  return {compareIntegers(x86::Inst::kIdCmp, a, b, test)};
}

void FunctionEmitter::jumpIf(const Node *condition, bool wanted, const asmjit::Label &target) {
  if (liveness.isFused(condition)) {
    testAndJump(condition, wanted, target);
    return;
  }
  x86::Gp value = general(peek(condition, kScratch)).r32();
  code.test(value, value);
  code.j(wanted ? CondCode::kNotZero : CondCode::kZero, target);
}

void FunctionEmitter::testAndJump(const Node *condition, bool wanted, const asmjit::Label &target) {
  if (condition->is(Op::Not)) {
    jumpIf(condition->inputs[0], !wanted, target);
    return;
  }
  bool joins = condition->is(Op::And) || condition->is(Op::Or);
  // The outcome that the first of two tests settles alone.
  bool decisive = condition->is(Op::Or);
  Flags flags = joins ? Flags{} : compare(condition);
  bool skips = (joins || flags.needsOrdered) && wanted != decisive;
  asmjit::Label early = skips ? code.newLabel() : target;
  if (joins) {
    jumpIf(condition->inputs[0], decisive, early);
    jumpIf(condition->inputs[1], wanted, target);
  } else {
    if (flags.needsOrdered)
      code.jp(early);
    code.j(wanted ? flags.condition : x86::negateCond(flags.condition), target);
  }
  if (skips)
    code.bind(early);
}

} // namespace kiln::x64

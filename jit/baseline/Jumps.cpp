//===- Jumps.cpp - Branches, loops over arrays, and returns ---------------===//

#include "jit/baseline/TemplateEmitter.h"

namespace kiln::baseline {

/// It may fall through in place of a jump to the label that `fallsToTrue` names.
void TemplateEmitter::jumpOnTruth(Reg value, const Label &ifTrue, const Label &ifFalse,
                                  bool fallsToTrue) {
  bool isBoolean = holdsBoolean && accumulator == value;
  load(value);
  code.cmp(x86::rax, Value::kTrue);
  if (isBoolean) {
    code.j(fallsToTrue ? x86::CondCode::kNotEqual : x86::CondCode::kEqual,
           fallsToTrue ? ifFalse : ifTrue);
    return;
  }
  code.je(ifTrue);
  static_assert(Value::kNull < Value::kUndefined && Value::kFalse < Value::kUndefined);
  code.cmp(x86::rax, Value::kUndefined);
  code.jbe(ifFalse);
  Label other = outOfLine(ifFalse, [&] {
    code.mov(x86::rdi, x86::rax);
    call(&isTruthy);
    code.test(x86::al, x86::al);
    code.jnz(ifTrue);
  });
  Label notInteger = code.newLabel();
  code.cmp(x86::rax, kIntegerTag);
  code.short_().jb(notInteger);
  code.ja(ifTrue);
  code.jmp(ifFalse);
  code.bind(notInteger);
  jumpIfNotCell(x86::rax, other);
  code.cmp(x86::byte_ptr(x86::rax), CellKind::BeforeObjects);
  code.jbe(other);
  if (!fallsToTrue)
    code.jmp(ifTrue);
}

void TemplateEmitter::emitSwitch(const insn::Switch &instruction) {
  std::span<const uint32_t> targets = function.unit->image.list(instruction.targets);
  Label done = code.newLabel();
  Label table = code.newLabel();
  load(instruction.value);
  code.cmp(x86::rax, kIntegerTag);
  code.jb(outOfLine(done, [&] { step(); }));
  code.movsxd(x86::rax, x86::eax);
  code.sub(x86::rax, int32_t{instruction.first});
  code.cmp(x86::rax, targets.size());
  code.jae(done);
  code.lea(x86::rcx, x86::ptr(table));
  code.movsxd(x86::rax, x86::dword_ptr(x86::rcx, x86::rax, 2));
  code.add(x86::rax, x86::rcx);
  code.jmp(x86::rax);
  code.bind(table);
  for (uint32_t target : targets)
    code.embedLabelDelta(labelAt(target), table, sizeof(int32_t));
  code.bind(done);
}

void TemplateEmitter::emitIterationStep(const insn::IterStep &instruction) {
  Label done = code.newLabel();
  Label otherwise = outOfLine(done, [&] { step(); });
  findElement(instruction.iterator, instruction.next, otherwise);
  code.mov(x86::rax, x86::ptr(x86::rdx, x86::rcx, 3));
  code.test(x86::rax, x86::rax);
  code.jz(otherwise);
  code.add(slot(instruction.next), 1);
  code.mov(slot(instruction.dst), x86::rax);
  code.bind(done);
}

bool TemplateEmitter::emitJump(Instruction instruction) {
  const auto &jump = instruction.as<insn::JumpIfTrue>();
  auto following = [&] { return labelAt(offset + instruction.size()); };
  switch (instruction.opcode()) {
  case Opcode::LoopHeader:
    break;
  case Opcode::Jump:
    code.jmp(labelAt(instruction.as<insn::Jump>().target));
    break;
  case Opcode::JumpIfTrue:
    jumpOnTruth(jump.value, labelAt(jump.target), following(), /*fallsToTrue=*/false);
    break;
  case Opcode::JumpIfFalse:
    jumpOnTruth(jump.value, following(), labelAt(jump.target), /*fallsToTrue=*/true);
    break;
  case Opcode::JumpIfNullish:
  case Opcode::JumpIfNotNullish:
  case Opcode::JumpIfNotUndefined:
    load(jump.value);
    if (!instruction.is<insn::JumpIfNotUndefined>())
      code.or_(x86::rax, Value::kNull ^ Value::kUndefined);
    code.cmp(x86::rax, Value::kUndefined);
    code.j(instruction.is<insn::JumpIfNullish>() ? x86::CondCode::kEqual : x86::CondCode::kNotEqual,
           labelAt(jump.target));
    break;
  case Opcode::Not: {
    Label ifTrue = code.newLabel();
    Label ifFalse = code.newLabel();
    jumpOnTruth(instruction.as<insn::Not>().src, ifTrue, ifFalse, /*fallsToTrue=*/true);
    Label done = code.newLabel();
    code.bind(ifTrue);
    code.mov(x86::eax, Value::kFalse);
    code.short_().jmp(done);
    code.bind(ifFalse);
    code.mov(x86::eax, Value::kTrue);
    code.bind(done);
    store(instruction.as<insn::Not>().dst);
    leavesBoolean = true;
    break;
  }
  case Opcode::Switch:
    emitSwitch(instruction.as<insn::Switch>());
    break;
  case Opcode::IterStep:
    emitIterationStep(instruction.as<insn::IterStep>());
    break;
  case Opcode::Return:
    load(instruction.as<insn::Return>().value);
    code.jmp(leaving);
    break;
  default:
    return false;
  }
  return true;
}

} // namespace kiln::baseline

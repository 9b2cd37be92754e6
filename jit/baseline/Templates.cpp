//===- Templates.cpp - The parts that many instructions share -------------===//

#include "jit/baseline/TemplateEmitter.h"

namespace kiln::baseline {
namespace {

constexpr uint64_t kNotCellMask = Value::kNotCellMask;

} // namespace

void TemplateEmitter::load(Reg reg) {
  if (std::exchange(accumulator, kNone) != reg)
    code.mov(x86::rax, slot(reg));
}

void TemplateEmitter::store(Reg reg) {
  code.mov(slot(reg), x86::rax);
  nextAccumulator = reg;
}

void TemplateEmitter::storeConstant(Reg reg, Value value) {
  if (value.bits() <= INT32_MAX) {
    code.mov(slot(reg), value.bits());
  } else {
    code.mov(x86::rcx, value.bits());
    code.mov(slot(reg), x86::rcx);
  }
  nextAccumulator = accumulator != reg ? accumulator : kNone;
  nextConstantRegister = reg;
  constant = value;
}

/// The value is not Empty.
void TemplateEmitter::jumpIfNotCell(const x86::Gp &value, const Label &target) {
  code.test(global(&kNotCellMask), value);
  code.jnz(target);
}

void TemplateEmitter::passSite() {
  code.lea(x86::rdi, x86::ptr(kProfile, result.profile.byteOffsetOf(*site)));
}

void TemplateEmitter::callWithSite(const void *target, std::initializer_list<Reg> operands) {
  static constexpr x86::Gp kArguments[] = {x86::rsi, x86::rdx, x86::rcx};
  const x86::Gp *argument = kArguments;
  for (Reg operand : operands)
    code.mov(*argument++, slot(operand));
  passSite();
  call(target);
  code.cmp(x86::rax, Value::kException);
  code.je(throwing);
}

void TemplateEmitter::step() {
  // Samples are enough for the instructions that the optimizer does not guard by type.
  Instruction instruction(function.bytecode + offset);
  Opcode opcode = instruction.opcode();
  bool isGuarded = (opcode >= Opcode::Call && opcode <= Opcode::CallMethod) ||
                   opcode == Opcode::ConstructForward || opcode == Opcode::CoerceThis ||
                   opcode == Opcode::IterOpen || opcode == Opcode::Switch;
  if (isGuarded) {
    passSite();
    call(&baseline::step);
  } else {
    code.mov(x86::edi, offset);
    call(unnotedStepOf(opcode));
  }
  code.test(x86::rax, x86::rax);
  code.jnz(dispatching);
}

Label TemplateEmitter::stepOutOfLine(const Label &done, Reg loaded) {
  return outOfLine(done, [&] {
    step();
    code.mov(x86::rax, slot(loaded));
  });
}

void TemplateEmitter::emitBarrier(x86::Gp owner, const x86::Mem &stored) {
  Label done = code.newLabel();
  code.test(x86::byte_ptr(owner, Cell::kGcStateOffset), gc_state::kWatchStores);
  code.jnz(outOfLine(done, [&] {
    code.lea(x86::rsi, stored);
    code.mov(x86::rdi, owner);
    call(&writeBarrier);
  }));
  code.bind(done);
}

} // namespace kiln::baseline

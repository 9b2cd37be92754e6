//===- Variables.cpp - Constants, the frame and variables -----------------===//

#include "jit/baseline/TemplateEmitter.h"

namespace kiln::baseline {
namespace {

/// Nothing unless the instruction loads a value that needs no cell.
std::optional<Value> constantOf(Instruction instruction) {
  switch (instruction.opcode()) {
  case Opcode::LoadUndefined:
    return Value::undefined();
  case Opcode::LoadNull:
    return Value::null();
  case Opcode::LoadEmpty:
    return Value::empty();
  case Opcode::LoadBool:
    return Value::boolean(instruction.as<insn::LoadBool>().value != 0);
  case Opcode::LoadInt:
    return Value::int32(instruction.as<insn::LoadInt>().value);
  case Opcode::LoadNumber:
    return Value::fromDouble(instruction.as<insn::LoadNumber>().value);
  default:
    return std::nullopt;
  }
}

} // namespace

bool TemplateEmitter::emitVariableAccess(Instruction instruction) {
  const auto &move = instruction.as<insn::Move>();
  if (std::optional<Value> value = constantOf(instruction)) {
    storeConstant(move.dst, *value);
    return true;
  }
  auto loadAt = [&](const Value *address) {
    code.mov(x86::rax, asmjit::imm(address));
    code.mov(x86::rax, x86::ptr(x86::rax));
  };
  auto scopeSlot = [](const x86::Gp &scope, uint32_t index) {
    return x86::qword_ptr(scope, static_cast<int32_t>(Scope::kSlotsOffset + 8 * index));
  };
  Label done;
  auto otherwise = [&] {
    done = code.newLabel();
    return stepOutOfLine(done, move.dst);
  };

  switch (instruction.opcode()) {
  case Opcode::Move:
    load(move.src);
    break;
  case Opcode::LoadString:
    loadAt(&function.unit->strings[instruction.as<insn::LoadString>().value]);
    code.test(x86::rax, x86::rax);
    code.jz(otherwise());
    break;
  case Opcode::LoadThis:
    code.mov(x86::rax, frameField(offsetof(Frame, thisValue)));
    break;
  case Opcode::CoerceThis: {
    Label slow = otherwise();
    load(move.src);
    jumpIfNotCell(x86::rax, slow);
    code.cmp(x86::byte_ptr(x86::rax), CellKind::BeforeObjects);
    code.jbe(slow);
    break;
  }
  case Opcode::LoadCallee:
    code.mov(x86::rax, frameField(offsetof(Frame, callee)));
    break;
  case Opcode::LoadCapture:
    code.mov(x86::rax, frameField(offsetof(Frame, callee)));
    code.mov(x86::rax, x86::ptr(x86::rax, static_cast<int32_t>(Function::kCapturesOffset) +
                                              8 * instruction.as<insn::LoadCapture>().index));
    break;
  case Opcode::GetScoped:
    load(move.src);
    code.mov(x86::rax, scopeSlot(x86::rax, instruction.as<insn::GetScoped>().slot));
    break;
  case Opcode::GetUnitVar:
    loadAt(&function.unit->variables[instruction.as<insn::GetUnitVar>().slot]);
    break;
  case Opcode::GetGlobal: {
    auto entry =
        static_cast<int32_t>(instruction.as<insn::GetGlobal>().cache * sizeof(PropertyCache) +
                             offsetof(PropertyCache, first));
    code.cmp(x86::byte_ptr(kCaches, entry + offsetof(CacheEntry, action)),
             CacheAction::InheritedSlot);
    code.jne(otherwise());
    code.mov(x86::rax, x86::ptr(kCaches, entry + offsetof(CacheEntry, slot)));
    code.mov(x86::rax, x86::ptr(x86::rax));
    break;
  }
  case Opcode::SetScoped: {
    const auto &set = instruction.as<insn::SetScoped>();
    code.mov(x86::rcx, slot(set.value));
    load(set.scope);
    code.mov(scopeSlot(x86::rax, set.slot), x86::rcx);
    emitBarrier(x86::rax, scopeSlot(x86::rax, set.slot));
    return true;
  }
  case Opcode::SetUnitVar:
    load(instruction.as<insn::SetUnitVar>().value);
    code.mov(x86::rcx,
             asmjit::imm(&function.unit->variables[instruction.as<insn::SetUnitVar>().slot]));
    code.mov(x86::ptr(x86::rcx), x86::rax);
    return true;
  case Opcode::CheckInitialized: {
    Reg value = instruction.as<insn::CheckInitialized>().value;
    load(value);
    code.test(x86::rax, x86::rax);
    code.jz(outOfLine(dispatching, [&] { step(); }));
    nextAccumulator = value;
    return true;
  }
  default:
    return false;
  }
  store(move.dst);
  if (done.isValid())
    code.bind(done);
  return true;
}

} // namespace kiln::baseline

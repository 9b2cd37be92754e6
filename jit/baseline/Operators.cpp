//===- Operators.cpp - Operators on integers, and equality ----------------===//

#include "jit/baseline/TemplateEmitter.h"

namespace kiln::baseline {
namespace {

using x86::CondCode;

/// In the order of Opcodes.def, from Less on.
constexpr CondCode kRelations[] = {CondCode::kL, CondCode::kLE, CondCode::kG, CondCode::kGE};

bool isRelation(Opcode opcode) { return opcode >= Opcode::Less && opcode <= Opcode::GreaterEqual; }

} // namespace

void TemplateEmitter::setBoolean(CondCode condition) {
  code.set(condition, x86::al);
  code.movzx(x86::eax, x86::al);
  code.or_(x86::eax, Value::kFalse);
}

/// The left one goes to rax. Gives the right one, which is an immediate or ecx.
asmjit::Operand TemplateEmitter::loadIntegers(const insn::Add &operands, const Label &otherwise) {
  Value right = constantIn(operands.rhs);
  if (!right.isInt32()) {
    code.mov(x86::rcx, slot(operands.rhs));
    code.cmp(x86::rcx, kIntegerTag);
    code.jb(otherwise);
  }
  load(operands.lhs);
  code.cmp(x86::rax, kIntegerTag);
  code.jb(otherwise);
  return right.isInt32() ? asmjit::Operand(asmjit::imm(right.asInt32()))
                         : asmjit::Operand(x86::ecx);
}

void TemplateEmitter::emitIntegerOperator(Opcode opcode, const insn::Add &operands,
                                          const Label &otherwise) {
  using namespace x86::Inst;
  asmjit::Operand right = loadIntegers(operands, otherwise);
  if (isRelation(opcode)) {
    code.emit(kIdCmp, x86::eax, right);
    setBoolean(kRelations[static_cast<int>(opcode) - static_cast<int>(Opcode::Less)]);
    return;
  }
  switch (opcode) {
  case Opcode::Add:
  case Opcode::Sub:
    code.emit(opcode == Opcode::Add ? kIdAdd : kIdSub, x86::eax, right);
    code.jo(otherwise);
    break;
  case Opcode::Mul:
    code.emit(kIdImul, x86::eax, right);
    code.jo(otherwise);
    // It may be negative zero.
    code.test(x86::eax, x86::eax);
    code.jz(otherwise);
    break;
  case Opcode::BitAnd:
  case Opcode::BitOr:
  case Opcode::BitXor:
    code.emit(opcode == Opcode::BitAnd  ? kIdAnd
              : opcode == Opcode::BitOr ? kIdOr
                                        : kIdXor,
              x86::eax, right);
    break;
  default:
    code.emit(opcode == Opcode::Shl   ? kIdShl
              : opcode == Opcode::Sar ? kIdSar
                                      : kIdShr,
              x86::eax,
              right.isImm() ? asmjit::Operand(asmjit::imm(constant.asInt32() & 31))
                            : asmjit::Operand(x86::cl));
    if (opcode == Opcode::Shr) {
      code.test(x86::eax, x86::eax);
      code.js(otherwise);
    }
  }
  code.or_(x86::rax, kIntegerTag);
}

void TemplateEmitter::emitEquality(Opcode opcode, const insn::Add &operands,
                                   const Label &otherwise) {
  Value right = constantIn(operands.rhs);
  if (right.isNullish() && opcode == Opcode::LooseEqual) {
    load(operands.lhs);
    code.or_(x86::rax, Value::kNull ^ Value::kUndefined);
    code.cmp(x86::rax, Value::kUndefined);
  } else if (right.isNullish() || (right.isBoolean() && opcode == Opcode::StrictEqual)) {
    load(operands.lhs);
    code.cmp(x86::rax, right.bits());
  } else if (right.isInt32()) {
    code.emit(x86::Inst::kIdCmp, x86::eax, loadIntegers(operands, otherwise));
  } else {
    // Two integers, two objects or two atoms are equal only if their bits are.
    Label byBits = code.newLabel();
    Label notIntegers = outOfLine(byBits, [&] {
      code.mov(x86::rdx, x86::rax);
      code.or_(x86::rdx, x86::rcx);
      jumpIfNotCell(x86::rdx, otherwise);
      Label notObjects = code.newLabel();
      code.cmp(x86::byte_ptr(x86::rax), CellKind::BeforeObjects);
      code.short_().jbe(notObjects);
      code.cmp(x86::byte_ptr(x86::rcx), CellKind::BeforeObjects);
      code.ja(byBits);
      code.bind(notObjects);
      constexpr auto kAtom = static_cast<uint32_t>(String::headerWith(String::kAtom));
      for (const x86::Gp &string : {x86::rax, x86::rcx}) {
        code.mov(x86::edx, x86::dword_ptr(string));
        code.and_(x86::edx, kAtom | UINT8_MAX);
        code.cmp(x86::edx, kAtom);
        code.jne(otherwise);
      }
    });
    code.mov(x86::rcx, slot(operands.rhs));
    load(operands.lhs);
    code.mov(x86::rdx, x86::rax);
    code.and_(x86::rdx, x86::rcx);
    code.cmp(x86::rdx, kIntegerTag);
    code.jb(notIntegers);
    code.bind(byBits);
    code.cmp(x86::rax, x86::rcx);
  }
  setBoolean(CondCode::kEqual);
}

bool TemplateEmitter::emitOperator(Instruction instruction) {
  Opcode opcode = instruction.opcode();
  const void *slowPath = operatorOf(opcode);
  if (slowPath == nullptr)
    return false;
  const auto &operands = instruction.as<insn::Add>();
  auto callSlowPath = [&] {
    if (opcode >= Opcode::Negate)
      callWithSite(slowPath, {operands.lhs});
    else
      callWithSite(slowPath, {operands.lhs, operands.rhs});
  };
  Label done = code.newLabel();
  switch (opcode) {
  case Opcode::LooseEqual:
  case Opcode::StrictEqual:
    emitEquality(opcode, operands, outOfLine(done, callSlowPath));
    break;
  case Opcode::TypeOfIs:
    code.mov(x86::rdi, slot(operands.lhs));
    code.mov(x86::esi, uint16_t{instruction.as<insn::TypeOfIs>().type});
    call(slowPath);
    break;
  case Opcode::Increment:
  case Opcode::Decrement:
  case Opcode::ToNumber:
  case Opcode::ToNumeric: {
    Label otherwise = outOfLine(done, callSlowPath);
    load(operands.lhs);
    code.cmp(x86::rax, kIntegerTag);
    code.jb(otherwise);
    if (opcode == Opcode::Increment || opcode == Opcode::Decrement) {
      code.add(x86::eax, opcode == Opcode::Increment ? 1 : -1);
      code.jo(otherwise);
      code.or_(x86::rax, kIntegerTag);
    }
    break;
  }
  default:
    if (opcode <= Opcode::Mul || (opcode >= Opcode::BitAnd && opcode <= Opcode::GreaterEqual))
      emitIntegerOperator(opcode, operands, outOfLine(done, callSlowPath));
    else
      callSlowPath();
  }
  code.bind(done);
  store(operands.dst);
  leavesBoolean =
      (opcode >= Opcode::LooseEqual && opcode <= Opcode::HasProperty) || opcode == Opcode::TypeOfIs;
  return true;
}

} // namespace kiln::baseline

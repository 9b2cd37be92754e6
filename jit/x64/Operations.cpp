//===- Operations.cpp - Arithmetic, conversions, loads and stores ---------===//
//
// The upper half of a register that holds a Word32 or a Bool is undefined.
//
//===----------------------------------------------------------------------===//

#include "jit/x64/FunctionEmitter.h"

namespace kiln::x64 {
namespace {

/// The form with a separate result, or kIdNone.
asmjit::InstId threeOperandForm(asmjit::InstId instruction) {
  using namespace x86::Inst;
  static constexpr std::pair<asmjit::InstId, asmjit::InstId> kVectorForms[] = {
      {kIdAddsd, kIdVaddsd}, {kIdSubsd, kIdVsubsd}, {kIdMulsd, kIdVmulsd}, {kIdDivsd, kIdVdivsd}};
  static constexpr std::pair<asmjit::InstId, asmjit::InstId> kShiftForms[] = {
      {kIdShl, kIdShlx}, {kIdShr, kIdShrx}, {kIdSar, kIdSarx}};
  const auto &features = asmjit::CpuInfo::host().features().x86();
  for (auto [plain, form] : kVectorForms)
    if (plain == instruction && features.hasAVX())
      return form;
  for (auto [plain, form] : kShiftForms)
    if (plain == instruction && features.hasBMI2())
      return form;
  return kIdNone;
}

} // namespace

using ir::Width;
using namespace x86::Inst;

x86::Gp FunctionEmitter::sized(Register reg, Rep rep) const {
  return rep == Rep::Word32 || rep == Rep::Bool ? x86::Gp(general(reg).r32()) : general(reg);
}

std::optional<int32_t> FunctionEmitter::immediateOf(const Node *value) const {
  if (!value->has(ir::traits::Floating) || value->rep == Rep::Float)
    return std::nullopt;
  int64_t bits = value->isConstant() ? value->imm : bitsOf(value);
  return bits == static_cast<int32_t>(bits) ? std::optional<int32_t>(bits) : std::nullopt;
}

/// As the second operand of an instruction.
asmjit::Operand FunctionEmitter::operandOf(const Node *value, Register scratch) {
  if (std::optional<int32_t> small = immediateOf(value))
    return asmjit::imm(*small);
  Place place = placeOf(value);
  if (place.constant != nullptr)
    return constantInMemory(bitsOf(value));
  if (place.isMemory())
    return x86::ptr(x86::rbp, place.offset,
                    value->rep == Rep::Word32 || value->rep == Rep::Bool ? 4 : 8);
  if (value->rep == Rep::Float)
    return vector(peek(value, kOtherVectorScratch));
  return sized(peek(value, scratch), value->rep);
}

void FunctionEmitter::emitBinary(asmjit::InstId instruction, bool isCommutative) {
  const Node *a = current->inputs[0];
  const Node *b = current->inputs[1];
  auto dies = [&](const Node *value) {
    return placeOf(value).isRegister() &&
           std::ranges::count(liveness.dyingAt(current), underlying(value)) != 0;
  };
  if (isCommutative && !dies(a) && dies(b))
    std::swap(a, b);
  bool isFloat = current->rep == Rep::Float;
  Place left = placeOf(a);
  Place right = placeOf(b);
  asmjit::Operand source = operandOf(b, kOtherScratch);
  Register result = define(left.reg);
  if (instruction == kIdAdd && source.isImm() && left.isRegister() && result != left.reg) {
    code.lea(sized(result, current->rep), x86::ptr(general(left.reg), *immediateOf(b)));
    return;
  }
  if (instruction == kIdAdd && left.isRegister() && right.isRegister() && result != left.reg) {
    code.lea(sized(result, current->rep), x86::ptr(general(left.reg), general(right.reg)));
    return;
  }
  if (isFloat && left.isRegister() && result != left.reg &&
      threeOperandForm(instruction) != kIdNone) {
    code.emit(threeOperandForm(instruction), vector(result), vector(left.reg), source);
    return;
  }
  Register work = result != right.reg || left == right ? result
                  : isFloat                            ? kVectorScratch
                                                       : kScratch;
  emitMove({work}, left);
  code.emit(instruction,
            isFloat ? asmjit::Operand(vector(work)) : asmjit::Operand(sized(work, current->rep)),
            source);
  emitMove({result}, {work});
}

void FunctionEmitter::emitUnary(asmjit::InstId instruction, Rep toRep, Rep fromRep) {
  Register source = use(current->inputs[0], fromRep == Rep::Float ? kVectorScratch : kScratch);
  Register result = define(source);
  auto operand = [&](Register reg, Rep rep) {
    return rep == Rep::Float ? asmjit::Operand(vector(reg)) : asmjit::Operand(sized(reg, rep));
  };
  // Without this, the conversion would wait for the register's last writer.
  if (instruction == kIdCvtsi2sd)
    code.xorps(vector(result), vector(result));
  code.emit(instruction, operand(result, toRep), operand(source, fromRep));
}

void FunctionEmitter::emitShift(asmjit::InstId instruction) {
  if (current->inputs[1]->isConstant()) {
    emitBinary(instruction, /*isCommutative=*/false);
    return;
  }
  if (asmjit::InstId form = threeOperandForm(instruction); form != kIdNone) {
    x86::Gp value = sized(peek(current->inputs[0], kScratch), current->rep);
    x86::Gp count = sized(peek(current->inputs[1], kOtherScratch), current->rep);
    code.emit(form, sized(define(), current->rep), value, count);
    return;
  }
  constexpr Register kCount = 1;
  emitMove({kScratch}, placeOf(current->inputs[0]));
  emitMove({kOtherScratch}, {kCount});
  emitMove({kCount}, placeOf(current->inputs[1]));
  code.emit(instruction, sized(kScratch, current->rep), x86::cl);
  emitMove({kCount}, {kOtherScratch});
  emitMove({define()}, {kScratch});
}

void FunctionEmitter::emitDivision(bool isSigned, bool givesRemainder) {
  constexpr Register kLow = 0;
  constexpr Register kHigh = 2;
  emitMove({kOtherScratch}, placeOf(current->inputs[1]));
  emitMove({kScratch}, placeOf(current->inputs[0]));
  emitMove({kVectorScratch}, {kLow});
  emitMove({kOtherVectorScratch}, {kHigh});
  emitMove({kLow}, {kScratch});
  if (isSigned)
    code.emit(current->rep == Rep::Word32 ? kIdCdq : kIdCqo);
  else
    code.xor_(x86::edx, x86::edx);
  code.emit(isSigned ? kIdIdiv : kIdDiv, sized(kOtherScratch, current->rep));
  emitMove({kScratch}, {givesRemainder ? kHigh : kLow});
  emitMove({kLow}, {kVectorScratch});
  emitMove({kHigh}, {kOtherVectorScratch});
  forget(kVectorScratch);
  forget(kOtherVectorScratch);
  emitMove({define()}, {kScratch});
}

void FunctionEmitter::emitFloatUnary(ir::FloatOperation operation) {
  using enum ir::FloatOperation;
  Place source = placeOf(current->inputs[0]);
  Register reg = define(source.reg);
  emitMove({reg}, source);
  x86::Xmm result = vector(reg);
  if (operation == Negate || operation == Abs) {
    code.movsd(vector(kVectorScratch),
               constantInMemory(operation == Negate ? INT64_MIN : INT64_MAX));
    code.emit(operation == Negate ? kIdXorps : kIdAndps, result, vector(kVectorScratch));
  } else if (operation == Sqrt) {
    code.sqrtsd(result, result);
  } else if (operation == ToSingle) {
    code.cvtsd2ss(result, result);
    code.cvtss2sd(result, result);
  } else {
    using Mode = x86::RoundImm;
    Mode mode = operation == Floor   ? Mode::kDown
                : operation == Ceil  ? Mode::kUp
                : operation == Trunc ? Mode::kTrunc
                                     : Mode::kNearest;
    code.roundsd(result, result, static_cast<int>(mode | Mode::kSuppress));
  }
}

void FunctionEmitter::emitCondition() {
  bool isInverted = current->is(Op::Not) && liveness.isFused(current->inputs[0]);
  const Node *test = isInverted ? current->inputs[0] : current;
  bool isPlain = !test->is(Op::Not) && !test->is(Op::And) && !test->is(Op::Or) &&
                 !(test->is(Op::Equal) && test->inputs[0]->rep == Rep::Float);
  if (isPlain) {
    x86::CondCode holds = compare(test).condition;
    code.set(isInverted ? x86::negateCond(holds) : holds, general(kScratch).r8());
    code.movzx(general(define()).r32(), general(kScratch).r8());
    return;
  }
  asmjit::Label isFalse = code.newLabel();
  asmjit::Label done = code.newLabel();
  makeRoomForResult();
  testAndJump(current, false, isFalse);
  x86::Gp result = general(define()).r32();
  code.mov(result, 1);
  code.short_().jmp(done);
  code.bind(isFalse);
  code.mov(result, 0);
  code.bind(done);
}

void FunctionEmitter::emitSelect() {
  const Node *condition = current->inputs[0];
  makeRoomForResult();
  Place ifTrue = placeOf(current->inputs[1]);
  Place ifFalse = placeOf(current->inputs[2]);
  bool comparesIntegers = liveness.isFused(condition) && condition->inputs[0]->rep != Rep::Bool &&
                          condition->inputs[0]->rep != Rep::Float;
  if (comparesIntegers && current->rep != Rep::Float) {
    x86::CondCode holds = compare(condition).condition;
    Register result = define(ifFalse.isRegister() ? ifFalse.reg : ifTrue.reg);
    if (ifTrue.reg == result) {
      std::swap(ifTrue, ifFalse);
      holds = x86::negateCond(holds);
    }
    emitMove({result}, ifFalse);
    Register other = ifTrue.isRegister() ? ifTrue.reg : kScratch;
    emitMove({other}, ifTrue);
    code.cmov(holds, general(result), general(other));
    return;
  }
  asmjit::Label isFalse = code.newLabel();
  asmjit::Label done = code.newLabel();
  jumpIf(condition, false, isFalse);
  Register result = define(ifTrue.reg);
  emitMove({result}, ifTrue);
  code.short_().jmp(done);
  code.bind(isFalse);
  emitMove({result}, ifFalse);
  code.bind(done);
}

x86::Mem FunctionEmitter::addressOf(const Node *access, bool isIndexed) {
  uint32_t size = ir::byteSize(access->width());
  auto offset = static_cast<int32_t>(access->imm);
  const Node *index = isIndexed ? access->inputs[1] : nullptr;
  if (index != nullptr && index->isConstant() && ir::Range{0, INT16_MAX}.contains(index->imm)) {
    offset += static_cast<int32_t>(index->imm * size);
    index = nullptr;
  }
  if (std::optional<int32_t> absolute = immediateOf(access->inputs[0]);
      absolute && index == nullptr)
    return x86::ptr_abs(int64_t{*absolute} + offset, size);
  x86::Gp base = general(use(access->inputs[0], kOtherScratch));
  if (index == nullptr)
    return x86::ptr(base, offset, size);
  x86::Mem address =
      x86::ptr(base, general(use(index, kScratch)), std::countr_zero(size), offset, size);
  if (address.indexId() != kScratch || access->is(Op::Load))
    return address;
  // A store needs that register for its value.
  code.lea(general(kOtherScratch), address);
  return x86::ptr(general(kOtherScratch), 0, size);
}

void FunctionEmitter::emitLoad() {
  Width width = current->width();
  x86::Mem address = addressOf(current, current->inputs.size() == 2);
  Register result = define();
  if (width == Width::F64) {
    code.movsd(vector(result), address);
  } else if (width == Width::F32) {
    code.movss(vector(result), address);
    code.cvtss2sd(vector(result), vector(result));
  } else if (address.size() == 8) {
    code.mov(general(result), address);
  } else if (ir::rangeOf(width).min < 0) {
    code.emit(address.size() == 4 ? kIdMovsxd : kIdMovsx, general(result), address);
  } else {
    code.emit(address.size() == 4 ? kIdMov : kIdMovzx, general(result).r32(), address);
  }
}

void FunctionEmitter::emitStore() {
  const Node *value = current->inputs.back();
  x86::Mem address = addressOf(current, current->inputs.size() == 3);
  if (current->width() == Width::F64) {
    code.movsd(address, vector(peek(value, kVectorScratch)));
  } else if (current->width() == Width::F32) {
    code.cvtsd2ss(vector(kVectorScratch), vector(peek(value, kVectorScratch)));
    code.movss(address, vector(kVectorScratch));
  } else if (std::optional<int32_t> small = immediateOf(value); small && address.size() >= 4) {
    code.mov(address, *small);
  } else {
    x86::Gp source = general(peek(value, kScratch));
    const x86::Gp kParts[] = {source.r8(), source.r16(), source.r32(), source};
    code.mov(address, kParts[std::countr_zero(address.size())]);
  }
}

void FunctionEmitter::emitNode(const Node *node) {
  bool isFloat = node->rep == Rep::Float;
  const Node *first = node->inputs.empty() ? nullptr : node->inputs[0];
  switch (node->op) {
  case Op::Add:
    return emitBinary(isFloat ? kIdAddsd : kIdAdd, /*isCommutative=*/true);
  case Op::Sub:
    return emitBinary(isFloat ? kIdSubsd : kIdSub, /*isCommutative=*/false);
  case Op::Mul:
    return emitBinary(isFloat ? kIdMulsd : kIdImul, /*isCommutative=*/true);
  case Op::FloatDiv:
    return emitBinary(kIdDivsd, /*isCommutative=*/false);
  case Op::Div:
  case Op::Rem:
  case Op::UnsignedDiv:
  case Op::UnsignedRem:
    return emitDivision(node->is(Op::Div) || node->is(Op::Rem),
                        node->is(Op::Rem) || node->is(Op::UnsignedRem));
  case Op::And:
  case Op::Or:
    return node->rep == Rep::Bool
               ? emitCondition()
               : emitBinary(node->is(Op::And) ? kIdAnd : kIdOr, /*isCommutative=*/true);
  case Op::Xor:
    return emitBinary(kIdXor, /*isCommutative=*/true);
  case Op::Shl:
    return emitShift(kIdShl);
  case Op::Shr:
    return emitShift(kIdShr);
  case Op::Sar:
    return emitShift(kIdSar);
  case Op::LeadingZeros:
    // The highest bit of 2x + 1 is defined for zero too.
    code.mov(general(kScratch).r32(), general(peek(first, kScratch)).r32());
    code.lea(general(kScratch), x86::ptr(general(kScratch), general(kScratch), 0, 1));
    code.bsr(general(kScratch), general(kScratch));
    code.neg(general(kScratch));
    code.lea(general(define()).r32(), x86::ptr(general(kScratch), 32));
    return;
  case Op::TrailingZeros:
    // Older processors run it as bsf, which differs only for zero.
    return emitUnary(kIdTzcnt, Rep::Int, Rep::Int);
  case Op::ScanBytes:
    return emitScanBytes();
  case Op::ByteSwap: {
    Place source = placeOf(first);
    Register result = define(source.reg);
    emitMove({result}, source);
    code.bswap(general(result));
    return;
  }
  case Op::IntAbs: {
    x86::Gp source = general(peek(first, kOtherScratch));
    code.mov(general(kScratch), source);
    code.neg(general(kScratch));
    code.cmovs(general(kScratch), source);
    return emitMove({define()}, {kScratch});
  }
  case Op::Not:
  case Op::Equal:
  case Op::Less:
  case Op::LessEqual:
  case Op::Below:
  case Op::MulOverflows:
    return emitCondition();
  case Op::FloatUnary:
    return emitFloatUnary(static_cast<ir::FloatOperation>(node->aux));

  case Op::SignExtend:
    return emitUnary(kIdMovsxd, Rep::Int, Rep::Word32);
  case Op::ZeroExtend:
    return emitUnary(kIdMov, Rep::Word32, Rep::Word32);
  case Op::FloatBits:
  case Op::FloatFromBits: {
    Place source = placeOf(first);
    return emitMove({define(source.reg)}, source);
  }
  case Op::IntToFloat:
    return emitUnary(kIdCvtsi2sd, Rep::Float, Rep::Int);
  case Op::FloatToInt:
    return emitUnary(kIdCvttsd2si, Rep::Int, Rep::Float);
  case Op::Select:
    return emitSelect();
  case Op::Load:
    return emitLoad();
  case Op::Store:
    return emitStore();
  case Op::Scratch:
    code.lea(general(define()), x86::ptr(x86::rsp, static_cast<int32_t>(8 * outgoingWords)));
    return;
  case Op::StackPointer:
    code.mov(general(define()), x86::rsp);
    return;
  case Op::Call:
    return emitCall(node);
  default:
    return emitControl(node);
  }
}

} // namespace kiln::x64

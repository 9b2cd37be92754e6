//===- Frames.cpp - How baseline code is entered and left -----------------===//

#include "frontend/bytecode/Walk.h"
#include "jit/baseline/TemplateEmitter.h"
#include "jit/baseline/Upcalls.h"
#include "jit/code/CodeMemory.h"
#include "jit/code/PerfMap.h"
#include "jit/code/SharedWords.h"

namespace kiln {

std::unique_ptr<BaselineCode> BaselineCode::compile(const Code &code,
                                                    std::span<const AccessHint> hints) {
  auto result = std::make_unique<BaselineCode>(code);
  asmjit::CodeHolder holder;
  holder.init(asmjit::Environment::host());
  baseline::TemplateEmitter(code, hints, *result, holder).run();
  std::span<const uint8_t> placed = placeCode(holder);
  if (placed.empty())
    return nullptr;
  result->start = placed.data();
  if (kilnRuntime.options.perfMap)
    addToPerfMap(placed.data(), placed.data() + placed.size(),
                 "js." + code.unit->image.utf8(code.record->displayName) + ".baseline");
  return result;
}

namespace baseline {
namespace {

constexpr x86::Gp kSavedRegisters[] = {kRegisters, kCaches, kProfile, kIntegerTag};
/// More registers than this are cleared in a loop.
constexpr uint32_t kMaxUnrolledRegisters = 32;

alignas(16) constexpr Value kTwoUndefined[] = {Value::undefined(), Value::undefined()};

} // namespace

TemplateEmitter::TemplateEmitter(const Code &function, std::span<const AccessHint> hints,
                                 BaselineCode &result, asmjit::CodeHolder &holder)
    : function(function), hints(hints), result(result), code(&holder),
      hotSection(holder.textSection()), blockLabels(result.profile.blocks.size()),
      throwing(code.newLabel()), dispatching(code.newLabel()), leaving(code.newLabel()) {
  holder.newSection(&coldSection, "cold");
  std::ranges::generate(blockLabels, [&] { return code.newLabel(); });
}

void TemplateEmitter::run() {
  emitPrologue();
  const Profile &profile = result.profile;
  uint32_t block = 0;
  uint32_t cursor = profile.blocks[0].firstSite;
  forEachInstruction(function.unit->image, *function.record, [&](uint32_t at, Instruction next) {
    offset = at;
    site = profile.nextSite(cursor, offset);
    accumulator = std::exchange(nextAccumulator, kNone);
    holdsBoolean = std::exchange(leavesBoolean, false);
    constantRegister = std::exchange(nextConstantRegister, kNone);
    for (; block < profile.blocks.size() && profile.blocks[block].start == offset; ++block)
      emitCountdown(block);
    emitInstruction(next);
  });
  emitExits();
}

void TemplateEmitter::saveRegisters() {
  code.push(x86::rbp);
  code.mov(x86::rbp, x86::rsp);
  for (const x86::Gp &reg : kSavedRegisters)
    code.push(reg);
  code.mov(kCaches, asmjit::imm(function.caches));
  code.mov(kProfile, asmjit::imm(result.profile.words.data()));
  code.mov(kIntegerTag, Value::kInt32Tag);
}

void TemplateEmitter::emitPrologue() {
  const FunctionRecord &record = *function.record;
  auto frameSize = static_cast<int32_t>(Frame::byteSize(function));
  // The interpreter switches realms, and throws for the other two.
  Label refused = code.newLabel();
  code.lea(x86::rax, x86::ptr(x86::rsp, -frameSize));
  code.cmp(x86::rax, global(&kilnRuntime.stackLimit));
  code.jb(refused);
  code.cmp(global(&kilnRuntime.realm), asmjit::imm(&kilnRuntime.mainRealm));
  code.jne(refused);
  if (record.isClassConstructor()) {
    code.cmp(x86::r9, Value::kUndefined);
    code.je(refused);
  }
  code.section(coldSection);
  code.bind(refused);
  code.jmp(asmjit::imm(&interpret));
  code.section(hotSection);

  saveRegisters();
  code.sub(x86::rsp, frameSize);
  code.lea(kRegisters, x86::ptr(x86::rsp, sizeof(Frame)));
  code.mov(x86::rax, global(&kilnRuntime.topFrame));
  code.mov(frameField(offsetof(Frame, parent)), x86::rax);
  code.mov(x86::rax, asmjit::imm(&function));
  code.mov(frameField(offsetof(Frame, code)), x86::rax);
  code.mov(frameField(offsetof(Frame, callee)), x86::rsi);
  code.mov(frameField(offsetof(Frame, thisValue)), x86::rdx);
  code.mov(frameField(offsetof(Frame, newTarget)), x86::r9);
  code.mov(frameField(offsetof(Frame, args)), x86::rcx);
  code.mov(frameField(offsetof(Frame, count)), x86::r8);
  code.mov(x86::rax, asmjit::imm(function.bytecode));
  code.mov(frameField(offsetof(Frame, pc)), x86::rax);
  code.mov(global(&kilnRuntime.topFrame), x86::rsp);

  code.movaps(x86::xmm0, x86::ptr_abs(reinterpret_cast<uint64_t>(kTwoUndefined)));
  if (record.registerCount <= kMaxUnrolledRegisters) {
    for (int32_t reg = 0; reg < record.registerCount; reg += 2)
      code.movaps(x86::ptr(kRegisters, 8 * reg), x86::xmm0);
  } else {
    Label clearing = code.newLabel();
    code.mov(x86::eax, frameSize - sizeof(Frame));
    code.bind(clearing);
    code.movaps(x86::ptr(kRegisters, x86::rax, 0, -16), x86::xmm0);
    code.sub(x86::eax, 16);
    code.jnz(clearing);
  }
  for (Reg reg = 0; reg < record.parameterCount; ++reg) {
    code.cmp(x86::r8d, reg);
    code.jbe(blockLabels[0]);
    code.mov(x86::rax, x86::ptr(x86::rcx, 8 * reg));
    code.mov(slot(reg), x86::rax);
  }
}

void TemplateEmitter::emitExits() {
  result.returnOffset = code.offset();
  code.mov(x86::rax, global(&kilnSecondResult));
  code.bind(leaving);
  code.mov(x86::rcx, frameField(offsetof(Frame, parent)));
  code.mov(global(&kilnRuntime.topFrame), x86::rcx);
  int32_t position = 0;
  for (const x86::Gp &reg : kSavedRegisters)
    code.mov(reg, x86::ptr(x86::rbp, position -= 8));
  code.leave();
  code.ret();

  code.bind(throwing);
  call(&unwind);
  code.bind(dispatching);
  code.jmp(x86::rax);

  result.resumeOffset = code.offset();
  saveRegisters();
  code.mov(kRegisters, x86::rdi);
  code.jmp(x86::rsi);
}

void TemplateEmitter::emitCountdown(uint32_t block) {
  accumulator = constantRegister = kNone;
  result.blockOffsets.push_back(code.offset());
  code.bind(blockLabels[block]);
  Label done = code.newLabel();
  code.sub(x86::dword_ptr(kProfile, static_cast<int32_t>(4 * block)), 1);
  code.js(outOfLine(done, [&] {
    code.mov(x86::edi, block);
    call(&visitBlock);
    code.test(x86::rax, x86::rax);
    code.jnz(dispatching);
  }));
  code.bind(done);
}

void TemplateEmitter::emitInstruction(Instruction instruction) {
  if (!emitVariableAccess(instruction) && !emitAccess(instruction) && !emitJump(instruction) &&
      !emitOperator(instruction))
    step();
}

} // namespace baseline
} // namespace kiln

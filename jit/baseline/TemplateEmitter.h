//===- TemplateEmitter.h - The baseline tier's code for each instruction --===//
//
// Only the commonest cases have code in place. The others lie in a section of their own,
// and call SlowPaths.h. The methods are spread over files as the headings below say.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "jit/baseline/BaselineCode.h"
#include "jit/baseline/SlowPaths.h"

#include <asmjit/x86.h>

namespace kiln::baseline {

namespace x86 = asmjit::x86;
using asmjit::Label;

// These four are callee-saved, and keep their values throughout.
inline constexpr x86::Gp kRegisters = x86::rbx;
inline constexpr x86::Gp kCaches = x86::r12;
inline constexpr x86::Gp kProfile = x86::r13;
inline constexpr x86::Gp kIntegerTag = x86::r14;

class TemplateEmitter {
public:
  TemplateEmitter(const Code &function, std::span<const AccessHint> hints, BaselineCode &result,
                  asmjit::CodeHolder &holder);

  /// Fills in the result's offsets.
  void run();

private:
  // Frames.cpp
  void saveRegisters();
  void emitPrologue();
  void emitExits();
  void emitCountdown(uint32_t block);
  void emitInstruction(Instruction instruction);
  Label labelAt(uint32_t target) const { return blockLabels[result.profile.blockAt(target)]; }

  // Templates.cpp
  static x86::Mem slot(Reg reg) { return x86::qword_ptr(kRegisters, 8 * reg); }
  static x86::Mem frameField(size_t field) {
    return x86::qword_ptr(kRegisters, static_cast<int32_t>(field - sizeof(Frame)));
  }
  static x86::Mem global(const void *address) {
    return x86::ptr_abs(reinterpret_cast<uint64_t>(address), 8);
  }
  /// Into rax.
  void load(Reg reg);
  /// From rax.
  void store(Reg reg);
  void storeConstant(Reg reg, Value value);
  /// Empty unless the instruction before has loaded one into the register.
  Value constantIn(Reg reg) const { return reg == constantRegister ? constant : Value::empty(); }
  void jumpIfNotCell(const x86::Gp &value, const Label &target);
  /// Emits through `build` out of line, and gives the label of that. It ends by going to `done`.
  template <typename Build> Label outOfLine(const Label &done, Build &&build) {
    Label start = code.newLabel();
    code.section(coldSection);
    code.bind(start);
    build();
    code.jmp(done);
    code.section(hotSection);
    return start;
  }
  template <typename Function> void call(Function *function) { code.call(asmjit::imm(function)); }
  void passSite();
  /// Calls with the site and the registers, and leaves if that throws.
  void callWithSite(const void *function, std::initializer_list<Reg> operands);
  void step();
  /// Goes on at `done` with register `loaded` in rax.
  Label stepOutOfLine(const Label &done, Reg loaded);
  void emitBarrier(x86::Gp owner, const x86::Mem &stored);

  // Variables.cpp
  bool emitVariableAccess(Instruction instruction);

  // Operators.cpp
  bool emitOperator(Instruction instruction);
  asmjit::Operand loadIntegers(const insn::Add &operands, const Label &otherwise);
  void emitIntegerOperator(Opcode opcode, const insn::Add &operands, const Label &otherwise);
  void emitEquality(Opcode opcode, const insn::Add &operands, const Label &otherwise);
  void setBoolean(x86::CondCode condition);

  // Jumps.cpp
  bool emitJump(Instruction instruction);
  void jumpOnTruth(Reg value, const Label &ifTrue, const Label &ifFalse, bool fallsToTrue);
  void emitSwitch(const insn::Switch &instruction);
  void emitIterationStep(const insn::IterStep &instruction);

  // Accesses.cpp
  bool emitAccess(Instruction instruction);
  void findOwnSlot(Reg object, uint32_t cache, const Label &otherwise);
  void loadByFirstEntry(Reg object, uint32_t cache, const Label &otherwise);
  void getNamed(const insn::GetNamed &instruction);
  void setNamed(const insn::SetNamed &instruction);
  void findElement(Reg array, Reg index, const Label &otherwise);
  void getKeyed(const insn::GetKeyed &instruction);
  void setKeyed(const insn::SetKeyed &instruction);
  void emitCall(Reg destination, Reg callee, std::optional<Reg> receiver, RegRange arguments);

  const Code &function;
  std::span<const AccessHint> hints;
  BaselineCode &result;
  x86::Assembler code;
  asmjit::Section *hotSection;
  asmjit::Section *coldSection = nullptr;
  std::vector<Label> blockLabels;
  /// These go to the handler of the pending exception, to the address in rax, and return rax.
  Label throwing;
  Label dispatching;
  Label leaving;

  uint32_t offset = 0;
  /// Null if the instruction has none.
  const SiteFeedback *site = nullptr;
  /// What the instruction before has left, and what this one leaves.
  uint32_t accumulator = kNone;
  uint32_t nextAccumulator = kNone;
  bool holdsBoolean = false;
  bool leavesBoolean = false;
  uint32_t constantRegister = kNone;
  uint32_t nextConstantRegister = kNone;
  Value constant = Value::empty();
};

} // namespace kiln::baseline

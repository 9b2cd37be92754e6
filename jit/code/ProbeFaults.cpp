//===- ProbeFaults.cpp - Finishes a probe of a value that is no cell ------===//
//
// As an address, a value that is no cell lies in the first page or past all that a process can
// map. The back ends read a header with only a few instructions (see codegen/lower/Probes.cpp),
// and this does their work as if it were zero.
//
//===----------------------------------------------------------------------===//

#include "jit/code/ProbeFaults.h"

#include "codegen/lower/Lower.h"
#include "codegen/tables/BuiltProgram.h"
#include "jit/code/CodeMemory.h"
#include "runtime/core/value/Value.h"
#include "runtime/system/Faults.h"

extern "C" {
// The linker defines them, unless the program has no machine code.
[[gnu::weak]] extern const uint8_t kilnBuiltStart[] asm("__start_" KILN_CODE_SECTION);
[[gnu::weak]] extern const uint8_t kilnBuiltEnd[] asm("__stop_" KILN_CODE_SECTION);
}

namespace kiln {
namespace {

/// By their encoding.
constexpr int kContextRegisters[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                     REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                     REG_R12, REG_R13, REG_R14, REG_R15};

/// Of the ModRM byte and what it announces.
size_t sizeOfOperand(const uint8_t *operand) {
  int mode = operand[0] >> 6;
  bool hasScale = (operand[0] & 7) == 4;
  bool hasNoBase = mode == 0 && (operand[hasScale ? 1 : 0] & 7) == 5;
  return 1 + (hasScale ? 1 : 0) + (mode == 1 ? 1 : mode == 2 || hasNoBase ? 4 : 0);
}

bool finishProbe(const siginfo_t &fault, ucontext_t &context) {
  greg_t *registers = context.uc_mcontext.gregs;
  const auto *next = std::bit_cast<const uint8_t *>(registers[REG_RIP]);
  // The kernel gives the address 0 for one that the processor cannot represent.
  auto address = reinterpret_cast<uintptr_t>(fault.si_addr);
  if ((address >= ir::kLowestCell && address < Value::kDoubleOffset) ||
      !(isInCodeMemory(next) || (next >= kilnBuiltStart && next < kilnBuiltEnd)))
    return false;

  enum : uint8_t { Load = 0x8B, Escape = 0x0F, LoadByte = 0xB6, Compare = 7 };
  enum : uint8_t { ByteWithByte = 0x80, WordWithWord = 0x81, WordWithByte = 0x83 };
  uint8_t prefix = (*next & 0xF0) == 0x40 ? *next++ : 0;
  uint8_t opcode = *next++;
  bool loads = opcode == Load || (opcode == Escape && *next++ == LoadByte);
  int field = *next >> 3 & 7;
  next += sizeOfOperand(next);
  if (loads) {
    registers[kContextRegisters[field + ((prefix & 4) << 1)]] = 0;
  } else if (field == Compare &&
             (opcode == ByteWithByte || opcode == WordWithWord || opcode == WordWithByte)) {
    // Zero is less than any kind, and unequal to any layout.
    constexpr greg_t kCarryAndSign = 0x81;
    constexpr greg_t kZeroAndOverflow = 0x840;
    registers[REG_EFL] = (registers[REG_EFL] | kCarryAndSign) & ~kZeroAndOverflow;
    next += opcode == WordWithWord ? 4 : 1;
  } else {
    return false;
  }
  registers[REG_RIP] = std::bit_cast<greg_t>(next);
  return true;
}

} // namespace

void finishFaultingProbes() { repairFaultsWith(finishProbe); }

} // namespace kiln

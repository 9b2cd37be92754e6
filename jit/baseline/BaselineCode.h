//===- BaselineCode.h - A function's code in the baseline tier ------------===//
//
// It keeps the interpreter's frame and inline caches, with every register in memory
// between instructions. So a frame can move between the two at the start of any block.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "jit/feedback/Profile.h"

namespace kiln {

/// What the interpreter has met at a named access. It only chooses among codes that are all right.
enum class AccessHint : uint8_t {
  /// It has not run, or no one case is worth code of its own.
  None,
  InlineSlot,
  OutOfLineSlot,
  InheritedSlot,
  ArrayLength,
  StringLength,
  StringMethod,
};

inline std::optional<uint32_t> namedAccessCacheOf(Instruction instruction) {
  if (instruction.is<insn::GetNamed>())
    return uint32_t{instruction.as<insn::GetNamed>().cache};
  if (instruction.is<insn::SetNamed>() || instruction.is<insn::DefineNamed>())
    return uint32_t{instruction.as<insn::SetNamed>().cache};
  return std::nullopt;
}

struct BaselineCode {
  /// One for each cache of the function.
  static std::vector<AccessHint> hintsFor(const Code &code);
  /// Any thread may compile. The function has its caches. Null if the system gives no executable
  /// memory.
  static std::unique_ptr<BaselineCode> compile(const Code &code, std::span<const AccessHint> hints);

  explicit BaselineCode(const Code &code) : profile(code.unit->image, *code.record) {}
  ~BaselineCode();

  Entry entry() const { return reinterpret_cast<Entry>(const_cast<uint8_t *>(start)); }
  /// Runs the innermost frame from `address`, which is one of those below, and pops it.
  Result<Value> resume(Frame &frame, const void *address) const {
    using Resume = Result<Value> (*)(Value *registers, const void *address);
    return reinterpret_cast<Resume>(const_cast<uint8_t *>(start + resumeOffset))(frame.registers(),
                                                                                 address);
  }
  const void *addressOfBlock(uint32_t block) const { return start + blockOffsets[block]; }
  /// Where to go so that the function gives `result`.
  const void *addressOfReturn(Result<Value> result) const;
  /// Where to go for the pending exception, which the instruction at the frame's pc has thrown.
  const void *addressOfHandler(Frame &frame) const;
  /// Runs the rest of the frame's block one instruction at a time, and gives where to go on.
  const void *sample(Runtime &rt, Frame &frame);

  Profile profile;
  const uint8_t *start = nullptr;
  uint32_t resumeOffset = 0;
  uint32_t returnOffset = 0;
  std::vector<uint32_t> blockOffsets;
};

} // namespace kiln

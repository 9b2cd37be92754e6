//===- ExitFormat.h - How compiled code describes its exits ---------------===//
//
// An exit template is a run of 32-bit words that says how to rebuild the
// interpreter's frames from the exit's operands, wherever a back end put those:
//
//   template = frameCount frame...                    (outermost first)
//   frame    = unit function offset slotCount (FrameSlot value)...
//   value    = ExitValue payload
//
// The last frame runs the instruction at its offset. In the others, that instruction
// waits for the result of the next frame.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/facts/ExitReason.h"

namespace kiln {

/// Operand 0 of an exit. Checks that share an exit differ in it.
struct ExitCause {
  uint32_t site;
  ExitReason reason;

  int64_t encode() const { return int64_t{site} << 8 | static_cast<int64_t>(reason); }
  static ExitCause decode(uint64_t bits) {
    return {static_cast<uint32_t>(bits >> 8), static_cast<ExitReason>(bits & 0xFF)};
  }
};

/// What an instruction has left to do once the call that it awaits returns, and with what operands.
enum class Completion : uint8_t {
  /// Takes the result as its own.
  Call,
  /// (instance): the result, unless the call returns an object.
  Construct,
  /// (undefined): the call has given the iterator of an IterOpen.
  OpenIterator,
  /// (next): it has given the result object of an IterStep.
  StepIterator,
  /// (generator, next): it was the body of a generator, for an IterStep.
  StepGenerator,
  /// (generator): the same, for a call of its `next`.
  ResumeGenerator,
  /// (target, key): it was the trap of a proxy.
  GetTrap,
  HasTrap,
  /// (target, key, value, proxy), where the proxy is undefined unless a refusal is an error.
  SetTrap,
};

struct FrameSlot {
  enum class Kind : uint8_t {
    Register,
    Callee,
    This,
    NewTarget,
    /// The next argument of an inlined call.
    Argument,
    /// The arguments of the outermost frame, as they were passed.
    ArgumentPointer,
    ArgumentCount,
    /// The next operand of the Completion that is in place of `reg`.
    Pending,
    /// The interpreter's own frame, which a loop entry writes back to.
    LiveFrame,
  };
  Kind kind;
  uint16_t reg = 0;

  uint32_t encode() const { return uint32_t{reg} << 8 | static_cast<uint32_t>(kind); }
  static FrameSlot decode(uint32_t word) {
    return {static_cast<Kind>(word & 0xFF), static_cast<uint16_t>(word >> 8)};
  }
};

enum class ExitValue : uint32_t {
  /// The payload of these seven is the index of an operand. Word is taken as it is.
  Word,
  Integer,
  Int32,
  Uint32,
  Float,
  Bool,
  /// The string of one code point, or undefined for -1.
  CharString,
  /// Two operands: an integer, and whether it is negative zero.
  SignedInteger,
  /// The low and high halves.
  Constant,
  /// An entry of the value table.
  StaticValue,
  /// An entry of the cell table.
  StaticHeader,
  /// unit function: the address of a Code.
  Code,
  /// count value...: a cell made of these words.
  Cell,
  /// count value...: an array of these elements.
  Array,
  /// count value...: the arguments object of a callee and its arguments.
  Arguments,
  /// The same, with the address and the count of the arguments in their place.
  ArgumentsInMemory,
  /// The position of an earlier object of this template, in order of completion.
  SameObject,
};

/// Where an operand is when the exit calls the deoptimizer.
struct OperandLocation {
  enum class Kind : uint8_t {
    /// `reg` is a DWARF register number.
    Register,
    /// In memory, at `reg` + `value`.
    Indirect,
    /// `reg` + `value` itself.
    Direct,
    SmallConstant,
    /// `value` is the position of its two halves among the template words.
    LargeConstant,
  };
  Kind kind;
  uint8_t reg;
  uint16_t size;
  int32_t value;
};

} // namespace kiln

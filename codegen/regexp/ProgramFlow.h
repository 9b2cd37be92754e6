//===- ProgramFlow.h - What lies around each instruction of a program -----===//
#pragma once

#include "runtime/regexp/Program.h"

#include <vector>

namespace kiln::regexp {

/// The end is that of the match, or of the lookaround that the instruction is in.
struct InstructionFlow {
  /// The code units that any way to the end needs ahead.
  int32_t minLength = 0;
  /// Some way leads to the end, whatever the subject.
  bool cannotFail = false;
  /// It may leave another way to try.
  bool isChoice = false;
  bool isInLoop = false;
  bool startsLoop = false;
  /// Of the loops that it starts.
  bool loopHasChoices = false;
  bool loopSetsGroups = false;
};

/// `possible` is what the subject can hold.
std::vector<InstructionFlow> analyzeFlow(const Program &program, const Filter &possible);

/// The registers that an instruction sets and that backtracking must restore, as a range.
std::pair<int32_t, int32_t> restoredRegisters(const Instruction &instruction);

} // namespace kiln::regexp

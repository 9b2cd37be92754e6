//===- LiveFacts.h - Turns profiles into Facts ----------------------------===//
#pragma once

#include "analysis/facts/Facts.h"
#include "jit/feedback/Profile.h"

#include <functional>

namespace kiln {

struct LiveProgram {
  /// The position of a function's unit among the ProgramImages.
  std::function<uint32_t(const Unit &)> unitIndex;
  /// Null if it has none.
  std::function<const Profile *(const Code &)> profileOf;
};

/// What earlier compilations of a function have taught.
struct Caution {
  /// Instructions that have not run are compiled too, in place of an exit.
  bool coversAll = false;
  bool distrustsBuiltins = false;
  bool predictsNothing = false;
};

/// Variant 0 is that of `root`; the others are the functions that it might inline. The result
/// refers to nothing on the heap, so another thread may read it.
Facts collectFacts(Runtime &rt, const LiveProgram &program, Code &root, Caution caution);

/// The string that a GetGlobal or a GetNamed names.
inline uint32_t nameReadBy(Instruction instruction) {
  return instruction.is<insn::GetGlobal>() ? instruction.as<insn::GetGlobal>().name
                                           : instruction.as<insn::GetNamed>().name;
}

/// What a variant's callers know of its receiver. A general variant has no class.
struct VariantContext {
  ClassRef objectClass = kNone;
  uint32_t keyCount = 0;
  bool constructs = false;
};

struct ProgramFacts {
  Facts facts;
  /// By VariantId.
  std::vector<VariantContext> contexts;
  /// By ClassRef. gc-safe: writing a profile allocates nothing on the heap.
  std::vector<const Object *> prototypes;
};

/// The same for many functions at once, with only what has run.
ProgramFacts collectProgramFacts(Runtime &rt, const LiveProgram &program,
                                 std::span<const std::pair<Code *, Caution>> roots);

} // namespace kiln

//===- Matcher.h - Runs a compiled regular expression ---------------------===//
#pragma once

#include "runtime/regexp/Program.h"

namespace kiln::regexp {

enum class Outcome : uint8_t { Failed, Matched, OutOfMemory };

/// The stack of choices and of register values to restore. One serves all matches.
class BacktrackStack {
public:
  struct Entry {
    /// The instruction that made it, or for a Split the one to go on at; negative to restore the
    /// register `~pc` to `value`.
    int32_t pc;
    int32_t value;
    /// For a run: the position that it may not pass.
    int32_t limit;
  };

  /// False if it may not grow.
  bool enlarge();
  /// Gives the entry in the place of `top`, or null if the stack may not grow.
  Entry *grow(Entry *top);
  /// Frees the memory that an unusual match has taken.
  void trim();

  Entry *first = nullptr;
  Entry *end = nullptr;
};

/// Finds the first match at or after `start`, or only at `start` if `isSticky`. With the flag `u`
/// or `v`, `start` does not split a pair. `registers` has room for Program::registerCount values,
/// and then holds the bounds of the groups.
template <typename Char>
Outcome search(const Program &program, std::span<const Char> subject, uint32_t start, bool isSticky,
               int32_t *registers, BacktrackStack &stack);

} // namespace kiln::regexp

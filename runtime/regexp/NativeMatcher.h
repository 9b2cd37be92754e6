//===- NativeMatcher.h - A regular expression as machine code -------------===//
#pragma once

#include "runtime/regexp/Matcher.h"

#include <string_view>

namespace kiln::regexp {

/// Machine code serves one kind of subject, and one kind of search.
struct MatcherKind {
  int32_t unitSize() const { return isWide ? 2 : 1; }

  bool isWide;
  bool isSticky;
};

/// So many bytes on either side of the subject must be readable.
inline constexpr size_t kMatcherMargin = 32;
inline constexpr size_t kTableAlignment = 16;

struct NativeMatcher {
  /// As `search`, from the address `from`, which does not split a pair. It never grows the stack,
  /// but gives Outcome::OutOfMemory.
  using Function = Outcome(const void *begin, const void *end, const void *from,
                           const uint8_t *tables, int32_t *registers, BacktrackStack *stack);

  /// Null if there is none.
  Function *function = nullptr;
  const uint8_t *tables = nullptr;
};

/// Where the runtime gets machine code from.
class MatcherSource {
public:
  virtual ~MatcherSource() = default;

  /// What the build made of a literal, if anything.
  virtual NativeMatcher findBuilt(std::u16string_view source, uint8_t flags, bool isWide) = 0;
  /// It has no function if the program is too large, or the system gives no executable memory.
  virtual NativeMatcher compile(const Program &program, MatcherKind kind,
                                std::string_view name) = 0;
  /// For what `compile` gave.
  virtual void release(NativeMatcher matcher) = 0;
};

} // namespace kiln::regexp

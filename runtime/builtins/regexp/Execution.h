//===- Execution.h - Finds the matches of a regular expression ------------===//
#pragma once

#include "runtime/builtins/regexp/RegExp.h"
#include "runtime/core/gc/Collector.h"
#include "runtime/core/string/StringBuilder.h"

namespace kiln {

/// Whether machine code may read around some text. The heap is one mapping, with tables after its
/// end.
inline bool hasMargins(Runtime &rt, const void *begin, const void *end) {
  const char *before = static_cast<const char *>(begin) - regexp::kMatcherMargin;
  return rt.heap.collector->contains(reinterpret_cast<const Cell *>(before)) ||
         (staysInPage(before, regexp::kMatcherMargin + 1) &&
          staysInPage(static_cast<const char *>(end) - 1, regexp::kMatcherMargin + 1));
}

/// Gives Outcome::OutOfMemory also if there is no machine code that can read the subject.
template <typename Char>
[[gnu::always_inline]] inline regexp::Outcome
runNative(Runtime &rt, RegExpData *data, std::span<const Char> subject, uint32_t start) {
  regexp::NativeMatcher native = data->tiers[sizeof(Char) - 1].native;
  const Char *begin = subject.data();
  if (native.function == nullptr || !hasMargins(rt, begin, begin + subject.size())) [[unlikely]]
    return regexp::Outcome::OutOfMemory;
  return native.function(begin, begin + subject.size(), begin + start, native.tables,
                         regExpState->registers.data(), &regExpState->stack);
}

/// For UTF-16, and for whenever runNative has no answer. Gives whether there is a match.
Result<bool> searchAnyhow(Runtime &rt, RegExpData *data, String *subject, uint32_t start);

/// Matches in the flat `subject` at or after `start`, which may be past its end; only there if the
/// pattern is sticky. Sets `groups`, to nothing if there is no match.
[[gnu::always_inline]] inline Result<void> findMatch(Runtime &rt, RegExpData *data, String *subject,
                                                     uint64_t start, Groups &groups) {
  groups = {};
  if (start > subject->length)
    return {};
  regexp::Outcome outcome = regexp::Outcome::OutOfMemory;
  if (!subject->isTwoByte())
    outcome = runNative(rt, data, std::span(subject->latin1Chars(), subject->length), start);
  bool hasMatched = outcome == regexp::Outcome::Matched;
  if (outcome == regexp::Outcome::OutOfMemory)
    hasMatched = TRY(searchAnyhow(rt, data, subject, start));
  RegExpState &state = *regExpState;
  state.holdsLastMatch = hasMatched;
  if (!hasMatched)
    return {};
  groups.bounds = state.registers.data();
  state.roots.lastData = data;
  state.roots.lastSubject = state.roots.input = subject;
  state.lastStart = groups.start();
  return {};
}

/// RegExpBuiltinExec, as far as setting `lastIndex`.
[[gnu::always_inline]] inline Result<void> stepMatch(Runtime &rt, RegExp *object, String *subject,
                                                     Groups &groups) {
  uint64_t lastIndex = TRY(getLastIndex(rt, object));
  RegExpData *data = object->data;
  bool usesLastIndex = data->has(regexp::kGlobal | regexp::kSticky);
  TRY(findMatch(rt, data, subject, usesLastIndex ? lastIndex : 0, groups));
  // Without its sign bit, the compiler sees that it is stored as an int32.
  return usesLastIndex ? setLastIndex(rt, object, groups ? groups.end() & INT32_MAX : 0)
                       : Result<void>();
}

/// Goes through all the matches of a global pattern.
struct MatchCursor {
  MatchCursor(RegExpData *data, String *subject) : data(data), subject(subject) {}

  /// Returns whether `groups` holds another match.
  [[gnu::always_inline]] Result<bool> advance(Runtime &rt) {
    TRY(findMatch(rt, data, subject, next, groups));
    if (!groups)
      return false;
    next = groups.end();
    if (groups.start() == next)
      next = advanceIndex(subject, next, data->has(regexp::kAnyUnicode));
    return true;
  }

  RegExpData *data;
  String *subject;
  uint64_t next = 0;
  Groups groups;
};

} // namespace kiln

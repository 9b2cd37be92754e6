//===- ExitReason.h - Why compiled code gives up, in traces and profiles --===//
#pragma once

#include <cstdint>

namespace kiln {

// clang-format off
#define KILN_EXIT_REASONS(X)                                                                       \
  X(WrongType, "unexpected type")                                                                  \
  X(NotInteger, "not an integer of the predicted size")                                            \
  X(NotNumber, "not a number")                                                                     \
  X(Overflow, "integer overflow")                                                                  \
  X(NegativeZero, "negative zero")                                                                 \
  X(DivisionByZero, "division by zero")                                                            \
  X(WrongLayout, "unexpected layout")                                                              \
  X(WrongShape, "unexpected shape or prototype")                                                   \
  X(WrongCallee, "unexpected callee")                                                              \
  X(BrokenAssumption, "a builtin was changed")                                                     \
  X(OutOfBounds, "index out of bounds")                                                            \
  X(Hole, "hole or unexpected element")                                                            \
  X(NotDense, "not a dense array")                                                                 \
  X(RunsCode, "getter, proxy or error")                                                            \
  X(Uninitialized, "uninitialized variable")                                                       \
  X(Unreached, "code predicted not to run")                                                        \
  X(GenericPaths, "hot on generic paths")                                                           \
  X(Refused, "stress, or a call from another realm")                                               \
  /* These two are planned, and are not deoptimizations. */                                        \
  X(LoopDone, "end of the loop")                                                                   \
  X(Exception, "exception")
// clang-format on

enum class ExitReason : uint8_t {
#define KILN_REASON(Name, Text) Name,
  KILN_EXIT_REASONS(KILN_REASON)
#undef KILN_REASON
};

inline const char *describe(ExitReason reason) {
  static constexpr const char *kTexts[] = {
#define KILN_REASON(Name, Text) Text,
      KILN_EXIT_REASONS(KILN_REASON)
#undef KILN_REASON
  };
  return kTexts[static_cast<int>(reason)];
}

} // namespace kiln

//===- Beliefs.cpp - The helpers of --verify-types ------------------------===//

#include "jit/code/Conversions.h"
#include "jit/feedback/Profile.h"
#include "runtime/core/vm/StackTrace.h"

#include <cstdio>
#include <cstdlib>

namespace kiln::helpers {
namespace {

[[noreturn]] void failBelief(uint64_t op, const std::string &believed, const std::string &found) {
  constexpr size_t kShownCalls = 4;
  std::fprintf(stderr, "kiln: internal error: at %s the optimizer believed %s, and found %s\n",
               ir::opInfo(static_cast<ir::Op>(op)).name, believed.c_str(), found.c_str());
  std::vector<CodePosition> calls;
  collectStack(rt, kShownCalls, calls, /*withBuiltins=*/true);
  for (CodePosition call : calls)
    std::fprintf(stderr, "    at %s\n", formatCall(call).c_str());
  std::abort();
}

} // namespace

extern "C" {

void kilnHelperVerifyType(Value value, uint64_t believedBits, uint64_t op) {
  // A call's types hold once its result has been tested for an exception.
  if (value.bits() == Value::kException)
    return;
  TypeSet believed = TypeSet::fromBits(believedBits);
  TypeSet found =
      value.isCell() ? ir::typeOfKind(value.asCell()->kind()) : ir::typeOfConstant(value);
  if (!found.is(believed))
    failBelief(op, believed.toString(), found.toString());
}

void kilnHelperVerifyRange(int64_t value, int64_t min, int64_t max, uint64_t op) {
  if (value < min || value > max)
    failBelief(op, std::to_string(min) + " to " + std::to_string(max), std::to_string(value));
}

} // extern "C"

} // namespace kiln::helpers

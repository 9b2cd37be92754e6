//===- RegExpJit.h - Machine code for regular expressions -----------------===//
#pragma once

#include "codegen/tables/BuiltProgram.h"
#include "runtime/regexp/NativeMatcher.h"

#include <set>
#include <span>
#include <string>
#include <vector>

namespace kiln {

/// It compiles on the main thread: that takes a fraction of a millisecond.
class RegExpJit final : public regexp::MatcherSource {
public:
  regexp::NativeMatcher findBuilt(std::u16string_view source, uint8_t flags, bool isWide) override;
  regexp::NativeMatcher compile(const regexp::Program &program, regexp::MatcherKind kind,
                                std::string_view name) override;
  void release(regexp::NativeMatcher matcher) override;

  std::span<const BuiltRegExp> built;
  /// Under --profile-out, the literals that it has compiled, with whether that was for UTF-16.
  std::set<std::pair<std::string, bool>> compiled;
  /// Under --cpu-prof, all that it has compiled, with the names.
  std::vector<std::pair<std::span<const uint8_t>, std::string>> profiled;
};

} // namespace kiln

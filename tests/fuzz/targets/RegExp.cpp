//===- RegExp.cpp - Fuzzes the parser and compiler of regular expressions -===//
//
// An input is the flags, a slash and the pattern. Nothing is matched, since a short
// pattern may rightly take for ever.
//
//===----------------------------------------------------------------------===//

#include "frontend/source/Unicode.h"
#include "runtime/regexp/Compiler.h"
#include "tests/fuzz/targets/Target.h"

namespace kiln::fuzz {

void tryInput(std::string_view input) {
  std::u16string text = unicode::toUtf16(input);
  size_t slash = text.find('/');
  std::optional<regexp::Flags> flags = regexp::parseFlags(text.substr(0, slash));
  if (!flags || slash == std::u16string::npos)
    return;
  // A vector has no terminator, so reading one unit too far is noticed.
  std::vector<char16_t> units(text.begin() + static_cast<ptrdiff_t>(slash) + 1, text.end());
  std::u16string_view source(units.data(), units.size());
  regexp::Pattern pattern = regexp::parsePattern(source, *flags, stackLimit());
  if (pattern.error != nullptr)
    require(regexp::describeError(source, *flags, pattern.error).ends_with(pattern.error),
            "an error lacks its cause");
  else
    regexp::compilePattern(pattern, stackLimit());
}

} // namespace kiln::fuzz

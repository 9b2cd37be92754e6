//===- SourceSpelling.h - How the source names the value at fault ---------===//
//
// The bytecode keeps no text for messages such as "a.b is not a function". These read it from
// the source around an instruction's position, and give "" if they find nothing simple there.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <string>
#include <string_view>

namespace kiln {

struct SourcePlace {
  std::string_view before() const { return source.substr(0, position); }
  std::string_view after() const { return source.substr(position); }

  std::string_view source;
  size_t position = 0;
};

// A call's place is at its last name, or else at its opening parenthesis.
bool isCalled(SourcePlace place);
std::string spellCallee(SourcePlace place);

/// The expression like `a.b[c]` that has a name at `place`, or after a `new` or `...` there.
std::string spellOperand(SourcePlace place);

// A pattern's place is at its opening bracket.
bool isNestedPattern(SourcePlace place);
std::string spellFirstKey(SourcePlace place);
std::string spellInitializer(SourcePlace place);

} // namespace kiln

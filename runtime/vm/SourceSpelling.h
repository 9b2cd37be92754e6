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

/// The callee of a call whose position is at its last name or at its opening parenthesis.
std::string spellCallee(std::string_view source, size_t position);
/// The expression that starts at `position`, after any `new` or `...`, if it is like `a.b.c`.
std::string spellOperand(std::string_view source, size_t position);

} // namespace kiln

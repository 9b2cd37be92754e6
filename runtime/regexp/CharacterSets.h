//===- CharacterSets.h - The characters that a class stands for -----------===//
#pragma once

#include "frontend/regexp/Pattern.h"

#include <unicode/uniset.h>

namespace kiln::regexp {

/// All that the set `term` matches: with the `i` flag, every case of each character.
icu::UnicodeSet evaluateSet(const Pattern &pattern, const Term &term);

/// Adds every character that matches one of the set when case is ignored.
void addOtherCases(icu::UnicodeSet &set, Flags flags);

} // namespace kiln::regexp

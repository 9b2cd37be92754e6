//===- Suggestion.h - What a mistyped word was meant to be ----------------===//
#pragma once

#include <span>
#include <string>

namespace kiln {

/// "; did you mean 'WORD'?" for the known word that `typed` is nearest to; empty if none is near.
std::string suggestionFor(std::string_view typed, std::span<const std::string> known);

} // namespace kiln

//===- Scramble.h - Makes predictions wrong, for --stress-facts -----------===//
#pragma once

#include "analysis/facts/Facts.h"

namespace kiln {

/// Changes some share of the predictions at random. The result is well formed, and so must give a
/// program that prints the same. One seed always gives the same changes.
void scrambleFacts(Facts &facts, uint64_t seed);

} // namespace kiln

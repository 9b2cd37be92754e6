//===- Comparators.h - Recognizes a comparator that orders by one key -----===//
#pragma once

#include "runtime/core/value/PropertyKey.h"

#include <array>
#include <optional>

namespace kiln {

/// What `(a, b) => a.x - b.x` and its kin do, as long as the keys are all numbers other than NaN,
/// or all strings.
struct KeyOrder {
  /// The properties that lead from an element to its key. The comparator's unit keeps them alive.
  std::array<PropertyKey, 3> path;
  size_t pathLength = 0;
  bool isDescending = false;
  bool needsNumbers = false;
};

/// Nothing if `comparator` may do anything else than read and compare those keys.
std::optional<KeyOrder> keyOrderOf(Value comparator);

} // namespace kiln

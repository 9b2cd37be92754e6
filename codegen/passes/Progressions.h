//===- Progressions.h - Integers that move evenly from round to round -----===//
#pragma once

#include "codegen/ir/Emitter.h"

#include <optional>

namespace kiln::ir {

/// For a loop with one back edge.
class Progressions {
public:
  /// `emitter` is before the loop whenever a method makes nodes.
  Progressions(Emitter &emitter, const Loop &loop) : emitter(emitter), loop(loop) {}

  bool isInvariant(const Node *value) const {
    return value->block == nullptr || !loop.contains(value->block);
  }

  /// The bounds of what each round adds to `value`, which are those of 32 bits at most. Nothing
  /// unless all rounds add the same.
  std::optional<Range> strideOf(const Node *value, int depth = 0) const;

  /// `value` has a stride, and `round` counts from zero to below kMaxRounds.
  Node *valueInRound(Node *value, Node *round);

  /// How far `value` can be from the header's `phi` in the same round, if it is that plus a few
  /// integers of 32 bits or so.
  std::optional<int64_t> distanceFrom(const Node *phi, const Node *value, int depth = 0) const;

  /// So many strides cannot wrap around.
  static constexpr int64_t kMaxRounds = int64_t{1} << 30;

private:
  /// The Add or Sub of an invariant that gives a phi's next value, or null.
  Node *stepOf(const Node *phi) const;

  Emitter &emitter;
  const Loop &loop;
};

} // namespace kiln::ir

//===- AllocationHomes.h - How late an object that escapes can be made ----===//
#pragma once

#include "codegen/ir/Uses.h"

#include <optional>
#include <unordered_map>

namespace kiln::ir {

inline bool isAllocation(const Node *node) {
  return node->is(Op::Allocate) || node->is(Op::AllocateArray);
}

/// The word of `object` that `access` reads or writes, if that is all it does with it.
std::optional<size_t> accessedWord(const Node *access, const Node *object);

/// The blocks whose states name an allocation or a phi. They are found when first asked for.
class Mentions {
public:
  explicit Mentions(const Graph &graph) : graph(graph) {}
  const std::vector<const Block *> &of(const Node *object);

private:
  void find();

  const Graph &graph;
  std::optional<std::unordered_map<const Node *, std::vector<const Block *>>> blocks;
};

class AllocationHomes {
public:
  AllocationHomes(const Graph &graph, const Uses &uses)
      : graph(graph), uses(uses), mentions(graph) {}

  /// The node before which to make it. Null if it never escapes, or if waiting gains nothing.
  const Node *find(const Node *allocation);

private:
  /// Null if there are none.
  const Block *dominatorOfEscapes(const Node *allocation) const;
  bool gainsOverDominator(const Node *allocation, const Block *home) const;
  /// Whether some later code would need the object both from paths that made it and from others.
  bool splitsPaths(const Node *allocation, const Block *home);
  const Node *positionIn(const Node *allocation, const Block *home) const;

  const Graph &graph;
  const Uses &uses;
  Mentions mentions;
};

} // namespace kiln::ir

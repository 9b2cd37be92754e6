//===- ElementKinds.h - Arrays that a loop can take to hold only numbers --===//
//
// An array's kind may say that all its elements are integers, or doubles. A loop that cannot
// change any kind needs to ask once, and may then use the elements with no test.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/ir/Emitter.h"
#include "codegen/ir/Uses.h"
#include "runtime/core/value/Cell.h"

#include <functional>

namespace kiln::ir {

class ElementKinds {
public:
  /// Goes on only if the condition holds, and else has the round run with all its tests.
  using Require = std::function<void(Node *)>;

  ElementKinds(Emitter &emitter, const Loop &loop, const Uses &uses, Require require);

  /// The loads and stores that gain.
  size_t accessCount() const { return accesses.size(); }

  /// Comes before a loop of so many rounds that uses `emitAccess`.
  void emitConditions(Node *rounds);

  /// Emits `copy` without its tests. Null if its `original` is not among the accesses.
  Node *emitAccess(const Node *original, Node *copy);

private:
  struct Assumption {
    Node *array;
    CellKind kind = CellKind::ArrayInt32;
    /// A store does not mind holes.
    bool isLoaded = false;
    Node *elements = nullptr;
  };

  /// The array that the access goes to, if that was read before the loop; or null.
  Node *arrayOf(const Node *access) const;
  Assumption &assume(Node *array, CellKind kind = CellKind::ArrayInt32);
  void noteLoad(const Node *load);
  /// False if it might change a kind.
  bool noteWrite(const Node *node, bool mayRepeatRound);
  void emitStore(const Node *store, const Assumption &assumption);

  Emitter &emitter;
  const Loop &loop;
  const Uses &uses;
  Require require;
  std::vector<Assumption> assumptions;
  std::vector<std::pair<const Node *, Node *>> accesses;
};

} // namespace kiln::ir

//===- EvalUnits.h - The units of evaluated text, and their end -----------===//
//
// Such a unit has a keeper, a cell that stands for it in the heap. Whatever names one of
// its Codes must trace the keeper, or forget the Code when the keeper dies.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/Compile.h"
#include "frontend/source/Hash.h"
#include "runtime/core/state/Code.h"
#include "runtime/core/state/RuntimeOptions.h"

#include <deque>
#include <string>
#include <unordered_map>
#include <unordered_set>

namespace kiln {

/// What decides the result of compiling text.
struct EvalKey {
  /// The unit that calls a direct eval; else the realm.
  const void *owner;
  uint32_t environment;
  std::string source;
  uint32_t hash = hashString(source);
  bool operator==(const EvalKey &) const = default;
};

struct EvalUnit {
  Unit *unit;
  CompileResult compiled;
  /// What Unit::keep and Unit::keepShape were given.
  std::unordered_set<Cell *> cells;
  std::unordered_set<ShapeIndex> shapes;
  /// An estimate of its memory outside the heap.
  size_t bytes = 0;
  /// It has been evaluated since the last full collection, and so outlives the next.
  bool isRecent = true;
};

struct UnitKeeper : Cell {
  KILN_CELL_KIND(UnitKeeper)
  EvalUnit *kept;
};

/// A profile names its functions when the program ends.
inline bool keepsAllUnits(const RuntimeOptions &options) {
  return options.cpuProfile || !options.profileOut.empty();
}

inline EvalUnit &evalUnitOf(const Unit &unit) { return *unit.keeper->as<UnitKeeper>()->kept; }

class EvalUnits {
public:
  /// Null unless the text has been compiled, and is still in use.
  Unit *find(const EvalKey &key);
  /// Makes a unit of the running realm. Also frees the units that have died.
  Unit &create(Runtime &rt, CompileResult compiled);
  void remember(EvalKey key, Unit &unit) { byText.emplace(std::move(key), &unit); }

  const auto &remembered() const { return byText; }

  // For the collector.
  void traceRoots(Runtime &rt, Tracer &tracer);
  void sweep(Runtime &rt, const Tracer &tracer);
  /// Of the units that the last full collection found in use, and not merely recent.
  size_t bytesInUse = 0;

private:
  struct KeyHash {
    size_t operator()(const EvalKey &key) const {
      return key.hash + reinterpret_cast<uintptr_t>(key.owner) + key.environment;
    }
  };

  void freeDead(Runtime &rt);
  void dropOldestTree();

  std::unordered_map<EvalKey, Unit *, KeyHash> byText;
  /// The first `oldCount` have old keepers.
  std::vector<EvalUnit *> live;
  size_t oldCount = 0;
  /// A collection may interrupt the compilers, so these wait for a better moment.
  std::vector<EvalUnit *> dead;
  /// The latest growing ones, which still have their syntax trees.
  std::deque<EvalUnit *> withTrees;
  size_t sourceBytesWithTrees = 0;
};

} // namespace kiln

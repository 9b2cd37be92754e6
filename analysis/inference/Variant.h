//===- Variant.h - A function as analysed for some of its calls -----------===//
#pragma once

#include "analysis/inference/FunctionPlan.h"
#include "analysis/inference/Heap.h"

#include <memory>
#include <set>

namespace kiln::inference {

/// How a site reaches a function.
enum class Route : uint8_t {
  /// It calls or constructs it.
  Direct,
  /// Through `call` or `apply`.
  Forwarded,
  Accessor,
  /// Through a builtin, a conversion or the iteration protocol.
  Implicit,
};

struct Target {
  Route route;
  const Object *callee;
  /// Null for a native.
  Variant *variant = nullptr;
  /// What a construction starts to build.
  Object *instance = nullptr;
};

/// What kind of load may find nothing. It decides which tests show that the program expects so.
enum class Absence : uint8_t {
  /// An index, or a variable that is assigned later.
  Rare,
  /// A key of a collection, or a property that only some objects have.
  Likely,
};

/// The state of one instruction that loads, calls or allocates.
struct Site {
  Site(Variant &owner, uint32_t block, const Step &step) : owner(owner), block(block), step(step) {}

  Variant &owner;
  uint32_t block;
  const Step &step;

  // What its latest run found.
  std::vector<Target> targets;
  /// The receiver of a named access or a keyed store, and the key of the former.
  Value receiver;
  Key key = kNone;
  std::string_view builtinPath;
  bool hasOtherTargets = false;
  bool mayRunCode = false;
  /// Some receiver had nothing at all to load.
  bool foundNothing = false;

  /// The set of just this site, for Value::missingAt.
  IdSet self = 0;
  Absence absence = Absence::Rare;
  bool yieldsUndefined = false;
  /// Some layout of the receiver lacks the key.
  bool mayLackKey = false;

  /// The operand of an `await`.
  Cell *awaited = nullptr;
  /// The variant that it calls for each closure, in order of closure.
  std::vector<std::pair<ObjectId, Variant *>> bindings;
  /// What it makes, by a tag that tells its products apart.
  std::vector<std::pair<uint64_t, Object *>> products;
};

struct BlockState {
  /// One for each of BlockPlan::live.
  std::vector<Value> entry;
  /// The blocks that it has been seen to reach.
  std::vector<uint32_t> exits;
  /// How many earlier blocks reach it.
  uint32_t forwardEntries = 0;
  /// How many of its steps have run.
  uint32_t stepsRun = 0;
  bool isReached = false;
};

struct Arguments {
  /// Undefined if the call may not pass that many.
  Value at(Heap &heap, size_t index) const {
    if (index >= values.size())
      return heap.joined(Value::undefined(), spread);
    return index < certainCount() ? values[index] : heap.joined(values[index], Value::undefined());
  }
  size_t certainCount() const { return std::min(values.size(), leastCount); }
  Arguments withoutFirst() const {
    size_t certain = certainCount();
    return {{values.begin() + (values.empty() ? 0 : 1), values.end()},
            spread,
            certain == 0 ? 0 : certain - 1};
  }

  std::vector<Value> values;
  /// Any number of these may follow.
  Value spread = {};
  size_t leastCount = SIZE_MAX;
};

struct Call {
  Value receiver;
  Arguments arguments;
  /// Undefined unless it constructs.
  Value newTarget = Value::undefined();
  Route route = Route::Direct;
  /// It is `super(...)`, and `receiver` is the instance under construction.
  bool isSuper = false;

  bool constructs() const { return newTarget.maybe(types::AnyObject); }
};

struct Variant {
  /// Which calls it serves.
  enum class Sharing : uint8_t { OneSite, SameArguments, SimilarArguments };

  Variant(uint32_t id, Object &closure)
      : id(id), closure(closure), plan(*closure.function), blocks(plan.blocks.size()),
        sites(plan.steps.size()), observed(plan.typeCount) {}

  template <typename Visit> void forEachSite(Visit &&visit) const {
    for (const std::unique_ptr<Site> &site : sites)
      if (site)
        visit(*site);
  }

  uint32_t id;
  Object &closure;
  FunctionPlan &plan;

  /// The call that it was made for; null for a top level or an escaped function.
  const Site *origin = nullptr;
  Sharing sharing = Sharing::SimilarArguments;
  uint64_t signature = 0;
  uint64_t roughSignature = 0;
  uint32_t boundSites = 0;
  /// Set by Solver::findSingleRuns.
  bool mayRunAgain = false;

  Cell receiver;
  Cell newTarget;
  /// Only what is really passed: `count` tells which may be absent.
  std::vector<Cell *> arguments;
  Cell spread;
  Cell count;
  Cell result;
  /// What it builds as the outermost constructor.
  Object *instance = nullptr;
  /// Its generator or promise.
  Object *coroutine = nullptr;

  std::vector<BlockState> blocks;
  std::set<uint32_t> dirtyBlocks;
  /// By step; null where no site was needed.
  std::vector<std::unique_ptr<Site>> sites;
  /// See Step::firstType.
  std::vector<TypeSet> observed;
  /// With InferenceOptions::keepsValues: the same as whole values, and the Heap::clock at which
  /// each step was first met, or 0.
  std::vector<Value> values;
  std::vector<uint32_t> firstMet;

  bool isQueued = false;
  bool isRunning = false;
  bool hasUnknownCallers = false;
};

} // namespace kiln::inference

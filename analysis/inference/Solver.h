//===- Solver.h - Runs the variants until nothing changes -----------------===//
//
// A variant is run as soon as it is first called, and its blocks again whenever a
// cell that they read grows. So code is met in about the order in which it runs.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/inference/BuiltinObjects.h"
#include "analysis/inference/Variant.h"

namespace kiln::inference {

class Solver {
public:
  Solver(const ProgramImages &images, const InferenceOptions &options, const ModuleLinks &links);

  /// Starts at the top level of the entry file.
  void start();
  /// Runs to a fixed point.
  void solve();
  /// Has the site's block run again.
  void revisit(const Site &site) { schedule({site.owner.id, site.block}); }
  void revisitAll();

  FunctionPlan &planOf(FunctionRef function);
  Cell &unitVariable(uint32_t unit, uint32_t slot);

  // Modules.cpp
  /// Lets code that inference does not see use the module's exports.
  void exposeUnit(uint32_t unit);
  /// What `require` gives.
  Value exportsOf(uint32_t unit);
  /// See Facts::constantVariables.
  std::map<std::pair<uint32_t, uint32_t>, int32_t> constantVariables();

  /// Calls what the entry file exports. See Library.cpp.
  void enterExports();
  const Variant &variant(uint32_t id) const { return variants[id]; }

  /// The variant of `closure` that serves this call. See Cloning.cpp.
  Variant &variantFor(Site &site, Object &closure, const Call &call);
  /// Passes the call's values to the variant, and runs it if it is new.
  void enter(Variant &variant, const Call &call);

  /// What a load at `site` adds to its result because it may find nothing.
  Value missingValue(Site &site, Absence absence);
  /// The program tests whether `value` is there. A weak test is one that also makes sense if it is.
  void expectMissing(const Value &value, bool isWeakTest);
  /// Unless the load finds something in the end, it gives undefined.
  void noteNothingFound(Site &site);

  /// Value::predictedTypes, with OtherObject for an array that may not be dense, or has named
  /// properties.
  TypeSet predict(const Value &value);

  /// The variants that the program reaches, in the order in which they were made.
  std::vector<Variant *> liveVariants() const;

  /// Finds the variants that run at most once, as far as the calls seen so far tell.
  void findSingleRuns();
  /// Whether the object stands for just one.
  bool isMadeOnce(const Object &object) const;

  const ProgramImages &images;
  const ModuleLinks &links;
  const ImportSources importSources;
  Heap heap;
  BuiltinObjects builtins;
  Cell thrown;
  /// Bottom until a direct eval is reached.
  Cell evalResult;
  /// The unit and variable of each.
  std::set<uint64_t> imports;
  /// Whether arithmetic on unknown values may give a BigInt.
  bool usesBigInts = false;
  /// Whether code that inference cannot see may define globals.
  bool usesEval = false;

  /// Layouts are no longer consulted, so any new load may find its key absent.
  bool distrustsLayouts = false;

private:
  struct ModuleState {
    /// `module.exports` and its first value. Null unless it is a CommonJS file among others.
    Cell *exports = nullptr;
    const Object *firstExports = nullptr;
    bool isEntered = false;
    bool isExposed = false;
  };

  static Call unknownCall() {
    return {Value::unknown(), {{}, Value::unknown()}, Value::unknown(), Route::Implicit};
  }
  void survey(uint32_t unit);
  void enterUnit(uint32_t unit);
  Variant &createVariant(Object &closure, const Site *origin);
  Variant &selectVariant(Site &site, Object &closure, const Call &call, Variant *bound);
  Variant &sharedVariant(Site &site, Object &closure, const Call &call, uint64_t roughSignature);
  bool mayClone(const Object &closure, uint32_t limit) const;
  void enterRoot(Object &closure, const Call &call);
  bool looksLikeClass(Object &closure);
  void enterExport(Object &closure, const Value &receiver, bool isExported);
  void findExports(uint32_t unit, std::set<uint32_t> &seen, std::vector<Value> &values);
  void schedule(Reader reader);
  void collectWoken();
  void run(Variant &variant);
  bool settleEmptyLoads();
  void yieldUndefined(Site &site);

  std::vector<ModuleState> modules;
  std::map<FunctionRef, FunctionPlan> plans;
  std::unordered_map<uint64_t, Cell> unitVariables;
  std::deque<Variant> variants;
  std::vector<Variant *> roots;
  std::map<ObjectId, Variant *> exportVariants;
  std::unordered_map<uint64_t, Variant *> bySignature;
  std::deque<Variant *> queue;
  /// Indexed by the members of Value::missingAt.
  std::vector<Site *> missingSites;
  std::vector<Site *> emptyLoads;
  uint32_t depth = 0;
};

} // namespace kiln::inference

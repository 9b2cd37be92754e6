//===- AotPlan.h - Picks what to compile ahead of time, and optimizes it --===//
//
// Only what may be hot is compiled: loops, recursion, callbacks, and what those call.
// With a profile, it is what was hot. The rest ships as bytecode.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/builder/Compilation.h"
#include "codegen/passes/Passes.h"

#include <deque>

namespace kiln {

struct AotOptions {
  BuildOptions build;
  ir::PipelineOptions pipeline;
  /// In nodes of optimized IR. Once it is spent, no more functions are taken on.
  uint64_t nodeBudget = 0;
  /// Compiles every function, hot or not.
  bool compilesAll = false;
  /// Only `outcomes` is wanted, so graphs are optimized only if the budget may come to matter.
  bool onlyPlans = false;
};

class AotPlan : public Compilation {
public:
  AotPlan(const ProgramImages &images, const Facts &facts, const AotOptions &aotOptions);

  /// Gives an optimized graph for each function of the tables, in their order.
  std::vector<std::unique_ptr<ir::Graph>> optimizeAll();
  /// The program's functions that some graph holds, whole or inlined.
  uint32_t compiledFunctionCount() const;
  struct Outcome {
    bool isCompiled;
    const char *reason;
  };
  /// After optimizeAll: what became of each function that inference reached, and why.
  std::map<FunctionRef, Outcome> outcomes() const;
  /// What the regular expressions may take of the budget, after the functions.
  uint64_t regExpBudget() const;

  uint32_t typedEntry(VariantId variant) override;
  void noteGenericCall(FunctionRef function) override;

private:
  // HotFunctions.cpp
  void compileHotFunctions();
  bool deservesTypedEntry(VariantId variant) const;

  // AotPlan.cpp
  void addRoots();
  void visitInterpreted(VariantId variant, bool hasLoopEntries);
  bool isLeftToJit(FunctionRef function, VariantId variant);
  bool isRecursive(VariantId variant) const;
  bool isPoorlyKnown(VariantId variant) const;
  bool isWarm(VariantId variant) const;
  void addLoopEntries(FunctionRef function, VariantId variant);
  void addGenericEntry(FunctionRef function);
  void drain();
  bool canAfford(uint32_t bytecodeSize) const;

  AotOptions aotOptions;
  std::deque<CompileJob> pending;
  std::vector<std::unique_ptr<ir::Graph>> graphs;
  std::map<VariantId, uint32_t> typedEntries;
  std::set<FunctionRef> genericEntries;
  /// Entries to compile once the more promising ones are done.
  std::deque<FunctionRef> wanted;
  std::set<VariantId> interpreted;
  /// From a profile: how often a function was the only target of a call.
  std::map<FunctionRef, double> directCalls;
  uint64_t spentNodes = 0;
  std::vector<ir::Graph *> unoptimized;
  uint64_t builtNodes = 0;
};

} // namespace kiln

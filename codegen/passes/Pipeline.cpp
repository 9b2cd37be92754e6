//===- Pipeline.cpp - The order of the passes -----------------------------===//

#include "codegen/ir/Printer.h"
#include "codegen/passes/Beliefs.h"
#include "codegen/passes/Passes.h"

#include <cstdio>
#include <cstdlib>

namespace kiln::ir {

bool sinkAllocations(Graph &graph);
bool replaceScalars(Graph &graph);
bool forwardAroundLoops(Graph &graph);
bool forwardElements(Graph &graph);
bool specializeElementLoads(Graph &graph);
bool unboxPhis(Graph &graph);
bool hoistChecks(Graph &graph);
bool hoistInvariants(Graph &graph);
bool analyzeRanges(Graph &graph);
bool protectRows(Graph &graph);
bool versionLoops(Graph &graph);
bool narrowPhis(Graph &graph);
bool dropDeadStores(Graph &graph);
bool reassociate(Graph &graph);
bool mergeAllocations(Graph &graph);
bool threadTestsOfNewObjects(Graph &graph);

namespace {

class Pipeline {
public:
  Pipeline(Graph &graph, const PipelineOptions &options) : graph(graph), options(options) {}

  void run() {
    graph.checksBeliefs = options.checksBeliefs;
    analyzeControlFlow(graph);
    if (options.verifies)
      verifyAfter("building", graph, false);
    simplify();

    // Each round frees the objects that only those of the round before held.
    for (int round = 0; round < kMaxEscapeRounds; ++round) {
      bool changed = runPass("sink", sinkAllocations);
      changed |= runPass("escape", replaceScalars);
      changed = changed || runPass("thread", threadTestsOfNewObjects) ||
                runPass("merge", mergeAllocations);
      if (!changed)
        break;
      simplify();
    }

    if (runPass("forward", forwardAroundLoops))
      simplify();

    // Loads that may give undefined must be known before their phis are unboxed, and unboxing
    // shows more loads that cannot.
    if (runPass("elements", specializeElementLoads))
      simplify();
    if (runPass("unbox", unboxPhis)) {
      simplify();
      if (runPass("elements", specializeElementLoads))
        simplify();
    }
    if (runPass("rows", protectRows))
      simplify();
    if (runPass("carry", forwardElements)) {
      simplify();
      if (runPass("unbox", unboxPhis))
        simplify();
    }
    if (runPass("checks", hoistChecks))
      simplify();
    dropJumpStates();
    runPass("dce", eliminateDeadCode);
    bool hasThreaded = false;
    for (int round = 0; round < kMaxThreadingRounds && runPass("thread", threadJumps); ++round) {
      runPass("phis", simplifyPhis);
      runPass("blocks", mergeBlocks);
      hasThreaded = true;
    }
    if (hasThreaded)
      simplify();

    // Hoisting comes first: a range may rest on the conditions around a node.
    runPass("licm", hoistInvariants);
    for (int round = 0; round < 2 && runPass("ranges", analyzeRanges); ++round)
      simplify();
    if (runPass("version", versionLoops))
      simplify();
    if (runPass("narrow", narrowPhis))
      simplify();
    if (runPass("stores", dropDeadStores))
      runPass("dce", eliminateDeadCode);
    if (runPass("chains", reassociate))
      runPass("dce", eliminateDeadCode);
    runPass("beliefs", checkBeliefs);
  }

private:
  static constexpr int kMaxRounds = 5;
  static constexpr int kMaxEscapeRounds = 8;
  static constexpr int kMaxThreadingRounds = 3;

  bool runPass(std::string_view name, bool (*pass)(Graph &)) {
    if (name == options.skippedPass || !pass(graph))
      return false;
    // Dropping what nothing uses changes no input and no edge.
    if (pass != eliminateDeadCode)
      graph.resolve();
    if (pass != eliminateDeadCode && pass != simplifyPhis)
      analyzeControlFlow(graph);
    if (options.verifies)
      verifyAfter(name, graph, false);
    return true;
  }

  void simplify() {
    for (int round = 0; round < kMaxRounds; ++round) {
      runPass("phis", simplifyPhis);
      runPass("blocks", mergeBlocks);
      runPass("dce", eliminateDeadCode);
      if (!runPass("gvn", numberValues))
        break;
    }
  }

  /// They serve only the checks that unboxing puts on edges, and keep values alive.
  void dropJumpStates() {
    for (Block *block : graph.blocks)
      if (block->terminator()->is(Op::Jump))
        block->terminator()->state = nullptr;
  }

  Graph &graph;
  const PipelineOptions &options;
};

} // namespace

void verifyAfter(std::string_view stage, const Graph &graph, bool isLowered) {
  std::string error = verify(graph, isLowered);
  if (error.empty())
    return;
  std::fprintf(stderr, "%s\nkiln: internal error after %.*s in %s: %s\n", print(graph).c_str(),
               static_cast<int>(stage.size()), stage.data(), graph.name.c_str(), error.c_str());
  std::abort();
}

void optimize(Graph &graph, const PipelineOptions &options) { Pipeline(graph, options).run(); }

} // namespace kiln::ir

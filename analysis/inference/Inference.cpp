//===- Inference.cpp - Whole-program type inference -----------------------===//
//
// Types and layouts depend on each other: layouts follow from the calls and stores
// that the solver finds, and a load whose key may be absent can open new paths. So
// the two alternate until neither has news.
//
//===----------------------------------------------------------------------===//

#include "analysis/inference/Inference.h"

#include "analysis/inference/FactsBuilder.h"

namespace kiln {
namespace {

constexpr int kMaxLayoutRounds = 4;

} // namespace

inference::Layouts inference::solveWithLayouts(Solver &solver) {
  for (int round = 1;; ++round) {
    solver.solve();
    // Types that were noted before an array was frozen do not show it.
    if (std::exchange(solver.heap.hasNewIrregularArrays, false) && !solver.heap.isOverBudget()) {
      solver.revisitAll();
      solver.solve();
    }
    Layouts layouts(solver);
    if (solver.distrustsLayouts || !layouts.reportAbsentKeys())
      return layouts;
    solver.distrustsLayouts = round == kMaxLayoutRounds || solver.heap.isOverBudget();
  }
}

InferenceResult infer(const ProgramImages &images, const InferenceOptions &options,
                      const ModuleLinks &links) {
  inference::Solver solver(images, options, links);
  solver.start();
  inference::Layouts layouts = solveWithLayouts(solver);
  Facts facts = inference::buildFacts(solver, layouts);
  return {std::move(facts), solver.heap.takeInstabilities(), solver.heap.work};
}

} // namespace kiln

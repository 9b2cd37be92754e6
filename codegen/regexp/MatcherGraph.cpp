//===- MatcherGraph.cpp - Starts and finishes the graph of a regex --------===//

#include "codegen/passes/Passes.h"
#include "codegen/regexp/MatcherBuilder.h"

#include <ranges>

namespace kiln::regexp {
namespace {

/// The back ends take more than linear time, and a larger program gains little by them.
constexpr size_t kMaxInstructions = 2000;
constexpr size_t kMaxTextLength = 20'000;

/// Drops the unreachable blocks, and orders the rest so that each is followed by its first
/// successor where it can be: that is the way of a match.
void layOutBlocks(ir::Graph &graph) {
  std::vector<bool> isReached(graph.blocks.size());
  std::vector<ir::Block *> order;
  for (std::vector<ir::Block *> waiting{graph.blocks[0]}; !waiting.empty();) {
    ir::Block *block = waiting.back();
    waiting.pop_back();
    if (isReached[block->id])
      continue;
    isReached[block->id] = true;
    order.push_back(block);
    waiting.insert(waiting.end(), block->successors.rbegin(), block->successors.rend());
  }
  for (const ir::Block *block : graph.blocks)
    for (ir::Block *successor : block->successors)
      if (!isReached[block->id] && isReached[successor->id])
        successor->removePredecessor(block);
  graph.blocks = std::move(order);
  for (uint32_t id = 0; ir::Block *block : graph.blocks)
    block->id = id++;
}

} // namespace

MatcherBuilder::MatcherBuilder(ir::Graph &graph, const Program &program, MatcherKind kind)
    : Emitter(graph), program(program), kind(kind), code(program.view(program.instructions)),
      filters(program.view(program.filters)),
      anything(kind.isWide ? Filter::everything() : ~Filter::of({Filter::kWide})),
      flow(analyzeFlow(program, anything)), tests(*this, kind.isWide), arrivals(code.size()),
      loopLabels(code.size()), isPreselected(code.size()) {}

std::vector<uint8_t> MatcherBuilder::build() {
  block = graph.newBlock();
  Node *from = nullptr;
  for (Node **parameter : {&begin, &end, &from, &tests.tablesAddress, &registers, &stack}) {
    Node *node = make(ir::Op::Parameter, {}, static_cast<int64_t>(graph.parameters.size()));
    graph.parameters.push_back(node->rep = ir::Rep::Int);
    *parameter = emit(node);
  }
  stackFull = newLabel(0);
  clearGroups();
  if (kind.isSticky || program.isAnchored) {
    Block *failure = newLabel(0);
    emitAttempt(from, 0, failure);
    block = failure;
    finishWith(Outcome::Failed);
  } else if (program.probes.count != 0) {
    emitProbingSearch(from, program.view(program.probes));
  } else if (program.laterStarts.size() <= Probe::kMaxSize) {
    const Probe onlyProbe{.filter = program.laterStarts};
    emitProbingSearch(from, {&onlyProbe, 1});
  } else {
    emitSteppingSearch(from);
  }
  block = stackFull;
  finishWith(Outcome::OutOfMemory);
  return std::move(tests.tables);
}

MatcherGraph buildMatcherGraph(const Program &program, MatcherKind kind) {
  if (program.instructions.count > kMaxInstructions || program.text.count > kMaxTextLength)
    return {};
  auto graph = std::make_unique<ir::Graph>();
  graph->isReducible = false;
  std::vector<uint8_t> tables = MatcherBuilder(*graph, program, kind).build();
  layOutBlocks(*graph);
  ir::simplifyPhis(*graph);
  graph->resolve();
  ir::eliminateDeadCode(*graph);
  ir::mergeBlocks(*graph);
  layOutBlocks(*graph);
  return {std::move(graph), std::move(tables)};
}

} // namespace kiln::regexp

//===- Blocks.cpp - Merges, loops and exception edges ---------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

/// Counting the last, which only fails the test.
constexpr uint32_t kMaxUnrolledRounds = 5;
constexpr uint32_t kMaxPeeledNodes = 900;
/// These two are in bytes of bytecode.
constexpr uint32_t kMaxLoopOverArguments = 200;
constexpr uint32_t kMaxPeeledResumption = 1500;
constexpr double kMinShareForPeeling = 2e-5;
/// An old checkpoint keeps old values alive.
constexpr uint32_t kMaxCheckpointAge = 150;

} // namespace

void GraphBuilder::buildBlocks(uint32_t first, uint32_t end) {
  for (uint32_t index = first; index < end;) {
    if (!resumeAt(index))
      ++index;
    else if (current().is<insn::LoopHeader>())
      index = buildLoop(index);
    else
      buildBlock(index++);
  }
}

bool GraphBuilder::resumeAt(uint32_t index) {
  std::vector<Edge> edges = std::exchange(frame->edges[index], {});
  if (edges.empty())
    return false;
  const BytecodeBlock &target = frame->flow->blocks()[index];
  frame->offset = target.start;
  for (Edge &edge : edges)
    for (uint32_t i = 0; i < edge.values.size(); ++i)
      if (!target.liveIn.contains(i))
        edge.values[i] = undefined();
  frame->registers = *merge(std::move(edges));
  return true;
}

std::optional<std::vector<Node *>> GraphBuilder::merge(std::vector<Edge> edges) {
  if (edges.empty())
    return std::nullopt;
  instructionHadEffect = false;
  checkpoint = edges[0].checkpoint;
  if (edges.size() == 1) {
    block = edges[0].block;
    return std::move(edges[0].values);
  }
  Block *joined = graph.newBlock();
  for (const Edge &edge : edges) {
    block = edge.block;
    jump(joined, edge.state);
    if (edge.checkpoint.state != checkpoint.state)
      checkpoint = {};
  }
  block = joined;
  std::vector<Node *> merged(edges[0].values.size());
  std::vector<Node *> incoming(edges.size());
  for (size_t i = 0; i < merged.size(); ++i) {
    std::ranges::transform(edges, incoming.begin(),
                           [&](const Edge &edge) { return edge.values[i]; });
    merged[i] = mergeValues(graph, joined, incoming);
  }
  return merged;
}

std::vector<bool> GraphBuilder::registersAssignedIn(uint32_t start, uint32_t end) const {
  std::vector<bool> isAssigned(frame->registers.size());
  bool mayResume = isResuming();
  for (uint32_t offset = start; offset < end;) {
    Instruction instruction = frame->image.instruction(*frame->record, offset);
    offset += instruction.size();
    if (instruction.is<insn::Resume>() && mayResume)
      isAssigned.assign(isAssigned.size(), true);
    // A `next` method changes only on the ways out of its loop.
    if (instruction.is<insn::IterStep>() &&
        !reg(instruction.as<insn::IterStep>().next)->types.maybe(types::Number))
      isAssigned[instruction.as<insn::IterStep>().dst] = true;
    else
      instruction.forEachDef([&](Reg index) { isAssigned[index] = true; });
  }
  if (std::optional<Reg> state = resumeStateRegister(); state && !mayResume)
    isAssigned[*state] = false;
  return isAssigned;
}

/// Gives the block after the loop.
uint32_t GraphBuilder::buildLoop(uint32_t header) {
  const BytecodeBlock &first = frame->flow->blocks()[header];
  uint32_t endOffset = current().as<insn::LoopHeader>().end;
  uint32_t end = frame->flow->blockAt(endOffset - 1) + 1;
  uint32_t loopSite =
      tables.site({frame->function.unit, frame->function.index, first.start, frame->callSite});
  auto buildRound = [&] {
    const SiteFacts *start =
        frame->variant != nullptr ? frame->variant->siteAt(first.start) : nullptr;
    float outer = std::exchange(frame->roundFrequency, start != nullptr ? start->frequency : 1);
    ++loopDepth;
    buildBlock(header);
    buildBlocks(header + 1, end);
    --loopDepth;
    frame->roundFrequency = outer;
  };

  // Only the first round can resume a coroutine, so with that apart the rest is a plain loop.
  if (isResuming() && first.liveIn.contains(*resumeStateRegister()) &&
      endOffset - first.start <= kMaxPeeledResumption) {
    buildRound();
    if (!resumeAt(header))
      return end;
  }

  // A loop that is seen to be short, and whose test is decided here, is unrolled whole.
  const SiteFacts *top = frame->variant != nullptr ? frame->variant->siteAt(first.start) : nullptr;
  bool isShort = top != nullptr && top->frequency > 0 &&
                 top->frequency <= (kMaxUnrolledRounds + 0.5F) * frame->roundFrequency;
  auto exitCount = [&] { return end < frame->edges.size() ? frame->edges[end].size() : 0; };
  // One over the arguments of an inlined call is sure to be, and must not count as an inner loop.
  bool isPeeled = peeledLoops.contains(loopSite) ||
                  (isShort && frame->caller != nullptr && frame->record->readsAllArguments &&
                   endOffset - first.start <= kMaxLoopOverArguments);
  for (uint32_t round = 0; isPeeled && round < (isShort ? kMaxUnrolledRounds : 1); ++round) {
    uint32_t countedBefore = graph.nodeCount() - peeledNodes;
    size_t exitsBefore = exitCount();
    buildRound();
    peeledNodes = graph.nodeCount() - countedBefore;
    if (!resumeAt(header))
      return end;
    if (exitCount() != exitsBefore || !compilation.facts.areObserved)
      break;
  }

  Block *loopHeader = graph.newBlock();
  jump(loopHeader, checkpoint.state != nullptr ? checkpoint.state : stateAt(*frame, first.start));
  block = loopHeader;
  checkpoint = {};
  std::vector<bool> isAssigned = registersAssignedIn(first.start, endOffset);
  std::vector<std::pair<uint32_t, Node *>> phis;
  for (uint32_t i = 0; i < isAssigned.size(); ++i) {
    if (!isAssigned[i] || !first.liveIn.contains(i))
      continue;
    Node *phi = graph.newPhi(loopHeader, Rep::Tagged);
    phi->inputs.push_back(std::exchange(frame->registers[i], phi));
    phis.emplace_back(i, phi);
  }
  if (compilation.options.pollsEveryLoop || (loopDepth == 0 && !peeledLoops.contains(loopSite)))
    checkAssumptions();

  bool mayBeHot = shareOfRun(first.start).value_or(1) >= kMinShareForPeeling;
  uint32_t nodesBefore = graph.nodeCount();
  uint32_t loopsBefore = loopsBuilt;
  uint32_t callsBefore = opaqueCalls;
  buildRound();
  if (frame->edges[header].empty())
    return end;
  if (loopsBuilt++ == loopsBefore && mayBeHot && opaqueCalls == callsBefore &&
      graph.nodeCount() - nodesBefore <= kMaxPeeledNodes)
    loopsWorthPeeling.insert(loopSite);

  for (const Edge &edge : std::exchange(frame->edges[header], {})) {
    block = edge.block;
    jump(loopHeader, edge.state);
    for (auto [index, phi] : phis)
      phi->inputs.push_back(edge.values[index]);
  }
  return end;
}

void GraphBuilder::buildBlock(uint32_t index) {
  const BytecodeBlock &range = frame->flow->blocks()[index];
  for (frame->offset = range.start; frame->offset < range.end; frame->offset = nextOffset()) {
    site =
        tables.site({frame->function.unit, frame->function.index, frame->offset, frame->callSite});
    instructionHadEffect = false;
    if (graph.nodeCount() - checkpoint.firstNode > kMaxCheckpointAge)
      checkpoint = {};
    facts = frame->variant != nullptr ? frame->variant->siteAt(frame->offset) : nullptr;
    if (facts != nullptr && facts->counter != 0)
      emit(Op::CountBlock, {}, static_cast<int64_t>(facts->counter));
    if (facts == nullptr && frame->variant != nullptr)
      exitAlways(current().is<insn::Catch>() ? ExitReason::Exception : ExitReason::Unreached);
    else
      buildInstruction(current());
    if (block == nullptr)
      return;
  }
  addEdge(*frame, range.end);
}

void GraphBuilder::addEdge(Activation &target, uint32_t offset) {
  bool leavesRegion =
      target.liveFrame != nullptr && (offset >= target.regionEnd || offset < job.loopOffset);
  if (leavesRegion) {
    exit(ExitReason::LoopDone, stateAt(target, offset));
    return;
  }
  Node *edgeState = checkpoint.state != nullptr ? checkpoint.state : stateAt(target, offset);
  target.edges[target.flow->blockAt(offset)].push_back(
      {std::exchange(block, nullptr), target.registers, checkpoint, edgeState});
}

/// Ends the block, on which an exception is pending.
void GraphBuilder::propagateException() {
  checkpoint = {};
  for (Activation *activation = frame; activation != nullptr; activation = activation->caller) {
    const HandlerRecord *handler =
        activation->image.handlerAt(*activation->record, activation->offset);
    while (handler != nullptr && closesNothing(*activation, *handler))
      handler =
          activation->image.handlerAt(*activation->record, handler->target + sizeof(insn::Catch));
    if (handler == nullptr) {
      finishIfResumed(*activation);
      continue;
    }
    if (handler->kind == HandlerKind::IteratorClose)
      exit(ExitReason::Exception, stateAt(*activation, handler->target));
    else
      addEdge(*activation, handler->target);
    return;
  }
  terminate(make(Op::Return, {exceptionSentinel(*this)}));
}

Node *GraphBuilder::checked(Node *result) {
  Checkpoint before = checkpoint;
  auto [thrown, returned] = branch(isException(*this, result), BranchHint::Unlikely);
  bool hadEffect = instructionHadEffect;
  block = thrown;
  propagateException();
  block = returned;
  instructionHadEffect = hadEffect;
  checkpoint = before;
  return result;
}

} // namespace kiln::ir

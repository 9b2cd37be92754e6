//===- LoopVersioning.cpp - Runs a loop's rounds with fewer checks --------===//
//
// For a loop whose rounds can be counted beforehand, one test can show that an index stays within
// bounds in all of them, or that an array holds only numbers. If those tests pass, a copy of the
// loop runs first, which lacks the checks and may take several rounds at a time.
//
// The copy always goes on to the original's header, so nothing after the loop sees it. The original
// runs what is left: the last few rounds, one that breaks out, or all of them.
//
//===----------------------------------------------------------------------===//

#include "codegen/passes/ElementKinds.h"
#include "codegen/passes/Passes.h"
#include "codegen/passes/Progressions.h"

namespace kiln::ir {
namespace {

/// These are in nodes.
constexpr size_t kMaxLoopSize = 160;
constexpr size_t kMaxUnrolledSize = 80;
/// A copy must drop a check for every so many nodes.
constexpr size_t kMaxSizePerCheck = 24;
constexpr int64_t kMaxUnrolling = 4;
/// For fewer, the tests would cost more than they save.
constexpr int64_t kMinRounds = 4;
/// In magnitude. A sum that starts larger keeps its checks.
constexpr int64_t kMaxSumBefore = kMaxExactInteger / 16;

class LoopVersioning : Emitter {
public:
  LoopVersioning(Graph &graph, const Loop &loop, const Uses &uses)
      : Emitter(graph), loop(loop), header(loop.header), progressions(*this, loop),
        kinds(*this, loop, uses, [this](Node *condition) { require(condition); }) {}

  bool run() {
    if (header->predecessors.size() != 2 || !findTest() || !canBeCopied())
      return false;
    findBoundsChecks();
    findOverflowChecks();
    if (size >
        kMaxSizePerCheck * (boundsChecks.size() + overflowChecks.size() + kinds.accessCount()))
      return false;
    while (graph.wantsUnrolling && unrolling < kMaxUnrolling &&
           2 * unrolling * size <= kMaxUnrolledSize)
      unrolling *= 2;

    Block *preheader = header->predecessors[0];
    site = preheader->terminator()->site;
    preheader->nodes.pop_back();
    preheader->successors.clear();
    block = preheader;
    rest = graph.newBlock();
    for (const Node *phi : header->phis) {
      newPhiLike(phi, rest);
      roundStart.push_back(phi->inputs[0]);
    }
    emitConditions();
    emitCopy();

    block = rest;
    terminate(make(Op::Jump, {}));
    rest->successors = {header};
    header->predecessors[0] = rest;
    for (size_t i = 0; i < header->phis.size(); ++i)
      header->phis[i]->inputs[0] = rest->phis[i];
    return true;
  }

private:
  /// The loop goes on while `low` is less than `high`, or equal to it if `isInclusive`.
  struct Test {
    Node *low;
    Node *high;
    bool isInclusive;
    /// How much closer they get in each round.
    int64_t stride;
    Block *body;
  };

  bool findTest() {
    const Node *branch = header->terminator();
    if (!branch->is(Op::Branch) ||
        loop.contains(header->successors[0]) == loop.contains(header->successors[1]))
      return false;
    bool holds = loop.contains(header->successors[0]);
    test.body = header->successors[holds ? 0 : 1];
    const Node *condition = branch->inputs[0];
    for (; condition->is(Op::Not); condition = condition->inputs[0])
      holds = !holds;
    bool isLess = condition->is(Op::Less) ||
                  (condition->is(Op::Below) && condition->inputs[0]->range.min >= 0 &&
                   condition->inputs[1]->range.min >= 0);
    if (!isLess && !condition->is(Op::LessEqual))
      return false;
    test.low = condition->inputs[holds ? 0 : 1];
    test.high = condition->inputs[holds ? 1 : 0];
    test.isInclusive = isLess != holds;
    std::optional<Range> rise = progressions.strideOf(test.low);
    std::optional<Range> fall = progressions.strideOf(test.high);
    if (!rise || !fall || rise->min != rise->max || fall->min != fall->max)
      return false;
    test.stride = rise->min - fall->min;
    return test.stride > 0 && test.low->range.within(kSafeRange) &&
           test.high->range.within(kSafeRange) &&
           (progressions.isInvariant(test.low) || progressions.isInvariant(test.high));
  }

  bool endsTheRun(const Block *outside) const {
    return outside->successors.empty() && outside->terminator()->is(Op::Exit);
  }

  /// A round that leaves the loop is repeated by the original, and so must have done nothing yet.
  bool canBeCopied() {
    bool hasHadEffect = false;
    for (const Block *member : loop.blocks) {
      size += member->phis.size() + member->nodes.size() - 1;
      if (member->loop != &loop || size > kMaxLoopSize)
        return false;
      for (const Node *node : member->nodes)
        hasHadEffect |= node->has(traits::Effect);
      for (const Block *next : member->successors)
        if (hasHadEffect && !loop.contains(next) && (member == header || !endsTheRun(next)))
          return false;
    }
    return true;
  }

  /// What `index` never passes, if it is not negative, and a table is likely to be made for that.
  Node *maskOf(const Node *index) {
    if (index->range.within({0, UINT8_MAX}))
      return integer(index->range.max);
    if (!index->is(Op::SignExtend) || !index->inputs[0]->is(Op::And))
      return nullptr;
    const std::vector<Node *> &operands = index->inputs[0]->inputs;
    auto mask =
        std::ranges::find_if(operands, [&](Node *x) { return progressions.isInvariant(x); });
    return mask != operands.end() ? *mask : nullptr;
  }

  /// As `if (i > 0)` does, which may keep an index within bounds.
  bool testsProgression(const Block *member) const {
    const Node *condition =
        member->terminator()->is(Op::Branch) ? member->terminator()->inputs[0] : nullptr;
    while (condition != nullptr && condition->is(Op::Not))
      condition = condition->inputs[0];
    return condition != nullptr && !condition->is(Op::Below) &&
           std::ranges::any_of(condition->inputs, [&](const Node *operand) {
             return !progressions.isInvariant(operand) && progressions.strideOf(operand);
           });
  }

  void findBoundsChecks() {
    bool mayBeSkipped =
        std::ranges::any_of(std::span(loop.blocks).subspan(1),
                            [&](const Block *member) { return testsProgression(member); });
    for (const Block *member : std::span(loop.blocks).subspan(1))
      for (Node *node : member->nodes)
        if (node->is(Op::Below) && node->inputs[1]->rep == Rep::Int &&
            node->inputs[1]->range.within({0, kMaxExactInteger}) &&
            progressions.isInvariant(node->inputs[1]) &&
            (progressions.strideOf(node->inputs[0])
                 ? !mayBeSkipped || member->dominates(header->predecessors[1])
                 : maskOf(node->inputs[0]) != nullptr))
          boundsChecks.push_back(node);
  }

  /// The value that a node keeps within kCounterBound at least, or null.
  static const Node *boundedBy(const Node *node) {
    if (node->is(Op::CheckRange) && (node->imm & integer_kinds::Wide) != 0)
      return node->inputs[0];
    if (!node->is(Op::Less) || node->inputs[0]->rep != Rep::Int)
      return nullptr;
    return node->inputs[1]->isConstant(kCounterBound)    ? node->inputs[0]
           : node->inputs[0]->isConstant(-kCounterBound) ? node->inputs[1]
                                                         : nullptr;
  }

  void findOverflowChecks() {
    for (const Node *phi : header->phis) {
      std::optional<int64_t> step = progressions.distanceFrom(phi, phi->inputs[1]);
      for (const Block *member : step ? std::span(loop.blocks) : std::span<Block *const>()) {
        for (const Node *node : member->nodes) {
          const Node *value = boundedBy(node);
          std::optional<int64_t> distance =
              value ? progressions.distanceFrom(phi, value) : std::nullopt;
          if (!distance)
            continue;
          overflowChecks.push_back(node);
          if (sums.empty() || sums.back().first != phi)
            sums.emplace_back(phi, 1);
          sums.back().second = std::max({sums.back().second, *step, *distance});
        }
      }
    }
  }

  Node *newPhiLike(const Node *phi, Block *home) {
    Node *copy = graph.clone(phi);
    copy->inputs.clear();
    copy->block = home;
    home->phis.push_back(copy);
    return copy;
  }

  void leaveToOriginal() {
    for (size_t i = 0; i < roundStart.size(); ++i)
      rest->phis[i]->inputs.push_back(roundStart[i]);
    jump(rest);
  }

  void require(Node *condition) {
    auto [holds, fails] = branch(condition, BranchHint::Usual);
    block = fails;
    leaveToOriginal();
    block = holds;
  }

  void emitConditions() {
    Node *zero = integer(0);
    Node *room = sub(
        sub(progressions.valueInRound(test.high, zero), progressions.valueInRound(test.low, zero)),
        integer(test.isInclusive ? 0 : 1));
    int64_t least = (kMinRounds - 1) * test.stride;
    require(below(sub(room, integer(least)), integer(Progressions::kMaxRounds - kMinRounds)));
    Node *lastRound = test.stride == 1 ? room : emit(Op::UnsignedDiv, {room, integer(test.stride)});
    kinds.emitConditions(lastRound);
    for (auto [sum, step] : sums) {
      require(below(add(sum->inputs[0], integer(kMaxSumBefore)), integer(2 * kMaxSumBefore)));
      require(less(lastRound, integer((kCounterBound - kMaxSumBefore) / step - 2)));
    }
    for (const Node *check : boundsChecks) {
      Node *index = check->inputs[0];
      if (progressions.strideOf(index)) {
        for (Node *round : {zero, lastRound})
          require(below(progressions.valueInRound(index, round), check->inputs[1]));
      } else {
        Node *mask = maskOf(index);
        require(
            below(mask->rep == Rep::Int ? mask : emit(Op::SignExtend, {mask}), check->inputs[1]));
      }
    }
  }

  void emitCopy() {
    Node *margin = integer((unrolling - 1) * test.stride);
    Node *low = progressions.isInvariant(test.low) ? add(test.low, margin) : nullptr;
    Node *high = low == nullptr ? sub(test.high, margin) : nullptr;
    Block *start = graph.newBlock();
    jump(start);
    block = start;
    for (size_t i = 0; i < roundStart.size(); ++i) {
      newPhiLike(header->phis[i], start)->inputs = {roundStart[i]};
      roundStart[i] = start->phis[i];
    }
    for (int64_t round = 0; round < unrolling; ++round) {
      copies.clear();
      for (size_t i = 0; i < roundStart.size(); ++i)
        copies[header->phis[i]] = roundStart[i];
      copyNodes(header);
      if (round == 0)
        require(emit(
            test.isInclusive ? Op::LessEqual : Op::Less,
            {low != nullptr ? low : copyOf(test.low), high != nullptr ? high : copyOf(test.high)}));
      copyBody();
      for (size_t i = 0; i < roundStart.size(); ++i)
        roundStart[i] = copyOf(header->phis[i]->inputs[1]);
    }
    for (size_t i = 0; i < roundStart.size(); ++i)
      start->phis[i]->inputs.push_back(roundStart[i]);
    jump(start);
  }

  /// Ends in the copy of the block that closes the loop, which it leaves open.
  void copyBody() {
    std::unordered_map<const Block *, Block *> twins{{test.body, block}};
    std::span<Block *const> members = std::span(loop.blocks).subspan(1);
    for (const Block *member : members.subspan(1))
      twins[member] = graph.newBlock();
    for (const Block *member : members) {
      block = twins[member];
      for (const Node *phi : member->phis) {
        Node *copy = copies[phi] = newPhiLike(phi, block);
        for (Node *input : phi->inputs)
          copy->inputs.push_back(copyOf(input));
      }
      copyNodes(member);
      if (member == header->predecessors[1])
        return;
      Block *twin = block;
      terminate(twinOf(member->terminator()));
      for (const Block *next : member->successors) {
        Block *target = loop.contains(next) ? twins[next] : graph.newBlock();
        twin->successors.push_back(target);
        target->predecessors.resize(next->predecessors.size());
        target->predecessors[std::ranges::find(next->predecessors, member) -
                             next->predecessors.begin()] = twin;
        if (!loop.contains(next))
          copyWayOut(next, target);
      }
    }
  }

  void copyWayOut(const Block *outside, Block *twin) {
    block = twin;
    if (!endsTheRun(outside))
      return leaveToOriginal();
    copyNodes(outside);
    terminate(twinOf(outside->terminator()));
  }

  /// All but the terminator.
  void copyNodes(const Block *original) {
    for (const Node *node : std::span(original->nodes).first(original->nodes.size() - 1)) {
      site = node->site;
      Node *twin = twinOf(node);
      state = twin->state;
      if (std::ranges::count(boundsChecks, node) + std::ranges::count(overflowChecks, node) != 0)
        copies[node] = node->rep == Rep::Bool ? boolean(true) : twin->inputs[0];
      else if (Node *access = kinds.emitAccess(node, twin))
        copies[node] = access;
      else
        copies[node] = emit(twin);
    }
  }

  /// Not yet in a block.
  Node *twinOf(const Node *node) {
    Node *twin = graph.clone(node);
    for (Node *&input : twin->inputs)
      input = copyOf(input);
    if (twin->state != nullptr)
      twin->state = copyOf(twin->state);
    return twin;
  }

  Node *copyOf(Node *node) {
    if (auto known = copies.find(node); known != copies.end())
      return known->second;
    if (!node->is(Op::FrameState) && !node->is(Op::VirtualObject))
      return node;
    Node *twin = twinOf(node);
    return copies[node] = twin->inputs == node->inputs && twin->state == node->state ? node : twin;
  }

  const Loop &loop;
  Block *header;
  Progressions progressions;
  ElementKinds kinds;
  Test test{};
  size_t size = 0;
  int64_t unrolling = 1;
  std::vector<const Node *> boundsChecks;
  std::vector<const Node *> overflowChecks;
  /// The phis that those check, each with the most that a round adds or takes.
  std::vector<std::pair<const Node *, int64_t>> sums;
  /// Before the original's header.
  Block *rest = nullptr;
  /// The values of the header's phis in the round that is being copied.
  std::vector<Node *> roundStart;
  std::unordered_map<const Node *, Node *> copies;
};

} // namespace

bool versionLoops(Graph &graph) {
  if (graph.loops.empty())
    return false;
  Uses uses(graph);
  bool changed = false;
  for (const Loop &loop : graph.loops)
    changed |= LoopVersioning(graph, loop, uses).run();
  return changed;
}

} // namespace kiln::ir

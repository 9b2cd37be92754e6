//===- Paths.cpp - Jumps, and the places where paths meet -----------------===//

#include "codegen/regexp/MatcherBuilder.h"

namespace kiln::regexp {

ir::Block *MatcherBuilder::newLabel(size_t count) {
  Block *label = graph.newBlock();
  while (label->phis.size() < count)
    graph.newPhi(label, ir::Rep::Int);
  return label;
}

void MatcherBuilder::jumpWith(Block *label, Values values) {
  assert(label->phis.size() == values.size());
  if (block == nullptr)
    return;
  for (size_t i = 0; i < values.size(); ++i)
    label->phis[i]->inputs.push_back(values[i]);
  jump(label);
}

ir::Block *MatcherBuilder::enterLabel(std::initializer_list<Node *> values) {
  Block *label = newLabel(values.size());
  jumpWith(label, values);
  return block = label;
}

void MatcherBuilder::finishWith(Outcome outcome) {
  terminate(make(ir::Op::Return, {integer(static_cast<int64_t>(outcome))}));
}

void MatcherBuilder::goTo(int32_t pc) {
  if (block == nullptr)
    return;
  if (flow[pc].cannotFail)
    forgetChoices();
  if (loopLabels[pc] == nullptr) {
    arrivals[pc].push_back({std::exchange(block, nullptr), path});
    return;
  }
  spill();
  jumpWith(loopLabels[pc], {path.top, cursor()});
}

void MatcherBuilder::gather(int32_t pc) {
  std::vector<Arrival> arrived = std::move(arrivals[pc]);
  if (arrived.size() <= 1) {
    block = arrived.empty() ? nullptr : arrived[0].block;
    if (block != nullptr)
      path = std::move(arrived[0].path);
    return;
  }
  auto allShare = [&](auto property) {
    return std::ranges::all_of(arrived, [&](const Arrival &each) {
      return property(each.path) == property(arrived[0].path);
    });
  };
  bool keepsList = allShare([](const Path &each) { return each.pending; });
  bool keepsOffset = allShare([](const Path &each) { return each.at.offset; });

  Path merged{.at = {.offset = keepsOffset ? arrived[0].path.at.offset : 0, .available = INT32_MAX},
              .pending = keepsList ? arrived[0].path.pending : nullptr};
  merged.values.resize(keepsList ? arrived[0].path.values.size() : 0);
  Block *label = newLabel(merged.values.size() + 2);
  for (Arrival &each : arrived) {
    block = each.block;
    path = std::move(each.path);
    if (!keepsList)
      spill();
    merged.at.available = std::min(merged.at.available, path.at.available);
    merged.at.next = merged.at.next | path.at.next;
    merged.mayHaveFrames |= path.mayHaveFrames;
    merged.hasChoices |= path.hasChoices;
    Node *base = keepsOffset ? path.at.base : cursor();
    jumpWithList(label, {&base, 1});
  }
  path = std::move(merged);
  path.at.base = resumeAt(label)[0];
}

void MatcherBuilder::enterLoop(int32_t pc) {
  spill();
  loopLabels[pc] = enterLabel({path.top, cursor()});
  path.top = block->phis[0];
  moveTo(block->phis[1]);
  // Then every round starts by forgetting the ones before.
  if (flow[pc].cannotFail)
    return;
  path.hasChoices |= flow[pc].loopHasChoices;
  path.mayHaveFrames |= path.hasChoices || flow[pc].loopSetsGroups;
}

} // namespace kiln::regexp

//===- AllocationHomes.cpp - How late an object that escapes can be made --===//
//
// Waiting pays if it folds a store into the allocation, or leaves that to a path that may not
// be taken. An object has one home, so no code is copied.
//
//===----------------------------------------------------------------------===//

#include "codegen/passes/AllocationHomes.h"

#include <utility>

namespace kiln::ir {
namespace {

bool storesIn(const Node *use, const Node *object) {
  return !use->is(Op::Load) && accessedWord(use, object);
}

/// As opposed to the usual side of a test for an exception, say.
bool isConditional(const Block *block) {
  if (block->predecessors.size() != 1 || block->dominator->successors.size() == 1)
    return false;
  const Node *test = block->dominator->terminator();
  BranchHint usual =
      block == block->dominator->successors[0] ? BranchHint::Likely : BranchHint::Unlikely;
  return !test->is(Op::Branch) || static_cast<BranchHint>(test->imm) != usual;
}

} // namespace

std::optional<size_t> accessedWord(const Node *access, const Node *object) {
  if (!object->is(Op::Allocate) || access->inputs.empty() || access->input(0) != object)
    return std::nullopt;
  bool isLoad = access->is(Op::Load) && access->inputs.size() == 1;
  bool isStore = (access->is(Op::StoreField) || access->is(Op::StoreHeader) ||
                  (access->is(Op::Store) && access->inputs.size() == 2)) &&
                 access->input(1) != object;
  if (!(isLoad || isStore) || (!access->is(Op::StoreHeader) && byteSize(access->width()) != 8))
    return std::nullopt;
  size_t word = access->imm / 8;
  return word < object->inputs.size() ? std::optional(word) : std::nullopt;
}

const Node *AllocationHomes::find(const Node *allocation) {
  const Block *home = dominatorOfEscapes(allocation);
  if (home == nullptr)
    return nullptr;
  while (home != allocation->block &&
         ((home->loop != nullptr && !home->loop->contains(allocation->block)) ||
          !gainsOverDominator(allocation, home) || splitsPaths(allocation, home)))
    home = home->dominator;
  return positionIn(allocation, home);
}

const Block *AllocationHomes::dominatorOfEscapes(const Node *allocation) const {
  const Block *lowest = nullptr;
  auto cover = [&](const Block *block) {
    lowest = lowest == nullptr ? block : lowest;
    while (!lowest->dominates(block))
      lowest = lowest->dominator;
  };
  for (const Node *use : uses[allocation->id]) {
    if (!use->is(Op::Phi) && !accessedWord(use, allocation))
      cover(use->block);
    for (size_t i = 0; use->is(Op::Phi) && i < use->inputs.size(); ++i)
      if (use->inputs[i] == allocation)
        cover(use->block->predecessors[i]);
  }
  return lowest;
}

bool AllocationHomes::gainsOverDominator(const Node *allocation, const Block *home) const {
  return isConditional(home) || std::ranges::any_of(uses[allocation->id], [&](const Node *use) {
           return storesIn(use, allocation) && use->block->id > home->dominator->id &&
                  use->block->id <= home->id;
         });
}

bool AllocationHomes::splitsPaths(const Node *allocation, const Block *home) {
  std::vector<const Block *> others = mentions.of(allocation);
  for (const Node *use : uses[allocation->id])
    if (!use->is(Op::Phi))
      others.push_back(use->block);
  std::erase_if(others,
                [&](const Block *other) { return other->id < home->id || home->dominates(other); });
  if (others.empty())
    return false;

  // A path that closes a loop passes the allocation again, so those edges do not count.
  uint32_t last = (*std::ranges::max_element(others, {}, &Block::id))->id;
  std::vector<bool> isReached(graph.blocks.size());
  isReached[home->id] = true;
  for (uint32_t id = home->id; id < last; ++id)
    for (const Block *next : graph.blocks[id]->successors)
      if (isReached[id] && next->id > id)
        isReached[next->id] = true;
  return std::ranges::any_of(others, [&](const Block *other) { return isReached[other->id]; });
}

/// Right after the last store that can be folded.
const Node *AllocationHomes::positionIn(const Node *allocation, const Block *home) const {
  const Node *position = home != allocation->block ? home->nodes.front() : nullptr;
  if (std::ranges::none_of(uses[allocation->id], [&](const Node *use) {
        return use->block == home && storesIn(use, allocation);
      }))
    return position;
  for (size_t i = 0; i < home->nodes.size(); ++i) {
    const Node *node = home->nodes[i];
    if (storesIn(node, allocation))
      position = home->nodes[i + 1];
    else if (std::ranges::count(node->inputs, allocation) != 0 && !accessedWord(node, allocation))
      break;
  }
  return position;
}

const std::vector<const Block *> &Mentions::of(const Node *object) {
  if (!blocks)
    find();
  return (*blocks)[object];
}

void Mentions::find() {
  blocks.emplace();
  std::vector<const Block *> seenIn(graph.nodeCount());
  auto visit = [&](auto &self, const Node *value, const Block *block) -> void {
    if (value == nullptr || std::exchange(seenIn[value->id], block) == block)
      return;
    if (isAllocation(value) || (value->is(Op::Phi) && !value->types.maybe(types::Primitive)))
      (*blocks)[value].push_back(block);
    if (!value->is(Op::FrameState) && !value->is(Op::VirtualObject))
      return;
    for (size_t i = 0; i < value->inputs.size(); ++i)
      self(self, value->input(i), block);
    self(self, value->state, block);
  };
  graph.forEachNode([&](const Node *node) { visit(visit, node->state, node->block); });
}

} // namespace kiln::ir

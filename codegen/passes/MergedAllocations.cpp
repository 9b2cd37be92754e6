//===- MergedAllocations.cpp - Makes one object where several paths meet --===//
//
// A phi of new objects, as in `sum = sum.plus(v)` or after a call with several returns, becomes a
// new object of phis. Escape analysis can then remove it, and those that it stands for.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/passes/AllocationHomes.h"
#include "codegen/passes/Passes.h"

#include "runtime/core/value/Value.h"

#include <unordered_set>

namespace kiln::ir {
namespace {

/// In objects and phis together.
constexpr size_t kMaxWebSize = 32;
constexpr size_t kMaxWords = 12;

/// An array's loads may give the address of its elements.
bool isFieldLoad(const Node *use, const Node *model) {
  return model->is(Op::Allocate) && use->is(Op::Load) && use->inputs.size() == 1;
}

/// Lowering must see them.
bool hasHoles(const Node *allocation) {
  auto isHole = [](const Node *element) { return element->isConstant(Value::kEmpty); };
  return allocation->is(Op::AllocateArray) && std::ranges::any_of(allocation->inputs, isHole);
}

class MergedAllocations {
public:
  explicit MergedAllocations(Graph &graph) : graph(graph), uses(graph), mentions(graph) {}

  bool run(const std::vector<Node *> &phis) {
    std::vector<std::vector<Node *>> webs;
    for (Node *phi : phis)
      if (std::vector<Node *> web = webOf(phi); canMerge(web))
        webs.push_back(std::move(web));
    std::ranges::for_each(webs, [&](const auto &web) { merge(web); });
    return !webs.empty();
  }

private:
  /// All that is linked to `first` through phis. Empty if it has been seen.
  std::vector<Node *> webOf(Node *first) {
    std::vector<Node *> web;
    auto add = [&](Node *member) {
      if (member->block == nullptr || seen.insert(member).second)
        web.push_back(member);
    };
    add(first);
    for (size_t visited = 0; visited < web.size();) {
      const Node *member = web[visited++];
      if (member->is(Op::Phi))
        std::ranges::for_each(member->inputs, add);
      for (Node *use : member->block != nullptr ? uses[member->id] : std::span<Node *const>())
        if (use->is(Op::Phi))
          add(use);
    }
    return web;
  }

  bool canMerge(const std::vector<Node *> &web) {
    auto model = std::ranges::find_if(web, isAllocation);
    if (model == web.end() || web.size() > kMaxWebSize || (*model)->inputs.size() > kMaxWords)
      return false;
    auto isAlike = [&](const Node *member) {
      return member->is(Op::Phi) ||
             (member->is((*model)->op) && member->types == (*model)->types && !hasHoles(member) &&
              std::ranges::equal(member->inputs, (*model)->inputs, {}, &Node::rep, &Node::rep));
    };
    return std::ranges::all_of(web, isAlike) && std::ranges::all_of(web, [&](const Node *member) {
             return isHandedOver(member, *model);
           });
  }

  /// Whether the phis get it as it was made, and are then the only way to reach it.
  bool isHandedOver(const Node *member, const Node *model) {
    std::vector<const Block *> edges;
    std::vector<const Block *> merges;
    std::vector<const Block *> changes;
    std::vector<const Block *> needs = mentions.of(member);
    for (const Node *use : uses[member->id]) {
      if (!use->is(Op::Phi)) {
        needs.push_back(use->block);
        if (!isFieldLoad(use, model))
          changes.push_back(use->block);
        continue;
      }
      auto isRival = [&](const Node *other) {
        return other != use && other->is(Op::Phi) && other->block == use->block;
      };
      if (std::ranges::any_of(uses[member->id], isRival))
        return false;
      merges.push_back(use->block);
      for (size_t i = 0; i < use->inputs.size(); ++i)
        if (use->inputs[i] == member)
          edges.push_back(use->block->predecessors[i]);
    }
    std::erase(merges, member->block);
    needs.insert(needs.end(), edges.begin(), edges.end());
    return !reaches(changes, edges, member->block) && !reaches(merges, needs, member->block);
  }

  /// Without passing `origin` anew, which makes another object.
  bool reaches(std::vector<const Block *> pending, const std::vector<const Block *> &targets,
               const Block *origin) const {
    if (targets.empty())
      return false;
    std::unordered_set<const Block *> visited{origin};
    while (!pending.empty()) {
      const Block *block = pending.back();
      pending.pop_back();
      if (!origin->dominates(block))
        continue;
      if (std::ranges::count(targets, block) != 0)
        return true;
      for (const Block *next : block->successors)
        if (visited.insert(next).second)
          pending.push_back(next);
    }
    return false;
  }

  void merge(const std::vector<Node *> &web) {
    const Node *model = *std::ranges::find_if(web, isAllocation);
    for (Node *phi : web) {
      if (!phi->is(Op::Phi))
        continue;
      Node *object = phi->replacement = graph.clone(model);
      for (Node *&word : object->inputs)
        word = graph.newPhi(phi->block, word->rep);
      object->block = phi->block;
      phi->block->nodes.insert(phi->block->nodes.begin(), object);
    }
    for (const Node *phi : web)
      for (size_t word = 0; phi->is(Op::Phi) && word < model->inputs.size(); ++word)
        for (Node *input : phi->inputs)
          phi->replacement->inputs[word]->inputs.push_back(input->resolved()->inputs[word]);
  }

  Graph &graph;
  Uses uses;
  Mentions mentions;
  std::unordered_set<const Node *> seen;
};

} // namespace

bool mergeAllocations(Graph &graph) {
  std::vector<Node *> phis;
  for (const Block *block : graph.blocks)
    for (Node *phi : block->phis)
      if (phi->types.is(types::AnyObject | types::Internal) &&
          std::ranges::any_of(phi->inputs, isAllocation))
        phis.push_back(phi);
  return !phis.empty() && MergedAllocations(graph).run(phis);
}

} // namespace kiln::ir

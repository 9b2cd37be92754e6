//===- ElementForwarding.cpp - Spares a loop the load of what it stored ---===//
//
// In `row[j] = f(row[j - 1])` each round would wait for the last one's store to reach its load.
// Here that load becomes a phi of the stored values. Peeling has put the first store before the
// loop. The load's checks stay, and show that the store was within bounds.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/passes/MemoryState.h"

#include <optional>

namespace kiln::ir {
namespace {

/// An index, as a constant and a multiple of each of some values.
struct LinearSum {
  int64_t constant = 0;
  std::map<Node *, int64_t> terms;
  bool operator==(const LinearSum &) const = default;

  void add(Node *value, int64_t factor, int depth = 6) {
    value = value->resolved();
    if (value->isConstant() && kInt32Range.contains(value->imm)) {
      constant += factor * value->imm;
    } else if (depth > 0 && value->is(Op::CheckRange)) {
      add(value->inputs[0], factor, depth);
    } else if (depth > 0 && (value->is(Op::Add) || value->is(Op::Sub))) {
      add(value->inputs[0], factor, depth - 1);
      add(value->inputs[1], value->is(Op::Add) ? factor : -factor, depth - 1);
    } else if ((terms[value] += factor) == 0) {
      terms.erase(value);
    }
  }
};

LinearSum sumOf(Node *index) {
  LinearSum sum;
  sum.add(index, 1);
  return sum;
}

/// What a store has as its first input: the array, or a typed array's data. Null for any other
/// node.
Node *ownerOfElement(const Node *load) {
  if (!load->is(Op::Load) || load->inputs.size() != 2 || load->imm != 0)
    return nullptr;
  Node *elements = load->inputs[0];
  if (load->heap == heapId(heaps::TypedElements))
    return elements;
  bool isOfArray = load->heap == heapId(heaps::Elements) && elements->is(Op::Load) &&
                   elements->heap == heapId(heaps::Storage);
  return isOfArray ? elements->inputs[0] : nullptr;
}

class ElementForwarding : Emitter {
public:
  ElementForwarding(Graph &graph, Node *load)
      : Emitter(graph), load(load), owner(ownerOfElement(load)), loop(*load->block->loop) {}

  bool run() {
    LinearSum index = sumOf(load->inputs[1]);
    auto isCarried = [&](const Node *value) {
      return value->is(Op::Phi) && value->block == loop.header;
    };
    if (!isInvariant(owner) || !isUnwrittenSinceHeader() ||
        !std::ranges::all_of(index.terms, [&](const auto &term) {
          return isInvariant(term.first) || isCarried(term.first);
        }))
      return false;

    std::vector<const Node *> stores;
    for (const Block *before : loop.header->predecessors) {
      LinearSum there{index.constant, {}};
      for (auto [value, factor] : index.terms)
        there.add(isCarried(value) ? value->inputs[stores.size()] : value, factor);
      const Node *store = lastWrite(before, before->terminator(), nullptr).value_or(nullptr);
      if (store == nullptr || !suits(store) || sumOf(store->inputs[1]) != there)
        return false;
      stores.push_back(store);
    }
    Node *phi = graph.newPhi(loop.header, load->rep);
    for (size_t i = 0; i < stores.size(); ++i)
      atEndOf(loop.header->predecessors[i],
              [&] { phi->inputs.push_back(asLoaded(stores[i]->input(2))); });
    load->replacement = phi;
    return true;
  }

private:
  static constexpr uint32_t kMaxBlocksSearched = 60;

  bool isInvariant(const Node *value) const {
    return value->block == nullptr || !loop.contains(value->block);
  }

  bool overwrites(const Node *node) const {
    MemoryState written;
    written.applyWrites(node, 1);
    return written.seenBy(load) != 0;
  }

  bool suits(const Node *store) const {
    bool isTyped = load->heap == heapId(heaps::TypedElements);
    return store->is(isTyped ? Op::SetTypedElement : Op::SetElement) && store->input(0) == owner &&
           (!isTyped || store->width() == load->width());
  }

  bool isUnwrittenSinceHeader() const {
    return lastWrite(load->block, load, loop.header) == nullptr;
  }

  /// The write that is the last on every path to `node`, or null if there is none from the start
  /// of `first`. Nothing if the paths differ.
  std::optional<const Node *> lastWrite(const Block *block, const Node *node,
                                        const Block *first) const {
    auto isWrite = [&](const Node *other) { return overwrites(other); };
    uint32_t start = block->id;
    auto end = std::ranges::find(block->nodes, node);
    for (;;) {
      if (auto found = std::find_if(std::reverse_iterator(end), block->nodes.rend(), isWrite);
          found != block->nodes.rend())
        return *found;
      if (block == first)
        return nullptr;
      if (block->isLoopHeader() || block->dominator == nullptr ||
          start - block->dominator->id > kMaxBlocksSearched)
        return std::nullopt;
      for (uint32_t id = block->dominator->id + 1; block->predecessors.size() > 1 && id < block->id;
           ++id)
        if (graph.blocks[id]->isLoopHeader() ||
            std::ranges::any_of(graph.blocks[id]->nodes, isWrite))
          return std::nullopt;
      block = block->dominator;
      end = block->nodes.end();
    }
  }

  Node *asLoaded(Node *stored) {
    Width width = load->width();
    if (width == Width::F32)
      return floatUnary(FloatOperation::ToSingle, stored);
    if (byteSize(width) == 8)
      return stored;
    Range range = rangeOf(width);
    if (range.min == 0)
      return both(stored, integer(range.max));
    Node *excess = word32(32 - 8 * byteSize(width));
    return emit(Op::SignExtend,
                {emit(Op::Sar, {emit(Op::Shl, {emit(Op::ToWord32, {stored}), excess}), excess})});
  }

  Node *load;
  Node *owner;
  const Loop &loop;
};

} // namespace

bool forwardElements(Graph &graph) {
  std::vector<Node *> loads;
  for (const Loop &loop : graph.loops) {
    auto isStore = [](const Node *node) {
      return node->is(Op::SetElement) || node->is(Op::SetTypedElement);
    };
    if (std::ranges::none_of(loop.blocks, [&](const Block *block) {
          return block->loop == &loop && std::ranges::any_of(block->nodes, isStore);
        }))
      continue;
    for (const Block *block : loop.blocks)
      if (block->loop == &loop)
        std::ranges::copy_if(block->nodes, std::back_inserter(loads), ownerOfElement);
  }
  bool changed = false;
  for (Node *load : loads)
    changed |= ElementForwarding(graph, load).run();
  return changed;
}

} // namespace kiln::ir

//===- ValueNumbering.cpp - Shares values, loads and checks ---------------===//
//
// One walk emits every node again, which folds it, and replaces it with an equal
// one that dominates it. Reads are equal only while their heaps are unwritten, and
// stores feed the loads after them. Guards and branches decide later conditions and
// narrow types. On a peeled loop, this also takes invariant checks and loads out of
// the body, without ever running a check that the program would not have reached.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/ir/RuntimeAccess.h"
#include "codegen/ir/Uses.h"
#include "codegen/passes/Beliefs.h"
#include "codegen/passes/Conditions.h"
#include "codegen/passes/MemoryState.h"
#include "codegen/passes/Passes.h"
#include "codegen/passes/ScopedTable.h"

#include <unordered_set>

namespace kiln::ir {
namespace {

using Stamp = MemoryState::Stamp;

struct Key {
  Op op;
  int64_t imm = 0;
  uint32_t aux = 0;
  Stamp stamp = 0;
  std::array<const Node *, 4> inputs{};
  bool operator==(const Key &) const = default;
};

uint64_t hashOf(const Key &key) {
  uint64_t hash = static_cast<uint64_t>(key.op) + static_cast<uint64_t>(key.imm) * 31 +
                  key.aux * 131 + key.stamp * 8191;
  for (const Node *input : key.inputs)
    hash = hash * 1000003 + (input != nullptr ? input->id : 0);
  return hash * 0x9E3779B97F4A7C15 >> 32;
}

class ValueNumbering : Emitter {
public:
  explicit ValueNumbering(Graph &graph)
      : Emitter(graph), memoryAtEnd(graph.blocks.size()), isReached(graph.blocks.size()),
        bucketMask(std::bit_ceil(graph.size()) - 1) {}

  bool run() {
    findReadOnlyArrays();
    for (Block *next : graph.blocks) {
      if (!enter(next))
        continue;
      rewriteBlock(next, [&](Node *node) {
        Node *result = visit(node);
        changed |= result != node;
        return result;
      });
      memoryAtEnd[next->id] = memory;
    }
    return changed;
  }

private:
  void findReadOnlyArrays() {
    std::optional<Uses> uses;
    auto onlyReads = [](const Node *use) { return use->is(Op::Load) || use->is(Op::GetElement); };
    graph.forEachNode([&](Node *node) {
      if (!node->is(Op::AllocateArray))
        return;
      if (!uses)
        uses.emplace(graph);
      if (std::ranges::all_of((*uses)[node->id], onlyReads))
        readOnlyArrays.insert(node);
    });
  }

  bool enter(Block *next) {
    bool isFirst = true;
    for (const Block *before : next->predecessors) {
      if (!isReached[before->id])
        continue;
      if (std::exchange(isFirst, false))
        memory = memoryAtEnd[before->id];
      else
        memory.merge(memoryAtEnd[before->id], ++clock);
    }
    if (isFirst && next != graph.blocks[0])
      return false;
    isReached[next->id] = true;
    if (next->isLoopHeader()) {
      ++clock;
      for (const Block *member : next->loop->blocks)
        for (const Node *node : member->nodes)
          memory.applyWrites(node, clock);
    }
    block = next;
    forEachImpliedOnEntry(next, [&](Node *condition, bool holds) { learn(condition, holds); });
    return true;
  }

  Node *visit(Node *node) {
    for (Node *&input : node->inputs) {
      if (input->rep == Rep::Bool)
        input = decided(input);
      else if (Node *layout = input->is(Op::HeaderLayout) ? lookUp(keyOf(input)) : nullptr)
        input = layout;
    }
    if (node->is(Op::Guard) && node->inputs[0]->isConstant(0)) {
      exit(node->reason, node->state);
      return nothing();
    }
    if ((node->is(Op::Branch) || node->is(Op::Switch)) && node->inputs[0]->isConstant())
      takeOnlyEdge(node);
    if (node->is(Op::Jump))
      decidePhiInputs();
    if (!node->is(Op::HasType) && !node->is(Op::Truthy))
      return emit(node);
    Node *tested = node->inputs[0];
    node->aux = knownTypes(tested).bits();
    Node *result = emit(node);
    // What a value says of itself is checked last, when that cannot make it escape.
    if (result != node && knownTypes(tested) != tested->types)
      checkBelief(*this, tested, knownTypes(tested), node->op);
    return result;
  }

  /// `a || b` gives `a` where that is known to be true.
  void decidePhiInputs() {
    const Block *next = block->successors[0];
    size_t position = std::ranges::find(next->predecessors, block) - next->predecessors.begin();
    for (Node *phi : next->phis) {
      Node *input = phi->input(position);
      Node *condition = input->is(Op::BoxBool) ? input->input(0) : input;
      Node *outcome = condition->rep == Rep::Bool ? decided(condition) : condition;
      if (outcome != condition) {
        phi->inputs[position] = input == condition ? outcome : boxBool(outcome);
        changed = true;
      }
    }
  }

  void takeOnlyEdge(Node *node) {
    Block *taken = block->successors[takenSuccessor(node, block->successors.size())];
    for (Block *successor : block->successors)
      if (successor != taken)
        successor->removePredecessor(block);
    block->successors = {taken};
    node->op = Op::Jump;
    node->inputs.clear();
    changed = true;
  }

  Node *append(Node *node) override {
    if (Node *known = findKnown(node))
      return known;
    bool isShared = !node->has(traits::Effect | traits::Fixed | traits::Terminator) &&
                    node->inputs.size() <= Key{}.inputs.size();
    if (isShared) {
      if (Node *earlier = lookUp(keyOf(node)))
        return node->rep == Rep::Bool ? decided(earlier) : earlier;
      record(keyOf(node), node);
    }
    stampAt(node) = node->is(Op::Allocate) || node->is(Op::AllocateArray)
                        ? ++clock
                        : memory.lastWrite(heapId(heaps::Bindings));
    if (node->writes != heaps::None)
      memory.applyWrites(node, ++clock);
    learnFrom(node);
    return Emitter::append(node);
  }

  Key keyOf(const Node *node) const {
    // What a type test knew beforehand does not change its result.
    bool ignoresAux = node->is(Op::HasType) || node->is(Op::Truthy) || node->is(Op::CheckRange);
    bool ignoresImm = node->is(Op::Truthy) || node->is(Op::GetProperty) ||
                      node->is(Op::UnboxFloat) || node->is(Op::TruncateValue);
    Key key{node->op, ignoresImm ? 0 : node->imm, ignoresAux ? 0 : node->aux, memory.seenBy(node)};
    std::ranges::copy(node->inputs, key.inputs.begin());
    return key;
  }

  Key loadKey(Width width, HeapId heap, const Node *base, int64_t offset,
              const Node *index = nullptr) const {
    return {Op::Load, offset, static_cast<uint32_t>(width), memory.lastWrite(heap), {base, index}};
  }

  Node *lookUp(const Key &key) const {
    const auto *found = available.find(hashOf(key) & bucketMask, block,
                                       [&](const auto &entry) { return entry.first == key; });
    return found != nullptr ? found->second : nullptr;
  }

  void record(const Key &key, Node *value) {
    available.add(hashOf(key) & bucketMask, block, {key, value});
  }

  /// The time of an allocation; for anything else, the last write to the bindings before it.
  Stamp &stampAt(const Node *node) {
    if (node->id >= stamps.size())
      stamps.resize(2 * size_t{graph.nodeCount()});
    return stamps[node->id];
  }

  /// Results that come from something other than an equal node.
  Node *findKnown(Node *node) {
    switch (node->op) {
    case Op::Load:
      return findLoaded(node);
    case Op::GetElement:
      return findElement(node);
    case Op::CheckBinding:
      return findBindingCheck(node);
    case Op::UnboxInt:
    case Op::UnboxFloat:
    case Op::TruncateValue:
      return findUnboxed(node);
    case Op::SetElement:
      markIfInBounds(node);
      return nullptr;
    default:
      return nullptr;
    }
  }

  bool isAsAllocated(const Node *allocation, HeapId heap) {
    return readOnlyArrays.contains(allocation) || memory.lastWrite(heap) < stampAt(allocation);
  }

  Node *findLoaded(Node *load) {
    if (load->heap == heapId(heaps::Elements) && load->inputs.size() == 2)
      return findObjectElement(load);
    Node *base = load->inputs[0];
    if (load->heap == kAnyHeap || load->inputs.size() > 1 || load->has(traits::Fixed))
      return nullptr;
    if (base->is(Op::Allocate) && byteSize(load->width()) == 8 && isAsAllocated(base, load->heap) &&
        static_cast<size_t>(load->imm / 8) < base->inputs.size())
      return base->input(load->imm / 8);
    if (base->is(Op::AllocateArray) && isAsAllocated(base, load->heap)) {
      if (load->heap == heapId(heaps::Header))
        return base->input(0);
      if (load->heap == heapId(heaps::Length))
        return integer(static_cast<int64_t>(base->inputs.size()) - 1);
    }
    // A constant variable is shared across writes, but its one store still feeds it.
    return lookUp(loadKey(load->width(), load->heap, base, load->imm));
  }

  Node *findObjectElement(Node *load) {
    if (Node *same = lookUp(keyOf(load)))
      return same;
    Key key{Op::GetElement,
            load->imm,
            kNone,
            memory.lastWrite(heapId(heaps::ObjectElements)),
            {load->inputs[0], load->inputs[1]}};
    if (Node *earlier = lookUp(key); earlier != nullptr && knownTypes(earlier).is(types::AnyObject))
      return earlier;
    record(key, load);
    return nullptr;
  }

  Node *findElement(Node *node) {
    Node *array = node->inputs[0];
    Node *index = node->inputs[1];
    if (!array->is(Op::AllocateArray) || !index->isConstant() ||
        static_cast<uint64_t>(index->imm) >= array->inputs.size() - 1 ||
        !isAsAllocated(array, heapId(heaps::Elements)) ||
        !isAsAllocated(array, heapId(heaps::Length)))
      return nullptr;
    Node *element = array->input(index->imm + 1);
    return element->isConstant(0) ? nullptr : element;
  }

  /// A header that a binding gave needs no check while the bindings stand.
  Node *findBindingCheck(Node *check) {
    Node *header = check->inputs[0];
    if (!header->is(Op::BoundHeader) || header->imm != check->imm)
      return nullptr;
    Node *source = header->input(0);
    bool stands = stampAt(source) == memory.lastWrite(heapId(heaps::Bindings));
    return source->aux == check->aux && stands ? source : nullptr;
  }

  /// An integer that passed a stricter check passes this one.
  Node *findUnboxed(Node *unbox) {
    for (int64_t kinds = 0; kinds <= (integer_kinds::Wide | integer_kinds::NegativeZero); ++kinds) {
      bool isStricter = unbox->is(Op::UnboxInt) ? (kinds & ~unbox->imm) == 0
                                                : unbox->is(Op::TruncateValue) ||
                                                      (kinds & integer_kinds::NegativeZero) == 0;
      Node *earlier =
          isStricter ? lookUp({Op::UnboxInt, kinds, 0, 0, {unbox->inputs[0]}}) : nullptr;
      if (earlier != nullptr)
        return unbox->is(Op::UnboxInt)
                   ? earlier
                   : emit(unbox->is(Op::UnboxFloat) ? Op::IntToFloat : Op::ToWord32, {earlier});
    }
    return nullptr;
  }

  void markIfInBounds(Node *store) {
    Node *length = lookUp(
        loadKey(Width::Length32, heapId(heaps::Length), store->inputs[0], offsets::kArrayLength));
    Node *test = lookUp({Op::Below, 0, 0, 0, {store->inputs[1], length}});
    if (store->imm == static_cast<int64_t>(ElementPosition::Anywhere) && test != nullptr &&
        decided(test)->isConstant(1)) {
      store->imm = static_cast<int64_t>(ElementPosition::InBounds);
      store->writes = heaps::Elements;
      // Later loads may wait for the store's address, so that should not take a load of its own.
      if (Node *elements = lookUp(loadKey(Width::Word, heapId(heaps::Storage), store->inputs[0],
                                          offsets::kArrayElements)))
        store->inputs.push_back(elements);
      changed = true;
    }
  }

  void learnFrom(Node *node) {
    switch (node->op) {
    case Op::Guard:
      forEachImplied(node->inputs[0], true, [&](Node *part, bool holds) { learn(part, holds); });
      break;
    case Op::UnboxInt:
    case Op::UnboxFloat:
      narrow(node->inputs[0], types::Number);
      break;
    case Op::CheckClosure:
      narrow(node->inputs[0], types::Function | types::Empty);
      break;
    case Op::Store:
    case Op::StoreField:
      if (byteSize(node->width()) == 8)
        record(loadKey(node->width(), node->heap, node->inputs[0], node->imm,
                       node->inputs.size() == 3 ? node->inputs[1] : nullptr),
               node->inputs.back());
      break;
    case Op::StoreHeader:
      record(loadKey(Width::Word, heapId(heaps::Header), node->inputs[0], 0), node->inputs[1]);
      break;
    case Op::AssumeBinding:
      record({Op::CheckBinding, node->imm, node->aux, stampAt(node), {node->inputs[0]}}, node);
      [[fallthrough]];
    case Op::CheckBinding:
      if (uint32_t layoutWord = BoundShape::decode(node->imm).layoutWord)
        learnLayout(node->inputs[0], word32(layoutWord));
      break;
    default:
      break;
    }
  }

  void learn(Node *condition, bool holds) {
    outcomes.add(condition->id, block, holds ? 1 : 0);
    if (condition->is(Op::HasType))
      narrow(condition->input(0),
             holds ? condition->testedTypes() : types::All - condition->testedTypes());
    if (condition->is(Op::IsDenseArray) && holds && condition->input(0)->is(Op::Load))
      narrow(condition->input(0)->input(0), types::Array);
    if (condition->is(Op::Truthy) && holds)
      narrow(condition->input(0), types::All - types::Nullish);
    if (condition->is(Op::Equal) && holds && condition->input(0)->is(Op::HeaderLayout) &&
        condition->input(1)->isConstant())
      learnLayout(condition->input(0)->input(0), condition->input(1));
  }

  void learnLayout(const Node *header, Node *layoutWord) {
    record({Op::HeaderLayout, 0, 0, 0, {header}}, layoutWord);
    if (header->is(Op::Load))
      narrow(header->input(0), typeOfKind(static_cast<CellKind>(layoutWord->imm)));
  }

  /// Each entry includes those that dominate it.
  void narrow(const Node *value, TypeSet allowed) {
    narrowings.add(value->id, block, knownTypes(value) & allowed);
  }

  TypeSet knownTypes(const Node *value) const {
    const TypeSet *known = narrowings.find(value->id, block, [](TypeSet) { return true; });
    return known != nullptr ? *known & value->types : value->types;
  }

  /// The constant that a condition is here, or else the condition.
  Node *decided(Node *condition) {
    const uint8_t *outcome = outcomes.find(condition->id, block, [](uint8_t) { return true; });
    return outcome != nullptr ? boolean(*outcome != 0) : condition;
  }

  bool changed = false;
  Stamp clock = 0;
  MemoryState memory;
  std::vector<MemoryState> memoryAtEnd;
  std::vector<bool> isReached;
  size_t bucketMask;
  ScopedTable<std::pair<Key, Node *>> available;
  ScopedTable<uint8_t> outcomes;
  ScopedTable<TypeSet> narrowings;
  std::vector<Stamp> stamps;
  std::unordered_set<const Node *> readOnlyArrays;
};

} // namespace

bool numberValues(Graph &graph) { return ValueNumbering(graph).run(); }

} // namespace kiln::ir

//===- ElementLoads.cpp - Finds the element loads that must hit -----------===//
//
// GetElement gives undefined past the end and for holes, because programs read
// there on purpose. Where no use can tell undefined from other values and some use
// would exit on it anyway, the load itself may exit: it becomes a bounds check and
// a plain load, which the other passes can share and remove. A typed element that is
// truncated, as in `bytes[i] << 8`, needs neither an exit nor a box.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/RuntimeAccess.h"
#include "codegen/ir/Uses.h"
#include "codegen/passes/Passes.h"

#include <unordered_set>

namespace kiln::ir {
namespace {

class ElementLoads : Emitter {
public:
  explicit ElementLoads(Graph &graph) : Emitter(graph), uses(graph) {}

  bool run() {
    std::unordered_set<const Node *> mustHit;
    std::unordered_set<const Node *> truncated;
    graph.forEachNode([&](Node *node) {
      if (!node->is(Op::GetElement))
        return;
      Demand demand = demandOn(node);
      bool isArray = node->aux == static_cast<uint32_t>(ValueType::Array);
      auto history = static_cast<ElementHistory>(node->imm);
      bool expectsNumber = history == ElementHistory::Numbers ||
                           (isArray && history == ElementHistory::Unknown &&
                            node->predicted.is(types::Number) && !demand.testsForUndefined);
      if (expectsNumber && demand.truncates)
        mustHit.insert(node);
      else if (demand.testsForUndefined || demand.truncates || history == ElementHistory::Missed)
        node->predicted |= types::Undefined;
      else if (demand.rejectsUndefined)
        mustHit.insert(node);
      if (demand.truncates && !isArray)
        truncated.insert(node);
    });
    simplifyPhis(graph);
    graph.resolve();
    if (mustHit.empty() && truncated.empty())
      return false;

    for (Block *next : std::vector(graph.blocks))
      rewriteBlock(next, [&](Node *node) {
        return mustHit.contains(node)     ? loadOrExit(node)
               : truncated.contains(node) ? loadOrZero(node)
                                          : Emitter::append(node);
      });
    return true;
  }

private:
  struct Demand {
    bool testsForUndefined = false;
    bool rejectsUndefined = false;
    bool truncates = false;
  };

  Demand demandOn(const Node *load) const {
    Demand demand;
    std::vector<const Node *> carriers{load};
    for (size_t i = 0; i < carriers.size(); ++i) {
      for (const Node *use : uses[carriers[i]->id]) {
        if (use->is(Op::Phi) && std::ranges::count(carriers, use) == 0)
          carriers.push_back(use);
        demand.truncates |= use->is(Op::TruncateValue);
        if (use->is(Op::UnboxInt) || use->is(Op::UnboxFloat) || isGuardedType(use))
          demand.rejectsUndefined = true;
        else if (isTest(use))
          demand.testsForUndefined = true;
      }
    }
    return demand;
  }

  bool isGuardedType(const Node *use) const {
    auto isGuard = [](const Node *user) { return user->is(Op::Guard); };
    return use->is(Op::HasType) && !use->testedTypes().maybe(types::Undefined) &&
           std::ranges::any_of(uses[use->id], isGuard);
  }

  bool isTest(const Node *use) const {
    if (use->is(Op::HasType))
      return use->testedTypes().maybe(types::Undefined);
    // As in `counts[i] | 0`, whose only purpose may be to turn undefined into zero.
    if (use->is(Op::TruncateValue))
      return std::ranges::any_of(uses[use->id],
                                 [](const Node *user) { return user->is(Op::SignExtend); });
    return use->is(Op::Truthy) || use->is(Op::StrictEqual) || use->is(Op::GenericOperator);
  }

  /// Undefined truncates to zero, so folding then takes the number without its box.
  Node *loadOrZero(const Node *node) {
    TypeSet arrayType(static_cast<ValueType>(node->aux));
    Node *index = node->inputs[1];
    Node *isInside = below(index, node->input(2));
    Width width = elementWidth(arrayType);
    bool isFloat = repOf(width) == Rep::Float;
    Join loaded(*this);
    loaded.addIf(invert(isInside), isFloat ? real(0) : integer(0), BranchHint::Unlikely);
    Node *number =
        loaded.finish(load(width, heapId(heaps::TypedElements), node->input(3), 0, index));
    Node *result =
        make(Op::NumberIf, {isInside, isFloat ? emit(Op::BoxFloat, {number}) : boxInt(number)});
    result->types = node->types;
    result->predicted = node->predicted;
    return emit(result);
  }

  Node *loadOrExit(const Node *node) {
    Node *index = node->inputs[1];
    TypeSet arrayType(static_cast<ValueType>(node->aux));
    guard(below(index, node->input(2)), ExitReason::OutOfBounds);
    Node *element = loadElementAt(*this, node->input(3), arrayType, index);
    if (arrayType != types::Array)
      return element;

    // One test rules out a hole and checks the type that the uses want.
    element->predicted = node->predicted;
    if (!node->predicted.is(types::Number)) {
      guard(invert(hasType(element, types::Empty)), ExitReason::Hole);
      return element;
    }
    return speculateNumber(element, node->predicted);
  }

  Uses uses;
};

} // namespace

bool specializeElementLoads(Graph &graph) { return ElementLoads(graph).run(); }

} // namespace kiln::ir

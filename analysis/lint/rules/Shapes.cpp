//===- Shapes.cpp - late-property, and shape-divergence while building ----===//
//
// All objects of a class, or of a literal, are judged together: inference may have
// told them apart, but the code that uses them sees them all.
//
//===----------------------------------------------------------------------===//

#include "analysis/lint/rules/Checker.h"

namespace kiln::lint {
namespace {

using inference::KeyList;
using inference::KeyLists;

/// Each added key is weighed against at most this many loads, which keeps the time linear.
constexpr size_t kMaxLoads = 1000;

class OriginCheck {
public:
  OriginCheck(Checker &checker, const std::vector<ObjectId> &objects)
      : checker(checker), program(checker.program), layouts(program.layouts), objects(objects),
        first(checker.heap[objects[0]]),
        isLiteral(first.birth->step.instruction.is<insn::NewObject>()) {}

  void run() {
    // By key, the stores that may add it.
    std::map<Key, std::vector<std::pair<Op, ObjectId>>> additions;
    for (ObjectId id : objects) {
      const AbstractObject &object = checker.heap[id];
      if (object.isPrototype || !object.computed.value.isBottom() || hasSpread())
        return;
      if (const KeyLists *lists = layouts.constructedOf(object))
        built.insert(lists->begin(), lists->end());
      for (Op op : program.accessesOf(id))
        if (op.is<insn::GetNamed>() && loads.size() < kMaxLoads)
          loads.emplace_back(op, id);
        else if ((op.is<insn::SetNamed>() || op.is<insn::DefineNamed>()) &&
                 !op.site()->mayRunCode && mayLack(op, object, op.site()->key))
          additions[op.site()->key].emplace_back(op, id);
    }
    if (isLiteral)
      built = {layouts.ofLiteral(first.birth->owner.plan,
                                 first.birth->step.instruction.as<insn::NewObject>())};
    std::vector<Key> keys;
    for (auto &[key, stores] : additions) {
      std::ranges::sort(stores, {}, [](const auto &store) { return store.first.order(); });
      keys.push_back(key);
    }
    std::ranges::sort(keys, {}, [&](Key key) { return additions[key][0].first.order(); });
    std::vector<std::pair<Op, ObjectId>> inConstructor;
    for (Key key : keys) {
      const std::vector<std::pair<Op, ObjectId>> &stores = additions[key];
      auto has = [&](KeyList list) { return layouts.contains(list, key); };
      // The rest of a long literal, or of one with accessors, is stored one key at a time.
      if (isLiteral && stores[0].first.is<insn::DefineNamed>())
        continue;
      if (built.empty())
        checkUnfollowed(stores[0].first, stores[0].second);
      else if (std::ranges::none_of(built, has))
        checkAddition(stores, key);
      else if (!std::ranges::all_of(built, has))
        reportConditional(firstConditional(stores).value_or(stores[0].first));
      else
        inConstructor.insert(inConstructor.end(), stores.begin(), stores.end());
    }
    checkOrder(inConstructor);
  }

private:
  bool mayLack(Op op, const AbstractObject &object, Key key) const {
    return std::ranges::any_of(layouts.possibleAt(*op.site(), object),
                               [&](KeyList list) { return !layouts.contains(list, key); });
  }

  bool hasSpread() {
    const Tree *literal = first.takesCopies ? program.treeOf(*Program::opOf(first.birth),
                                                             syntax::NodeKind::ObjectLiteral)
                                            : nullptr;
    return literal && std::ranges::any_of(literal->children(), &Tree::is<syntax::Spread>);
  }

  /// The test of the `if` or `?:` whose first branch has the store; else null.
  const Tree *guardOf(Op store) {
    const Tree *inner = program.treeOf(store, syntax::NodeKind::Assign);
    for (; inner && inner->parent && !inner->is<syntax::Function>(); inner = inner->parent)
      if (const Tree &outer = *inner->parent;
          (outer.is<syntax::If>() || outer.is<syntax::Conditional>()) &&
          outer.children()[1] == inner)
        return &outer + 1;
    return nullptr;
  }

  /// It may be meant only for objects that have the key already.
  bool mayOverwrite(Op store, Key key) {
    if (const Tree *test = guardOf(store);
        test && test->memberName() == checker.heap.keys.text(key))
      return true;
    return std::ranges::any_of(program.objectsOf(store.input(0)), [&](ObjectId id) {
      const AbstractObject &other = checker.heap[id];
      std::span<const Store> stores = checker.storesOf(id, key);
      return !other.isBuiltInView || (!stores.empty() && stores[0].op.is<insn::NewObject>());
    });
  }

  bool isConditional(Op store) {
    const Tree *assign = program.treeOf(store, syntax::NodeKind::Assign);
    return assign && assign->isConditionalIn(*assign->function);
  }

  std::optional<Op> firstConditional(std::span<const std::pair<Op, ObjectId>> stores) {
    for (auto [op, id] : stores)
      if (isConditional(op))
        return op;
    return std::nullopt;
  }

  /// The loads from finished objects; with a key, those that may find the object without it.
  std::vector<Op> uses(Key lacked = kNone) {
    std::vector<Op> found;
    for (auto [op, id] : loads)
      if (lacked == kNone || mayLack(op, checker.heap[id], lacked))
        found.push_back(op);
    return found;
  }

  bool sawSeveralShapes(std::span<const Op> ops) {
    return checker.profile &&
           std::ranges::any_of(ops, [&](Op op) { return checker.observed(op).shapes.size() > 1; });
  }

  void reportDivergence(Op store, const std::string &message, const std::string &fix) {
    if (!checker.isChecked(store) ||
        !checker.isNew(Rule::ShapeDivergence, program.placeOf(store)) ||
        !program.hasSiblings(first))
      return;
    Draft &draft = checker.report(Rule::ShapeDivergence, store, message, fix);
    std::vector<Op> reads = uses();
    checker.addSlowed(draft, reads, "this access then meets several shapes");
    draft.isConfirmed = sawSeveralShapes(reads) ||
                        checker.runsOf(draft.place) < checker.runsOf(program.placeOf(first));
  }

  /// A test of nothing but a closure's settings goes the same way for all that the closure makes.
  bool dependsOnSettings(Op store) {
    const Tree *test = guardOf(store);
    return test && std::ranges::all_of(test->subtree(), [](const Tree &part) {
             const syntax::Variable *variable = part.variable();
             return part.is<syntax::Member>() || part.is<syntax::Literal>() ||
                    (variable && !variable->isReassigned &&
                     variable->kind == syntax::VariableKind::Parameter &&
                     &ownerOf(part) != part.function);
           });
  }

  void reportConditional(Op store) {
    // The stores under one test have one cause.
    if (const Tree *test = guardOf(store);
        dependsOnSettings(store) || (test && !guards.insert(test).second))
      return;
    std::string name = quotedOr(checker.heap.keys.text(store.site()->key));
    reportDivergence(store, "only some objects of " + program.nameOf(first) + " are given " + name,
                     "always set " + name + ", to null or a default where it does not apply");
  }

  /// A constructor with more layouts than inference follows.
  void checkUnfollowed(Op store, ObjectId id) {
    if (first.function == &store.variant->plan &&
        layouts.isBuilding(*store.site(), checker.heap[id]) && isConditional(store) &&
        checker.storesOf(id, store.site()->key).size() == 1)
      reportConditional(store);
  }

  /// Every layout has these keys, but perhaps not in the same order.
  void checkOrder(std::span<const std::pair<Op, ObjectId>> stores) {
    std::map<std::vector<Key>, std::vector<Key>> orders;
    for (KeyList list : built) {
      std::vector<Key> keys = layouts.keysOf(list);
      std::vector<Key> sorted = keys;
      std::ranges::sort(sorted);
      const std::vector<Key> &usual = orders.try_emplace(sorted, keys).first->second;
      auto [ours, theirs] = std::ranges::mismatch(keys, usual);
      if (ours == keys.end())
        continue;
      // Of the stores that put either key in this place, the later in the source differs.
      auto place = static_cast<size_t>(ours - keys.begin());
      std::optional<Op> cause;
      for (auto [op, id] : stores)
        if ((op.site()->key == *ours || op.site()->key == *theirs) &&
            (!cause || program.placeOf(op).offset > program.placeOf(*cause).offset) &&
            std::ranges::any_of(
                layouts.possibleAt(*op.site(), checker.heap[id]),
                [&](KeyList before) { return layouts.keysOf(before).size() == place; }))
          cause = op;
      if (cause)
        reportDivergence(*cause,
                         "objects of " + program.nameOf(first) + " get " +
                             quotedOr(checker.heap.keys.text(*ours)) + " and " +
                             quotedOr(checker.heap.keys.text(*theirs)) + " in different orders",
                         "set the fields in the same order on every path");
    }
  }

  void checkAddition(std::span<const std::pair<Op, ObjectId>> stores, Key key) {
    auto sure = std::ranges::find_if(
        stores, [&](const auto &each) { return !mayOverwrite(each.first, key); });
    if (sure == stores.end())
      return;
    auto [store, id] = *sure;
    const AbstractObject &object = checker.heap[id];
    std::vector<Op> early = uses(key);
    bool isSeenWithout = std::ranges::any_of(objects, [&](ObjectId each) {
      return std::ranges::any_of(layouts.settledOf(checker.heap[each]),
                                 [&](KeyList list) { return !layouts.contains(list, key); });
    });
    if (!checker.isChecked(store) || (early.empty() && !isSeenWithout))
      return;
    if (layouts.isBuilding(*store.site(), object) && isLiteral) {
      const Tree *assign = program.treeOf(store, syntax::NodeKind::Assign);
      const Tree *literal =
          program.treeOf(*Program::opOf(object.birth), syntax::NodeKind::ObjectLiteral);
      const Tree *around = literal;
      while (around && assign && !around->contains(*assign))
        around = around->parent;
      if (around && assign && assign->isConditionalIn(*around) && program.hasSiblings(object))
        return reportConditional(store);
    }
    // One object that is filled in step by step, such as a namespace, ends with one shape.
    if (!program.hasSiblings(object) &&
        (early.empty() || built.contains(0) || store.input(1).is(types::Function)))
      return;
    if (early.empty() && built.contains(0))
      return;
    reportLate(store, early);
  }

  void reportLate(Op store, std::span<const Op> early) {
    if (!checker.isNew(Rule::LateProperty, program.placeOf(store)))
      return;
    const std::string &key = checker.heap.keys.text(store.site()->key);
    Draft &draft = checker.report(
        Rule::LateProperty, store,
        quotedOr(key) + " is added to " + program.nameOf(first) + " after it is built",
        "give " + quotedOr(key) + " a first value, such as null, in the " +
            (isLiteral ? "literal" : "constructor"));
    draft.path.emplace_back(program.placeOf(first), "it is built here, without " + quotedOr(key));
    checker.addSlowed(draft, early, "this access then meets several shapes");
    draft.isConfirmed = std::ranges::any_of(checker.observed(store).shapes, [&](size_t layout) {
      return std::ranges::count(checker.profile->layouts[layout], key) == 0;
    });
  }

  Checker &checker;
  Program &program;
  inference::Layouts &layouts;
  const std::vector<ObjectId> &objects;
  const AbstractObject &first;
  bool isLiteral;
  /// What the constructor or the literal leaves. Empty if that is not known.
  std::set<KeyList> built;
  std::set<const Tree *> guards;
  std::vector<std::pair<Op, ObjectId>> loads;
};

} // namespace

void checkAddedProperties(Checker &checker) {
  for (const auto &[origin, objects] : checker.program.origins())
    OriginCheck(checker, objects).run();
}

} // namespace kiln::lint

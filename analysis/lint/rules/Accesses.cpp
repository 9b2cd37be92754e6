//===- Accesses.cpp - megamorphic-access, and literals that diverge -------===//
//
// Only the shapes that objects are built with count here. Those that later stores
// lead to have their own findings.
//
//===----------------------------------------------------------------------===//

#include "analysis/lint/rules/Checker.h"

namespace kiln::lint {
namespace {

constexpr size_t kShownShapes = 3;
/// Optimized code tests for this many in turn. It is the limit for a call of a method, whose
/// targets can then be inlined, and where inference may have counted too many.
constexpr size_t kMaxInlinedShapes = 8;

/// A class, or else the keys of a literal.
using ShapeName = std::pair<const inference::FunctionPlan *, inference::KeyList>;
/// Each with the first object that has it.
using ShapeSet = std::map<ShapeName, ObjectId>;

class AccessCheck {
public:
  explicit AccessCheck(Checker &checker) : checker(checker), program(checker.program) {}

  void run() {
    std::map<std::pair<FunctionRef, uint32_t>, std::vector<Op>> accesses;
    for (const Clone *variant : program.variants)
      for (Op op{variant, 0}; op.index < variant->plan.steps.size(); ++op.index)
        if ((op.is<insn::GetNamed>() || op.is<insn::SetNamed>()) && op.input(0).objects != 0)
          accesses[{variant->plan.function, op.index}].push_back(op);
    // The accesses of one function to the same shapes have one cause.
    std::map<std::pair<FunctionRef, ShapeSet>, std::vector<Op>> groups;
    for (const auto &[access, ops] : accesses) {
      if (ops[0].is<insn::GetNamed>())
        countTests(ops[0]);
      if (ShapeSet shapes = shapesAt(ops); shapes.size() > 1) {
        std::vector<Op> &group = groups[{access.first, std::move(shapes)}];
        group.insert(group.end(), ops.begin(), ops.end());
      }
    }
    for (const auto &[group, ops] : groups) {
      checkLiterals(group.second, ops);
      std::vector<Op> megamorphic = ops;
      std::erase_if(megamorphic, [&](Op op) { return !isMegamorphic(group.second, op); });
      if (!megamorphic.empty())
        reportMegamorphic(group.second, megamorphic);
    }
  }

private:
  ShapeSet shapesAt(std::span<const Op> ops) {
    ShapeSet shapes;
    for (Op op : ops) {
      for (ObjectId id : program.objectsOf(op.input(0))) {
        const AbstractObject &object = checker.heap[id];
        if (!object.isBuiltInView || !object.birth || object.birth->owner.plan.isBuiltin())
          continue;
        auto [known, isNew] = names.try_emplace(id, object.function, 0);
        if (isNew && object.birth->step.instruction.is<insn::NewObject>())
          known->second.second = keysOfLiteral(object);
        shapes.emplace(known->second, id);
      }
    }
    return shapes;
  }

  /// With those that it gets before other code sees it.
  inference::KeyList keysOfLiteral(const AbstractObject &literal) {
    const inference::KeyLists &settled = program.layouts.settledOf(literal);
    return settled.size() == 1
               ? settled[0]
               : program.layouts.ofLiteral(literal.birth->owner.plan,
                                           literal.birth->step.instruction.as<insn::NewObject>());
  }

  /// Whether the object or a prototype of it has the key.
  bool provides(const AbstractObject *object, Key key) {
    for (uint32_t depth = 0; object && depth < inference::kMaxChainLength; ++depth) {
      if (checker.heap.findProperty(*object, key))
        return true;
      object = checker.heap.soleObject(object->prototype.value);
    }
    return false;
  }

  /// Counts how often the function compares the key that the load reads.
  void countTests(Op load) {
    const inference::FunctionPlan &plan = load.variant->plan;
    const Tree *tree =
        std::ranges::any_of(
            program.objectsOf(load.input(0)),
            [&](ObjectId id) { return holdsConstant(checker.heap[id], load.site()->key); })
            ? program.treeOf(load, syntax::NodeKind::Member)
            : nullptr;
    if (!tree)
      return;
    const Tree &parent =
        tree->parent->is<syntax::OptionalChain>() ? *tree->parent->parent : *tree->parent;
    auto compares = [](const Tree &user) {
      const auto *test = user.as<syntax::Binary>();
      return test && test->op != syntax::TokenKind::Plus &&
             (syntax::stringValue(test->left) || syntax::stringValue(test->right));
    };
    size_t count = compares(parent) ? 1 : 0;
    if (parent.is<syntax::Declarator>())
      for (const Tree *use : parent.unit->mentionsOf((&parent)[1].variable()))
        count += compares(*use->parent) ? 1 : 0;
    if (count != 0 || parent.is<syntax::Switch>())
      tags.insert(load.site()->key);
    if (count != 0)
      comparisons[{plan.function, load.index}] =
          &(comparisonCounts[{plan.function, tree->spelling()}] += count);
  }

  bool holdsConstant(const AbstractObject &object, Key key) {
    const inference::Property *property = checker.heap.findProperty(object, key);
    std::span<const Store> stores = checker.storesOf(object.id, key);
    if (stores.empty() || !stores[0].op.is<insn::NewObject>())
      return property && property->cell.value.singleKey() != kNone;
    Op literal = stores[0].op;
    std::vector<Key> keys = program.layouts.keysOf(program.layouts.ofLiteral(
        literal.variant->plan, literal.instruction().as<insn::NewObject>()));
    return literal.input(std::ranges::find(keys, key) - keys.begin()).singleKey() != kNone;
  }

  /// Whether the program tells such objects apart by a string in another field.
  bool hasOtherTag(const AbstractObject &object, Key key) {
    return std::ranges::any_of(object.properties, [&](const inference::Property *property) {
      return property->key != key && tags.contains(property->key) &&
             holdsConstant(object, property->key);
    });
  }

  bool isMegamorphic(const ShapeSet &shapes, Op op) {
    if (shapes.size() <= kMaxCachedShapes || !checker.isChecked(op))
      return false;
    Key key = op.site()->key;
    // Code that looks for just a few cases of a union often gets just a few.
    if (auto compared = comparisons.find({op.variant->plan.function, op.index});
        compared != comparisons.end() && *compared->second <= kMaxCachedShapes)
      return false;
    size_t count = 0;
    size_t methods = 0;
    size_t tagged = 0;
    for (const auto &[name, id] : shapes) {
      const AbstractObject &object = checker.heap[id];
      // Objects that lack the key, or have another tag, have likely been sorted out by a test.
      if (!provides(&object, key))
        continue;
      ++count;
      methods += checker.heap.findProperty(object, key) ? 0 : 1;
      tagged += hasOtherTag(object, op.is<insn::GetNamed>() ? key : kNone) ? 1 : 0;
    }
    bool isExact = count == shapes.size() && !op.input(0).isUnknown && methods == 0;
    return tagged * 2 < count && count > (isExact ? kMaxCachedShapes : kMaxInlinedShapes);
  }

  size_t mostShapesSeen(std::span<const Op> ops) {
    size_t most = 0;
    for (Op op : ops)
      most = std::max(most, checker.observed(op).shapes.size());
    return most;
  }

  void reportMegamorphic(const ShapeSet &shapes, std::span<const Op> ops) {
    Op access = *program.hottest(ops);
    Draft &draft =
        checker.report(Rule::MegamorphicAccess, access,
                       "the access to " + quotedOr(checker.heap.keys.text(access.site()->key)) +
                           " meets " + std::to_string(shapes.size()) + " shapes",
                       "give these objects one class with the same fields, and keep what differs "
                       "in a field of its own");
    std::set<ObjectId> objects;
    for (const auto &[name, id] : shapes)
      objects.insert(id);
    for (size_t count = 0; ObjectId id : objects)
      if (count++ < kShownShapes)
        draft.path.emplace_back(program.placeOf(checker.heap[id]),
                                "one is " + program.nameOf(checker.heap[id]));
    checker.addSlowed(draft, ops, "");
    draft.isConfirmed = mostShapesSeen(ops) > kMaxCachedShapes;
  }

  /// Whether the literals are the cases of a union, told apart by a constant.
  bool haveTag(const AbstractObject &a, const AbstractObject &b) {
    return std::ranges::any_of(a.properties, [&](const inference::Property *property) {
      const inference::Property *other = checker.heap.findProperty(b, property->key);
      const AbstractValue &value = property->cell.value;
      const std::string &name = checker.heap.keys.text(property->key);
      return other && value.is(types::String | types::Boolean) &&
             (name == "type" || name == "kind" || name == "tag" || name == "op" || name == "ok" ||
              name == "done");
    });
  }

  /// Whether two literals are items of one array, or results of one function.
  bool areAlternatives(const AbstractObject &a, const AbstractObject &b) {
    const Tree *first = program.treeOf(*Program::opOf(a.birth), syntax::NodeKind::ObjectLiteral);
    const Tree *second = program.treeOf(*Program::opOf(b.birth), syntax::NodeKind::ObjectLiteral);
    if (!first || !second || first->function != second->function)
      return false;
    return (first->parent == second->parent && (first->parent->is<syntax::ArrayLiteral>() ||
                                                first->parent->is<syntax::Conditional>())) ||
           (first->parent->is<syntax::Return>() && second->parent->is<syntax::Return>());
  }

  void checkLiterals(const ShapeSet &shapes, std::span<const Op> ops) {
    std::map<ObjectId, std::vector<Key>> literals;
    for (const auto &[name, id] : shapes)
      if (name.second != 0)
        std::ranges::sort(literals[id] = program.layouts.keysOf(name.second));
    for (auto later = literals.begin(); later != literals.end(); ++later) {
      for (auto earlier = literals.begin(); earlier != later; ++earlier) {
        const AbstractObject &usual = checker.heap[earlier->first];
        const AbstractObject &odd = checker.heap[later->first];
        auto [fewer, more] =
            std::ranges::minmax(earlier->second, later->second, {}, &std::vector<Key>::size);
        bool isReordered = earlier->second == later->second;
        bool isPartial = !isReordered && shapes.size() <= kMaxCachedShapes && fewer.size() > 1 &&
                         std::ranges::includes(more, fewer) &&
                         program.depthOf(*program.hottest(ops)) > 0 && !haveTag(usual, odd) &&
                         areAlternatives(usual, odd);
        if (isReordered || isPartial) {
          reportLiteral(usual, odd, isReordered, ops);
          break;
        }
      }
    }
  }

  void reportLiteral(const AbstractObject &usual, const AbstractObject &odd, bool isReordered,
                     std::span<const Op> ops) {
    Place place = program.placeOf(odd);
    // Which of the two is met first may differ from one access to the next.
    if (auto other = literalDrafts.find(program.placeOf(usual));
        other != literalDrafts.end() && other->second->path[0].first == place)
      return;
    Draft *&draft = literalDrafts[place];
    if (!draft) {
      draft = &checker.report(
          Rule::ShapeDivergence, place,
          program.nameOf(keysOfLiteral(odd)) + " is used together with " +
              program.nameOf(keysOfLiteral(usual)) +
              (isReordered ? ", which has the same properties in another order"
                           : ", and one has properties that the other lacks"),
          isReordered
              ? "write the properties in the order " + program.nameOf(keysOfLiteral(usual))
              : "give both the same properties, with null or a default where one does not apply");
      draft->path.emplace_back(program.placeOf(usual), "the other is made here");
    }
    if (draft->slowed.empty() || program.depthOf(*program.hottest(ops)) > draft->depth)
      checker.addSlowed(*draft, ops, "this access meets both");
    draft->isConfirmed |= mostShapesSeen(ops) > 1;
  }

  Checker &checker;
  Program &program;
  std::unordered_map<ObjectId, ShapeName> names;
  /// The keys that are compared with constant strings.
  std::set<Key> tags;
  /// How often a function compares such a member, by its spelling and by each of its loads.
  std::map<std::pair<FunctionRef, std::string>, size_t> comparisonCounts;
  std::map<std::pair<FunctionRef, uint32_t>, const size_t *> comparisons;
  std::map<Place, Draft *> literalDrafts;
};

} // namespace

void checkAccessedShapes(Checker &checker) { AccessCheck(checker).run(); }

} // namespace kiln::lint

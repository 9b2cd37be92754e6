//===- Holes.cpp - holey-array and sparse-array ---------------------------===//

#include "analysis/lint/rules/Indices.h"

namespace kiln::lint {
namespace {

/// A gap of this many elements is too wide to be kept as holes.
constexpr double kSparseGap = 1024;

class HoleCheck {
public:
  HoleCheck(Checker &checker, const Tree &tree)
      : checker(checker), program(checker.program), tree(tree) {}

  void checkElision() {
    for (const Tree *element : tree.children()) {
      const auto *literal = element->as<syntax::Literal>();
      if (literal && literal->type == syntax::Literal::Type::Hole && !tree.isTarget())
        return report(program.valueOf(tree).objects, "this literal leaves an element out",
                      "write a value in every position");
    }
  }

  void checkDeletion() {
    for (Op op : program.opsAt((&tree)[1], {Opcode::DeleteKeyed}))
      if (op.input(0).is(types::Array | types::Nullish) && op.input(1).is(types::Number))
        return report(program.objectsOf(op.input(0)), "deleting an element leaves a hole",
                      "remove it with splice, or overwrite it");
  }

  void checkAllocation() {
    for (Op op : program.opsAt(tree, {Opcode::Construct, Opcode::Call})) {
      if (Program::builtinOf(op) != "Array")
        continue;
      for (ObjectId id : program.objectsOf(op.result()))
        if (checker.heap[id].hasHoles && isLeftUnfilled(checker.heap[id]))
          return report({&id, 1}, "this array starts as holes, and is only partly filled",
                        "fill it at once, as in `new Array(n).fill(0)`, or start with [] and push");
    }
  }

  void checkStore() {
    const Tree &target = (&tree)[1];
    if (!target.is<syntax::Member>() ||
        (!target.memberName().empty() && target.memberName() != "length"))
      return;
    for (Op op : program.opsAt(tree, {Opcode::SetKeyed, Opcode::SetNamed})) {
      if (!op.input(0).is(types::Array | types::Nullish) || !op.input(1).is(types::Number))
        continue;
      std::span<const ObjectId> arrays = program.objectsOf(op.input(0));
      double gap = 0;
      for (ObjectId id : arrays)
        gap = std::max(gap, op.is<insn::SetKeyed>() ? gapOfIndex(op, checker.heap[id])
                                                    : gapOfLength(op, checker.heap[id]));
      if (gap >= kSparseGap && op.is<insn::SetKeyed>())
        return report(arrays,
                      "this store is far beyond the array's length, which makes it a hash table",
                      "use a Map for keys that are far apart, or a typed array of the full size",
                      Rule::SparseArray);
      if (gap > 0)
        return op.is<insn::SetKeyed>()
                   ? report(arrays, "this store skips over indices, which leaves holes",
                            "fill the array in order from index 0, or make it with `new "
                            "Array(n).fill(0)`")
                   : report(arrays, "a greater length adds holes", "push the new elements");
    }
  }

private:
  void report(std::span<const ObjectId> arrays, const char *message, const char *fix,
              Rule rule = Rule::HoleyArray) {
    // One finding is enough for an array.
    auto isFirst = [&](ObjectId id) {
      return checker.isNew(rule, program.placeOf(checker.heap[id]));
    };
    if (!arrays.empty() && std::ranges::count_if(arrays, isFirst) == 0)
      return;
    Draft &draft = checker.report(rule, program.placeOf(tree), message, fix);
    // A profile does not record holes, but these two are sure to make one.
    draft.isConfirmed = tree.is<syntax::ArrayLiteral>() || tree.is<syntax::Unary>();
    if (Place birth = arrays.empty() ? draft.place : program.placeOf(checker.heap[arrays[0]]);
        birth.offset != draft.place.offset)
      draft.path.emplace_back(birth, "the array is made here");
    checker.addSlowed(draft, checker.readsOf(arrays, kNone),
                      rule == Rule::HoleyArray ? "this must then test for holes"
                                               : "this must then search the table");
  }

  /// Those that write its elements after it is made, one for each instruction.
  std::vector<Op> writersOf(const AbstractObject &array) {
    std::vector<Op> writers;
    for (const Store &store : checker.storesOf(array.id, kNone))
      if (store.op.site() != array.birth &&
          std::ranges::none_of(writers, [&](Op op) { return op.isSameInstruction(store.op); }))
        writers.push_back(store.op);
    return writers;
  }

  /// Whether the store by itself is sure to leave some of the array's elements out.
  bool isPartial(Op store, std::optional<double> length) {
    const Tree *assign = program.treeOf(store, syntax::NodeKind::Assign);
    if (!assign || !assign[1].is<syntax::Member>())
      return false;
    Linear index = linearOf(*assign[1].children()[1]);
    if (length && store.input(1).is(types::Number) && store.input(1).range.high + 1 < *length)
      return true;
    if (!index.term)
      return false;
    if (const auto *binary = index.term->as<syntax::Binary>())
      return binary->op == syntax::TokenKind::Percent;
    std::optional<Counter> counter = counterOf(*index.term);
    if (!counter)
      return false;
    std::optional<double> start = counter->start ? constantOf(*counter->start) : std::nullopt;
    return std::abs(counter->step * index.scale) > 1 || assign->isConditionalIn(*counter->loop) ||
           (start && counter->step * index.scale > 0 && *start * index.scale + index.offset > 0);
  }

  bool isLeftUnfilled(const AbstractObject &array) {
    std::optional<double> length = initialLength(checker, array);
    std::vector<Op> writers = writersOf(array);
    auto calls = [&](std::string_view name) {
      return std::ranges::any_of(writers,
                                 [&](Op op) { return Program::builtinOf(op).ends_with(name); });
    };
    if (length == 0 || calls(".fill"))
      return false;
    if (writers.empty())
      return !array.hasEscaped &&
             std::ranges::any_of(program.accessesOf(array.id), &Op::is<insn::GetKeyed>);
    if (std::ranges::none_of(writers, &Op::is<insn::SetKeyed>))
      return calls(".push");
    auto isConstant = [](Op op) {
      return op.is<insn::SetKeyed>() && !op.step().isInLoop && op.input(1).range.isSingle();
    };
    if (std::ranges::all_of(writers, isConstant))
      return length && static_cast<double>(writers.size()) < *length;
    if (writers.size() > 1)
      return false;
    // A table that is tested for missing entries is filled on demand.
    return isPartial(writers[0], length) ||
           (!writers[0].step().isInLoop &&
            std::ranges::any_of(program.accessesOf(array.id), [&](Op op) {
              return op.is<insn::GetKeyed>() && op.variant == writers[0].variant && op.site() &&
                     op.site()->yieldsUndefined;
            }));
  }

  /// `array.length + n` gives n.
  std::optional<double> pastLength(const Tree &expression) const {
    Linear value = linearOf(expression);
    if (value.term && value.term->memberName() == "length" && value.scale == 1 &&
        isSameReference(value.term[1], (&tree)[2]))
      return value.offset;
    return std::nullopt;
  }

  double gapOfIndex(Op store, const AbstractObject &array) {
    const Tree &key = *(&tree)[1].children()[1];
    if (std::optional<double> past = pastLength(key))
      return *past;
    double length = greatestLength(checker, array, store.order());
    Range range = store.input(1).range;
    if (range.high < length)
      return 0;
    Linear index = linearOf(key);
    std::optional<Counter> counter = index.term ? counterOf(*index.term) : std::nullopt;
    if (counter && writersOf(array).size() == 1) {
      double stride = counter->step * index.scale;
      if (stride > 1)
        return std::max(stride - 1, range.low - length);
      if (stride < 0 && length == 0)
        return 1;
    }
    // Each of a few calls adds one element at most.
    if (program.depthOf(store) == 0 && !store.variant->hasUnknownCallers &&
        range.high < inference::kNominalSize && index.term &&
        parameterIndexOf(*index.term) != kNone)
      return range.high - length -
             static_cast<double>(program.callersOf(*store.variant).size() - 1);
    // In a loop, a store that comes later may have filled the gap by then.
    if (program.depthOf(store) > 0 && writersOf(array).size() > 1 &&
        range.low - length < kSparseGap)
      return 0;
    return range.low - length;
  }

  double gapOfLength(Op store, const AbstractObject &array) {
    const Tree &value = *tree.children()[1];
    std::vector<Op> writers = writersOf(array);
    if (std::ranges::any_of(writers, [&](Op op) {
          return op.order() > store.order() &&
                 (op.step().isInLoop || Program::builtinOf(op).ends_with(".fill"));
        }))
      return 0;
    if (syntax::TokenKind op = tree.as<syntax::Assign>()->op; op != syntax::TokenKind::Assign)
      return op == syntax::TokenKind::Plus || op == syntax::TokenKind::Star ? 1 : 0;
    if (std::optional<double> past = pastLength(value))
      return *past;
    return store.input(1).range.low - greatestLength(checker, array, store.order());
  }

  Checker &checker;
  Program &program;
  const Tree &tree;
};

} // namespace

void checkHoles(Checker &checker, const Tree &tree) {
  if (tree.is<syntax::Unary>() && tree.as<syntax::Unary>()->op != syntax::TokenKind::Delete)
    return;
  HoleCheck check(checker, tree);
  if (tree.is<syntax::ArrayLiteral>())
    check.checkElision();
  else if (tree.is<syntax::Unary>())
    check.checkDeletion();
  else if (tree.is<syntax::Assign>())
    check.checkStore();
  else
    check.checkAllocation();
}

} // namespace kiln::lint

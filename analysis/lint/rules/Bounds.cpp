//===- Bounds.cpp - out-of-bounds-read ------------------------------------===//
//
// An index is followed back through constants, loop counters and parameters, to a
// number or to the length of the array that it reads.
//
//===----------------------------------------------------------------------===//

#include "analysis/lint/rules/Indices.h"

namespace kiln::lint {
namespace {

constexpr uint32_t kMaxBoundSteps = 40;

/// Whether a test between the use and `scope` may have ruled some of the variable's values out.
bool isGuarded(const Tree &use, const syntax::Variable *variable, const Tree &scope) {
  auto mentions = [&](const Tree &test) {
    return std::ranges::any_of(test.subtree(),
                               [&](const Tree &part) {
                                 return variable && part.variable() == variable &&
                                        !part.parent->is<syntax::Member>();
                               }) ||
           std::ranges::any_of(test.subtree(),
                               [](const Tree &part) { return part.memberName() == "length"; });
  };
  auto leaves = [](const Tree &part) {
    return part.is<syntax::Jump>() || part.is<syntax::Return>() || part.is<syntax::Throw>();
  };
  for (const Tree *inner = &use; inner != &scope && inner->parent; inner = inner->parent) {
    const Tree &outer = *inner->parent;
    bool branches = outer.is<syntax::If>() || outer.is<syntax::Conditional>() ||
                    outer.is<syntax::Logical>() || outer.is<syntax::Switch>() ||
                    (outer.is<syntax::Loop>() && &outer != &scope);
    for (const Tree *earlier = &outer + 1; earlier != inner; earlier += earlier->size)
      if (branches ? mentions(*earlier)
                   : earlier->is<syntax::If>() && mentions(earlier[1]) &&
                         std::ranges::any_of(earlier->subtree(), leaves))
        return true;
  }
  return false;
}

/// `list[i] ?? 0` and its kin count on finding nothing.
bool expectsNothing(const Tree &read) {
  const Tree &parent = *read.parent;
  if (parent.is<syntax::Binary>())
    return std::ranges::any_of(parent.children(), [](const Tree *side) {
      const auto *literal = side->as<syntax::Literal>();
      return syntax::isNamed(side->node, "undefined") ||
             (literal && literal->type <= syntax::Literal::Type::Null);
    });
  bool isFirst = &read == &parent + 1;
  return isFirst && (parent.is<syntax::Logical>() || parent.is<syntax::Conditional>() ||
                     (parent.is<syntax::Member>() && parent.as<syntax::Member>()->isOptional));
}

class BoundSearch {
public:
  BoundSearch(Checker &checker, double length, bool isBefore)
      : isBefore(isBefore), program(checker.program), length(length) {}

  /// Whether `index + offset` can lie outside `array`, which is null if this code cannot name it.
  bool search(const Tree &index, double offset, const Tree *array) {
    Linear value = linearOf(index);
    offset += value.offset;
    if (!value.term)
      return (isBefore ? offset < 0 : offset >= length) &&
             (steps != 0 || !isGuarded(index, nullptr, *index.function));
    if (value.scale != 1 || ++steps > kMaxBoundSteps)
      return false;
    const Tree &term = *value.term;
    if (term.memberName() == "length")
      return !isBefore && offset >= 0 && array &&
             (index.contains(term) || !mayGrow(*array, term)) &&
             isSameReference(resolved((&term)[1]), resolved(*array));
    if (std::optional<Counter> counter = counterOf(term))
      return !isGuarded(index, term.variable(), *counter->loop) &&
             searchLoop(*counter, offset, array);
    uint32_t parameter = parameterIndexOf(term);
    return parameter != kNone && !isGuarded(index, term.variable(), ownerOf(term)) &&
           searchCalls(ownerOf(term), parameter, offset, array);
  }

  /// Which end is looked at.
  const bool isBefore;
  /// From where the index comes.
  std::vector<std::pair<Place, std::string>> path;

private:
  /// `const n = list.length; list.push(x); list[n]` is in bounds.
  bool mayGrow(const Tree &array, const Tree &savedLength) {
    Summary value = program.valueOf(array);
    uint32_t saved = UINT32_MAX;
    for (Op op : program.opsAt(savedLength, {Opcode::GetNamed}))
      saved = std::min(saved, op.order());
    for (ObjectId id : value.objects)
      for (Op op : program.accessesOf(id))
        if (Program::builtinOf(op).ends_with("push") && (op.order() > saved || !isLimit))
          return true;
    return value.isUncertain && !isLimit;
  }

  bool searchLoop(const Counter &counter, double offset, const Tree *array) {
    // The counter is nearest to one end at its start, and to the other at its limit.
    if (isBefore == (counter.step > 0)) {
      if (!counter.start || !search(*counter.start, offset, array))
        return false;
      path.emplace_back(program.placeOf(*counter.start), "the index starts here");
      return true;
    }
    isLimit = true;
    if (counter.limit && std::abs(counter.step) == 1 &&
        search(*counter.limit, offset + counter.slack, array)) {
      path.emplace_back(program.placeOf(*counter.limit->parent),
                        "this test lets the index go too far");
      return true;
    }
    return false;
  }

  bool searchCalls(const Tree &function, uint32_t parameter, double offset, const Tree *array) {
    uint32_t arrayParameter = array && array->variable() && &ownerOf(*array) == &function
                                  ? parameterIndexOf(*array)
                                  : kNone;
    for (const Clone *variant : program.variantsOf(Program::functionOf(function))) {
      for (Op op : program.callersOf(*variant)) {
        const Tree *call =
            steps > kMaxBoundSteps ? nullptr : program.treeOf(op, syntax::NodeKind::Call);
        if (!call || !Program::builtinOf(op).empty())
          continue;
        std::vector<const Tree *> parts = call->children();
        const Tree *passed = arrayParameter == kNone             ? array
                             : arrayParameter + 1 < parts.size() ? parts[arrayParameter + 1]
                                                                 : nullptr;
        if (parameter + 1 < parts.size() && search(*parts[parameter + 1], offset, passed)) {
          path.emplace_back(program.placeOf(op), "this call passes it");
          return true;
        }
      }
    }
    return false;
  }

  Program &program;
  double length;
  uint32_t steps = 0;
  bool isLimit = false;
};

void reportRead(Checker &checker, const Tree &tree, std::span<const Op> ops,
                const BoundSearch &search) {
  Draft &draft = checker.report(
      Rule::OutOfBoundsRead, *checker.program.hottest(ops),
      std::string("this reads ") + (search.isBefore ? "before the start of " : "past the end of ") +
          quotedOr((&tree)[1].spelling(), "the array"),
      search.isBefore
          ? "keep the index at 0 or above: start the loop later, or test the index first"
          : "keep the index below the length: end the loop earlier, or test the index first");
  draft.path = search.path;
  checker.addSlowed(draft, ops, "");
  draft.isConfirmed = checker.observed(ops[0]).result.maybe(types::Undefined);
}

} // namespace

void checkBounds(Checker &checker, const Tree &tree) {
  if (!tree.memberName().empty() || expectsNothing(tree))
    return;
  std::vector<Op> ops = checker.program.opsAt(tree, {Opcode::GetKeyed});
  double length = 0;
  for (Op op : ops) {
    const AbstractValue &receiver = op.input(0);
    if (!receiver.isUnknown &&
        !receiver.is(types::Array | types::TypedArray | types::String | types::Nullish))
      return;
    if (receiver.isUnknown || receiver.objects == 0)
      length = inference::kInfinity;
    for (ObjectId id : checker.program.objectsOf(receiver))
      length = length == inference::kInfinity
                   ? length
                   : std::max(length, greatestLength(checker, checker.heap[id]));
  }
  for (bool isBefore : {false, true}) {
    BoundSearch search(checker, length == 0 ? inference::kInfinity : length, isBefore);
    if (!ops.empty() && search.search(*tree.children()[1], 0, &tree + 1))
      return reportRead(checker, tree, ops, search);
  }
}

} // namespace kiln::lint

//===- Indices.cpp - Loop counters, and the lengths of arrays -------------===//

#include "analysis/lint/rules/Indices.h"

namespace kiln::lint {
namespace {

using syntax::TokenKind;

constexpr int kMaxLinearDepth = 6;

Linear linearAt(const Tree &expression, int depth) {
  const Tree &value = resolved(expression);
  if (std::optional<double> constant = constantOf(value))
    return {nullptr, 0, *constant};
  const auto *binary = value.as<syntax::Binary>();
  if (!binary || depth == kMaxLinearDepth)
    return {&value};
  Linear left = linearAt(value.child(binary->left), depth + 1);
  Linear right = linearAt(value.child(binary->right), depth + 1);
  if (binary->op == TokenKind::Minus && !right.term)
    return {left.term, left.scale, left.offset - right.offset};
  if (right.term)
    std::swap(left, right);
  if (binary->op == TokenKind::Plus && !right.term)
    return {left.term, left.scale, left.offset + right.offset};
  if (binary->op == TokenKind::Star && !right.term)
    return {left.term, left.scale * right.offset, left.offset * right.offset};
  return {&value};
}

/// What the write adds to its variable. 0 if that is not a constant.
double stepOf(const Tree &target) {
  const Tree &write = *target.parent;
  if (const auto *update = write.as<syntax::Update>())
    return update->op == TokenKind::Increment ? 1 : -1;
  const auto *assign = write.as<syntax::Assign>();
  if (!assign)
    return 0;
  Linear value = linearOf((&target)[1]);
  if (assign->op == TokenKind::Assign)
    return value.term && value.term->variable() == target.variable() && value.scale == 1
               ? value.offset
               : 0;
  if (value.term)
    return 0;
  return assign->op == TokenKind::Plus    ? value.offset
         : assign->op == TokenKind::Minus ? -value.offset
                                          : 0;
}

/// Leaves no limit if the test has more to say of the variable than one comparison.
void readLimit(Counter &counter, const syntax::Variable *variable) {
  const auto &loop = *counter.loop->as<syntax::Loop>();
  if (!loop.test || loop.testsLast)
    return;
  const Tree &test = counter.loop->child(loop.test);
  const auto *comparison = test.as<syntax::Binary>();
  if (!comparison)
    return;
  bool isLess = comparison->op == TokenKind::Less || comparison->op == TokenKind::LessEqual;
  bool isStrict = comparison->op == TokenKind::Less || comparison->op == TokenKind::Greater;
  if (!isLess && !isStrict && comparison->op != TokenKind::GreaterEqual)
    return;
  std::vector<const Tree *> sides = test.children();
  if (sides[1]->variable() == variable) {
    std::swap(sides[0], sides[1]);
    isLess = !isLess;
  }
  if (sides[0]->variable() == variable && isLess == (counter.step > 0)) {
    counter.limit = sides[1];
    counter.slack = !isStrict ? 0 : isLess ? -1 : 1;
  }
}

} // namespace

Linear linearOf(const Tree &expression) { return linearAt(expression, 0); }

std::optional<Counter> counterOf(const Tree &identifier) {
  const syntax::Variable *variable = identifier.variable();
  if (!variable || !variable->isReassigned || variable->isCaptured)
    return std::nullopt;
  std::span<const Tree *const> mentions = identifier.unit->mentionsOf(variable);
  for (const Tree *loop = identifier.loop(); loop; loop = loop->loop()) {
    const auto *header = loop->as<syntax::Loop>();
    const Tree *firstRepeated = header && header->start ? loop + 1 + loop[1].size : loop;
    auto inside = std::ranges::lower_bound(mentions, firstRepeated);
    std::vector<const Tree *> writes;
    for (auto next = inside; next != mentions.end() && loop->contains(**next); ++next)
      if ((*next)->isTarget())
        writes.push_back(*next);
    if (writes.empty())
      continue;
    if (!header || writes.size() > 1 || stepOf(*writes[0]) == 0 || writes[0]->loop() != loop ||
        writes[0]->isConditionalIn(*loop) ||
        (writes[0] <= &identifier &&
         !(header->update && loop->child(header->update).contains(*writes[0]))))
      return std::nullopt;
    Counter counter{loop, stepOf(*writes[0])};
    readLimit(counter, variable);
    while (inside != mentions.begin() && !inside[-1]->isTarget())
      --inside;
    if (const Tree *first = inside != mentions.begin() ? inside[-1] : nullptr;
        first && first->parent->size > 2 && first->loop() == loop->loop() &&
        (first->parent->is<syntax::Declarator>() ||
         (loop->contains(*first) && first->parent->is<syntax::Assign>() &&
          first->parent->as<syntax::Assign>()->op == TokenKind::Assign)))
      counter.start = first + 1;
    return counter;
  }
  return std::nullopt;
}

std::optional<double> initialLength(Checker &checker, const AbstractObject &array) {
  if (!array.birth || array.birth->owner.plan.isBuiltin())
    return std::nullopt;
  Op birth = *Program::opOf(array.birth);
  if (birth.is<insn::NewArray>()) {
    const Tree *literal = checker.program.treeOf(birth, syntax::NodeKind::ArrayLiteral);
    syntax::NodeList elements =
        literal ? literal->as<syntax::ArrayLiteral>()->elements : syntax::NodeList();
    if (literal && std::ranges::none_of(elements, &syntax::Node::is<syntax::Spread>))
      return elements.size();
  } else if (birth.is<insn::Construct>() || birth.is<insn::Call>()) {
    bool isCall = birth.is<insn::Call>();
    if (isCall && Program::builtinOf(birth) != "Array")
      return std::nullopt;
    uint16_t count = isCall ? birth.instruction().as<insn::Call>().arguments.count
                            : birth.instruction().as<insn::Construct>().arguments.count;
    if (count == 0)
      return 0;
    const AbstractValue &size = birth.input(isCall ? 1 : 2);
    if (count == 1 && size.is(types::Number) && size.range.isSingle())
      return size.range.low;
  }
  return std::nullopt;
}

double greatestLength(Checker &checker, const AbstractObject &array, uint32_t order) {
  std::optional<double> initial = initialLength(checker, array);
  // Code that inference does not see may fill it.
  if (!initial ||
      (array.hasEscaped && (checker.heap.isOverBudget() || checker.program.hasSiblings(array) ||
                            (*initial == 0 && order == UINT32_MAX))))
    return inference::kInfinity;
  if (array.kind == inference::ObjectKind::TypedArray)
    return *initial;
  double length = *initial;
  for (Op op : checker.program.accessesOf(array.id)) {
    if (op.order() >= order)
      continue;
    if (op.is<insn::SetKeyed>())
      length = std::max(length, op.input(1).is(types::Number) ? op.input(1).range.high + 1
                                                              : inference::kInfinity);
    else if (op.is<insn::SetNamed>() && op.site()->key == inference::keys::Length)
      length = std::max(length, op.input(1).range.high);
  }
  for (const Store &store : checker.storesOf(array.id, kNone)) {
    Op op = store.op;
    if (op.order() >= order || op.site() == array.birth || op.is<insn::SetKeyed>() ||
        op.is<insn::ArrayAppend>() || Program::builtinOf(op).ends_with(".fill") ||
        Program::builtinOf(op).ends_with(".sort"))
      continue;
    if (!op.is<insn::CallMethod>() || Program::builtinOf(op) != "Array.prototype.push" ||
        op.step().isInLoop || op.variant->mayRunAgain)
      return inference::kInfinity;
    length += op.instruction().as<insn::CallMethod>().arguments.count;
  }
  return length;
}

bool isSameReference(const Tree &a, const Tree &b) {
  const Tree *left = &a;
  const Tree *right = &b;
  for (; left->is<syntax::Member>() && right->is<syntax::Member>(); ++left, ++right) {
    const Tree &leftKey = left[1 + left[1].size];
    const Tree &rightKey = right[1 + right[1].size];
    if (left->memberName() != right->memberName() ||
        (left->memberName().empty() &&
         (!leftKey.variable() || leftKey.variable() != rightKey.variable())))
      return false;
  }
  return left == right || (left->variable() && left->variable() == right->variable());
}

} // namespace kiln::lint

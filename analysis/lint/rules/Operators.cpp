//===- Operators.cpp - polymorphic-operator -------------------------------===//

#include "analysis/lint/rules/Checker.h"

namespace kiln::lint {
namespace {

/// The families that decide what the operator does. A join to a string is one case, whatever is
/// joined. None if inference cannot tell.
uint32_t caseOf(Opcode opcode, TypeSet left, TypeSet right) {
  left = left - types::Nullish;
  right = right - types::Nullish;
  if (opcode == Opcode::Add && (left.is(types::String) || right.is(types::String)))
    return familiesOf(types::String);
  if (isDoubtful(left) || isDoubtful(right) || left.empty() || right.empty() ||
      (opcode == Opcode::LooseEqual && (left | right).maybe(types::AnyObject)))
    return 0;
  return familiesOf(left | right);
}

bool isOneCase(uint32_t families, TypeSet left, TypeSet right) {
  return std::has_single_bit(families) ||
         (!inference::mixesFamilies(left) && !inference::mixesFamilies(right));
}

} // namespace

void checkOperator(Checker &checker, const Tree &tree) {
  using enum Opcode;
  Program &program = checker.program;
  std::vector<Op> ops =
      program.opsAt(tree, {Add, Sub, Mul, Div, Mod, Pow, BitAnd, BitOr, BitXor, Shl, Sar, Shr,
                           LooseEqual, Less, LessEqual, Greater, GreaterEqual});
  std::map<uint32_t, Op> cases;
  uint32_t all = 0;
  std::array<TypeSet, 2> sides;
  bool isMixed = false;
  for (Op op : ops) {
    TypeSet left = op.input(0).definiteTypes();
    TypeSet right = op.input(1).definiteTypes();
    uint32_t families = caseOf(op.instruction().opcode(), left, right);
    if (families == 0)
      continue;
    cases.emplace(families, op);
    all |= families;
    sides = {sides[0] | left, sides[1] | right};
    isMixed |= !isOneCase(families, left, right);
  }
  if (!isMixed && cases.size() < 2)
    return;

  // `total += item` makes its own operand mixed, so the right side is asked first.
  std::vector<const Tree *> operands = tree.children();
  for (size_t side : {1, 0}) {
    if (Draft *cause = inference::mixesFamilies(sides[side]) ? causeOfMix(checker, *operands[side])
                                                             : nullptr) {
      if (tree.is<syntax::Assign>() && operands[0]->variable())
        checker.mixedVariables.emplace(operands[0]->variable(), cause);
      return checker.addSlowed(*cause, ops, "this operator then sees both types");
    }
  }

  Place place = program.placeOf(ops[0]);
  std::string_view source =
      program.solver.images[place.function.unit].source().substr(place.offset);
  std::string name = quotedOr(source.substr(0, source.find_first_not_of("+-*/%&|^<>=!", 1)));
  Draft &draft =
      checker.report(Rule::PolymorphicOperator, place,
                     name + " is given " + describeFamilies(all) + " at different times",
                     cases.size() > 1 && !isMixed
                         ? "write one function for each type, or convert the arguments at the calls"
                         : "convert the values to one type where they are made");
  for (auto [families, op] : cases)
    if (std::optional<Op> call = Program::opOf(op.variant->origin))
      draft.path.emplace_back(program.placeOf(*call),
                              "this call brings " + describeFamilies(families));
  checker.addSlowed(draft, ops, "");
  draft.isConfirmed =
      std::ranges::any_of(checker.observed(ops[0]).inputs, inference::mixesFamilies);
  if (tree.is<syntax::Assign>() && operands[0]->variable())
    checker.mixedVariables.emplace(operands[0]->variable(), &draft);
}

} // namespace kiln::lint

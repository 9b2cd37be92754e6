//===- Branches.cpp - What a test tells about its operands ----------------===//
//
// Types can rule a branch out. Ranges are estimates, so they are only narrowed.
//
//===----------------------------------------------------------------------===//

#include "analysis/inference/Arithmetic.h"
#include "analysis/inference/Evaluator.h"

namespace kiln::inference {
namespace {

/// How far back a branch looks for copies of a register.
constexpr uint32_t kCopyWindow = 6;
constexpr uint32_t kMaxPrototypeSearch = 64;

TypeSet typesNamed(TypeName name) {
  switch (name) {
  case TypeName::Undefined:
    return types::Undefined;
  case TypeName::Object:
    return (types::AnyObject - types::Function) | types::Null;
  case TypeName::Boolean:
    return types::Boolean;
  case TypeName::Number:
    return types::Number;
  case TypeName::String:
    return types::String;
  case TypeName::Symbol:
    return types::Symbol;
  case TypeName::BigInt:
    return types::BigInt;
  case TypeName::Function:
    return types::Function;
  }
  return types::Any;
}

bool isOnly(const Value &value, TypeSet type) {
  return value.types == type && (value.missingAt == 0 || type == types::Undefined);
}

/// `a[i][j] += 1` tests `a[i]` only to throw before it converts `j`.
bool onlyThrows(const FunctionPlan &plan, uint32_t block) {
  const BlockPlan &extent = plan.blocks[block];
  return extent.endStep - extent.firstStep == 2 &&
         plan.firstInstruction(block).is<insn::GetKeyed>() &&
         plan.steps[extent.firstStep + 1].instruction.is<insn::Throw>();
}

bool isConstant(const Value &value) {
  bool isInteger = value.types == types::Int32 && value.range.isSingle() && !value.mayBeNaN;
  return value.missingAt == 0 && (isInteger || value.singleKey() != kNone);
}

bool areIntegerLiterals(const Value &a, const Value &b) {
  return a.literal == Literal::Integer && b.literal == Literal::Integer;
}

bool assumeLess(Value &lesser, Value &greater, bool mayBeEqual) {
  if (areIntegerLiterals(lesser, greater))
    return lesser.range.low < greater.range.low + (mayBeEqual ? 1 : 0);
  assumeOrdered(lesser, greater, mayBeEqual);
  return true;
}

/// Takes a number off the end of a range of integers.
void excludeBound(Value &value, const Value &excluded) {
  if (value.maybe(types::Double) || value.range.isSingle() || excluded.literal != Literal::Integer)
    return;
  value.range.low += value.range.low == excluded.range.low ? 1 : 0;
}

} // namespace

bool Evaluator::assumeEqual(bool isLoose, bool outcome, Value &left, Value &right) {
  for (auto [tested, constant] : {std::pair(&left, &right), std::pair(&right, &left)}) {
    if (!isOnly(*constant, types::Undefined) && !isOnly(*constant, types::Null))
      continue;
    TypeSet matching = isLoose ? types::Nullish : constant->types;
    *tested = heap.narrowed(*tested, outcome ? matching : types::All - matching);
    return !tested->isBottom();
  }
  if (areIntegerLiterals(left, right))
    return (left.range == right.range) == outcome;
  if (!outcome) {
    excludeBound(left, right);
    excludeBound(right, left);
  }
  return true;
}

Value Evaluator::assumeInstance(const Value &value, const Value &constructor, bool outcome) {
  const Object *function = heap.soleObject(constructor);
  if (!function || function->kind == ObjectKind::Bound || heap.keys.contains("@@hasInstance"))
    return value;
  Value prototypes = getProperty(constructor, keys::Prototype);
  site().foundNothing = false;
  const Object *wanted = heap.soleObject(prototypes);
  if (!wanted)
    return value;
  auto mayGiveOutcome = [&](Object &object) {
    std::vector<Object *> pending = {&object};
    bool mayMatch = false;
    for (size_t next = 0; next < pending.size(); ++next) {
      Value parents = heap.read(pending[next]->prototype);
      if (parents.isUnknown || next > kMaxPrototypeSearch || pending[next]->hasEscaped)
        return true;
      if (!outcome && (parents.maybe(types::Null) || parents.isBottom()))
        return true;
      for (ObjectId id : heap.objectsOf(parents)) {
        if (id == wanted->id)
          mayMatch = true;
        else
          pending.push_back(&heap[id]);
      }
    }
    // One abstract prototype may stand for those of several classes from one factory.
    return outcome ? mayMatch
                   : wanted->birth && wanted->birth->owner.origin &&
                         wanted->birth->owner.boundSites > 1;
  };
  return heap.filtered(outcome ? heap.narrowed(value, types::AnyObject) : value, mayGiveOutcome);
}

Value Evaluator::assumeTruth(const Value &value, bool outcome) {
  if (value.literal != Literal::None) {
    bool isTrue = value.literal == Literal::True ||
                  (value.literal == Literal::Integer && value.range.low != 0);
    return isTrue == outcome ? value : Value();
  }
  if (outcome) {
    Value truthy = heap.narrowed(value, types::All - types::Nullish);
    if (truthy.maybe(types::Int32))
      truthy.types = truthy.types - types::NegativeZero;
    truthy.mayBeNaN = false;
    excludeBound(truthy, Value::constant(0));
    return truthy;
  }
  Value falsy = heap.narrowed(value, types::Primitive - types::Symbol);
  if (falsy.maybe(types::Number))
    falsy.range = {0, 0};
  return falsy;
}

bool Evaluator::assume(const Condition &tested, bool outcome, Value &left, Value &right) {
  left = tested.left;
  right = tested.right;
  switch (tested.opcode) {
  case Opcode::LooseEqual:
  case Opcode::StrictEqual:
    return assumeEqual(tested.opcode == Opcode::LooseEqual, outcome, left, right);
  case Opcode::Less:
    return outcome ? assumeLess(left, right, false) : assumeLess(right, left, true);
  case Opcode::LessEqual:
    return outcome ? assumeLess(left, right, true) : assumeLess(right, left, false);
  case Opcode::Greater:
    return outcome ? assumeLess(right, left, false) : assumeLess(left, right, true);
  case Opcode::GreaterEqual:
    return outcome ? assumeLess(right, left, true) : assumeLess(left, right, false);
  case Opcode::InstanceOf:
    left = assumeInstance(left, right, outcome);
    break;
  case Opcode::Not:
    left = assumeTruth(left, !outcome);
    break;
  default:
    left = heap.narrowed(left, outcome ? tested.passing : types::All - tested.passing);
    break;
  }
  return !left.isBottom();
}

Value Evaluator::test(Condition tested) {
  if (tested.opcode == Opcode::LooseEqual || tested.opcode == Opcode::StrictEqual) {
    TypeSet probes = tested.opcode == Opcode::LooseEqual ? types::Nullish : types::Undefined;
    solver.expectMissing(tested.left, !tested.right.is(probes));
    solver.expectMissing(tested.right, !tested.left.is(probes));
  } else if (tested.opcode >= Opcode::Less && tested.opcode <= Opcode::GreaterEqual) {
    for (const Value *operand : {&tested.left, &tested.right}) {
      toPrimitive(*operand);
      // `c >= "0"` is false at the end of the text.
      if (operand->is(types::String))
        solver.expectMissing(*operand, true);
    }
  }
  Value left;
  Value right;
  bool mayHold = assume(tested, true, left, right);
  bool mayFail = assume(tested, false, left, right);
  condition = tested;
  return mayHold == mayFail ? Value::of(types::Boolean) : Value::boolean(mayHold);
}

Value Evaluator::testTypes(Reg reg, TypeSet passing) {
  return test({Opcode::TypeOfIs, stepIndex, reg, reg, registers[reg], {}, passing});
}

void Evaluator::expectFalsy(const Value &value) {
  // A number is tested for zero at least as often as for being there.
  if (!value.maybe(types::Number | types::Boolean) || !value.wasStored)
    solver.expectMissing(value, false);
}

Value Evaluator::typeTest(Instruction instruction) {
  Reg reg = instruction.as<insn::Not>().src;
  if (instruction.is<insn::TypeOfIs>()) {
    solver.expectMissing(registers[reg], false);
    return testTypes(reg, typesNamed(static_cast<TypeName>(instruction.as<insn::TypeOfIs>().type)));
  }
  expectFalsy(registers[reg]);
  return test({Opcode::Not, stepIndex, reg, reg, registers[reg], {}, {}});
}

bool Evaluator::isWrittenBetween(Reg reg, uint32_t first, uint32_t end) const {
  bool isWritten = false;
  for (uint32_t i = first; i < end; ++i)
    plan.steps[i].instruction.forEachDef([&](Reg written) { isWritten |= written == reg; });
  return isWritten;
}

/// `reg` held `value` when step `asOf` began. So did its copies, if they still do.
void Evaluator::refine(Reg reg, const Value &value, uint32_t asOf) {
  auto update = [&](Reg holder, uint32_t since) {
    if (isWrittenBetween(holder, since, stepIndex))
      return;
    refined.emplace_back(holder, registers[holder]);
    registers[holder] = value;
  };
  update(reg, asOf);
  uint32_t first = std::max(plan.blocks[blockIndex].firstStep, asOf - std::min(asOf, kCopyWindow));
  for (uint32_t i = first; i < asOf; ++i) {
    Instruction instruction = plan.steps[i].instruction;
    if (!instruction.is<insn::Move>())
      continue;
    const auto &move = instruction.as<insn::Move>();
    if ((move.dst == reg || move.src == reg) && !isWrittenBetween(reg, i + 1, asOf))
      update(move.dst == reg ? move.src : move.dst, i + 1);
  }
}

/// If the test's first operand is `object.key`, keeps the objects that can give the outcome when
/// it is compared with `tag`. Returns whether there are any.
bool Evaluator::assumeTag(const Step &test, const Value &tag, bool outcome) {
  if (test.source == kNone || !isConstant(tag))
    return true;
  const auto &load = plan.steps[test.source].instruction.as<insn::GetNamed>();
  const Site *site = variant.sites[test.source].get();
  bool isHeld = test.source >= plan.blocks[blockIndex].firstStep ||
                std::ranges::binary_search(plan.blocks[blockIndex].live, Reg{load.object});
  if (!site || site->mayLackKey || !isHeld || heap.sets[registers[load.object].objects].empty())
    return true;
  Value kept = heap.filtered(registers[load.object], [&](Object &object) {
    Property *property = heap.findProperty(object, site->key);
    if (!property || !object.isBuiltInView)
      return true;
    const Value &held = heap.read(property->cell);
    if (!isConstant(held) || object.hasEscaped || property->isAccessor() ||
        !object.computed.value.isBottom())
      return true;
    return outcome == (held.types == tag.types && held.key == tag.key && held.range == tag.range);
  });
  refine(load.object, kept, stepIndex);
  return !kept.types.empty();
}

void Evaluator::undoRefinements() {
  for (; !refined.empty(); refined.pop_back())
    registers[refined.back().first] = refined.back().second;
}

bool Evaluator::assumeBranch(Instruction instruction, bool isTaken) {
  Reg reg = instruction.as<insn::JumpIfTrue>().value;
  Opcode opcode = instruction.opcode();
  if (opcode != Opcode::JumpIfTrue && opcode != Opcode::JumpIfFalse) {
    TypeSet absent = opcode == Opcode::JumpIfNotUndefined ? types::Undefined : types::Nullish;
    bool isAbsent = isTaken == (opcode == Opcode::JumpIfNullish);
    Value value = heap.narrowed(registers[reg], isAbsent ? absent : types::All - absent);
    refine(reg, value, stepIndex);
    return !value.isBottom();
  }

  bool outcome = isTaken == (opcode == Opcode::JumpIfTrue);
  Value value = assumeTruth(registers[reg], outcome);
  if (value.isBottom())
    return false;
  refine(reg, value, stepIndex);
  bool isTestResult = condition.step != kNone && stepIndex - condition.step <= kCopyWindow &&
                      isWrittenBetween(reg, condition.step, condition.step + 1) &&
                      !isWrittenBetween(reg, condition.step + 1, stepIndex);
  if (!isTestResult)
    return true;
  Value left;
  Value right;
  if (!assume(condition, outcome, left, right))
    return false;
  refine(condition.lhs, left, condition.step);
  if (condition.rhs != condition.lhs)
    refine(condition.rhs, right, condition.step);
  return condition.opcode != Opcode::StrictEqual ||
         assumeTag(plan.steps[condition.step], right, outcome);
}

void Evaluator::branch(Instruction instruction) {
  const auto &jump = instruction.as<insn::JumpIfTrue>();
  if (instruction.is<insn::JumpIfTrue>() || instruction.is<insn::JumpIfFalse>())
    expectFalsy(registers[jump.value]);
  else if (!onlyThrows(plan, blockIndex + 1))
    solver.expectMissing(registers[jump.value], false);
  for (bool isTaken : {false, true}) {
    if (assumeBranch(instruction, isTaken))
      flowTo(isTaken ? plan.blockAt(jump.target) : blockIndex + 1);
    undoRefinements();
  }
}

void Evaluator::switchOn(const insn::Switch &instruction) {
  const Value &value = registers[instruction.value];
  std::span<const uint32_t> targets = plan.image.list(instruction.targets);
  solver.expectMissing(value, true);
  if (value.literal == Literal::Integer) {
    double index = value.range.low - instruction.first;
    bool isListed = index >= 0 && index < targets.size();
    return flowTo(isListed ? plan.blockAt(targets[static_cast<size_t>(index)]) : blockIndex + 1);
  }
  flowTo(blockIndex + 1);
  for (size_t i = 0; i < targets.size(); ++i) {
    if (assumeTag(step(), Value::constant(instruction.first + static_cast<double>(i)), true))
      flowTo(plan.blockAt(targets[i]));
    undoRefinements();
  }
}

} // namespace kiln::inference

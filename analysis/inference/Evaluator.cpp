//===- Evaluator.cpp - Running a block, with its registers and variables --===//

#include "analysis/inference/Evaluator.h"

#include "analysis/inference/Arithmetic.h"

namespace kiln::inference {
namespace {

/// The types that a number is assumed never to have as an input of this instruction: its null or
/// undefined is only what a variable or field holds before it is used.
TypeSet unlikelyInputs(Opcode opcode, size_t position) {
  switch (opcode) {
  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
  case Opcode::Div:
  case Opcode::Mod:
  case Opcode::Pow:
  case Opcode::Negate:
  case Opcode::Increment:
  case Opcode::Decrement:
  case Opcode::ToNumeric:
    return types::Nullish;
  case Opcode::Less:
  case Opcode::LessEqual:
  case Opcode::Greater:
  case Opcode::GreaterEqual:
    return types::Null;
  case Opcode::GetKeyed:
  case Opcode::SetKeyed:
    return position == 1 ? types::Nullish : types::None;
  default:
    return types::None;
  }
}

} // namespace

Evaluator::Evaluator(Solver &solver, Variant &variant)
    : solver(solver), heap(solver.heap), variant(variant), plan(variant.plan),
      registers(plan.record.registerCount) {}

Site &Evaluator::site() {
  std::unique_ptr<Site> &site = variant.sites[stepIndex];
  if (!site) {
    site = std::make_unique<Site>(variant, blockIndex, step());
    site->mayLackKey = solver.distrustsLayouts;
  }
  return *site;
}

Value Evaluator::orMissing(const Value &value, Absence absence) {
  // Builtins load only what they know to be there.
  if (plan.isBuiltin())
    return value;
  if (value.types.empty())
    solver.noteNothingFound(site());
  return heap.joined(value, solver.missingValue(site(), absence));
}

std::vector<Value> Evaluator::valuesOf(RegRange range) const {
  auto first = registers.begin() + range.first;
  return {first, first + range.count};
}

Arguments Evaluator::ownArguments() {
  Arguments arguments{
      {}, heap.read(variant.spread), static_cast<size_t>(heap.read(variant.count).range.low)};
  for (Cell *cell : variant.arguments)
    arguments.values.push_back(heap.joined(heap.read(*cell), arguments.spread));
  return arguments;
}

void Evaluator::loadParameters() {
  heap.cursor = {{variant.id, kEntry}, {}, 0};
  Arguments arguments = ownArguments();
  BlockState &state = variant.blocks[0];
  const std::vector<Reg> &live = plan.blocks[0].live;
  state.entry.resize(live.size());
  bool grew = state.stepsRun == 0;
  for (size_t i = 0; i < live.size(); ++i) {
    bool isParameter = live[i] < plan.record.parameterCount;
    grew |=
        heap.join(state.entry[i], isParameter ? arguments.at(heap, live[i]) : Value::undefined());
  }
  if (grew)
    variant.dirtyBlocks.insert(0);
}

void Evaluator::beginStep() {
  ++heap.work;
  // What goes wrong in a builtin is the doing of its call.
  const Site *caller = nullptr;
  for (const Variant *frame = &variant; frame->plan.isBuiltin() && frame->origin;
       frame = &caller->owner)
    caller = frame->origin;
  heap.cursor = {{variant.id, blockIndex},
                 caller ? caller->owner.plan.function : plan.function,
                 caller ? caller->step.offset : step().offset};

  Instruction instruction = step().instruction;
  TypeSet *inputs = variant.observed.data() + step().firstType + 1;
  size_t count = 0;
  instruction.forEachUse([&](Reg reg) { inputs[count++] = solver.predict(registers[reg]); });
  if (!variant.values.empty()) {
    Value *kept = &variant.values[step().firstType];
    instruction.forEachUse([&](Reg reg) { *++kept = registers[reg]; });
    if (variant.firstMet[stepIndex] == 0)
      variant.firstMet[stepIndex] = ++heap.clock;
  }
  bool joinsText = instruction.is<insn::Add>() && (inputs[0] | inputs[1]).maybe(types::String);
  for (size_t i = 0; i < count && !joinsText; ++i)
    if ((inputs[i] - types::Nullish).is(types::Number))
      inputs[i] = inputs[i] - unlikelyInputs(instruction.opcode(), i);

  if (Site *site = variant.sites[stepIndex].get()) {
    site->targets.clear();
    site->builtinPath = {};
    site->hasOtherTargets = site->mayRunCode = site->foundNothing = false;
  }
}

void Evaluator::runBlock(uint32_t index) {
  if (index == kEntry)
    return loadParameters();
  blockIndex = index;
  const BlockPlan &block = plan.blocks[index];
  BlockState &state = variant.blocks[index];
  for (size_t i = 0; i < block.live.size(); ++i)
    registers[block.live[i]] = state.entry[i];
  condition.step = kNone;

  for (stepIndex = block.firstStep; stepIndex < block.endStep; ++stepIndex) {
    Instruction instruction = step().instruction;
    beginStep();
    state.stepsRun = std::max(state.stepsRun, stepIndex + 1 - block.firstStep);
    if (block.handler != kNone && instruction.mayThrow())
      flowTo(block.handler);
    Value result = evaluate(instruction);
    if (const OperandInfo &first = instruction.info().operands[0]; first.kind == OperandKind::Def) {
      variant.observed[step().firstType] = solver.predict(result);
      if (!variant.values.empty())
        variant.values[step().firstType] = result;
      // The rest waits until the instruction is seen to complete.
      if (result.isBottom())
        return;
      registers[instruction.read<Reg>(first.byteOffset)] = result;
    }
    if (instruction.branches() || (!instruction.fallsThrough() && !instruction.is<insn::Suspend>()))
      return;
  }
  --stepIndex;
  if (index + 1 < plan.blocks.size())
    flowTo(index + 1);
}

void Evaluator::noteMixedRegister(Reg reg, const Value &before) {
  const Value &value = registers[reg];
  if (!mixesFamilies(before.types | value.types) || mixesFamilies(before.types) ||
      mixesFamilies(value.types) || plan.isBuiltin())
    return;
  Heap::Cursor cursor = heap.cursor;
  for (uint32_t i = plan.blocks[blockIndex].firstStep; i <= stepIndex; ++i)
    if (isWrittenBetween(reg, i, i + 1))
      heap.cursor.offset = plan.steps[i].offset;
  heap.note(Instability::Kind::TypeChange, Subject::Variable, "r" + std::to_string(reg),
            before.predictedTypes(), before.predictedTypes() | value.predictedTypes());
  heap.cursor = cursor;
}

void Evaluator::flowTo(uint32_t target) {
  BlockState &state = variant.blocks[target];
  std::vector<uint32_t> &exits = variant.blocks[blockIndex].exits;
  if (auto exit = std::ranges::lower_bound(exits, target); exit == exits.end() || *exit != target) {
    exits.insert(exit, target);
    state.forwardEntries += target > blockIndex ? 1 : 0;
  }
  const std::vector<Reg> &live = plan.blocks[target].live;
  bool grew = !std::exchange(state.isReached, true);
  state.entry.resize(live.size());
  heap.work += live.size() / 8;
  for (size_t i = 0; i < live.size(); ++i) {
    Value &entry = state.entry[i];
    const Value &value = registers[live[i]];
    if (entry.types != value.types)
      noteMixedRegister(live[i], entry);
    grew |= target > blockIndex ? heap.join(entry, value) : heap.accumulate(entry, value);
  }
  if (grew)
    variant.dirtyBlocks.insert(target);
}

bool Evaluator::isComparedNext() const {
  if (stepIndex + 1 == plan.steps.size())
    return false;
  Instruction next = plan.steps[stepIndex + 1].instruction;
  return next.is<insn::StrictEqual>() || next.is<insn::LooseEqual>();
}

Value Evaluator::loadVariable(Cell &cell, uint32_t index) {
  const VariableRecord &variable = plan.image.variable(index);
  // Many programs have an eval that never runs.
  if (variable.isStoredElsewhere && (!heap.read(solver.evalResult).isBottom() ||
                                     solver.imports.contains(pairKey(plan.function.unit, index)))) {
    heap.leak(cell);
    return heap.joined(Value::unknown(),
                       Value::of(variable.startsEmpty ? types::Empty : types::None));
  }
  Value value = heap.read(cell);
  // `let last;` and then `item !== last`.
  if (variable.startsEmpty && value.missingAt != 0 && isComparedNext())
    heap.join(value, Value::undefined());
  if (!variable.startsEmpty || (value.types.empty() && value.missingAt != 0))
    return orMissing(value, Absence::Rare);
  // Only `this` is read on purpose before it is bound, to catch a second super().
  bool isChecked = stepIndex + 1 < plan.steps.size() &&
                   plan.steps[stepIndex + 1].instruction.is<insn::CallIntrinsic>() &&
                   plan.steps[stepIndex + 1].instruction.as<insn::CallIntrinsic>().intrinsic ==
                       static_cast<uint16_t>(Intrinsic::CheckThisUnbound);
  return isChecked ? heap.joined(value, Value::of(types::Empty)) : value;
}

void Evaluator::storeVariable(Cell &cell, uint32_t variable, const Value &value) {
  uint32_t name = plan.image.variable(variable).name;
  // `let x;` is as good as a variable that is not assigned yet.
  bool isBlank = stepIndex > 0 && plan.steps[stepIndex - 1].instruction.is<insn::LoadUndefined>() &&
                 value.types == types::Undefined;
  heap.write(cell, isBlank ? solver.missingValue(site(), Absence::Rare) : value, Subject::Variable,
             name == kNone ? "" : heap.keys.text(keyOf(name)));
}

void Evaluator::returnValue(const Value &value) {
  if (!plan.record.isGenerator)
    heap.write(variant.result, value, Subject::Result, "");
  else if (variant.coroutine)
    heap.write(variant.coroutine->computed, value);
}

} // namespace kiln::inference

//===- Evaluator.cpp - Running a block, variables and allocation ----------===//

#include "analysis/inference/Evaluator.h"

#include "analysis/inference/Arithmetic.h"
#include "frontend/bytecode/Walk.h"

namespace kiln::inference {
namespace {

constexpr size_t kMaxTupleLength = 8;
constexpr uint32_t kMaxClosuresPerFunction = 64;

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
  TypeSet *inputs = &variant.observed[step().firstType + 1];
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

Object &Evaluator::allocate(ObjectKind kind, TypeSet type, uint32_t tag) {
  uint64_t identity = mixHash(pairKey(type.bits(), tag), static_cast<uint64_t>(kind));
  for (auto [known, object] : site().products)
    if (known == identity)
      return *object;
  Object &object = heap.create(kind, type);
  object.birth = &site();
  site().products.emplace_back(identity, &object);
  if (!type.maybe(types::Object | types::OtherObject | types::Internal))
    heap.setPrototype(object, Heap::valueOf(solver.builtins.prototypeOf(type.first())));
  return object;
}

Object &Evaluator::allocate(ObjectKind kind, std::string_view prototype, uint32_t tag) {
  Object &parent = solver.builtins.at(prototype);
  TypeSet type = kind == ObjectKind::Plain ? types::Object : types::OtherObject;
  Object &object = allocate(kind, type, parent.id << 4 | tag);
  heap.setPrototype(object, Heap::valueOf(parent));
  return object;
}

Value Evaluator::newArray(const Value &elements, uint32_t tag) {
  Value array = Heap::valueOf(allocate(ObjectKind::Array, types::Array, tag));
  addElement(array, elements);
  return array;
}

Value Evaluator::newTuple(const std::vector<Value> &elements, uint32_t tag) {
  Object &array = allocate(ObjectKind::Array, types::Array, tag);
  while (elements.size() <= kMaxTupleLength && array.slots.size() < elements.size()) {
    array.slots.push_back(&heap.createCell());
    array.slots.back()->leaks = array.hasEscaped;
    heap.wake(array.elements);
  }
  for (uint32_t i = 0; i < elements.size(); ++i)
    storeElement(array, i, heap.narrowed(elements[i], types::Any));
  return Heap::valueOf(array);
}

Value Evaluator::newArguments(TypeSet type, uint32_t first) {
  Arguments arguments = ownArguments();
  first = std::min<size_t>(first, arguments.values.size());
  Object &list = allocate(ObjectKind::Array, type);
  if (type == types::Arguments)
    list.frame = &variant;
  for (uint32_t i = first; i < arguments.values.size(); ++i) {
    if (list.slots.size() == i - first) {
      list.slots.push_back(&heap.createCell());
      list.slots.back()->leaks = list.hasEscaped;
      heap.wake(list.elements);
    }
    heap.write(*list.slots[i - first], arguments.values[i]);
  }
  heap.write(list.elements, arguments.spread);
  return Heap::valueOf(list);
}

Value Evaluator::newObject(const insn::NewObject &instruction) {
  Object &object = allocate(ObjectKind::Plain, types::Object);
  object.isBuiltInView = true;
  heap.setPrototype(object, Heap::valueOf(solver.builtins.prototypeOf(ValueType::Object)));
  uint32_t reg = instruction.values.first;
  for (uint32_t name : plan.image.list(instruction.keys))
    heap.storeProperty(object, keyOf(name), registers[reg++]);
  return Heap::valueOf(object);
}

Value Evaluator::newScope(uint32_t info) {
  Object &scope = allocate(ObjectKind::Scope, types::Internal);
  while (scope.slots.size() < plan.image.scope(info).slotCount)
    scope.slots.push_back(&heap.createCell());
  return Heap::valueOf(scope);
}

Value Evaluator::newClosure(const insn::NewClosure &instruction) {
  FunctionPlan &code = solver.planOf({plan.function.unit, instruction.function});
  bool isNew = site().products.empty();
  bool isAtLimit = code.closureCount >= kMaxClosuresPerFunction || heap.isOverBudget();
  if (isNew && code.sharedClosure != kNone && (isAtLimit || code.isBuiltin())) {
    heap[code.sharedClosure].isShared = true;
    site().products.emplace_back(0, &heap[code.sharedClosure]);
  } else if (isNew) {
    Object &closure = allocate(ObjectKind::Closure, types::Function);
    closure.function = &code;
    for (uint32_t i = 0; i < instruction.scopes.count; ++i)
      closure.slots.push_back(&heap.createCell());
    code.sharedClosure = closure.id;
    ++code.closureCount;
  }
  Object &closure = *site().products.front().second;
  for (uint32_t i = 0; i < instruction.scopes.count; ++i)
    heap.write(*closure.slots[i], registers[instruction.scopes.first + i]);
  return Heap::valueOf(closure);
}

Value Evaluator::setUpClass(const Value &constructor, const Value &parent) {
  Object &prototype = allocate(ObjectKind::Plain, types::Object);
  prototype.isPrototype = true;
  Value base = heap.narrowed(parent, types::AnyObject);
  Value inherited = heap.joined(getProperty(base, keys::Prototype), parent.primitives(types::Null));
  if (parent.maybe(types::Empty))
    inherited = Heap::valueOf(solver.builtins.prototypeOf(ValueType::Object));
  heap.setPrototype(prototype, inherited);
  heap.storeProperty(prototype, keys::Constructor, constructor);
  for (ObjectId id : heap.objectsOf(constructor)) {
    heap.storeProperty(heap[id], keys::Prototype, Heap::valueOf(prototype));
    heap.setPrototype(heap[id], base);
  }
  return Heap::valueOf(prototype);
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

Value Evaluator::newCoroutine() {
  const FunctionRecord &record = plan.record;
  if (record.isGenerator && !record.isAsync)
    variant.coroutine = &allocate(ObjectKind::Iterator, "%GeneratorPrototype%");
  else if (record.isGenerator)
    variant.coroutine = &allocate(ObjectKind::Iterator, "%AsyncGeneratorPrototype%");
  else
    variant.coroutine = &allocate(ObjectKind::Promise, "Promise.prototype");
  Value coroutine = Heap::valueOf(*variant.coroutine);
  heap.write(variant.result, coroutine);
  // Their results arrive through promises that native code makes.
  if (record.isGenerator && record.isAsync)
    heap.escape(coroutine);
  return coroutine;
}

void Evaluator::returnValue(const Value &value) {
  if (!plan.record.isGenerator)
    heap.write(variant.result, value, Subject::Result, "");
  else if (variant.coroutine)
    heap.write(variant.coroutine->computed, value);
}

Value Evaluator::evaluateUnknown(Instruction instruction) {
  instruction.forEachUse([&](Reg reg) { heap.expose(heap.narrowed(registers[reg], types::Any)); });
  instruction.forEachDef([&](Reg reg) { registers[reg] = Value::unknown(); });
  forEachTarget(plan.image, instruction, [&](uint32_t target) { flowTo(plan.blockAt(target)); });
  if (instruction.branches() && instruction.fallsThrough())
    flowTo(blockIndex + 1);
  return Value::unknown();
}

Value Evaluator::evaluate(Instruction instruction) {
  // The register that is operand `index`.
  auto input = [&](size_t index) -> Value & {
    return registers[instruction.read<Reg>(instruction.info().operands[index].byteOffset)];
  };
  auto global = [&] { return Heap::valueOf(solver.builtins.at("globalThis")); };

  switch (instruction.opcode()) {
  case Opcode::Move:
  case Opcode::CloneScope:
    return input(1);
  case Opcode::LoadUndefined:
    return Value::undefined();
  case Opcode::LoadNull:
    return Value::of(types::Null);
  case Opcode::LoadEmpty:
    return Value::of(types::Empty);
  case Opcode::LoadBool:
    return Value::boolean(instruction.as<insn::LoadBool>().value != 0);
  case Opcode::LoadInt:
    return Value::constant(instruction.as<insn::LoadInt>().value);
  case Opcode::LoadNumber:
    return Value::constant(instruction.as<insn::LoadNumber>().value);
  case Opcode::LoadString: {
    uint32_t string = instruction.as<insn::LoadString>().value;
    if (plan.image.string(string).isPrivateName)
      return Value::keyed(types::Symbol, keyOf(string));
    // Text that starts with a digit may be an index.
    const std::string &text = heap.keys.text(keyOf(string));
    bool isNumeric = !text.empty() && text[0] >= '0' && text[0] <= '9';
    return Value::keyed(types::String, isNumeric ? kNone : keyOf(string));
  }
  case Opcode::LoadBigInt:
    return Value::of(types::BigInt);
  case Opcode::LoadThis:
    return heap.read(variant.receiver);
  case Opcode::CoerceThis:
  case Opcode::ToObject: {
    Value value = input(1);
    Value object = heap.narrowed(value, types::AnyObject);
    if (value.maybe(types::Nullish) && instruction.is<insn::CoerceThis>())
      heap.join(object, global());
    if (value.maybe(types::Primitive - types::Nullish))
      heap.join(object, heap.narrowed(Value::unknown(), types::AnyObject));
    return object;
  }
  case Opcode::LoadNewTarget:
    return heap.read(variant.newTarget);
  case Opcode::LoadCallee:
    return Heap::valueOf(variant.closure);
  case Opcode::NewArguments:
  case Opcode::NewMappedArguments:
    return newArguments(types::Arguments, 0);
  case Opcode::NewRestArray:
    return newArguments(types::Array, instruction.as<insn::NewRestArray>().firstArgument);

  case Opcode::NewScope:
    return newScope(instruction.as<insn::NewScope>().info);
  case Opcode::LoadCapture:
    return heap.read(*variant.closure.slots[instruction.as<insn::LoadCapture>().index]);
  case Opcode::GetScoped: {
    const auto &load = instruction.as<insn::GetScoped>();
    Value value;
    for (ObjectId id : heap.objectsOf(input(1)))
      if (load.slot < heap[id].slots.size())
        heap.join(value, loadVariable(*heap[id].slots[load.slot], load.variable));
    return value;
  }
  case Opcode::SetScoped: {
    const auto &store = instruction.as<insn::SetScoped>();
    for (ObjectId id : heap.objectsOf(input(0)))
      if (store.slot < heap[id].slots.size())
        storeVariable(*heap[id].slots[store.slot], store.variable, input(3));
    return {};
  }
  case Opcode::GetUnitVar:
    return loadUnitVariable(instruction.as<insn::GetUnitVar>());
  case Opcode::SetUnitVar: {
    const auto &store = instruction.as<insn::SetUnitVar>();
    storeVariable(solver.unitVariable(plan.function.unit, store.slot), store.variable, input(2));
    return {};
  }
  case Opcode::CheckInitialized:
    input(0) = heap.narrowed(input(0), types::All - types::Empty);
    return {};
  case Opcode::CheckCoercible:
    input(0) = heap.narrowed(input(0), types::All - types::Nullish);
    return {};
  case Opcode::GetGlobal:
    return getGlobal(instruction.as<insn::GetGlobal>());
  case Opcode::SetGlobal:
  case Opcode::InitGlobal:
    setProperty(global(), keyOf(instruction.as<insn::InitGlobal>().name), input(1));
    return {};
  case Opcode::DeleteGlobal:
  case Opcode::WithHas:
  case Opcode::HasProperty:
    return Value::of(types::Boolean);

  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
  case Opcode::Div:
  case Opcode::Mod:
  case Opcode::Pow:
  case Opcode::BitAnd:
  case Opcode::BitOr:
  case Opcode::BitXor:
  case Opcode::Shl:
  case Opcode::Sar:
  case Opcode::Shr:
    return binaryOperator(instruction);
  case Opcode::LooseEqual:
  case Opcode::StrictEqual:
  case Opcode::Less:
  case Opcode::LessEqual:
  case Opcode::Greater:
  case Opcode::GreaterEqual:
  case Opcode::InstanceOf: {
    const auto &compare = instruction.as<insn::Less>();
    return test(
        {instruction.opcode(), stepIndex, compare.lhs, compare.rhs, input(1), input(2), {}});
  }
  case Opcode::Not:
  case Opcode::TypeOfIs:
    return typeTest(instruction);
  case Opcode::Negate:
  case Opcode::BitNot:
  case Opcode::Increment:
  case Opcode::Decrement:
  case Opcode::ToNumber:
  case Opcode::ToNumeric:
    return unaryOperator(instruction.opcode(), input(1));
  case Opcode::ToPropertyKey: {
    constexpr TypeSet kKept = types::Number | types::String | types::Symbol;
    if (input(1).is(kKept))
      return input(1);
    toPrimitive(input(1));
    return heap.joined(input(1).primitives(kKept), Value::of(types::String));
  }
  case Opcode::ToString:
    toPrimitive(input(1));
    return Value::of(types::String);
  case Opcode::TypeOf:
    solver.expectMissing(input(1), false);
    return Value::of(types::String);
  case Opcode::Concat:
    return Value::of(types::String);

  case Opcode::GetNamed:
    return getNamed(input(1), keyOf(instruction.as<insn::GetNamed>().name));
  case Opcode::SetNamed:
  case Opcode::DefineNamed:
    site().receiver = input(0);
    site().key = keyOf(instruction.as<insn::SetNamed>().name);
    if (instruction.is<insn::SetNamed>())
      setProperty(input(0), site().key, input(2));
    else
      defineProperty(input(0), site().key, input(2));
    return {};
  case Opcode::GetKeyed:
    return getKeyed(input(1), input(2));
  case Opcode::SetKeyed:
    evaluateSetKeyed(instruction.as<insn::SetKeyed>());
    return {};
  case Opcode::DefineKeyed: {
    uint16_t flags = instruction.as<insn::DefineKeyed>().flags;
    if ((flags & define_flags::Getter) != 0)
      defineAccessor(input(0), input(1), input(2), {});
    else if ((flags & define_flags::Setter) != 0)
      defineAccessor(input(0), input(1), {}, input(2));
    else
      defineKeyed(input(0), input(1), input(2));
    return {};
  }
  case Opcode::DeleteKeyed:
    deleteKeyed(input(1), input(2));
    return Value::of(types::Boolean);
  case Opcode::GetSuper:
    return getSuper(input(1), input(2), input(3));
  case Opcode::SetSuper:
    callImplicitly(settersFor(prototypeOf(input(0)), input(1).singleKey()), input(2), {input(3)});
    defineKeyed(input(2), input(1), input(3));
    return {};
  case Opcode::GetSuperConstructor: {
    Value parents = prototypeOf(input(1));
    return heap.narrowed(parents, types::Function);
  }
  case Opcode::CopyProperties:
    copyProperties(input(0), input(1));
    return {};
  case Opcode::SetLiteralPrototype:
    setPrototypeOf(input(0), input(1));
    return {};

  case Opcode::NewObject:
    return newObject(instruction.as<insn::NewObject>());
  case Opcode::NewArray:
    return newTuple(valuesOf(instruction.as<insn::NewArray>().values));
  case Opcode::ArrayAppend:
    for (const Value &value : valuesOf(instruction.as<insn::ArrayAppend>().values))
      addElement(input(0), heap.narrowed(value, types::Any));
    return {};
  case Opcode::ArraySpread:
    addElement(input(0), iterate(input(1)));
    return {};
  case Opcode::NewRegExp:
    return Heap::valueOf(allocate(ObjectKind::Other, "RegExp.prototype"));
  case Opcode::GetTemplate: {
    Value strings = newArray(Value::of(types::String | types::Undefined));
    defineProperty(strings, heap.keys.named("raw"), strings);
    makeIrregular(strings);
    return strings;
  }
  case Opcode::NewClosure:
    return newClosure(instruction.as<insn::NewClosure>());
  case Opcode::SetUpClass:
    return setUpClass(input(1), input(2));
  case Opcode::NewPrivateName:
    return Value::keyed(types::Symbol, heap.keys.named("#" + std::to_string(plan.function.index) +
                                                       "@" + std::to_string(step().offset)));

  case Opcode::Call:
  case Opcode::CallMethod:
  case Opcode::Construct:
  case Opcode::CallSpread:
  case Opcode::ConstructSpread:
  case Opcode::ConstructForward:
    return evaluateCall(instruction);
  case Opcode::CallIntrinsic:
    return callIntrinsic(instruction.as<insn::CallIntrinsic>());
  case Opcode::CallEval:
    site().hasOtherTargets = true;
    heap.write(solver.evalResult, Value::unknown());
    return evaluateUnknown(instruction);

  case Opcode::IterOpen: {
    Value iterable = input(2);
    return openIterator(iterable, input(1));
  }
  case Opcode::IterStep:
  case Opcode::IterTake:
    return takeFromIterator(instruction);
  case Opcode::IterClose:
    closeIterator(input(0));
    return {};
  case Opcode::ForInOpen:
    return Value::of(types::Internal);
  case Opcode::ForInStep:
    input(0) = Value::undefined();
    flowTo(plan.blockAt(instruction.as<insn::ForInStep>().done));
    input(0) = Value::of(types::String);
    flowTo(blockIndex + 1);
    return input(0);

  case Opcode::LoadResumeState:
    // Only the first entry is followed: from a Suspend, the registers flow on to its Resume.
    input(1) = Value::constant(0);
    return Value::of(types::Undefined | types::OtherObject);
  case Opcode::NewCoroutine:
    return newCoroutine();
  case Opcode::Suspend:
    suspend(static_cast<SuspendKind>(instruction.as<insn::Suspend>().kind), input(1));
    return {};
  case Opcode::Resume:
    input(1) = Value::integer({0, static_cast<int>(ResumeMode::Return)});
    return resume();

  case Opcode::Jump:
    flowTo(plan.blockAt(instruction.as<insn::Jump>().target));
    return {};
  case Opcode::JumpIfTrue:
  case Opcode::JumpIfFalse:
  case Opcode::JumpIfNullish:
  case Opcode::JumpIfNotNullish:
  case Opcode::JumpIfNotUndefined:
    branch(instruction);
    return {};
  case Opcode::Switch:
    switchOn(instruction.as<insn::Switch>());
    return {};
  case Opcode::Return:
    returnValue(input(0));
    return {};
  case Opcode::Throw:
    heap.write(solver.thrown, input(0));
    return {};
  case Opcode::Catch:
    return heap.joined(Value::unknown(), heap.read(solver.thrown));
  case Opcode::DeclareGlobals:
  case Opcode::SetFunctionName:
  case Opcode::LoopHeader:
  case Opcode::ThrowError:
    return {};
  default:
    return evaluateUnknown(instruction);
  }
}

} // namespace kiln::inference

//===- Instructions.cpp - From each opcode to its abstract operation ------===//
//
// One function for each group of Opcodes.def passes on what is not its own. An opcode that
// none of them knows exposes its inputs, and gives an unknown value.
//
//===----------------------------------------------------------------------===//

#include "analysis/inference/Evaluator.h"

#include "frontend/bytecode/Walk.h"

namespace kiln::inference {

Value &Evaluator::operand(size_t index) {
  Instruction instruction = step().instruction;
  return registers[instruction.read<Reg>(instruction.info().operands[index].byteOffset)];
}

Value Evaluator::globalObject() { return Heap::valueOf(solver.builtins.at("globalThis")); }

Value Evaluator::evaluateUnknown(Instruction instruction) {
  instruction.forEachUse([&](Reg reg) { heap.expose(heap.narrowed(registers[reg], types::Any)); });
  instruction.forEachDef([&](Reg reg) { registers[reg] = Value::unknown(); });
  forEachTarget(plan.image, instruction, [&](uint32_t target) { flowTo(plan.blockAt(target)); });
  if (instruction.branches() && instruction.fallsThrough())
    flowTo(blockIndex + 1);
  return Value::unknown();
}

Value Evaluator::evaluate(Instruction instruction) {
  switch (instruction.opcode()) {
  case Opcode::Move:
  case Opcode::CloneScope:
    return operand(1);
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
    Value value = operand(1);
    Value object = heap.narrowed(value, types::AnyObject);
    if (value.maybe(types::Nullish) && instruction.is<insn::CoerceThis>())
      heap.join(object, globalObject());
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
  default:
    return evaluateVariable(instruction);
  }
}

Value Evaluator::evaluateVariable(Instruction instruction) {
  switch (instruction.opcode()) {
  case Opcode::NewScope:
    return newScope(instruction.as<insn::NewScope>().info);
  case Opcode::LoadCapture:
    return heap.read(*variant.closure.slots[instruction.as<insn::LoadCapture>().index]);
  case Opcode::GetScoped: {
    const auto &load = instruction.as<insn::GetScoped>();
    Value value;
    for (ObjectId id : heap.objectsOf(operand(1)))
      if (load.slot < heap[id].slots.size())
        heap.join(value, loadVariable(*heap[id].slots[load.slot], load.variable));
    return value;
  }
  case Opcode::SetScoped: {
    const auto &store = instruction.as<insn::SetScoped>();
    for (ObjectId id : heap.objectsOf(operand(0)))
      if (store.slot < heap[id].slots.size())
        storeVariable(*heap[id].slots[store.slot], store.variable, operand(3));
    return {};
  }
  case Opcode::GetUnitVar:
    return loadUnitVariable(instruction.as<insn::GetUnitVar>());
  case Opcode::SetUnitVar: {
    const auto &store = instruction.as<insn::SetUnitVar>();
    storeVariable(solver.unitVariable(plan.function.unit, store.slot), store.variable, operand(2));
    return {};
  }
  case Opcode::CheckInitialized:
    operand(0) = heap.narrowed(operand(0), types::All - types::Empty);
    return {};
  case Opcode::CheckCoercible:
    operand(0) = heap.narrowed(operand(0), types::All - types::Nullish);
    return {};
  case Opcode::GetGlobal:
    return getGlobal(instruction.as<insn::GetGlobal>());
  case Opcode::SetGlobal:
  case Opcode::InitGlobal:
    setProperty(globalObject(), keyOf(instruction.as<insn::InitGlobal>().name), operand(1));
    return {};
  case Opcode::DeleteGlobal:
  case Opcode::WithHas:
  case Opcode::HasProperty:
    return Value::of(types::Boolean);
  default:
    return evaluateOperator(instruction);
  }
}

Value Evaluator::evaluateOperator(Instruction instruction) {
  switch (instruction.opcode()) {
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
        {instruction.opcode(), stepIndex, compare.lhs, compare.rhs, operand(1), operand(2), {}});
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
    return unaryOperator(instruction.opcode(), operand(1));
  case Opcode::ToPropertyKey: {
    constexpr TypeSet kKept = types::Number | types::String | types::Symbol;
    if (operand(1).is(kKept))
      return operand(1);
    toPrimitive(operand(1));
    return heap.joined(operand(1).primitives(kKept), Value::of(types::String));
  }
  case Opcode::ToString:
    toPrimitive(operand(1));
    return Value::of(types::String);
  case Opcode::TypeOf:
    solver.expectMissing(operand(1), false);
    return Value::of(types::String);
  case Opcode::Concat:
    return Value::of(types::String);
  default:
    return evaluateAccess(instruction);
  }
}

Value Evaluator::evaluateAccess(Instruction instruction) {
  switch (instruction.opcode()) {
  case Opcode::GetNamed:
    return getNamed(operand(1), keyOf(instruction.as<insn::GetNamed>().name));
  case Opcode::SetNamed:
  case Opcode::DefineNamed:
    site().receiver = operand(0);
    site().key = keyOf(instruction.as<insn::SetNamed>().name);
    if (instruction.is<insn::SetNamed>())
      setProperty(operand(0), site().key, operand(2));
    else
      defineProperty(operand(0), site().key, operand(2));
    return {};
  case Opcode::GetKeyed:
    return getKeyed(operand(1), operand(2));
  case Opcode::SetKeyed:
    evaluateSetKeyed(instruction.as<insn::SetKeyed>());
    return {};
  case Opcode::DefineKeyed: {
    uint16_t flags = instruction.as<insn::DefineKeyed>().flags;
    if ((flags & define_flags::Getter) != 0)
      defineAccessor(operand(0), operand(1), operand(2), {});
    else if ((flags & define_flags::Setter) != 0)
      defineAccessor(operand(0), operand(1), {}, operand(2));
    else
      defineKeyed(operand(0), operand(1), operand(2));
    return {};
  }
  case Opcode::DeleteKeyed:
    deleteKeyed(operand(1), operand(2));
    return Value::of(types::Boolean);
  case Opcode::GetSuper:
    return getSuper(operand(1), operand(2), operand(3));
  case Opcode::SetSuper:
    callImplicitly(settersFor(prototypeOf(operand(0)), operand(1).singleKey()), operand(2),
                   {operand(3)});
    defineKeyed(operand(2), operand(1), operand(3));
    return {};
  case Opcode::GetSuperConstructor: {
    Value parents = prototypeOf(operand(1));
    return heap.narrowed(parents, types::Function);
  }
  case Opcode::CopyProperties:
    spreadProperties(instruction.as<insn::CopyProperties>());
    return {};
  case Opcode::SetLiteralPrototype:
    setPrototypeOf(operand(0), operand(1));
    return {};
  default:
    return evaluateLiteral(instruction);
  }
}

Value Evaluator::evaluateLiteral(Instruction instruction) {
  switch (instruction.opcode()) {
  case Opcode::NewObject:
    return newObject(instruction.as<insn::NewObject>());
  case Opcode::NewArray:
    return newTuple(valuesOf(instruction.as<insn::NewArray>().values));
  case Opcode::ArrayAppend:
    for (const Value &value : valuesOf(instruction.as<insn::ArrayAppend>().values))
      addElement(operand(0), heap.narrowed(value, types::Any));
    return {};
  case Opcode::ArraySpread:
    addElement(operand(0), iterate(operand(1)));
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
    return setUpClass(operand(1), operand(2));
  case Opcode::NewPrivateName:
    return Value::keyed(types::Symbol, heap.keys.named("#" + std::to_string(plan.function.index) +
                                                       "@" + std::to_string(step().offset)));
  default:
    return evaluateCallOrIteration(instruction);
  }
}

Value Evaluator::evaluateCallOrIteration(Instruction instruction) {
  switch (instruction.opcode()) {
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
    Value iterable = operand(2);
    return openIterator(iterable, operand(1));
  }
  case Opcode::IterStep:
  case Opcode::IterTake:
    return takeFromIterator(instruction);
  case Opcode::IterClose:
    closeIterator(operand(0));
    return {};
  case Opcode::ForInOpen:
    return Value::of(types::Internal);
  case Opcode::ForInStep:
    operand(0) = Value::undefined();
    flowTo(plan.blockAt(instruction.as<insn::ForInStep>().done));
    operand(0) = Value::of(types::String);
    flowTo(blockIndex + 1);
    return operand(0);

  default:
    return evaluateControl(instruction);
  }
}

Value Evaluator::evaluateControl(Instruction instruction) {
  switch (instruction.opcode()) {
  case Opcode::LoadResumeState:
    // Only the first entry is followed: from a Suspend, the registers flow on to its Resume.
    operand(1) = Value::constant(0);
    return Value::of(types::Undefined | types::OtherObject);
  case Opcode::NewCoroutine:
    return newCoroutine();
  case Opcode::Suspend:
    suspend(static_cast<SuspendKind>(instruction.as<insn::Suspend>().kind), operand(1));
    return {};
  case Opcode::Resume:
    operand(1) = Value::integer({0, static_cast<int>(ResumeMode::Return)});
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
    returnValue(operand(0));
    return {};
  case Opcode::Throw:
    heap.write(solver.thrown, operand(0));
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

//===- Instructions.cpp - Sends each instruction to its builder -----------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

/// For runDetached: the instruction with its inputs in the first registers, then a Return.
std::string detachedCopy(Instruction instruction) {
  std::string bytes(&instruction.as<char>(), instruction.size());
  Reg inputs = 0;
  instruction.forEachUse([&](Reg) { ++inputs; });
  Reg next = 0;
  for (const OperandInfo &operand : instruction.info().operands) {
    Reg renamed = operand.kind == OperandKind::Def ? inputs : next;
    if (operand.kind == OperandKind::Use)
      ++next;
    else if (operand.kind == OperandKind::Range)
      next += instruction.read<RegRange>(operand.byteOffset).count;
    else if (operand.kind != OperandKind::Def)
      continue;
    std::memcpy(&bytes[operand.byteOffset], &renamed, sizeof renamed);
  }
  insn::Return last{.value = inputs};
  return bytes.append(reinterpret_cast<const char *>(&last), sizeof last);
}

} // namespace

void GraphBuilder::buildInstruction(Instruction instruction) {
  const auto &test = instruction.as<insn::JumpIfTrue>();
  Node *pendingException = runtimeAddress(*this, offsetof(Runtime, pendingException));
  switch (instruction.opcode()) {
  case Opcode::LoopHeader:
    return;
  case Opcode::Jump:
    return addEdge(*frame, instruction.as<insn::Jump>().target);
  case Opcode::JumpIfTrue:
    return jumpIf(truthy(reg(test.value)), test.target);
  case Opcode::JumpIfFalse:
    return jumpIf(invert(truthy(reg(test.value))), test.target);
  case Opcode::JumpIfNullish:
    return jumpIf(hasType(reg(test.value), types::Nullish), test.target);
  case Opcode::JumpIfNotNullish:
    return jumpIf(invert(hasType(reg(test.value), types::Nullish)), test.target);
  case Opcode::JumpIfNotUndefined:
    return jumpIf(invert(hasType(reg(test.value), types::Undefined)), test.target);
  case Opcode::Switch:
    return buildSwitch(instruction.as<insn::Switch>());
  case Opcode::Return:
    return buildReturn(reg(instruction.as<insn::Return>().value));
  case Opcode::Throw:
    store(Width::Value, heapId(heaps::Bookkeeping), pendingException, 0,
          reg(instruction.as<insn::Throw>().value));
    return propagateException();
  case Opcode::ThrowError:
    execute(instruction);
    return propagateException();
  case Opcode::Catch:
    frame->registers[instruction.as<insn::Catch>().dst] = loadAnew(Width::Value, pendingException);
    return store(Width::Value, heapId(heaps::Bookkeeping), pendingException, 0, empty());
  case Opcode::IterOpen:
    return openIterator(instruction.as<insn::IterOpen>());
  case Opcode::IterStep:
    return stepIterator(instruction.as<insn::IterStep>());
  case Opcode::IterTake:
    return takeFromIterator(instruction.as<insn::IterTake>());
  case Opcode::IterClose:
    return closeIterator(instruction.as<insn::IterClose>());
  case Opcode::ForInStep:
    return stepForIn(instruction.as<insn::ForInStep>());
  case Opcode::LoadResumeState:
    return loadResumeState(instruction.as<insn::LoadResumeState>());
  case Opcode::Suspend:
    return suspend(instruction.as<insn::Suspend>());
  case Opcode::Resume:
    return resume(instruction.as<insn::Resume>());
  default:
    break;
  }

  countIfUnpredicted(instruction);
  uint32_t firstNode = graph.nodeCount();
  Node *value = buildValue(instruction);
  if (block == nullptr)
    return;
  instruction.forEachDef([&](Reg index) {
    if (TypeSet likely = predictedResult() & value->types;
        value->id >= firstNode && !value->has(traits::Floating) && !likely.empty())
      value->predicted = likely;
    frame->registers[index] = value;
  });
}

/// For an instruction that goes on with the next one, and writes at most one register.
Node *GraphBuilder::buildValue(Instruction instruction) {
  Opcode opcode = instruction.opcode();
  auto source = [&] { return reg(instruction.as<insn::Move>().src); };
  auto lhs = [&] { return reg(instruction.as<insn::Add>().lhs); };
  auto rhs = [&] { return reg(instruction.as<insn::Add>().rhs); };
  auto call = [&](const CallOperands &operands) {
    return facts != nullptr ? buildCall(operands, facts->targets, facts->hasOtherTargets)
                            : buildCall(operands, {}, true);
  };
  switch (opcode) {
  case Opcode::Move:
    return source();
  case Opcode::LoadUndefined:
    return undefined();
  case Opcode::LoadNull:
    return tagged(Value::null());
  case Opcode::LoadEmpty:
    return empty();
  case Opcode::LoadBool:
    return tagged(Value::boolean(instruction.as<insn::LoadBool>().value != 0));
  case Opcode::LoadInt:
    return tagged(Value::int32(instruction.as<insn::LoadInt>().value));
  case Opcode::LoadNumber:
    return tagged(Value::number(instruction.as<insn::LoadNumber>().value));
  case Opcode::LoadString:
    return loadString(instruction.as<insn::LoadString>().value);
  case Opcode::LoadBigInt: {
    // Only a literal of many megabytes can be too large, and throw.
    constexpr uint32_t kMaxDigits = 1 << 20;
    uint32_t digits = instruction.as<insn::LoadBigInt>().digits;
    return frame->image.string(digits).length > kMaxDigits
               ? execute(instruction)
               : staticValue(tables.bigIntValue({frame->function.unit, digits}), types::BigInt);
  }
  case Opcode::LoadThis:
    return frame->receiver;
  case Opcode::CoerceThis:
    return coerceThis(source());
  case Opcode::LoadNewTarget:
    return frame->record->isCoroutine() ? undefined() : frame->newTarget;
  case Opcode::LoadCallee:
    return frame->callee;
  case Opcode::NewArguments:
    return newArguments();
  case Opcode::NewMappedArguments:
    return callHelper(Helper::NewMappedArguments,
                      {frame->callee, frame->argumentPointer, frame->argumentCount, source()},
                      types::Arguments);
  case Opcode::NewRestArray:
    return newRestArray(instruction.as<insn::NewRestArray>().firstArgument);
  case Opcode::NewCoroutine:
    return callHelper(Helper::NewCoroutine, {frame->callee, frame->receiver});

  case Opcode::NewScope:
    return newScope(instruction.as<insn::NewScope>().info, nullptr);
  case Opcode::CloneScope:
    return newScope(instruction.as<insn::CloneScope>().info, source());
  case Opcode::LoadCapture:
    return loadCapture(instruction.as<insn::LoadCapture>().index);
  case Opcode::GetScoped: {
    const auto &get = instruction.as<insn::GetScoped>();
    if (Node *settled = getSettledVariable(reg(get.scope)))
      return settled;
    return predictVariable(getVariable(reg(get.scope),
                                       Scope::kSlotsOffset + offsets::word(get.slot), get.variable,
                                       get.dst),
                           get.variable);
  }
  case Opcode::SetScoped: {
    const auto &set = instruction.as<insn::SetScoped>();
    storeField(reg(set.scope), Scope::kSlotsOffset + offsets::word(set.slot),
               tables.variableHeap(frame->function.unit, set.variable), reg(set.value));
    return nullptr;
  }
  case Opcode::GetUnitVar:
    if (Node *settled = getSettledVariable(nullptr))
      return settled;
    return predictVariable(getUnitVariable(instruction.as<insn::GetUnitVar>()),
                           instruction.as<insn::GetUnitVar>().variable);
  case Opcode::SetUnitVar: {
    const auto &set = instruction.as<insn::SetUnitVar>();
    store(Width::Value, tables.variableHeap(frame->function.unit, set.variable),
          unitVariable(set.slot), 0, reg(set.value));
    return nullptr;
  }
  case Opcode::CheckInitialized:
    checkInitialized(reg(instruction.as<insn::CheckInitialized>().value));
    return nullptr;
  case Opcode::GetGlobal:
    return getGlobal(instruction.as<insn::GetGlobal>());

  case Opcode::Add:
  case Opcode::Sub:
  case Opcode::Mul:
  case Opcode::Div:
  case Opcode::Mod:
  case Opcode::Pow:
    return buildArithmetic(opcode, lhs(), predictedInput(0, lhs()), rhs(),
                           predictedInput(1, rhs()));
  case Opcode::BitAnd:
  case Opcode::BitOr:
  case Opcode::BitXor:
  case Opcode::Shl:
  case Opcode::Sar:
  case Opcode::Shr:
    return buildBitwise(opcode, lhs(), predictedInput(0, lhs()), rhs(), predictedInput(1, rhs()));
  case Opcode::LooseEqual:
  case Opcode::StrictEqual:
  case Opcode::Less:
  case Opcode::LessEqual:
  case Opcode::Greater:
  case Opcode::GreaterEqual:
    return buildComparison(opcode, lhs(), rhs());
  case Opcode::InstanceOf:
    return buildInstanceOf(lhs(), rhs());
  case Opcode::HasProperty:
    return hasProperty(lhs(), rhs());
  case Opcode::Negate:
  case Opcode::BitNot:
  case Opcode::Increment:
  case Opcode::Decrement:
  case Opcode::ToNumber:
  case Opcode::ToNumeric:
  case Opcode::ToString:
  case Opcode::ToPropertyKey:
    return buildUnary(opcode, source());
  case Opcode::Not:
    return boxBool(invert(truthy(source())));
  case Opcode::TypeOf:
    return callHelper(Helper::TypeOf, {source()}, types::String);
  case Opcode::TypeOfIs:
    return boxBool(
        buildTypeOfIs(source(), static_cast<TypeName>(instruction.as<insn::TypeOfIs>().type)));
  case Opcode::Concat:
    return callHelper(Helper::Concat, regs(instruction.as<insn::Concat>().parts), types::String);

  case Opcode::GetNamed:
    return getNamed(instruction.as<insn::GetNamed>());
  case Opcode::SetNamed:
  case Opcode::DefineNamed:
    setNamed(instruction.as<insn::SetNamed>(), opcode == Opcode::DefineNamed);
    return nullptr;
  case Opcode::GetKeyed:
    return getKeyed(lhs(), rhs());
  case Opcode::SetKeyed: {
    const auto &set = instruction.as<insn::SetKeyed>();
    setKeyed(reg(set.object), reg(set.key), reg(set.value));
    return nullptr;
  }
  case Opcode::GetSuper: {
    Node *method = getSuperMethod(lhs(), rhs());
    return method != nullptr ? method : execute(instruction);
  }
  case Opcode::GetSuperConstructor: {
    Node *parent = emit(Op::HeaderPrototype, {loadHeader(*this, source())});
    return select(equal(parent, integer(0)), tagged(Value::null()), parent);
  }
  case Opcode::CheckCoercible: {
    Node *value = reg(instruction.as<insn::CheckCoercible>().value);
    guard(invert(hasType(value, types::Nullish)), ExitReason::WrongType);
    return nullptr;
  }

  case Opcode::NewObject:
    return newObject(instruction.as<insn::NewObject>());
  case Opcode::NewArray:
    return newArray(regs(instruction.as<insn::NewArray>().values));
  case Opcode::ArrayAppend:
    return appendToArray(instruction.as<insn::ArrayAppend>());
  case Opcode::ArraySpread: {
    const auto &spread = instruction.as<insn::ArraySpread>();
    return callHelper(Helper::ArraySpread, {reg(spread.array), reg(spread.iterable)});
  }
  case Opcode::CopyProperties: {
    std::vector<Node *> inputs;
    instruction.forEachUse([&](Reg index) { inputs.push_back(reg(index)); });
    return callHelper(Helper::CopyProperties, inputs);
  }
  case Opcode::ForInOpen:
    return callHelper(Helper::ForInOpen, {source()}, types::Internal);
  case Opcode::WithHas:
    return withHas(instruction.as<insn::WithHas>());
  case Opcode::NewRegExp: {
    const auto &literal = instruction.as<insn::NewRegExp>();
    return callHelper(Helper::NewRegExp, {keyOf(literal.pattern), keyOf(literal.flags)},
                      types::AnyObject);
  }
  case Opcode::NewClosure:
    return newClosure(instruction.as<insn::NewClosure>());

  case Opcode::Call:
    return call({source(), undefined(), regs(instruction.as<insn::Call>().arguments)});
  case Opcode::CallMethod:
    return call({lhs(), rhs(), regs(instruction.as<insn::CallMethod>().arguments)});
  case Opcode::Construct:
    return call({lhs(), empty(), regs(instruction.as<insn::Construct>().arguments), rhs()});
  case Opcode::CallSpread:
    noteGenericTargets();
    return callHelper(Helper::CallSpread,
                      {lhs(), rhs(), reg(instruction.as<insn::CallSpread>().array)});
  case Opcode::ConstructForward:
    if (frame->argumentPointer == nullptr)
      return call({lhs(), empty(), frame->arguments, rhs()});
    return callHelper(Helper::ConstructForward,
                      {lhs(), rhs(), frame->argumentPointer, frame->argumentCount});
  case Opcode::CallIntrinsic: {
    const auto &intrinsic = instruction.as<insn::CallIntrinsic>();
    std::vector<Node *> inputs = regs(intrinsic.arguments);
    if (Node *result = buildIntrinsic(static_cast<Intrinsic>(intrinsic.intrinsic), inputs))
      return result;
    inputs.insert(inputs.begin(), integer(intrinsic.intrinsic));
    return callHelper(Helper::Intrinsic, inputs, types::All);
  }
  default:
    return execute(instruction);
  }
}

void GraphBuilder::noteGenericTargets() {
  for (const CallTarget &target :
       facts != nullptr ? std::span(facts->targets) : std::span<const CallTarget>())
    if (target.variant != kNone)
      compilation.noteGenericCall(compilation.facts.variants[target.variant].function);
}

Node *GraphBuilder::execute(Instruction instruction) {
  tables.needCode(frame->function);
  noteGenericTargets();
  std::vector<Node *> inputs{addressOf(*this, {CodeSymbol::Kind::Module}),
                             codeAddress(frame->function),
                             tableIndex(*this, tables.textPosition(detachedCopy(instruction)))};
  instruction.forEachUse([&](Reg index) { inputs.push_back(materialized(reg(index))); });
  return callHelper(Helper::Execute, inputs, types::All);
}

Node *GraphBuilder::callHelper(Helper helper, const std::vector<Node *> &inputs, TypeSet known) {
  Node *call = makeHelperCall(*this, helper, inputs);
  call->types = known;
  Node *result = emit(call);
  return helperInfo(helper).kind == HelperKind::Throws ? checked(result) : result;
}

std::vector<Node *> GraphBuilder::regs(RegRange range) const {
  auto first = frame->registers.begin() + range.first;
  return {first, first + range.count};
}

TypeSet GraphBuilder::predictedInput(size_t index, const Node *value) const {
  TypeSet possible = value->types & types::Any;
  if (facts == nullptr || index >= facts->inputs.size())
    return possible;
  TypeSet likely = facts->inputs[index] & possible;
  return likely.empty() ? possible : likely;
}

void GraphBuilder::guardType(Node *value, TypeSet expected) {
  // In two steps, neither test needs a branch of its own.
  if (expected.is(kCellTypes))
    guard(hasType(value, kCellTypes), ExitReason::WrongType);
  guard(hasType(value, expected), ExitReason::WrongType);
}

void GraphBuilder::countIfUnpredicted(Instruction instruction) {
  if (graph.genericPathCell == kNone || facts == nullptr)
    return;
  bool isCall = instruction.is<insn::Call>() || instruction.is<insn::CallMethod>() ||
                instruction.is<insn::Construct>();
  bool callsUnknown = isCall && facts->targets.empty() &&
                      !knownFunctions.contains(reg(instruction.as<insn::Call>().callee));
  if (callsUnknown || isUnpredicted(instruction, *facts).value_or(false))
    check(Op::CountGenericPath, {}, ExitReason::GenericPaths);
}

void GraphBuilder::guardProtector(size_t offset) {
  guard(protectorHolds(*this, offset), ExitReason::BrokenAssumption);
}

Node *GraphBuilder::staticValue(uint32_t slot, TypeSet known) {
  Node *value = graph.floating(Op::StaticValue, Rep::Tagged, slot);
  value->types = value->predicted = known;
  return value;
}

Node *GraphBuilder::keyOf(uint32_t string) {
  return staticValue(tables.stringValue({frame->function.unit, string}),
                     frame->image.string(string).isPrivateName ? types::Symbol : types::String);
}

Node *GraphBuilder::loadString(uint32_t string) {
  const StringRecord &record = frame->image.string(string);
  if (record.length != 1 || record.isTwoByte || record.isPrivateName) {
    Node *value = keyOf(string);
    literalStrings[value] = {frame->function.unit, string};
    return value;
  }
  // In this form, comparing it with a character of a string compares two integers.
  return emit(Op::CharString, {integer(static_cast<uint8_t>(frame->image.latin1(record)[0]))});
}

Node *GraphBuilder::codeAddress(FunctionRef function) {
  return addressOf(*this, {CodeSymbol::Kind::Codes, function.unit},
                   static_cast<int64_t>(function.index * sizeof(Code)));
}

} // namespace kiln::ir

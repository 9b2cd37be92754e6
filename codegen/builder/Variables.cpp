//===- Variables.cpp - The frame, scopes and captured variables -----------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

/// Larger scopes and closures are made by the runtime.
constexpr uint32_t kMaxInlineWords = 64;

} // namespace

Node *GraphBuilder::translate(const insn::Move &instruction) { return reg(instruction.src); }
Node *GraphBuilder::translate(const insn::LoadThis &) { return frame->receiver; }
Node *GraphBuilder::translate(const insn::LoadCallee &) { return frame->callee; }

Node *GraphBuilder::translate(const insn::LoadNewTarget &) {
  return frame->record->isCoroutine() ? undefined() : frame->newTarget;
}

Node *GraphBuilder::translate(const insn::NewScope &instruction) {
  return newScope(instruction.info, nullptr);
}

Node *GraphBuilder::translate(const insn::CloneScope &instruction) {
  return newScope(instruction.info, reg(instruction.scope));
}

Node *GraphBuilder::translate(const insn::GetScoped &instruction) {
  if (Node *settled = getSettledVariable(reg(instruction.scope)))
    return settled;
  Node *value = getVariable(
      reg(instruction.scope), Scope::kSlotsOffset + offsets::word(instruction.slot),
      scopedHeap(instruction.variable, instruction.slot), instruction.variable, instruction.dst);
  return predictVariable(value, instruction.variable);
}

void GraphBuilder::translate(const insn::SetScoped &instruction) {
  storeField(reg(instruction.scope), Scope::kSlotsOffset + offsets::word(instruction.slot),
             scopedHeap(instruction.variable, instruction.slot), reg(instruction.value));
}

Node *GraphBuilder::translate(const insn::GetUnitVar &instruction) {
  if (Node *settled = getSettledVariable(nullptr))
    return settled;
  return predictVariable(getUnitVariable(instruction), instruction.variable);
}

void GraphBuilder::translate(const insn::SetUnitVar &instruction) {
  store(Width::Value, tables.variableHeap(frame->function.unit, instruction.variable),
        unitVariable(instruction.slot), 0, reg(instruction.value));
}

void GraphBuilder::translate(const insn::CheckInitialized &instruction) {
  checkInitialized(reg(instruction.value));
}

/// What eval code stores has another record there, but the same slot.
HeapId GraphBuilder::scopedHeap(uint32_t variable, uint32_t slot) {
  return frame->image.variable(variable).isStoredElsewhere
             ? kAnyHeap - 1 - slot
             : tables.variableHeap(frame->function.unit, variable);
}

Node *GraphBuilder::unitVariable(uint32_t slot) {
  return addressOf(*this, {CodeSymbol::Kind::Variables, frame->function.unit}, offsets::word(slot));
}

Node *GraphBuilder::getUnitVariable(const insn::GetUnitVar &load) {
  Node *value = getVariable(unitVariable(load.slot), 0,
                            tables.variableHeap(frame->function.unit, load.variable), load.variable,
                            load.dst);
  const auto &constants = compilation.facts.constantVariables;
  auto constant = constants.find({frame->function.unit, uint32_t{load.slot}});
  if (constant == constants.end())
    return value;
  guard(equal(toIndex(value, types::Int32), integer(constant->second)), ExitReason::WrongType);
  return tagged(Value::int32(constant->second));
}

Node *GraphBuilder::getVariable(Node *base, int64_t offset, HeapId heap, uint32_t variable,
                                Reg destination) {
  const VariableRecord &record = frame->image.variable(variable);
  Node *value = make(Op::Load, {base}, offset, static_cast<uint32_t>(Width::Value));
  value->rep = Rep::Tagged;
  value->heap = heap;
  value->types = record.startsEmpty ? types::Any | types::Empty : types::All - types::Empty;
  if (record.value == VariableValue::Mutable || record.isStoredElsewhere)
    return emit(value);

  // A constant is checked at once or is known to be set, so whatever is read is final. Only
  // `this`, and a copy that is kept for later, may be read while still Empty.
  Instruction next = frame->image.instruction(*frame->record, nextOffset());
  bool isChecked =
      next.is<insn::CheckInitialized>() && next.as<insn::CheckInitialized>().value == destination;
  if (isChecked || (facts != nullptr && !facts->result.maybe(types::Empty)))
    value->reads = heaps::None;
  value = emit(value);
  if (value->reads == heaps::None && !isChecked)
    guard(invert(hasType(value, types::Empty)), ExitReason::Uninitialized);
  if (record.value == VariableValue::Closure) {
    value->types = types::Function | types::Empty;
    knownFunctions[value] = {frame->function.unit, record.function};
  }
  return value;
}

Node *GraphBuilder::predictVariable(Node *loaded, uint32_t variable) {
  if (facts == nullptr || !loaded->is(Op::Load) || knownFunctions.contains(loaded))
    return guardUsualValue(loaded);
  if (KnownFunction function = functionOf(facts->watchedFunction); function.unit != kNone) {
    check(Op::CheckClosure, {loaded, codeAddress({function.unit, function.index})},
          ExitReason::WrongCallee, tables.closureValue({function.unit, function.index}));
    loaded->predicted = types::Function;
    knownFunctions[loaded] = function;
    return loaded;
  }
  // The JIT has the values themselves.
  std::optional<int32_t> literal = compilation.instructionsRun != 0 && facts->result == types::Int32
                                       ? compilation.literalOf(frame->function.unit, variable)
                                       : std::nullopt;
  if (!literal)
    return guardUsualValue(loaded);
  guard(equal(loaded, tagged(Value::int32(*literal))), ExitReason::WrongType);
  return tagged(Value::int32(*literal));
}

void GraphBuilder::checkInitialized(Node *value) {
  guard(invert(hasType(value, types::Empty)), ExitReason::Uninitialized);
}

void GraphBuilder::storeField(Node *cell, int64_t offset, HeapId heap, Node *value) {
  Node *node = make(Op::StoreField, {cell, value}, offset, static_cast<uint32_t>(Width::Value));
  node->heap = heap;
  emit(node);
}

Node *GraphBuilder::allocate(const std::vector<Node *> &words, TypeSet type) {
  Node *cell = make(Op::Allocate, words);
  cell->types = type;
  return emit(cell);
}

/// Copies `original`, if that is not null.
Node *GraphBuilder::newScope(uint32_t info, Node *original) {
  const ScopeRecord &scope = frame->image.scope(info);
  if (scope.slotCount > kMaxInlineWords)
    return execute(current());
  std::vector<Node *> words{integer(static_cast<int64_t>(Scope::headerFor(scope.slotCount)))};
  for (uint32_t i = 0; i < scope.slotCount; ++i) {
    uint32_t variable = scope.firstVariable + i;
    if (original != nullptr)
      words.push_back(load(Width::Value, scopedHeap(variable, i), original,
                           Scope::kSlotsOffset + offsets::word(i)));
    else
      words.push_back(frame->image.variable(variable).startsEmpty ? empty() : undefined());
  }
  return allocate(words, types::Internal);
}

Node *GraphBuilder::translate(const insn::NewClosure &instruction) {
  FunctionRef function{frame->function.unit, instruction.function};
  if (compilation.record(function).isCoroutine() || instruction.scopes.count > kMaxInlineWords)
    return execute(current());
  tables.needCode(function);
  constexpr uint64_t kHeader =
      Cell::makeHeader(CellKind::Function, kLazyFunctionLayout, kClosureShape);
  std::vector<Node *> words{integer(kHeader), integer(0), codeAddress(function), integer(0)};
  for (Node *scope : regs(instruction.scopes))
    words.push_back(scope);
  Node *closure = allocate(words, types::Function);
  knownFunctions[closure] = {function.unit, function.index};
  return closure;
}

Node *GraphBuilder::translate(const insn::WithHas &instruction) {
  Node *object = reg(instruction.object);
  // The variables that an eval declares go in an object with no prototype, which mostly stays
  // empty.
  Node *isBare = equal(shapeOfHeader(*this, loadHeader(*this, object)), integer(kBareShape));
  bool isSettled = facts != nullptr && compilation.facts.areObserved && !facts->mayRunCode;
  if (isSettled && predictedInput(0, object) != types::Object) {
    withObjects.insert(object);
    return boxBool(
        askPurely(Helper::WithHasPure, {frame->function.unit, instruction.name}, {object}));
  }
  if (isSettled) {
    guard(isBare, ExitReason::WrongShape);
    return tagged(Value::boolean(false));
  }
  Alternatives result(*this);
  result.addIf(isBare, [&] { return tagged(Value::boolean(false)); });
  return result.finish([&] {
    return callHelper(Helper::WithHas, {object, keyOf(instruction.name)}, types::Boolean);
  });
}

Node *GraphBuilder::translate(const insn::CoerceThis &instruction) {
  Node *value = reg(instruction.src);
  if (!predictedInput(0, value).is(types::AnyObject))
    return callHelper(Helper::CoerceThis, {value}, types::AnyObject);
  guardType(value, types::AnyObject);
  return value;
}

} // namespace kiln::ir

//===- Variables.cpp - Captured variables, and new cells ------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

/// Larger scopes and closures are made by the runtime.
constexpr uint32_t kMaxInlineWords = 64;

} // namespace

Node *GraphBuilder::unitVariable(uint32_t slot) {
  return addressOf(*this, {CodeSymbol::Kind::Variables, frame->function.unit}, offsets::word(slot));
}

Node *GraphBuilder::getUnitVariable(const insn::GetUnitVar &load) {
  Node *value = getVariable(unitVariable(load.slot), 0, load.variable, load.dst);
  const auto &constants = compilation.facts.constantVariables;
  auto constant = constants.find({frame->function.unit, uint32_t{load.slot}});
  if (constant == constants.end())
    return value;
  guard(equal(toIndex(value, types::Int32), integer(constant->second)), ExitReason::WrongType);
  return tagged(Value::int32(constant->second));
}

Node *GraphBuilder::getVariable(Node *base, int64_t offset, uint32_t variable, Reg destination) {
  const VariableRecord &record = frame->image.variable(variable);
  Node *value = make(Op::Load, {base}, offset, static_cast<uint32_t>(Width::Value));
  value->rep = Rep::Tagged;
  value->heap = tables.variableHeap(frame->function.unit, variable);
  value->types = record.startsEmpty ? types::Any | types::Empty : types::All;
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
      words.push_back(load(Width::Value, tables.variableHeap(frame->function.unit, variable),
                           original, Scope::kSlotsOffset + offsets::word(i)));
    else
      words.push_back(frame->image.variable(variable).startsEmpty ? empty() : undefined());
  }
  return allocate(words, types::Internal);
}

Node *GraphBuilder::newClosure(const insn::NewClosure &instruction) {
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

Node *GraphBuilder::newObject(const insn::NewObject &instruction) {
  if (facts == nullptr || facts->layout == kNone)
    return execute(current());
  PredictedLayout layout = compilation.facts.layouts[facts->layout];
  layout = {.inlineCapacity = layout.inlineCapacity, .liveIndex = layout.liveIndex};
  for (uint32_t key : frame->image.list(instruction.keys))
    layout.keys.push_back({frame->function.unit, key});
  if (layout.inlineCapacity > kMaxInlineCapacity || layout.keys.size() > layout.inlineCapacity)
    return execute(current());

  LayoutIndex index = tables.layoutIndex(layout);
  auto layoutWord = static_cast<uint32_t>(Cell::makeHeader(CellKind::Object, index));
  std::vector<Node *> words{
      graph.floating(Op::StaticHeader, Rep::Int, tables.literalHeaderCell(index), layoutWord),
      integer(0)};
  for (Node *value : regs(instruction.values))
    words.push_back(value);
  words.resize(2 + layout.inlineCapacity, empty());
  return allocate(words, types::Object);
}

Node *GraphBuilder::newArray(const std::vector<Node *> &values) {
  if (values.size() > Array::kMaxInlineElements)
    return callHelper(Helper::NewArrayOf, values, types::Array);
  // Lowering picks the kind, once it knows what the elements are.
  Node *array = make(Op::AllocateArray, {integer(Array::headerFor(CellKind::ArrayAnyHoley))});
  array->inputs.insert(array->inputs.end(), values.begin(), values.end());
  array->types = types::Array;
  return emit(array);
}

Node *GraphBuilder::appendToArray(const insn::ArrayAppend &instruction) {
  Node *array = reg(instruction.array);
  std::vector<Node *> values = regs(instruction.values);
  if (facts == nullptr || values.size() != 1 || values[0]->isConstant(Value::kEmpty))
    return execute(current());
  guardElements(array, types::Array);
  setElement(array, loadLength(*this, array, types::Array), values[0], ElementPosition::AtEnd);
  return nullptr;
}

Node *GraphBuilder::newRestArray(uint32_t firstArgument) {
  if (frame->argumentPointer != nullptr)
    return callHelper(Helper::NewRestArray,
                      {frame->argumentPointer, frame->argumentCount, integer(firstArgument)},
                      types::Array);
  std::span<Node *const> all = frame->arguments;
  std::span<Node *const> rest = all.subspan(std::min<size_t>(firstArgument, all.size()));
  return newArray({rest.begin(), rest.end()});
}

Node *GraphBuilder::withHas(const insn::WithHas &instruction) {
  Node *object = reg(instruction.object);
  // The variables that an eval declares go in an object with no prototype, which mostly stays
  // empty.
  Node *isBare = equal(shapeOfHeader(*this, loadHeader(*this, object)), integer(kBareShape));
  Instruction jump = frame->image.instruction(*frame->record, nextOffset());
  if (facts != nullptr && compilation.facts.areObserved && !facts->mayRunCode &&
      jump.is<insn::JumpIfTrue>() &&
      frame->variant->siteAt(jump.as<insn::JumpIfTrue>().target) == nullptr) {
    guard(isBare, ExitReason::WrongShape);
    return tagged(Value::boolean(false));
  }
  Alternatives result(*this);
  result.addIf(isBare, [&] { return tagged(Value::boolean(false)); });
  return result.finish([&] {
    return callHelper(Helper::WithHas, {object, keyOf(instruction.name)}, types::Boolean);
  });
}

Node *GraphBuilder::coerceThis(Node *value) {
  if (!predictedInput(0, value).is(types::AnyObject))
    return callHelper(Helper::CoerceThis, {value}, types::AnyObject);
  guardType(value, types::AnyObject);
  return value;
}

} // namespace kiln::ir

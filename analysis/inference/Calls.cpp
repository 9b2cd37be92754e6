//===- Calls.cpp - Calls and constructions --------------------------------===//

#include "analysis/inference/BuiltinModels.h"
#include "analysis/inference/Evaluator.h"

namespace kiln::inference {
namespace {

constexpr size_t kMaxNativeDepth = 6;

} // namespace

Arguments Evaluator::spreadOf(const Value &list) {
  Object *object = heap.soleObject(list);
  if (!object || object->kind != ObjectKind::Array)
    return {{}, elementsOf(list)};
  Arguments arguments;
  for (uint32_t i = 0; i < object->slots.size(); ++i)
    arguments.values.push_back(elementOf(*object, i));
  arguments.spread = elementOf(*object, object->slots.size());
  if (arguments.spread.isBottom() && object->hasHoles)
    arguments.spread = Value::undefined();
  if (object->frame)
    arguments.leastCount = static_cast<size_t>(heap.read(object->frame->count).range.low);
  // A rest array is as long as the longest list that it has held.
  else if (object->birth && object->birth->step.instruction.is<insn::NewRestArray>())
    arguments.leastCount = static_cast<size_t>(
        std::max(0.0, heap.read(object->birth->owner.count).range.low -
                          object->birth->step.instruction.as<insn::NewRestArray>().firstArgument));
  return arguments;
}

Value Evaluator::callUnknown(const Call &call) {
  site().hasOtherTargets |= call.route == Route::Direct || call.route == Route::Forwarded;
  heap.escape(call.receiver);
  heap.escape(call.newTarget);
  heap.expose(call.arguments.spread);
  for (const Value &argument : call.arguments.values)
    heap.expose(argument);
  return call.constructs() ? heap.narrowed(Value::unknown(), types::AnyObject) : Value::unknown();
}

/// Of `a.f()`, only the receivers that have this `f` go with it.
Value Evaluator::receiversOf(const Object &callee, const Call &call) {
  Instruction instruction = step().instruction;
  bool isMethodCall = instruction.is<insn::CallMethod>() || instruction.is<insn::CallSpread>();
  if (!isMethodCall || step().source == kNone || call.route != Route::Direct)
    return call.receiver;
  Key key = keyOf(plan.steps[step().source].instruction.as<insn::GetNamed>().name);
  Value receivers = heap.narrowed(call.receiver, types::Any - types::Nullish);
  if (receivers.objects == 0 || (heap.soleObject(receivers) && receivers.is(types::AnyObject)))
    return receivers;
  for (TypeSet type : {types::Boolean, types::Number, types::String})
    if (receivers.maybe(type) && !receivers.isUnknown &&
        !mayInherit(solver.builtins.prototypeOf(type.first()), key, callee, 1))
      receivers = heap.narrowed(receivers, types::Any - type);
  Value matching =
      heap.filtered(receivers, [&](Object &object) { return mayInherit(object, key, callee, 0); });
  return matching.types.empty() ? call.receiver : matching;
}

Value Evaluator::callClosure(Object &callee, Call call) {
  const FunctionRecord &record = callee.function->record;
  if (call.constructs() ? !record.isConstructor() : record.isClassConstructor())
    return {};
  Variant &target = solver.variantFor(site(), callee, call);
  Object *instance = nullptr;
  if (call.constructs() && !call.isSuper) {
    if (!target.instance) {
      target.instance = &heap.create(ObjectKind::Plain, types::Object);
      target.instance->birth = &site();
      target.instance->isBuiltInView = true;
    }
    instance = target.instance;
    const Object *newTarget = heap.soleObject(call.newTarget);
    instance->function = newTarget ? newTarget->function : nullptr;
    instance->isShared |= instance->birth != &site();
    instance->isIrregular |= call.route != Route::Direct || !instance->function;
    heap.setPrototype(*instance, getProperty(call.newTarget, keys::Prototype));
    call.receiver = Heap::valueOf(*instance);
  }
  site().targets.push_back({call.route, &callee, &target, instance});
  solver.enter(target, call);

  Value result = heap.read(target.result);
  if (!call.constructs())
    return result;
  // A shared derived constructor returns the instances of all its callers.
  Value objects = heap.filtered(heap.narrowed(result, types::AnyObject), [&](const Object &object) {
    return !std::ranges::binary_search(heap.sets[target.receiver.value.objects], object.id) ||
           std::ranges::binary_search(heap.sets[call.receiver.objects], object.id);
  });
  bool returnsThis = result.maybe(types::Primitive) || result.missingAt != 0;
  return returnsThis ? heap.joined(objects, call.receiver) : objects;
}

Value Evaluator::callBound(Object &callee, const Call &call) {
  site().hasOtherTargets |= call.route == Route::Direct || call.route == Route::Forwarded;
  Call inner{heap.read(*callee.slots[1]), {}, Value::undefined(), Route::Implicit};
  for (Cell *slot : std::span(callee.slots).subspan(2))
    inner.arguments.values.push_back(heap.read(*slot));
  inner.arguments.leastCount = inner.arguments.values.size() + call.arguments.certainCount();
  for (const Value &argument : call.arguments.values)
    inner.arguments.values.push_back(argument);
  inner.arguments.spread = call.arguments.spread;
  Value targets = heap.read(*callee.slots[0]);
  if (call.constructs())
    inner.newTarget = targets;
  return this->call(targets, inner);
}

Value Evaluator::callObject(Object &callee, const Call &call) {
  if (callee.type != types::Function)
    return {};
  if (callee.function)
    return callClosure(callee, call);
  // `this.f = this.f.bind(this)` seems to bind the function to itself.
  if (callee.kind == ObjectKind::Bound && std::ranges::count(activeNatives, &callee) != 0)
    return {};
  if (activeNatives.size() == kMaxNativeDepth ||
      (!callee.builtin && callee.kind != ObjectKind::Bound))
    return callUnknown(call);
  activeNatives.push_back(&callee);
  if (callee.builtin)
    site().targets.push_back({call.route, &callee});
  Value result = callee.builtin ? callBuiltin(*this, callee, call) : callBound(callee, call);
  activeNatives.pop_back();
  return result;
}

Value Evaluator::call(const Value &callee, const Call &call) {
  Value result = callee.isUnknown ? callUnknown(call) : Value();
  Call each = call;
  for (ObjectId id : heap.objectsOf(callee)) {
    Object &function = heap[id];
    each.receiver = receiversOf(function, call);
    if (call.constructs() && !call.isSuper && call.newTarget.objects == callee.objects)
      each.newTarget = Heap::valueOf(function);
    heap.join(result, callObject(function, each));
  }
  return result;
}

Value Evaluator::callImplicitly(const Value &callee, const Value &receiver,
                                std::vector<Value> arguments) {
  return call(callee, {receiver, {std::move(arguments)}, Value::undefined(), Route::Implicit});
}

Value Evaluator::construct(Reg callee, Reg newTarget, Arguments arguments) {
  Call construction{{}, std::move(arguments), heap.narrowed(registers[newTarget], types::Function)};
  if (!construction.constructs())
    return {};
  // `new C` passes C twice; anything else is `super(...)`.
  const Value &parent = registers[callee];
  if (callee != newTarget && parent.objects != construction.newTarget.objects) {
    construction.isSuper = plan.record.kind == FunctionKind::DerivedConstructor;
    if (construction.isSuper)
      construction.receiver = heap.read(variant.receiver);
  }
  return call(parent, construction);
}

/// In `f(a, ...rest)`, each argument keeps its position.
Arguments Evaluator::spreadArguments(Reg array) {
  Arguments all = spreadOf(registers[array]);
  // The receiver may be loaded last.
  uint32_t end =
      stepIndex - (plan.steps[stepIndex - 1].instruction.is<insn::LoadUndefined>() ? 1 : 0);
  if (end < plan.blocks[blockIndex].firstStep + 2)
    return all;
  Instruction start = plan.steps[end - 2].instruction;
  Instruction last = plan.steps[end - 1].instruction;
  if (!start.is<insn::NewArray>() || start.as<insn::NewArray>().dst != array ||
      !last.is<insn::ArraySpread>())
    return all;
  const Value &list = registers[last.as<insn::ArraySpread>().iterable];
  const Object *rest = heap.soleObject(list);
  if (!rest || !rest->birth || !rest->birth->step.instruction.is<insn::NewRestArray>())
    return all;
  Arguments arguments = spreadOf(list);
  std::vector<Value> first = valuesOf(start.as<insn::NewArray>().values);
  arguments.values.insert(arguments.values.begin(), first.begin(), first.end());
  arguments.leastCount += first.size();
  return arguments;
}

Value Evaluator::evaluateCall(Instruction instruction) {
  site();
  switch (instruction.opcode()) {
  case Opcode::Call: {
    const auto &operands = instruction.as<insn::Call>();
    if (std::optional<Value> exports = requiredValue(operands.arguments))
      return *exports;
    return call(registers[operands.callee], {Value::undefined(), {valuesOf(operands.arguments)}});
  }
  case Opcode::CallMethod: {
    const auto &operands = instruction.as<insn::CallMethod>();
    if (std::optional<Value> exports = requiredValue(operands.arguments))
      return *exports;
    Value result = call(registers[operands.callee],
                        {registers[operands.receiver], {valuesOf(operands.arguments)}});
    const Object *callee = heap.soleObject(registers[operands.callee]);
    if (callee && callee->path == "Array.isArray" && operands.arguments.count == 1)
      return testTypes(operands.arguments.first, types::Array);
    return result;
  }
  case Opcode::CallSpread: {
    const auto &operands = instruction.as<insn::CallSpread>();
    return call(registers[operands.callee],
                {registers[operands.receiver], spreadArguments(operands.array)});
  }
  case Opcode::Construct: {
    const auto &operands = instruction.as<insn::Construct>();
    return construct(operands.callee, operands.newTarget, {valuesOf(operands.arguments)});
  }
  case Opcode::ConstructSpread: {
    const auto &operands = instruction.as<insn::ConstructSpread>();
    return construct(operands.callee, operands.newTarget, spreadOf(registers[operands.array]));
  }
  default: {
    const auto &operands = instruction.as<insn::ConstructForward>();
    return construct(operands.callee, operands.newTarget, ownArguments());
  }
  }
}

} // namespace kiln::inference

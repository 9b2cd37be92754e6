//===- Calls.cpp - Finding a call's target, and calling it ----------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {

Node *GraphBuilder::translate(const insn::Call &instruction) {
  return callAsPredicted({reg(instruction.callee), undefined(), regs(instruction.arguments)});
}

Node *GraphBuilder::translate(const insn::CallMethod &instruction) {
  return callAsPredicted(
      {reg(instruction.callee), reg(instruction.receiver), regs(instruction.arguments)});
}

Node *GraphBuilder::translate(const insn::Construct &instruction) {
  return callAsPredicted(
      {reg(instruction.callee), empty(), regs(instruction.arguments), reg(instruction.newTarget)});
}

Node *GraphBuilder::translate(const insn::ConstructForward &instruction) {
  Node *callee = reg(instruction.callee);
  Node *newTarget = reg(instruction.newTarget);
  if (frame->argumentPointer == nullptr)
    return callAsPredicted({callee, empty(), frame->arguments, newTarget});
  return callHelper(Helper::ConstructForward,
                    {callee, newTarget, frame->argumentPointer, frame->argumentCount});
}

Node *GraphBuilder::callAsPredicted(const CallOperands &call) {
  if (facts != nullptr && facts->targets.empty() && facts->forwardedTargets.size() == 1 &&
      !facts->hasOtherForwardedTargets && !facts->mayRunCode && call.newTarget == nullptr)
    return callProxy(call);
  return facts != nullptr ? buildCall(call, facts->targets, facts->hasOtherTargets)
                          : buildCall(call, {}, true);
}

KnownFunction GraphBuilder::functionOf(const CallTarget &target) const {
  if (target.builtin)
    return {.builtin = static_cast<uint32_t>(*target.builtin)};
  if (target.variant == kNone)
    return {};
  FunctionRef function = compilation.facts.variants[target.variant].function;
  return {function.unit, function.index};
}

Node *GraphBuilder::isCodeOf(Node *code, const KnownFunction &function) {
  if (function.builtin == kNone)
    return equal(code, codeAddress({function.unit, function.index}));
  if (code->is(Op::Address))
    return boolean(false);
  // Another realm has its own Code for each builtin, whose results belong to that realm.
  return both(
      equal(load(Width::U16, kAnyHeap, code, offsetof(Code, builtin)), integer(function.builtin)),
      equal(load(Width::Word, kAnyHeap, code, offsetof(Code, realm)),
            runtimeAddress(*this, offsetof(Runtime, mainRealm))));
}

void GraphBuilder::guardCallee(Node *callee, const KnownFunction &function) {
  if (auto known = knownFunctions.find(callee);
      known != knownFunctions.end() && known->second == function)
    return;
  guardType(callee, types::Function);
  guard(isCodeOf(load(Width::Word, kAnyHeap, callee, offsets::kFunctionCode), function),
        ExitReason::WrongCallee);
}

/// With `isOpen`, the callee may well be none of the targets.
Node *GraphBuilder::buildCall(const CallOperands &call, std::span<const CallTarget> targets,
                              bool isOpen) {
  if (auto known = knownFunctions.find(call.callee); known != knownFunctions.end())
    return callKnown(call, KnownFunction(known->second), targets);
  if (auto found = calleeChoices.find(call.callee); found != calleeChoices.end()) {
    CalleeChoice choice = found->second;
    Alternatives result(*this);
    std::vector<Block *> cases = switchOn(choice.selector, choice.functions.size() - 1);
    for (size_t i = 0; i < cases.size(); ++i)
      result.addFrom(cases[i], [&] { return callKnown(call, choice.functions[i], targets); });
    return result.finish();
  }

  std::vector<KnownFunction> functions;
  for (const CallTarget &target : targets)
    if (KnownFunction function = functionOf(target);
        function != KnownFunction{} && std::ranges::count(functions, function) == 0)
      functions.push_back(function);
  if (functions.empty())
    return callUnknown(call);

  Alternatives result(*this);
  if (isOpen)
    result.addIf(
        invert(hasType(call.callee, types::Function)), [&] { return callUnknown(call); },
        BranchHint::Unlikely);
  else
    guardType(call.callee, types::Function);
  if (block == nullptr)
    return result.finish();
  Node *code = load(Width::Word, kAnyHeap, call.callee, offsets::kFunctionCode);
  for (const KnownFunction &function : functions) {
    if (block == nullptr)
      break;
    auto callIt = [&] { return callKnown(call, function, targets); };
    if (!isOpen && &function == &functions.back()) {
      guard(isCodeOf(code, function), ExitReason::WrongCallee);
      return result.finish(callIt);
    }
    result.addIf(isCodeOf(code, function), callIt);
  }
  return result.finish([&] { return callUnknown(call); });
}

Node *GraphBuilder::callKnown(const CallOperands &call, const KnownFunction &known,
                              std::span<const CallTarget> targets) {
  FunctionRef function{known.unit, known.index};
  if (known.builtin != kNone) {
    auto builtin = static_cast<BuiltinId>(known.builtin);
    if (builtinInfo(builtin).function == kNone)
      return callBuiltin(call, builtin);
    function = {kBuiltinsUnit, builtinInfo(builtin).function};
  }
  std::vector<VariantId> variants;
  for (const CallTarget &target : targets)
    if (target.variant != kNone && compilation.facts.variants[target.variant].function == function)
      variants.push_back(target.variant);
  return callScript(call, function,
                    variants.size() == 1 ? variants[0] : compilation.generalVariant(function));
}

/// Null if the Facts do not say what it is.
Node *GraphBuilder::allocateReceiver(Node *newTarget) {
  if (facts == nullptr || facts->allocations.empty())
    return nullptr;
  std::vector<Allocation> allocations = facts->allocations;
  if (auto known = knownFunctions.find(newTarget); known != knownFunctions.end())
    std::erase_if(allocations, [&](const Allocation &allocation) {
      return allocation.newTarget != FunctionRef{known->second.unit, known->second.index};
    });
  if (allocations.size() != 1 || allocations[0].objectClass == kNone)
    return nullptr;
  auto predicted = compilation.facts.instanceCapacities.find(allocations[0].newTarget);
  uint32_t capacity = predicted != compilation.facts.instanceCapacities.end()
                          ? predicted->second
                          : allocations[0].inlineCapacity;
  if (capacity > kMaxInlineCapacity)
    return nullptr;

  Node *bound = check(Op::CheckConstructor, {newTarget}, ExitReason::WrongShape, 0,
                      tables.binding(allocations[0].objectClass));
  std::vector<Node *> words{boundHeader(bound, emptyObjectLayout(capacity)), integer(0)};
  words.resize(2 + capacity, empty());
  return allocate(words, types::Object);
}

Node *GraphBuilder::callScript(CallOperands call, FunctionRef function, VariantId variant) {
  const FunctionRecord &record = compilation.record(function);
  bool constructs = call.newTarget != nullptr;
  if (constructs ? !record.isConstructor() : record.isClassConstructor())
    return callUnknown(call);

  Node *constructed = nullptr;
  if (constructs && record.kind != FunctionKind::DerivedConstructor) {
    call.receiver = constructed = allocateReceiver(call.newTarget);
    if (constructed == nullptr) {
      compilation.noteGenericCall(function);
      return callUnknown(call);
    }
  }

  // The other variants of a run serve only for inlining.
  VariantId compiled =
      compilation.facts.areObserved ? compilation.generalVariant(function) : variant;
  Node *result = nullptr;
  if (shouldInline(call, function, variant)) {
    result = inlineCall(call, {function, variant},
                        constructed != nullptr ? PendingWork{Completion::Construct, {constructed}}
                                               : PendingWork{});
  } else if (uint32_t entry = compiled != kNone && compilation.canHaveTypedEntry(function)
                                  ? compilation.typedEntry(compiled)
                                  : kNone;
             entry != kNone) {
    result = checked(callTyped(call, compiled, entry));
  } else {
    compilation.noteGenericCall(function);
    result = callEntry(
        load(Width::Word, heapId(heaps::Rare), codeAddress(function), offsetof(Code, entry)), call);
  }
  if (result == nullptr || constructed == nullptr)
    return result;
  return select(hasType(result, types::AnyObject), result, constructed);
}

Node *GraphBuilder::callTyped(const CallOperands &call, VariantId variant, uint32_t entry) {
  Signature signature = compilation.signature(variant);
  std::vector<Node *> inputs{addressOf(*this, {CodeSymbol::Kind::Function, entry})};
  if (signature.takesCallee)
    inputs.push_back(call.callee);
  if (signature.takesReceiver) {
    if (signature.receiverTypes != types::Any)
      guard(hasType(call.receiver, kCellTypes), ExitReason::WrongType);
    inputs.push_back(call.receiver);
  }
  if (signature.takesNewTarget)
    inputs.push_back(call.newTarget != nullptr ? call.newTarget : undefined());
  for (size_t i = 0; i < signature.parameters.size(); ++i) {
    Node *argument = i < call.arguments.size() ? materialized(call.arguments[i]) : undefined();
    TypeSet predicted = compilation.facts.variants[variant].parameters[i];
    if (signature.parameters[i] == Rep::Tagged) {
      inputs.push_back(argument);
    } else if (signature.parameters[i] == Rep::Float) {
      inputs.push_back(toFloat(argument, predicted));
    } else if (signature.parameters[i] == Rep::Int) {
      int64_t kinds = integerKindsOf(predicted);
      Node *number = check(Op::UnboxInt, {argument}, ExitReason::NotInteger, kinds);
      inputs.push_back(check(Op::CheckRange, {number}, ExitReason::Overflow, kinds));
    }
  }
  Node *node = make(Op::CallTyped, inputs);
  node->rep = Rep::Tagged;
  if (TypeSet result = compilation.facts.variants[variant].result; !result.empty())
    node->predicted = result;
  return emit(node);
}

Node *GraphBuilder::callEntry(Node *entry, const CallOperands &call, uint16_t writes) {
  std::vector<Node *> inputs{entry, call.callee, call.receiver,
                             call.newTarget != nullptr ? call.newTarget : undefined()};
  for (Node *argument : call.arguments)
    inputs.push_back(materialized(argument));
  Node *node = make(Op::CallGeneric, inputs);
  node->writes = writes;
  if (!predictedResult().empty())
    node->predicted = predictedResult();
  return checked(emit(node));
}

Node *GraphBuilder::callUnknown(const CallOperands &call) {
  if (call.newTarget != nullptr) {
    std::vector<Node *> inputs{call.callee, call.newTarget};
    inputs.insert(inputs.end(), call.arguments.begin(), call.arguments.end());
    return callHelper(Helper::Construct, inputs, types::AnyObject);
  }
  auto [callable, other] = branch(hasType(call.callee, types::Function), BranchHint::Likely);
  block = other;
  emit(makeHelperCall(*this, Helper::ThrowNotCallable, {call.callee}));
  propagateException();
  block = callable;
  Node *code = load(Width::Word, kAnyHeap, call.callee, offsets::kFunctionCode);
  return callEntry(load(Width::Word, heapId(heaps::Rare), code, offsetof(Code, entry)), call);
}

} // namespace kiln::ir

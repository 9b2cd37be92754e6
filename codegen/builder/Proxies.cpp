//===- Proxies.cpp - Inlines the traps of proxies, and Reflect ------------===//
//
// The trap is looked up through a cache, and guarded like any callee. Whether the target
// allows its answer is asked of the runtime only if the target's layout leaves a doubt.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

static_assert(static_cast<int>(CellKind::Proxy) == static_cast<int>(CellKind::CallableProxy) + 1);

const char *nameOfTrap(Completion trap) {
  return trap == Completion::GetTrap ? "get" : trap == Completion::SetTrap ? "set" : "has";
}

} // namespace

GraphBuilder::Trap GraphBuilder::findTrap(Node *proxy, std::string_view name) {
  auto part = [&](size_t index, TypeSet known) {
    Node *value = load(Width::Value, heapId(heaps::Rare), proxy,
                       Function::kCapturesOffset + offsets::word(index));
    value->types = known;
    return value;
  };
  // Revoking it clears both.
  Node *target = part(0, types::AnyObject | types::Empty);
  guard(invert(hasType(target, types::Empty)), ExitReason::WrongType);
  Node *handler = part(1, types::AnyObject);
  return {target, handler, lookUpImplicitly(handler, tables.textValue(name))};
}

Node *GraphBuilder::accessProxy(Completion trap, Node *object, Node *key, Node *value,
                                const std::function<Node *()> &otherwise) {
  if (facts == nullptr || facts->hasOtherTargets || facts->targets.size() != 1)
    return otherwise();
  TypeSet keyTypes = predictedOperand(key);
  std::optional<KeyRef> name = literalName(key);
  std::optional<Script> script = inlinableTarget({object, object, {}});
  bool isUntrapped = trap == Completion::GetTrap && name &&
                     functionOf(facts->targets[0]) == builtinNamed("Reflect", "get");
  bool isPrivate = name && compilation.images[name->unit].string(name->string).isPrivateName;
  if (!(script || isUntrapped) || isPrivate ||
      (keyTypes != types::String && keyTypes != types::Int32))
    return otherwise();

  Alternatives result(*this);
  result.addIf(invert(hasKind(object, CellKind::Proxy)), otherwise,
               predictedOperand(object) == types::OtherObject ? BranchHint::Unlikely
                                                              : BranchHint::None);
  return result.finish([&] {
    auto [target, handler, method] = findTrap(object, nameOfTrap(trap));
    if (!script) {
      guard(hasType(method, types::Undefined), ExitReason::WrongCallee);
      return getWithoutRunningCode(target, *name, /*inlinesEntry=*/true);
    }
    guardCallee(method, {script->function.unit, script->function.index});
    // Asking another proxy what it allows might run any code.
    Node *kind = both(loadHeader(*this, target), integer(UINT8_MAX));
    guard(invert(
              below(sub(kind, integer(static_cast<int64_t>(CellKind::CallableProxy))), integer(2))),
          ExitReason::WrongType);
    Node *text = key;
    if (keyTypes == types::String)
      guardType(key, types::String);
    else
      text = callHelper(Helper::NumberToString, {boxInt(toIndex(key, keyTypes))}, types::String);
    CallOperands call{method, handler, {target, text}};
    if (value != nullptr)
      call.arguments.push_back(value);
    if (trap != Completion::HasTrap)
      call.arguments.push_back(object);
    return callTrap(trap, call, *script, key);
  });
}

Node *GraphBuilder::callTrap(Completion trap, const CallOperands &call, Script script, Node *key) {
  Node *target = call.arguments[0];
  PendingWork pending{trap, {target, key}};
  if (trap == Completion::SetTrap)
    pending.operands.insert(
        pending.operands.end(),
        {call.arguments[2], frame->record->isStrict ? call.arguments[3] : undefined()});
  Node *answer = inlineCall(call, script, pending);
  if (answer == nullptr)
    return nullptr;
  Node *isTrue = equal(answer, tagged(Value::boolean(true)));
  Node *isSettled = trap == Completion::HasTrap ? isTrue : promisesNothing(target);
  Join result(*this);
  result.addIf(trap == Completion::SetTrap ? both(isTrue, isSettled) : isSettled, answer,
               BranchHint::Usual);
  std::vector<Node *> inputs{integer(static_cast<int64_t>(trap)), answer};
  inputs.insert(inputs.end(), pending.operands.begin(), pending.operands.end());
  Node *checkedAnswer = callHelper(Helper::CompleteTrap, inputs);
  return result.finish(trap == Completion::GetTrap ? answer : checkedAnswer);
}

/// Whether no own property of the object binds a `get` or a `set` trap to an answer.
Node *GraphBuilder::promisesNothing(Node *target) {
  Node *header = loadHeader(*this, target);
  Join isFree(*this);
  // The one property of a dense array that is not configurable is writable.
  isFree.addIf(invert(equal(both(header, integer(UINT8_MAX)),
                            integer(static_cast<int64_t>(CellKind::Object)))),
               BranchHint::Unusual, [&] {
                 return both(emit(Op::IsDenseArray, {header}),
                             equal(shapeOfHeader(*this, header), integer(kArrayShape)));
               });
  Node *layouts = loadAnew(Width::Word, runtimeAddress(*this, offsetof(Runtime, shapes) +
                                                                  offsetof(ShapeTable, layouts)));
  Node *index = emit(Op::Shr, {both(header, integer(UINT32_MAX)), integer(Cell::kLayoutShift)});
  Node *layout = load(Width::Word, kAnyHeap, layouts, 0, index);
  return isFree.finish(
      invert(equal(load(Width::U8, kAnyHeap, layout, offsetof(Layout, isPlain)), integer(0))));
}

/// The `apply` trap may answer what it likes, so it is a call like any other.
Node *GraphBuilder::callProxy(const CallOperands &call) {
  Alternatives result(*this);
  result.addIf(invert(hasKind(call.callee, CellKind::CallableProxy)),
               [&] { return callUnknown(call); });
  return result.finish([&] {
    auto [target, handler, method] = findTrap(call.callee, "apply");
    std::vector<Node *> arguments(call.arguments.size());
    std::ranges::transform(call.arguments, arguments.begin(),
                           [&](Node *argument) { return materialized(argument); });
    return buildCall({method, handler, {target, call.receiver, newArray(arguments)}},
                     facts->forwardedTargets, /*isOpen=*/false);
  });
}

/// Null unless it is expected to make one that cannot be called.
Node *GraphBuilder::allocateProxy(const CallOperands &call) {
  if (call.newTarget == nullptr || call.arguments.size() != 2 || facts == nullptr ||
      facts->mayRunCode)
    return nullptr;
  TypeSet target = predictedOperand(call.arguments[0]);
  if ((target != types::Object && target != types::Array) ||
      predictedOperand(call.arguments[1]) != types::Object)
    return nullptr;
  guardType(call.arguments[0], target);
  guardType(call.arguments[1], types::Object);
  auto fromRealm = [&](size_t offset) {
    return load(Width::Word, heapId(heaps::Bindings), runtimeAddress(*this),
                static_cast<int64_t>(offsetof(Runtime, mainRealm) + offset));
  };
  // The realm gets both with its first such proxy.
  Node *header = fromRealm(offsetof(Realm, proxyHeaders));
  guard(invert(equal(header, integer(0))), ExitReason::Unreached);
  return allocate({header, integer(0), fromRealm(offsetof(Realm, proxyCodes)), integer(0),
                   call.arguments[0], call.arguments[1]},
                  types::OtherObject);
}

/// Null if it takes the call. These are what traps pass an access on with.
Node *GraphBuilder::inlineReflection(const CallOperands &call, const BuiltinInfo &info) {
  const std::vector<Node *> &arguments = call.arguments;
  if (facts == nullptr || facts->mayRunCode || arguments.size() < 2)
    return nullptr;
  if (std::optional<KeyRef> name = literalName(arguments[1]);
      info.name == "get" && name && predictedOperand(arguments[0]).is(types::AnyObject)) {
    guardType(arguments[0], types::AnyObject);
    // Only a getter or a hook can tell which object is the receiver, and those exit.
    return getWithoutRunningCode(arguments[0], *name, /*inlinesEntry=*/true);
  }
  if (info.name != "apply" || arguments.size() != 3 || !isUntouchedLiteral(arguments[2]))
    return nullptr;
  guardType(arguments[0], types::Function);
  // The list starts with the array's header.
  const std::vector<Node *> &list = arguments[2]->inputs;
  return buildCall({arguments[0], arguments[1], {list.begin() + 1, list.end()}}, {},
                   /*isOpen=*/true);
}

} // namespace kiln::ir

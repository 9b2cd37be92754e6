//===- LiveValues.cpp - Values of the running program, as constants -------===//
//
// Only the JIT's Facts have any. A variable that is stored once needs no guard but that of its
// scope. A property of a function or a prototype is claimed, as those of builtins are.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {

Node *GraphBuilder::liveConstant(LiveRef ref) {
  const LiveValue &live = compilation.facts.liveValues[ref];
  Node *node = tagged(Value::fromBits(live.bits));
  if (!live.type.maybe(kCellTypes))
    return node;
  node->types = node->predicted = live.type;
  liveValues[node] = &live;
  compilation.heldValues.insert(live.bits);
  if (KnownFunction function = functionOf(live.function); function != KnownFunction{})
    knownFunctions[node] = function;
  return node;
}

const LiveValue *GraphBuilder::liveValueOf(const Node *node) const {
  auto found = node->isConstant() ? liveValues.find(node) : liveValues.end();
  return found != liveValues.end() ? found->second : nullptr;
}

Node *GraphBuilder::translate(const insn::LoadCapture &instruction) {
  uint32_t index = instruction.index;
  const LiveValue *callee = liveValueOf(frame->callee);
  LiveRef predicted = facts != nullptr ? facts->value : kNone;
  if (callee != nullptr && predicted != kNone &&
      callee->captures[index] == compilation.facts.liveValues[predicted].bits)
    return liveConstant(predicted);
  Node *scope =
      load(Width::Value, kAnyHeap, frame->callee, Function::kCapturesOffset + offsets::word(index));
  if (predicted == kNone || callee != nullptr || frame->callee->is(Op::Allocate))
    return scope;
  guard(equal(scope, liveConstant(predicted)), ExitReason::WrongCallee);
  return liveConstant(predicted);
}

/// `scope` is null for a variable of the unit.
Node *GraphBuilder::getSettledVariable(const Node *scope) {
  if (facts == nullptr || !facts->isSettled ||
      (scope != nullptr && liveValueOf(scope) != &compilation.facts.liveValues[facts->holder]))
    return nullptr;
  return liveConstant(facts->value);
}

Node *GraphBuilder::guardUsualValue(Node *loaded) {
  if (facts == nullptr || facts->value == kNone || facts->isSettled || !loaded->is(Op::Load))
    return loaded;
  guard(equal(loaded, liveConstant(facts->value)), ExitReason::WrongType);
  return liveConstant(facts->value);
}

/// `key` is an entry of the value table. `holder` is null for a global variable.
void GraphBuilder::claimProperty(Node *holder, uint32_t key, uint64_t value) {
  tables.claim(tables.binding(kNone), {.kind = ClaimRecord::Kind::Data,
                                       .base = holder != nullptr ? tables.liveValue(holder->imm)
                                                                 : ClaimRecord::kDefaultBase,
                                       .key = key,
                                       .result = tables.liveValue(value),
                                       .isConstant = 1});
  checkAssumptions();
}

Node *GraphBuilder::getWatchedProperty(Node *object, KeyRef key) {
  if (facts->value == kNone || facts->holder == kNone || object->is(Op::Allocate) ||
      (object->isConstant() && object != liveConstant(facts->holder)))
    return nullptr;
  Node *holder = liveConstant(facts->holder);
  Node *value = liveConstant(facts->value);
  guard(equal(object, holder), ExitReason::WrongShape);
  claimProperty(holder, tables.stringValue(key), value->imm);
  return value;
}

Node *GraphBuilder::getWatchedPrototype(Node *constructor) {
  Node *prototype = facts->value != kNone ? liveConstant(facts->value) : nullptr;
  if (prototype == nullptr || constructor != liveConstant(facts->holder))
    return nullptr;
  claimProperty(constructor, tables.textValue("prototype"), prototype->imm);
  tables.claim(tables.binding(kNone),
               {.kind = ClaimRecord::Kind::Data,
                .base = tables.liveValue(constructor->imm),
                .key = tables.symbolValue(symbols::hasInstance),
                .expected = builtinNamed("Function.prototype", "@@hasInstance")});
  return prototype;
}

Node *GraphBuilder::lengthOf(Node *object, TypeSet type) {
  const LiveValue *live = liveValueOf(object);
  if (live == nullptr || live->elements == 0 || live->type != type)
    return loadLength(*this, object, type);
  guardProtector(offsetof(Protectors, fixedBuffers));
  return integer(static_cast<int64_t>(live->length));
}

/// It comes with lengthOf, which has the guard.
Node *GraphBuilder::elementsOf(Node *array, TypeSet type) {
  const LiveValue *live = liveValueOf(array);
  if (live == nullptr || live->elements == 0 || live->type != type)
    return loadElementPointer(*this, array, type);
  return integer(static_cast<int64_t>(live->elements));
}

} // namespace kiln::ir

//===- Calls.cpp - Calls, construction and eval ---------------------------===//

#include "frontend/generator/EvalEnvironment.h"
#include "frontend/generator/Generator.h"

namespace kiln::syntax {
namespace {

struct IntrinsicSignature {
  std::string_view spelling;
  size_t argumentCount;
};

constexpr IntrinsicSignature kIntrinsics[] = {
#define KILN_INTRINSIC(Name, Spelling, Arguments, ...) {"$" Spelling, Arguments},
#include "frontend/bytecode/Intrinsics.def"
};

} // namespace

bool Generator::fitsRange(NodeList nodes) {
  return nodes.size() <= kMaxRangeLength &&
         std::ranges::none_of(nodes, [](Node *node) { return node->is<Spread>(); });
}

RegRange Generator::emitRange(NodeList nodes) {
  if (nodes.size() == 1)
    return {emitValue(nodes[0]), 1};
  RegRange range = newRange(nodes.size());
  for (Reg next = range.first; Node *node : nodes)
    emitInto(node, next++);
  return range;
}

bool Generator::isIntrinsicName(Node *callee) const {
  auto *identifier = callee->tryAs<Identifier>();
  return compilation.kind == SourceKind::Builtins && identifier && !identifier->variable &&
         identifier->name->text.starts_with('$');
}

/// Whether a callee that is not a Member means more than its value.
bool Generator::isSpecialCallee(Call *call) const {
  if (auto *optional = call->callee->tryAs<OptionalChain>())
    return optional->chain->is<Member>();
  auto *identifier = call->callee->tryAs<Identifier>();
  return call->isDirectEval ||
         (identifier && (identifier->dynamicScope || isIntrinsicName(identifier)));
}

/// A call that is not a link of a chain.
void Generator::emitSpecialCall(Call *call, Reg dst) {
  if (isIntrinsicName(call->callee))
    return emitIntrinsicCall(call, dst);
  Reg callee = newTemporary();
  Reg receiver = newTemporary();
  auto loadMethod = [&](Node *member) {
    Temporaries temporaries(*this);
    Reference reference = prepare(member, 0);
    code.move(receiver, reference.receiver != kNoReg ? reference.receiver : reference.object);
    load(reference, callee);
  };
  auto *identifier = call->callee->tryAs<Identifier>();
  if (identifier && identifier->dynamicScope) {
    loadIdentifier({identifier, findDynamicObject(identifier, receiver)}, callee);
  } else if (auto *optional = call->callee->tryAs<OptionalChain>()) {
    emitOptionalChain([&] { loadMethod(optional->chain); },
                      [&] {
                        code.emit<insn::LoadUndefined>(callee);
                        code.emit<insn::LoadUndefined>(receiver);
                      });
  } else if (call->callee->is<Member>()) {
    loadMethod(call->callee);
  } else {
    emitInto(call->callee, callee);
    code.emit<insn::LoadUndefined>(receiver);
  }
  if (call->isDirectEval)
    emitDirectEval(call, callee, receiver, dst);
  else
    emitCall(call, callee, receiver, dst);
}

/// `receiver` is kNoReg for a plain call.
void Generator::emitCall(Call *call, Reg callee, Reg receiver, Reg dst) {
  skipIfNullish(call->isOptional, callee);
  if (!fitsRange(call->arguments)) {
    Reg array = newTemporary();
    emitArray(call->position, call->arguments, array);
    return code.at(call->position)
        .emit<insn::CallSpread>(dst, callee, receiver != kNoReg ? receiver : loadUndefined(),
                                array);
  }
  RegRange arguments = emitRange(call->arguments);
  code.at(call->position);
  if (receiver == kNoReg)
    code.emit<insn::Call>(dst, callee, arguments);
  else
    code.emit<insn::CallMethod>(dst, callee, receiver, arguments);
}

void Generator::emitDirectEval(Call *call, Reg callee, Reg receiver, Reg dst) {
  Reg array = newTemporary();
  emitArray(call->position, call->arguments, array);
  EvalEnvironment environment = describeEnvironment(image, function, scope, call->permissions);
  RegRange records = newRange(environment.records.size());
  for (Reg next = records.first; Scope *held : environment.records) {
    code.move(next, scopeRegister(held, next));
    ++next;
  }
  code.at(call->position)
      .emit<insn::CallEval>(dst, callee, receiver, array, environment.list, records);
}

void Generator::emitIntrinsicCall(Call *call, Reg dst) {
  std::string_view spelling = call->callee->as<Identifier>()->name->text;
  NodeList arguments = call->arguments;
  if (spelling == "$call" && arguments.size() >= 2) {
    Reg callee = emitValue(arguments[0], call->assigned);
    Reg receiver = emitValue(arguments[1], call->assigned);
    call->arguments = arguments.subspan(2);
    return emitCall(call, callee, receiver, dst);
  }
  const auto *signature = std::ranges::find(kIntrinsics, spelling, &IntrinsicSignature::spelling);
  if (signature == std::end(kIntrinsics) || signature->argumentCount != arguments.size() ||
      !fitsRange(arguments))
    return compilation.fail(call->position, "No intrinsic {} takes these arguments", spelling);
  RegRange range = emitRange(arguments);
  code.at(call->position).emit<insn::CallIntrinsic>(dst, signature - kIntrinsics, range);
}

void Generator::emitConstruct(uint32_t position, Reg callee, Reg newTarget, NodeList arguments,
                              Reg dst) {
  if (fitsRange(arguments)) {
    RegRange range = emitRange(arguments);
    return code.at(position).emit<insn::Construct>(dst, callee, newTarget, range);
  }
  Reg array = newTemporary();
  emitArray(position, arguments, array);
  code.at(position).emit<insn::ConstructSpread>(dst, callee, newTarget, array);
}

void Generator::emitSuperCall(SuperCall *node, Reg dst) {
  Function *constructor = node->function;
  Variable *thisVariable = constructor->implicit(ImplicitKind::This);
  Reg result = scratch(dst);
  Reg parent = newTemporary();
  Reg newTarget = newTemporary();
  code.at(node->position);
  if (constructor == function) {
    code.emit<insn::LoadCallee>(parent);
    code.emit<insn::LoadNewTarget>(newTarget);
  } else {
    loadVariable(constructor->implicit(ImplicitKind::Callee), parent);
    loadVariable(constructor->implicit(ImplicitKind::NewTarget), newTarget);
  }
  code.emit<insn::GetSuperConstructor>(parent, parent);
  if (constructor->isDefaultConstructor)
    code.emit<insn::ConstructForward>(result, parent, newTarget);
  else
    emitConstruct(node->position, parent, newTarget, node->arguments, result);

  if (!constructor->bindsThisOnce)
    callIntrinsic(kNoReg, Intrinsic::CheckThisUnbound, {variableValue(thisVariable)});
  storeVariable(thisVariable, result);
  isThisBound |= node->isUnconditional;
  if (constructor->hasFields || constructor == program.caller)
    emitFieldInitialization(constructor, result);
  code.move(dst, result);
}

void Generator::emitFieldInitialization(Function *constructor, Reg thisValue) {
  Reg initializer = variableValue(constructor->implicit(ImplicitKind::Fields));
  Label done = code.newLabel();
  // Eval code does not know whether the class has fields.
  if (!constructor->hasFields)
    code.emit<insn::JumpIfNullish>(initializer, done);
  code.emit<insn::CallMethod>(newTemporary(), initializer, thisValue, RegRange{0, 0});
  code.bind(done);
}

/// Passes the running function, then `count` arguments.
void Generator::emitUnitIntrinsic(Reg dst, Intrinsic intrinsic, size_t count,
                                  const std::function<void(Reg)> &emitArguments) {
  RegRange arguments = newRange(count + 1);
  code.emit<insn::LoadCallee>(arguments.first);
  emitArguments(arguments.first + 1);
  code.emit<insn::CallIntrinsic>(dst, intrinsic, arguments);
}

} // namespace kiln::syntax

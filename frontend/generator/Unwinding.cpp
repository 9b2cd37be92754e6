//===- Unwinding.cpp - Leaving a construct: jumps, returns and exceptions -===//
//
// A jump closes the iterators that it leaves, in line. At a finalizer it records
// why it came and goes no further; the finalizer, whose code exists once, then
// continues each such jump.
//
//===----------------------------------------------------------------------===//

#include "frontend/generator/Generator.h"

#include <ranges>

namespace kiln::syntax {

/// Makes `exit` go to the end of the contents.
void Generator::withTarget(Exit exit, const Emit &emitContents) {
  Label target = code.newLabel();
  regions.push_back({code.handler(), exit, target});
  emitContents();
  regions.pop_back();
  code.bind(target);
}

/// Where the statement goes, if it is a `break` or `continue` with nothing to tidy up on its way.
std::optional<Label> Generator::directTarget(Node *statement) const {
  if (auto *block = statement->tryAs<Block>(); block && block->body.size() == 1)
    statement = block->body[0];
  auto *jump = statement->tryAs<Jump>();
  for (auto region = regions.rbegin(); jump && region->target; ++region)
    if (region->exit == Exit{jump->target, jump->isContinue})
      return region->target;
  return std::nullopt;
}

/// `value` is for a return; kNoReg stands for undefined.
void Generator::emitExit(Exit exit, Reg value) {
  Handler handler = code.handler();
  for (size_t i = regions.size(); i > 0 && code.isReachable(); --i) {
    Region region = regions[i - 1];
    if (region.target && region.exit == exit) {
      code.jump(*region.target);
    } else if (region.iterator) {
      code.setHandler(region.outerHandler);
      closeIterator(*region.iterator, /*isQuiet=*/false);
    } else if (Finalizer *finalizer = region.finalizer) {
      ptrdiff_t index = std::ranges::find(finalizer->exits, exit) - finalizer->exits.begin();
      if (index == std::ssize(finalizer->exits))
        finalizer->exits.push_back(exit);
      if (value != kNoReg)
        code.move(finalizer->value, value);
      code.emit<insn::LoadInt>(finalizer->reason, Finalizer::kFirstExit + index);
      code.jump(finalizer->entry);
    }
  }
  if (code.isReachable()) {
    code.setHandler(Handler::None);
    emitReturn(value);
  }
  code.setHandler(handler);
}

void Generator::emitReturn(Reg value) {
  Temporaries temporaries(*this);
  if (function->functionKind == FunctionKind::DerivedConstructor) {
    Reg thisValue = variableValue(function->implicit(ImplicitKind::This));
    if (value != kNoReg) {
      Reg result = newTemporary();
      callIntrinsic(result, Intrinsic::DerivedResult, {value, thisValue});
      return code.emit<insn::Return>(result);
    }
    if (!isThisBound)
      code.emit<insn::CheckInitialized>(thisValue, image.string("this"));
    return code.emit<insn::Return>(thisValue);
  }
  if (value == kNoReg)
    value = loadUndefined();
  if (function->isAsync && !function->isGenerator) {
    Reg promise = newTemporary();
    callIntrinsic(promise, Intrinsic::AsyncResolve, {coroutine, value});
    value = promise;
  }
  code.emit<insn::Return>(value);
}

void Generator::tryCatch(const Emit &emitContents, const std::function<void(Reg)> &emitHandler) {
  Handler outer = code.handler();
  Handler handler = code.newHandler(HandlerKind::Catch);
  Label done = code.newLabel();
  code.setHandler(handler);
  emitContents();
  code.setHandler(outer);
  code.jump(done);
  Temporaries temporaries(*this);
  Reg exception = newTemporary();
  code.bindHandler(handler, exception);
  emitHandler(exception);
  code.bind(done);
}

void Generator::tryFinally(const Emit &emitContents,
                           const std::function<void(Finalizer &)> &emitFinalizer) {
  Temporaries temporaries(*this);
  Finalizer finalizer{code.newLabel(), newTemporary(), loadUndefined()};
  Handler outer = code.handler();
  Handler handler = code.newHandler(HandlerKind::Finally);
  regions.push_back({.outerHandler = outer, .finalizer = &finalizer});
  code.setHandler(handler);
  emitContents();
  code.setHandler(outer);
  regions.pop_back();

  bool endsNormally = code.isReachable();
  code.emit<insn::LoadInt>(finalizer.reason, Finalizer::kNormal);
  code.jump(finalizer.entry);
  code.bindHandler(handler, finalizer.value);
  code.emit<insn::LoadInt>(finalizer.reason, Finalizer::kThrow);
  code.bind(finalizer.entry);
  emitFinalizer(finalizer);

  Label done = code.newLabel();
  if (endsNormally)
    emitJumpIf(finalizer.reason, false, done);
  std::vector<Label> labels;
  if (!finalizer.exits.empty()) {
    JumpTable table = code.emitSwitch(finalizer.reason, Finalizer::kFirstExit);
    for (size_t i = 0; i < finalizer.exits.size(); ++i)
      code.addTarget(table, labels.emplace_back(code.newLabel()));
  }
  code.emit<insn::Throw>(finalizer.value);
  for (size_t i = 0; i < labels.size(); ++i) {
    code.bind(labels[i]);
    emitExit(finalizer.exits[i], finalizer.exits[i].statement ? kNoReg : finalizer.value);
  }
  code.bind(done);
}

/// Leaving the contents by a jump closes the iterator, and by an exception goes to `handler`.
void Generator::guardIterator(const Iterator &iterator, Handler handler, const Emit &emitContents) {
  Handler outer = code.handler();
  regions.push_back({.outerHandler = outer, .iterator = &iterator});
  code.setHandler(handler);
  emitContents();
  code.setHandler(outer);
  regions.pop_back();
}

void Generator::closeIterator(const Iterator &iterator, bool isQuiet) {
  if (!iterator.isAsync)
    return code.emit<insn::IterClose>(iterator.object, iterator.next, isQuiet);
  auto close = [&] {
    Temporaries temporaries(*this);
    Label done = code.newLabel();
    Reg result = newTemporary();
    getNamed(result, iterator.object, "return");
    code.emit<insn::JumpIfNullish>(result, done);
    code.emit<insn::CallMethod>(result, result, iterator.object, RegRange{0, 0});
    emitAwait(result, result);
    callIntrinsic(kNoReg, Intrinsic::RequireIteratorResult, {result});
    code.bind(done);
  };
  if (isQuiet)
    tryCatch(close, [](Reg) {});
  else
    close();
}

void Generator::emitCloseHandler(const Iterator &iterator, Handler handler) {
  Temporaries temporaries(*this);
  Reg exception = newTemporary();
  code.bindHandler(handler, exception);
  closeIterator(iterator, /*isQuiet=*/true);
  code.emit<insn::Throw>(exception);
}

/// Disposes of the scope's `using` variables however the contents end.
void Generator::withResources(Scope *entered, const Emit &emitContents) {
  if (entered->resourceCount == 0)
    return emitContents();
  size_t first = resources.size();
  for (Variable *variable : entered->variables)
    if (variable->kind == VariableKind::Using || variable->kind == VariableKind::AwaitUsing)
      resources.push_back({variable, loadUndefined(), loadUndefined()});
  tryFinally(emitContents, [&](Finalizer &finalizer) {
    emitDisposal(std::span(resources).subspan(first), finalizer);
  });
  resources.resize(first);
}

/// Does nothing unless `target` is a `using` variable that is being declared.
void Generator::addResource(Node *target, Reg value) {
  Variable *variable = target->is<Identifier>() ? target->as<Identifier>()->variable : nullptr;
  auto resource = std::ranges::find(resources, variable, &Resource::variable);
  if (resource == resources.end() || variable->scope != scope)
    return;
  Temporaries temporaries(*this);
  bool isAsync = variable->kind == VariableKind::AwaitUsing;
  Label isNullish = code.newLabel();
  Label done = code.newLabel();
  Reg flag = newTemporary();
  code.at(target->position).emit<insn::JumpIfNullish>(value, isNullish);
  code.emit<insn::LoadBool>(flag, isAsync);
  callIntrinsic(resource->method, Intrinsic::GetDisposeMethod, {value, flag});
  code.move(resource->value, value);
  code.jump(done);
  code.bind(isNullish);
  if (isAsync)
    code.emit<insn::LoadNull>(resource->method);
  code.bind(done);
}

/// Makes `exception` the outcome of the finalizer, wrapping one that is already on its way.
void Generator::addDisposalError(Finalizer &finalizer, Reg exception) {
  Label isFirst = code.newLabel();
  Reg isThrowing = newTemporary();
  code.emit<insn::LoadInt>(isThrowing, Finalizer::kThrow);
  code.emit<insn::StrictEqual>(isThrowing, isThrowing, finalizer.reason);
  emitJumpIf(isThrowing, false, isFirst);
  callIntrinsic(exception, Intrinsic::SuppressError, {exception, finalizer.value});
  code.bind(isFirst);
  code.move(finalizer.value, exception);
  code.emit<insn::LoadInt>(finalizer.reason, Finalizer::kThrow);
}

/// ECMA-262 #sec-disposeresources. A nullish `await using` owes one await, unless another is made.
void Generator::emitDisposal(std::span<const Resource> owned, Finalizer &finalizer) {
  Reg owesAwait = loadUndefined();
  Reg hasAwaited = loadUndefined();
  bool mayOweAwait = false;
  auto payAwait = [&] {
    if (!mayOweAwait)
      return;
    Temporaries temporaries(*this);
    Label paid = code.newLabel();
    emitJumpIf(owesAwait, false, paid);
    emitJumpIf(hasAwaited, true, paid);
    code.emit<insn::LoadUndefined>(owesAwait);
    emitAwait(owesAwait, newTemporary());
    code.bind(paid);
  };
  for (const Resource &resource : std::views::reverse(owned)) {
    Temporaries temporaries(*this);
    bool isAsync = resource.variable->kind == VariableKind::AwaitUsing;
    Label next = code.newLabel();
    Reg result = newTemporary();
    code.at(resource.variable->position);
    if (isAsync) {
      Label isDeclared = code.newLabel();
      code.emit<insn::JumpIfNotUndefined>(resource.method, isDeclared);
      code.jump(next);
      code.bind(isDeclared);
      code.emit<insn::LoadBool>(owesAwait, true);
      mayOweAwait = true;
    }
    code.emit<insn::JumpIfNullish>(resource.method, next);
    if (!isAsync)
      payAwait();
    tryCatch(
        [&] {
          code.emit<insn::CallMethod>(result, resource.method, resource.value, RegRange{0, 0});
          if (!isAsync)
            return;
          code.emit<insn::LoadBool>(hasAwaited, true);
          emitAwait(result, result);
        },
        [&](Reg exception) { addDisposalError(finalizer, exception); });
    code.bind(next);
  }
  payAwait();
}

} // namespace kiln::syntax

//===- Coroutines.cpp - Yield and await -----------------------------------===//
//
// A resumption starts the function again and switches on the saved state. To keep
// control flow reducible it never jumps into a loop: it goes to the loop's header,
// where another switch takes it further.
//
//===----------------------------------------------------------------------===//

#include "frontend/generator/Generator.h"

namespace kiln::syntax {

void Generator::beginCoroutine() {
  coroutine = newPinned();
  resumeState = newPinned();
  code.emit<insn::LoadResumeState>(coroutine, resumeState);
  dispatches.push_back({code.newLabel(), code.emitSwitch(resumeState, 1)});
}

void Generator::emitSuspend(SuspendKind kind, Reg value, Reg sent, Reg mode) {
  if (!code.isReachable())
    return;
  Label resume = code.newLabel();
  for (size_t i = 0; i < dispatches.size(); ++i)
    code.addTarget(dispatches[i].table,
                   i + 1 < dispatches.size() ? dispatches[i + 1].header : resume);
  code.emit<insn::Suspend>(coroutine, value, ++suspensionCount, kind);
  code.bind(resume);
  code.emit<insn::Resume>(sent, mode, coroutine);
  code.emit<insn::LoadInt>(resumeState, 0);
}

void Generator::emitAwait(Reg value, Reg dst) {
  Temporaries temporaries(*this);
  Reg sent = scratch(dst);
  Reg mode = newTemporary();
  Label fulfilled = code.newLabel();
  callIntrinsic(sent, Intrinsic::Await, {coroutine, value});
  emitSuspend(SuspendKind::Await, sent, sent, mode);
  emitJumpIf(mode, false, fulfilled);
  code.emit<insn::Throw>(sent);
  code.bind(fulfilled);
  code.move(dst, sent);
}

void Generator::emitYield(SuspendKind kind, Reg value, Reg dst) {
  Reg sent = scratch(dst);
  Reg mode = newTemporary();
  Label proceeds = code.newLabel();
  Label returns = code.newLabel();
  emitSuspend(kind, value, sent, mode);
  emitJumpIf(mode, false, proceeds);
  code.addTarget(code.emitSwitch(mode, static_cast<int32_t>(ResumeMode::Return)), returns);
  code.emit<insn::Throw>(sent);
  code.bind(returns);
  if (function->isAsync)
    emitAwait(sent, sent);
  emitExit({}, sent);
  code.bind(proceeds);
  code.move(dst, sent);
}

void Generator::emitYieldExpression(Yield *node, Reg dst) {
  if (node->delegates)
    return emitDelegation(node, dst);
  Reg value = emitValue(node->operand, 0, dst);
  code.at(node->position);
  if (function->isAsync) {
    Reg awaited = scratch(value);
    emitAwait(value, awaited);
    value = awaited;
  }
  emitYield(SuspendKind::Yield, value, dst);
}

void Generator::getNamed(Reg dst, Reg object, std::string_view name) {
  code.emit<insn::GetNamed>(dst, object, image.string(name), code.newCache());
}

/// For code that calls the iterator's methods itself.
void Generator::openIteratorObject(Node *iterable, const Iterator &iterator) {
  Reg value = emitValue(iterable);
  code.at(iterable->position);
  callIntrinsic(iterator.object,
                iterator.isAsync ? Intrinsic::GetAsyncIterator : Intrinsic::GetIterator, {value});
  getNamed(iterator.next, iterator.object, "next");
}

/// Leaves the result object in `result`, and jumps if it is the last.
void Generator::checkIteratorResult(const Iterator &iterator, Reg result, Label done) {
  Temporaries temporaries(*this);
  if (iterator.isAsync)
    emitAwait(result, result);
  Reg isDone = newTemporary();
  callIntrinsic(isDone, Intrinsic::RequireIteratorResult, {result});
  getNamed(isDone, result, "done");
  emitJumpIf(isDone, true, done);
}

/// Passes `sent` to the method of the iterator that `mode` stands for.
void Generator::emitDelegatedCall(const Iterator &iterator, Reg sent, Reg mode, Reg result) {
  Label throws = code.newLabel();
  Label returns = code.newLabel();
  Label call = code.newLabel();
  JumpTable table = code.emitSwitch(mode, static_cast<int32_t>(ResumeMode::Throw));
  code.addTarget(table, throws);
  code.addTarget(table, returns);
  code.move(result, iterator.next);
  code.jump(call);

  code.bind(throws);
  getNamed(result, iterator.object, "throw");
  code.emit<insn::JumpIfNotNullish>(result, call);
  closeIterator({iterator.object, result, iterator.isAsync}, /*isQuiet=*/false);
  throwError(ErrorType::TypeError, "The iterator does not provide a 'throw' method");

  code.bind(returns);
  getNamed(result, iterator.object, "return");
  code.emit<insn::JumpIfNotNullish>(result, call);
  if (iterator.isAsync)
    emitAwait(sent, sent);
  emitExit({}, sent);

  code.bind(call);
  code.emit<insn::CallMethod>(result, result, iterator.object, RegRange{sent, 1});
}

/// `yield*`
void Generator::emitDelegation(Yield *node, Reg dst) {
  Iterator iterator{newTemporary(), newTemporary(), function->isAsync};
  openIteratorObject(node->operand, iterator);
  Reg sent = loadUndefined();
  Reg mode = newTemporary();
  Reg result = newTemporary();
  Label done = code.newLabel();
  auto ifReturning = [&](const Emit &emitContents) {
    Label returns = code.newLabel();
    Label skip = code.newLabel();
    code.addTarget(code.emitSwitch(mode, static_cast<int32_t>(ResumeMode::Return)), returns);
    code.jump(skip);
    code.bind(returns);
    emitContents();
    code.bind(skip);
  };

  code.at(node->position).emit<insn::LoadInt>(mode, ResumeMode::Next);
  Label header = beginLoop(/*maySuspend=*/true);
  emitDelegatedCall(iterator, sent, mode, result);
  checkIteratorResult(iterator, result, done);
  if (iterator.isAsync) {
    getNamed(result, result, "value");
    emitSuspend(SuspendKind::Yield, result, sent, mode);
    ifReturning([&] {
      tryCatch([&] { emitAwait(sent, sent); },
               [&](Reg exception) {
                 code.move(sent, exception);
                 code.emit<insn::LoadInt>(mode, ResumeMode::Throw);
               });
    });
  } else {
    emitSuspend(SuspendKind::YieldResult, result, sent, mode);
  }
  endLoop(header);

  code.bind(done);
  getNamed(result, result, "value");
  ifReturning([&] { emitExit({}, result); });
  code.move(dst, result);
}

} // namespace kiln::syntax

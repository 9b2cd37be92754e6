//===- ControlHandlers.cpp - Calls, jumps, iteration and coroutines -------===//

#include "runtime/core/interpreter/Handlers.h"
#include "runtime/core/object/Generator.h"
#include "runtime/core/vm/Eval.h"
#include "runtime/core/vm/ForIn.h"
#include "runtime/core/vm/Iteration.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Tiering.h"

namespace kiln::interpreter {
namespace {

template <bool JumpsIf> SLOW_PATH(jumpOnAnyValue, insn::JumpIfTrue) {
  if (toBoolean(regs[op.value]) == JumpsIf)
    JUMP(op.target);
  NEXT();
}

SLOW_PATH(enterCompiledLoop, insn::LoopHeader) {
  SAVE_PC();
  if (std::optional<Result<Value>> result = rt.tiering->enterLoop(frameOf(regs), op.loop))
    return *result;
  if (frameOf(regs).pc == reinterpret_cast<const uint8_t *>(&op))
    NEXT();
  DISPATCH(frameOf(regs).pc);
}

Result<void> openIterator(Runtime &rt, const insn::IterOpen &op, Value *regs) {
  IteratorRecord record;
  TRY(iteratorOpen(rt, regs[op.iterable], record));
  regs[op.iterator] = record.iterator;
  regs[op.next] = record.next;
  return {};
}

[[gnu::always_inline]] inline Result<Value> step(Runtime &rt, Value iterator, Value &next) {
  if (next.isInt32() && iterator.is<Array>()) {
    if (Value element = iterator.as<Array>()->elementOrEmpty(next.asInt32()); !element.isEmpty()) {
      next = Value::int32(next.asInt32() + 1);
      return element;
    }
  }
  return iteratorStep(rt, iterator, next);
}

} // namespace

HANDLER(Call) {
  FINISH(CHECK(opCall(rt, regs[op.callee], Value::undefined(), regs + op.arguments.first,
                      op.arguments.count)));
}

HANDLER(CallMethod) {
  FINISH(CHECK(opCall(rt, regs[op.callee], regs[op.receiver], regs + op.arguments.first,
                      op.arguments.count)));
}

HANDLER(Construct) {
  FINISH(CHECK(opConstruct(rt, regs[op.callee], regs[op.newTarget], regs + op.arguments.first,
                           op.arguments.count)));
}

HANDLER(CallSpread) {
  FINISH(CHECK(opCallSpread(rt, regs[op.callee], regs[op.receiver], regs[op.array])));
}

HANDLER(ConstructSpread) {
  FINISH(CHECK(opConstructSpread(rt, regs[op.callee], regs[op.newTarget], regs[op.array])));
}

HANDLER(ConstructForward) {
  Frame &frame = frameOf(regs);
  FINISH(CHECK(opConstruct(rt, regs[op.callee], regs[op.newTarget], frame.args, frame.count)));
}

HANDLER(CallEval) {
  FINISH(CHECK(callEval(rt, *frameOf(regs).code, regs[op.callee], regs[op.receiver], regs[op.array],
                        op.environment, regs + op.scopes.first, op.scopes.count)));
}

HANDLER(CallIntrinsic) {
  FINISH(
      CHECK(opCallIntrinsic(rt, static_cast<Intrinsic>(op.intrinsic), regs + op.arguments.first)));
}

HANDLER(IterOpen) {
  CHECK(openIterator(rt, op, regs));
  NEXT();
}

HANDLER(IterStep) {
  if (Value value = CHECK(step(rt, regs[op.iterator], regs[op.next])); !value.isEmpty()) [[likely]]
    FINISH(value);
  regs[op.dst] = Value::undefined();
  JUMP(op.done);
}

HANDLER(IterTake) {
  Value value = CHECK(step(rt, regs[op.iterator], regs[op.next]));
  FINISH(value.isEmpty() ? Value::undefined() : value);
}

HANDLER(IterClose) {
  CHECK(iteratorClose(rt, regs[op.iterator], regs[op.next], op.quiet));
  NEXT();
}

HANDLER(ForInOpen) {
  regs[op.state] = CHECK(forInOpen(rt, regs[op.object]));
  NEXT();
}

HANDLER(ForInStep) {
  if (Value key = CHECK(forInStep(rt, regs[op.state])); !key.isEmpty()) [[likely]]
    FINISH(key);
  regs[op.dst] = Value::undefined();
  JUMP(op.done);
}

HANDLER(LoadResumeState) {
  Value coroutine = frameOf(regs).newTarget;
  regs[op.coroutine] = coroutine;
  regs[op.state] = coroutine.isUndefined() ? Value::int32(0) : coroutine.as<Generator>()->position;
  NEXT();
}

HANDLER(NewCoroutine) { FINISH(createCoroutine(rt, frameOf(regs).callee)); }

HANDLER(Suspend) {
  suspendCoroutine(rt, regs[op.coroutine].as<Generator>(), regs, op.state,
                   static_cast<SuspendKind>(op.kind));
  return regs[op.value];
}

HANDLER(Resume) {
  auto *generator = regs[op.coroutine].as<Generator>();
  std::copy_n(generator->registers(), generator->registerCount, regs);
  regs[op.coroutine] = generator;
  regs[op.value] = generator->sentValue;
  regs[op.mode] = generator->encodedStatus;
  NEXT();
}

HANDLER(LoopHeader) {
  if (frameOf(regs).code->hasLoopEntries) [[unlikely]]
    CONTINUE_IN(enterCompiledLoop);
  NEXT();
}

HANDLER(Jump) { JUMP(op.target); }

#define KILN_CONDITIONAL_JUMP(Name, jumpsIf)                                                       \
  HANDLER(Name) {                                                                                  \
    Value value = regs[op.value];                                                                  \
    bool isTruthy = value.isTrue() || value.isObject();                                            \
    if (!isTruthy && !value.isFalse() && !value.isNullish())                                       \
      CONTINUE_IN(jumpOnAnyValue<jumpsIf>);                                                        \
    if (isTruthy == jumpsIf)                                                                       \
      JUMP(op.target);                                                                             \
    NEXT();                                                                                        \
  }
KILN_CONDITIONAL_JUMP(JumpIfTrue, true)
KILN_CONDITIONAL_JUMP(JumpIfFalse, false)

HANDLER(JumpIfNullish) {
  if (regs[op.value].isNullish())
    JUMP(op.target);
  NEXT();
}

HANDLER(JumpIfNotNullish) {
  if (!regs[op.value].isNullish())
    JUMP(op.target);
  NEXT();
}

HANDLER(JumpIfNotUndefined) {
  if (!regs[op.value].isUndefined())
    JUMP(op.target);
  NEXT();
}

HANDLER(Switch) {
  Value value = regs[op.value];
  // Adding zero turns -0, which equals 0, into 0.
  if (value.isDouble()) [[unlikely]]
    value = Value::number(value.asDouble() + 0.0);
  std::span<const uint32_t> targets = unitOf(regs).image.list(op.targets);
  auto index = static_cast<uint64_t>(int64_t{value.asInt32()} - op.first);
  if (value.isInt32() && index < targets.size())
    JUMP(targets[index]);
  NEXT();
}

HANDLER(Return) { return regs[op.value]; }
HANDLER(Throw) { THROW(rt.throwValue(regs[op.value])); }

HANDLER(ThrowError) {
  THROW(
      throwError(rt, static_cast<ErrorType>(op.type), unitOf(regs).string(op.message).asString()));
}

HANDLER(Catch) { FINISH(rt.takeException()); }

} // namespace kiln::interpreter

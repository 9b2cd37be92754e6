//===- Generator.cpp - Generator objects and their resumption -------------===//

#include "runtime/core/object/Generator.h"

#include "runtime/core/gc/Tracer.h"
#include "runtime/core/vm/Iteration.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln {
namespace {

[[gnu::always_inline]] inline Result<Generator *> idleGenerator(Runtime &rt, Value receiver,
                                                                ResumeMode mode) {
  if (!receiver.hasKind(CellKind::Generator)) {
    constexpr const char *kMethods[] = {"next", "throw", "return"};
    return throwTypeError(rt, "{} method called on incompatible receiver {}",
                          kMethods[static_cast<int>(mode)], receiver);
  }
  if (receiver.as<Generator>()->status == Generator::Status::Running)
    return throwTypeError(rt, "Generator is already running");
  return receiver.as<Generator>();
}

/// Runs to the next yield or to the end. The status then tells which.
[[gnu::always_inline]] inline Result<Value> run(Runtime &rt, Generator *generator, ResumeMode mode,
                                                Value sent) {
  if (generator->suspendKind == SuspendKind::Start && mode != ResumeMode::Next)
    generator->status = Generator::Status::Done;
  if (generator->status == Generator::Status::Done) {
    if (mode == ResumeMode::Throw)
      return rt.throwValue(sent);
    return mode == ResumeMode::Return ? sent : Value::undefined();
  }
  generator->status = Generator::Status::Running;
  generator->resumeMode = mode;
  rt.heap.store(generator, generator->sentValue, sent);
  Function *callee = generator->callee;
  Result<Value> result =
      callee->code->entry(rt, callee, generator->thisValue, nullptr, 0, generator);
  if (generator->status == Generator::Status::Running) {
    generator->status = Generator::Status::Done;
    std::fill_n(generator->registers(), generator->registerCount, Value::undefined());
  }
  return result;
}

} // namespace

Result<Object *> createCoroutine(Runtime &rt, Function *callee, Value thisValue) {
  const FunctionRecord &record = *callee->code->record;
  if (record.isAsync)
    return createAsyncCoroutine(rt, callee, thisValue);
  Object *prototype = TRY(getPrototypeFromConstructor(rt, callee, IntrinsicId::GeneratorPrototype));
  auto *generator = createObject<Generator>(rt, prototype, CellKind::Generator,
                                            record.registerCount * sizeof(Value));
  generator->callee = callee;
  generator->thisValue = thisValue;
  generator->registerCount = record.registerCount;
  return static_cast<Object *>(generator);
}

void suspendCoroutine(Runtime &rt, Generator *generator, const Value *registers, uint32_t state,
                      SuspendKind kind) {
  std::copy_n(registers, generator->registerCount, generator->registers());
  rt.heap.writeBarrierAll(generator);
  generator->state = state;
  generator->suspendKind = kind;
  generator->status = Generator::Status::Suspended;
}

Result<Value> resumeGenerator(Runtime &rt, Value receiver, ResumeMode mode, Value sent) {
  Generator *generator = TRY(idleGenerator(rt, receiver, mode));
  Value value = TRY(run(rt, generator, mode, sent));
  bool isDone = generator->status == Generator::Status::Done;
  if (!isDone && generator->suspendKind == SuspendKind::YieldResult)
    return value;
  return createIteratorResult(rt, value, isDone);
}

Result<Value> stepGenerator(Runtime &rt, Value receiver) {
  Generator *generator = TRY(idleGenerator(rt, receiver, ResumeMode::Next));
  Value value = TRY(run(rt, generator, ResumeMode::Next, Value::undefined()));
  if (generator->status == Generator::Status::Done)
    return Value::empty();
  return generator->suspendKind == SuspendKind::YieldResult ? unwrapIteratorResult(rt, value)
                                                            : value;
}

void traceGenerator(Tracer &tracer, Cell *cell) {
  auto *generator = cell->as<Generator>();
  tracer.visit(generator->callee);
  tracer.visit(generator->thisValue);
  tracer.visit(generator->sentValue);
  tracer.visit(generator->asyncState);
  tracer.visit(std::span(generator->registers(), generator->registerCount));
}

} // namespace kiln

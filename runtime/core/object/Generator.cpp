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
  if (receiver.as<Generator>()->isRunning())
    return throwTypeError(rt, "Generator is already running");
  return receiver.as<Generator>();
}

/// Runs to the next yield or to the end. The status then tells which.
[[gnu::always_inline]] inline Result<Value> run(Runtime &rt, Generator *generator, ResumeMode mode,
                                                Value sent) {
  if (generator->status() == Generator::Status::AtStart && mode != ResumeMode::Next)
    generator->finish();
  if (!generator->isDone()) [[likely]]
    return generator->resume(rt, mode, sent);
  if (mode == ResumeMode::Throw)
    return rt.throwValue(sent);
  return mode == ResumeMode::Return ? sent : Value::undefined();
}

} // namespace

Generator *Generator::create(Runtime &rt, uint64_t header, Function *callee, Cell *asyncState) {
  uint32_t count = callee->code->record->registerCount;
  auto *generator = rt.heap.allocateCell<Generator>(header, count * sizeof(Value));
  generator->storage = nullptr;
  generator->callee = callee;
  generator->asyncState = asyncState;
  generator->sentValue = Value::undefined();
  generator->encodedStatus = encode(Status::Running);
  generator->position = Value::int32(0);
  generator->registerCount = count;
  for (uint32_t i = 0; i < count; ++i) {
    generator->registers()[i] = Value::undefined();
    asm(""); // Keeps this short loop from being vectorized.
  }
  return generator;
}

uint64_t generatorHeaderOf(Runtime &rt, Function *callee) {
  // Such a function constructs nothing, so the header of its instances is free for this.
  if (callee->rareData && callee->rareData->instanceHeader != 0) [[likely]]
    return callee->rareData->instanceHeader;
  bool isAsync = callee->code->record->isAsync;
  Value found = lookupOwnProperty(rt, callee, names::prototype).value;
  Object *prototype =
      found.isObject()
          ? found.asObject()
          : callee->code->realm->intrinsic(isAsync ? IntrinsicId::AsyncGeneratorPrototype
                                                   : IntrinsicId::GeneratorPrototype);
  prototype->becomePrototype(rt);
  FunctionRareData *rare = ensureRareData(rt, callee);
  CellKind kind = isAsync ? CellKind::AsyncGenerator : CellKind::Generator;
  LayoutIndex layout = emptyLayoutOf(kind);
  return rare->instanceHeader =
             Cell::makeHeader(kind, layout, rt.shapes.shapeFor(rt, layout, prototype));
}

Generator *createCoroutine(Runtime &rt, Function *callee) {
  if (callee->code->record->isAsync)
    return createAsyncCoroutine(rt, callee);
  return Generator::create(rt, generatorHeaderOf(rt, callee), callee, nullptr);
}

void suspendCoroutine(Runtime &rt, Generator *generator, const Value *registers, uint32_t state,
                      SuspendKind kind) {
  std::copy_n(registers, generator->registerCount, generator->registers());
  rt.heap.writeBarrierAll(generator);
  generator->position = Value::int32(static_cast<int32_t>(state));
  generator->setStatus(Generator::statusAt(kind));
}

Result<Value> resultOfResumption(Runtime &rt, Generator *generator, Result<Value> outcome) {
  Value value = TRY(outcome);
  if (generator->status() == Generator::Status::AtYieldResult)
    return value;
  return createIteratorResult(rt, value, generator->isDone());
}

Result<Value> resumeGenerator(Runtime &rt, Value receiver, ResumeMode mode, Value sent) {
  Generator *generator = TRY(idleGenerator(rt, receiver, mode));
  return resultOfResumption(rt, generator, run(rt, generator, mode, sent));
}

Result<Value> valueOfStep(Runtime &rt, Generator *generator, Result<Value> outcome) {
  Value value = TRY(outcome);
  if (generator->status() == Generator::Status::AtYield) [[likely]]
    return value;
  return generator->isDone() ? Value::empty() : unwrapIteratorResult(rt, value);
}

Result<Value> stepGenerator(Runtime &rt, Value receiver) {
  Generator *generator = TRY(idleGenerator(rt, receiver, ResumeMode::Next));
  return valueOfStep(rt, generator, run(rt, generator, ResumeMode::Next, Value::undefined()));
}

void traceGenerator(Tracer &tracer, Cell *cell) {
  auto *generator = cell->as<Generator>();
  tracer.visit(generator->callee);
  tracer.visit(generator->sentValue);
  tracer.visit(generator->asyncState);
  if (!generator->isDone())
    tracer.visit(std::span(generator->registers(), generator->registerCount));
}

} // namespace kiln

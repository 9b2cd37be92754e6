//===- Generator.h - Generator objects and their resumption ---------------===//
#pragma once

#include "runtime/core/object/Function.h"

namespace kiln {

struct Generator : Object {
  static constexpr CellKind kKind = CellKind::Generator;
  static constexpr bool classof(CellKind kind) {
    return isKindBetween(kind, CellKind::Generator, CellKind::AsyncFunction);
  }
  /// While it runs, this is the ResumeMode that it was last given; while it waits, a SuspendKind.
  enum class Status : uint8_t {
    Running,
    Throwing,
    Returning,
    Done,
    AtStart,
    AtYield,
    AtYieldResult,
    AtAwait
  };
  static constexpr Status statusAt(SuspendKind kind) {
    return static_cast<Status>(static_cast<int>(Status::AtStart) + static_cast<int>(kind));
  }
  static constexpr Value encode(Status status) { return Value::int32(static_cast<int>(status)); }

  /// The shape of `header` is kept while it allocates.
  static Generator *create(Runtime &rt, uint64_t header, Function *callee, Cell *asyncState);

  Status status() const { return static_cast<Status>(encodedStatus.asInt32()); }
  bool isRunning() const { return status() < Status::Done; }
  bool isDone() const { return status() == Status::Done; }
  // gc-safe: an integer.
  void setStatus(Status next) { encodedStatus = encode(next); }
  void finish() { setStatus(Status::Done); }
  void finishUnlessSuspended() {
    if (isRunning())
      finish();
  }
  /// Runs it from where it waits to the next suspension or to the end. The status tells which.
  Result<Value> resume(Runtime &rt, ResumeMode mode, Value sent) {
    setStatus(static_cast<Status>(mode));
    rt.heap.store(this, sentValue, sent);
    Result<Value> result = callee->code->entry(rt, callee, Value::undefined(), nullptr, 0, this);
    finishUnlessSuspended();
    return result;
  }

  /// The saved registers, but for the one that holds the coroutine. Stale once it is done.
  Value *registers() { return reinterpret_cast<Value *>(this + 1); }

  // Each field is a whole word, so that compiled code can keep a generator in registers.
  Function *callee;
  /// The promise of an async function, or the requests of an async generator. Else null.
  Cell *asyncState;
  Value sentValue;
  Value encodedStatus; // gc-safe: always an integer.
  /// The `state` of the Suspend that it waits at.
  Value position; // gc-safe: always an integer.
  uint64_t registerCount;
};

/// The NewCoroutine instruction.
Generator *createCoroutine(Runtime &rt, Function *callee);
/// The header of the objects of a generator function, which is kept for as long as `callee` is.
uint64_t generatorHeaderOf(Runtime &rt, Function *callee);
/// The Suspend instruction, but for returning its value.
void suspendCoroutine(Runtime &rt, Generator *generator, const Value *registers, uint32_t state,
                      SuspendKind kind);

/// The whole of %GeneratorPrototype%.next, throw and return: gives the result object.
Result<Value> resumeGenerator(Runtime &rt, Value receiver, ResumeMode mode, Value sent);
/// What those methods give, for a generator that has just run with this outcome.
Result<Value> resultOfResumption(Runtime &rt, Generator *generator, Result<Value> outcome);
/// The same for an IteratorStep.
Result<Value> valueOfStep(Runtime &rt, Generator *generator, Result<Value> outcome);
/// An IteratorStep for generators.
Result<Value> stepGenerator(Runtime &rt, Value receiver);

} // namespace kiln

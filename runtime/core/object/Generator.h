//===- Generator.h - Generator objects and their resumption ---------------===//
#pragma once

#include "runtime/core/object/Function.h"

namespace kiln {

struct Generator : Object {
  static constexpr CellKind kKind = CellKind::Generator;
  static constexpr bool classof(CellKind kind) {
    return isKindBetween(kind, CellKind::Generator, CellKind::AsyncFunction);
  }
  enum class Status : uint8_t { Running, Suspended, Done };

  /// The saved registers, as many as `callee` has.
  Value *registers() { return reinterpret_cast<Value *>(this + 1); }

  Function *callee;
  Value thisValue;
  Value sentValue;
  /// The promise of an async function, or the requests of an async generator. Else null.
  Cell *asyncState;
  ResumeMode resumeMode;
  uint32_t state;
  SuspendKind suspendKind;
  uint16_t registerCount;
  Status status;
};

/// The NewCoroutine instruction.
Result<Object *> createCoroutine(Runtime &rt, Function *callee, Value thisValue);
/// The Suspend instruction, but for returning its value.
void suspendCoroutine(Runtime &rt, Generator *generator, const Value *registers, uint32_t state,
                      SuspendKind kind);

/// The whole of %GeneratorPrototype%.next, throw and return: gives the result object.
Result<Value> resumeGenerator(Runtime &rt, Value receiver, ResumeMode mode, Value sent);
/// An IteratorStep for generators.
Result<Value> stepGenerator(Runtime &rt, Value receiver);

} // namespace kiln

//===- Iteration.h - The iteration protocol and builtin iterators ---------===//
#pragma once

#include "runtime/core/object/Generator.h"

namespace kiln {

/// The two registers that Opcodes.def describes.
struct IteratorRecord {
  Value iterator;
  Value next;
};

/// Whether iterating `value` is sure to read its elements in order, so that it needs no iterator.
bool hasPristineIteration(Runtime &rt, Value value);

/// The GetIterator intrinsic: always an object.
Result<Value> getIterator(Runtime &rt, Value iterable);
Result<void> requireIteratorResult(Runtime &rt, Value result);

Result<void> iteratorOpen(Runtime &rt, Value iterable, IteratorRecord &record);
/// GetIteratorFromMethod.
Result<void> iteratorOpenWith(Runtime &rt, Value iterable, Value method, IteratorRecord &record);
/// The `next` of an IteratorRecord, from what a Symbol.iterator method has given.
Result<Value> nextMethodOf(Runtime &rt, Value iterator);

Result<Value> iteratorStepSlow(Runtime &rt, Value iterator, Value &next);
/// The next value, or Empty when done. Marks `next` done then, and when it throws.
[[gnu::always_inline]] inline Result<Value> iteratorStep(Runtime &rt, Value iterator, Value &next) {
  IteratorStep step = next.isCallable() ? next.as<Function>()->code->step : nullptr;
  if (step == nullptr)
    return iteratorStepSlow(rt, iterator, next);
  auto *generator = static_cast<Generator *>(iterator.asCell());
  bool resumes = step == stepGenerator && iterator.hasKind(CellKind::Generator) &&
                 generator->status() == Generator::Status::AtYield;
  Result<Value> value =
      resumes ? generator->resume(rt, ResumeMode::Next, Value::undefined()) : step(rt, iterator);
  if (resumes && generator->status() != Generator::Status::AtYield) [[unlikely]]
    value = valueOfStep(rt, generator, value);
  if (value.isException() || value.value().isEmpty())
    next = Value::empty();
  return value;
}
/// With `quiet` it never throws, and leaves any pending exception as it is.
Result<void> iteratorClose(Runtime &rt, Value iterator, Value next, bool quiet);

/// Calls `visit`, which returns Result<void>, with each value; closes the iterator if it throws.
template <typename Visit> Result<void> iterate(Runtime &rt, Value iterable, Visit &&visit) {
  IteratorRecord record;
  TRY(iteratorOpen(rt, iterable, record));
  for (;;) {
    Value value = TRY(iteratorStep(rt, record.iterator, record.next));
    if (value.isEmpty())
      return {};
    if (visit(value).isException()) {
      must(iteratorClose(rt, record.iterator, record.next, /*quiet=*/true));
      return Thrown{};
    }
  }
}

Object *createIteratorResult(Runtime &rt, Value value, bool done);
/// The value of what `next` returned, or Empty if it is done.
Result<Value> unwrapIteratorResult(Runtime &rt, Value result);
/// The result object for what an IteratorStep gave.
Result<Value> iteratorResultOf(Runtime &rt, Result<Value> step);

enum class IterationKind : uint8_t { Values, Keys, Entries };

/// What compiled code makes iterators for.
enum class IteratedKind : uint8_t { Array, Map, Set };
constexpr RealmValue nextValueOf(IteratedKind kind) {
  return static_cast<RealmValue>(static_cast<int>(RealmValue::ArrayIteratorNext) +
                                 static_cast<int>(kind));
}
/// Also readies what compiled code reads from the realm to step such an iterator.
uint64_t makeIteratorHeader(Runtime &rt, IteratedKind kind);
inline uint64_t iteratorHeaderOf(Runtime &rt, IteratedKind kind) {
  uint64_t header = rt.realm->iteratorHeaders[static_cast<size_t>(kind)];
  return header != 0 ? header : makeIteratorHeader(rt, kind);
}

/// An array iterator or a string iterator.
struct IndexIterator : Object {
  static constexpr bool classof(CellKind kind) {
    return kind == CellKind::ArrayIterator || kind == CellKind::StringIterator;
  }
  /// Undefined when done.
  Value target;
  uint64_t index;
  IterationKind iterationKind;
};

IndexIterator *createArrayIterator(Runtime &rt, Object *target, IterationKind kind);
IndexIterator *createStringIterator(Runtime &rt, String *target);
/// IteratorSteps. They check their receiver.
Result<Value> stepArrayIterator(Runtime &rt, Value receiver);
Result<Value> stepStringIterator(Runtime &rt, Value receiver);

} // namespace kiln

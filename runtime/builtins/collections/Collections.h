//===- Collections.h - What Map, Set and the weak collections share -------===//
#pragma once

#include "runtime/builtins/Builtin.h"
#include "runtime/builtins/collections/OrderedTable.h"
#include "runtime/core/vm/Iteration.h"

namespace kiln {

struct TableIterator : SlottedObject {
  static constexpr bool classof(CellKind kind) {
    return kind == CellKind::MapIterator || kind == CellKind::SetIterator;
  }
  TableCursor cursor;
  IterationKind iterationKind;
};

inline constexpr size_t kTableIteratorSlotCount =
    (sizeof(TableIterator) - sizeof(SlottedObject)) / sizeof(Value);

TableIterator *createTableIterator(Runtime &rt, OrderedTable *table, IterationKind kind);

/// IteratorSteps. They check their receiver.
Result<Value> stepMapIterator(Runtime &rt, Value receiver);
Result<Value> stepSetIterator(Runtime &rt, Value receiver);

/// Whether the new `table` would get just the entries of `source` by iterating over it.
bool canCopyEntries(Runtime &rt, const OrderedTable *table, Value source);

/// Makes room for `count` entries in all, before keys are added that may turn out to repeat. The
/// second is for afterwards.
void reserveEntries(Runtime &rt, OrderedTable *table, uint32_t count);
void releaseUnusedEntries(Runtime &rt, OrderedTable *table);

/// Whether iterating over `source`, a Map or a Set, is sure to give its entries and run no code.
bool iteratesPlainly(Runtime &rt, Value source);

/// The `set` or `add` that the constructor of `collection` is to call.
Result<Value> getAdder(Runtime &rt, Object *collection, PropertyKey name);

/// Passes each value of `iterable`, or its first two elements if `takesPairs`, to `adder`.
Result<void> addAll(Runtime &rt, Object *collection, Value adder, Value iterable, bool takesPairs);

} // namespace kiln

//===- WeakTable.cpp - WeakMap and WeakSet --------------------------------===//
//
// An open-addressed table keyed by address, in memory that the collector does not
// read: the table's hooks mark a value only once its key is marked.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/collections/Collections.h"
#include "runtime/builtins/collections/Weak.h"
#include "runtime/core/gc/Tracer.h"

namespace kiln {
namespace {

struct WeakEntry {
  /// Empty if the entry is free, and null if it was deleted.
  Value key;
  Value value;
};
constexpr WeakEntry kDeleted = {Value::null(), Value::empty()};

struct WeakTable : Object {
  static constexpr bool classof(CellKind kind) {
    return kind == CellKind::WeakMap || kind == CellKind::WeakSet;
  }

  std::span<WeakEntry> entries() {
    if (!memory)
      return {};
    return {memory->data<WeakEntry>(), memory->length / sizeof(WeakEntry)};
  }

  /// The first entry on the path of `key` that `stopsAt`.
  template <typename Test> WeakEntry &probe(Value key, Test stopsAt) {
    std::span<WeakEntry> all = entries();
    for (size_t i = PropertyKey::decode(key).hash();; ++i)
      if (WeakEntry &entry = all[i & (all.size() - 1)]; stopsAt(entry.key))
        return entry;
  }

  WeakEntry *find(Value key) {
    if (!memory || !key.isCell())
      return nullptr;
    WeakEntry &entry = probe(key, [key](Value other) { return other == key || other.isEmpty(); });
    return entry.key == key ? &entry : nullptr;
  }

  WeakEntry &claim(Value key) {
    WeakEntry &entry = probe(key, [](Value other) { return !other.isCell(); });
    used += entry.key.isEmpty();
    // gc-safe: `set` has the barrier, and `rebuild` adds nothing to the table.
    entry.key = key;
    return entry;
  }

  void rebuild(Runtime &rt) {
    size_t live = std::ranges::count_if(entries(), [](auto entry) { return entry.key.isCell(); });
    ByteArray *fresh = ByteArray::create(rt, std::bit_ceil(3 * live + 8) * sizeof(WeakEntry));
    std::span<WeakEntry> old = entries();
    rt.heap.store(this, memory, fresh);
    used = 0;
    for (WeakEntry entry : old)
      if (entry.key.isCell())
        // gc-safe: the table already held it.
        claim(entry.key).value = entry.value;
  }

  void set(Runtime &rt, Value key, Value value) {
    WeakEntry *entry = find(key);
    if (!entry) {
      if (used * 3 >= entries().size() * 2)
        rebuild(rt);
      entry = &claim(key);
    }
    entry->value = value;
    rt.heap.writeBarrier(this, nullptr, key);
    rt.heap.writeBarrier(this, nullptr, value);
  }

  bool remove(Value key) {
    WeakEntry *entry = find(key);
    if (entry)
      *entry = kDeleted;
    return entry != nullptr;
  }

  ByteArray *memory;
  /// The entries that are not free.
  size_t used;
};

void markValuesOfLiveKeys(Tracer &tracer, Cell *cell) {
  for (WeakEntry entry : cell->as<WeakTable>()->entries())
    tracer.visitEphemeron(entry.key, entry.value);
}

void dropDeadKeys(Tracer &tracer, Cell *cell) {
  for (WeakEntry &entry : cell->as<WeakTable>()->entries())
    if (!tracer.isLive(entry.key))
      entry = kDeleted;
}

Result<WeakTable *> thisTable(Runtime &rt, Value self, CellKind kind, std::string_view method) {
  if (!self.hasKind(kind))
    return throwIncompatibleReceiver(rt, method, self);
  return self.as<WeakTable>();
}

Result<WeakTable *> thisWeakMap(Runtime &rt, Value self, std::string_view method) {
  return thisTable(rt, self, CellKind::WeakMap, method);
}

Result<WeakTable *> thisWeakSet(Runtime &rt, Value self, std::string_view method) {
  return thisTable(rt, self, CellKind::WeakSet, method);
}

Result<void> requireWeakKey(Runtime &rt, Value key) {
  if (!canBeHeldWeakly(key))
    return throwTypeError(rt, "Invalid value used as weak map key");
  return {};
}

Result<Object *> constructTable(Runtime &rt, Object *prototype, CellKind kind, Value iterable) {
  auto *table = createObject<WeakTable>(rt, prototype, kind);
  bool isMap = kind == CellKind::WeakMap;
  if (!iterable.isNullish())
    TRY(addAll(rt, table, TRY(getAdder(rt, table, isMap ? names::set : names::add)), iterable,
               isMap));
  return table;
}

} // namespace

void traceWeakTable(Tracer &tracer, Cell *cell) {
  static constexpr WeakHooks kMapHooks = {markValuesOfLiveKeys, dropDeadKeys};
  static constexpr WeakHooks kSetHooks = {nullptr, dropDeadKeys};
  tracer.visit(cell->as<WeakTable>()->memory);
  tracer.deferWeak(cell, cell->kind() == CellKind::WeakMap ? kMapHooks : kSetHooks);
}

KILN_CONSTRUCTOR("WeakMap", 0, Instance)
Result<Object *> weakMapConstructor(Runtime &rt, NewTarget newTarget, Value iterable) {
  return constructTable(rt, TRY(prototypeForNew(rt, newTarget, IntrinsicId::WeakMap)),
                        CellKind::WeakMap, iterable);
}

KILN_METHOD("WeakMap.prototype", "delete", 1, None)
Result<bool> weakMapDelete(Runtime &rt, This self, Value key) {
  return TRY(thisWeakMap(rt, self, "WeakMap.prototype.delete"))->remove(key);
}

KILN_METHOD("WeakMap.prototype", "get", 1, None)
Result<Value> weakMapGet(Runtime &rt, This self, Value key) {
  WeakEntry *entry = TRY(thisWeakMap(rt, self, "WeakMap.prototype.get"))->find(key);
  return entry ? entry->value : Value::undefined();
}

KILN_METHOD("WeakMap.prototype", "set", 2, Receiver, None)
Result<Value> weakMapSet(Runtime &rt, This self, Value key, Value value) {
  WeakTable *table = TRY(thisWeakMap(rt, self, "WeakMap.prototype.set"));
  TRY(requireWeakKey(rt, key));
  table->set(rt, key, value);
  return self;
}

KILN_METHOD("WeakMap.prototype", "has", 1, None)
Result<bool> weakMapHas(Runtime &rt, This self, Value key) {
  return TRY(thisWeakMap(rt, self, "WeakMap.prototype.has"))->find(key) != nullptr;
}

KILN_METHOD("WeakMap.prototype", "getOrInsert", 2, None)
Result<Value> weakMapGetOrInsert(Runtime &rt, This self, Value key, Value value) {
  WeakTable *table = TRY(thisWeakMap(rt, self, "WeakMap.prototype.getOrInsert"));
  TRY(requireWeakKey(rt, key));
  if (WeakEntry *entry = table->find(key))
    return entry->value;
  table->set(rt, key, value);
  return value;
}

KILN_METHOD("WeakMap.prototype", "getOrInsertComputed", 2)
Result<Value> weakMapGetOrInsertComputed(Runtime &rt, This self, Value key, Value callback) {
  WeakTable *table = TRY(thisWeakMap(rt, self, "WeakMap.prototype.getOrInsertComputed"));
  TRY(requireWeakKey(rt, key));
  TRY(requireCallable(rt, callback));
  if (WeakEntry *entry = table->find(key))
    return entry->value;
  Value value = TRY(call(rt, callback, Value::undefined(), {key}));
  table->set(rt, key, value);
  return value;
}

KILN_CONSTRUCTOR("WeakSet", 0, Instance)
Result<Object *> weakSetConstructor(Runtime &rt, NewTarget newTarget, Value iterable) {
  return constructTable(rt, TRY(prototypeForNew(rt, newTarget, IntrinsicId::WeakSet)),
                        CellKind::WeakSet, iterable);
}

KILN_METHOD("WeakSet.prototype", "delete", 1, None)
Result<bool> weakSetDelete(Runtime &rt, This self, Value key) {
  return TRY(thisWeakSet(rt, self, "WeakSet.prototype.delete"))->remove(key);
}

KILN_METHOD("WeakSet.prototype", "has", 1, None)
Result<bool> weakSetHas(Runtime &rt, This self, Value key) {
  return TRY(thisWeakSet(rt, self, "WeakSet.prototype.has"))->find(key) != nullptr;
}

KILN_METHOD("WeakSet.prototype", "add", 1, Receiver, None)
Result<Value> weakSetAdd(Runtime &rt, This self, Value key) {
  WeakTable *table = TRY(thisWeakSet(rt, self, "WeakSet.prototype.add"));
  if (!canBeHeldWeakly(key))
    return throwTypeError(rt, "Invalid value used in weak set");
  table->set(rt, key, Value::undefined());
  return self;
}

KILN_TO_STRING_TAG(WeakMapPrototype, "WeakMap")
KILN_TO_STRING_TAG(WeakSetPrototype, "WeakSet")

} // namespace kiln

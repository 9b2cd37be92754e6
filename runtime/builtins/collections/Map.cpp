//===- Map.cpp - Map, and the iterators of Map and Set --------------------===//

#include "runtime/builtins/ShortLists.h"
#include "runtime/builtins/collections/Collections.h"
#include "runtime/core/gc/ZeroedCells.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln {

KILN_DECLARE_ENTRY(mapSet);

namespace {

template <CellKind Kind>
Result<Value> stepTableIterator(Runtime &rt, Value receiver, std::string_view method) {
  if (!receiver.hasKind(Kind)) [[unlikely]]
    return throwIncompatibleReceiver(rt, method, receiver);
  auto *iterator = receiver.as<TableIterator>();
  const Value *entry = iterator->cursor.advance(rt, iterator);
  if (!entry)
    return Value::empty();
  Value value = entry[Kind == CellKind::MapIterator];
  if (iterator->iterationKind == IterationKind::Entries)
    return createShortList(rt, std::array{entry[0], value});
  return iterator->iterationKind == IterationKind::Keys ? entry[0] : value;
}

Result<Object *> iterateMap(Runtime &rt, Value self, std::string_view method, IterationKind kind) {
  return createTableIterator(rt, TRY(thisAs<Map>(rt, self, method)), kind);
}

} // namespace

TableIterator *createTableIterator(Runtime &rt, OrderedTable *table, IterationKind kind) {
  uint64_t header = iteratorHeaderOf(rt, table->is<Map>() ? IteratedKind::Map : IteratedKind::Set);
  table->hasCursors = true;
  auto *iterator = static_cast<TableIterator *>(allocateZeroed(rt.heap, sizeof(TableIterator)));
  iterator->header = header;
  iterator->slotCount = kTableIteratorSlotCount;
  iterator->cursor = {table, table->entries, table->firstLive};
  iterator->iterationKind = kind;
  return iterator;
}

Result<Value> stepMapIterator(Runtime &rt, Value receiver) {
  return stepTableIterator<CellKind::MapIterator>(rt, receiver, "Map Iterator.prototype.next");
}

Result<Value> stepSetIterator(Runtime &rt, Value receiver) {
  return stepTableIterator<CellKind::SetIterator>(rt, receiver, "Set Iterator.prototype.next");
}

bool iteratesPlainly(Runtime &rt, Value source) {
  bool isMap = source.is<Map>();
  return !source.asObject()->storage &&
         (isMap ? rt.protectors.mapIteration : rt.protectors.setIteration) &&
         rt.mainRealm.isIntrinsic(source.asObject()->prototype(rt),
                                  isMap ? IntrinsicId::MapPrototype : IntrinsicId::SetPrototype);
}

bool canCopyEntries(Runtime &rt, const OrderedTable *table, Value source) {
  return table->size == 0 && source.hasKind(table->kind()) && iteratesPlainly(rt, source);
}

Result<Value> getAdder(Runtime &rt, Object *collection, PropertyKey name) {
  Value adder = TRY(collection->get(rt, name));
  if (!adder.isCallable())
    return throwTypeError(rt, "'{}' returned for property '{}' of object '{}' is not a function",
                          adder, name, collection);
  return adder;
}

Result<void> addAll(Runtime &rt, Object *collection, Value adder, Value iterable, bool takesPairs) {
  return iterate(rt, iterable, [&](Value item) -> Result<void> {
    Value arguments[] = {item, Value::undefined()};
    if (takesPairs) {
      if (!item.isObject())
        return throwTypeError(rt, "Iterator value {} is not an entry object", item);
      arguments[0] = TRY(getElementOf(rt, item.asObject(), 0));
      arguments[1] = TRY(getElementOf(rt, item.asObject(), 1));
    }
    TRY(call(rt, adder, collection, std::span(arguments, takesPairs ? 2 : 1)));
    return {};
  });
}

KILN_CONSTRUCTOR("Map", 0, Instance)
Result<Map *> mapConstructor(Runtime &rt, NewTarget newTarget, Value iterable) {
  Map *map = createObject<Map>(rt, TRY(prototypeForNew(rt, newTarget, IntrinsicId::Map)));
  if (iterable.isNullish())
    return map;
  Value adder = TRY(getAdder(rt, map, names::set));
  if (hasEntry(adder, kilnEntry_mapSet) && canCopyEntries(rt, map, iterable)) {
    map->copyFrom(rt, *iterable.as<Map>());
  } else {
    if (iterable.is<Array>())
      reserveEntries(rt, map, iterable.as<Array>()->length);
    TRY(addAll(rt, map, adder, iterable, /*takesPairs=*/true));
    releaseUnusedEntries(rt, map);
  }
  return map;
}

KILN_METHOD("Map.prototype", "get", 1, None)
Result<Value> mapGet(Runtime &rt, This self, Value key) {
  return kilnMapGet(rt, TRY(thisAs<Map>(rt, self, "Map.prototype.get")), key);
}

KILN_METHOD("Map.prototype", "set", 2, Receiver, None)
Result<Value> mapSet(Runtime &rt, This self, Value key, Value value) {
  kilnMapSet(rt, TRY(thisAs<Map>(rt, self, "Map.prototype.set")), key, value);
  return self;
}

KILN_METHOD("Map.prototype", "has", 1, None)
Result<bool> mapHas(Runtime &rt, This self, Value key) {
  return kilnMapHas(rt, TRY(thisAs<Map>(rt, self, "Map.prototype.has")), key);
}

KILN_METHOD("Map.prototype", "delete", 1, None)
Result<bool> mapDelete(Runtime &rt, This self, Value key) {
  return kilnMapDelete(rt, TRY(thisAs<Map>(rt, self, "Map.prototype.delete")), key);
}

KILN_METHOD("Map.prototype", "clear", 0, None)
Result<void> mapClear(Runtime &rt, This self) {
  TRY(thisAs<Map>(rt, self, "Map.prototype.clear"))->clear(rt);
  return {};
}

KILN_METHOD("Map.prototype", "getOrInsert", 2, None)
Result<Value> mapGetOrInsert(Runtime &rt, This self, Value key, Value value) {
  Map *map = TRY(thisAs<Map>(rt, self, "Map.prototype.getOrInsert"));
  if (Value present = mapFind(rt, map, key); !present.isEmpty())
    return present;
  kilnMapSet(rt, map, key, value);
  return value;
}

KILN_METHOD("Map.prototype", "getOrInsertComputed", 2)
Result<Value> mapGetOrInsertComputed(Runtime &rt, This self, Value key, Value callback) {
  Map *map = TRY(thisAs<Map>(rt, self, "Map.prototype.getOrInsertComputed"));
  TRY(requireCallable(rt, callback));
  if (Value present = mapFind(rt, map, key); !present.isEmpty())
    return present;
  Value value = TRY(call(rt, callback, Value::undefined(), {canonicalKey(key)}));
  kilnMapSet(rt, map, key, value);
  return value;
}

KILN_GETTER("Map.prototype", "size", None)
Result<int32_t> mapSize(Runtime &rt, This self) {
  return TRY(thisAs<Map>(rt, self, "get Map.prototype.size"))->size;
}

KILN_METHOD("Map.prototype", "entries", 0, None)
KILN_ALIAS("Map.prototype", "@@iterator")
Result<Object *> mapEntries(Runtime &rt, This self) {
  return iterateMap(rt, self, "Map.prototype.entries", IterationKind::Entries);
}

KILN_METHOD("Map.prototype", "keys", 0, None)
Result<Object *> mapKeys(Runtime &rt, This self) {
  return iterateMap(rt, self, "Map.prototype.keys", IterationKind::Keys);
}

KILN_METHOD("Map.prototype", "values", 0, None)
Result<Object *> mapValues(Runtime &rt, This self) {
  return iterateMap(rt, self, "Map.prototype.values", IterationKind::Values);
}

KILN_ITERATOR_NEXT(MapIteratorPrototype, stepMapIterator)
KILN_ITERATOR_NEXT(SetIteratorPrototype, stepSetIterator)

KILN_TO_STRING_TAG(MapPrototype, "Map")
KILN_TO_STRING_TAG(MapIteratorPrototype, "Map Iterator")
KILN_TO_STRING_TAG(SetIteratorPrototype, "Set Iterator")

} // namespace kiln

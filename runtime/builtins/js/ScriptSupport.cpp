//===- ScriptSupport.cpp - Intrinsics that the builtins implement ---------===//

#include "runtime/builtins/js/ScriptSupport.h"

#include "runtime/builtins/array/ArrayAccess.h"
#include "runtime/builtins/async/Coroutines.h"
#include "runtime/builtins/async/Disposal.h"
#include "runtime/builtins/binary/Binary.h"
#include "runtime/builtins/collections/Collections.h"
#include "runtime/builtins/core/Error.h"
#include "runtime/core/object/PrimitiveWrapper.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln {
namespace {

ScriptCursor *asCursor(Value value) { return static_cast<ScriptCursor *>(value.asCell()); }

Result<Value> openCursor(Runtime &rt, Value table, bool isMap) {
  if (!table.hasKind(isMap ? CellKind::Map : CellKind::Set))
    return throwIncompatibleReceiver(rt, isMap ? "Map.prototype.forEach" : "Set.prototype.forEach",
                                     table);
  return createRecord<ScriptCursor>(rt, TableCursor{static_cast<OrderedTable *>(table.asCell())},
                                    Value::empty(), Value::empty());
}

bool isIterable(Runtime &rt, Value value) {
  if (value.isNullish())
    return true;
  Object *start = value.isObject() ? value.asObject() : prototypeOfPrimitive(rt, value);
  PropertyLookup found = lookupProperty(rt, start, symbols::iterator);
  if (found.kind == PropertyLookup::Kind::Uncacheable) {
    // A proxy: ask what it stands for, since its traps are program code.
    auto *proxyTarget = start->hooks().proxyTarget;
    return !proxyTarget || !proxyTarget(start) || isIterable(rt, proxyTarget(start));
  }
  return !found.value.isNullish();
}

/// Few names come again and again, and trying the entry where one was put is quicker than a search.
Value groupIn(Runtime &rt, Map *groups, Value name) {
  static std::array<uint8_t, 1024> likelyEntries;
  uint8_t &likely = likelyEntries[name.bits() * OrderedTable::kHashFactor >> 54];
  if (likely < groups->used && groups->entries->data()[1 + 2 * likely] == name)
    return groups->entries->data()[2 + 2 * likely];
  Value group = kilnMapGet(rt, groups, name);
  if (group.isUndefined()) {
    likely = groups->used;
    kilnMapSet(rt, groups, name, group = Array::create(rt));
  }
  return group;
}

Result<Value> addToGroup(Runtime &rt, Object *groups, Value name, Value item) {
  Value group;
  if (groups->is<Map>()) {
    group = groupIn(rt, groups->as<Map>(), name);
  } else {
    PropertyKey key = TRY(toPropertyKey(rt, name));
    if ((group = TRY(groups->get(rt, key))).isUndefined())
      TRY(groups->createDataProperty(rt, key, group = Array::create(rt)));
  }
  group.as<Array>()->push(rt, item);
  return Value::undefined();
}

} // namespace

bool advanceCursor(Runtime &rt, ScriptCursor *holder) {
  const Value *entry = holder->cursor.advance(rt, holder);
  if (!entry)
    return false;
  rt.heap.store(holder, holder->key, entry[0]);
  rt.heap.store(holder, holder->value, entry[holder->cursor.table->stride() - 1]);
  return true;
}

Result<Value> callBuiltinIntrinsic(Runtime &rt, Intrinsic intrinsic, const Value *args) {
  switch (intrinsic) {
  case Intrinsic::Await:
    return awaitValue(rt, args[0], args[1]);
  case Intrinsic::AsyncResolve:
    return completeAsyncFunction(rt, args[0], args[1]);
  case Intrinsic::AsyncReject:
    return completeAsyncFunction(rt, args[0], rt.throwValue(args[1]));
  case Intrinsic::GetAsyncIterator:
    return getAsyncIterator(rt, args[0]);
  case Intrinsic::GetDisposeMethod:
    return getDisposeMethod(rt, args[0], toBoolean(args[1]));
  case Intrinsic::SuppressError:
    return createSuppressedError(rt, args[0], args[1]);
  case Intrinsic::IsIterable:
    return Value::boolean(isIterable(rt, args[0]));
  case Intrinsic::SpreadsAtOnce:
    return Value::boolean(args[0] == rt.intrinsic(IntrinsicId::Array) &&
                          (args[1].is<Set>()
                               ? iteratesPlainly(rt, args[1])
                               : args[1].is<Array>() && hasPristineIteration(rt, args[1])));
  case Intrinsic::TypedArrayLength:
    return Value::integer(
        TRY(validateTypedArray(rt, args[0], args[1].asString()->latin1()))->length);
  case Intrinsic::TypedArrayConstruct:
    return constructTypedArray(rt, args[0], {args + 1, 1});
  case Intrinsic::TypedArraySpeciesCreate:
    return typedArraySpeciesCreate(rt, args[0].as<TypedArray>(), {args + 1, 1});
  case Intrinsic::TypedArrayCopy:
    return cloneTypedArray(rt, args[0].as<TypedArray>());
  case Intrinsic::SortDefault:
    if (args[0].is<TypedArray>())
      sortTypedArray(args[0].as<TypedArray>());
    else
      TRY(sortAsStrings(rt, args[0].as<Array>()));
    return Value::undefined();
  case Intrinsic::SortDirectly:
    return Value::boolean(trySortDirectly(rt, args[0], args[1]));
  case Intrinsic::CursorOpen:
    return openCursor(rt, args[0], args[1].asBoolean());
  case Intrinsic::CursorAdvance:
    return Value::boolean(advanceCursor(rt, asCursor(args[0])));
  case Intrinsic::CursorKey:
    return asCursor(args[0])->key;
  case Intrinsic::CursorValue:
    return asCursor(args[0])->value;
  case Intrinsic::GroupsCreate:
    if (args[0].asBoolean())
      return createObject<Map>(rt, rt.intrinsic(IntrinsicId::MapPrototype));
    return Object::create(rt, nullptr);
  case Intrinsic::GroupsAdd:
    return addToGroup(rt, args[0].asObject(), args[1], args[2]);
  default:
    __builtin_trap();
  }
}

} // namespace kiln

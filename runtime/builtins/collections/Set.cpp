//===- Set.cpp - Set, and the algebra of sets -----------------------------===//

#include "runtime/builtins/array/ArrayAccess.h"
#include "runtime/builtins/collections/Collections.h"
#include "runtime/core/vm/Upcalls.h"

#include <cmath>

namespace kiln {

KILN_DECLARE_ENTRY(setAdd);
KILN_DECLARE_ENTRY(setHas);

namespace {

/// The receiver and the argument of a method such as `union`; the latter need only be like a set.
class Operands {
public:
  explicit Operands(Runtime &rt) : rt(rt) {}

  /// ECMA-262 #sec-getsetrecord
  Result<void> read(Value receiver, Value argument, std::string_view method) {
    self = TRY(thisAs<Set>(rt, receiver, method));
    if (!argument.isObject())
      return throwTypeError(rt, "{} argument must be an object", method);
    other = argument.asObject();
    otherSize = std::trunc(TRY(toNumber(rt, TRY(other->get(rt, names::size)))));
    if (std::isnan(otherSize))
      return throwTypeError(rt, "The .size property is NaN");
    if (otherSize < 0)
      return throwRangeError(rt, "'{}' is an invalid size", otherSize);
    has = TRY(getFunction(names::has));
    keys = TRY(getFunction(names::keys));
    return {};
  }

  Set *createEmpty() { return createObject<Set>(rt, rt.intrinsic(IntrinsicId::SetPrototype)); }
  Set *copySelf() {
    Set *copy = createEmpty();
    copy->copyFrom(rt, *self);
    return copy;
  }

  /// Calls `visit(key, isInOther)` for the keys of `set` while it returns true. Returns whether it
  /// reached the end.
  template <typename Visit> Result<bool> probeOther(Set *set, Visit &&visit) {
    TableCursor cursor{set};
    bool isPlain = other->is<Set>() && hasEntry(has, kilnEntry_setHas);
    while (const Value *entry = cursor.advance(rt)) {
      Value key = *entry;
      if (!visit(key, isPlain ? kilnSetHas(rt, other->as<Set>(), key)
                              : toBoolean(TRY(call(rt, has, other, {key})))))
        return false;
    }
    return true;
  }

  Result<void> openOther() { return iteratorOpenWith(rt, other, keys, iterator); }

  /// The same for `visit(key)` and the keys of the other, once it is open.
  template <typename Visit> Result<bool> walkOther(Visit &&visit) {
    bool isPlain =
        iterator.next.isCallable() && iterator.next.as<Function>()->code->step == stepSetIterator;
    for (;;) {
      Value key = TRY(isPlain ? stepSetIterator(rt, iterator.iterator)
                              : iteratorStep(rt, iterator.iterator, iterator.next));
      if (key.isEmpty())
        return true;
      if (!visit(key)) {
        TRY(iteratorClose(rt, iterator.iterator, iterator.next, /*quiet=*/false));
        return false;
      }
    }
  }

  Set *self = nullptr;
  double otherSize = 0;

private:
  Result<Value> getFunction(PropertyKey name) {
    Value function = TRY(other->get(rt, name));
    if (!function.isCallable())
      return throwTypeError(rt, "string \"{}\" is not a function", name);
    return function;
  }

  Runtime &rt;
  Object *other = nullptr;
  Value has{};
  Value keys{};
  IteratorRecord iterator{};
};

void addElements(Runtime &rt, Set *set, Array *keys) {
  reserveEntries(rt, set, keys->length);
  for (Value key : keys->values())
    kilnSetAdd(rt, set, holeToUndefined(key));
  releaseUnusedEntries(rt, set);
}

} // namespace

bool trySpreadSet(Runtime &rt, Array *target, Value set) {
  if (!iteratesPlainly(rt, set))
    return false;
  auto *source = set.as<Set>();
  if (source->size == 0)
    return true;
  std::span<const Value> keys = source->entries->values().subspan(1, source->used);
  if (source->used == source->size)
    target->append(rt, keys);
  else
    for (Value key : keys)
      if (!key.isEmpty())
        target->push(rt, key);
  return true;
}

KILN_CONSTRUCTOR("Set", 0, Instance)
Result<Set *> setConstructor(Runtime &rt, NewTarget newTarget, Value iterable) {
  Set *set = createObject<Set>(rt, TRY(prototypeForNew(rt, newTarget, IntrinsicId::Set)));
  if (iterable.isNullish())
    return set;
  Value adder = TRY(getAdder(rt, set, names::add));
  if (!hasEntry(adder, kilnEntry_setAdd))
    TRY(addAll(rt, set, adder, iterable, /*takesPairs=*/false));
  else if (canCopyEntries(rt, set, iterable))
    set->copyFrom(rt, *iterable.as<Set>());
  else if (Array *keys = pristineArray(rt, iterable); keys && hasPristineIteration(rt, keys))
    addElements(rt, set, keys);
  else
    TRY(iterate(rt, iterable, [&](Value key) {
      kilnSetAdd(rt, set, key);
      return Result<void>();
    }));
  return set;
}

KILN_METHOD("Set.prototype", "has", 1, None)
Result<bool> setHas(Runtime &rt, This self, Value key) {
  return kilnSetHas(rt, TRY(thisAs<Set>(rt, self, "Set.prototype.has")), key);
}

KILN_METHOD("Set.prototype", "add", 1, Receiver, None)
Result<Value> setAdd(Runtime &rt, This self, Value key) {
  kilnSetAdd(rt, TRY(thisAs<Set>(rt, self, "Set.prototype.add")), key);
  return self;
}

KILN_METHOD("Set.prototype", "delete", 1, None)
Result<bool> setDelete(Runtime &rt, This self, Value key) {
  return kilnSetDelete(rt, TRY(thisAs<Set>(rt, self, "Set.prototype.delete")), key);
}

KILN_METHOD("Set.prototype", "clear", 0, None)
Result<void> setClear(Runtime &rt, This self) {
  TRY(thisAs<Set>(rt, self, "Set.prototype.clear"))->clear(rt);
  return {};
}

KILN_GETTER("Set.prototype", "size", None)
Result<int32_t> setSize(Runtime &rt, This self) {
  return TRY(thisAs<Set>(rt, self, "get Set.prototype.size"))->size;
}

KILN_METHOD("Set.prototype", "entries", 0, None)
Result<Object *> setEntries(Runtime &rt, This self) {
  return createTableIterator(rt, TRY(thisAs<Set>(rt, self, "Set.prototype.entries")),
                             IterationKind::Entries);
}

KILN_METHOD("Set.prototype", "values", 0, None)
KILN_ALIAS("Set.prototype", "keys")
KILN_ALIAS("Set.prototype", "@@iterator")
Result<Object *> setValues(Runtime &rt, This self) {
  return createTableIterator(rt, TRY(thisAs<Set>(rt, self, "Set.prototype.values")),
                             IterationKind::Values);
}

KILN_METHOD("Set.prototype", "union", 1, Instance)
Result<Set *> setUnion(Runtime &rt, This self, Value other) {
  Operands sets(rt);
  TRY(sets.read(self, other, "Set.prototype.union"));
  TRY(sets.openOther());
  Set *result = sets.copySelf();
  if (other.is<Set>())
    reserveEntries(rt, result, result->size + other.as<Set>()->size);
  TRY(sets.walkOther([&](Value key) {
    kilnSetAdd(rt, result, key);
    return true;
  }));
  return result;
}

KILN_METHOD("Set.prototype", "intersection", 1, Instance)
Result<Set *> setIntersection(Runtime &rt, This self, Value other) {
  Operands sets(rt);
  TRY(sets.read(self, other, "Set.prototype.intersection"));
  Set *result = sets.createEmpty();
  auto keepIf = [&](Value key, bool isInBoth) {
    if (isInBoth)
      kilnSetAdd(rt, result, key);
    return true;
  };
  if (sets.self->size <= sets.otherSize) {
    TRY(sets.probeOther(sets.self, keepIf));
  } else {
    TRY(sets.openOther());
    TRY(sets.walkOther([&](Value key) { return keepIf(key, kilnSetHas(rt, sets.self, key)); }));
  }
  return result;
}

KILN_METHOD("Set.prototype", "difference", 1, Instance)
Result<Set *> setDifference(Runtime &rt, This self, Value other) {
  Operands sets(rt);
  TRY(sets.read(self, other, "Set.prototype.difference"));
  Set *result = sets.copySelf();
  auto dropIf = [&](Value key, bool isInOther) {
    if (isInOther)
      kilnSetDelete(rt, result, key);
    return true;
  };
  if (sets.self->size <= sets.otherSize) {
    TRY(sets.probeOther(result, dropIf));
  } else {
    TRY(sets.openOther());
    TRY(sets.walkOther([&](Value key) { return dropIf(key, true); }));
  }
  return result;
}

KILN_METHOD("Set.prototype", "symmetricDifference", 1, Instance)
Result<Set *> setSymmetricDifference(Runtime &rt, This self, Value other) {
  Operands sets(rt);
  TRY(sets.read(self, other, "Set.prototype.symmetricDifference"));
  TRY(sets.openOther());
  Set *result = sets.copySelf();
  TRY(sets.walkOther([&](Value key) {
    if (kilnSetHas(rt, sets.self, key))
      kilnSetDelete(rt, result, key);
    else
      kilnSetAdd(rt, result, key);
    return true;
  }));
  return result;
}

KILN_METHOD("Set.prototype", "isSubsetOf", 1)
Result<bool> setIsSubsetOf(Runtime &rt, This self, Value other) {
  Operands sets(rt);
  TRY(sets.read(self, other, "Set.prototype.isSubsetOf"));
  if (sets.self->size > sets.otherSize)
    return false;
  return sets.probeOther(sets.self, [](Value, bool isInOther) { return isInOther; });
}

KILN_METHOD("Set.prototype", "isSupersetOf", 1)
Result<bool> setIsSupersetOf(Runtime &rt, This self, Value other) {
  Operands sets(rt);
  TRY(sets.read(self, other, "Set.prototype.isSupersetOf"));
  if (sets.self->size < sets.otherSize)
    return false;
  TRY(sets.openOther());
  return sets.walkOther([&](Value key) { return kilnSetHas(rt, sets.self, key); });
}

KILN_METHOD("Set.prototype", "isDisjointFrom", 1)
Result<bool> setIsDisjointFrom(Runtime &rt, This self, Value other) {
  Operands sets(rt);
  TRY(sets.read(self, other, "Set.prototype.isDisjointFrom"));
  if (sets.self->size <= sets.otherSize)
    return sets.probeOther(sets.self, [](Value, bool isInOther) { return !isInOther; });
  TRY(sets.openOther());
  return sets.walkOther([&](Value key) { return !kilnSetHas(rt, sets.self, key); });
}

KILN_TO_STRING_TAG(SetPrototype, "Set")

} // namespace kiln

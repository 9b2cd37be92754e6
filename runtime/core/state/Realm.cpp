//===- Realm.cpp - A global object and its lazily made intrinsics ---------===//

#include "runtime/core/state/Realm.h"

#include "runtime/core/object/Generator.h"
#include "runtime/core/vm/Iteration.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln {
namespace {

enum class Make : uint8_t { Plain, Array, Callable, Custom };

struct Recipe {
  Make make;
  IntrinsicId parent;
};
constexpr Recipe kRecipes[] = {
#define KILN_INTRINSIC_OBJECT(Name, path, How, Parent) {Make::How, IntrinsicId::Parent},
#include "runtime/core/state/IntrinsicObjects.def"
};

Result<Value> returnUndefined(Runtime &, Function *, Value, const Value *, uint32_t, Value) {
  return Value::undefined();
}

/// %ThrowTypeError%. As in Node, `caller` and `arguments` of a sloppy function may be read; but
/// compiled frames do not keep what they would tell.
Result<Value> throwRestricted(Runtime &rt, Function *, Value receiver, const Value *, uint32_t,
                              Value) {
  const FunctionRecord *record =
      receiver.isCallable() ? receiver.as<Function>()->code->record : nullptr;
  if (record && record->kind == FunctionKind::Normal && !record->isStrict && !record->isCoroutine())
    return Value::undefined();
  return throwTypeError(rt, "'caller', 'callee', and 'arguments' properties may not be accessed on "
                            "strict mode functions or the arguments objects for calls to them");
}

Object *make(Runtime &rt, IntrinsicId id) {
  const Recipe &recipe = kRecipes[static_cast<size_t>(id)];
  if (recipe.make == Make::Custom)
    return materializeIntrinsic(rt, id);
  if (recipe.make == Make::Callable)
    return Function::createNative(rt, {.entry = returnUndefined});
  Object *parent = recipe.parent == IntrinsicId::None ? nullptr : rt.intrinsic(recipe.parent);
  if (recipe.make == Make::Plain)
    return Object::create(rt, parent, 0);
  auto *array = createObject<Array>(rt, parent, CellKind::ArrayInt32);
  array->elements = reinterpret_cast<Value *>(array + 1);
  return array;
}

/// Adds and takes note of what the runtime itself needs from a newly populated intrinsic.
void adopt(Runtime &rt, IntrinsicId id, Object *object) {
  auto original = [&](PropertyKey key) { return lookupOwnProperty(rt, object, key).value; };
  auto setStep = [&](IteratorStep step) {
    original(names::next).as<Function>()->code->step = step;
  };
  switch (id) {
  case IntrinsicId::ArrayIteratorPrototype:
    return setStep(stepArrayIterator);
  case IntrinsicId::StringIteratorPrototype:
    return setStep(stepStringIterator);
  case IntrinsicId::MapIteratorPrototype:
    return setStep(stepMapIterator);
  case IntrinsicId::SetIteratorPrototype:
    return setStep(stepSetIterator);
  case IntrinsicId::GeneratorPrototype:
    return setStep(stepGenerator);
  case IntrinsicId::FunctionPrototype:
    rt.realm->value(RealmValue::HasInstance) = original(symbols::hasInstance);
    for (PropertyKey key : {names::arguments, names::caller})
      object->defineDirect(rt, key, throwingAccessor(rt),
                           attribute::kAccessor | attribute::kConfigurable);
    break;
  case IntrinsicId::ArrayPrototype:
    rt.realm->value(RealmValue::ArrayValues) = original(symbols::iterator);
    break;
  case IntrinsicId::Global:
    rt.realm->value(RealmValue::Eval) = original(keyFromLatin1(rt, "eval"));
    break;
  default:
    break;
  }
}

} // namespace

void Realm::initialize(Runtime &rt) {
  runtime = &rt;
  RealmScope scope(rt, *this);
  rt.heap.addRootRange({reinterpret_cast<const Value *>(intrinsics), kIntrinsicCount});
  rt.heap.addRootRange(values);

  Object *arrayPrototype = intrinsic(IntrinsicId::ArrayPrototype);
  Object *functionPrototype = intrinsic(IntrinsicId::FunctionPrototype);
  arrayPrototype->becomePrototype(rt);
  functionPrototype->becomePrototype(rt);
  LayoutIndex arrayLayout = emptyLayoutOf(CellKind::ArrayInt32);
  if (this == &rt.mainRealm) {
    rt.shapes.defineFixedShape(kArrayShape, arrayLayout, arrayPrototype);
    rt.shapes.defineFixedShape(kClosureShape, kLazyFunctionLayout, functionPrototype);
  } else {
    noteUnusualArrays(rt);
  }
  arrayShape =
      pinnedHeader(rt, CellKind::ArrayInt32, arrayLayout, arrayPrototype) >> Cell::kShapeShift;
  emptyObjectHeader =
      pinnedHeaderFor(rt, intrinsic(IntrinsicId::ObjectPrototype), {}, kDefaultInlineCapacity);
  asyncFunctionHeader =
      pinnedHeader(rt, CellKind::AsyncFunction, emptyLayoutOf(CellKind::AsyncFunction), nullptr);
}

Realm &Realm::create(Runtime &rt) {
  auto *realm = new Realm{};
  realm->next = rt.mainRealm.next;
  rt.mainRealm.next = realm;
  enableRealmSwitches(rt);
  realm->initialize(rt);
  return *realm;
}

Realm &Realm::owning(Runtime &rt, Object *object) {
  auto id = static_cast<IntrinsicId>(object->storage ? object->storage->intrinsic : 0);
  for (Realm *realm = &rt.mainRealm; realm; realm = realm->next)
    if (realm->isIntrinsic(object, id))
      return *realm;
  return *rt.realm;
}

Object *Realm::createIntrinsic(IntrinsicId id) {
  Runtime &rt = *runtime;
  RealmScope scope(rt, *this);
  Object *object = make(rt, id);
  object->convertToDictionary(rt);
  object->storage->flags |= Storage::kUnpopulated;
  object->storage->intrinsic = static_cast<uint16_t>(id);
  return intrinsics[static_cast<size_t>(id)] = object;
}

void Realm::populate(Object *object) {
  Runtime &rt = *runtime;
  RealmScope scope(rt, *this);
  auto id = static_cast<IntrinsicId>(object->storage->intrinsic);
  object->storage->flags &= ~Storage::kUnpopulated;
  populateIntrinsic(rt, id, object);
  adopt(rt, id, object);
  if (this == &rt.mainRealm)
    armProtectors(rt, id, object);
}

Value throwingAccessor(Runtime &rt) {
  Value &pair = rt.realm->value(RealmValue::ThrowingAccessor);
  if (pair.isEmpty()) {
    Function *thrower = Function::createNative(rt, {.entry = throwRestricted});
    must(setIntegrityLevel(rt, thrower, IntegrityLevel::Frozen));
    pair = AccessorPair::create(rt, thrower, thrower);
  }
  return pair;
}

} // namespace kiln

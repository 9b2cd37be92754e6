//===- ForIn.cpp - The keys of a for-in loop ------------------------------===//

#include "runtime/core/vm/ForIn.h"

#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/gc/Tracer.h"
#include "runtime/core/object/Elements.h"

#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

bool inheritsEnumerables(Runtime &rt, Object *object) {
  if (object->hooks().getPrototypeOf)
    return true;
  for (Object *link = object->prototype(rt); link; link = link->prototype(rt)) {
    if (link->hasFlag(Storage::kUnpopulated))
      link->materialize(rt);
    if (link->hasFlag(Storage::kHasEnumerable) || link->hooks().ownKeys || denseElementsOf(link))
      return true;
  }
  return false;
}

Result<bool> stillHas(Runtime &rt, Object *object, PropertyKey key) {
  return key.isIndex() ? object->hasIndex(rt, key.asIndex()) : object->hasProperty(rt, key);
}

/// ECMA-262 #sec-enumerate-object-properties
Result<ValueArray *> enumerableKeysOfChain(Runtime &rt, Object *object) {
  // Proxies can make the chain endless.
  constexpr uint32_t kMaxChainLength = 1000000;
  RootedVector<Value> result(rt);
  Object *seen = Object::create(rt, nullptr, 0);
  seen->convertToDictionary(rt);
  uint32_t depth = 0;
  for (Value link = object; !link.isNull(); link = TRY(link.asObject()->getPrototypeOf(rt))) {
    if (++depth > kMaxChainLength)
      return rt.throwStackOverflow();
    if (!link.asObject()->hooks().ownKeys && link.asObject()->isPrototype() &&
        !link.asObject()->hasFlag(Storage::kHasEnumerable) && !denseElementsOf(link.asObject()) &&
        !inheritsEnumerables(rt, link.asObject()))
      break;
    KeyList keys(rt);
    TRY(link.asObject()->ownKeys(rt, keys));
    for (PropertyKey key : keys) {
      PropertyDescriptor descriptor;
      if (key.isSymbol() || seen->storage->find(key) ||
          !TRY(link.asObject()->getOwnProperty(rt, key, descriptor)))
        continue;
      seen->addSlot(rt, key, Value::undefined(), attribute::kNone);
      if (descriptor.isEnumerable())
        result.push_back(keyToValue(rt, key));
    }
  }
  return ValueArray::create(rt, result);
}

/// Holds at least the first `count`. Null if they are too many to keep.
ValueArray *indexNames(Runtime &rt, uint32_t count) {
  constexpr uint32_t kMaxKept = 8192;
  Value &kept = rt.realm->value(RealmValue::IndexNames);
  if (count > kMaxKept)
    return nullptr;
  if (kept.isEmpty() || kept.as<ValueArray>()->length < count) {
    ValueArray *names = ValueArray::create(rt, std::bit_ceil(count));
    for (uint32_t i = 0; i < names->length; ++i)
      rt.heap.store(names, names->data()[i], keyToValue(rt, PropertyKey::fromIndex(i)));
    kept = names;
  }
  return kept.as<ValueArray>();
}

/// 0 unless it is an array that has all its elements and nothing else.
uint32_t countPlainElements(Object *object) {
  if (!object->is<Array>() || object->shapeIndex() != kArrayShape)
    return 0;
  auto *array = object->as<Array>();
  bool isFull = array->isDense() && !(isHoleyKind(array->kind()) &&
                                      std::ranges::count(array->values(), Value::empty()) != 0);
  return isFull ? array->length : 0;
}

/// Null unless it is a record whose keys have been listed before, and that inherits none.
ValueArray *knownKeysOfRecord(Runtime &rt, Object *object) {
  Object *prototype = object->prototype(rt);
  bool isRecord = object->kind() == CellKind::Object && !object->storage &&
                  rt.realm->isIntrinsic(prototype, IntrinsicId::ObjectPrototype) &&
                  !(prototype->storage->flags & (Storage::kHasEnumerable | Storage::kUnpopulated));
  return isRecord ? object->layout(rt).enumerableKeys : nullptr;
}

[[gnu::always_inline]] inline ForInState *createState(Runtime &rt, Object *object, ValueArray *keys,
                                                      uint32_t elementCount) {
  const Layout *layout =
      object && keys == object->layout(rt).enumerableKeys ? &object->layout(rt) : nullptr;
  ForInState state{{Cell::makeHeader(ForInState::kKind)},
                   object,
                   keys,
                   0,
                   elementCount != 0 || !keys ? elementCount : static_cast<uint32_t>(keys->length),
                   elementCount,
                   layout ? object->shapeIndex() : 0,
                   layout && layout->isPlain ? layout->inlineCapacity : 0};
  return new (rt.heap.allocate(sizeof state)) ForInState(state);
}

[[gnu::noinline]] Result<Value> openAnyhow(Runtime &rt, Value value) {
  Object *object = value.isNullish() ? nullptr : must(toObject(rt, value));
  ValueArray *keys = nullptr;
  uint32_t elementCount = 0;
  if (object && inheritsEnumerables(rt, object)) {
    keys = TRY(enumerableKeysOfChain(rt, object));
  } else if (object) {
    elementCount = countPlainElements(object);
    keys = elementCount != 0 ? indexNames(rt, elementCount) : nullptr;
    keys = keys ? keys : TRY(enumerableOwnKeys(rt, object));
  }
  return createState(rt, object, keys, elementCount);
}

} // namespace

Result<Value> forInOpen(Runtime &rt, Value value) {
  ValueArray *keys = value.isObject() ? knownKeysOfRecord(rt, value.asObject()) : nullptr;
  return keys ? createState(rt, value.asObject(), keys, 0) : openAnyhow(rt, value);
}

Result<Value> forInStep(Runtime &rt, Value stateValue) {
  auto *state = stateValue.as<ForInState>();
  while (state->position < state->count) {
    Value key = state->keys->data()[state->position++];
    // A key that has been deleted in the meantime is skipped.
    if (state->object->shapeIndex() == state->shape || state->object->hooks().proxyTarget ||
        TRY(stillHas(rt, state->object, must(toPropertyKey(rt, key)))))
      return key;
  }
  return Value::empty();
}

void traceForInState(Tracer &tracer, Cell *cell) {
  auto *state = cell->as<ForInState>();
  tracer.visit(state->object);
  tracer.visit(state->keys);
  tracer.visitShape(state->shape);
}

} // namespace kiln

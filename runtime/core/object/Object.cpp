//===- Object.cpp - The internal methods of objects -----------------------===//
//
// ECMA-262 #sec-ordinary-object-internal-methods-and-internal-slots, with the array's
// `length` built in, and a way out to the hooks of other exotic objects.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/object/Elements.h"
#include "runtime/core/object/Proxy.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

using Kind = PropertyLookup::Kind;

bool isArrayLength(Object *object, PropertyKey key) {
  return key == names::length && object->is<Array>();
}

PropertyLookup lookupIgnoringHooks(Runtime &rt, Object *object, PropertyKey key) {
  if (Array *elements = key.isIndex() ? denseElementsOf(object) : nullptr) {
    Value value = elements->elementOrEmpty(key.asIndex());
    if (value.isEmpty())
      return {};
    return {Kind::Data, elements->isDense() ? attribute::kPlain : attribute::kEnumerable, object,
            value};
  }
  if (isArrayLength(object, key))
    return {Kind::Data,
            object->hasFlag(Storage::kReadOnlyLength) ? attribute::kNone : attribute::kWritable,
            object, Value::integer(object->as<Array>()->length)};
  PropertySlot slot = object->findSlot(rt, key);
  if (!slot)
    return {};
  return {slot.isAccessor() ? Kind::Accessor : Kind::Data,
          static_cast<Attributes>(slot.attributes & ~attribute::kWatched), object, *slot.value};
}

PropertyDescriptor descriptorOf(const PropertyLookup &found) {
  if (found.kind == Kind::Data)
    return PropertyDescriptor::data(found.value, found.attributes);
  auto *pair = found.value.as<AccessorPair>();
  return PropertyDescriptor::accessor(pair->getter, pair->setter, found.attributes);
}

/// Private names are not inherited.
Object *nextHolder(Runtime &rt, Object *object, PropertyKey key) {
  if (key.isIndex() ? rt.protectors.noIndexedPrototypes : key.isPrivate())
    return nullptr;
  return object->prototype(rt);
}

/// What a property holds after `change`. `current` is blank for a new one.
struct StoredProperty {
  Value value;
  Attributes attributes;
};
StoredProperty applyChange(Runtime &rt, const PropertyDescriptor &current,
                           const PropertyDescriptor &change) {
  auto newest = [](Value changed, Value old) {
    return !changed.isEmpty() ? changed : !old.isEmpty() ? old : Value::undefined();
  };
  Attributes attributes = (current.attributes & ~change.present) | change.attributes;
  if (!change.isAccessor() && (change.isData() || !current.isAccessor()))
    return {newest(change.value, current.value), attributes};
  return {AccessorPair::create(rt, newest(change.getter, current.getter),
                               newest(change.setter, current.setter)),
          static_cast<Attributes>((attributes & ~attribute::kWritable) | attribute::kAccessor)};
}

/// ECMA-262 #sec-arraysetlength
Result<bool> defineArrayLength(Runtime &rt, Array *array, PropertyDescriptor change) {
  if (!change.value.isEmpty()) {
    uint32_t length = TRY(toUint32(rt, change.value));
    if (length != TRY(toNumber(rt, change.value)))
      return throwRangeError(rt, "Invalid array length");
    change.value = Value::integer(length);
  }
  if (!isCompatibleDescriptor(rt, change,
                              descriptorOf(lookupIgnoringHooks(rt, array, names::length))))
    return false;
  bool succeeded = change.value.isEmpty() ||
                   array->setLength(rt, static_cast<uint32_t>(change.value.asNumber()));
  if (change.has(attribute::kWritable) && !change.isWritable()) {
    convertToSparse(rt, array);
    array->storage->flags |= Storage::kReadOnlyLength;
  }
  return succeeded;
}

bool addProperty(Runtime &rt, Object *object, PropertyKey key, StoredProperty property) {
  if (!object->ordinaryIsExtensible(rt))
    return false;
  if (!key.isIndex()) {
    object->addSlot(rt, key, property.value, property.attributes, Object::KeyOrigin::Computed);
    return true;
  }
  if (object->hasFlag(Storage::kReadOnlyLength) && key.asIndex() >= object->as<Array>()->length)
    return false;
  addElement(rt, object, key.asIndex(), property.value, property.attributes);
  return true;
}

void replaceProperty(Runtime &rt, Object *object, PropertyKey key, StoredProperty property) {
  if (key.isIndex()) {
    Array *elements = denseElementsOf(object);
    // Nothing that a frozen element accepts changes it.
    if (elements && !elements->isDense())
      return;
    if (elements && property.attributes == attribute::kPlain) {
      elements->setElement(rt, key.asIndex(), property.value);
      return;
    }
    convertToSparse(rt, object);
    if (property.attributes != attribute::kPlain)
      object->storage->flags |= Storage::kSpecialElements;
  }
  object->redefineSlot(rt, key, object->findSlot(rt, key), property.value, property.attributes);
}

} // namespace

Result<bool> setOnReceiver(Runtime &rt, PropertyKey key, Value value, Value receiver) {
  if (!receiver.isObject())
    return false;
  Object *object = receiver.asObject();
  if (Object *target =
          object->is<Proxy>() && !key.isPrivate()
              ? untrappedTarget(rt, object,
                                {names::getOwnPropertyDescriptor, names::defineProperty})
              : nullptr;
      target && !target->is<Proxy>())
    object = target;
  if (PropertySlot slot =
          object->kind() == CellKind::Object && !object->isDictionary() && !key.isIndex()
              ? object->findSlot(rt, key)
              : PropertySlot{};
      slot && slot.attributes == attribute::kPlain) {
    rt.heap.store(slot.owner, *slot.value, value);
    return true;
  }
  PropertyDescriptor existing;
  if (!TRY(object->getOwnProperty(rt, key, existing)))
    return object->defineOwnProperty(rt, key, PropertyDescriptor::data(value));
  if (!existing.isWritable())
    return false;
  return object->defineOwnProperty(rt, key, {.value = value});
}

bool isCompatibleDescriptor(Runtime &rt, const PropertyDescriptor &change,
                            const PropertyDescriptor &current) {
  if (current.isConfigurable())
    return true;
  if (change.isConfigurable() ||
      (change.has(attribute::kEnumerable) && change.isEnumerable() != current.isEnumerable()))
    return false;
  auto keeps = [&](Value changed, Value old) {
    return changed.isEmpty() || sameValue(rt, changed, old);
  };
  if (current.isAccessor())
    return !change.isData() && keeps(change.getter, current.getter) &&
           keeps(change.setter, current.setter);
  return !change.isAccessor() &&
         (current.isWritable() || (!change.isWritable() && keeps(change.value, current.value)));
}

PropertyLookup lookupOwnProperty(Runtime &rt, Object *object, PropertyKey key) {
  if (object->intercepts(rt, key))
    return {.kind = Kind::Uncacheable, .holder = object};
  return lookupIgnoringHooks(rt, object, key);
}

PropertyLookup lookupProperty(Runtime &rt, Object *object, PropertyKey key) {
  for (; object; object = nextHolder(rt, object, key))
    if (PropertyLookup found = lookupOwnProperty(rt, object, key); found.kind != Kind::Missing)
      return found;
  return {};
}

//===----------------------------------------------------------------------===//
// Ordinary behaviour
//===----------------------------------------------------------------------===//

bool Object::ordinaryGetOwnProperty(Runtime &rt, PropertyKey key, PropertyDescriptor &descriptor) {
  PropertyLookup found = lookupIgnoringHooks(rt, this, key);
  if (found.kind == Kind::Missing)
    return false;
  descriptor = descriptorOf(found);
  return true;
}

Result<bool> Object::ordinaryDefineOwnProperty(Runtime &rt, PropertyKey key,
                                               const PropertyDescriptor &change) {
  if (isArrayLength(this, key))
    return defineArrayLength(rt, as<Array>(), change);
  PropertyDescriptor current;
  if (!ordinaryGetOwnProperty(rt, key, current))
    return addProperty(rt, this, key, applyChange(rt, current, change));
  if (!isCompatibleDescriptor(rt, change, current))
    return false;
  replaceProperty(rt, this, key, applyChange(rt, current, change));
  return true;
}

bool Object::ordinaryDeleteProperty(Runtime &rt, PropertyKey key) {
  PropertyLookup found = lookupIgnoringHooks(rt, this, key);
  if (found.kind == Kind::Missing)
    return true;
  if (!(found.attributes & attribute::kConfigurable))
    return false;
  if (Array *elements = key.isIndex() ? denseElementsOf(this) : nullptr)
    elements->setElement(rt, key.asIndex(), Value::empty());
  else
    removeSlot(rt, key, findSlot(rt, key));
  return true;
}

void Object::ordinaryOwnKeys(Runtime &rt, KeyList &keys) {
  materialize(rt);
  keys.reserve(keys.size() + layout(rt).count + 1);
  auto appendIf = [&](auto isWanted) {
    forEachStoredKey(rt, this, [&](PropertyKey key, Attributes) {
      if (isWanted(key))
        keys.push_back(key);
    });
  };
  if (Array *elements = denseElementsOf(this)) {
    for (uint32_t i = 0; i < elements->length; ++i)
      if (!elements->elements[i].isEmpty())
        keys.push_back(PropertyKey::fromIndex(i));
  } else if (hasFlag(Storage::kSparse)) {
    auto start = static_cast<ptrdiff_t>(keys.size());
    appendIf([](PropertyKey key) { return key.isIndex(); });
    std::ranges::sort(keys.begin() + start, keys.end(), {}, &PropertyKey::asIndex);
  }
  if (is<Array>())
    keys.push_back(names::length);
  appendIf([](PropertyKey key) { return key.isString(); });
  appendIf([](PropertyKey key) { return key.isSymbol() && !key.isPrivate(); });
}

bool Object::ordinaryIsExtensible(Runtime &rt) const {
  return isDictionary() ? !hasFlag(Storage::kNotExtensible) : layout(rt).isExtensible;
}

void Object::ordinaryPreventExtensions(Runtime &rt) {
  if (!ordinaryIsExtensible(rt))
    return;
  materialize(rt);
  // Dense elements can always be added to.
  if (denseElementsOf(this) && kind() != CellKind::ArraySlow)
    convertToSparse(rt, this);
  if (isDictionary())
    storage->flags |= Storage::kNotExtensible;
  else
    setLayout(rt, rt.shapes.withoutExtensions(layout(rt)).index);
}

//===----------------------------------------------------------------------===//
// Internal methods
//===----------------------------------------------------------------------===//

Result<Value> Object::getPrototypeOf(Runtime &rt) {
  return hooks().getPrototypeOf ? hooks().getPrototypeOf(rt, this)
                                : Value::cellOrNull(prototype(rt));
}

Result<bool> Object::setPrototypeOf(Runtime &rt, Object *newPrototype) {
  if (hooks().setPrototypeOf)
    return hooks().setPrototypeOf(rt, this, newPrototype);
  if (newPrototype == prototype(rt))
    return true;
  if (!ordinaryIsExtensible(rt) ||
      Realm::owning(rt, this).isIntrinsic(this, IntrinsicId::ObjectPrototype))
    return false;
  // A proxy's shape has no prototype, so the search for a cycle stops there, as it should.
  for (Object *link = newPrototype; link; link = isPrototype() ? link->prototype(rt) : nullptr)
    if (link == this)
      return false;
  setPrototypeDirect(rt, newPrototype);
  return true;
}

Result<bool> Object::isExtensible(Runtime &rt) {
  return hooks().isExtensible ? hooks().isExtensible(rt, this) : ordinaryIsExtensible(rt);
}

Result<bool> Object::preventExtensions(Runtime &rt) {
  if (hooks().preventExtensions)
    return hooks().preventExtensions(rt, this);
  ordinaryPreventExtensions(rt);
  return true;
}

Result<bool> Object::getOwnProperty(Runtime &rt, PropertyKey key, PropertyDescriptor &descriptor) {
  if (intercepts(rt, key) && hooks().getOwnProperty)
    return hooks().getOwnProperty(rt, this, key, descriptor);
  return ordinaryGetOwnProperty(rt, key, descriptor);
}

Result<bool> Object::defineOwnProperty(Runtime &rt, PropertyKey key,
                                       const PropertyDescriptor &change) {
  if (intercepts(rt, key) && hooks().defineOwnProperty)
    return hooks().defineOwnProperty(rt, this, key, change);
  return ordinaryDefineOwnProperty(rt, key, change);
}

Result<bool> Object::deleteProperty(Runtime &rt, PropertyKey key) {
  if (intercepts(rt, key) && hooks().deleteProperty)
    return hooks().deleteProperty(rt, this, key);
  return ordinaryDeleteProperty(rt, key);
}

Result<void> Object::ownKeys(Runtime &rt, KeyList &keys) {
  if (hooks().ownKeys)
    return hooks().ownKeys(rt, this, keys);
  ordinaryOwnKeys(rt, keys);
  return {};
}

Result<bool> Object::hasProperty(Runtime &rt, PropertyKey key) {
  for (Object *object = this;;) {
    PropertyLookup found = lookupProperty(rt, object, key);
    if (found.kind != Kind::Uncacheable)
      return found.kind != Kind::Missing;
    if (found.holder->hooks().hasProperty)
      return found.holder->hooks().hasProperty(rt, found.holder, key);
    if (TRY(found.holder->hasOwnProperty(rt, key)))
      return true;
    object = found.holder->prototype(rt);
  }
}

Result<Value> Object::get(Runtime &rt, PropertyKey key, Value receiver) {
  PropertyDescriptor descriptor;
  for (Object *object = this;;) {
    PropertyLookup found = lookupProperty(rt, object, key);
    if (found.kind == Kind::Missing || found.kind == Kind::Data)
      return found.value;
    if (found.kind == Kind::Uncacheable && found.holder->hooks().get)
      return found.holder->hooks().get(rt, found.holder, key, receiver);
    if (TRY(found.holder->getOwnProperty(rt, key, descriptor)))
      break;
    object = found.holder->prototype(rt);
  }
  if (!descriptor.isAccessor())
    return descriptor.value;
  return descriptor.getter.isUndefined() ? descriptor.getter
                                         : call(rt, descriptor.getter, receiver);
}

Result<bool> Object::set(Runtime &rt, PropertyKey key, Value value, Value receiver) {
  if (kind() == CellKind::Object && layout(rt).isPlain && layout(rt).find(key) != Layout::kNotFound)
    return setOnReceiver(rt, key, value, receiver);
  PropertyDescriptor descriptor;
  for (Object *object = this;;) {
    PropertyLookup found = lookupProperty(rt, object, key);
    if (found.kind == Kind::Missing) {
      if (receiver == this && !intercepts(rt, key))
        return addProperty(rt, this, key, {value, attribute::kPlain});
      return setOnReceiver(rt, key, value, receiver);
    }
    if (found.kind != Kind::Uncacheable) {
      descriptor = descriptorOf(found);
      break;
    }
    if (found.holder->hooks().set)
      return found.holder->hooks().set(rt, found.holder, key, value, receiver);
    if (TRY(found.holder->getOwnProperty(rt, key, descriptor)))
      break;
    object = found.holder->prototype(rt);
  }
  if (!descriptor.isAccessor())
    return descriptor.isWritable() ? setOnReceiver(rt, key, value, receiver) : false;
  if (descriptor.setter.isUndefined())
    return false;
  TRY(call(rt, descriptor.setter, receiver, {value}));
  return true;
}

//===----------------------------------------------------------------------===//
// Shorthands
//===----------------------------------------------------------------------===//

Result<Value> Object::get(Runtime &rt, PropertyKey key) { return getProperty(rt, this, key); }

Result<Value> Object::getIndex(Runtime &rt, uint64_t index) {
  if (Value value = is<Array>() ? as<Array>()->elementOrEmpty(index) : Value::empty();
      !value.isEmpty())
    return value;
  return getProperty(rt, this, keyFromInteger(rt, index));
}

Result<bool> Object::hasIndex(Runtime &rt, uint64_t index) {
  if (index <= PropertyKey::kMaxIndex && !loadElement(this, index).isEmpty())
    return true;
  return hasProperty(rt, keyFromInteger(rt, index));
}

Result<bool> Object::hasOwnProperty(Runtime &rt, PropertyKey key) {
  if (kind() == CellKind::Object && !isDictionary() && !key.isIndex())
    return layout(rt).find(key) != Layout::kNotFound;
  Kind found = lookupOwnProperty(rt, this, key).kind;
  if (found != Kind::Uncacheable)
    return found != Kind::Missing;
  PropertyDescriptor descriptor;
  return getOwnProperty(rt, key, descriptor);
}

Result<void> Object::setOrThrow(Runtime &rt, PropertyKey key, Value value) {
  return setProperty(rt, this, key, value, /*isStrict=*/true);
}

Result<void> Object::setIndexOrThrow(Runtime &rt, uint64_t index, Value value) {
  return setOrThrow(rt, keyFromInteger(rt, index), value);
}

Result<void> Object::defineOrThrow(Runtime &rt, PropertyKey key, const PropertyDescriptor &change) {
  if (TRY(defineOwnProperty(rt, key, change)))
    return {};
  if (hooks().proxyTarget)
    return throwTypeError(rt, "'defineProperty' on proxy: trap returned falsish for property '{}'",
                          key);
  if (lookupOwnProperty(rt, this, key).kind == Kind::Missing && !ordinaryIsExtensible(rt))
    return throwTypeError(rt, "Cannot define property {}, object is not extensible", key);
  return throwTypeError(rt, "Cannot redefine property: {}", key);
}

Result<void> Object::createDataProperty(Runtime &rt, PropertyKey key, Value value) {
  if (key.isIndex() && isDenseArrayKind(kind())) {
    if (key.asIndex() < as<Array>()->length)
      as<Array>()->setElement(rt, key.asIndex(), value);
    else
      addElement(rt, this, key.asIndex(), value);
    return {};
  }
  if (kind() == CellKind::Object && !key.isIndex() && !findSlot(rt, key) &&
      addProperty(rt, this, key, {value, attribute::kPlain}))
    return {};
  return defineOrThrow(rt, key, PropertyDescriptor::data(value));
}

Result<void> Object::deleteOrThrow(Runtime &rt, PropertyKey key) {
  if (TRY(deleteProperty(rt, key)))
    return {};
  if (hooks().proxyTarget)
    return throwTypeError(rt, "'deleteProperty' on proxy: trap returned falsish for property '{}'",
                          key);
  return throwTypeError(rt, "Cannot delete property '{}' of {}", key, this);
}

} // namespace kiln

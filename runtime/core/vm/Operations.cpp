//===- Operations.cpp - Abstract operations on objects --------------------===//

#include "runtime/core/vm/Operations.h"

#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/object/Elements.h"
#include "runtime/core/object/Proxy.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Operators.h"

namespace kiln {
namespace {

/// ECMA-262 #sec-getfunctionrealm
Result<Realm *> realmOf(Runtime &rt, Function *function) {
  for (;;) {
    if (auto *proxyTarget = function->hooks().proxyTarget) {
      Object *target = proxyTarget(function);
      if (!target)
        return throwTypeError(rt, "Cannot perform 'get' on a proxy that has been revoked");
      function = target->as<Function>();
    } else if (Function *target = function->boundTarget()) {
      function = target;
    } else {
      return function->code->realm;
    }
  }
}

Attributes restricted(PropertyKey key, Attributes attributes, IntegrityLevel level) {
  if (key.isPrivate())
    return attributes;
  return attributes &
         ~(level == IntegrityLevel::Frozen ? attribute::kHidden : attribute::kConfigurable);
}

/// Takes one transition for all of an object's properties, and leaves a frozen array's elements in
/// place. Returns false if it cannot.
bool tryRestrictLayout(Runtime &rt, Object *object, IntegrityLevel level) {
  bool freezesArray = isDenseArrayKind(object->kind()) && level == IntegrityLevel::Frozen;
  if (object->hooks().intercepts || object->isDictionary() ||
      (denseElementsOf(object) && !freezesArray))
    return false;
  if (freezesArray) {
    object->reserveOutOfLine(rt, 0);
    object->storage->flags |= Storage::kReadOnlyLength;
    object->setKind(CellKind::ArraySlow);
    object->as<Array>()->capacity = object->as<Array>()->length;
  }
  static std::vector<Attributes> &attributes = *new std::vector<Attributes>;
  attributes.clear();
  for (const LayoutProperty &property : object->layout(rt).properties())
    attributes.push_back(restricted(property.key, property.attributes, level));
  object->setLayout(
      rt,
      rt.shapes.withoutExtensions(rt.shapes.withAttributes(object->layout(rt), attributes)).index);
  return true;
}

Result<bool> isEnumerableOwn(Runtime &rt, Object *object, PropertyKey key) {
  PropertyDescriptor descriptor;
  return TRY(object->getOwnProperty(rt, key, descriptor)) && descriptor.isEnumerable();
}

} // namespace

Result<Value> getMethod(Runtime &rt, Value object, PropertyKey key) {
  Value method = TRY(getProperty(rt, object, key));
  if (method.isNullish())
    return Value::undefined();
  if (!method.isCallable())
    return throwNotCallable(rt, method);
  return method;
}

Result<Value> invoke(Runtime &rt, Value object, PropertyKey key, std::span<const Value> args) {
  return call(rt, TRY(getProperty(rt, object, key)), object, args);
}

Result<uint64_t> lengthOfArrayLike(Runtime &rt, Object *object) {
  if (object->is<Array>())
    return object->as<Array>()->length;
  return toLength(rt, TRY(object->get(rt, names::length)));
}

Result<void> createListFromArrayLike(Runtime &rt, Value arrayLike, RootedVector<Value> &list) {
  if (!arrayLike.isObject())
    return throwTypeError(rt, "CreateListFromArrayLike called on non-object");
  uint64_t length = TRY(lengthOfArrayLike(rt, arrayLike.asObject()));
  if (length > kMaxArgumentCount)
    return rt.throwStackOverflow();
  list.reserve(list.size() + length);
  for (uint64_t i = 0; i < length; ++i)
    list.push_back(TRY(arrayLike.asObject()->getIndex(rt, i)));
  return {};
}

Result<bool> isArray(Runtime &rt, Value value) {
  if (!value.isObject())
    return false;
  Object *object = value.asObject();
  while (object->hooks().proxyTarget) {
    object = object->hooks().proxyTarget(object);
    if (!object)
      return throwTypeError(rt, "Cannot perform 'IsArray' on a proxy that has been revoked");
  }
  return object->is<Array>();
}

Result<bool> ordinaryHasInstance(Runtime &rt, Value constructor, Value value) {
  if (!constructor.isCallable())
    return false;
  auto *function = constructor.as<Function>();
  if (Function *target = function->code->isNative() ? function->boundTarget() : nullptr) {
    TRY(rt.checkStack());
    return TRY(opInstanceOf(rt, value, target)).asBoolean();
  }
  if (!value.isObject())
    return false;
  Value prototype = TRY(getProperty(rt, constructor, names::prototype));
  if (!prototype.isObject())
    return throwTypeError(rt, "Function has non-object prototype '{}' in instanceof check",
                          prototype);
  // Proxies can make the chain endless.
  constexpr uint32_t kMaxProxyCount = 100000;
  for (uint32_t proxyCount = 0; proxyCount < kMaxProxyCount;) {
    Object *parent = value.asObject()->prototype(rt);
    proxyCount += parent == nullptr;
    value = parent ? parent : TRY(value.asObject()->getPrototypeOf(rt));
    if (value == prototype || value.isNull())
      return value == prototype;
  }
  return rt.throwStackOverflow();
}

Result<Value> speciesConstructor(Runtime &rt, Object *object, Value defaultConstructor) {
  Value constructor = TRY(object->get(rt, names::constructor));
  if (constructor.isUndefined())
    return defaultConstructor;
  if (!constructor.isObject())
    return throwTypeError(rt, "The .constructor property is not an object");
  Value species = TRY(getProperty(rt, constructor, symbols::species));
  if (species.isNullish())
    return defaultConstructor;
  if (!isConstructor(species))
    return throwTypeError(rt, "object.constructor[Symbol.species] is not a constructor");
  return species;
}

Result<Object *> arraySpeciesCreate(Runtime &rt, Object *original, uint64_t length) {
  if ((original->shapeIndex() == kArrayShape && rt.protectors.arraySpecies) ||
      !TRY(isArray(rt, original)))
    return Array::createWithLength(rt, length);
  Value constructor = TRY(original->get(rt, names::constructor));
  if (isConstructor(constructor)) {
    Realm *realm = TRY(realmOf(rt, constructor.as<Function>()));
    if (realm != rt.realm && realm->isIntrinsic(constructor.asObject(), IntrinsicId::Array))
      constructor = Value::undefined();
  }
  if (constructor.isObject()) {
    constructor = TRY(getProperty(rt, constructor, symbols::species));
    if (constructor.isNull())
      constructor = Value::undefined();
  }
  if (constructor.isUndefined())
    return Array::createWithLength(rt, length);
  if (!isConstructor(constructor))
    return throwTypeError(rt, "object.constructor[Symbol.species] is not a constructor");
  Value argument = Value::integer(static_cast<int64_t>(length));
  return construct(rt, constructor, {&argument, 1});
}

Result<Object *> getPrototypeFromConstructor(Runtime &rt, Value newTarget, IntrinsicId fallback) {
  if (newTarget.isUndefined())
    return rt.intrinsic(fallback);
  Value prototype = TRY(getProperty(rt, newTarget, names::prototype));
  if (prototype.isObject())
    return prototype.asObject();
  return TRY(realmOf(rt, newTarget.as<Function>()))->intrinsic(fallback);
}

Result<Object *> thisObject(Runtime &rt, Value value, std::string_view method) {
  if (value.isNullish())
    return throwTypeError(rt, "{} called on null or undefined", method);
  return toObject(rt, value);
}

Result<bool> setIntegrityLevel(Runtime &rt, Object *object, IntegrityLevel level) {
  object->materialize(rt);
  if (tryRestrictLayout(rt, object, level))
    return true;
  if (!TRY(object->preventExtensions(rt)))
    return false;
  KeyList keys(rt);
  TRY(object->ownKeys(rt, keys));
  for (PropertyKey key : keys) {
    PropertyDescriptor change;
    change.set(attribute::kConfigurable, false);
    if (level == IntegrityLevel::Frozen) {
      PropertyDescriptor current;
      if (!TRY(object->getOwnProperty(rt, key, current)))
        continue;
      if (!current.isAccessor())
        change.set(attribute::kWritable, false);
    }
    TRY(object->defineOrThrow(rt, key, change));
  }
  return true;
}

Result<bool> testIntegrityLevel(Runtime &rt, Object *object, IntegrityLevel level) {
  if (TRY(object->isExtensible(rt)))
    return false;
  KeyList keys(rt);
  TRY(object->ownKeys(rt, keys));
  for (PropertyKey key : keys) {
    PropertyDescriptor current;
    if (TRY(object->getOwnProperty(rt, key, current)) &&
        restricted(key, current.attributes, level) != current.attributes)
      return false;
  }
  return true;
}

[[gnu::noinline]] static Result<ValueArray *> listEnumerableKeys(Runtime &rt, Object *object,
                                                                 bool isAllInLayout) {
  Array *elements = denseElementsOf(object);
  RootedVector<Value> names(rt);
  names.reserve(elements ? std::min(elements->length, elements->capacity) : 8);
  if (object->hooks().ownKeys || object->hasFlag(Storage::kSparse)) {
    KeyList keys(rt);
    TRY(object->ownKeys(rt, keys));
    for (PropertyKey key : keys)
      if (!key.isSymbol() && TRY(isEnumerableOwn(rt, object, key)))
        names.push_back(keyToValue(rt, key));
    return ValueArray::create(rt, names);
  }

  object->materialize(rt);
  for (uint32_t i = 0; elements && i < elements->length; ++i)
    if (!elements->elements[i].isEmpty())
      names.push_back(keyToValue(rt, PropertyKey::fromIndex(i)));
  forEachStoredKey(rt, object, [&](PropertyKey key, Attributes attributes) {
    if (key.isString() && (attributes & attribute::kEnumerable))
      names.push_back(key.encoded());
  });
  ValueArray *result = ValueArray::create(rt, names);
  if (isAllInLayout)
    rt.shapes.setEnumerableKeys(object->layout(rt), result);
  return result;
}

Result<ValueArray *> enumerableOwnKeys(Runtime &rt, Object *object) {
  // An ordinary target runs no code that could give the handler a trap meanwhile.
  if (Object *target =
          object->hooks().proxyTarget
              ? untrappedTarget(rt, object, {names::ownKeys, names::getOwnPropertyDescriptor})
              : nullptr;
      target && !target->hooks().ownKeys)
    object = target;
  Array *elements = denseElementsOf(object);
  bool isAllInLayout =
      !object->isDictionary() && !object->hooks().ownKeys && (!elements || elements->length == 0);
  if (isAllInLayout && object->layout(rt).enumerableKeys)
    return object->layout(rt).enumerableKeys;

  return listEnumerableKeys(rt, object, isAllInLayout);
}

/// For a valid literal with nothing else in it, whose keys can be read in any order.
static bool tryReadPlainDescriptor(Runtime &rt, Object *object, PropertyDescriptor &descriptor) {
  const Layout &layout = object->layout(rt);
  if (object->kind() != CellKind::Object || object->storage || !layout.isPlain ||
      !rt.protectors.plainDescriptors ||
      !rt.mainRealm.isIntrinsic(object->prototype(rt), IntrinsicId::ObjectPrototype))
    return false;
  descriptor = {};
  for (const Value *slot = object->inlineSlots();
       const LayoutProperty &property : layout.properties()) {
    Value given = *slot++;
    if (property.key == names::value)
      descriptor.value = given;
    else if (property.key == names::writable)
      descriptor.set(attribute::kWritable, toBoolean(given));
    else if (property.key == names::enumerable)
      descriptor.set(attribute::kEnumerable, toBoolean(given));
    else if (property.key == names::configurable)
      descriptor.set(attribute::kConfigurable, toBoolean(given));
    else if (property.key == names::get && given.isCallable())
      descriptor.getter = given;
    else if (property.key == names::set && given.isCallable())
      descriptor.setter = given;
    else
      return false;
  }
  return !(descriptor.isAccessor() && descriptor.isData());
}

Result<void> toPropertyDescriptor(Runtime &rt, Value value, PropertyDescriptor &descriptor) {
  if (!value.isObject())
    return throwTypeError(rt, "Property description must be an object: {}", value);
  if (tryReadPlainDescriptor(rt, value.asObject(), descriptor))
    return {};
  auto field = [&](PropertyKey key) __attribute__((always_inline)) -> Result<Value> {
    Object *object = value.asObject();
    if (const CacheEntry *entry = rt.caches->findGlobal(Access::Get, object->shapeIndex(), key);
        entry && !object->isDictionary()) {
      if (entry->action == CacheAction::Missing)
        return Value::empty();
      if (entry->action == CacheAction::InlineSlot)
        return object->inlineSlots()[entry->position];
    }
    return TRY(hasNamedProperty(rt, value.asObject(), key)) ? getProperty(rt, value, key)
                                                            : Value::empty();
  };
  auto readFlag = [&](PropertyKey key, Attributes flag) -> Result<void> {
    if (Value given = TRY(field(key)); !given.isEmpty())
      descriptor.set(flag, toBoolean(given));
    return {};
  };
  auto accessor = [&](PropertyKey key, const char *role) -> Result<Value> {
    Value given = TRY(field(key));
    if (!given.isEmpty() && !given.isUndefined() && !given.isCallable())
      return throwTypeError(rt, "{} must be a function: {}", role, given);
    return given;
  };
  descriptor = {};
  TRY(readFlag(names::enumerable, attribute::kEnumerable));
  TRY(readFlag(names::configurable, attribute::kConfigurable));
  descriptor.value = TRY(field(names::value));
  TRY(readFlag(names::writable, attribute::kWritable));
  descriptor.getter = TRY(accessor(names::get, "Getter"));
  descriptor.setter = TRY(accessor(names::set, "Setter"));
  if (descriptor.isAccessor() && descriptor.isData())
    return throwTypeError(rt,
                          "Invalid property descriptor. Cannot both specify accessors and a "
                          "value or writable attribute, {}",
                          value);
  return {};
}

Object *fromPropertyDescriptor(Runtime &rt, const PropertyDescriptor &descriptor) {
  auto flag = [&](Attributes field) {
    return descriptor.has(field) ? Value::boolean(descriptor.attributes & field) : Value::empty();
  };
  bool isAccessor = descriptor.isAccessor();
  std::array<PropertyKey, 4> keys{isAccessor ? names::get : names::value,
                                  isAccessor ? names::set : names::writable, names::enumerable,
                                  names::configurable};
  std::array values{isAccessor ? descriptor.getter : descriptor.value,
                    isAccessor ? descriptor.setter : flag(attribute::kWritable),
                    flag(attribute::kEnumerable), flag(attribute::kConfigurable)};
  if (std::ranges::none_of(values, &Value::isEmpty)) {
    uint64_t &header = rt.realm->descriptorHeaders[isAccessor];
    if (header == 0)
      header = pinnedHeaderFor(rt, rt.intrinsic(IntrinsicId::ObjectPrototype), keys, keys.size());
    Object *object = Object::createWithHeader(rt, header, keys.size());
    std::ranges::copy(values, object->inlineSlots());
    return object;
  }
  Object *object = Object::create(rt);
  for (size_t i = 0; i < keys.size(); ++i)
    if (!values[i].isEmpty())
      object->addSlot(rt, keys[i], values[i], attribute::kPlain);
  return object;
}

Thrown throwSetFailed(Runtime &rt, Value receiver, PropertyKey key) {
  if (receiver.isNullish())
    return throwTypeError(rt, "Cannot set properties of {} (setting '{}')", receiver, key);
  PropertyLookup found = lookupProperty(rt, must(toObject(rt, receiver)), key);
  if (found.kind == PropertyLookup::Kind::Uncacheable && found.holder->hooks().proxyTarget)
    return throwTypeError(rt, "'set' on proxy: trap returned falsish for property '{}'", key);
  if (found.kind == PropertyLookup::Kind::Accessor)
    return throwTypeError(rt, "Cannot set property {} of {} which has only a getter", key,
                          receiver);
  if (found.kind != PropertyLookup::Kind::Missing && !(found.attributes & attribute::kWritable))
    return throwTypeError(rt, "Cannot assign to read only property '{}' of {} '{}'", key,
                          opTypeOf(receiver), receiver);
  if (!receiver.isObject())
    return throwTypeError(rt, "Cannot create property '{}' on {} '{}'", key, opTypeOf(receiver),
                          receiver);
  return throwTypeError(rt, "Cannot add property {}, object is not extensible", key);
}

} // namespace kiln

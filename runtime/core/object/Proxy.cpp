//===- Proxy.cpp - Proxy objects ------------------------------------------===//
//
// ECMA-262 #sec-proxy-object-internal-methods-and-internal-slots. Each method calls its trap,
// or else the target, and then checks the answer against what the target has promised.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/object/Proxy.h"

#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

/// One trap of a proxy, with the target and the handler that it had when the trap was looked up.
struct Trap {
  bool isAbsent() const { return method.isUndefined(); }
  /// findTrap has checked the stack, and that the method can be called.
  Result<Value> call(Runtime &rt, std::initializer_list<Value> args) const {
    auto *function = method.as<Function>();
    return function->code->entry(rt, function, handler, args.begin(), args.size(),
                                 Value::undefined());
  }
  Result<bool> test(Runtime &rt, std::initializer_list<Value> args) const {
    return toBoolean(TRY(call(rt, args)));
  }
  template <typename... Parts>
  Thrown fail(Runtime &rt, std::string_view problem, const Parts &...parts) const {
    return throwTypeError(rt, "'{}' on proxy: " + std::string(problem), name, parts...);
  }

  PropertyKey name;
  Object *target;
  Object *handler = nullptr;
  Value method = Value::undefined();
};

[[gnu::always_inline]] inline Result<Trap> findTrap(Runtime &rt, Object *object, PropertyKey name) {
  TRY(rt.checkStack());
  auto *proxy = object->as<Proxy>();
  Trap trap{name, proxy->target(), proxy->handler(), Value::undefined()};
  if (!trap.handler)
    return throwTypeError(rt, "Cannot perform '{}' on a proxy that has been revoked", name);
  trap.method = tryGlobalLoad(rt, trap.handler, name);
  if (!trap.method.isCallable() && !trap.method.isUndefined())
    trap.method = TRY(getMethod(rt, trap.handler, name));
  return trap;
}

/// Whether `target` is sure to be extensible, and any `key` of its own to be configurable. Then a
/// trap may say what it likes about that key.
bool promisesNothing(Runtime &rt, Object *target, PropertyKey key) {
  if (key.isIndex() && isDenseArrayKind(target->kind()))
    return true;
  return target->kind() == CellKind::Object && target->layout(rt).isPlain &&
         target->layout(rt).isExtensible;
}

Result<Value> getPrototypeOf(Runtime &rt, Object *proxy) {
  Trap trap = TRY(findTrap(rt, proxy, names::getPrototypeOf));
  if (trap.isAbsent())
    return trap.target->getPrototypeOf(rt);
  Value prototype = TRY(trap.call(rt, {trap.target}));
  if (!prototype.isObject() && !prototype.isNull())
    return trap.fail(rt, "trap returned neither object nor null");
  if (!TRY(trap.target->isExtensible(rt)) && prototype != TRY(trap.target->getPrototypeOf(rt)))
    return trap.fail(rt, "proxy target is non-extensible but the trap did not return its actual "
                         "prototype");
  return prototype;
}

Result<bool> setPrototypeOf(Runtime &rt, Object *proxy, Object *prototype) {
  Trap trap = TRY(findTrap(rt, proxy, names::setPrototypeOf));
  if (trap.isAbsent())
    return trap.target->setPrototypeOf(rt, prototype);
  if (!TRY(trap.test(rt, {trap.target, Value::cellOrNull(prototype)})))
    return false;
  if (!TRY(trap.target->isExtensible(rt)) &&
      Value::cellOrNull(prototype) != TRY(trap.target->getPrototypeOf(rt)))
    return trap.fail(rt, "trap returned truish for setting a new prototype on the non-extensible "
                         "proxy target");
  return true;
}

Result<bool> isExtensible(Runtime &rt, Object *proxy) {
  Trap trap = TRY(findTrap(rt, proxy, names::isExtensible));
  if (trap.isAbsent())
    return trap.target->isExtensible(rt);
  bool claimed = TRY(trap.test(rt, {trap.target}));
  if (claimed != TRY(trap.target->isExtensible(rt)))
    return trap.fail(rt,
                     "trap result does not reflect extensibility of proxy target (which is '{}')",
                     Value::boolean(!claimed));
  return claimed;
}

Result<bool> preventExtensions(Runtime &rt, Object *proxy) {
  Trap trap = TRY(findTrap(rt, proxy, names::preventExtensions));
  if (trap.isAbsent())
    return trap.target->preventExtensions(rt);
  bool succeeded = TRY(trap.test(rt, {trap.target}));
  if (succeeded && TRY(trap.target->isExtensible(rt)))
    return trap.fail(rt, "trap returned truish but the proxy target is extensible");
  return succeeded;
}

/// ECMA-262 #sec-completepropertydescriptor
PropertyDescriptor completed(const PropertyDescriptor &partial) {
  auto orUndefined = [](Value value) { return value.isEmpty() ? Value::undefined() : value; };
  if (!partial.isAccessor())
    return PropertyDescriptor::data(orUndefined(partial.value), partial.attributes);
  return PropertyDescriptor::accessor(orUndefined(partial.getter), orUndefined(partial.setter),
                                      partial.attributes);
}

/// Checks a trap's claim that the target, which has `actual`, does not have `key`.
Result<void> checkMayHide(Runtime &rt, const Trap &trap, PropertyKey key,
                          const PropertyDescriptor &actual, const char *claim) {
  if (!actual.isConfigurable())
    return trap.fail(rt,
                     "trap returned {} for property '{}' which exists in the proxy target as "
                     "non-configurable",
                     claim, key);
  if (!TRY(trap.target->isExtensible(rt)))
    return trap.fail(rt,
                     "trap returned {} for property '{}' but the proxy target is not extensible",
                     claim, key);
  return {};
}

/// Checks a trap's claim that `key` is as `claimed` says. `actual` is null if the target lacks it.
Result<void> checkDescriptor(Runtime &rt, const Trap &trap, PropertyKey key,
                             const PropertyDescriptor &claimed, const PropertyDescriptor *actual,
                             bool isTargetExtensible) {
  if (actual ? !isCompatibleDescriptor(rt, claimed, *actual) : !isTargetExtensible)
    return trap.fail(rt,
                     "trap returned descriptor for property '{}' that is incompatible with the "
                     "existing property in the proxy target",
                     key);
  if (claimed.has(attribute::kConfigurable) && !claimed.isConfigurable() &&
      (!actual || actual->isConfigurable()))
    return trap.fail(rt,
                     "trap reported non-configurability for property '{}' which is either "
                     "non-existent or configurable in the proxy target",
                     key);
  if (actual && !actual->isConfigurable() && actual->isWritable() &&
      claimed.has(attribute::kWritable) && !claimed.isWritable())
    return trap.fail(rt,
                     "trap reported property '{}' as non-writable, but it is non-configurable and "
                     "writable in the proxy target",
                     key);
  return {};
}

Result<bool> getOwnProperty(Runtime &rt, Object *proxy, PropertyKey key,
                            PropertyDescriptor &descriptor) {
  Trap trap = TRY(findTrap(rt, proxy, names::getOwnPropertyDescriptor));
  if (trap.isAbsent())
    return trap.target->getOwnProperty(rt, key, descriptor);
  Value answer = TRY(trap.call(rt, {trap.target, keyToValue(rt, key)}));
  if (!answer.isObject() && !answer.isUndefined())
    return trap.fail(rt, "trap returned neither object nor undefined for property '{}'", key);
  PropertyDescriptor actual;
  bool exists = TRY(trap.target->getOwnProperty(rt, key, actual));
  if (answer.isUndefined()) {
    if (exists)
      TRY(checkMayHide(rt, trap, key, actual, "undefined"));
    return false;
  }
  bool isTargetExtensible = TRY(trap.target->isExtensible(rt));
  TRY(toPropertyDescriptor(rt, answer, descriptor));
  descriptor = completed(descriptor);
  TRY(checkDescriptor(rt, trap, key, descriptor, exists ? &actual : nullptr, isTargetExtensible));
  return true;
}

Result<bool> defineOwnProperty(Runtime &rt, Object *proxy, PropertyKey key,
                               const PropertyDescriptor &change) {
  Trap trap = TRY(findTrap(rt, proxy, names::defineProperty));
  if (trap.isAbsent())
    return trap.target->defineOwnProperty(rt, key, change);
  if (!TRY(trap.test(rt, {trap.target, keyToValue(rt, key), fromPropertyDescriptor(rt, change)})))
    return false;
  PropertyDescriptor actual;
  bool exists = TRY(trap.target->getOwnProperty(rt, key, actual));
  TRY(checkDescriptor(rt, trap, key, change, exists ? &actual : nullptr,
                      TRY(trap.target->isExtensible(rt))));
  return true;
}

Result<bool> hasProperty(Runtime &rt, Object *proxy, PropertyKey key) {
  Trap trap = TRY(findTrap(rt, proxy, names::has));
  if (trap.isAbsent())
    return key.isIndex() ? trap.target->hasProperty(rt, key)
                         : hasNamedProperty(rt, trap.target, key);
  if (TRY(trap.test(rt, {trap.target, keyToValue(rt, key)})))
    return true;
  TRY(checkTrappedAbsence(rt, trap.target, key));
  return false;
}

Result<bool> deleteProperty(Runtime &rt, Object *proxy, PropertyKey key) {
  Trap trap = TRY(findTrap(rt, proxy, names::deleteProperty));
  if (trap.isAbsent())
    return trap.target->deleteProperty(rt, key);
  if (!TRY(trap.test(rt, {trap.target, keyToValue(rt, key)})))
    return false;
  if (PropertyDescriptor actual; TRY(trap.target->getOwnProperty(rt, key, actual)))
    TRY(checkMayHide(rt, trap, key, actual, "truish"));
  return true;
}

Result<Value> get(Runtime &rt, Object *proxy, PropertyKey key, Value receiver) {
  Trap trap = TRY(findTrap(rt, proxy, names::get));
  if (trap.isAbsent()) {
    // Only a getter or a hook can tell which object is the receiver.
    Value value = getPropertyPure(rt, trap.target, key);
    return value.isEmpty() ? trap.target->get(rt, key, receiver) : value;
  }
  Value value = TRY(trap.call(rt, {trap.target, keyToValue(rt, key), receiver}));
  if (!promisesNothing(rt, trap.target, key))
    TRY(checkTrappedRead(rt, trap.target, key, value));
  return value;
}

Result<bool> set(Runtime &rt, Object *proxy, PropertyKey key, Value value, Value receiver) {
  Trap trap = TRY(findTrap(rt, proxy, names::set));
  if (trap.isAbsent())
    return trap.target->set(rt, key, value, receiver);
  if (!TRY(trap.test(rt, {trap.target, keyToValue(rt, key), value, receiver})))
    return false;
  TRY(checkTrappedWrite(rt, trap.target, key, value));
  return true;
}

/// Appends the keys in the array-like `list`, and gives them as a dictionary.
Result<Object *> readKeyList(Runtime &rt, const Trap &trap, Value list, KeyList &keys) {
  if (!list.isObject())
    return throwTypeError(rt, "CreateListFromArrayLike called on non-object");
  size_t start = keys.size();
  uint64_t length = TRY(lengthOfArrayLike(rt, list.asObject()));
  for (uint64_t i = 0; i < length; ++i) {
    Value key = TRY(list.asObject()->getIndex(rt, i));
    if (!key.isString() && !key.isSymbol())
      return throwTypeError(rt, "{} is not a valid property name", key);
    keys.push_back(must(toPropertyKey(rt, key)));
  }
  Object *set = Object::create(rt, nullptr, 0);
  set->convertToDictionary(rt);
  for (PropertyKey key : std::span(keys).subspan(start)) {
    if (set->storage->find(key))
      return trap.fail(rt, "trap returned duplicate entry '{}'", key);
    set->addSlot(rt, key, Value::undefined(), attribute::kPlain);
  }
  return set;
}

Result<void> ownKeys(Runtime &rt, Object *proxy, KeyList &keys) {
  Trap trap = TRY(findTrap(rt, proxy, names::ownKeys));
  if (trap.isAbsent())
    return trap.target->ownKeys(rt, keys);
  Object *claimed = TRY(readKeyList(rt, trap, TRY(trap.call(rt, {trap.target})), keys));
  bool isTargetExtensible = TRY(trap.target->isExtensible(rt));
  KeyList actualKeys(rt);
  TRY(trap.target->ownKeys(rt, actualKeys));
  KeyList required(rt);
  for (PropertyKey key : actualKeys) {
    PropertyDescriptor actual;
    if ((TRY(trap.target->getOwnProperty(rt, key, actual)) && !actual.isConfigurable()) ||
        !isTargetExtensible)
      required.push_back(key);
  }
  for (PropertyKey key : required)
    if (!claimed->storage->find(key))
      return trap.fail(rt, "trap result did not include '{}'", key);
  if (!isTargetExtensible && claimed->storage->index().live != required.size())
    return trap.fail(rt, "trap returned extra keys but proxy target is non-extensible");
  return {};
}

Result<Value> callProxy(Runtime &rt, Function *proxy, Value thisValue, const Value *args,
                        uint32_t count, Value newTarget) {
  std::span arguments(args, count);
  bool isCall = newTarget.isUndefined();
  Trap trap = TRY(findTrap(rt, proxy, isCall ? names::apply : names::construct));
  if (isCall)
    return trap.isAbsent()
               ? call(rt, trap.target, thisValue, arguments)
               : trap.call(rt, {trap.target, thisValue, Array::createFrom(rt, arguments)});
  if (trap.isAbsent())
    return construct(rt, trap.target, arguments, newTarget);
  Value result = TRY(trap.call(rt, {trap.target, Array::createFrom(rt, arguments), newTarget}));
  if (!result.isObject())
    return throwTypeError(rt, "proxy [[Construct]] must return an object");
  return result;
}

} // namespace

Result<void> checkTrappedRead(Runtime &rt, Object *target, PropertyKey key, Value value) {
  Trap trap{names::get, target};
  PropertyDescriptor actual;
  if (promisesNothing(rt, target, key) || !TRY(target->getOwnProperty(rt, key, actual)) ||
      actual.isConfigurable())
    return {};
  if (actual.isData() && !actual.isWritable() && !sameValue(rt, value, actual.value))
    return trap.fail(rt,
                     "property '{}' is a read-only and non-configurable data property on the proxy "
                     "target but the proxy did not return its actual value (expected '{}' but got "
                     "'{}')",
                     key, actual.value, value);
  if (actual.getter.isUndefined() && !value.isUndefined())
    return trap.fail(
        rt,
        "property '{}' is a non-configurable accessor property on the proxy target and "
        "does not have a getter function, but the trap did not return 'undefined' (got "
        "'{}')",
        key, value);
  return {};
}

Result<void> checkTrappedWrite(Runtime &rt, Object *target, PropertyKey key, Value value) {
  Trap trap{names::set, target};
  PropertyDescriptor actual;
  if (promisesNothing(rt, target, key) || !TRY(target->getOwnProperty(rt, key, actual)) ||
      actual.isConfigurable())
    return {};
  if (actual.isData() && !actual.isWritable() && !sameValue(rt, value, actual.value))
    return trap.fail(rt,
                     "trap returned truish for property '{}' which exists in the proxy target as a "
                     "non-configurable and non-writable data property with a different value",
                     key);
  if (actual.setter.isUndefined())
    return trap.fail(rt,
                     "trap returned truish for property '{}' which exists in the proxy target as a "
                     "non-configurable and non-writable accessor property without a setter",
                     key);
  return {};
}

Result<void> checkTrappedAbsence(Runtime &rt, Object *target, PropertyKey key) {
  PropertyDescriptor actual;
  if (promisesNothing(rt, target, key) || !TRY(target->getOwnProperty(rt, key, actual)))
    return {};
  return checkMayHide(rt, {names::has, target}, key, actual, "falsish");
}

Object *untrappedTarget(Runtime &rt, Object *object, std::initializer_list<PropertyKey> traps) {
  Object *handler = object->is<Proxy>() ? object->as<Proxy>()->handler() : nullptr;
  if (!handler)
    return nullptr;
  for (PropertyKey trap : traps) {
    Value method = tryGlobalLoad(rt, handler, trap);
    if (!(method.isEmpty() ? getPropertyPure(rt, handler, trap) : method).isUndefined())
      return nullptr;
  }
  return object->as<Proxy>()->target();
}

constinit const ObjectHooks kProxyHooks{
    .intercepts = [](Runtime &, Object *, PropertyKey) { return true; },
    .getOwnProperty = getOwnProperty,
    .defineOwnProperty = defineOwnProperty,
    .deleteProperty = deleteProperty,
    .hasProperty = hasProperty,
    .get = get,
    .set = set,
    .ownKeys = ownKeys,
    .getPrototypeOf = getPrototypeOf,
    .setPrototypeOf = setPrototypeOf,
    .isExtensible = isExtensible,
    .preventExtensions = preventExtensions,
    .proxyTarget = [](Object *proxy) { return proxy->as<Proxy>()->target(); }};

Result<Proxy *> Proxy::create(Runtime &rt, Value target, Value handler) {
  if (!target.isObject() || !handler.isObject())
    return throwTypeError(rt, "Cannot create proxy with a non-object as target or handler");
  bool constructs = kiln::isConstructor(target);
  Code *&code = rt.realm->proxyCodes[constructs];
  if (!code)
    code =
        &createNativeCode(rt, {.entry = callProxy, .isConstructor = constructs, .captureCount = 2});
  CellKind kind = target.isCallable() ? CellKind::CallableProxy : CellKind::Proxy;
  uint64_t &header = rt.realm->proxyHeaders[target.isCallable()];
  if (header == 0)
    header = pinnedHeader(rt, kind, emptyLayoutOf(kind), nullptr);
  auto *proxy = rt.heap.allocateCell<Proxy>(header, 2 * sizeof(Value));
  proxy->storage = nullptr;
  proxy->rareData = nullptr;
  proxy->code = code;
  proxy->captures()[0] = target;
  proxy->captures()[1] = handler;
  return proxy;
}

} // namespace kiln

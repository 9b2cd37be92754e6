//===- Properties.cpp - Properties and variables, for compiled code -------===//

#include "jit/helpers/Completion.h"
#include "jit/helpers/Definitions.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Globals.h"
#include "runtime/core/vm/Literals.h"
#include "runtime/core/vm/Operators.h"
#include "runtime/core/vm/Upcalls.h"
#include "runtime/modules/Modules.h"

namespace kiln::helpers {
namespace {

/// As tryLoad, for a site that has looked in its cache's table first.
[[gnu::always_inline]] inline Value tryLoadIntoTable(Value object, PropertyKey key,
                                                     PropertyCache &cache) {
  if (!cache.isMegamorphic || !object.isObject() || object.asObject()->isDictionary())
    return tryLoad(rt, object, key, cache);
  const CacheEntry *entry =
      rt.caches->findGlobal(Access::Get, object.asObject()->shapeIndex(), key);
  Value value = tryLoadByEntry(object, entry);
  if (!value.isEmpty() && entry->action != CacheAction::ArrayLength)
    rt.caches->addToTable(cache, key, *entry);
  return value;
}

} // namespace

extern "C" {

Result<Value> kilnHelperGetNamed(Value object, PropertyKey key, PropertyCache *cache) {
  Value value = tryLoad(rt, object, key, *cache);
  return value.isEmpty() ? getNamed(rt, object, key, *cache) : value;
}
Value kilnHelperGetNamedPure(Value object, PropertyKey key, PropertyCache *cache) {
  Value value = tryLoad(rt, object, key, *cache);
  return value.isEmpty() ? getNamedPure(rt, object, key, *cache) : value;
}
Result<Value> kilnHelperGetPastTable(Value object, PropertyKey key, PropertyCache *cache) {
  Value value = tryLoadIntoTable(object, key, *cache);
  return value.isEmpty() ? getNamed(rt, object, key, *cache) : value;
}
Value kilnHelperGetPastTablePure(Value object, PropertyKey key, PropertyCache *cache) {
  Value value = tryLoadIntoTable(object, key, *cache);
  return value.isEmpty() ? getNamedPure(rt, object, key, *cache) : value;
}
Result<Value> kilnHelperSetNamedSloppy(Value object, PropertyKey key, Value value,
                                       PropertyCache *cache) {
  return asValue(setNamed(rt, object, key, value, *cache, /*isStrict=*/false));
}
Result<Value> kilnHelperSetNamedStrict(Value object, PropertyKey key, Value value,
                                       PropertyCache *cache) {
  return asValue(setNamed(rt, object, key, value, *cache, /*isStrict=*/true));
}
Result<Value> kilnHelperDefineNamed(Value object, PropertyKey key, Value value,
                                    PropertyCache *cache) {
  return asValue(defineNamed(rt, object, key, value, *cache));
}
Result<Value> kilnHelperGetKeyed(Value object, Value key) { return getKeyed(rt, object, key); }
Value kilnHelperGetKeyedPure(Value object, Value key) {
  Value value = Value::empty();
  if (key.isInt32() && key.asInt32() >= 0) {
    bool isSparse = object.isObject() && object.asObject()->isDictionary() &&
                    (object.hasKind(CellKind::ArraySlow) || object.hasKind(CellKind::Object)) &&
                    object.asObject()->hasFlag(Storage::kSparse);
    if (!isSparse) {
      value = loadElement(object, key.asInt32());
    } else
        [[clang::always_inline]] if (const DictionaryEntry *entry =
                                         object.asObject()->storage->find(
                                             PropertyKey::fromIndex(key.asInt32()));
                                     entry != nullptr && entry->attributes() == attribute::kPlain) {
      return entry->value;
    }
  } else if (key.isString() && (key.asString()->flags() & String::kName) != 0) {
    value = tryGlobalLoad(rt, object, PropertyKey::fromName(key));
  }
  return value.isEmpty() ? getKeyedPure(rt, object, key) : value;
}
Result<Value> kilnHelperHasProperty(Value key, Value object) {
  if (key.isInt32() && key.asInt32() >= 0 && object.isObject() &&
      !loadElement(object, key.asInt32()).isEmpty())
    return Value::boolean(true);
  return opHasProperty(rt, key, object);
}
/// -1 if a hook has the answer. Only a literal name has a cache.
int64_t kilnHelperHasKeyPure(Object *object, Value name, uint64_t mustBeOwn, PropertyCache *cache) {
  PropertyKey key = must(toPropertyKey(rt, name));
  if (cache != nullptr && cache->first.shape == 0 && !object->isDictionary())
    getNamedPure(rt, object, key, *cache);
  if (object->isDictionary() && object->storage->find(key) != nullptr)
    return 1;
  if (mustBeOwn == 0 && !key.isIndex()) {
    Value answer = hasNamedPure(rt, object, key);
    return answer.isEmpty() ? -1 : static_cast<int64_t>(answer.isTrue());
  }
  // Reading it fills the global cache, where compiled code looks first.
  if (!object->isDictionary() && key.encoded() == name)
    getPropertyPure(rt, object, key);
  PropertyLookup::Kind kind =
      (mustBeOwn != 0 ? lookupOwnProperty : lookupProperty)(rt, object, key).kind;
  return kind == PropertyLookup::Kind::Uncacheable ? -1
         : kind == PropertyLookup::Kind::Missing   ? 0
                                                   : 1;
}
Result<Value> kilnHelperWithHas(Value object, PropertyKey name) {
  return withHas(rt, object, name);
}
Value kilnHelperHasNamedPure(Object *object, PropertyKey name, PropertyCache *cache) {
  if (cache->first.shape == 0 && !object->isDictionary())
    getNamedPure(rt, object, name, *cache);
  return hasNamedPure(rt, object, name);
}
Value kilnHelperWithHasPure(Object *object, PropertyKey name) {
  return withHasPure(rt, object, name);
}
Result<Value> kilnHelperCopyProperties(Value target, Value source, Words excluded, uint64_t count) {
  return asValue(copyProperties(rt, target, source, excluded, count));
}
Result<Value> kilnHelperSetKeyed(Value object, Value key, Value value, uint64_t isStrict) {
  if (key.isInt32() && key.asInt32() >= 0 && object.is<Array>() &&
      tryStoreElement(rt, object, key.asInt32(), value))
    return Value::undefined();
  if (object.isObject() && key.isString() && (key.asString()->flags() & String::kName) != 0) {
    PropertyKey name = PropertyKey::fromName(key);
    const CacheEntry *entry =
        rt.caches->findGlobal(Access::Set, object.asObject()->shapeIndex(), name);
    if (entry != nullptr && tryCachedStore(rt, object.asObject(), name, value, *entry))
      return Value::undefined();
  }
  return asValue(setKeyed(rt, object, key, value, isStrict != 0));
}
Result<Value> kilnHelperCompleteTrap(uint64_t completion, Value answer, Words operands,
                                     uint64_t /*count*/) {
  return completeTrap(rt, static_cast<Completion>(completion), operands, answer);
}
Result<Value> kilnHelperGetGlobal(PropertyKey name, uint64_t forTypeof, PropertyCache *cache) {
  return getGlobal(rt, name, forTypeof != 0, *cache);
}
void kilnHelperPublishExport(Function *callee, uint64_t slot) {
  publishExport(*callee->code->unit, slot);
}

} // extern "C"

} // namespace kiln::helpers

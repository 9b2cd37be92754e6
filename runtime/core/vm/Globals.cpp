//===- Globals.cpp - The instructions on global variables and with --------===//
//
// ECMA-262 #sec-global-environment-records. The declarative record is a dictionary whose
// constants are read-only properties, and whose uninitialized bindings hold Empty.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/vm/Globals.h"

#include "runtime/core/object/CacheState.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

/// The `position` of a cached global.
enum Holder : uint8_t { kGlobalObject, kLexicals };

/// Null if no script has declared one.
Object *lexicalsOf(Runtime &rt) { return rt.realm->value(RealmValue::GlobalLexicals).asObject(); }

PropertySlot findLexical(Runtime &rt, PropertyKey name) {
  return lexicalsOf(rt) ? lexicalsOf(rt)->findSlot(rt, name) : PropertySlot{};
}

Object *holderOf(Runtime &rt, uint16_t holder) {
  return holder == kLexicals ? lexicalsOf(rt) : rt.realm->globalObject();
}

/// An initialized data binding with all of `required`, through the cache; or null.
Value *findCached(Runtime &rt, PropertyKey name, PropertyCache &cache, Attributes required,
                  Attributes excluded) {
  if (cache.first.action == CacheAction::InheritedSlot) [[likely]]
    return cache.first.slot;
  Holder holder = findLexical(rt, name) ? kLexicals : kGlobalObject;
  PropertySlot slot = holderOf(rt, holder)->findSlot(rt, name);
  if (!slot || slot.value->isEmpty() || (slot.attributes & (required | excluded)) != required)
    return nullptr;
  holderOf(rt, holder)->storage->flags |= Storage::kCachedThrough;
  // The entry needs a shape that is never freed; which one does not matter.
  rt.caches->addToSite(cache, name,
                       {kStringShape, CacheAction::InheritedSlot, holder, {slot.value}});
  return slot.value;
}

Thrown throwNotDefined(Runtime &rt, PropertyKey name) {
  return throwReferenceError(rt, "{} is not defined", name);
}

Thrown throwRedeclared(Runtime &rt, PropertyKey name) {
  return throwSyntaxError(rt, "Identifier '{}' has already been declared", name);
}

bool isLexical(GlobalDeclaration kind) {
  return kind == GlobalDeclaration::Let || kind == GlobalDeclaration::Const;
}

Result<void> checkConflicts(Runtime &rt, PropertyKey name, GlobalDeclaration kind) {
  if (kind != GlobalDeclaration::BlockFunction && findLexical(rt, name))
    return throwRedeclared(rt, name);
  PropertySlot slot = rt.realm->globalObject()->findSlot(rt, name);
  if (isLexical(kind) && slot && !(slot.attributes & attribute::kConfigurable))
    return throwRedeclared(rt, name);
  return {};
}

Result<void> checkDefinable(Runtime &rt, PropertyKey name, GlobalDeclaration kind) {
  constexpr Attributes kLikeVariable = attribute::kWritable | attribute::kEnumerable;
  Object *global = rt.realm->globalObject();
  PropertySlot slot = global->findSlot(rt, name);
  if (isLexical(kind) || kind == GlobalDeclaration::BlockFunction)
    return {};
  if (!slot && !global->ordinaryIsExtensible(rt))
    return throwTypeError(rt, "Cannot add property {}, object is not extensible", name);
  if (slot && kind == GlobalDeclaration::Function &&
      !(slot.attributes & attribute::kConfigurable) &&
      (slot.attributes & kLikeVariable) != kLikeVariable)
    return throwTypeError(rt, "Cannot redefine property: {}", name);
  return {};
}

void declareLexical(Runtime &rt, PropertyKey name, bool isConstant) {
  if (!lexicalsOf(rt)) {
    Object *lexicals = Object::create(rt, nullptr, 0);
    lexicals->convertToDictionary(rt);
    rt.realm->value(RealmValue::GlobalLexicals) = lexicals;
  }
  // It hides any property of the global object.
  invalidateDependentCaches(rt, name);
  if (isWatched(rt, rt.realm->globalObject(), name))
    fireWatch(rt, rt.realm->globalObject(), name);
  lexicalsOf(rt)->addSlot(rt, name, Value::empty(),
                          isConstant ? attribute::kNone : attribute::kWritable);
}

void declareProperty(Runtime &rt, PropertyKey name, GlobalDeclaration kind, bool deletable) {
  Object *global = rt.realm->globalObject();
  PropertySlot slot = global->findSlot(rt, name);
  bool isDefined =
      slot ? kind == GlobalDeclaration::Function && (slot.attributes & attribute::kConfigurable)
           : global->ordinaryIsExtensible(rt) && !findLexical(rt, name);
  if (isDefined)
    global->defineDirect(rt, name, Value::undefined(),
                         deletable ? attribute::kPlain
                                   : attribute::kWritable | attribute::kEnumerable);
}

} // namespace

Value getGlobalPure(Runtime &rt, PropertyKey name, bool forTypeof, PropertyCache &cache) {
  if (Value *slot = findCached(rt, name, cache, attribute::kNone, attribute::kAccessor))
    return *slot;
  if (findLexical(rt, name))
    return Value::empty();
  PropertyLookup found = lookupProperty(rt, rt.realm->globalObject(), name);
  bool isKnown = found.kind == PropertyLookup::Kind::Data ||
                 (found.kind == PropertyLookup::Kind::Missing && forTypeof);
  return isKnown ? found.value : Value::empty();
}

Result<Value> getGlobal(Runtime &rt, PropertyKey name, bool forTypeof, PropertyCache &cache) {
  if (Value value = getGlobalPure(rt, name, forTypeof, cache); !value.isEmpty())
    return value;
  if (findLexical(rt, name))
    return throwUninitialized(rt, name.asString());
  Object *global = rt.realm->globalObject();
  if (TRY(global->hasProperty(rt, name)))
    return global->get(rt, name);
  if (forTypeof)
    return Value::undefined();
  return throwNotDefined(rt, name);
}

Result<void> setGlobal(Runtime &rt, PropertyKey name, Value value, PropertyCache &cache,
                       bool isStrict) {
  if (Value *slot = findCached(rt, name, cache, attribute::kWritable, attribute::kWatched)) {
    rt.heap.store(holderOf(rt, cache.first.position)->storage, *slot, value);
    return {};
  }
  if (PropertySlot slot = findLexical(rt, name))
    return slot.value->isEmpty() ? throwUninitialized(rt, name.asString())
                                 : throwTypeError(rt, "Assignment to constant variable.");
  Object *global = rt.realm->globalObject();
  if (isStrict && !TRY(global->hasProperty(rt, name)))
    return throwNotDefined(rt, name);
  return setProperty(rt, global, name, value, isStrict);
}

Result<void> declareGlobals(Runtime &rt, Unit &unit, uint32_t list, bool deletable) {
  std::span<const uint32_t> pairs = unit.image.list(list);
  for (auto *check : {checkConflicts, checkDefinable})
    for (size_t i = 0; i < pairs.size(); i += 2)
      TRY(check(rt, unit.key(pairs[i]), static_cast<GlobalDeclaration>(pairs[i + 1])));
  for (size_t i = 0; i < pairs.size(); i += 2) {
    auto kind = static_cast<GlobalDeclaration>(pairs[i + 1]);
    if (isLexical(kind))
      declareLexical(rt, unit.key(pairs[i]), kind == GlobalDeclaration::Const);
    else
      declareProperty(rt, unit.key(pairs[i]), kind, deletable);
  }
  return {};
}

Result<void> initGlobal(Runtime &rt, PropertyKey name, Value value) {
  PropertySlot slot = findLexical(rt, name);
  if (!slot)
    return setProperty(rt, rt.realm->globalObject(), name, value, /*isStrict=*/false);
  // A function in a block is not hoisted past a lexical binding of its name.
  if (slot.value->isEmpty())
    lexicalsOf(rt)->writeSlot(rt, name, slot, value);
  return {};
}

Result<Value> deleteGlobal(Runtime &rt, PropertyKey name) {
  return Value::boolean(!findLexical(rt, name) &&
                        TRY(rt.realm->globalObject()->deleteProperty(rt, name)));
}

Result<Value> withHas(Runtime &rt, Value object, PropertyKey name) {
  if (!TRY(hasNamedProperty(rt, object.asObject(), name)))
    return Value::boolean(false);
  Value unscopables = TRY(getProperty(rt, object, symbols::unscopables));
  return Value::boolean(!unscopables.isObject() ||
                        !toBoolean(TRY(getProperty(rt, unscopables, name))));
}

Value withHasPure(Runtime &rt, Object *object, PropertyKey name) {
  if (Value has = hasNamedPure(rt, object, name); !has.isTrue())
    return has;
  Value unscopables = getPropertyPure(rt, object, symbols::unscopables);
  Value hides = unscopables.isEmpty()    ? unscopables
                : unscopables.isObject() ? getPropertyPure(rt, unscopables, name)
                                         : Value::undefined();
  return hides.isEmpty() ? hides : Value::boolean(!toBoolean(hides));
}

} // namespace kiln

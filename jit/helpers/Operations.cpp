//===- Operations.cpp - The runtime's operations, for compiled code -------===//
//
// Each gives a runtime function a name that the linker can find and a signature of whole
// words. The semantics are the interpreter's.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/vm/Operations.h"
#include "jit/code/Conversions.h"
#include "jit/helpers/Completion.h"
#include "jit/tiering/Tiers.h"
#include "runtime/builtins/async/Coroutines.h"
#include "runtime/builtins/async/Promise.h"
#include "runtime/builtins/collections/Collections.h"
#include "runtime/builtins/js/ScriptSupport.h"
#include "runtime/core/bigint/SmallBigInt.h"
#include "runtime/core/interpreter/Frame.h"
#include "runtime/core/object/Arguments.h"
#include "runtime/core/object/Generator.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/ForIn.h"
#include "runtime/core/vm/Globals.h"
#include "runtime/core/vm/Iteration.h"
#include "runtime/core/vm/Literals.h"
#include "runtime/core/vm/Operators.h"
#include "runtime/core/vm/Upcalls.h"
#include "runtime/modules/Modules.h"

// Value and Result<Value> are single words, which is all that the C linkage needs of them.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"

namespace kiln::helpers {
namespace {

using Words = const Value *;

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

uint64_t kilnHelperStrictEqual(Value a, Value b) { return strictEquals(rt, a, b) ? 1 : 0; }
double kilnHelperRemainder(double a, double b) { return numberRemainder(a, b); }
double kilnHelperPower(double a, double b) { return numberPower(a, b); }
Result<Value> kilnHelperAdd(Value a, Value b) { return opAdd(rt, a, b); }
Result<Value> kilnHelperConcatTwo(String *a, String *b) { return concatStrings(rt, a, b); }
Result<Value> kilnHelperConcat(Words parts, uint64_t count) { return opConcat(rt, parts, count); }
int64_t kilnHelperCompareStrings(String *a, String *b) {
  bool areCharacters = a->length == 1 && b->length == 1 && a->isFlat() && b->isFlat();
  return areCharacters ? a->at(0) - b->at(0) : compareStrings(rt, a, b);
}
Value kilnHelperNumberToString(Value number) {
  return number.isInt32() ? int32ToString(rt, number.asInt32()) : must(toString(rt, number));
}
Value kilnHelperBigIntOperator(uint64_t opcode, BigInt *a, BigInt *b) {
  return must(applyToBigInts(rt, static_cast<Opcode>(opcode), a, b));
}
Value kilnHelperBigIntFromWord(uint64_t bits, uint64_t isSigned) {
  return isSigned != 0 ? small_bigint::createSmall(rt, static_cast<int64_t>(bits))
                       : small_bigint::createSmall(rt, bits);
}
Value kilnHelperTypeOf(Value value) { return opTypeOf(value); }
void kilnHelperPublishExport(Function *callee, uint64_t slot) {
  publishExport(*callee->code->unit, slot);
}
Value kilnHelperCoerceThis(Value value) { return opCoerceThis(rt, value); }

/// -1 if a proxy is in the way.
int64_t kilnHelperInheritsFrom(Object *object, const Object *prototype) {
  std::optional<bool> found = inheritsFrom(rt, object, prototype);
  return found ? static_cast<int64_t>(*found) : -1;
}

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
  Value value = key.isInt32() && key.asInt32() >= 0 ? loadElement(object, key.asInt32())
                : key.isString() && (key.asString()->flags() & String::kName) != 0
                    ? tryGlobalLoad(rt, object, PropertyKey::fromName(key))
                    : Value::empty();
  if (value.isEmpty() && key.isInt32() && key.asInt32() >= 0 && object.hasKind(CellKind::ArraySlow))
    value = tryGlobalLoad(rt, object, PropertyKey::fromIndex(key.asInt32()));
  return value.isEmpty() ? getKeyedPure(rt, object, key) : value;
}
Result<Value> kilnHelperHasProperty(Value key, Value object) {
  if (key.isInt32() && key.asInt32() >= 0 && object.isObject() &&
      !loadElement(object, key.asInt32()).isEmpty())
    return Value::boolean(true);
  return opHasProperty(rt, key, object);
}
/// -1 if a hook has the answer.
int64_t kilnHelperHasKeyPure(Object *object, Value name, uint64_t mustBeOwn) {
  PropertyKey key = must(toPropertyKey(rt, name));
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
  return asValue(setKeyed(rt, object, key, value, isStrict != 0));
}
Result<Value> kilnHelperCompleteTrap(uint64_t completion, Value answer, Words operands,
                                     uint64_t /*count*/) {
  return completeTrap(rt, static_cast<Completion>(completion), operands, answer);
}
Result<Value> kilnHelperGetGlobal(PropertyKey name, uint64_t forTypeof, PropertyCache *cache) {
  return getGlobal(rt, name, forTypeof != 0, *cache);
}

Result<Value> kilnHelperNewArrayOfLength(uint64_t length) {
  return Array::createWithLength(rt, length);
}
Value kilnHelperNewArrayOf(Words values, uint64_t count) {
  return newArrayLiteral(rt, values, count);
}
Result<Value> kilnHelperArraySpread(Value array, Value iterable) {
  return asValue(arraySpread(rt, array, iterable));
}
Result<Value> kilnHelperNewRegExp(String *pattern, String *flags) {
  return newRegExp(rt, pattern, flags);
}
Value kilnHelperNewRestArray(Words args, uint64_t count, uint64_t first) {
  return newRestArray(rt, args, count, first);
}
Value kilnHelperNewArguments(Function *callee, Words args, uint64_t count) {
  return createArguments(rt, callee, args, count);
}
Value kilnHelperNewArgumentsOf(Function *callee, Words args, uint64_t count) {
  return createArguments(rt, callee, args, count);
}
Value kilnHelperNewMappedArguments(Function *callee, Words args, uint64_t count, Scope *scope) {
  return createMappedArguments(rt, callee, args, count, scope);
}

Value kilnHelperMapGet(Map *map, Value key) { return kilnMapGet(rt, map, key); }
uint64_t kilnHelperMapHas(Map *map, Value key) { return kilnMapHas(rt, map, key) ? 1 : 0; }
void kilnHelperMapSet(Map *map, Value key, Value value) { kilnMapSet(rt, map, key, value); }
uint64_t kilnHelperAdvanceCursor(ScriptCursor *cursor) { return advanceCursor(rt, cursor) ? 1 : 0; }
KILN_COLD_HELPER const Value *kilnHelperAdvanceIterator(TableIterator *iterator) {
  return iterator->cursor.advance(rt, iterator);
}
uint64_t kilnHelperSetHas(Set *set, Value key) { return kilnSetHas(rt, set, key) ? 1 : 0; }
void kilnHelperSetAdd(Set *set, Value key) { kilnSetAdd(rt, set, key); }

Result<Value> kilnHelperConstruct(Value callee, Value newTarget, Words args, uint64_t count) {
  return opConstruct(rt, callee, newTarget, args, count);
}
Result<Value> kilnHelperConstructForward(Value callee, Value newTarget, Words args,
                                         uint64_t count) {
  return opConstruct(rt, callee, newTarget, args, count);
}
Result<Value> kilnHelperCallForward(Value callee, Value receiver, Words args, uint64_t count) {
  return opCall(rt, callee, receiver, args, count);
}
Result<Value> kilnHelperCallSpread(Value callee, Value receiver, Value array) {
  return opCallSpread(rt, callee, receiver, array);
}
Result<Value> kilnHelperThrowNotCallable(Value callee) {
  return throwCalleeNotCallable(rt, callee);
}
Result<Value> kilnHelperThrowClassCall(Function *callee) {
  return throwClassCall(rt, *callee->code);
}

Result<Value> kilnHelperIteratorOpen(Value iterable) {
  IteratorRecord record;
  TRY(iteratorOpen(rt, iterable, record));
  kilnSecondResult = record.next.bits();
  return record.iterator;
}
Result<Value> kilnHelperNextMethodOf(Value iterator) { return nextMethodOf(rt, iterator); }
Result<Value> kilnHelperUnwrapResult(Value result) { return unwrapIteratorResult(rt, result); }
Result<Value> kilnHelperIteratorStep(Value iterator, Value next) {
  Result<Value> value = iteratorStep(rt, iterator, next);
  kilnSecondResult = next.bits();
  return value;
}
uint64_t kilnHelperStepsNatively(Value iterator, Value next, uint64_t cellKind,
                                 uint64_t iterationKind) {
  auto kind = static_cast<CellKind>(cellKind);
  if (!iterator.hasKind(kind) || !next.isCallable())
    return 0;
  bool isOfArray = kind == CellKind::ArrayIterator;
  IteratorStep step = isOfArray                       ? stepArrayIterator
                      : kind == CellKind::MapIterator ? stepMapIterator
                                                      : stepSetIterator;
  IterationKind actual = isOfArray ? iterator.as<IndexIterator>()->iterationKind
                                   : iterator.as<TableIterator>()->iterationKind;
  return next.as<Function>()->code->step == step &&
                 next.as<Function>()->code->realm == &rt.mainRealm &&
                 actual == static_cast<IterationKind>(iterationKind)
             ? 1
             : 0;
}
Result<Value> kilnHelperForInOpen(Value object) { return forInOpen(rt, object); }
Result<Value> kilnHelperForInStep(Value state) { return forInStep(rt, state); }

Value kilnHelperNewCoroutine(Function *callee) { return createCoroutine(rt, callee); }
Result<Value> kilnHelperEndResumption(Generator *generator, Result<Value> outcome) {
  generator->finishUnlessSuspended();
  return resultOfResumption(rt, generator, outcome);
}
Result<Value> kilnHelperAwait(Value coroutine, Value value) {
  return awaitValue(rt, coroutine, value);
}
Value kilnHelperNewPromise() { return Promise::create(rt); }
void kilnHelperResolvePromise(Promise *promise, Value value) { promise->resolve(rt, value); }
KILN_COLD_HELPER void kilnHelperRemember(Cell *cell) { rt.heap.writeBarrierAll(cell); }

Result<Value> kilnHelperOperator(uint64_t opcode, Value a, Value b) {
  switch (static_cast<Opcode>(opcode)) {
#define KILN_BINARY_OPERATOR(Name)                                                                 \
  case Opcode::Name:                                                                               \
    return op##Name(rt, a, b);
#define KILN_UNARY_OPERATOR(Name)                                                                  \
  case Opcode::Name:                                                                               \
    return op##Name(rt, a);
#include "runtime/core/vm/Operators.def"
  default:
    __builtin_unreachable();
  }
}

Result<Value> kilnHelperIntrinsic(uint64_t intrinsic, Words args, uint64_t /*count*/) {
  return opCallIntrinsic(rt, static_cast<Intrinsic>(intrinsic), args);
}

Result<Value> kilnHelperExecute(CodeModule *module, Code *code, uint64_t position, Words inputs,
                                uint64_t count) {
  const char *instructions = module->tables().view(module->tables().text).data() + position;
  return runDetached(rt, *code, reinterpret_cast<const uint8_t *>(instructions), {inputs, count});
}

} // extern "C"

} // namespace kiln::helpers

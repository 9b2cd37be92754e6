//===- ObjectHandlers.cpp - Properties and allocation ---------------------===//

#include "runtime/core/interpreter/Handlers.h"
#include "runtime/core/object/CacheState.h"
#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Literals.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln::interpreter {
namespace {

Value &inlineSlotOf(Cell *object, const PropertyCache &cache) {
  return *reinterpret_cast<Value *>(reinterpret_cast<char *>(object) + cache.byteOffset);
}

SLOW_PATH(getAnyNamed, insn::GetNamed) {
  FINISH(CHECK(getNamed(rt, regs[op.object], unitOf(regs).key(op.name), caches[op.cache])));
}

SLOW_PATH(setAnyNamed, insn::SetNamed) {
  PropertyKey key = unitOf(regs).key(op.name);
  if (op.opcode == Opcode::DefineNamed)
    CHECK(defineNamed(rt, regs[op.object], key, regs[op.value], caches[op.cache]));
  else
    CHECK(setNamed(rt, regs[op.object], key, regs[op.value], caches[op.cache], isStrict(regs)));
  NEXT();
}

SLOW_PATH(getAnyKeyed, insn::GetKeyed) {
  FINISH(CHECK(getKeyed(rt, regs[op.object], regs[op.key])));
}

SLOW_PATH(setAnyKeyed, insn::SetKeyed) {
  CHECK(setKeyed(rt, regs[op.object], regs[op.key], regs[op.value], isStrict(regs)));
  NEXT();
}

} // namespace

HANDLER(GetNamed) {
  Value receiver = regs[op.object];
  PropertyCache &cache = caches[op.cache];
  if (!receiver.isCell()) [[unlikely]]
    CONTINUE_IN(getAnyNamed);
  if (receiver.asCell()->layoutWord() == cache.layoutWord) [[likely]]
    FINISH(inlineSlotOf(receiver.asCell(), cache));
  if (Value value = tryCachedLoad(receiver, cache); !value.isEmpty())
    FINISH(value);
  CONTINUE_IN(getAnyNamed);
}

HANDLER(SetNamed) {
  Value receiver = regs[op.object];
  Value value = regs[op.value];
  PropertyCache &cache = caches[op.cache];
  if (!receiver.isObject()) [[unlikely]]
    CONTINUE_IN(setAnyNamed);
  Object *object = receiver.asObject();
  if (object->layoutWord() == cache.layoutWord) [[likely]] {
    rt.heap.store(object, inlineSlotOf(object, cache), value);
    NEXT();
  }
  // The slow path has made the key if there is an entry.
  if (const CacheEntry *entry = findEntry(cache, object->shapeIndex());
      entry && tryCachedStore(rt, object, PropertyKey::fromName(unitOf(regs).strings[op.name]),
                              value, *entry))
    NEXT();
  CONTINUE_IN(setAnyNamed);
}

HANDLER(DefineNamed) { CONTINUE_IN(executeSetNamed); }

HANDLER(GetKeyed) {
  if (Value key = regs[op.key]; key.isInt32() && key.asInt32() >= 0) [[likely]] {
    if (Value element = loadElement(regs[op.object], key.asInt32()); !element.isEmpty()) [[likely]]
      FINISH(element);
  }
  CONTINUE_IN(getAnyKeyed);
}

HANDLER(SetKeyed) {
  if (Value key = regs[op.key]; key.isInt32() && key.asInt32() >= 0 &&
                                tryStoreElement(rt, regs[op.object], key.asInt32(), regs[op.value]))
      [[likely]]
    NEXT();
  CONTINUE_IN(setAnyKeyed);
}

HANDLER(DefineKeyed) {
  CHECK(defineKeyed(rt, regs[op.object], regs[op.key], regs[op.value], op.flags));
  NEXT();
}

HANDLER(DeleteKeyed) {
  FINISH(CHECK(deleteKeyed(rt, regs[op.object], regs[op.key], isStrict(regs))));
}

HANDLER(GetSuper) { FINISH(CHECK(getSuper(rt, regs[op.home], regs[op.key], regs[op.receiver]))); }

HANDLER(SetSuper) {
  CHECK(
      setSuper(rt, regs[op.home], regs[op.key], regs[op.receiver], regs[op.value], isStrict(regs)));
  NEXT();
}

HANDLER(GetSuperConstructor) { FINISH(getSuperConstructor(rt, regs[op.constructor])); }

HANDLER(CheckCoercible) {
  if (regs[op.value].isNullish()) [[unlikely]]
    THROW(throwNotCoercible(rt, regs[op.value]));
  NEXT();
}

HANDLER(CopyProperties) {
  CHECK(copyProperties(rt, regs[op.target], regs[op.source], regs + op.excluded.first,
                       op.excluded.count));
  makeRoomForCopies(rt, *frameOf(regs).code, frameOf(regs).offset(), regs[op.target].asObject());
  NEXT();
}

HANDLER(SetLiteralPrototype) {
  setLiteralPrototype(rt, regs[op.object], regs[op.prototype]);
  NEXT();
}

HANDLER(NewObject) {
  FINISH(newObjectLiteral(rt, unitOf(regs), op.keys, regs + op.values.first, caches[op.cache]));
}

HANDLER(NewArray) { FINISH(newArrayLiteral(rt, regs + op.values.first, op.values.count)); }

HANDLER(ArrayAppend) {
  arrayAppend(rt, regs[op.array], regs + op.values.first, op.values.count);
  NEXT();
}

HANDLER(ArraySpread) {
  CHECK(arraySpread(rt, regs[op.array], regs[op.iterable]));
  NEXT();
}

HANDLER(NewRegExp) {
  Unit &unit = unitOf(regs);
  FINISH(
      CHECK(newRegExp(rt, unit.string(op.pattern).asString(), unit.string(op.flags).asString())));
}

HANDLER(GetTemplate) { FINISH(getTemplate(rt, unitOf(regs), op.strings, caches[op.cache])); }

HANDLER(NewClosure) {
  FINISH(Function::create(rt, unitOf(regs).code(op.function), regs + op.scopes.first));
}

HANDLER(SetUpClass) {
  regs[op.prototype] = CHECK(setUpClass(rt, regs[op.constructor], regs[op.parent]));
  NEXT();
}

HANDLER(SetFunctionName) {
  setFunctionName(rt, regs[op.function], regs[op.key]);
  NEXT();
}

HANDLER(NewPrivateName) {
  FINISH(Symbol::create(rt, unitOf(regs).string(op.description).asString(), Symbol::kPrivate));
}

} // namespace kiln::interpreter

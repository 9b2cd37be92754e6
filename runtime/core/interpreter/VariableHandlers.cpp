//===- VariableHandlers.cpp - Constants, the frame and variables ----------===//

#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/interpreter/Handlers.h"
#include "runtime/core/object/Arguments.h"
#include "runtime/core/vm/Errors.h"
#include "runtime/core/vm/Globals.h"
#include "runtime/core/vm/Literals.h"
#include "runtime/core/vm/Operators.h"

namespace kiln::interpreter {
namespace {

SLOW_PATH(loadNewString, insn::LoadString) { FINISH(unitOf(regs).string(op.value)); }

SLOW_PATH(coercePrimitiveThis, insn::CoerceThis) { FINISH(opCoerceThis(rt, regs[op.src])); }

SLOW_PATH(rememberScope, insn::SetScoped) {
  auto *scope = regs[op.scope].as<Scope>();
  rt.heap.writeBarrierSlow(scope, &scope->slots()[op.slot]);
  NEXT();
}

SLOW_PATH(failUninitialized, insn::CheckInitialized) {
  THROW(throwUninitialized(rt, unitOf(regs).string(op.name).asString()));
}

SLOW_PATH(getUncachedGlobal, insn::GetGlobal) {
  FINISH(CHECK(getGlobal(rt, unitOf(regs).key(op.name), op.forTypeof, caches[op.cache])));
}

} // namespace

HANDLER(Move) { FINISH(regs[op.src]); }
HANDLER(LoadUndefined) { FINISH(Value::undefined()); }
HANDLER(LoadNull) { FINISH(Value::null()); }
HANDLER(LoadEmpty) { FINISH(Value::empty()); }
HANDLER(LoadBool) { FINISH(Value::boolean(op.value != 0)); }
HANDLER(LoadInt) { FINISH(Value::int32(op.value)); }
HANDLER(LoadNumber) { FINISH(Value::fromDouble(op.value)); }

HANDLER(LoadString) {
  Value string = unitOf(regs).strings[op.value];
  if (string.isEmpty()) [[unlikely]]
    CONTINUE_IN(loadNewString);
  FINISH(string);
}

HANDLER(LoadBigInt) {
  FINISH(CHECK(bigIntFromLiteral(rt, unitOf(regs), unitOf(regs).string(op.digits).asString())));
}

HANDLER(LoadThis) { FINISH(frameOf(regs).thisValue); }

HANDLER(CoerceThis) {
  if (!regs[op.src].isObject()) [[unlikely]]
    CONTINUE_IN(coercePrimitiveThis);
  FINISH(regs[op.src]);
}

HANDLER(LoadNewTarget) {
  // A coroutine is resumed with itself in this place, and is never constructed.
  Frame &frame = frameOf(regs);
  FINISH(frame.code->record->isCoroutine() ? Value::undefined() : frame.newTarget);
}

HANDLER(LoadCallee) { FINISH(frameOf(regs).callee); }

HANDLER(NewArguments) {
  Frame &frame = frameOf(regs);
  FINISH(createArguments(rt, frame.callee, frame.args, frame.count));
}

HANDLER(NewMappedArguments) {
  Frame &frame = frameOf(regs);
  FINISH(
      createMappedArguments(rt, frame.callee, frame.args, frame.count, regs[op.scope].as<Scope>()));
}

HANDLER(NewRestArray) {
  FINISH(newRestArray(rt, frameOf(regs).args, frameOf(regs).count, op.firstArgument));
}

HANDLER(NewScope) { FINISH(Scope::create(rt, unitOf(regs).image, op.info)); }
HANDLER(CloneScope) { FINISH(regs[op.scope].as<Scope>()->clone(rt)); }
HANDLER(LoadCapture) { FINISH(frameOf(regs).callee->captures()[op.index]); }
HANDLER(GetScoped) { FINISH(regs[op.scope].as<Scope>()->slots()[op.slot]); }

HANDLER(SetScoped) {
  auto *scope = regs[op.scope].as<Scope>();
  Value value = regs[op.value];
  scope->slots()[op.slot] = value;
  if (rt.heap.needsBarrier(scope, value)) [[unlikely]]
    CONTINUE_IN(rememberScope);
  NEXT();
}

HANDLER(GetUnitVar) { FINISH(unitOf(regs).variables[op.slot]); }

HANDLER(SetUnitVar) {
  unitOf(regs).variables[op.slot] = regs[op.value];
  NEXT();
}

HANDLER(CheckInitialized) {
  if (regs[op.value].isEmpty()) [[unlikely]]
    CONTINUE_IN(failUninitialized);
  NEXT();
}

HANDLER(GetGlobal) {
  const CacheEntry &entry = caches[op.cache].first;
  if (entry.action != CacheAction::InheritedSlot) [[unlikely]]
    CONTINUE_IN(getUncachedGlobal);
  FINISH(*entry.slot);
}

HANDLER(SetGlobal) {
  CHECK(setGlobal(rt, unitOf(regs).key(op.name), regs[op.value], caches[op.cache], isStrict(regs)));
  NEXT();
}

HANDLER(DeclareGlobals) {
  CHECK(declareGlobals(rt, unitOf(regs), op.list, op.deletable));
  NEXT();
}

HANDLER(InitGlobal) {
  CHECK(initGlobal(rt, unitOf(regs).key(op.name), regs[op.value]));
  NEXT();
}

HANDLER(DeleteGlobal) { FINISH(CHECK(deleteGlobal(rt, unitOf(regs).key(op.name)))); }
HANDLER(WithHas) { FINISH(CHECK(withHas(rt, regs[op.object], unitOf(regs).key(op.name)))); }

} // namespace kiln::interpreter

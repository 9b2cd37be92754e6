//===- SlowPaths.cpp - What compiled code calls when a fast path fails ----===//
//
// These save every register, so that the fast path around the call need not spill.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Graph.h"
#include "jit/code/Conversions.h"
#include "jit/tiering/Tiers.h"
#include "runtime/core/object/Elements.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Truthiness.h"

namespace kiln::helpers {

/// True to go on, false to deoptimize.
KILN_COLD_HELPER uint64_t kilnHelperEnter(CodeModule *module, uint64_t function) {
  if (rt.checkStack().isException())
    return Value::kException;
  if (module->function(function).isAdapter == 0)
    ++module->counters[function].entries;
  return Value::boolean(rt.realm == &rt.mainRealm && !shouldStressDeopt(rt)).bits();
}

KILN_COLD_HELPER void *kilnHelperAllocateSlow(uint64_t sizeClass) {
  return rt.heap.allocateSlow(sizeClass);
}

KILN_COLD_HELPER void kilnHelperWriteBarrier(Cell *owner, const void *slot) {
  rt.heap.writeBarrierSlow(owner, slot);
}

KILN_COLD_HELPER uint64_t kilnHelperBindShape(CodeModule *module, uint64_t binding, uint64_t cell,
                                              uint64_t header) {
  return module->bindShape(binding, cell, header) ? 1 : 0;
}

KILN_COLD_HELPER int64_t kilnHelperBindAnyShape(CodeModule *module, uint64_t list,
                                                uint64_t header) {
  return module->bindAnyShape(list, header);
}

KILN_COLD_HELPER uint64_t kilnHelperBindConstructor(CodeModule *module, uint64_t binding,
                                                    Value constructor) {
  return module->bindConstructor(binding, constructor) ? 1 : 0;
}

KILN_COLD_HELPER uint64_t kilnHelperBindHolder(CodeModule *module, uint64_t binding, Value holder) {
  return module->bindHolder(binding, holder) ? 1 : 0;
}

KILN_COLD_HELPER uint64_t kilnHelperBindAssumptions(CodeModule *module, uint64_t binding) {
  return module->bindAssumptions(binding) ? 1 : 0;
}

KILN_COLD_HELPER uint64_t kilnHelperToleratesGeneric(CodeModule *module, uint64_t function,
                                                     uint64_t cell) {
  return module->toleratesGenericPaths(function, cell) ? 1 : 0;
}

/// INT64_MIN unless the value is an integer of these IntegerKinds.
KILN_COLD_HELPER int64_t kilnHelperExactInteger(Value value, int64_t kinds) {
  if (!value.isNumber())
    return INT64_MIN;
  double number = value.asNumber();
  int64_t whole = _mm_cvttsd_si64(_mm_set_sd(number));
  bool isRefusedZero =
      value == Value::fromDouble(-0.0) && (kinds & ir::integer_kinds::NegativeZero) == 0;
  return static_cast<double>(whole) == number && ir::rangeOfKinds(kinds).contains(whole) &&
                 !isRefusedZero
             ? whole
             : INT64_MIN;
}

/// INT64_MIN for a value whose conversion takes more.
KILN_COLD_HELPER int64_t kilnHelperTruncateSlow(Value value) {
  if (value.isNumber())
    return doubleToInt32(value.asNumber());
  if (value.isBoolean() || value.isNullish())
    return value.isTrue() ? 1 : 0;
  return INT64_MIN;
}

/// It calls nothing, and so has few registers to save.
KILN_COLD_HELPER uint64_t kilnHelperToBoolean(Value value) { return truthOf(value); }

KILN_COLD_HELPER const void *kilnHelperFlatten(String *string) {
  return string->flatten(rt)->chars;
}

KILN_COLD_HELPER uint64_t kilnHelperWideCharString(int64_t code) {
  return stringOfCodePoint(rt, code).bits();
}

KILN_COLD_HELPER uint64_t kilnHelperCodePointAt(String *string, uint64_t index) {
  return string->codePointAt(index);
}

KILN_COLD_HELPER Storage *kilnHelperGrowStorage(Object *object, uint64_t count) {
  object->reserveOutOfLine(rt, count);
  return object->storage;
}

KILN_COLD_HELPER Object *kilnHelperInstancePrototype(Function *constructor) {
  return findInstancePrototype(rt, constructor);
}

/// Empty if that would run program code.
KILN_COLD_HELPER uint64_t kilnHelperGetMissingElement(Value object, int64_t index) {
  return getKeyedPure(rt, object, Value::integer(index)).bits();
}

/// Gives a holey array that has no holes left the kind that says so. The rounds of the loops that
/// ask pay for the search, so a long array with short loops over it is seldom searched.
KILN_COLD_HELPER uint64_t kilnHelperTryToPack(Array *array, uint64_t rounds) {
  static uint64_t credit = 0;
  credit += 2 * rounds;
  if (credit < array->length)
    return 0;
  credit = 0;
  if (std::ranges::find(array->values(), Value::empty()) != array->values().end())
    return 0;
  array->setKind(packedKindOf(array->kind()));
  return 1;
}

/// Fails if the array would not stay dense. No prototype is in the way.
KILN_COLD_HELPER uint64_t kilnHelperSetElementSlow(Array *array, int64_t index, Value value) {
  if (index < 0 || index >= Array::kMaxDenseLength || !staysDense(array, array, index))
    return 0;
  if (index > array->length)
    array->resize(rt, index);
  if (index == array->length)
    array->push(rt, value);
  else
    array->setElement(rt, index, value);
  return 1;
}

} // namespace kiln::helpers

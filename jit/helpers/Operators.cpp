//===- Operators.cpp - Operators, for compiled code -----------------------===//

#include "runtime/core/vm/Operators.h"
#include "jit/helpers/Definitions.h"
#include "runtime/core/bigint/SmallBigInt.h"

namespace kiln::helpers {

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
Value kilnHelperCoerceThis(Value value) { return opCoerceThis(rt, value); }

/// -1 if a proxy is in the way.
int64_t kilnHelperInheritsFrom(Object *object, const Object *prototype) {
  std::optional<bool> found = inheritsFrom(rt, object, prototype);
  return found ? static_cast<int64_t>(*found) : -1;
}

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

} // extern "C"

} // namespace kiln::helpers

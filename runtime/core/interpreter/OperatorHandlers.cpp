//===- OperatorHandlers.cpp - Arithmetic, comparison and conversion -------===//

#include "runtime/core/interpreter/Handlers.h"
#include "runtime/core/vm/Conversions.h"
#include "runtime/core/vm/NumberOperators.h"
#include "runtime/core/vm/Operators.h"

namespace kiln::interpreter {
namespace {

template <auto Operator> SLOW_PATH(binary, insn::Add) {
  FINISH(CHECK(Operator(rt, regs[op.lhs], regs[op.rhs])));
}

template <auto Operator> SLOW_PATH(unary, insn::Negate) {
  FINISH(CHECK(Operator(rt, regs[op.src])));
}

SLOW_PATH(strictEqualCells, insn::StrictEqual) {
  FINISH_TEST(strictEqualsSlow(rt, regs[op.lhs], regs[op.rhs]));
}

SLOW_PATH(notAnyValue, insn::Not) { FINISH_TEST(!toBoolean(regs[op.src])); }

bool areInt32s(Value a, Value b) { return (a.bits() & b.bits()) >= Value::kInt32Tag; }

} // namespace

// The operators that call out for doubles leave those to the slow path.
#define KILN_ARITHMETIC(Name, inlinesDoubles)                                                      \
  HANDLER(Name) {                                                                                  \
    Value lhs = regs[op.lhs];                                                                      \
    Value rhs = regs[op.rhs];                                                                      \
    if (areInt32s(lhs, rhs)) [[likely]] {                                                          \
      if (Value result = applyToInt32s<Opcode::Name>(lhs.asInt32(), rhs.asInt32());                \
          !result.isEmpty()) [[likely]]                                                            \
        FINISH(result);                                                                            \
    }                                                                                              \
    if (inlinesDoubles && lhs.isNumber() && rhs.isNumber())                                        \
      FINISH(applyToNumbers<Opcode::Name>(lhs.asNumber(), rhs.asNumber()));                        \
    CONTINUE_IN(binary<op##Name>);                                                                 \
  }
KILN_ARITHMETIC(Add, true)
KILN_ARITHMETIC(Sub, true)
KILN_ARITHMETIC(Mul, true)
KILN_ARITHMETIC(Div, true)
KILN_ARITHMETIC(Mod, false)
KILN_ARITHMETIC(Pow, false)
KILN_ARITHMETIC(BitAnd, false)
KILN_ARITHMETIC(BitOr, false)
KILN_ARITHMETIC(BitXor, false)
KILN_ARITHMETIC(Shl, false)
KILN_ARITHMETIC(Sar, false)
KILN_ARITHMETIC(Shr, false)

#define KILN_COMPARISON(Name, relation)                                                            \
  HANDLER(Name) {                                                                                  \
    Value lhs = regs[op.lhs];                                                                      \
    Value rhs = regs[op.rhs];                                                                      \
    if (areInt32s(lhs, rhs)) [[likely]]                                                            \
      FINISH_TEST(lhs.asInt32() relation rhs.asInt32());                                           \
    if (lhs.isNumber() && rhs.isNumber())                                                          \
      FINISH_TEST(lhs.asNumber() relation rhs.asNumber());                                         \
    CONTINUE_IN(binary<op##Name>);                                                                 \
  }
KILN_COMPARISON(Less, <)
KILN_COMPARISON(LessEqual, <=)
KILN_COMPARISON(Greater, >)
KILN_COMPARISON(GreaterEqual, >=)

HANDLER(LooseEqual) {
  Value lhs = regs[op.lhs];
  Value rhs = regs[op.rhs];
  if (areInt32s(lhs, rhs) || (lhs.isObject() && rhs.isObject()))
    FINISH_TEST(lhs == rhs);
  if (lhs.isNullish() || rhs.isNullish())
    FINISH_TEST(lhs.isNullish() == rhs.isNullish());
  CONTINUE_IN(binary<opLooseEqual>);
}

HANDLER(StrictEqual) {
  Value lhs = regs[op.lhs];
  Value rhs = regs[op.rhs];
  if (lhs.isNumber() && rhs.isNumber()) {
    if (!areInt32s(lhs, rhs))
      FINISH_TEST(lhs.asNumber() == rhs.asNumber());
  } else if (lhs != rhs && lhs.isCell() && rhs.isCell() && !lhs.isObject()) {
    bool areAtoms =
        lhs.isString() && rhs.isString() && lhs.asString()->isAtom() && rhs.asString()->isAtom();
    if (!areAtoms)
      CONTINUE_IN(strictEqualCells);
  }
  FINISH_TEST(lhs == rhs);
}

HANDLER(InstanceOf) { CONTINUE_IN(binary<opInstanceOf>); }
HANDLER(HasProperty) { CONTINUE_IN(binary<opHasProperty>); }

HANDLER(Negate) {
  Value value = regs[op.src];
  if (value.isInt32() && (value.asInt32() & INT32_MAX) != 0)
    FINISH(Value::int32(-value.asInt32()));
  if (value.isNumber())
    FINISH(Value::fromDouble(-value.asNumber()));
  CONTINUE_IN(unary<opNegate>);
}

HANDLER(BitNot) {
  if (regs[op.src].isInt32()) [[likely]]
    FINISH(Value::int32(~regs[op.src].asInt32()));
  CONTINUE_IN(unary<opBitNot>);
}

HANDLER(Increment) {
  if (Value value = regs[op.src]; value.isInt32() && value.asInt32() != INT32_MAX) [[likely]]
    FINISH(Value::int32(value.asInt32() + 1));
  CONTINUE_IN(unary<opIncrement>);
}

HANDLER(Decrement) {
  if (Value value = regs[op.src]; value.isInt32() && value.asInt32() != INT32_MIN) [[likely]]
    FINISH(Value::int32(value.asInt32() - 1));
  CONTINUE_IN(unary<opDecrement>);
}

/// A conversion that leaves a value as it is if `isDone`.
#define KILN_CONVERSION(Name, isDone)                                                              \
  HANDLER(Name) {                                                                                  \
    if (Value value = regs[op.src]; isDone) [[likely]]                                             \
      FINISH(value);                                                                               \
    CONTINUE_IN(unary<op##Name>);                                                                  \
  }
KILN_CONVERSION(ToNumber, value.isNumber())
KILN_CONVERSION(ToNumeric, value.isNumber())
KILN_CONVERSION(ToString, value.isString())
KILN_CONVERSION(ToPropertyKey, value.isNumber() || value.isString())
KILN_CONVERSION(ToObject, value.isObject())

HANDLER(Not) {
  if (!regs[op.src].isBoolean())
    CONTINUE_IN(notAnyValue);
  FINISH(Value::boolean(regs[op.src].isFalse()));
}

HANDLER(TypeOf) { FINISH(opTypeOf(regs[op.src])); }
HANDLER(TypeOfIs) { FINISH_TEST(typeOf(regs[op.src]) == static_cast<TypeName>(op.type)); }
HANDLER(Concat) { FINISH(CHECK(opConcat(rt, regs + op.parts.first, op.parts.count))); }

} // namespace kiln::interpreter

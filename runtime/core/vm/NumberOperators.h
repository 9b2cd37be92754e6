//===- NumberOperators.h - The binary operators on two numbers ------------===//
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/core/value/NumberConversion.h"

namespace kiln {

/// Empty if the result of an arithmetic operator is not an int32, or is not cheap to tell.
template <Opcode Op> [[gnu::always_inline]] inline Value applyToInt32s(int32_t a, int32_t b) {
  int32_t result = 0;
  auto int32If = [&](bool fits) { return fits ? Value::int32(result) : Value::empty(); };
  switch (Op) {
  case Opcode::Add:
    return int32If(!__builtin_add_overflow(a, b, &result));
  case Opcode::Sub:
    return int32If(!__builtin_sub_overflow(a, b, &result));
  case Opcode::Mul:
    return int32If(!__builtin_mul_overflow(a, b, &result) && (result != 0 || (a | b) >= 0));
  case Opcode::Mod:
    return a >= 0 && b > 0 ? Value::int32(a % b) : Value::empty();
  case Opcode::BitAnd:
    return Value::int32(a & b);
  case Opcode::BitOr:
    return Value::int32(a | b);
  case Opcode::BitXor:
    return Value::int32(a ^ b);
  case Opcode::Shl:
    return Value::int32(a << (b & 31));
  case Opcode::Sar:
    return Value::int32(a >> (b & 31));
  case Opcode::Shr:
    return Value::integer(static_cast<uint32_t>(a) >> (b & 31));
  default:
    return Value::empty();
  }
}

template <Opcode Op> [[gnu::always_inline]] inline Value applyToNumbers(double a, double b) {
  switch (Op) {
  case Opcode::Add:
    return Value::fromDouble(a + b);
  case Opcode::Sub:
    return Value::fromDouble(a - b);
  case Opcode::Mul:
    return Value::fromDouble(a * b);
  case Opcode::Div:
    return Value::number(a / b);
  case Opcode::Mod:
    return Value::number(numberRemainder(a, b));
  case Opcode::Pow:
    return Value::number(numberPower(a, b));
  default:
    return applyToInt32s<Op>(doubleToInt32(a), doubleToInt32(b));
  }
}

} // namespace kiln

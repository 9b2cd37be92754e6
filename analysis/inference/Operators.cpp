//===- Operators.cpp - Operators on values of any type --------------------===//

#include "analysis/inference/Arithmetic.h"
#include "analysis/inference/Evaluator.h"

namespace kiln::inference {

Value Evaluator::toPrimitive(const Value &value) {
  if (!value.maybe(types::AnyObject))
    return value;
  Value result = value.primitives();
  if (value.isUnknown)
    heap.join(result, Value::of(types::Number | types::String));
  // Looking the methods up must leave no mark on this site.
  Site &current = site();
  bool foundNothing = current.foundNothing;
  for (ObjectId id : heap.objectsOf(value)) {
    Value object = Heap::valueOf(heap[id]);
    for (Key key : {keys::ToPrimitive, keys::ValueOf, keys::ToString}) {
      Value methods = heap.filtered(getProperty(object, key), [](const Object &method) {
        return method.kind == ObjectKind::Closure;
      });
      if (methods.objects != 0)
        heap.join(result, callImplicitly(methods, object, {Value::of(types::String)}).primitives());
    }
    // A date or a wrapper may give a number.
    heap.join(result, Value::of(heap[id].kind == ObjectKind::Other ? types::Number | types::String
                                                                   : types::String));
  }
  current.foundNothing = foundNothing;
  return result;
}

Value Evaluator::numberOf(const Value &value) { return toNumber(toPrimitive(value)); }

Value Evaluator::binaryOperator(Instruction instruction) {
  const auto &operands = instruction.as<insn::Add>();
  Opcode opcode = instruction.opcode();
  for (Reg reg : {operands.lhs, operands.rhs})
    if (const Value &value = registers[reg]; mixesFamilies(value.types) && !value.isUnknown)
      heap.note(Instability::Kind::PolymorphicOperator, Subject::Operator, instruction.info().name,
                {}, value.predictedTypes());

  Value lhs = toPrimitive(registers[operands.lhs]);
  Value rhs = toPrimitive(registers[operands.rhs]);
  Value result;
  if (opcode == Opcode::Add) {
    if (lhs.maybe(types::String) || rhs.maybe(types::String))
      result = Value::of(types::String);
    lhs = lhs.primitives(types::Primitive - types::String);
    rhs = rhs.primitives(types::Primitive - types::String);
  }
  if (solver.usesBigInts && lhs.maybe(types::BigInt) && rhs.maybe(types::BigInt))
    heap.join(result, Value::of(types::BigInt));

  lhs = toNumber(lhs);
  rhs = toNumber(rhs);
  // `table[i] | 0` is a way to read what may be missing.
  if (opcode == Opcode::BitOr && rhs.range == Range{0, 0} && lhs.types.empty())
    solver.expectMissing(registers[operands.lhs], false);
  Value number = opcode == Opcode::Mul && operands.lhs == operands.rhs
                     ? square(lhs)
                     : binaryArithmetic(opcode, lhs, rhs);
  Use use = step().use == Use::Result && variant.origin ? variant.origin->step.use : step().use;
  if (use == Use::Index && opcode == Opcode::Mul)
    number = asIndex(number);
  // In `half = size / 2; list[i + half]`, the division is meant to be exact.
  if (step().use == Use::Index && opcode == Opcode::Div && !step().mayBeRounded &&
      lhs.types == types::Int32 && rhs.types == types::Int32)
    number = rounded(number, Rounding::Down);
  if (opcode == Opcode::Mul && !number.maybe(types::Double) &&
      number.predictedTypes().maybe(types::Double))
    heap.note(Instability::Kind::IntegerOverflow, Subject::Operator, instruction.info().name,
              types::Integer, types::Number);
  heap.join(result, number);
  for (Reg reg : {operands.lhs, operands.rhs})
    result.isVague |= mixesFamilies(result.types) &&
                      (registers[reg].isVague || registers[reg].maybe(types::AnyObject));
  return result;
}

Value Evaluator::unaryOperator(Opcode opcode, const Value &operand) {
  Value primitive = toPrimitive(operand);
  Value result = opcode == Opcode::ToNumber ? parsedNumber(primitive)
                                            : unaryArithmetic(opcode, toNumber(primitive));
  if (solver.usesBigInts && opcode != Opcode::ToNumber)
    heap.join(result, primitive.primitives(types::BigInt));
  return result;
}

Value Evaluator::parsedNumber(const Value &primitive) {
  if (!primitive.maybe(types::String) || primitive.key != keys::CommandLine)
    return toNumber(primitive);
  Value size = Value::size();
  size.mayBeNaN = primitive.maybe(types::Undefined);
  return heap.joined(size, toNumber(primitive.primitives(types::Number)));
}

} // namespace kiln::inference

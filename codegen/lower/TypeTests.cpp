//===- TypeTests.cpp - Tests of type, truth and identity ------------------===//
//
// Each test gets the types that the value is known to be among, and spends no
// instruction on telling the others apart. All numbers count as one type.
//
//===----------------------------------------------------------------------===//

#include "codegen/lower/Lowering.h"

namespace kiln::ir {

Node *Lowering::isCell(Node *value, TypeSet known) {
  if (!known.maybe(types::Number))
    return invert(below(value, bits(kLowestCell)));
  if (known.maybe(types::Empty))
    return below(sub(value, bits(kLowestCell)), bits(Value::kDoubleOffset - kLowestCell));
  return equal(both(value, bits(Value::kNotCellMask)), integer(0));
}

Node *Lowering::testImmediate(Node *value, TypeSet tested, TypeSet known) {
  Node *matches = boolean(false);
  auto accept = [&](TypeSet type, uint64_t pattern, uint64_t ignored) {
    if ((tested & type) != type || !known.maybe(type))
      return;
    matches = either(matches, equal(both(value, bits(~ignored)), bits(pattern)));
    tested = tested - type;
  };
  accept(types::Nullish, Value::kNull, Value::kNull ^ Value::kUndefined);
  accept(types::Null, Value::kNull, 0);
  accept(types::Undefined, Value::kUndefined, 0);
  accept(types::Boolean, Value::kFalse, Value::kFalse ^ Value::kTrue);
  accept(types::Empty, Value::kEmpty, 0);
  return (tested & known).maybe(types::Number) ? either(matches, isNumber(value)) : matches;
}

Node *Lowering::testKind(Node *kind, TypeSet tested, TypeSet known) {
  Node *matches = boolean(false);
  auto isWanted = [&](size_t index) { return typeOfKind(static_cast<CellKind>(index)).is(tested); };
  auto isPossible = [&](size_t index) {
    return typeOfKind(static_cast<CellKind>(index)).is(known);
  };
  for (size_t first = 1; first < kCellKindCount; ++first) {
    if (!isWanted(first) || !isPossible(first))
      continue;
    size_t last = first;
    size_t end = first;
    for (; end < kCellKindCount && (isWanted(end) || !isPossible(end)); ++end)
      last = isWanted(end) && isPossible(end) ? end : last;
    Node *start = bits(first);
    matches = either(matches, end == kCellKindCount && first != last ? lessEqual(start, kind)
                              : first == last ? equal(kind, start)
                                              : below(sub(kind, start), bits(last - first + 1)));
    first = last;
  }
  return matches;
}

Node *Lowering::testType(Node *value, TypeSet tested, TypeSet known) {
  TypeSet cells = known & kCellTypes;
  TypeSet wantedCells = cells & tested;
  TypeSet others = known - kCellTypes;
  if (wantedCells.empty())
    return others.is(tested) ? invert(isCell(value, known)) : testImmediate(value, tested, known);
  if (others.empty())
    return wantedCells == cells ? boolean(true) : testKind(kindOf(value), tested, known);
  if (wantedCells == cells)
    return others.maybe(tested) ? invert(testImmediate(value, others - tested, known))
                                : isCell(value, known);

  Join matches(*this);
  matches.addIf(isCell(value, known), BranchHint::None,
                [&] { return testKind(kindOf(value), tested, known); });
  return matches.finish(others.is(tested) ? boolean(true) : testImmediate(value, tested, known));
}

Node *Lowering::lowerTruthy(const Node *node) {
  Node *value = node->inputs[0];
  TypeSet known = TypeSet::fromBits(node->aux) & origin(value)->types & types::Any;
  TypeSet predicted = node->testedTypes() & known;
  // The profile of such a mixture is a sample, and has likely missed some.
  if (predicted.maybe(types::Number) && predicted.maybe(kCellTypes))
    predicted |= known & (types::AnyObject | types::String | types::Number | types::Boolean);
  Join truth(*this);
  auto tryTypes = [&](TypeSet type, auto &&compute) {
    if (!predicted.maybe(type))
      return;
    predicted = predicted - type;
    truth.addIf(testType(value, type, known),
                predicted.empty() ? BranchHint::Likely : BranchHint::None, compute);
    known = known - type;
  };
  tryTypes(types::Boolean, [&] { return equal(value, bits(Value::kTrue)); });
  tryTypes(types::Nullish, [&] { return boolean(false); });
  if (predicted.maybe(types::Number))
    truth.addIf(isInt32(value), BranchHint::Likely, [&] { return isNonZero(int32Of(value)); });
  if (predicted.maybe(types::Number - types::Int32))
    truth.addIf(isDouble(value), BranchHint::Likely,
                [&] { return less(real(0), floatUnary(FloatOperation::Abs, doubleOf(value))); });
  predicted = predicted - types::Number;
  tryTypes(types::AnyObject, [&] { return boolean(true); });
  tryTypes(types::String, [&] { return isNonZero(loadLength(*this, value, types::String)); });
  return truth.finish(isNonZero(callHelper(Helper::ToBoolean, {value})));
}

Node *Lowering::lowerStrictEqual(const Node *node) {
  Node *a = node->inputs[0];
  Node *b = node->inputs[1];
  TypeSet aTypes = origin(a)->types & types::Any;
  TypeSet bTypes = origin(b)->types & types::Any;
  Join result(*this);
  if (aTypes.maybe(types::Number) && bTypes.maybe(types::Number)) {
    if (node->testedTypes().maybe(types::Number))
      result.addIf(isInt32(both(a, b)), BranchHint::None,
                   [&] { return equal(sub(a, b), integer(0)); });
    result.addIf(both(isNumber(a), isNumber(b)), BranchHint::Unlikely,
                 [&] { return isNonZero(callHelper(Helper::StrictEqual, {a, b})); });
  }
  result.addIf(equal(sub(a, b), integer(0)), boolean(true));

  // What is left can only be equal as two strings or two BigInts.
  TypeSet byContent = (types::String | types::BigInt) & bTypes;
  result.addIf(invert(testType(a, byContent, aTypes)), boolean(false),
               node->testedTypes().maybe(byContent) ? BranchHint::None : BranchHint::Likely);
  if (node->testedTypes().maybe(types::String))
    result.addIf(
        both(testType(a, types::String, aTypes & byContent), testType(b, types::String, bTypes)),
        BranchHint::Likely, [&] {
          auto flagsOf = [&](Node *string) {
            return load(Width::U8, heapId(heaps::Header), string, String::kFlagsOffset);
          };
          Node *areAtoms = isNonZero(both(both(flagsOf(a), flagsOf(b)), integer(String::kAtom)));
          Node *sameLength =
              equal(loadLength(*this, a, types::String), loadLength(*this, b, types::String));
          result.addIf(either(areAtoms, invert(sameLength)), boolean(false));
          return isNonZero(callHelper(Helper::StrictEqual, {a, b}));
        });
  return result.finish(isNonZero(callHelper(Helper::StrictEqual, {a, b})));
}

Node *Lowering::lowerTypeTest(Node *node) {
  Node *first = node->inputs.empty() ? nullptr : node->inputs[0];
  switch (node->op) {
  case Op::HasType:
    if (node->has(traits::Probe)) {
      Node *kind = kindOf(first);
      kind->traits |= traits::Probe;
      return testKind(kind, node->testedTypes(), TypeSet::fromBits(node->aux) & kCellTypes);
    }
    return testType(first, node->testedTypes(),
                    TypeSet::fromBits(node->aux) & origin(first)->types);
  case Op::Truthy:
    return lowerTruthy(node);
  case Op::StrictEqual:
    return lowerStrictEqual(node);
  default:
    return nullptr;
  }
}

} // namespace kiln::ir

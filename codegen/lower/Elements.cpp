//===- Elements.cpp - Arrays and the characters of strings ----------------===//

#include "codegen/lower/Lowering.h"

namespace kiln::ir {
namespace {

/// Of an empty literal, which is about to be filled.
constexpr size_t kInitialCapacity = 4;

constexpr int64_t kindNumber(CellKind kind) { return static_cast<int64_t>(kind); }

} // namespace

Node *Lowering::lowerAllocateArray(const Node *node) {
  std::span<Node *const> elements = std::span(node->inputs).subspan(1);
  auto allAre = [&](auto &&test) {
    return std::ranges::all_of(elements, [&](const Node *value) { return test(origin(value)); });
  };
  CellKind kind = allAre(isTaggedInt32)    ? CellKind::ArrayInt32
                  : allAre(isTaggedDouble) ? CellKind::ArrayDouble
                                           : CellKind::ArrayAny;
  if (!allAre([](const Node *value) { return !value->isConstant(Value::kEmpty); }))
    kind = holeyKindOf(kind);

  size_t capacity = elements.empty() ? kInitialCapacity : elements.size();
  Node *array = allocateBytes(sizeof(Array) + capacity * sizeof(Value));
  auto initialize = [&](int64_t offset, Node *word) {
    store(Width::Word, kAnyHeap, array, offset, word);
  };
  initialize(0, bits(Array::headerFor(kind)));
  initialize(offsetof(Array, storage), integer(0));
  initialize(offsets::kArrayElements, add(array, integer(sizeof(Array))));
  static_assert(offsets::kArrayCapacity == offsets::kArrayLength + sizeof(uint32_t));
  initialize(offsets::kArrayLength, bits(capacity << 32 | elements.size()));
  for (size_t i = 0; i < elements.size(); ++i)
    initialize(sizeof(Array) + offsets::word(i), elements[i]);
  return array;
}

Node *Lowering::lowerGetElement(const Node *node) {
  Node *array = node->inputs[0];
  Node *index = node->inputs[1];
  TypeSet type(static_cast<ValueType>(node->aux));
  Join result(*this);
  Node *isOutside = invert(below(index, node->inputs[2]));
  if (type != types::Array) {
    result.addIf(isOutside, undefined(), BranchHint::Unlikely);
    Node *number =
        load(elementWidth(type), heapId(heaps::TypedElements), node->inputs[3], 0, index);
    if (number->rep == Rep::Float)
      return result.finish(
          tagDouble(select(equal(number, number), number, real(Value::nan().asDouble()))));
    return result.finish(type == types::Uint32Array ? tagInteger(number) : tagInt32(number));
  }

  Join missing(*this);
  missing.addIf(isOutside, nothing(), BranchHint::Unlikely);
  Node *element = load(Width::Value, heapId(heaps::Elements), node->inputs[3], 0, index);
  missing.addIf(equal(element, integer(0)), nothing(), BranchHint::Unlikely);
  result.add(element);
  missing.finish();
  if (node->predicted.maybe(types::Undefined))
    result.addIf(both(both(protectorHolds(*this, offsetof(Protectors, arraysInheritNoElements)),
                           below(index, integer(INT32_MAX))),
                      equal(shapeOfHeader(*this, loadHeader(*this, array)), integer(kArrayShape))),
                 undefined(), BranchHint::Likely);
  Node *inherited = callHelper(Helper::GetMissingElement, {array, index});
  guard(isNonZero(inherited), node->reason);
  return result.finish(inherited);
}

Node *Lowering::isDenseKind(Node *kind) {
  constexpr int64_t kFirst = kindNumber(CellKind::ArrayInt32);
  return below(sub(kind, integer(kFirst)), integer(kindNumber(CellKind::ArraySlow) - kFirst));
}

Node *Lowering::lowerKeyedGet(const Node *node) {
  Node *array = node->inputs[0];
  Node *key = node->inputs[1];
  Join misses(*this);
  Join result(*this);
  auto missUnless = [&](Node *condition) { misses.addIf(invert(condition), nothing()); };
  missUnless(testType(array, kCellTypes, types::Any));
  missUnless(isInt32(key));
  missUnless(isDenseKind(kindOf(array)));
  missUnless(below(int32Of(key), loadLength(*this, array, types::Array)));
  Node *element = loadElement(*this, array, types::Array, int32Of(key));
  missUnless(isNonZero(element));
  result.add(element);
  misses.finish();
  return result.finish(callHelper(static_cast<Helper>(node->aux), node->inputs));
}

/// Gives the value as the array encodes it. Adds to `slow` if the array's kind must widen first.
Node *Lowering::admitElement(Join &slow, Node *array, Node *value) {
  const Node *source = origin(value);
  Node *kind = kindOf(array);
  Node *holdsAnything = lessEqual(integer(kindNumber(CellKind::ArrayAny)), kind);
  Node *holdsIntegers = less(kind, integer(kindNumber(CellKind::ArrayDouble)));
  // A Float may be whole, and then leaves an array of integers as it is.
  auto admitDouble = [&] {
    Join admitted(*this);
    admitted.addIf(holdsIntegers, BranchHint::Unlikely, [&] {
      Node *whole = int32Of(emit(Op::FloatToInt, {doubleOf(value)}));
      slow.addIf(invert(equal(sub(tagDouble(emit(Op::IntToFloat, {whole})), value), integer(0))),
                 nothing());
      return tagInt32(whole);
    });
    return admitted.finish(value);
  };
  if (isTaggedDouble(source))
    return admitDouble();
  // Elements are boxed, so holding anything takes only another header.
  auto widen = [&] {
    Node *header = loadHeader(*this, array);
    store(Width::Word, heapId(heaps::Header), array, 0,
          either(both(header, bits(~uint64_t{UINT8_MAX - 1})),
                 integer(kindNumber(CellKind::ArrayAny))));
  };
  if (!source->types.maybe(types::Number)) {
    when(invert(holdsAnything), BranchHint::Unlikely, widen);
    return value;
  }

  constexpr int64_t kDoubleBit =
      kindNumber(CellKind::ArrayDouble) ^ kindNumber(CellKind::ArrayInt32);
  static_assert((kindNumber(CellKind::ArrayAnyHoley) & kDoubleBit) == 0);
  auto holdsDoubles = [&] { return isNonZero(both(kindOf(array), integer(kDoubleBit))); };
  Join encoded(*this);
  // The top bit of a hash must not decide a branch.
  if (source->is(Op::BoxInt) && !isTaggedInt32(source) && source->input(1)->isConstant(0))
    encoded.addIf(holdsDoubles(), BranchHint::None,
                  [&] { return tagDouble(emit(Op::IntToFloat, {source->input(0)})); });
  if (!isTaggedInt32(source)) {
    bool expectsNumber = source->predicted.maybe(types::Number);
    if (!source->predicted.is(types::Number))
      encoded.addIf(holdsAnything, value, expectsNumber ? BranchHint::None : BranchHint::Likely);
    encoded.addIf(invert(isInt32(value)),
                  source->predicted.maybe(types::Double) ? BranchHint::None : BranchHint::Unlikely,
                  [&] {
                    encoded.addIf(invert(isNumber(value)), BranchHint::Unlikely, [&] {
                      widen();
                      return value;
                    });
                    return admitDouble();
                  });
  }
  encoded.addIf(holdsDoubles(), BranchHint::Unlikely,
                [&] { return tagDouble(emit(Op::IntToFloat, {int32Of(value)})); });
  return encoded.finish(value);
}

void Lowering::lowerSetElement(const Node *node) {
  Node *array = node->inputs[0];
  Node *index = node->inputs[1];
  Node *value = node->inputs[2];
  auto position = static_cast<ElementPosition>(node->imm);
  Join slow(*this);
  Join done(*this);
  if (node->aux == kOverwritesNoObject)
    when(lessEqual(integer(kindNumber(CellKind::ArrayAny)), kindOf(array)), BranchHint::Unlikely,
         [&] {
           Node *old = loadElement(*this, array, types::Array, index);
           guard(invert(testType(old, types::AnyObject, types::All)), ExitReason::WrongType);
         });
  Node *encoded = admitElement(slow, array, value);
  if (position != ElementPosition::InBounds) {
    Node *length = loadLength(*this, array, types::Array);
    when(position == ElementPosition::AtEnd ? boolean(true) : invert(below(index, length)),
         BranchHint::None, [&] {
           Node *capacity =
               load(Width::Length32, heapId(heaps::Storage), array, offsets::kArrayCapacity);
           slow.addIf(invert(both(equal(index, length), less(length, capacity))), nothing(),
                      BranchHint::Unlikely);
           store(Width::Length32, heapId(heaps::Length), array, offsets::kArrayLength,
                 add(length, integer(1)));
         });
  }
  Node *elements =
      node->inputs.size() > 3 ? node->inputs[3] : loadElementPointer(*this, array, types::Array);
  store(Width::Value, heapId(heaps::Elements), elements, 0, encoded, index);
  writeBarrier(array, value, elements, 0, index);
  done.add(nothing());
  if (slow.finish() != nullptr)
    guard(isNonZero(callHelper(Helper::SetElementSlow, {array, index, value})), node->reason);
  done.finish(nothing());
}

Node *Lowering::lowerPopElement(const Node *node) {
  Node *array = node->inputs[0];
  Node *length = loadLength(*this, array, types::Array);
  Join result(*this);
  result.addIf(equal(length, integer(0)), undefined(), BranchHint::Unlikely);
  Node *last = sub(length, integer(1));
  Node *element = loadElement(*this, array, types::Array, last);
  store(Width::Length32, heapId(heaps::Length), array, offsets::kArrayLength, last);
  return result.finish(select(equal(element, integer(0)), undefined(), element));
}

Node *Lowering::lowerStringChars(Node *string) {
  Node *chars = load(Width::Word, heapId(heaps::Bookkeeping), string, offsetof(String, chars));
  Join flat(*this);
  flat.addIf(equal(chars, integer(0)), BranchHint::Unlikely,
             [&] { return callHelper(Helper::Flatten, {string}); });
  return flat.finish(chars);
}

Node *Lowering::charCode(Node *isTwoByte, Node *chars, Node *index) {
  Join code(*this);
  code.addIf(isTwoByte, BranchHint::Unlikely,
             [&] { return load(Width::U16, kAnyHeap, chars, 0, index); });
  return code.finish(load(Width::U8, kAnyHeap, chars, 0, index));
}

Node *Lowering::lowerCharCodeIfAny(const Node *node) {
  Node *string = node->inputs[0];
  Node *index = node->inputs[3];
  Join code(*this);
  code.addIf(invert(below(index, loadLength(*this, string, types::String))), BranchHint::Unlikely,
             [&] {
               guard(equal(callHelper(Helper::GetMissingElement, {string, index}),
                           bits(Value::kUndefined)),
                     node->reason);
               return integer(-1);
             });
  return code.finish(charCode(node->inputs[1], node->inputs[2], index));
}

Node *Lowering::lowerCharString(Node *code) {
  Join string(*this);
  string.addIf(invert(below(code, integer(std::size(kCharacterStrings)))), BranchHint::Unlikely,
               [&] { return callHelper(Helper::WideCharString, {code}); });
  return string.finish(load(Width::Value, kAnyHeap,
                            runtimeAddress(*this, offsetof(Runtime, characterStrings)), 0, code));
}

Node *Lowering::lowerElementOp(Node *node) {
  Node *first = node->inputs.empty() ? nullptr : node->inputs[0];
  switch (node->op) {
  case Op::AllocateArray:
    return lowerAllocateArray(node);
  case Op::GetElement:
    return lowerGetElement(node);
  case Op::SetElement:
    lowerSetElement(node);
    return nothing();
  case Op::PopElement:
    return lowerPopElement(node);
  case Op::SetTypedElement:
    when(node->inputs[3], BranchHint::Likely, [&] {
      store(node->width(), heapId(heaps::TypedElements), first, 0, node->inputs[2],
            node->inputs[1]);
    });
    return nothing();
  case Op::StringChars:
    return lowerStringChars(first);
  case Op::CharCode:
    return charCode(first, node->inputs[1], node->inputs[2]);
  case Op::CharCodeIfAny:
    return lowerCharCodeIfAny(node);
  case Op::CharString:
    return lowerCharString(first);
  default:
    return nullptr;
  }
}

} // namespace kiln::ir

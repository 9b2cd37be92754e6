//===- StringMethods.cpp - Cutting and searching strings ------------------===//
//
// The positions are worked out in place, where constants and known ranges fold most of it away.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {

/// Whether the receiver and the first `stringCount` arguments are predicted to be strings, and the
/// others integers. If so, the strings are guarded.
bool GraphBuilder::guardStringsThenIntegers(const CallOperands &call, size_t stringCount) {
  if (facts == nullptr || call.arguments.empty() || call.arguments.size() > 2 ||
      predictedOperand(call.receiver) - types::Nullish != types::String)
    return false;
  for (size_t i = 0; i < call.arguments.size(); ++i)
    if (TypeSet predicted = predictedOperand(call.arguments[i]);
        call.arguments[i]->is(Op::VirtualObject) || predicted.empty() ||
        !predicted.is(i < stringCount ? types::String : kIntegerLike))
      return false;
  guardType(call.receiver, types::String);
  for (size_t i = 0; i < stringCount; ++i)
    guardType(call.arguments[i], types::String);
  return true;
}

/// The position, or -1. Null unless it looks for one character in a short literal.
Node *GraphBuilder::findInLiteral(const Node *text, const Node *wanted) {
  constexpr size_t kMaxLength = 16;
  auto literal = literalStrings.find(text);
  if (literal == literalStrings.end() || !wanted->is(Op::CharString))
    return nullptr;
  Image image = compilation.images[literal->second.unit];
  const StringRecord &record = image.string(literal->second.string);
  if (record.isTwoByte || record.length > kMaxLength)
    return nullptr;
  Node *index = integer(-1);
  for (int64_t i = record.length; i-- > 0;)
    index = select(equal(wanted->inputs[0], integer(static_cast<uint8_t>(image.latin1(record)[i]))),
                   integer(i), index);
  return index;
}

Node *GraphBuilder::inlineStringRange(const CallOperands &call, std::string_view name) {
  bool searches = name == "indexOf" || name == "includes";
  if ((!searches && name != "slice" && name != "substring") ||
      !guardStringsThenIntegers(call, searches ? 1 : 0))
    return nullptr;
  Node *length = loadLength(*this, call.receiver, types::String);
  auto least = [&](Node *a, Node *b) { return select(less(a, b), a, b); };
  auto greatest = [&](Node *a, Node *b) { return select(less(a, b), b, a); };
  auto position = [&](size_t argument, Node *ifAbsent) {
    if (argument >= call.arguments.size())
      return ifAbsent;
    Node *index = toIndex(call.arguments[argument], predictedOperand(call.arguments[argument]));
    return select(less(index, integer(0)),
                  name == "slice" ? greatest(add(index, length), integer(0)) : integer(0),
                  least(index, length));
  };
  if (searches) {
    Node *index =
        call.arguments.size() == 1 ? findInLiteral(call.receiver, call.arguments[0]) : nullptr;
    if (index == nullptr)
      index = callHelper(Helper::FindString,
                         {call.receiver, call.arguments[0], position(1, integer(0))});
    if (block == nullptr)
      return nullptr;
    return name == "includes" ? boxBool(lessEqual(integer(0), index))
                              : fromWord32(emit(Op::ToWord32, {index}));
  }
  Node *start = position(0, integer(0));
  Node *end = position(1, length);
  return callHelper(
      Helper::Substring,
      {call.receiver, name == "slice" ? start : least(start, end), greatest(start, end)},
      types::String);
}

} // namespace kiln::ir

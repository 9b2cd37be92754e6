//===- Constants.cpp - Literals, and the values of the tables -------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {

Node *GraphBuilder::translate(const insn::LoadUndefined &) { return undefined(); }
Node *GraphBuilder::translate(const insn::LoadNull &) { return tagged(Value::null()); }
Node *GraphBuilder::translate(const insn::LoadEmpty &) { return empty(); }

Node *GraphBuilder::translate(const insn::LoadBool &instruction) {
  return tagged(Value::boolean(instruction.value != 0));
}

Node *GraphBuilder::translate(const insn::LoadInt &instruction) {
  return tagged(Value::int32(instruction.value));
}

Node *GraphBuilder::translate(const insn::LoadNumber &instruction) {
  return tagged(Value::number(instruction.value));
}

Node *GraphBuilder::translate(const insn::LoadBigInt &instruction) {
  // Only a literal of many megabytes can be too large, and throw.
  constexpr uint32_t kMaxDigits = 1 << 20;
  uint32_t digits = instruction.digits;
  return frame->image.string(digits).length > kMaxDigits
             ? execute(current())
             : staticValue(tables.bigIntValue({frame->function.unit, digits}), types::BigInt);
}

Node *GraphBuilder::staticValue(uint32_t slot, TypeSet known) {
  Node *value = graph.floating(Op::StaticValue, Rep::Tagged, slot);
  value->types = value->predicted = known;
  return value;
}

Node *GraphBuilder::keyOf(uint32_t string) {
  return staticValue(tables.stringValue({frame->function.unit, string}),
                     frame->image.string(string).isPrivateName ? types::Symbol : types::String);
}

Node *GraphBuilder::translate(const insn::LoadString &instruction) {
  uint32_t string = instruction.value;
  const StringRecord &record = frame->image.string(string);
  if (record.length != 1 || record.isTwoByte || record.isPrivateName)
    return nameValue(string);
  // In this form, comparing it with a character of a string compares two integers.
  return emit(Op::CharString, {integer(static_cast<uint8_t>(frame->image.latin1(record)[0]))});
}

Node *GraphBuilder::codeAddress(FunctionRef function) {
  return addressOf(*this, {CodeSymbol::Kind::Codes, function.unit},
                   static_cast<int64_t>(function.index * sizeof(Code)));
}

} // namespace kiln::ir

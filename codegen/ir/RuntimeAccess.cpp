//===- RuntimeAccess.cpp - Nodes that read the runtime's data -------------===//

#include "codegen/ir/RuntimeAccess.h"

namespace kiln::ir {

Node *addressOf(Emitter &emitter, CodeSymbol symbol, int64_t offset) {
  return emitter.graph.floating(Op::Address, Rep::Int, offset, symbol.encode());
}

Node *makeHelperCall(Emitter &emitter, Helper helper, const std::vector<Node *> &inputs) {
  const HelperInfo &info = helperInfo(helper);
  Node *call = emitter.make(Op::CallHelper, inputs, 0, static_cast<uint32_t>(helper));
  call->rep = info.result;
  call->traits = info.traits | traits::High;
  call->reads = info.reads;
  call->writes = info.writes;
  return call;
}

Node *protectorHolds(Emitter &emitter, size_t offset) {
  Node *flag = emitter.load(Width::U8, heapId(heaps::Bindings),
                            runtimeAddress(emitter, offsetof(Runtime, protectors) + offset), 0);
  return emitter.invert(emitter.equal(flag, emitter.integer(0)));
}

CellKind kindOfType(TypeSet type) {
  size_t kind = 1;
  while (typeOfKind(static_cast<CellKind>(kind)) != type)
    ++kind;
  return static_cast<CellKind>(kind);
}

bool isTaggedInt32(const Node *value) {
  if (value->isConstant())
    return Value::fromBits(value->imm).isInt32();
  return value->is(Op::BoxInt) && value->inputs[1]->isConstant(0) &&
         (value->imm == 1 || value->inputs[0]->is(Op::SignExtend));
}

bool isTaggedDouble(const Node *value) {
  return value->isConstant() ? Value::fromBits(value->imm).isDouble() : value->is(Op::BoxFloat);
}

Node *loadLength(Emitter &emitter, Node *object, TypeSet type) {
  if (type == types::Array)
    return emitter.load(Width::Length32, heapId(heaps::Length), object, offsets::kArrayLength);
  if (type == types::String)
    return emitter.load(Width::Length32, kAnyHeap, object, offsetof(String, length));
  return emitter.load(Width::Length64, heapId(heaps::Rare), object, offsetof(TypedArray, length));
}

Node *loadElementPointer(Emitter &emitter, Node *array, TypeSet type) {
  if (type == types::Array)
    return emitter.load(Width::Word, heapId(heaps::Storage), array, offsets::kArrayElements);
  return emitter.load(Width::Word, heapId(heaps::Rare), array, offsetof(TypedArray, data));
}

Width elementWidth(TypeSet type) {
  using enum Width;
  static constexpr Width kWidths[] = {I8, U8, U8, I16, U16, I32, U32, F32, F64};
  return type == types::Array ? Value : kWidths[static_cast<int>(type.first()) - kFirstTypedType];
}

Node *loadElementAt(Emitter &emitter, Node *elements, TypeSet type, Node *index) {
  HeapId heap = heapId(type == types::Array ? heaps::Elements : heaps::TypedElements);
  Node *element = emitter.load(elementWidth(type), heap, elements, 0, index);
  if (element->rep == Rep::Tagged)
    return element;
  return element->rep == Rep::Float ? emitter.emit(Op::BoxFloat, {element})
                                    : emitter.boxInt(element);
}

} // namespace kiln::ir

//===- DataViews.cpp - The getters and setters of DataView, in place ------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/builtins/binary/Binary.h"

namespace kiln::ir {
namespace {

std::optional<Width> widthOfAccessor(std::string_view name) {
  static constexpr std::pair<std::string_view, Width> kWidths[] = {
      {"Int8", Width::I8},     {"Uint8", Width::U8},   {"Int16", Width::I16},
      {"Uint16", Width::U16},  {"Int32", Width::I32},  {"Uint32", Width::U32},
      {"Float32", Width::F32}, {"Float64", Width::F64}};
  for (auto [type, width] : kWidths)
    if (name.substr(std::min<size_t>(name.size(), 3)) == type)
      return width;
  return std::nullopt;
}

/// Reverses the low bytes of `number`, and extends the result as a load of `width` would.
Node *swapBytes(Emitter &emitter, Node *number, Width width) {
  return emitter.emit(
      rangeOf(width).min < 0 ? Op::Sar : Op::Shr,
      {emitter.emit(Op::ByteSwap, {number}), emitter.integer(64 - 8 * byteSize(width))});
}

} // namespace

/// Exits unless the `size` bytes at `index` are within the view.
Node *GraphBuilder::addressInDataView(Node *view, Node *index, uint32_t size) {
  guard(hasType(view, kCellTypes), ExitReason::WrongType);
  guard(equal(both(loadHeader(*this, view), integer(UINT8_MAX)),
              integer(static_cast<int64_t>(CellKind::DataView))),
        ExitReason::WrongType);
  HeapId heap = heapId(heaps::Rare);
  Node *buffer = load(Width::Word, kAnyHeap, view, offsetof(DataView, buffer));
  Node *start = load(Width::Length64, kAnyHeap, view, offsetof(DataView, byteOffset));
  Node *declared = load(Width::Word, kAnyHeap, view, offsetof(DataView, declaredLength));
  Node *available =
      sub(load(Width::Length64, heap, buffer, offsetof(ArrayBuffer, byteLength)), start);
  Node *length = select(equal(declared, integer(static_cast<int64_t>(TypedArray::kTracksLength))),
                        available, declared);
  guard(lessEqual(length, available), ExitReason::OutOfBounds);
  guard(lessEqual(integer(0), index), ExitReason::OutOfBounds);
  guard(lessEqual(add(index, integer(size)), length), ExitReason::OutOfBounds);
  return add(add(load(Width::Word, heap, buffer, offsetof(ArrayBuffer, data)), start), index);
}

Node *GraphBuilder::inlineDataViewMethod(const CallOperands &call, const BuiltinInfo &info) {
  std::optional<Width> width = widthOfAccessor(info.name);
  bool stores = info.name.starts_with("set");
  size_t operandCount = stores ? 2 : 1;
  const std::vector<Node *> &arguments = call.arguments;
  if (!width || arguments.size() < operandCount ||
      !predictedOperand(arguments[0]).is(kIntegerLike) ||
      (stores && !predictedOperand(arguments[1]).is(types::Number)))
    return nullptr;
  Node *order = arguments.size() > operandCount ? arguments[operandCount] : undefined();
  Node *isLittleEndian = emit(Op::Truthy, {order}, types::Boolean.bits(), types::All.bits());
  bool isFloat = repOf(*width) == Rep::Float;
  if (isFloat && !isLittleEndian->isConstant(1))
    return nullptr;

  auto inOrder = [&](Node *number) {
    return isFloat ? number : select(isLittleEndian, number, swapBytes(*this, number, *width));
  };
  Node *address = addressInDataView(
      call.receiver, toIndex(arguments[0], predictedOperand(arguments[0])), byteSize(*width));
  HeapId heap = heapId(heaps::TypedElements);
  if (!stores) {
    Node *number = inOrder(load(*width, heap, address, 0));
    return isFloat ? emit(Op::BoxFloat, {number}) : boxInt(number);
  }
  TypeSet predicted = predictedOperand(arguments[1]);
  Node *number = isFloat ? toFloat(arguments[1], predicted)
                         : emit(Op::SignExtend, {toWord32(arguments[1], predicted)});
  emit(Op::SetTypedElement, {address, integer(0), inOrder(number), boolean(true)}, 0,
       static_cast<uint32_t>(*width));
  return undefined();
}

} // namespace kiln::ir

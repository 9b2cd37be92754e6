//===- ByteAccess.cpp - Numbers in a DataView or a Buffer, in place -------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/builtins/binary/Binary.h"

namespace kiln::ir {
namespace {

/// `type` is spelled as DataView or Buffer does.
std::optional<Width> widthOfAccessor(std::string_view type) {
  static constexpr std::pair<std::string_view, Width> kWidths[] = {
      {"Int8", Width::I8},     {"Uint8", Width::U8},   {"UInt8", Width::U8},
      {"Int16", Width::I16},   {"Uint16", Width::U16}, {"UInt16", Width::U16},
      {"Int32", Width::I32},   {"Uint32", Width::U32}, {"UInt32", Width::U32},
      {"Float32", Width::F32}, {"Float", Width::F32},  {"Float64", Width::F64},
      {"Double", Width::F64}};
  for (auto [name, width] : kWidths)
    if (name == type)
      return width;
  return std::nullopt;
}

/// Reverses the low bytes of `number`, and extends the result as a load of `width` would.
Node *swapBytes(Emitter &emitter, Node *number, Width width) {
  return emitter.emit(
      rangeOf(width).min < 0 ? Op::Sar : Op::Shr,
      {emitter.emit(Op::ByteSwap, {number}), emitter.integer(64 - 8 * byteSize(width))});
}

void storeBytes(Emitter &emitter, Width width, Node *address, Node *number) {
  emitter.emit(Op::SetTypedElement, {address, emitter.integer(0), number, emitter.boolean(true)}, 0,
               static_cast<uint32_t>(width));
}

Node *loadBytes(Emitter &emitter, Width width, Node *address) {
  return emitter.load(width, heapId(heaps::TypedElements), address, 0);
}

/// Through memory: no op converts single precision, and only a NaN that is loaded gets purified.
Node *reinterpret(Emitter &emitter, Node *number, Width from, Width to) {
  Node *word = emitter.emit(Op::Scratch, {}, 1);
  storeBytes(emitter, from, word, number);
  return loadBytes(emitter, to, word);
}

Width integerWidthOf(Width width) {
  return width == Width::F64 ? Width::Word : width == Width::F32 ? Width::U32 : width;
}

Node *inByteOrder(Emitter &emitter, Node *bits, Width width, Node *isLittleEndian) {
  return emitter.select(isLittleEndian, bits,
                        width == Width::Word ? emitter.emit(Op::ByteSwap, {bits})
                                             : swapBytes(emitter, bits, width));
}

/// Gives it boxed.
Node *readNumber(Emitter &emitter, Node *address, Width width, Node *isLittleEndian) {
  Width raw = integerWidthOf(width);
  if (raw != width && isLittleEndian->isConstant(1))
    return emitter.emit(Op::BoxFloat, {loadBytes(emitter, width, address)});
  Node *bits = inByteOrder(emitter, loadBytes(emitter, raw, address), raw, isLittleEndian);
  return raw == width ? emitter.boxInt(bits)
                      : emitter.emit(Op::BoxFloat, {reinterpret(emitter, bits, raw, width)});
}

/// `number` is an Int or a Float, as `width` asks.
void writeNumber(Emitter &emitter, Node *address, Width width, Node *isLittleEndian, Node *number) {
  if (isLittleEndian->isConstant(1)) {
    storeBytes(emitter, width, address, number);
    return;
  }
  Width raw = integerWidthOf(width);
  Node *bits = raw == width          ? number
               : width == Width::F64 ? emitter.emit(Op::FloatBits, {number})
                                     : reinterpret(emitter, number, width, raw);
  storeBytes(emitter, raw, address, inByteOrder(emitter, bits, raw, isLittleEndian));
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
  std::optional<Width> width = widthOfAccessor(info.name.substr(std::size("get") - 1));
  bool stores = info.name.starts_with("set");
  size_t operandCount = stores ? 2 : 1;
  const std::vector<Node *> &arguments = call.arguments;
  if (!width || arguments.size() < operandCount ||
      !predictedOperand(arguments[0]).is(kIntegerLike) ||
      (stores && !predictedOperand(arguments[1]).is(types::Number)))
    return nullptr;
  Node *order = arguments.size() > operandCount ? arguments[operandCount] : undefined();
  Node *isLittleEndian = emit(Op::Truthy, {order}, types::Boolean.bits(), types::All.bits());
  Node *address = addressInDataView(
      call.receiver, toIndex(arguments[0], predictedOperand(arguments[0])), byteSize(*width));
  if (!stores)
    return readNumber(*this, address, *width, isLittleEndian);
  TypeSet predicted = predictedOperand(arguments[1]);
  writeNumber(*this, address, *width, isLittleEndian,
              repOf(*width) == Rep::Float
                  ? toFloat(arguments[1], predicted)
                  : emit(Op::SignExtend, {toWord32(arguments[1], predicted)}));
  return undefined();
}

Node *GraphBuilder::inlineBufferMethod(const CallOperands &call, const BuiltinInfo &info) {
  bool stores = info.name.starts_with("write");
  std::string_view type = info.name.substr(info.name.find_first_of("IUFDB"));
  Node *isLittleEndian = boolean(!type.ends_with("BE"));
  std::optional<Width> width =
      widthOfAccessor(type.ends_with('E') ? type.substr(0, type.size() - 2) : type);
  size_t position = stores ? 1 : 0;
  if (!width || call.arguments.size() < position)
    return nullptr;
  bool isFloat = repOf(*width) == Rep::Float;
  Node *offset =
      call.arguments.size() > position ? call.arguments[position] : tagged(Value::int32(0));
  if (!predictedOperand(call.receiver).is(types::Uint8Array | types::Nullish) ||
      !predictedOperand(offset).is(kIntegerLike) ||
      (stores && !predictedOperand(call.arguments[0]).is(isFloat ? types::Number : kIntegerLike)))
    return nullptr;

  guardType(call.receiver, types::Uint8Array);
  Node *index = toIndex(offset, predictedOperand(offset));
  Node *end = add(index, integer(byteSize(*width)));
  guard(lessEqual(integer(0), index), ExitReason::OutOfBounds);
  guard(lessEqual(end, lengthOf(call.receiver, types::Uint8Array)), ExitReason::OutOfBounds);
  Node *address = add(elementsOf(call.receiver, types::Uint8Array), index);
  if (!stores)
    return readNumber(*this, address, *width, isLittleEndian);
  Node *value = call.arguments[0];
  Node *number =
      isFloat ? toFloat(value, predictedOperand(value)) : toIndex(value, predictedOperand(value));
  if (!isFloat) {
    guard(lessEqual(integer(rangeOf(*width).min), number), ExitReason::Overflow);
    guard(lessEqual(number, integer(rangeOf(*width).max)), ExitReason::Overflow);
  }
  writeNumber(*this, address, *width, isLittleEndian, number);
  return boxInt(end);
}

} // namespace kiln::ir

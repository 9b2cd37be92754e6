//===- Literals.cpp - Object and array literals ---------------------------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {

Node *GraphBuilder::literalHeader(const PredictedLayout &layout) {
  LayoutIndex index = tables.layoutIndex(layout);
  auto layoutWord = static_cast<uint32_t>(Cell::makeHeader(CellKind::Object, index));
  return graph.floating(Op::StaticHeader, Rep::Int, tables.literalHeaderCell(index), layoutWord);
}

Node *GraphBuilder::translate(const insn::NewObject &instruction) {
  if (facts == nullptr || facts->layout == kNone)
    return execute(current());
  PredictedLayout layout = compilation.facts.layouts[facts->layout];
  layout = {.inlineCapacity = layout.inlineCapacity, .liveIndex = layout.liveIndex};
  for (uint32_t key : frame->image.list(instruction.keys))
    layout.keys.push_back({frame->function.unit, key});
  if (layout.inlineCapacity > kMaxInlineCapacity || layout.keys.size() > layout.inlineCapacity)
    return execute(current());

  std::vector<Node *> words{literalHeader(layout), integer(0)};
  for (Node *value : regs(instruction.values))
    words.push_back(value);
  words.resize(2 + layout.inlineCapacity, empty());
  Node *object = allocate(words, types::Object);
  literalKeys[object] = {frame->function.unit, frame->image.list(instruction.keys)};
  return object;
}

/// Whether it is an allocation since which nothing has had an effect.
bool GraphBuilder::isUntouched(const Node *value) const {
  auto hasEffect = [](const Node *node) { return node->has(traits::Effect); };
  return value->block == block &&
         std::none_of(std::ranges::find(block->nodes, value), block->nodes.end(), hasEffect);
}

Node *GraphBuilder::literalProperty(const Node *object, std::string_view name) const {
  auto literal = literalKeys.find(object);
  if (literal == literalKeys.end() || !isUntouched(object))
    return nullptr;
  auto [unit, keys] = literal->second;
  auto found = std::ranges::find(keys, name,
                                 [&](uint32_t key) { return compilation.images[unit].utf8(key); });
  return found != keys.end() ? object->input(2 + (found - keys.begin())) : nullptr;
}

Node *GraphBuilder::newArray(const std::vector<Node *> &values) {
  if (values.size() > Array::kMaxInlineElements)
    return callHelper(Helper::NewArrayOf, values, types::Array);
  // Lowering picks the kind, once it knows what the elements are.
  Node *array = make(Op::AllocateArray, {integer(Array::headerFor(CellKind::ArrayAnyHoley))});
  array->inputs.insert(array->inputs.end(), values.begin(), values.end());
  array->types = types::Array;
  return emit(array);
}

void GraphBuilder::translate(const insn::ArrayAppend &instruction) {
  Node *array = reg(instruction.array);
  std::vector<Node *> values = regs(instruction.values);
  if (facts == nullptr || values.size() != 1 || values[0]->isConstant(Value::kEmpty)) {
    execute(current());
    return;
  }
  guardElements(array, types::Array);
  setElement(array, loadLength(*this, array, types::Array), values[0], ElementPosition::AtEnd);
}

Node *GraphBuilder::translate(const insn::NewArray &instruction) {
  return newArray(regs(instruction.values));
}

} // namespace kiln::ir

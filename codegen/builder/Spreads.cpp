//===- Spreads.cpp - Spreads whose elements or keys are known -------------===//

#include "codegen/builder/GraphBuilder.h"
#include "frontend/bytecode/Walk.h"

namespace kiln::ir {
namespace {

constexpr size_t kMaxCopiedFields = 48;

bool hasOnlyPlainInlineFields(const PredictedLayout &layout) {
  return layout == PredictedLayout{.inlineCapacity = layout.inlineCapacity, .keys = layout.keys} &&
         layout.keys.size() <= layout.inlineCapacity && layout.inlineCapacity <= kMaxInlineCapacity;
}

int64_t offsetOfField(size_t position) {
  return Object::kInlineSlotsOffset + offsets::word(position);
}

} // namespace

/// Whether the function does nothing with the register but to measure and spread it.
bool GraphBuilder::isOnlySpread(Reg array) const {
  bool isSafe = true;
  forEachInstruction(frame->image, *frame->record, [&](uint32_t, Instruction instruction) {
    size_t position = 0;
    instruction.forEachUse([&](Reg used) {
      bool isSpread = position++ == 1 && instruction.is<insn::ArraySpread>();
      isSafe &= used != array || isSpread ||
                (instruction.is<insn::GetNamed>() &&
                 frame->image.utf8(instruction.as<insn::GetNamed>().name) == "length");
    });
  });
  return isSafe;
}

/// No other register has the literal yet, so another array can take its place.
void GraphBuilder::translate(const insn::ArraySpread &instruction) {
  Node *target = reg(instruction.array);
  Node *source = reg(instruction.iterable);
  if (facts == nullptr || facts->hasOtherTargets || !isUntouchedLiteral(target) ||
      !(constantArrays.contains(source) || isUntouchedLiteral(source))) {
    frame->registers[instruction.array] =
        callHelper(Helper::ArraySpread, {target, source}, types::Array);
    return;
  }
  guardProtector(offsetof(Protectors, arrayIteration));
  std::vector<Node *> elements(target->inputs.begin() + 1, target->inputs.end());
  elements.insert(elements.end(), source->inputs.begin() + 1, source->inputs.end());
  frame->registers[instruction.array] = newArray(elements);
}

Node *GraphBuilder::translate(const insn::CallSpread &instruction) {
  Node *callee = reg(instruction.callee);
  Node *receiver = reg(instruction.receiver);
  Node *array = reg(instruction.array);
  if (isUntouchedLiteral(array))
    return callAsPredicted({callee, receiver, {array->inputs.begin() + 1, array->inputs.end()}});
  noteGenericTargets();
  return callHelper(Helper::CallSpread, {callee, receiver, array});
}

/// What the target of a spread has after a source of that layout. Nothing unless it can be copied
/// in place.
std::optional<PredictedLayout> GraphBuilder::layoutAfterCopy(const PredictedLayout &source) const {
  PredictedLayout layout = compilation.facts.layouts[facts->layout];
  for (KeyRef key : source.keys) {
    if (key.unit >= compilation.images.size() ||
        compilation.images[key.unit].string(key.string).isPrivateName)
      return std::nullopt;
    if (std::ranges::count(layout.keys, key) == 0)
      layout.keys.push_back(key);
  }
  bool fits = hasOnlyPlainInlineFields(source) && hasOnlyPlainInlineFields(layout);
  return fits ? std::optional(layout) : std::nullopt;
}

Node *GraphBuilder::copyFields(Node *target, const PredictedLayout &to, Node *source,
                               const PredictedLayout &from) {
  emit(Op::StoreHeader, {target, literalHeader(to)});
  for (size_t position = 0; KeyRef key : from.keys) {
    HeapId heap = tables.propertyHeap(key);
    Node *value = load(Width::Value, heap, source, offsetOfField(position++));
    value->types = value->predicted = types::Any;
    storeField(target, offsetOfField(std::ranges::find(to.keys, key) - to.keys.begin()), heap,
               value);
  }
  return undefined();
}

/// False if the instruction is still to be built.
bool GraphBuilder::copyPredictedFields(Node *target, Node *source) {
  if (facts == nullptr || facts->layout == kNone || facts->cases.empty() ||
      std::ranges::count(facts->cases, kNone, &AccessCase::layout) != 0)
    return false;
  std::vector<std::pair<PredictedLayout, PredictedLayout>> copies;
  size_t fieldCount = 0;
  for (const AccessCase &access : facts->cases) {
    const PredictedLayout &from = compilation.facts.layouts[access.layout];
    std::optional<PredictedLayout> to = layoutAfterCopy(from);
    fieldCount += from.keys.size();
    if (!to || fieldCount > kMaxCopiedFields)
      return false;
    copies.emplace_back(from, *to);
  }
  guard(equal(shapeOfHeader(*this, loadHeader(*this, target)),
              shapeOfHeader(*this, literalHeader(compilation.facts.layouts[facts->layout]))),
        ExitReason::WrongShape);
  Alternatives result(*this);
  if (predictedInput(1, source).maybe(types::Primitive))
    result.addIf(invert(hasType(source, kCellTypes)), [&] { return undefined(); });
  for (const auto &[from, to] : copies) {
    if (block == nullptr)
      break;
    guard(hasType(source, kCellTypes), ExitReason::WrongType);
    Node *layoutWord = emit(Op::HeaderLayout, {loadHeader(*this, source)});
    Node *matches =
        equal(layoutWord, word32(Cell::makeHeader(CellKind::Object, tables.layoutIndex(from))));
    auto copy = [&] {
      // Any elements would be there.
      guard(equal(load(Width::Word, heapId(heaps::Rare), source, offsetof(Object, storage)),
                  integer(0)),
            ExitReason::WrongLayout);
      return copyFields(target, to, source, from);
    };
    bool isLast = &from == &copies.back().first;
    if (isLast)
      guard(matches, ExitReason::WrongLayout);
    result.addIf(isLast ? boolean(true) : matches, copy);
  }
  result.finish();
  return true;
}

void GraphBuilder::translate(const insn::CopyProperties &instruction) {
  std::vector<Node *> inputs = regs(instruction.excluded);
  if (inputs.empty() && copyPredictedFields(reg(instruction.target), reg(instruction.source)))
    return;
  inputs.insert(inputs.begin(), {reg(instruction.target), reg(instruction.source)});
  callHelper(Helper::CopyProperties, inputs);
}

} // namespace kiln::ir

//===- Fusion.cpp - Finds the nodes that become part of an instruction ----===//

#include "jit/x64/Liveness.h"

namespace kiln::x64 {
namespace {

bool isComparison(const Node *node) {
  return node->is(Op::Equal) || node->is(Op::Less) || node->is(Op::LessEqual) ||
         node->is(Op::Below);
}

bool isLogical(const Node *node) {
  return node->rep == Rep::Bool && (node->is(Op::Not) || node->is(Op::And) || node->is(Op::Or));
}

/// Whether comparing in memory gives what comparing the extended value would.
bool comparesInPlace(const Node *load, Rep rep, const Node *other) {
  uint32_t size = ir::byteSize(load->width());
  if (load->has(ir::traits::Probe) &&
      !(other->isConstant() && ir::Range{1, INT32_MAX}.contains(other->imm)))
    return false;
  if (size >= (rep == Rep::Word32 ? 4 : 8))
    return true;
  ir::Range range = ir::rangeOf(load->width()).meet({0, INT32_MAX});
  return ir::rangeOf(load->width()).min == 0 && other->isConstant() && range.contains(other->imm);
}

} // namespace

void Liveness::findFusedNodes() {
  std::vector<bool> needsValue(facts.size());
  graph.forEachNode([&](const Node *node) {
    bool tests =
        node->is(Op::Guard) || node->is(Op::Branch) || node->is(Op::Select) || isLogical(node);
    for (size_t i = 0; i < node->inputs.size(); ++i) {
      const Node *input = node->inputs[i];
      ++facts[input->id].useCount;
      if (!tests || (node->is(Op::Select) && i != 0))
        needsValue[input->id] = true;
    }
    if (node->state != nullptr && std::exchange(facts[node->state->id].useCount, 1) == 0)
      for (const Node *input : node->state->inputs) {
        ++facts[input->id].useCount;
        needsValue[input->id] = true;
      }
  });
  uint32_t position = 0;
  graph.forEachNode([&](const Node *node) {
    bool isCondition = isComparison(node) || isLogical(node) || node->is(Op::MulOverflows);
    facts[node->id].position = ++position;
    // Comparing again costs no more than testing an outcome that was kept.
    bool isCheap = isComparison(node) || (node->is(Op::Not) && isComparison(node->inputs[0]));
    facts[node->id].isFused =
        underlying(node) != node ||
        (isCondition && !needsValue[node->id] && (facts[node->id].useCount == 1 || isCheap));
  });
  for (const Block *block : graph.blocks) {
    uint32_t lastWrite = facts[block->nodes.front()->id].position - 1;
    for (const Node *node : block->nodes) {
      if (!isFused(node))
        fuseOperands(node, block, lastWrite);
      if (node->is(Op::Store) || node->is(Op::Call))
        lastWrite = facts[node->id].position;
    }
  }
}

/// For a node that is emitted in `block`. A load can be put off until then if it follows
/// `lastWrite`.
void Liveness::fuseOperands(const Node *node, const Block *block, uint32_t lastWrite) {
  if (!isComparison(node)) {
    for (const Node *input : node->inputs)
      if (input->rep == Rep::Bool && isFused(input) && facts[input->id].useCount == 1)
        fuseOperands(input, block, lastWrite);
    return;
  }
  auto isPrivate = [&](const Node *value) {
    return facts[value->id].useCount == 1 && value->block == block;
  };
  const Node *first = node->inputs[0];
  if (first->rep == Rep::Float || first->rep == Rep::Bool)
    return;
  if (node->is(Op::Equal) && node->inputs[1]->isConstant(0) &&
      (first->is(Op::And) || first->is(Op::Sub)) && isPrivate(first)) {
    facts[first->id].isFused = true;
    node = first;
  }
  for (size_t side : {0, 1}) {
    const Node *operand = node->inputs[side];
    const Node *load = underlying(operand);
    if (load->is(Op::Load) && load->inputs.size() == 1 && isPrivate(operand) && isPrivate(load) &&
        facts[load->id].position > lastWrite &&
        !(load->has(ir::traits::Probe) && node->is(Op::And)) &&
        comparesInPlace(load, operand->rep, node->inputs[1 - side])) {
      facts[load->id].isFused = true;
      return;
    }
  }
}

} // namespace kiln::x64

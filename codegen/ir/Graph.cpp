//===- Graph.cpp - Making and replacing nodes -----------------------------===//

#include "codegen/ir/Graph.h"

namespace kiln::ir {

const OpInfo &opInfo(Op op) {
  using namespace traits;
  using namespace heaps;
  static constexpr OpInfo kTable[] = {
#define KILN_OP(Name, Result, Traits, Reads, Writes) {#Name, Rep::Result, Traits, Reads, Writes},
#include "codegen/ir/Ops.def"
  };
  return kTable[static_cast<size_t>(op)];
}

namespace {

struct WidthInfo {
  uint32_t bytes;
  Rep rep;
  Range range;
};

constexpr WidthInfo kWidths[] = {
    {1, Rep::Int, {INT8_MIN, INT8_MAX}},
    {1, Rep::Int, {0, UINT8_MAX}},
    {2, Rep::Int, {INT16_MIN, INT16_MAX}},
    {2, Rep::Int, {0, UINT16_MAX}},
    {4, Rep::Int, kInt32Range},
    {4, Rep::Int, kUint32Range},
    {4, Rep::Float, {}},
    {8, Rep::Float, {}},
    {4, Rep::Int, {0, INT32_MAX - 1}},
    {8, Rep::Int, {0, int64_t{1} << 40}},
    {8, Rep::Int, {}},
    {8, Rep::Tagged, {}},
};

void resolveInputs(Node *node, std::vector<bool> &seen) {
  auto update = [&](Node *&input) {
    input = input->resolved();
    if (input->has(traits::Floating) && !seen[input->id]) {
      seen[input->id] = true;
      resolveInputs(input, seen);
    }
  };
  for (Node *&input : node->inputs)
    update(input);
  if (node->state != nullptr)
    update(node->state);
}

} // namespace

uint32_t byteSize(Width width) { return kWidths[static_cast<size_t>(width)].bytes; }
Rep repOf(Width width) { return kWidths[static_cast<size_t>(width)].rep; }
Range rangeOf(Width width) { return kWidths[static_cast<size_t>(width)].range; }

void Block::removePredecessor(const Block *predecessor) {
  auto position = std::ranges::find(predecessors, predecessor) - predecessors.begin();
  predecessors.erase(predecessors.begin() + position);
  for (Node *phi : phis)
    phi->inputs.erase(phi->inputs.begin() + position);
}

Block *Graph::newBlock() {
  Block *block = &blockPool.emplace_back();
  block->id = blocks.size();
  blocks.push_back(block);
  return block;
}

Node *Graph::newNode(Op op, std::span<Node *const> inputs, int64_t imm, uint32_t aux) {
  const OpInfo &info = opInfo(op);
  Node *node = &nodePool.emplace_back();
  node->op = op;
  node->rep = info.rep == Rep::Same ? inputs[0]->rep : info.rep;
  if (info.rep == Rep::Same && node->rep == Rep::Tagged)
    node->rep = Rep::Int;
  node->traits = info.traits;
  node->reads = info.reads;
  node->writes = info.writes;
  node->id = nodePool.size() - 1;
  node->imm = imm;
  node->aux = aux;
  node->inputs.assign(inputs.begin(), inputs.end());
  return node;
}

Node *Graph::clone(const Node *node) {
  Node *copy = &nodePool.emplace_back(*node);
  copy->id = nodePool.size() - 1;
  copy->block = nullptr;
  copy->replacement = nullptr;
  return copy;
}

Node *Graph::newPhi(Block *block, Rep rep) {
  Node *phi = newNode(Op::Phi);
  phi->rep = rep;
  phi->block = block;
  block->phis.push_back(phi);
  return phi;
}

size_t Graph::size() const {
  size_t total = 0;
  for (const Block *block : blocks)
    total += block->phis.size() + block->nodes.size();
  return total;
}

Node *Graph::floating(Op op, Rep rep, int64_t imm, uint32_t aux) {
  Node *&node = floatingNodes[{imm, uint64_t{aux} << 16 | static_cast<uint64_t>(op) << 8 |
                                        static_cast<uint64_t>(rep)}];
  if (node == nullptr) {
    node = newNode(op, {}, imm, aux);
    node->rep = rep;
  }
  return node;
}

void Graph::resolve() {
  std::vector<bool> seen(nodeCount());
  auto isReplaced = [](const Node *node) { return node->replacement != nullptr; };
  for (Block *block : blocks) {
    std::erase_if(block->phis, isReplaced);
    std::erase_if(block->nodes, isReplaced);
  }
  forEachNode([&](Node *node) { resolveInputs(node, seen); });
}

size_t takenSuccessor(const Node *node, size_t count) {
  uint64_t value = node->inputs[0]->imm;
  return node->is(Op::Branch) ? 1 - value : std::min(value, count - 1);
}

} // namespace kiln::ir

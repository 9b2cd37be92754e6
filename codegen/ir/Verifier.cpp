//===- Verifier.cpp - Checks the invariants of a graph --------------------===//

#include "codegen/ir/Graph.h"

namespace kiln::ir {
namespace {

bool sameWidth(Rep a, Rep b) {
  auto isWord = [](Rep rep) { return rep == Rep::Int || rep == Rep::Tagged; };
  return a == b || (isWord(a) && isWord(b));
}

class Verifier {
public:
  Verifier(const Graph &graph, bool isLowered)
      : graph(graph), isLowered(isLowered), positions(graph.nodeCount(), kNone) {}

  std::string run() {
    uint32_t position = 0;
    graph.forEachNode([&](Node *node) { positions[node->id] = position++; });
    for (const Block *block : graph.blocks)
      checkBlock(block);
    return error;
  }

private:
  void require(bool condition, const Node *node, const char *problem) {
    if (!condition && error.empty())
      error = "v" + std::to_string(node->id) + " (" + opInfo(node->op).name + ") " + problem;
  }

  void checkAvailable(const Node *value, const Node *user) {
    require(value->replacement == nullptr, user, "uses a replaced node");
    require(!isLowered || !value->has(traits::High), user, "uses a high-level node");
    if (value->has(traits::Floating)) {
      checkInputs(value, user);
      return;
    }
    bool isPlaced = positions[value->id] != kNone;
    require(isPlaced && positions[value->id] < positions[user->id] &&
                value->block->dominates(user->block),
            user, "uses a value that does not dominate it");
  }

  void checkInputs(const Node *node, const Node *user) {
    for (const Node *input : node->inputs)
      checkAvailable(input, user);
    if (node->state != nullptr)
      checkAvailable(node->state, user);
  }

  void checkReps(const Node *node) {
    auto inputIs = [&](size_t i, Rep rep) { return sameWidth(node->inputs[i]->rep, rep); };
    bool fits = true;
    switch (node->op) {
    case Op::Guard:
    case Op::Branch:
    case Op::Not:
    case Op::BoxBool:
      fits = inputIs(0, Rep::Bool);
      break;
    case Op::Select:
      fits = inputIs(0, Rep::Bool) && inputIs(1, node->rep) && inputIs(2, node->rep);
      break;
    case Op::BoxInt:
      fits = node->inputs[0]->rep == Rep::Int && inputIs(1, Rep::Bool);
      break;
    case Op::BoxFloat:
    case Op::ExactInt:
    case Op::FloatToInt:
    case Op::FloatUnary:
      fits = inputIs(0, Rep::Float);
      break;
    case Op::UnboxInt:
    case Op::UnboxFloat:
    case Op::Truthy:
    case Op::ToWord32:
    case Op::IntToFloat:
    case Op::Return:
      fits = inputIs(0, Rep::Tagged);
      break;
    case Op::Equal:
    case Op::Less:
    case Op::LessEqual:
    case Op::Below:
      fits = inputIs(1, node->inputs[0]->rep);
      break;
    default:
      if (opInfo(node->op).rep == Rep::Same)
        fits = inputIs(0, node->rep) && inputIs(node->inputs.size() - 1, node->rep);
    }
    require(fits && node->rep != Rep::Given, node, "has the wrong representation");
  }

  void checkBlock(const Block *block) {
    for (const Node *phi : block->phis) {
      require(phi->inputs.size() == block->predecessors.size(), phi, "lacks an input per edge");
      for (size_t i = 0; i < phi->inputs.size() && error.empty(); ++i) {
        require(sameWidth(phi->inputs[i]->rep, phi->rep), phi, "mixes representations");
        checkAvailable(phi->inputs[i], block->predecessors[i]->terminator());
      }
    }
    for (const Node *node : block->nodes) {
      require(node->block == block, node, "is in another block");
      require(node->has(traits::Terminator) == (node == block->terminator()), node, "is misplaced");
      require(!isLowered || !node->has(traits::High), node, "was not lowered");
      require(!node->has(traits::Check) || node->state != nullptr, node, "has no state");
      checkInputs(node, node);
      checkReps(node);
    }
    for (const Block *successor : block->successors) {
      require(std::ranges::count(successor->predecessors, block) == 1, block->terminator(),
              "has an edge that its target does not know");
      require(block->successors.size() == 1 || successor->predecessors.size() == 1,
              block->terminator(), "has a critical edge");
      require(successor->id > block->id || successor->dominates(block), block->terminator(),
              "enters a loop from the side");
    }
  }

  const Graph &graph;
  bool isLowered;
  std::vector<uint32_t> positions;
  std::string error;
};

} // namespace

std::string verify(const Graph &graph, bool isLowered) { return Verifier(graph, isLowered).run(); }

} // namespace kiln::ir

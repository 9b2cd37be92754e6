//===- PhiUnboxing.cpp - Keeps numbers unboxed across merges and loops ----===//
//
// A phi that is predicted to hold only integers, numbers or booleans becomes a phi
// of that representation, boxed again for its uses; folding then cancels those
// boxes. An input that is not known to fit is checked at the end of its edge.
//
//===----------------------------------------------------------------------===//

#include "codegen/ir/Emitter.h"
#include "codegen/ir/Uses.h"
#include "codegen/passes/Passes.h"

#include <unordered_set>

namespace kiln::ir {
namespace {

bool isBox(const Node *node) {
  return node->is(Op::BoxInt) || node->is(Op::BoxFloat) || node->is(Op::BoxBool);
}

bool isUnbox(const Node *node) {
  return node->is(Op::UnboxInt) || node->is(Op::UnboxFloat) || node->is(Op::TruncateValue);
}

class PhiUnboxing : Emitter {
public:
  explicit PhiUnboxing(Graph &graph) : Emitter(graph) {}

  bool run() {
    choosePhis();
    std::vector<Unboxed> unboxed;
    unboxed.reserve(chosen.size());
    for (Node *phi : chosen)
      unboxed.push_back(replace(phi));
    for (const Unboxed &entry : unboxed)
      for (size_t i = 0; i < entry.original->inputs.size(); ++i)
        atEndOf(entry.original->block->predecessors[i], [&] { addInput(entry, i); });
    return !unboxed.empty();
  }

private:
  struct Unboxed {
    Node *original;
    Node *value;
    /// For integers that may be negative zero.
    Node *signFlag;
  };

  static bool canUnbox(const Node *phi) {
    if (phi->rep != Rep::Tagged)
      return false;
    if (phi->types.is(types::Boolean))
      return true;
    auto hasState = [](const Block *before) { return before->terminator()->state != nullptr; };
    return phi->predicted.is(types::Number) &&
           std::ranges::all_of(phi->block->predecessors, hasState);
  }

  /// Numbers that only pass from memory to memory are better left alone.
  void choosePhis() {
    Uses uses(graph);
    std::unordered_set<const Node *> isChosen;
    auto consider = [&](Node *phi) {
      if (phi->is(Op::Phi) && canUnbox(phi) && isChosen.insert(phi).second)
        chosen.push_back(phi);
    };
    for (const Block *next : graph.blocks)
      for (Node *phi : next->phis)
        if (phi->types.is(types::Boolean) || std::ranges::any_of(phi->inputs, isBox) ||
            std::ranges::any_of(uses[phi->id], isUnbox))
          consider(phi);
    for (size_t visited = 0; visited < chosen.size();) {
      const Node *phi = chosen[visited++];
      std::ranges::for_each(phi->inputs, consider);
      std::ranges::for_each(uses[phi->id], consider);
    }
  }

  Unboxed replace(Node *phi) {
    Block *home = phi->block;
    std::vector<Node *> rest = std::exchange(home->nodes, {});
    block = home;
    site = rest.front()->site;

    Unboxed entry{phi, nullptr, nullptr};
    if (phi->types.is(types::Boolean)) {
      entry.value = graph.newPhi(home, Rep::Bool);
      phi->replacement = boxBool(entry.value);
    } else if (phi->predicted.maybe(types::Double)) {
      entry.value = graph.newPhi(home, Rep::Float);
      phi->replacement = emit(Op::BoxFloat, {entry.value});
    } else {
      entry.value = graph.newPhi(home, Rep::Int);
      entry.value->range = kSafeRange;
      if (phi->predicted.maybe(types::NegativeZero))
        entry.signFlag = graph.newPhi(home, Rep::Bool);
      phi->replacement = emit(
          Op::BoxInt, {entry.value, entry.signFlag != nullptr ? entry.signFlag : boolean(false)});
    }
    home->nodes.insert(home->nodes.end(), rest.begin(), rest.end());
    return entry;
  }

  void addInput(const Unboxed &entry, size_t position) {
    TypeSet predicted = entry.original->inputs[position]->predicted;
    Node *input = entry.original->input(position);
    std::vector<Node *> &inputs = entry.value->inputs;
    if (entry.value->rep == Rep::Bool) {
      inputs.push_back(equal(input, tagged(Value::boolean(true))));
    } else if (entry.value->rep == Rep::Float) {
      inputs.push_back(check(Op::UnboxFloat, {input}, ExitReason::NotNumber, predicted.bits()));
    } else {
      inputs.push_back(
          check(Op::UnboxInt, {input}, ExitReason::NotInteger, integerKindsOf(predicted)));
      if (entry.signFlag != nullptr)
        entry.signFlag->inputs.push_back(
            predicted.maybe(types::NegativeZero) ? isNegativeZero(input) : boolean(false));
    }
  }

  std::vector<Node *> chosen;
};

} // namespace

bool unboxPhis(Graph &graph) { return PhiUnboxing(graph).run(); }

bool narrowPhis(Graph &graph) {
  Emitter emitter(graph);
  auto isFromWord32 = [](const Node *input) {
    return (input->is(Op::SignExtend) || input->is(Op::ZeroExtend)) &&
           input->inputs[0]->rep == Rep::Word32;
  };
  bool changed = false;
  for (Block *block : graph.blocks) {
    for (Node *phi : std::vector(block->phis)) {
      bool isSigned = phi->range.within(kInt32Range);
      if (phi->rep != Rep::Int || !(isSigned || phi->range.within(kUint32Range)) ||
          std::ranges::none_of(phi->inputs, isFromWord32))
        continue;
      Node *narrow = graph.newPhi(block, Rep::Word32);
      for (size_t i = 0; i < phi->inputs.size(); ++i)
        emitter.atEndOf(block->predecessors[i], [&] {
          narrow->inputs.push_back(emitter.emit(Op::ToWord32, {phi->input(i)}));
        });
      Node *wide = graph.newNode(isSigned ? Op::SignExtend : Op::ZeroExtend, {&narrow, 1});
      wide->block = block;
      wide->range = phi->range;
      block->nodes.insert(block->nodes.begin(), wide);
      phi->replacement = wide;
      changed = true;
    }
  }
  return changed;
}

} // namespace kiln::ir

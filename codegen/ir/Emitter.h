//===- Emitter.h - Appends nodes to a block, simplifying as it goes -------===//
//
// The graph builder, the passes and lowering all make nodes through this class, so
// the algebra in Fold.cpp applies everywhere.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/ir/Graph.h"
#include "runtime/core/value/Value.h"

#include <initializer_list>
#include <utility>

namespace kiln::ir {

/// Everything that is a pointer.
inline constexpr TypeSet kCellTypes =
    types::String | types::Symbol | types::BigInt | types::AnyObject | types::Internal;

/// For a value that is not a cell.
TypeSet typeOfConstant(Value value);

class Emitter {
public:
  explicit Emitter(Graph &graph) : graph(graph) {}
  Emitter(const Emitter &) = delete;
  Emitter &operator=(const Emitter &) = delete;
  virtual ~Emitter() = default;

  Graph &graph;
  /// Null after a terminator.
  Block *block = nullptr;
  /// Given to new nodes.
  Node *state = nullptr;
  uint32_t site = kNone;

  /// Gives what the node simplifies to, or appends it.
  Node *emit(Node *node);
  Node *emit(Op op, std::initializer_list<Node *> inputs, int64_t imm = 0, uint32_t aux = 0) {
    return emit(make(op, inputs, imm, aux));
  }
  /// A node to adjust before it is emitted.
  Node *make(Op op, std::span<Node *const> inputs, int64_t imm = 0, uint32_t aux = 0);
  Node *make(Op op, std::initializer_list<Node *> inputs, int64_t imm = 0, uint32_t aux = 0) {
    return make(op, std::span(inputs.begin(), inputs.size()), imm, aux);
  }
  Node *check(Op op, std::initializer_list<Node *> inputs, ExitReason reason, int64_t imm = 0,
              uint32_t aux = 0);

  Node *integer(int64_t value) { return graph.constant(Rep::Int, value); }
  Node *word32(uint32_t value) { return graph.constant(Rep::Word32, static_cast<int32_t>(value)); }
  Node *real(double value) { return graph.constant(Rep::Float, std::bit_cast<int64_t>(value)); }
  Node *boolean(bool value) { return graph.constant(Rep::Bool, value ? 1 : 0); }
  Node *tagged(Value value) { return graph.constant(Rep::Tagged, std::bit_cast<int64_t>(value)); }
  Node *undefined() { return tagged(Value::undefined()); }
  Node *empty() { return tagged(Value::empty()); }

  Node *add(Node *a, Node *b) { return emit(Op::Add, {a, b}); }
  Node *sub(Node *a, Node *b) { return emit(Op::Sub, {a, b}); }
  Node *both(Node *a, Node *b) { return emit(Op::And, {a, b}); }
  Node *either(Node *a, Node *b) { return emit(Op::Or, {a, b}); }
  Node *invert(Node *condition) { return emit(Op::Not, {condition}); }
  Node *equal(Node *a, Node *b) { return emit(Op::Equal, {a, b}); }
  Node *less(Node *a, Node *b) { return emit(Op::Less, {a, b}); }
  Node *lessEqual(Node *a, Node *b) { return emit(Op::LessEqual, {a, b}); }
  Node *below(Node *a, Node *b) { return emit(Op::Below, {a, b}); }
  Node *select(Node *condition, Node *ifTrue, Node *ifFalse);
  Node *floatUnary(FloatOperation operation, Node *value) {
    return emit(Op::FloatUnary, {value}, 0, static_cast<uint32_t>(operation));
  }

  Node *hasType(Node *value, TypeSet tested) {
    return emit(Op::HasType, {value}, tested.bits(), types::All.bits());
  }
  Node *boxInt(Node *value) { return emit(Op::BoxInt, {value, boolean(false)}); }
  Node *boxBool(Node *value) { return emit(Op::BoxBool, {value}); }
  Node *isNegativeZero(Node *value) { return equal(value, tagged(Value::fromDouble(-0.0))); }
  /// Unboxes a number as an Int or a Float, as its predicted types allow, and boxes it again.
  Node *speculateNumber(Node *value, TypeSet predicted);

  /// `heap` is kAnyHeap for memory that never changes.
  Node *load(Width width, HeapId heap, Node *base, int64_t offset, Node *index = nullptr);
  /// For the runtime's bookkeeping, which even harmless calls change.
  Node *loadAnew(Width width, Node *address);
  void store(Width width, HeapId heap, Node *base, int64_t offset, Node *value,
             Node *index = nullptr);
  void guard(Node *condition, ExitReason reason);

  /// Ends the block. Gives the blocks for true and for false.
  std::pair<Block *, Block *> branch(Node *condition, BranchHint hint = BranchHint::None);
  /// Ends the block. Gives `count` blocks and one more for any other index.
  std::vector<Block *> switchOn(Node *index, size_t count);
  void jump(Block *target, Node *targetState = nullptr);
  void exit(ExitReason reason, Node *exitState);
  void terminate(Node *terminator, std::span<Block *const> successors = {});

  /// Empties a block and emits its nodes again through `rewrite`, which gives each one's result.
  /// The terminator ends up in whichever block is current by then.
  template <typename Rewrite> void rewriteBlock(Block *target, Rewrite &&rewrite) {
    std::vector<Node *> nodes = std::exchange(target->nodes, {});
    std::vector<Block *> successors = std::exchange(target->successors, {});
    target->nodes.reserve(nodes.size());
    block = target;
    for (Node *node : nodes) {
      if (node->replacement != nullptr)
        continue;
      for (Node *&input : node->inputs)
        input = input->resolved();
      state = node->state;
      site = node->site;
      if (node == nodes.back())
        handOver(target, std::exchange(successors, {}));
      Node *result = rewrite(node);
      if (result != node)
        node->replacement = result;
      if (block == nullptr) {
        // An exit cuts the rest off.
        if (node != nodes.back())
          for (Block *successor : successors)
            successor->removePredecessor(target);
        return;
      }
    }
  }

  /// Emits through `build` just before the terminator of `target`, with that one's state.
  template <typename Build> void atEndOf(Block *target, Build &&build) {
    Node *terminator = target->terminator();
    target->nodes.pop_back();
    block = target;
    state = terminator->state;
    site = terminator->site;
    build();
    target->nodes.push_back(terminator);
  }

  /// What an op with no result simplifies to when it does nothing.
  Node *nothing() { return graph.constant(Rep::Void, 0); }

protected:
  virtual Node *append(Node *node);
  virtual Node *stateForCheck() { return state; }

private:
  void handOver(Block *original, std::vector<Block *> successors);
};

/// The value that `node` is equal to, or null. It may emit simpler nodes.
Node *fold(Emitter &emitter, Node *node);
Node *foldArithmetic(Emitter &emitter, Node *node);

/// The IntegerKinds that hold the numbers among `predicted`.
inline int64_t integerKindsOf(TypeSet predicted) {
  return (predicted.maybe(types::WideInt) ? integer_kinds::Wide : 0) |
         (predicted.maybe(types::NegativeZero) ? integer_kinds::NegativeZero : 0);
}

/// Gathers paths that each give a value, and joins them in a new block.
class Join {
public:
  explicit Join(Emitter &emitter) : emitter(emitter) {}

  /// Ends the current path, if there is one.
  void add(Node *value, Node *stateAfter = nullptr);
  /// Ends the path on which `condition` holds with `value`, and goes on along the other.
  void addIf(Node *condition, Node *value, BranchHint hint = BranchHint::None) {
    addIf(condition, hint, [&] { return value; });
  }
  template <typename Compute> void addIf(Node *condition, BranchHint hint, Compute &&compute) {
    if (emitter.block == nullptr || condition->isConstant(0))
      return;
    if (condition->isConstant()) {
      add(compute());
      // What follows is built as usual, and dropped later.
      emitter.block = emitter.graph.newBlock();
      return;
    }
    auto [ifTrue, ifFalse] = emitter.branch(condition, hint);
    emitter.block = ifTrue;
    add(compute());
    emitter.block = ifFalse;
  }
  /// Null, with no current block, if no path arrives.
  Node *finish();
  Node *finish(Node *value) {
    add(value);
    return finish();
  }

private:
  struct Path {
    Block *block;
    Node *value;
    Node *state;
  };
  Emitter &emitter;
  std::vector<Path> paths;
};

/// The one value in `values`, or a new phi of them in `block`.
Node *mergeValues(Graph &graph, Block *block, std::span<Node *const> values);

} // namespace kiln::ir

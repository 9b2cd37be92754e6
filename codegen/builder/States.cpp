//===- States.cpp - Checkpoints, and the frames that exits rebuild --------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

/// Whether the program could tell if the node ran twice.
bool isVisibleEffect(const Node *node, const Checkpoint &checkpoint) {
  if (!node->has(traits::Effect) || node->is(Op::Dispatch) || node->is(Op::AssumeBinding) ||
      node->is(Op::CountBlock))
    return false;
  if (checkpoint.state == nullptr || !(node->is(Op::StoreField) || node->is(Op::StoreHeader)))
    return true;
  // Nothing else can reach a newer object without a visible effect of its own.
  const Node *object = node->inputs[0];
  return !object->is(Op::Allocate) || object->id < checkpoint.firstNode;
}

} // namespace

Node *GraphBuilder::append(Node *node) {
  if (isVisibleEffect(node, checkpoint)) {
    checkpoint = {};
    instructionHadEffect = true;
  }
  if ((node->writes & heaps::All) != 0)
    ++opaqueCalls;
  return Emitter::append(node);
}

Node *GraphBuilder::stateForCheck() {
  if (checkpoint.state == nullptr) {
    assert(!instructionHadEffect);
    checkpoint.state = stateAt(*frame, frame->offset);
    checkpoint.firstNode = graph.nodeCount();
  }
  return checkpoint.state;
}

Node *GraphBuilder::stateAt(Activation &activation, uint32_t offset) {
  return frameState(activation, offset, activation.flow->liveBefore(offset));
}

Node *GraphBuilder::stateDuringCall(const PendingWork &pending) {
  RegisterSet live = frame->flow->liveBefore(nextOffset());
  if (current().is<insn::IterStep>())
    live.insertAll(frame->flow->liveBefore(current().as<insn::IterStep>().done));
  current().forEachDef([&](Reg index) { live.erase(index); });
  const std::vector<BytecodeBlock> &blocks = frame->flow->blocks();
  if (uint32_t handler = blocks[frame->flow->blockAt(frame->offset)].handler; handler != kNone)
    live.insertAll(blocks[handler].liveIn);
  return frameState(*frame, frame->offset, live, pending);
}

Node *GraphBuilder::frameState(Activation &activation, uint32_t offset, const RegisterSet &live,
                               const PendingWork &pending) {
  using enum FrameSlot::Kind;
  FrameShape shape{activation.function, offset};
  std::vector<Node *> values;
  auto add = [&](FrameSlot slot, Node *value) {
    shape.slots.push_back(slot);
    values.push_back(value);
  };
  auto needs = [&](FrameInput input) {
    return activation.liveFrame == nullptr && live.contains(activation.flow->indexOf(input));
  };

  if (activation.liveFrame != nullptr)
    add({LiveFrame}, activation.liveFrame);
  if (needs(FrameInput::Callee))
    add({Callee}, activation.callee);
  if (needs(FrameInput::This))
    add({This}, activation.receiver);
  if (needs(FrameInput::NewTarget))
    add({NewTarget}, activation.newTarget);
  if (needs(FrameInput::Arguments) && activation.argumentPointer != nullptr) {
    add({ArgumentPointer}, activation.argumentPointer);
    add({ArgumentCount}, activation.argumentCount);
  } else if (needs(FrameInput::Arguments)) {
    for (Node *argument : activation.arguments)
      add({Argument}, argument);
  }
  for (Node *operand : pending.operands)
    add({Pending, static_cast<uint16_t>(pending.completion)}, operand);

  for (uint32_t i = 0; i < activation.registers.size(); ++i) {
    Node *alreadyThere =
        activation.liveFrame != nullptr ? activation.entryRegisters[i] : undefined();
    bool isStale = activation.liveFrame != nullptr && alreadyThere == undefined();
    if (live.contains(i) && (activation.registers[i] != alreadyThere || isStale))
      add({Register, static_cast<Reg>(i)}, activation.registers[i]);
  }

  Node *node = graph.newNode(Op::FrameState, values, 0, graph.frameShapes.size());
  node->state = activation.callerState;
  graph.frameShapes.push_back(std::move(shape));
  return node;
}

GraphBuilder::Alternatives::Alternatives(GraphBuilder &builder) : builder(builder) {
  builder.stateForCheck();
  atStart = builder.checkpoint;
}

void GraphBuilder::Alternatives::addFrom(Block *start, const std::function<Node *()> &compute) {
  builder.block = start;
  Node *value = compute();
  if (builder.block != nullptr) {
    Node *after = builder.checkpoint.state;
    Activation &frame = *builder.frame;
    std::vector<Node *> registers = frame.registers;
    if (after == nullptr) {
      builder.current().forEachDef([&](Reg index) { frame.registers[index] = value; });
      after = builder.stateAt(frame, builder.nextOffset());
      frame.registers = std::move(registers);
    }
    paths.push_back({std::exchange(builder.block, nullptr), {value}, builder.checkpoint, after});
  }
  builder.checkpoint = atStart;
  builder.instructionHadEffect = false;
}

void GraphBuilder::Alternatives::addIf(Node *condition, const std::function<Node *()> &compute,
                                       BranchHint hint) {
  if (builder.block == nullptr || condition->isConstant(0))
    return;
  if (condition->isConstant()) {
    addFrom(builder.block, compute);
    return;
  }
  auto [ifTrue, ifFalse] = builder.branch(condition, hint);
  addFrom(ifTrue, compute);
  builder.block = ifFalse;
}

Node *GraphBuilder::Alternatives::finish(const std::function<Node *()> &last) {
  if (builder.block != nullptr)
    addFrom(builder.block, last);
  return finish();
}

Node *GraphBuilder::Alternatives::finish() {
  std::optional<std::vector<Node *>> merged = builder.merge(std::move(paths));
  builder.instructionHadEffect = builder.checkpoint.state == nullptr;
  return merged ? merged->front() : nullptr;
}

} // namespace kiln::ir

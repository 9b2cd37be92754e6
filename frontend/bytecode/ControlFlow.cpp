//===- ControlFlow.cpp - Basic blocks and register liveness of bytecode ---===//

#include "frontend/bytecode/ControlFlow.h"

#include "frontend/bytecode/Walk.h"

#include <algorithm>

namespace kiln {
namespace {

template <typename Visit> void forEachFrameInput(Opcode opcode, Visit &&visit) {
  switch (opcode) {
  case Opcode::LoadCallee:
  case Opcode::LoadCapture:
  case Opcode::NewCoroutine:
    return visit(FrameInput::Callee);
  case Opcode::NewArguments:
  case Opcode::NewMappedArguments:
    visit(FrameInput::Callee);
    return visit(FrameInput::Arguments);
  case Opcode::NewRestArray:
  case Opcode::ConstructForward:
    return visit(FrameInput::Arguments);
  case Opcode::LoadThis:
    return visit(FrameInput::This);
  case Opcode::LoadNewTarget:
  case Opcode::LoadResumeState:
    return visit(FrameInput::NewTarget);
  default:
    return;
  }
}

std::vector<bool> findLeaders(Image image, const FunctionRecord &function) {
  std::vector<bool> isLeader(function.code.count + 1);
  forEachInstruction(image, function, [&](uint32_t offset, Instruction instruction) {
    if (instruction.is<insn::LoopHeader>())
      isLeader[offset] = isLeader[instruction.as<insn::LoopHeader>().end] = true;
    if (instruction.branches() || !instruction.fallsThrough())
      isLeader[offset + instruction.size()] = true;
    forEachTarget(image, instruction, [&](uint32_t target) { isLeader[target] = true; });
  });
  for (const HandlerRecord &handler : image.view(function.handlers))
    isLeader[handler.start] = isLeader[handler.end] = isLeader[handler.target] = true;
  return isLeader;
}

} // namespace

ControlFlow::ControlFlow(Image image, const FunctionRecord &function)
    : image(image), function(&function) {
  std::vector<bool> isLeader = findLeaders(image, function);
  uint32_t start = 0;
  forEachInstruction(image, function, [&](uint32_t offset, Instruction instruction) {
    uint32_t end = offset + instruction.size();
    if (!isLeader[end])
      return;
    // Successors are offsets until every block exists.
    std::vector<uint32_t> successors;
    if (instruction.fallsThrough() || instruction.is<insn::Suspend>())
      successors.push_back(end);
    forEachTarget(image, instruction, [&](uint32_t target) { successors.push_back(target); });
    std::ranges::sort(successors);
    successors.erase(std::unique(successors.begin(), successors.end()), successors.end());
    blockList.push_back({start, end, std::move(successors), kNone,
                         RegisterSet(function.registerCount + kFrameInputCount)});
    start = end;
  });
  for (BytecodeBlock &block : blockList)
    for (uint32_t &successor : block.successors)
      successor = blockAt(successor);
  for (const HandlerRecord &handler : image.view(function.handlers))
    for (size_t i = blockAt(handler.start); blockList[i].start < handler.end; ++i)
      if (blockList[i].handler == kNone)
        blockList[i].handler = blockAt(handler.target);

  for (bool changed = true; changed;) {
    changed = false;
    for (auto block = blockList.rbegin(); block != blockList.rend(); ++block)
      changed |= block->liveIn.insertAll(liveBefore(block->start));
  }
}

uint32_t ControlFlow::blockAt(uint32_t offset) const {
  return std::ranges::upper_bound(blockList, offset, {}, &BytecodeBlock::end) - blockList.begin();
}

RegisterSet ControlFlow::liveBefore(uint32_t offset) const {
  const BytecodeBlock &block = blockList[blockAt(offset)];
  RegisterSet live(function->registerCount + kFrameInputCount);
  for (uint32_t successor : block.successors)
    live.insertAll(blockList[successor].liveIn);

  std::vector<Instruction> rest;
  for (; offset < block.end; offset += rest.back().size())
    rest.push_back(image.instruction(*function, offset));
  for (; !rest.empty(); rest.pop_back()) {
    Instruction instruction = rest.back();
    instruction.forEachDef([&](Reg reg) { live.erase(reg); });
    instruction.forEachUse([&](Reg reg) { live.insert(reg); });
    forEachFrameInput(instruction.opcode(), [&](FrameInput input) { live.insert(indexOf(input)); });
  }
  if (block.handler != kNone)
    live.insertAll(blockList[block.handler].liveIn);
  return live;
}

} // namespace kiln

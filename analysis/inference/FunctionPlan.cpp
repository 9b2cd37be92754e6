//===- FunctionPlan.cpp - A function's bytecode, prepared for analysis ----===//

#include "analysis/inference/FunctionPlan.h"

#include "frontend/bytecode/ControlFlow.h"
#include "frontend/bytecode/Walk.h"

#include <algorithm>

namespace kiln::inference {
namespace {

Product productOf(const std::vector<Step> &steps, Image image) {
  Product product = Product::Nothing;
  for (const Step &step : steps) {
    switch (step.instruction.opcode()) {
    case Opcode::NewArray:
    case Opcode::NewRestArray:
    case Opcode::NewClosure:
      return Product::Containers;
    case Opcode::GetGlobal: {
      std::string name = image.utf8(step.instruction.as<insn::GetGlobal>().name);
      if (name == "Array" || name == "Object" || name.ends_with("Map") || name.ends_with("Set"))
        return Product::Containers;
      break;
    }
    case Opcode::NewObject:
      product = Product::Records;
      break;
    case Opcode::Call:
    case Opcode::CallMethod:
    case Opcode::Construct:
    case Opcode::ConstructForward:
      product = std::max(product, Product::Indirect);
      break;
    default:
      break;
    }
  }
  return product;
}

} // namespace

FunctionPlan::FunctionPlan(FunctionRef function, Image image, KeyTable &keys)
    : function(function), image(image), record(image.function(function.index)) {
  // A callee is read into a temporary, so the last write in code order is the one that counts.
  std::vector<Key> readFrom(record.registerCount, kNone);
  uint32_t loopEnd = 0;
  forEachInstruction(image, record, [&](uint32_t offset, Instruction instruction) {
    if (instruction.is<insn::LoopHeader>())
      loopEnd = std::max(loopEnd, uint32_t{instruction.as<insn::LoopHeader>().end});
    Step step{instruction, offset, typeCount++, kNone, offset < loopEnd};
    instruction.forEachUse([&](Reg) { ++typeCount; });
    if (instruction.is<insn::CallMethod>() || instruction.is<insn::CallSpread>())
      step.methodKey = readFrom[instruction.as<insn::CallMethod>().callee];
    instruction.forEachDef([&](Reg reg) { readFrom[reg] = kNone; });
    if (instruction.is<insn::GetNamed>()) {
      const auto &load = instruction.as<insn::GetNamed>();
      readFrom[load.dst] = keys.of(function.unit, load.name);
    }
    usesThis |= instruction.is<insn::LoadThis>();
    steps.push_back(step);
  });
  product = productOf(steps, image);

  ControlFlow flow(image, record);
  uint32_t next = 0;
  for (const BytecodeBlock &block : flow.blocks()) {
    BlockPlan &plan = blocks.emplace_back(BlockPlan{next, next, block.handler, {}});
    while (next < steps.size() && steps[next].offset < block.end)
      plan.endStep = ++next;
    for (uint32_t reg = 0; reg < record.registerCount; ++reg)
      if (block.liveIn.contains(reg))
        plan.live.push_back(reg);
  }
}

uint32_t FunctionPlan::blockAt(uint32_t offset) const {
  auto start = [&](const BlockPlan &block) { return steps[block.firstStep].offset; };
  return std::ranges::lower_bound(blocks, offset, {}, start) - blocks.begin();
}

} // namespace kiln::inference

//===- FunctionPlan.cpp - A function's bytecode, prepared for analysis ----===//

#include "analysis/inference/FunctionPlan.h"

#include "frontend/bytecode/ControlFlow.h"
#include "frontend/bytecode/Walk.h"

#include <algorithm>
#include <utility>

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

// These two go by code order and ignore control flow, which is right for temporaries and for
// variables that are assigned once.

void findSources(std::vector<Step> &steps, size_t registerCount) {
  std::vector<uint32_t> writer(registerCount, kNone);
  for (uint32_t index = 0; index < steps.size(); ++index) {
    Step &step = steps[index];
    std::optional<Reg> first;
    step.instruction.forEachUse([&](Reg reg) { first = first.value_or(reg); });
    uint32_t source = first ? writer[*first] : kNone;
    if (source != kNone && steps[source].instruction.is<insn::GetNamed>()) {
      uint32_t objectWriter = writer[steps[source].instruction.as<insn::GetNamed>().object];
      if (objectWriter == kNone || objectWriter < source || step.instruction.is<insn::CallMethod>())
        step.source = source;
    }
    step.instruction.forEachDef([&](Reg reg) { writer[reg] = index; });
  }
}

/// What the code after some point does with a register.
struct Future {
  Use use = Use::Other;
  bool mayBeRounded = false;
};

void markInputs(const Step &step, std::vector<Future> &futures) {
  Instruction instruction = step.instruction;
  auto mark = [&](Reg reg, Use use, bool mayBeRounded = false) {
    futures[reg] = {std::max(futures[reg].use, use), futures[reg].mayBeRounded || mayBeRounded};
  };
  Opcode opcode = instruction.opcode();
  if (opcode == Opcode::GetKeyed)
    return mark(instruction.as<insn::GetKeyed>().key, Use::Index);
  if (opcode == Opcode::SetKeyed)
    return mark(instruction.as<insn::SetKeyed>().key, Use::Index);
  if (opcode == Opcode::Return)
    return mark(instruction.as<insn::Return>().value, Use::Result, true);
  instruction.forEachUse([&](Reg reg) {
    if (opcode == Opcode::Move || opcode == Opcode::ToPropertyKey)
      mark(reg, step.use, step.mayBeRounded);
    else if (opcode == Opcode::Add || opcode == Opcode::Sub)
      mark(reg, std::max(step.use, Use::Arithmetic), step.mayBeRounded);
    else if (opcode >= Opcode::Mul && opcode <= Opcode::Shr)
      mark(reg, std::max(opcode == Opcode::Mul ? step.use : Use::Other, Use::Arithmetic), true);
    else if (opcode < Opcode::LooseEqual || opcode > Opcode::GreaterEqual)
      mark(reg, Use::Other, true);
  });
}

void findUses(std::vector<Step> &steps, size_t registerCount) {
  // By loop header: the registers that make indices, which the second pass carries around the loop.
  std::map<uint32_t, std::vector<Reg>> loopIndices;
  for (int pass = 0; pass == 0 || (pass == 1 && !loopIndices.empty()); ++pass) {
    std::vector<Future> futures(registerCount);
    for (auto step = steps.rbegin(); step != steps.rend(); ++step) {
      Instruction instruction = step->instruction;
      if (pass == 0 && instruction.is<insn::LoopHeader>())
        for (uint32_t reg = 0; reg < registerCount; ++reg)
          if (futures[reg].use == Use::Index)
            loopIndices[step->offset].push_back(reg);
      if (instruction.is<insn::Jump>())
        if (auto loop = loopIndices.find(uint32_t{instruction.as<insn::Jump>().target});
            loop != loopIndices.end())
          for (Reg reg : loop->second)
            futures[reg].use = Use::Index;
      instruction.forEachDef([&](Reg reg) {
        Future future = std::exchange(futures[reg], {});
        step->use = future.use;
        step->mayBeRounded = future.mayBeRounded;
      });
      markInputs(*step, futures);
    }
  }
}

} // namespace

FunctionPlan::FunctionPlan(FunctionRef function, Image image)
    : function(function), image(image), record(image.function(function.index)) {

  uint32_t loopEnd = 0;
  forEachInstruction(image, record, [&](uint32_t offset, Instruction instruction) {
    if (instruction.is<insn::LoopHeader>())
      loopEnd = std::max(loopEnd, uint32_t{instruction.as<insn::LoopHeader>().end});
    Step step{instruction, offset, typeCount++, kNone, Use::Other, false, offset < loopEnd};
    instruction.forEachUse([&](Reg) { ++typeCount; });
    usesThis |= instruction.is<insn::LoadThis>();
    steps.push_back(step);
  });
  findSources(steps, record.registerCount);
  findUses(steps, record.registerCount);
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

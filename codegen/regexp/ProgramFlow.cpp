//===- ProgramFlow.cpp - What lies around each instruction of a program ---===//

#include "codegen/regexp/ProgramFlow.h"

namespace kiln::regexp {
namespace {

/// Lengths are lower bounds, so they can stop here. That keeps them within an instruction's
/// operand.
constexpr int64_t kMaxKnownLength = 1 << 20;

/// From the instructions after `pc`. Going round a loop again never shortens a match.
void followForwards(std::span<const Instruction> code, std::span<InstructionFlow> flow,
                    int32_t pc) {
  const Instruction &instruction = code[pc];
  InstructionFlow &here = flow[pc];
  auto leadsTo = [&](int32_t next, int64_t length, bool mayFail) {
    here.minLength = static_cast<int32_t>(std::min(flow[next].minLength + length, kMaxKnownLength));
    here.cannotFail = !mayFail && flow[next].cannotFail;
  };
  switch (instruction.op) {
  case Op::Match:
  case Op::EndLook:
    here.cannotFail = true;
    return;
  case Op::Unit:
  case Op::Set:
    return leadsTo(pc + 1, instruction.isBackward ? 0 : 1, /*mayFail=*/true);
  case Op::Text:
  case Op::GreedyRun:
  case Op::PossessiveRun:
  case Op::LazyRun:
    return leadsTo(pc + 1, instruction.b, instruction.b != 0);
  case Op::Save:
  case Op::SaveForGood:
  case Op::Clear:
    return leadsTo(pc + 1, 0, /*mayFail=*/false);
  case Op::Jump:
    return leadsTo(instruction.a > pc ? instruction.a : pc + 1, 0, instruction.a <= pc);
  case Op::Look:
    return leadsTo(instruction.a, 0, /*mayFail=*/true);
  case Op::Split:
    leadsTo(std::max(instruction.a, instruction.b), 0, /*mayFail=*/false);
    if (int32_t nearer = std::min(instruction.a, instruction.b); nearer > pc) {
      here.minLength = std::min(here.minLength, flow[nearer].minLength);
      here.cannotFail |= flow[nearer].cannotFail;
    }
    return;
  default:
    return leadsTo(pc + 1, 0, /*mayFail=*/true);
  }
}

} // namespace

std::pair<int32_t, int32_t> restoredRegisters(const Instruction &instruction) {
  if (instruction.op == Op::Clear)
    return {instruction.a, instruction.b};
  if (instruction.op == Op::Save || instruction.op == Op::Count)
    return {instruction.a, instruction.a + 1};
  return {0, 0};
}

std::vector<InstructionFlow> analyzeFlow(const Program &program, const Filter &possible) {
  std::span<const Instruction> code = program.view(program.instructions);
  std::span<const Filter> filters = program.view(program.filters);
  std::vector<InstructionFlow> flow(code.size());
  auto size = static_cast<int32_t>(code.size());
  for (int32_t pc = size - 1; pc >= 0; --pc) {
    followForwards(code, flow, pc);
    const Instruction &instruction = code[pc];
    if (instruction.op == Op::Split)
      flow[pc].isChoice = (filters[instruction.a] & possible).overlaps(filters[instruction.b]);
    if (instruction.op == Op::GreedyRun || instruction.op == Op::LazyRun)
      flow[pc].isChoice =
          (program.view(program.sets)[instruction.a].filter & possible).overlaps(filters[pc + 1]);
  }

  for (int32_t last = 0; last < size; ++last) {
    const Instruction &back = code[last];
    int32_t first = back.op == Op::Jump    ? back.a
                    : back.op == Op::Split ? std::min(back.a, back.b)
                                           : size;
    for (int32_t pc = first; pc <= last; ++pc) {
      auto [from, to] = restoredRegisters(code[pc]);
      flow[pc].isInLoop = flow[first].startsLoop = true;
      flow[first].loopHasChoices |= flow[pc].isChoice;
      flow[first].loopSetsGroups |= from < std::min<int32_t>(to, program.groupCount * 2);
    }
  }
  return flow;
}

} // namespace kiln::regexp

//===- Walk.h - Loops over instructions and their jump targets ------------===//
#pragma once

#include "frontend/bytecode/Image.h"

namespace kiln {

/// Calls `visit(offset, instruction)` for each instruction in order.
template <typename Visit>
void forEachInstruction(Image image, const FunctionRecord &function, Visit &&visit) {
  for (uint32_t offset = 0; offset < function.code.count;) {
    Instruction instruction = image.instruction(function, offset);
    visit(offset, instruction);
    offset += instruction.size();
  }
}

template <typename Visit> void forEachTarget(Image image, Instruction instruction, Visit &&visit) {
  if (!instruction.branches())
    return;
  for (const OperandInfo &operand : instruction.info().operands) {
    if (operand.kind == OperandKind::Target)
      visit(instruction.read<uint32_t>(operand.byteOffset));
    if (operand.kind == OperandKind::TargetList)
      for (uint32_t target : image.list(instruction.read<uint32_t>(operand.byteOffset)))
        visit(target);
  }
}

} // namespace kiln

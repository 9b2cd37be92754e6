//===- Assembler.cpp - Writes the instructions of one function ------------===//

#include "frontend/generator/Assembler.h"

#include <utility>

namespace kiln::syntax {

void Assembler::append(const void *instruction, Opcode opcode) {
  if (!reachable)
    return;
  const OpcodeInfo &info = opcodeInfo(opcode);
  const auto *bytes = static_cast<const uint8_t *>(instruction);
  uint32_t start = code.size();
  uint32_t end = start + info.size;
  positions.add(start, position);
  code.insert(code.end(), bytes, bytes + info.size);

  if ((info.traits & opcode_traits::Branches) != 0 && opcode != Opcode::Switch) {
    // A Target is always the last operand.
    patches.push_back(end - sizeof(uint32_t));
    labels[Instruction(bytes).read<uint32_t>(info.size - sizeof(uint32_t))].isUsed = true;
  }
  if ((info.traits & opcode_traits::Throws) != 0 && currentHandler != Handler::None) {
    auto [target, kind] = handlers[encode(currentHandler)];
    stateOf(target).isUsed = true;
    if (!std::exchange(isRangeOpen, true))
      ranges.push_back({start, end, encode(target), kind});
    ranges.back().end = end;
  }
  reachable = (info.traits & opcode_traits::Ends) == 0;
  readsAllArguments |= opcode == Opcode::NewArguments || opcode == Opcode::NewMappedArguments ||
                       opcode == Opcode::NewRestArray || opcode == Opcode::ConstructForward;
}

Label Assembler::newLabel() {
  labels.emplace_back();
  return static_cast<Label>(labels.size() - 1);
}

void Assembler::jump(Label label) {
  if (std::exchange(reachable, false))
    pendingJump = label;
}

void Assembler::flushJump() {
  if (!pendingJump)
    return;
  reachable = true;
  emit<insn::Jump>(*std::exchange(pendingJump, std::nullopt));
}

void Assembler::bind(Label label) {
  if (pendingJump == label) {
    pendingJump.reset();
    reachable = true;
  } else if (stateOf(label).isUsed) {
    flushJump();
    reachable = true;
  }
  stateOf(label).offset = code.size();
}

JumpTable Assembler::emitSwitch(Reg value, int32_t first) {
  tables.push_back({reachable ? image.addList({}) : kNone});
  emit<insn::Switch>(value, first, tables.back().list);
  return static_cast<JumpTable>(tables.size() - 1);
}

void Assembler::addTarget(JumpTable table, Label label) {
  TableState &state = tables[encode(table)];
  state.labels.push_back(encode(label));
  stateOf(label).isUsed |= state.list != kNone;
}

Label Assembler::beginLoop() {
  Label header = newLabel();
  if (reachable) {
    bind(header);
    emit<insn::LoopHeader>(loopCount++, 0);
  }
  return header;
}

void Assembler::endLoop(Label header) {
  uint32_t start = stateOf(header).offset;
  if (start == kNone)
    return;
  jump(header);
  flushJump();
  write32(start + offsetof(insn::LoopHeader, end), code.size());
}

Handler Assembler::newHandler(HandlerKind kind) {
  handlers.emplace_back(newLabel(), kind);
  return static_cast<Handler>(handlers.size() - 1);
}

void Assembler::setHandler(Handler handler) {
  isRangeOpen &= handler == currentHandler;
  currentHandler = handler;
}

void Assembler::bindHandler(Handler handler, Reg dst) {
  assert(!reachable);
  bind(handlers[encode(handler)].first);
  emit<insn::Catch>(dst);
}

void Assembler::finish(FunctionRecord &record) {
  assert(!reachable && !pendingJump);
  for (uint32_t offset : patches)
    write32(offset, labels[Instruction(code.data()).read<uint32_t>(offset)].offset);
  for (HandlerRecord &range : ranges)
    range.target = labels[range.target].offset;
  for (TableState &table : tables) {
    for (uint32_t &target : table.labels)
      target = labels[target].offset;
    if (table.list != kNone)
      image.replaceList(table.list, table.labels);
  }
  // Appending the handlers first also aligns the code.
  record.handlers = image.append<HandlerRecord>(ranges);
  record.code = image.append<uint8_t>(code);
  record.positions = image.append(positions.bytes());
  record.cacheCount = cacheCount;
  record.loopCount = loopCount;
  record.readsAllArguments = readsAllArguments;
}

} // namespace kiln::syntax

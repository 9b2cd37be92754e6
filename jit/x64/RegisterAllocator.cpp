//===- RegisterAllocator.cpp - Keeps values in registers while emitting ---===//

#include "jit/x64/RegisterAllocator.h"

#include "runtime/core/value/Value.h"

namespace kiln::x64 {
namespace {

/// All but rsp, rbp and the scratch registers.
constexpr RegisterMask kGeneral = 0xF3CF;
constexpr RegisterMask kVectors = 0x3FFF0000;
/// A loop's invariants leave this many registers of a kind for its other values.
constexpr int kSpareRegisters = 3;

RegisterMask classOf(const Node *value) { return value->rep == Rep::Float ? kVectors : kGeneral; }
RegisterMask bit(Register reg) { return RegisterMask{1} << reg; }

RegisterMask occupiedIn(std::span<const Node *const> state) {
  RegisterMask mask = 0;
  for (Register reg = 0; reg < kRegisterCount; ++reg)
    mask |= state[reg] != nullptr ? bit(reg) : 0;
  return mask;
}

} // namespace

RegisterAllocator::RegisterAllocator(const ir::Graph &graph, const Liveness &liveness,
                                     FrameLayout &frame, x86::Assembler &code)
    : liveness(liveness), frame(frame), code(code), entryStates(graph.blocks.size()) {
  entryStates[0] = Holders{};
  frame.slots.resize(graph.nodeCount());
  frame.forwards.resize(graph.blocks.size());
}

Register RegisterAllocator::find(const Holders &state, const Node *value) {
  const auto *found = std::ranges::find(state, value);
  return found == state.end() ? kNoRegister : static_cast<Register>(found - state.begin());
}

RegisterMask RegisterAllocator::occupied() const { return occupiedIn(holders); }

Place RegisterAllocator::slotAt(uint32_t slot) const {
  return {.offset = -8 * static_cast<int32_t>(slot + std::popcount(kCalleeSaved))};
}

Place RegisterAllocator::slotOf(const Node *value) {
  uint32_t &slot = frame.slots[value->id];
  if (slot == 0)
    slot = ++frame.slotCount;
  return slotAt(slot);
}

Place RegisterAllocator::placeOf(const Node *value) {
  value = underlying(value);
  if (value->has(ir::traits::Floating))
    return {.constant = value};
  Register reg = registerOf(value);
  return reg != kNoRegister ? Place{reg} : slotOf(value);
}

void RegisterAllocator::assign(Register reg, const Node *value) {
  holders[reg] = value;
  frame.usedRegisters |= bit(reg);
}

void RegisterAllocator::evict(RegisterMask mask) {
  for (Register reg = 0; reg < kRegisterCount; ++reg)
    if ((mask & bit(reg)) != 0)
      holders[reg] = nullptr;
}

Register RegisterAllocator::freeRegister(const Holders &state, const Node *value,
                                         RegisterMask allowed, Register preferred) {
  RegisterMask available = classOf(value) & allowed & ~occupiedIn(state);
  RegisterMask suitable = available & (liveness.crossesCall(value) ? kCalleeSaved : ~kCalleeSaved);
  if (preferred != kNoRegister && (available & bit(preferred)) != 0 &&
      (!liveness.crossesCall(value) || suitable == 0 || (suitable & bit(preferred)) != 0))
    return preferred;
  Register reg =
      available == 0 ? kNoRegister : std::countr_zero(suitable != 0 ? suitable : available);
  frame.usedRegisters |= available == 0 ? 0 : bit(reg);
  return reg;
}

Register RegisterAllocator::takeRegister(const Node *value, Register preferred) {
  Register chosen = freeRegister(holders, value, ~RegisterMask{0}, preferred);
  uint32_t farthest = 0;
  for (RegisterMask rest = chosen == kNoRegister ? classOf(value) & ~locked : 0; rest != 0;
       rest &= rest - 1) {
    Register reg = std::countr_zero(rest);
    if (uint32_t distance = liveness.distanceToUse(holders[reg], current); distance >= farthest) {
      farthest = distance;
      chosen = reg;
    }
  }
  assign(chosen, value);
  return chosen;
}

Register RegisterAllocator::peek(const Node *value, Register scratch) {
  Place place = placeOf(value);
  if (place.isRegister())
    return place.reg;
  emitMove({scratch}, place);
  return scratch;
}

Register RegisterAllocator::use(const Node *value, Register scratch) {
  value = underlying(value);
  Place place = placeOf(value);
  // A slow path must not push values out: that would add stores to the fast one.
  bool isPassing =
      liveness.isCold(current->block) || std::ranges::count(liveness.dyingAt(current), value) != 0;
  if (place.isMemory() && !isPassing)
    emitMove({takeRegister(value, kNoRegister)}, place);
  Register reg = peek(value, scratch);
  locked |= bit(reg);
  return reg;
}

void RegisterAllocator::releaseDying() {
  for (const Node *value : liveness.dyingAt(current))
    if (Register reg = registerOf(value); reg != kNoRegister)
      holders[reg] = nullptr;
}

Register RegisterAllocator::define(Register preferred) {
  releaseDying();
  if (const Node *phi = liveness.phiOf(current); phi != nullptr && entryStates[phi->block->id])
    if (Register reg = find(*entryStates[phi->block->id], phi);
        reg != kNoRegister && holders[reg] == nullptr)
      preferred = reg;
  return takeRegister(current, preferred);
}

void RegisterAllocator::storeIfSpilled(const Node *value) {
  if (Register reg = registerOf(value); reg != kNoRegister && frame.slots[value->id] != 0)
    emitMove(slotOf(value), {reg});
}

void RegisterAllocator::beginBlock(const Block *block) {
  holders = *entryStates[block->id];
  for (const Node *&value : holders)
    if (value != nullptr && !liveness.isLiveIn(value, block) &&
        !(value->block == block && value->is(Op::Phi)))
      value = nullptr;
  for (const Node *phi : block->phis)
    storeIfSpilled(phi);
}

void RegisterAllocator::beginNode(const Node *node) {
  current = node;
  locked = 0;
}

void RegisterAllocator::endNode() {
  releaseDying();
  storeIfSpilled(current);
  if (Register reg = registerOf(current); reg != kNoRegister && !liveness.isUsed(current))
    holders[reg] = nullptr;
}

RegisterAllocator::Holders RegisterAllocator::chooseEntryState(const Block *target,
                                                               size_t position) {
  std::vector<const Node *> invariants;
  bool loopCalls = false;
  if (target->isLoopHeader())
    std::tie(invariants, loopCalls) = liveness.needsOfLoop(*target->loop);

  Holders state{};
  if (!target->isLoopHeader())
    for (Register reg = 0; reg < kRegisterCount; ++reg)
      if (holders[reg] != nullptr && liveness.isLiveIn(holders[reg], target))
        state[reg] = holders[reg];
  for (const Node *phi : target->phis) {
    Register preferred = registerOf(phi->inputs[position]);
    Register reg =
        liveness.isUsed(phi) ? freeRegister(state, phi, ~RegisterMask{0}, preferred) : kNoRegister;
    if (reg != kNoRegister)
      state[reg] = phi;
  }
  for (const Node *value : invariants) {
    bool isCrowded = std::popcount(classOf(value) & ~occupiedIn(state)) <= kSpareRegisters;
    Register reg = isCrowded
                       ? kNoRegister
                       : freeRegister(state, value, loopCalls ? kCalleeSaved : ~RegisterMask{0},
                                      registerOf(value));
    if (reg != kNoRegister)
      state[reg] = value;
  }
  return state;
}

bool RegisterAllocator::enterFrom(const Block *block, const Block *target) {
  size_t position = std::ranges::find(target->predecessors, block) - target->predecessors.begin();
  std::optional<Holders> &state = entryStates[target->id];
  if (!state)
    state = chooseEntryState(target, position);
  std::vector<Move> moves;
  for (Register reg = 0; reg < kRegisterCount; ++reg)
    if (const Node *value = (*state)[reg]; value != nullptr && liveness.isLiveIn(value, target))
      moves.push_back({{reg}, placeOf(value)});
  for (const Node *phi : target->phis)
    if (Register reg = find(*state, phi); liveness.isUsed(phi))
      moves.push_back(
          {reg != kNoRegister ? Place{reg} : slotOf(phi), placeOf(phi->inputs[position])});
  bool anyMoves = std::ranges::any_of(moves, [](const Move &move) { return move.to != move.from; });
  emitMoves(std::move(moves));
  return anyMoves;
}

x86::Mem RegisterAllocator::constantInMemory(int64_t bits) {
  // A test fuses with its jump only if its address is not relative to the instruction.
  static constexpr uint64_t kOfTypeTests[] = {
      Value::kNotCellMask, Value::kInt32Tag, Value::kDoubleOffset,
      Value::kInt32Tag - Value::kDoubleOffset, Value::kDoubleOffset - ir::kLowestCell};
  if (const uint64_t *common = std::ranges::find(kOfTypeTests, static_cast<uint64_t>(bits));
      common != std::end(kOfTypeTests))
    return x86::ptr_abs(reinterpret_cast<uintptr_t>(common), sizeof *common);
  auto [entry, isNew] = constants.try_emplace(bits);
  if (isNew)
    entry->second = code.newLabel();
  return x86::qword_ptr(entry->second);
}

void RegisterAllocator::emitConstants() {
  // The first walk has nowhere to put them.
  if (!code.isInitialized())
    return;
  code.align(asmjit::AlignMode::kData, sizeof(int64_t));
  for (const auto &[bits, label] : constants) {
    code.bind(label);
    code.embedInt64(bits);
  }
}

/// It leaves the flags as they are.
void RegisterAllocator::emitMove(Place to, Place from) {
  if (to == from)
    return;
  bool toVector = to.isRegister() && to.reg >= kFirstVector;
  bool fromVector = from.isRegister() && from.reg >= kFirstVector;
  if (from.constant != nullptr) {
    int64_t bits = bitsOf(from.constant);
    Register carrier = to.isRegister() ? to.reg : kScratch;
    if (to.isMemory() && bits == static_cast<int32_t>(bits)) {
      code.mov(to.memory(), bits);
      return;
    }
    if (toVector) {
      code.movsd(vector(to.reg), constantInMemory(bits));
      return;
    }
    code.mov(bits == static_cast<uint32_t>(bits) ? x86::Gp(general(carrier).r32())
                                                 : general(carrier),
             bits);
    emitMove(to, {carrier});
  } else if (to.isMemory() && from.isMemory()) {
    emitMove({kVectorScratch}, from);
    emitMove(to, {kVectorScratch});
    forget(kVectorScratch);
  } else {
    auto operandOf = [](Place place) {
      return place.isMemory()            ? asmjit::Operand(place.memory())
             : place.reg >= kFirstVector ? asmjit::Operand(vector(place.reg))
                                         : asmjit::Operand(general(place.reg));
    };
    code.emit(toVector && fromVector   ? x86::Inst::kIdMovaps
              : toVector || fromVector ? x86::Inst::kIdMovq
                                       : x86::Inst::kIdMov,
              operandOf(to), operandOf(from));
  }
}

void RegisterAllocator::emitMoves(std::vector<Move> moves) {
  std::erase_if(moves, [](const Move &move) { return move.to == move.from; });
  bool usesVector = false;
  while (!moves.empty()) {
    auto isRead = [&](Place place) {
      return std::ranges::find(moves, place, &Move::from) != moves.end();
    };
    auto ready = std::ranges::find_if(moves, [&](const Move &move) { return !isRead(move.to); });
    if (ready != moves.end()) {
      emitMove(ready->to, ready->from);
      moves.erase(ready);
      continue;
    }
    // Only cycles are left. Setting one value aside opens one of them.
    Place blocked = moves[0].to;
    Place aside = {kOtherVectorScratch};
    // A trip through a vector register is slow, and a loop may make it in every round.
    if (std::ranges::all_of(moves, [](const Move &move) { return move.to.isRegister(); }) &&
        blocked.reg < kFirstVector)
      aside = {kScratch};
    usesVector |= aside.reg == kOtherVectorScratch;
    emitMove(aside, blocked);
    for (Move &move : moves)
      if (move.from == blocked)
        move.from = aside;
  }
  if (usesVector)
    forget(kOtherVectorScratch);
}

} // namespace kiln::x64

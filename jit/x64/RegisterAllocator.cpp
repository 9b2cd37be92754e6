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
/// A constant gets a register if its next use is within this many nodes.
constexpr uint32_t kNearby = 60;

RegisterMask classOf(const Node *value) { return value->rep == Rep::Float ? kVectors : kGeneral; }
RegisterMask bit(Register reg) { return RegisterMask{1} << reg; }

RegisterMask occupiedIn(std::span<const Node *const> state) {
  RegisterMask mask = 0;
  for (Register reg = 0; reg < kRegisterCount; ++reg)
    mask |= state[reg] != nullptr ? bit(reg) : 0;
  return mask;
}

int freeCount(std::span<const Node *const> state, RegisterMask among) {
  return std::popcount(among & ~occupiedIn(state));
}

} // namespace

RegisterAllocator::RegisterAllocator(const ir::Graph &graph, const Liveness &liveness,
                                     FrameLayout &frame, x86::Assembler &code)
    : liveness(liveness), frame(frame), code(code), entryStates(graph.blocks.size()) {
  entryStates[0] = State{};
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
  bool isFloating = value->has(ir::traits::Floating);
  Register reg = !isFloating || isWideConstant(value) ? registerOf(value) : kNoRegister;
  return reg != kNoRegister ? Place{reg} : isFloating ? Place{.constant = value} : slotOf(value);
}

void RegisterAllocator::assign(Register reg, const Node *value) {
  holders[reg] = value;
  unsaved = value == current ? unsaved | bit(reg) : unsaved & ~bit(reg);
  frame.usedRegisters |= bit(reg);
}

void RegisterAllocator::evict(RegisterMask mask) {
  for (mask &= occupied(); mask != 0; mask &= mask - 1) {
    Register reg = std::countr_zero(mask);
    if ((unsaved & bit(reg)) != 0)
      emitMove(slotOf(holders[reg]), {reg});
    holders[reg] = nullptr;
  }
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

Register RegisterAllocator::chooseVictim(const Node *value) const {
  Register chosen = kNoRegister;
  uint32_t farthest = 0;
  for (RegisterMask rest = classOf(value) & ~locked; rest != 0; rest &= rest - 1) {
    Register reg = std::countr_zero(rest);
    // Giving up a constant costs least, and a value that must be stored most.
    uint32_t ease = holders[reg]->isConstant() ? 4 : (unsaved & bit(reg)) == 0 ? 2 : 1;
    if (uint32_t distance = liveness.distanceToUse(holders[reg], current) * ease;
        distance >= farthest) {
      farthest = distance;
      chosen = reg;
    }
  }
  return chosen;
}

Register RegisterAllocator::takeRegister(const Node *value, Register preferred) {
  Register chosen = freeRegister(holders, value, ~RegisterMask{0}, preferred);
  if (chosen == kNoRegister) {
    chosen = chooseVictim(value);
    evict(bit(chosen));
  }
  assign(chosen, value);
  return chosen;
}

void RegisterAllocator::makeRoomForResult() {
  auto freesOne = [&](const Node *value) {
    return classOf(value) == classOf(current) && registerOf(value) != kNoRegister;
  };
  if (freeCount(holders, classOf(current)) == 0 &&
      std::ranges::none_of(liveness.dyingAt(current), freesOne))
    evict(bit(chooseVictim(current)));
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
  // A slow path would only have to bring back what it pushed out.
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
    if (Register reg = find(entryStates[phi->block->id]->holders, phi);
        reg != kNoRegister && holders[reg] == nullptr)
      preferred = reg;
  return takeRegister(current, preferred);
}

void RegisterAllocator::beginBlock(const Block *block) {
  holders = entryStates[block->id]->holders;
  unsaved = entryStates[block->id]->unsaved;
  for (const Node *&value : holders)
    if (value != nullptr && !liveness.isLiveIn(value, block) &&
        !(value->block == block && value->is(Op::Phi)))
      value = nullptr;
}

void RegisterAllocator::beginNode(const Node *node) {
  current = node;
  locked = 0;
  if (!liveness.isCold(node->block) && !node->is(Op::Call))
    loadConstants();
}

void RegisterAllocator::loadConstants() {
  liveness.forEachOperand(current, [&](const Node *value) {
    if (!value->isConstant() || registerOf(value) != kNoRegister ||
        freeCount(holders, classOf(value)) <= kSpareRegisters ||
        liveness.distanceToNextUse(value, current) > kNearby)
      return;
    emitMove({takeRegister(value, kNoRegister)}, {.constant = value});
  });
}

void RegisterAllocator::endNode() {
  releaseDying();
  if (Register reg = registerOf(current); reg != kNoRegister && !liveness.isUsed(current))
    holders[reg] = nullptr;
}

void RegisterAllocator::placeInvariants(const Block *header, State &state) {
  auto [invariants, loopCalls] = liveness.needsOfLoop(*header->loop);
  RegisterMask allowed = loopCalls ? kCalleeSaved : ~RegisterMask{0};
  // Those that are in a register choose first, so that they need not move.
  std::vector<const Node *> placed;
  std::map<RegisterMask, int> room;
  for (RegisterMask kind : {kGeneral, kVectors})
    room[kind] = std::min(freeCount(state.holders, kind) - kSpareRegisters,
                          freeCount(state.holders, kind & allowed));
  for (const Node *value : invariants)
    if (room[classOf(value)]-- > 0)
      placed.push_back(value);
  std::ranges::partition(placed,
                         [&](const Node *value) { return registerOf(value) != kNoRegister; });
  for (const Node *value : placed) {
    Register from = registerOf(value);
    Register reg = freeRegister(state.holders, value, allowed, from);
    state.holders[reg] = value;
    // One that may lose its register is stored before the loop, and not in each round.
    if (from != kNoRegister && (unsaved & bit(from)) != 0 && !loopCalls &&
        room[classOf(value)] > kSpareRegisters)
      state.unsaved |= bit(reg);
  }
}

RegisterAllocator::State RegisterAllocator::chooseEntryState(const Block *target, size_t position) {
  State state;
  if (!target->isLoopHeader())
    for (Register reg = 0; reg < kRegisterCount; ++reg)
      if (holders[reg] != nullptr && liveness.isLiveIn(holders[reg], target)) {
        state.holders[reg] = holders[reg];
        state.unsaved |= unsaved & bit(reg);
      }
  for (const Node *phi : target->phis) {
    Register preferred = registerOf(phi->inputs[position]);
    Register reg = liveness.isUsed(phi)
                       ? freeRegister(state.holders, phi, ~RegisterMask{0}, preferred)
                       : kNoRegister;
    if (reg != kNoRegister) {
      state.holders[reg] = phi;
      state.unsaved |= bit(reg);
    }
  }
  if (target->isLoopHeader())
    placeInvariants(target, state);
  return state;
}

bool RegisterAllocator::enterFrom(const Block *block, const Block *target) {
  size_t position = std::ranges::find(target->predecessors, block) - target->predecessors.begin();
  std::optional<State> &state = entryStates[target->id];
  if (!state)
    state = chooseEntryState(target, position);
  std::vector<Move> moves;
  for (Register reg = 0; reg < kRegisterCount; ++reg) {
    if (const Node *value = state->holders[reg];
        value != nullptr && liveness.isLiveIn(value, target))
      moves.push_back({{reg}, placeOf(value)});
    const Node *held = holders[reg];
    if (held == nullptr || (unsaved & bit(reg)) == 0 || !liveness.isLiveIn(held, target))
      continue;
    if (Register there = find(state->holders, held);
        there == kNoRegister || (state->unsaved & bit(there)) == 0)
      moves.push_back({slotOf(held), {reg}});
  }
  for (const Node *phi : target->phis)
    if (Register reg = find(state->holders, phi); liveness.isUsed(phi))
      moves.push_back(
          {reg != kNoRegister ? Place{reg} : slotOf(phi), placeOf(phi->inputs[position])});
  bool anyMoves = std::ranges::any_of(moves, [](const Move &move) { return move.to != move.from; });
  emitMoves(std::move(moves));
  return anyMoves;
}

x86::Mem RegisterAllocator::constantInMemory(int64_t bits) {
  // A test fuses with its jump only if its address is not relative to the instruction.
  static constexpr uint64_t kOfTypeTests[] = {Value::kNotCellMask, Value::kInt32Tag,
                                              Value::kInt32Tag - Value::kDoubleOffset,
                                              Value::kDoubleOffset - ir::kLowestCell};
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

//===- Heating.cpp - From baseline code to optimized code -----------------===//
//
// Each block of baseline code counts down to its next visit here. A visit may sample the
// block; at a function's entry or a loop's header it also decides what to optimize.
//
//===----------------------------------------------------------------------===//

#include "jit/baseline/Upcalls.h"
#include "jit/tiering/Tiers.h"

namespace kiln {
namespace {

/// The intervals between a block's samples grow by this factor, up to the limit.
constexpr uint64_t kSampleGrowth = 3;
constexpr uint64_t kMaxSampleInterval = 1 << 16;
constexpr uint64_t kDenseSamples = 2000;
/// The longest countdown of an entry or a loop header, which wait for the compiling thread.
constexpr uint64_t kMaxPollInterval = 100;
/// A loop is hot after so many rounds for each call of the threshold.
constexpr uint64_t kRoundsPerHotCall = 4;
/// In bytes of bytecode. A larger function or loop stays in baseline code, but loops inside it are
/// optimized.
constexpr uint32_t kMaxOptimizedSize = 120'000;

const insn::LoopHeader &headerAt(const Code &code, uint32_t offset) {
  return Instruction(code.bytecode + offset).as<insn::LoopHeader>();
}

bool isSmallEnough(const Code &code, uint32_t loopOffset) {
  return headerAt(code, loopOffset).end - loopOffset <= kMaxOptimizedSize;
}

bool mayOptimizeWhole(Code &code) {
  return !Tiers::stateOf(code).isOptimized && code.record->code.count <= kMaxOptimizedSize;
}

/// The block that heads the loop around the one at the frame's pc; kNone if there is none that may
/// be optimized.
uint32_t outerLoopOf(const Frame &frame, const Profile &profile) {
  for (uint32_t block = profile.blockAt(frame.offset()); block-- > 1;) {
    uint32_t start = profile.blocks[block].start;
    if (Instruction(frame.code->bytecode + start).is<insn::LoopHeader>() &&
        headerAt(*frame.code, start).end > frame.offset())
      return isSmallEnough(*frame.code, start) ? block : kNone;
  }
  return kNone;
}

} // namespace

BaselineCode &baseline::codeOf(const Frame &frame) { return *Tiers::stateOf(*frame.code).baseline; }

const void *baseline::visitBlock(uint32_t block) {
  return Tiers::of(kilnRuntime).visitBlock(*kilnRuntime.topFrame, block);
}

const void *Tiers::visitBlock(Frame &frame, uint32_t index) {
  Code &code = *frame.code;
  FunctionState &state = stateOf(code);
  BaselineCode &baseline = *state.baseline;
  Profile &profile = baseline.profile;
  BlockFeedback &block = profile.blocks[index];
  frame.setOffset(block.start);
  Instruction first(frame.pc);
  bool isLoop = index != 0 && first.is<insn::LoopHeader>();

  uint64_t count = profile.count(index);
  bool samples = count >= block.nextSample;
  if (samples)
    block.nextSample = count + std::min(1 + (count - 1) * (kSampleGrowth - 1), kMaxSampleInterval);
  // A saved profile is also asked about rare types, which sparse samples would miss.
  if (count < kDenseSamples && !rt.options.profileOut.empty())
    block.nextSample = count + 1;
  if (isLoop && samples && observer != nullptr)
    observer->noteLoop(frame, count);
  uint64_t interval = block.nextSample - count;
  if (index == 0 || isLoop)
    interval = std::min({interval, kMaxPollInterval, uint64_t{rt.options.jitThreshold}});
  profile.restart(index, static_cast<int32_t>(interval - 1));

  compileThread.installFinished();
  if (index == 0) {
    profile.noteEntry(rt, frame);
    if (count >= state.dueAt && mayOptimizeWhole(code))
      optimize(code, nullptr);
    samples &= !first.is<insn::LoopHeader>();
  }
  if (isLoop) {
    LoopState &loop = state.loops[first.as<insn::LoopHeader>().loop];
    if (loop.entry.module == nullptr)
      visitLoop(frame, index, loop);
    if (loop.entry.module != nullptr) {
      profile.restart(index, 0);
      if (++loop.entryUses > 2 && !state.isCompiling)
        wantOuterCode(frame);
      if (runLoopEntry(loop.entry, frame).isException())
        return baseline.addressOfHandler(frame);
      // An exit at the header must get past it, or the same guard might fail without end.
      uint32_t reached = profile.blockAt(frame.offset());
      if (reached != index && profile.blocks[reached].start == frame.offset())
        return baseline.addressOfBlock(reached);
      samples = true;
    }
  }
  return samples ? baseline.sample(rt, frame) : nullptr;
}

/// Optimizes the outermost code that is still being entered often: that serves the loop too.
void Tiers::visitLoop(Frame &frame, uint32_t block, LoopState &loop) {
  Code &code = *frame.code;
  FunctionState &state = stateOf(code);
  Profile &profile = state.baseline->profile;
  uint64_t rounds = profile.count(block);
  if (rounds < loop.dueAt && !loop.isWanted)
    return;
  uint32_t outer = outerLoopOf(frame, profile);
  uint64_t calls = profile.count(0);
  uint64_t outerRounds = outer != kNone ? profile.count(outer) : 0;
  if (loop.dueAt != 0 || loop.isWanted) {
    bool isCalledOften = calls > loop.callsBefore + 1 && mayOptimizeWhole(code);
    if (isCalledOften && !loop.isWanted) {
      if (!optimize(code, nullptr))
        return;
    } else if (outerRounds > loop.outerRoundsBefore + 1 && !loop.isWanted) {
      wantOuterCode(frame);
    } else if (isSmallEnough(code, frame.offset()) && !optimize(code, &frame)) {
      return;
    }
  }
  loop.isWanted = false;
  loop.dueAt = rounds + rt.options.jitThreshold * kRoundsPerHotCall;
  loop.callsBefore = calls;
  loop.outerRoundsBefore = outerRounds;
}

void Tiers::wantOuterCode(Frame &frame) {
  Code &code = *frame.code;
  FunctionState &state = stateOf(code);
  Profile &profile = state.baseline->profile;
  if (uint32_t outer = outerLoopOf(frame, profile); outer != kNone && profile.count(outer) > 2) {
    LoopState &loop = state.loops[headerAt(code, profile.blocks[outer].start).loop];
    loop.isWanted = loop.entry.module == nullptr;
    profile.restart(outer, 0);
  } else if (profile.count(0) > 2 && mayOptimizeWhole(code)) {
    optimize(code, nullptr);
  }
}

} // namespace kiln

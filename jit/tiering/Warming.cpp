//===- Warming.cpp - Counts, then profiles, interpreted functions ---------===//

#include "jit/tiering/Tiers.h"
#include "runtime/object/Function.h"

#include <alloca.h>
#include <utility>

namespace kiln {
namespace {

/// A round of a loop counts as a fraction of a call.
constexpr uint64_t kRoundsPerCall = 4;

/// Either is enough of a profile.
constexpr uint32_t kProfiledCalls = 60;
constexpr uint32_t kProfiledSteps = 6000;
/// The rounds that one call must make before a loop of it is compiled by itself.
constexpr uint32_t kRoundsForLoopEntry = 200;
/// So many steps count as a round too, or a long body would be profiled for too long.
constexpr uint32_t kStepsPerRound = 200;
constexpr uint32_t kMaxWaitingSteps = 200'000;
/// In bytes of bytecode. A larger function or loop is not compiled, but loops inside it may be.
constexpr uint32_t kMaxCompiledSize = 120'000;

bool isTooLarge(const Frame &frame) {
  return Instruction(frame.pc).as<insn::LoopHeader>().end - frame.offset() > kMaxCompiledSize;
}

Result<Value> runLoopEntry(CompiledFunction entry, Frame &frame) {
  return entry.address<Result<Value> (*)(Frame *)>()(&frame);
}

/// Picks the loop to compile in a call that does not end: one that runs long by itself, or else the
/// one around those that do not.
class LoopChooser {
public:
  explicit LoopChooser(uint32_t threshold) : threshold(threshold) {}

  void countStep() { ++steps; }
  bool isDue(uint32_t loop, const LoopState &state) {
    bool goesOutwards = loop < std::exchange(previous, loop);
    uint32_t weight = 1 + std::exchange(steps, 0) / kStepsPerRound;
    streak = goesOutwards ? 0 : streak + weight;
    total += weight;
    return (goesOutwards ? total : streak) >= threshold && state.profiledRounds > 2;
  }

private:
  uint32_t threshold;
  uint32_t steps = 0;
  uint32_t previous = 0;
  uint32_t total = 0;
  uint32_t streak = 0;
};

} // namespace

bool Tiers::isWarm(const Code &code) const {
  const auto *state = static_cast<const FunctionState *>(code.tierData);
  return code.interpreterEntries + (state != nullptr ? state->rounds / kRoundsPerCall : 0) >=
         (rt.options.stressJit ? 0 : rt.options.jitThreshold);
}

bool Tiers::mayProfile(Code &code) const {
  return !rt.options.noJit && code.realm == &rt.mainRealm && rt.realm == &rt.mainRealm &&
         !stateOf(code).staysInterpreted;
}

Result<Value> Tiers::enterCounting(Runtime &rt, Function *callee, Value thisValue,
                                   const Value *args, uint32_t count, Value newTarget) {
  Tiers &tiers = of(rt);
  // What a profiled function calls is profiled too, so that it can be inlined.
  if (tiers.isWarm(*callee->code) || (rt.topFrame == tiers.profiledFrame && rt.topFrame != nullptr))
    return tiers.enterProfiled(callee, thisValue, args, count, newTarget);
  return interpret(rt, callee, thisValue, args, count, newTarget);
}

[[gnu::noinline]] Result<Value> Tiers::enterProfiled(Function *callee, Value thisValue,
                                                     const Value *args, uint32_t count,
                                                     Value newTarget) {
  Code &code = *callee->code;
  if (code.record->code.count > kMaxCompiledSize)
    code.entry = interpret;
  FunctionState &state = stateOf(code);
  uint32_t enoughCalls = rt.options.stressJit ? 2 : kProfiledCalls;
  bool isProfiled = state.profiledCalls >= enoughCalls ||
                    (state.profiledCalls != 0 && state.profiledSteps >= kProfiledSteps);
  bool refuses = code.entry == interpret || !mayProfile(code) ||
                 (code.record->isClassConstructor() && newTarget.isUndefined()) ||
                 reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - Frame::byteSize(code) <
                     rt.stackLimit;
  if (isProfiled && !refuses) {
    if (isWarm(code))
      compile(code, nullptr);
    installFinished();
  }
  if (isProfiled || refuses)
    return (code.entry != enterCounting ? code.entry : interpret)(rt, callee, thisValue, args,
                                                                  count, newTarget);

  ++code.interpreterEntries;
  Frame &frame = Frame::push(rt, alloca(Frame::byteSize(code)), code, callee, thisValue, args,
                             count, newTarget, 0);
  std::copy_n(args, std::min<uint32_t>(count, code.record->parameterCount), frame.registers());
  noteEntry(state.profile, frame);
  Result<Value> result = resume(frame);
  // Counted at the end, so that a recursion is profiled on its way back too.
  ++state.profiledCalls;
  return result;
}

Result<Value> Tiers::resume(Frame &frame) {
  std::optional<Result<Value>> result =
      mayProfile(*frame.code) ? profile(frame, 0, kNone) : std::nullopt;
  if (!result)
    return runFrame(rt, frame);
  rt.topFrame = frame.parent;
  return *result;
}

/// Steps while the frame's offset is in [start, end). A return is made only if `end` is kNone.
/// Gives the function's result or exception, if it gets that far.
std::optional<Result<Value>> Tiers::profile(Frame &frame, uint32_t start, uint32_t end) {
  FunctionState &state = stateOf(*frame.code);
  const Frame *outer = std::exchange(profiledFrame, &frame);
  LoopChooser chooser(rt.options.stressJit ? 1 : kRoundsForLoopEntry);
  uint32_t firstStep = state.profiledSteps;
  std::optional<Result<Value>> result;
  while (!result && start <= frame.offset() && frame.offset() < end && !state.staysInterpreted) {
    Instruction instruction(frame.pc);
    ++state.profiledSteps;
    chooser.countStep();
    if (end != kNone && (instruction.is<insn::Return>() || instruction.is<insn::Suspend>()))
      break;
    if (!instruction.is<insn::LoopHeader>()) {
      result = stepAndNote(rt, state.profile, frame);
      continue;
    }

    uint32_t index = instruction.as<insn::LoopHeader>().loop;
    LoopState &loop = state.loops[index];
    state.profile.sites.try_emplace(frame.offset());
    ++state.rounds;
    ++loop.profiledRounds;
    if (isTooLarge(frame))
      break;
    bool isDue = chooser.isDue(index, loop);
    if (isDue && loop.entry.module == nullptr)
      compile(*frame.code, &frame);
    installFinished();
    // The plain interpreter is a faster way to wait for a compilation that takes long.
    if (isDue && loop.entry.module == nullptr && state.profiledSteps - firstStep > kMaxWaitingSteps)
      break;
    const uint8_t *header = frame.pc;
    if (loop.entry.module != nullptr) {
      profiledFrame = nullptr;
      bool hasThrown = runLoopEntry(loop.entry, frame).isException();
      profiledFrame = &frame;
      if (hasThrown && !frame.moveToHandler())
        result = Thrown{};
    }
    if (frame.pc == header && !result)
      frame.pc += instruction.size();
  }
  profiledFrame = outer;
  return result;
}

Result<void> Tiers::enterLoop(Frame &frame, uint32_t loop) {
  FunctionState &state = stateOf(*frame.code);
  if (CompiledFunction entry = state.loops[loop].entry; entry.module != nullptr) {
    TRY(runLoopEntry(entry, frame));
    return {};
  }
  ++state.rounds;
  if (state.isCompiling) {
    installFinished();
    return {};
  }
  if (!isWarm(*frame.code) || !mayProfile(*frame.code) || isTooLarge(frame))
    return {};
  if (std::optional<Result<Value>> result =
          profile(frame, frame.offset(), Instruction(frame.pc).as<insn::LoopHeader>().end))
    TRY(*result);
  return {};
}

} // namespace kiln

//===- Warming.cpp - From the interpreter to baseline code ----------------===//

#include "frontend/bytecode/Walk.h"
#include "jit/tiering/Tiers.h"
#include "runtime/core/vm/LazyBytecode.h"

namespace kiln {
namespace {

/// A round of a loop counts as a fraction of a call.
constexpr uint64_t kRoundsPerCall = 4;
/// In bytes of bytecode. The offsets in a larger function's code might not fit their fields.
constexpr uint32_t kMaxBaselineSize = 16 << 20;

/// Baseline code notes what misses a cache, so it must start with empty ones.
void clearAccessCaches(Code &code) {
  forEachInstruction(code.unit->image, *code.record, [&](uint32_t, Instruction instruction) {
    if (std::optional<uint32_t> cache = namedAccessCacheOf(instruction))
      clearCache(code.caches[*cache]);
  });
}

} // namespace

void Tiers::warmUp(Code &code) {
  compileThread.installFinished();
  if (std::exchange(stateOf(code).hasAskedForBaseline, true))
    return;
  code.ensureCaches();
  auto result = std::make_shared<std::unique_ptr<BaselineCode>>();
  auto compile = [result, &code, hints = BaselineCode::hintsFor(code)] {
    if (code.record->code.count <= kMaxBaselineSize)
      *result = BaselineCode::compile(code, hints);
  };
  if (isGrowing(*code.unit)) {
    compile();
    return installBaseline(code, std::move(*result));
  }
  warming.push_back(&code);
  compileThread.submit(
      {compile, [this, result, &code] { installBaseline(code, std::move(*result)); }},
      CompileThread::Length::Quick);
}

void Tiers::installBaseline(Code &code, std::unique_ptr<BaselineCode> baseline) {
  std::erase(warming, &code);
  if (rt.options.traceOpt)
    trace("baseline", {&code, kNone}, baseline != nullptr ? "compiled" : "could not be compiled");
  if (code.entry == enterCounting)
    code.entry = baseline != nullptr ? baseline->entry() : interpret;
  if (baseline == nullptr)
    return;
  clearAccessCaches(code);
  // Code and profile take about this much for each byte of bytecode.
  constexpr size_t kGrowth = 24;
  if (code.unit->keeper != nullptr)
    rt.heap.noteExternalAllocation(sizeof(BaselineCode) + kGrowth * code.record->code.count);
  stateOf(code).baseline = std::move(baseline);
  stateOf(code).dueAt = rt.options.jitThreshold;
}

Result<Value> Tiers::enterCounting(Runtime &rt, Function *callee, Value thisValue,
                                   const Value *args, uint32_t count, Value newTarget) {
  Code &code = *callee->code;
  if (code.interpreterEntries + 1 >= rt.options.baselineThreshold) [[unlikely]] {
    of(rt).warmUp(code);
    if (code.entry != enterCounting)
      return code.entry(rt, callee, thisValue, args, count, newTarget);
  }
  return interpret(rt, callee, thisValue, args, count, newTarget);
}

Result<Value> Tiers::resume(Frame &frame) {
  BaselineCode *baseline = stateOf(*frame.code).baseline.get();
  if (baseline == nullptr)
    return runFrame(rt, frame);
  // At its start, a block counts and samples itself.
  uint32_t block = baseline->profile.blockAt(frame.offset());
  return baseline->resume(frame, baseline->profile.blocks[block].start == frame.offset()
                                     ? baseline->addressOfBlock(block)
                                     : baseline->sample(rt, frame));
}

std::optional<Result<Value>> Tiers::enterLoop(Frame &frame, uint32_t loop) {
  Code &code = *frame.code;
  FunctionState &state = stateOf(code);
  if (state.baseline != nullptr)
    return resume(frame);
  if (CompiledFunction entry = state.loops[loop].entry; entry.module != nullptr) {
    if (runLoopEntry(entry, frame).isException() && !frame.moveToHandler())
      return Thrown{};
  } else if (!rt.options.noJit && code.realm == &rt.mainRealm &&
             code.interpreterEntries + ++state.rounds / kRoundsPerCall >=
                 rt.options.baselineThreshold) {
    warmUp(code);
  }
  return std::nullopt;
}

} // namespace kiln

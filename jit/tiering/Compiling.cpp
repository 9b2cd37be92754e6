//===- Compiling.cpp - Starts, installs and retires the JIT's code --------===//

#include "jit/feedback/LiveFacts.h"
#include "jit/tiering/Tiers.h"

namespace kiln {
namespace {

/// After this many retirements, code that has not run yet is compiled too.
constexpr uint32_t kRetirementsBeforeCoveringAll = 4;
/// And after this many, nothing is predicted.
constexpr uint32_t kRetirementsBeforeGivingUp = 16;
constexpr uint32_t kMaxRetirements = 30;

/// The deoptimizations that it takes to retire code. Each retirement makes the next wait longer.
uint64_t patienceFor(EntryKind kind, uint32_t retirements) {
  return uint64_t{kind == EntryKind::Loop ? 2U : 10U} << std::min(retirements, 4U);
}

} // namespace

void Tiers::compile(Code &code, const Frame *loop) {
  FunctionState &state = stateOf(code);
  if (state.isCompiling || state.staysInterpreted)
    return;
  state.isCompiling = true;

  auto task = std::make_unique<JitTask>();
  task->code = &code;
  LiveProgram program{[&](const Unit &unit) { return unitIndex(unit); },
                      [](const Code &other) {
                        return other.tierData != nullptr
                                   ? &static_cast<FunctionState *>(other.tierData)->profile
                                   : nullptr;
                      }};
  task->facts =
      collectFacts(rt, program, code,
                   {state.retirements >= kRetirementsBeforeCoveringAll, state.distrustsBuiltins,
                    state.retirements >= kRetirementsBeforeGivingUp});
  if (loop != nullptr) {
    task->loopOffset = loop->offset();
    for (Value value :
         std::span(const_cast<Frame *>(loop)->registers(), code.record->registerCount))
      task->facts.variants[0].loopEntryTypes[task->loopOffset].push_back(
          state.retirements == 0 ? typeOfValue(value) : types::All);
  }
  for (const Unit *unit : units) {
    task->images.push_back(unit->image);
    task->units.push_back({nullptr, unit->codes, unit->variables});
  }
  compiler.submit(std::move(task), rt.options.stressJit);
}

void Tiers::installFinished() {
  if (!compiler.hasFinished())
    return;
  for (std::unique_ptr<JitTask> &task : compiler.takeFinished()) {
    Code &code = *task->code;
    FunctionState &state = stateOf(code);
    state.isCompiling = false;
    state.staysInterpreted |= !task->succeeded;
    if (rt.options.traceOpt)
      trace("opt", {&code, task->loopOffset},
            task->succeeded ? std::to_string(task->milliseconds) + " ms" : "could not be compiled");
    if (!task->succeeded)
      continue;
    CompiledCode compiled{reinterpret_cast<const TableHeader *>(task->tables.data()),
                          task->cells.data(), task->values.data(), task->caches.data(),
                          task->addresses.data()};
    auto *module = new (task->module) CodeModule(rt, compiled, units);
    codeMap.add(*module, task->addresses.back());
    for (uint32_t id = 0; id < module->counters.size(); ++id)
      attach({module, id}, code);
    installed.push_back(std::move(task));
  }
}

void Tiers::retire(CompiledFunction function) {
  if (std::exchange(function.counters().isRetired, true))
    return;
  function.module->poison(function.id);
  Code &code = function.code();
  FunctionState &state = stateOf(code);
  state.staysInterpreted |= ++state.retirements > kMaxRetirements;
  state.profiledCalls = state.profiledSteps = 0;
  if (function.record().kind != EntryKind::Loop)
    code.entry = enterCounting;
  for (LoopState &loop : state.loops)
    if (loop.entry.module == function.module && loop.entry.id == function.id)
      loop = {};
}

void Tiers::noteDeopt(CompiledFunction function, ExitCause cause, const void *returnAddress) {
  FunctionCounters &counters = function.counters();
  CodePosition position = function.module->positionOf(cause.site);
  ++counters.deopts;
  if (rt.options.traceDeopt)
    trace("deopt", position, describe(cause.reason));
  if (rt.options.noJit || rt.options.stressDeopt)
    return;

  // Code that calls a retired typed entry directly would go on doing so.
  if (std::optional<CompiledFunction> caller = codeMap.findFunction(returnAddress);
      caller && counters.isRetired && function.record().kind == EntryKind::Typed)
    retire(*caller);
  if (counters.isRetired ||
      counters.deopts < patienceFor(function.record().kind, stateOf(function.code()).retirements))
    return;
  Profile &profile = stateOf(*position.code).profile;
  if (auto site = profile.sites.find(position.offset); site != profile.sites.end() &&
                                                       function.module != built &&
                                                       cause.reason != ExitReason::Unreached)
    site->second.failures = std::min(site->second.failures + 1, UINT8_MAX);
  stateOf(function.code()).distrustsBuiltins |=
      cause.reason == ExitReason::BrokenAssumption && function.module != built;
  retire(function);
}

} // namespace kiln

//===- Compiling.cpp - Starts, installs and retires the JIT's code --------===//

#include "jit/feedback/LiveFacts.h"
#include "jit/tiering/Tiers.h"
#include "runtime/core/vm/LazyBytecode.h"

namespace kiln {
namespace {

/// After this many retirements, code that has not run yet is compiled too.
constexpr uint32_t kRetirementsBeforeCoveringAll = 4;
/// And after this many, nothing is predicted.
constexpr uint32_t kRetirementsBeforeGivingUp = 16;
constexpr uint32_t kMaxRetirements = 30;
/// After this many of them for a changed builtin or property, nothing more is assumed.
constexpr uint32_t kMaxBrokenAssumptions = 3;

/// How often a function waits for its implicit callees to get a profile.
constexpr uint32_t kMaxPostponements = 8;

/// The deoptimizations that it takes to retire code. Each retirement makes the next wait longer.
uint64_t patienceFor(EntryKind kind, uint32_t retirements) {
  return uint64_t{kind == EntryKind::Loop ? 2U : 10U} << std::min(retirements, 4U);
}

void blameSites(const CodeModule &module, ExitCause cause) {
  using enum ExitReason;
  constexpr int kMaxCount = 15;
  if (cause.reason == Unreached)
    return;
  bool blamesCallers =
      cause.reason == WrongShape || cause.reason == WrongLayout || cause.reason == WrongCallee;
  bool isPersistent = false;
  for (uint32_t index = cause.site; index != kNone;
       index = module.tables().view(module.tables().sites)[index].caller) {
    CodePosition position = module.positionOf(index);
    SiteFeedback *site = Tiers::profileOf(*position.code)->findSite(position.offset);
    if (site != nullptr && index == cause.site) {
      isPersistent = site->failures > 1;
      site->runsCode |= cause.reason == RunsCode;
      site->failures = std::min(site->failures + 1, kMaxCount);
    } else if (site != nullptr && (blamesCallers || isPersistent)) {
      site->inlinedFailures = std::min(site->inlinedFailures + 1, kMaxCount);
    }
  }
}

} // namespace

Profile *Tiers::profileOf(const Code &code) {
  const auto *state = static_cast<const FunctionState *>(code.tierData);
  return state != nullptr && state->baseline != nullptr ? &state->baseline->profile : nullptr;
}

Caution Tiers::cautionFor(Code &code) {
  const FunctionState &state = stateOf(code);
  // What has not run yet would go unnoted in a saved profile.
  bool isRecorded = !code.unit->runtime->options.profileOut.empty();
  return {state.retirements >=
              (isRecorded ? kRetirementsBeforeGivingUp : kRetirementsBeforeCoveringAll),
          state.brokenAssumptions >= kMaxBrokenAssumptions,
          state.retirements >= kRetirementsBeforeGivingUp};
}

/// Built code leaves no profile, and so cannot be inlined. A call loses little by that, but a
/// generator, an iterator's method or a trap loses much. Gives the small ones that have none.
static std::vector<Code *> unprofiledImplicitCallees(const Facts &facts,
                                                     std::span<Unit *const> units) {
  constexpr uint32_t kMaxSize = 1000;
  auto codeOf = [&](const Variant &variant) {
    return &units[variant.function.unit]->codes[variant.function.index];
  };
  std::vector<Code *> callees;
  for (const Variant &caller : facts.variants) {
    for (const auto &[offset, site] : caller.sites) {
      if (site.frequency < kColdFrequency)
        continue;
      Opcode opcode = Instruction(codeOf(caller)->bytecode + offset).opcode();
      bool isCall = opcode >= Opcode::Call && opcode <= Opcode::ConstructForward;
      for (const std::vector<CallTarget> *targets : {&site.targets, &site.forwardedTargets}) {
        if (targets->size() != 1 || targets->front().variant == kNone)
          continue;
        Code *callee = codeOf(facts.variants[targets->front().variant]);
        const Profile *profile = Tiers::profileOf(*callee);
        bool isImplicit = !isCall || site.targets.empty() || callee->record->isGenerator;
        if (isImplicit && callee->record->code.count <= kMaxSize &&
            (profile == nullptr || profile->count(0) == 0))
          callees.push_back(callee);
      }
    }
  }
  return callees;
}

bool Tiers::optimize(Code &code, const Frame *loop) {
  FunctionState &state = stateOf(code);
  if (state.isCompiling || state.staysInBaseline || compileThread.isBusy())
    return false;
  state.isCompiling = true;

  auto task = std::make_shared<JitTask>();
  task->code = &code;
  // The optimizer is shown no evaluated text but what it uses, since the rest may be freed.
  std::set<const Unit *> used;
  auto indexOf = [&](const Unit &unit) {
    if (unit.keeper != nullptr && used.insert(&unit).second) {
      task->keepers.emplace_back(unit.keeper);
      generateAll(const_cast<Unit &>(unit));
    }
    return unitIndex(const_cast<Unit &>(unit));
  };
  LiveProgram program{indexOf, profileOf};
  isReadingProfiles = true;
  task->facts = collectFacts(rt, program, code, cautionFor(code));
  isReadingProfiles = false;
  for (Code *callee : unprofiledImplicitCallees(task->facts, units)) {
    const char *entry = reinterpret_cast<const char *>(callee->entry);
    if (std::optional<CompiledFunction> function = codeMap.findFunction(entry + 1);
        function && function->module == built) {
      retire(*function);
      state.isCompiling = false;
    } else if (state.postponements < kMaxPostponements) {
      ++state.postponements;
      state.isCompiling = false;
    }
  }
  // It comes up again once they have run for a while.
  if (!state.isCompiling) {
    state.dueAt = state.baseline->profile.count(0) + rt.options.jitThreshold;
    return true;
  }
  if (loop != nullptr) {
    task->loopOffset = loop->offset();
    for (Value value :
         std::span(const_cast<Frame *>(loop)->registers(), code.record->registerCount))
      task->facts.variants[0].loopEntryTypes[task->loopOffset].push_back(
          state.retirements == 0 ? typeOfValue(value) : types::All);
  }
  for (const Unit *unit : units) {
    if (unit == nullptr || (unit->keeper != nullptr && !used.contains(unit)))
      unit = units[kBuiltinsUnit];
    task->images.push_back(unit->image);
    task->units.push_back({nullptr, unit->codes, unit->variables});
  }
  for (const LiveValue &live : task->facts.liveValues)
    task->offeredValues.push_back(Value::fromBits(live.bits));
  task->offeredValues.insert(task->offeredValues.end(), task->keepers.begin(), task->keepers.end());
  compiling.push_back(task);
  compileThread.submit({[task] { task->compile(); }, [this, task] { installOptimized(task); }},
                       CompileThread::Length::Long);
  return true;
}

void Tiers::installOptimized(const std::shared_ptr<JitTask> &task) {
  Code &code = *task->code;
  FunctionState &state = stateOf(code);
  state.isCompiling = false;

  state.staysInBaseline |= !task->succeeded;
  if (rt.options.traceOpt)
    trace("opt", {&code, task->loopOffset},
          task->succeeded ? std::to_string(task->milliseconds) + " ms" : "could not be compiled");
  if (task->succeeded)
    attachOptimized(task);
  // Attaching may collect.
  std::erase(compiling, task);
  task->offeredValues = {};
}

void Tiers::attachOptimized(const std::shared_ptr<JitTask> &task) {
  Code &code = *task->code;
  FunctionState &state = stateOf(code);
  task->heldValues.insert(task->heldValues.end(), task->keepers.begin(), task->keepers.end());
  newlyHeldValues.insert(newlyHeldValues.end(), task->heldValues.begin(), task->heldValues.end());
  // Freeing walks the stack and all inline caches, so it waits for a batch.
  constexpr size_t kBatchSize = 32;
  freeRetired(rt.options.stressJit ? 1 : kBatchSize);
  if (code.unit->keeper != nullptr)
    rt.heap.noteExternalAllocation(task->byteSize());
  CompiledCode compiled{reinterpret_cast<const TableHeader *>(task->tables.data()),
                        task->cells.data(), task->values.data(), task->caches.data(),
                        task->addresses.data()};
  auto *module = new (task->module) CodeModule(rt, compiled, units, *code.unit);
  codeMap.add(*module, task->addresses.back());
  installed.emplace(module, task);
  for (uint32_t id = 0; id < module->counters.size(); ++id)
    attach({module, id}, code);
  if (task->loopOffset != kNone)
    state.baseline->profile.restart(state.baseline->profile.blockAt(task->loopOffset), 0);
}

void Tiers::retire(CompiledFunction function) {
  if (std::exchange(function.counters().isRetired, true))
    return;
  function.module->poison(function.id);
  if (function.module != built) {
    // Its entries are one function, and go together.
    for (uint32_t id = 0; id < function.module->counters.size(); ++id) {
      function.module->counters[id].isRetired = true;
      function.module->poison(id);
    }
    retired.push_back(function.module);
  }
  Code &code = function.code();
  FunctionState &state = stateOf(code);
  state.staysInBaseline |= ++state.retirements > kMaxRetirements;
  if (function.record().kind != EntryKind::Loop) {
    code.entry = state.baseline != nullptr ? state.baseline->entry() : enterCounting;
    state.isOptimized = false;
  }
  if (state.baseline != nullptr)
    state.dueAt = state.baseline->profile.count(0) + rt.options.jitThreshold / 4;
  for (LoopState &loop : state.loops)
    if (loop.entry.module == function.module && loop.entry.id == function.id)
      loop = {};
}

void Tiers::noteDeopt(CompiledFunction function, ExitCause cause, const void *returnAddress) {
  FunctionCounters &counters = function.counters();
  CodePosition position = function.module->positionOf(cause.site);
  ++counters.deopts;
  if (observer != nullptr)
    observer->noteDeopt(position, cause.reason);
  if (rt.options.traceDeopt)
    trace("deopt", position, describe(cause.reason));
  if (rt.options.noJit || rt.options.stressDeopt)
    return;
  // What went wrong may have begun on a fast path of the baseline code, unseen.
  Profile *profile = profileOf(*position.code);
  for (Profile *stale : {profile, profileOf(function.code())})
    if (stale != nullptr && cause.reason != ExitReason::Unreached)
      stale->resampleAll();

  // Code that calls a retired typed entry directly would go on doing so.
  if (std::optional<CompiledFunction> caller = codeMap.findFunction(returnAddress);
      caller && counters.isRetired && function.record().kind == EntryKind::Typed)
    retire(*caller);
  uint64_t patience = patienceFor(function.record().kind, stateOf(function.code()).retirements);
  // Built code has no feedback behind it, so the way back to optimized code is longer.
  constexpr uint64_t kBuiltPatience = 10;
  if (function.module == built && function.record().kind != EntryKind::Loop &&
      !rt.options.stressJit)
    patience *= kBuiltPatience;
  if (counters.isRetired || counters.deopts < patience)
    return;
  if (function.module != built)
    blameSites(*function.module, cause);
  if (cause.reason == ExitReason::BrokenAssumption && function.module != built)
    ++stateOf(function.code()).brokenAssumptions;
  retire(function);
}

} // namespace kiln

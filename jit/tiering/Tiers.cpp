//===- Tiers.cpp - Ties compiled code to the runtime's functions ----------===//

#include "jit/tiering/Tiers.h"

#include "jit/code/ProbeFaults.h"

#include <utility>

namespace kiln {

Tiers &Tiers::install(Runtime &rt) {
  rt.tiering = new Tiers(rt);
  finishFaultingProbes();
  kilnEntryLimit = rt.options.stats || rt.options.stressDeopt ? UINTPTR_MAX : rt.stackLimit;
  return of(rt);
}

void Tiers::finish() {
  if (observer != nullptr)
    observer->finish();
}

FunctionState &Tiers::stateOf(Code &code) {
  if (code.tierData == nullptr)
    code.tierData = new FunctionState{.loops = std::vector<LoopState>(code.record->loopCount)};
  return *static_cast<FunctionState *>(code.tierData);
}

uint32_t Tiers::unitIndex(Unit &unit) {
  // The optimizer knows the builtins by their position.
  if (units.empty()) {
    units.push_back(&rt.ensureBuiltinsUnit(builtinsImage()));
    units.back()->tierIndex = 1;
  }
  if (unit.tierIndex == 0 && !freeUnitIndices.empty()) {
    unit.tierIndex = freeUnitIndices.back();
    freeUnitIndices.pop_back();
    units[unit.tierIndex - 1] = &unit;
  } else if (unit.tierIndex == 0) {
    units.push_back(&unit);
    unit.tierIndex = units.size();
  }
  return unit.tierIndex - 1;
}

void Tiers::codeCreated(Code &code) {
  // Compiled code serves the main realm.
  if (!rt.options.noJit && code.realm == &rt.mainRealm) {
    code.entry = enterCounting;
    code.hasLoopEntries = true;
  }
  // Built code gathers no feedback.
  if (built != nullptr && rt.options.profileOut.empty())
    attachBuiltCode(code);
}

void Tiers::attach(CompiledFunction function, Code &code) {
  function.module->prepare(function.id, neededCodes);
  if (function.record().kind == EntryKind::Generic) {
    code.entry = function.address<Entry>();
    stateOf(code).isOptimized = true;
  }
  if (function.record().kind == EntryKind::Loop) {
    code.hasLoopEntries = true;
    stateOf(code)
        .loops
            [Instruction(code.bytecode + function.record().loopOffset).as<insn::LoopHeader>().loop]
        .entry = function;
  }

  // A loop in place of recursion, since the chain can be as long as the program.
  if (std::exchange(isInitializingCodes, true))
    return;
  while (!neededCodes.empty()) {
    auto [owner, index] = neededCodes.back();
    neededCodes.pop_back();
    owner->code(index);
  }
  isInitializingCodes = false;
}

void Tiers::assumptionsBroken() {
  // Compiled code does not switch realms, so with several each entry must check.
  if (rt.mainRealm.next != nullptr)
    kilnEntryLimit = UINTPTR_MAX;
  for (CodeModule *module : codeMap.modules())
    module->unbindAll();
}

void Tiers::capacityChosen(const Code &newTarget, const Object *prototype, uint32_t capacity) {
  if (observer != nullptr)
    observer->noteCapacity(newTarget, prototype, capacity);
}

bool Tiers::describeFrame(const void *returnAddress, const void * /*framePointer*/,
                          std::vector<CodePosition> &positions) {
  std::optional<ReturnSite> found = codeMap.findReturnSite(returnAddress);
  // After an exit, interpreter frames stand for this one.
  if (!found || found->point->isExit())
    return false;
  const CodeModule &module = *found->function.module;
  for (uint32_t site = found->point->payload; site != kNone;
       site = module.tables().view(module.tables().sites)[site].caller)
    positions.push_back(module.positionOf(site));
  return found->function.record().kind == EntryKind::Loop;
}

} // namespace kiln

//===- Freeing.cpp - Frees retired code, and the code of dead units -------===//

#include "jit/code/CodeMemory.h"
#include "jit/tiering/Tiers.h"

namespace kiln {

void Tiers::freeRetired(size_t batchSize) {
  if (rt.options.cpuProfile || retired.size() < batchSize)
    return;
  std::set<const CodeModule *> running = runningModules();
  auto dead =
      std::ranges::partition(retired, [&](CodeModule *module) { return running.contains(module); });
  std::vector<std::span<PropertyCache>> caches;
  for (CodeModule *module : dead)
    caches.push_back(installed[module]->caches);
  forgetCaches(rt, caches);
  for (CodeModule *module : dead) {
    std::shared_ptr<JitTask> task = installed.extract(module).mapped();
    codeMap.remove(*module, task->addresses.back());

    module->~CodeModule();
    freeCode(task->addresses.front());
    freeTables(task->cells.data());
  }
  freedModules += dead.size();
  retired.erase(dead.begin(), dead.end());
}

void Tiers::forgetUnits(std::span<Unit *const> dead) {
  // The collection that found them dead retired all code that names them.
  freeRetired(1);
  for (const Unit *unit : dead) {
    for (const Code &code : std::span(unit->codes, unit->image.functions().size()))
      delete static_cast<FunctionState *>(code.tierData);
    if (unit->tierIndex != 0) {
      units[unit->tierIndex - 1] = nullptr;
      freeUnitIndices.push_back(unit->tierIndex);
    }
  }
}

} // namespace kiln

//===- Freeing.cpp - Frees retired code once no call is under way in it ---===//

#include "jit/compiler/CodeMemory.h"
#include "jit/tiering/Tiers.h"

namespace kiln {
namespace {

/// Freeing walks the stack and all inline caches, so it waits for a batch.
constexpr size_t kBatchSize = 32;

} // namespace

void Tiers::freeRetired() {
  if (rt.options.cpuProfile || retired.size() < (rt.options.stressJit ? 1 : kBatchSize))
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
    rt.heap.removeRootRange(task->values.data());
    module->~CodeModule();
    freeCode(task->addresses.front());
    freeTables(task->cells.data());
  }
  freedModules += dead.size();
  retired.erase(dead.begin(), dead.end());
}

} // namespace kiln

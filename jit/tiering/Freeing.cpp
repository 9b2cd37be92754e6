//===- Freeing.cpp - Frees retired code once no call is under way in it ---===//

#include "jit/compiler/CodeMemory.h"
#include "jit/tiering/Tiers.h"

namespace kiln {
namespace {

/// Freeing walks the stack and all inline caches, so it waits for a batch.
constexpr size_t kBatchSize = 32;

/// A call that is under way has left its return address on the stack.
[[gnu::noinline, gnu::no_sanitize_address]] bool isOnStack(const Runtime &rt, const JitTask &task) {
  std::span stack(static_cast<const void *const *>(__builtin_frame_address(0)),
                  reinterpret_cast<const void *const *>(rt.stackBase));
  return std::ranges::any_of(stack, [&](const void *word) {
    return task.addresses.front() < word && word <= task.addresses.back();
  });
}

} // namespace

void Tiers::freeRetired() {
  if (retired.size() < (rt.options.stressJit ? 1 : kBatchSize))
    return;
  auto dead = std::ranges::partition(
      retired, [&](const std::shared_ptr<JitTask> &task) { return isOnStack(rt, *task); });
  std::vector<std::span<PropertyCache>> caches;
  for (const std::shared_ptr<JitTask> &task : dead) {
    auto *module = std::launder(reinterpret_cast<CodeModule *>(task->module));
    codeMap.remove(*module, task->addresses.back());
    rt.heap.removeRootRange(task->values.data());
    module->~CodeModule();
    freeCode(task->addresses.front());
    caches.emplace_back(task->caches);
  }
  forgetCaches(rt, caches);
  for (const std::shared_ptr<JitTask> &task : dead)
    freeTables(task->cells.data());
  freedModules += dead.size();
  retired.erase(dead.begin(), dead.end());
}

} // namespace kiln

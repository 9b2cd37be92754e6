//===- HeldValues.cpp - The cells that profiles and optimized code name ---===//
//
// Neither keeps a cell alive past a full collection: a profile forgets it, and code is retired.
// The exceptions are code that is still being compiled, and code that is running.
//
//===----------------------------------------------------------------------===//

#include "jit/code/CodeMemory.h"
#include "jit/tiering/Tiers.h"
#include "runtime/core/gc/Tracer.h"

namespace kiln {

[[gnu::noinline, gnu::no_sanitize_address]] std::set<const CodeModule *> Tiers::runningModules() {
  // A call that is under way has left its return address on the stack.
  std::set<const CodeModule *> running;
  for (const void *word : std::span(static_cast<const void *const *>(__builtin_frame_address(0)),
                                    reinterpret_cast<const void *const *>(rt.stackBase)))
    if (isInCodeMemory(word))
      if (std::optional<CompiledFunction> function = codeMap.findFunction(word))
        running.insert(function->module);
  return running;
}

void Tiers::traceRoots(Tracer &tracer) {
  traceObservedValues(tracer);
  for (const std::shared_ptr<JitTask> &task : compiling)
    tracer.visit(task->offeredValues);
  if (!tracer.isFullCollection()) {
    tracer.visit(newlyHeldValues);
    newlyHeldValues.clear();
    return;
  }
  for (const CodeModule *module : runningModules())
    if (auto task = installed.find(module); task != installed.end())
      tracer.visit(task->second->heldValues);
  for (const Code *code : warming)
    code->trace(tracer);
  if (isReadingProfiles)
    for (const Unit *unit = rt.units; unit != nullptr; unit = unit->next)
      tracer.visit(unit->keeper);
}

void Tiers::sweep(Tracer &tracer) {
  if (!tracer.isFullCollection())
    return;
  sweepObservedValues(tracer);
  for (const auto &[module, task] : installed) {
    if (std::ranges::all_of(task->heldValues, [&](Value value) { return tracer.isLive(value); }))
      continue;
    task->heldValues.clear();
    retire({const_cast<CodeModule *>(module), 0});
  }
}

} // namespace kiln

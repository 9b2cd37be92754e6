//===- CallTree.cpp - The calls that the recorded stacks stand for --------===//

#include "jit/profiler/CallTree.h"

#include "jit/profiler/NativeCodeNames.h"
#include "jit/tiering/Tiers.h"

#include <ranges>

namespace kiln {
namespace {

/// The site of the last SiteRun that starts at or before the offset, or kNone.
uint32_t siteAt(const TableHeader &tables, uint32_t function, uint32_t offset) {
  std::span<const SiteRun> runs = tables.view(tables.siteRuns);
  auto after = std::ranges::upper_bound(runs, SiteRun{function, offset, kNone});
  return after != runs.begin() && after[-1].function == function ? after[-1].site : kNone;
}

class StepResolver {
public:
  StepResolver(Runtime &rt, std::vector<CallTree::Call> &calls)
      : codeMap(Tiers::of(rt).codeMap), names(Tiers::of(rt).matchers()), calls(calls) {
    for (const Unit *unit = rt.units; unit != nullptr; unit = unit->next)
      unitsByCodes[reinterpret_cast<uintptr_t>(unit->codes)] = unit;
  }

  /// Gives the call that is under way after the step. Most of the runtime counts as its caller.
  uint32_t follow(uint32_t call, const StackStep &step) {
    if (calls[call].callee.name == NativeCodeNames::kCollector)
      return call;
    if (step.kind == StackStep::Kind::Waiting)
      return call == 0 ? enter(0, {.name = "(idle)"}) : call;
    if (step.kind == StackStep::Kind::Frame)
      return isCode(step.word) ? enter(call, {reinterpret_cast<const Code *>(step.word)}) : call;
    std::string_view name = names.nameAt(step.word);
    if (name.empty())
      return enterCompiled(call, reinterpret_cast<const char *>(step.word));
    // A builtin's entry calls its body. Viewers expect the collector at the root.
    return name == calls[call].callee.name
               ? call
               : enter(name == NativeCodeNames::kCollector ? 0 : call, {.name = std::string(name)});
  }

  uint32_t enter(uint32_t call, const Callee &callee) {
    auto [child, isNew] = calls[call].children.try_emplace(callee, calls.size());
    uint32_t id = child->second;
    if (isNew)
      calls.push_back({callee});
    return id;
  }

private:
  bool isCode(uintptr_t address) const {
    auto after = unitsByCodes.upper_bound(address);
    if (after == unitsByCodes.begin())
      return false;
    auto [start, unit] = *std::prev(after);
    size_t index = (address - start) / sizeof(Code);
    return (address - start) % sizeof(Code) == 0 && index < unit->image.functions().size() &&
           unit->codes[index].isInitialized();
  }

  uint32_t enterCompiled(uint32_t call, const char *address) {
    std::optional<CompiledFunction> function = codeMap.findFunction(address + 1);
    if (!function || function->record().isAdapter != 0)
      return call;
    // After an exit, interpreter frames stand for this one.
    if (std::optional<ReturnSite> site = codeMap.findReturnSite(address + 1);
        site && site->point->isExit())
      return call;
    const TableHeader &tables = function->module->tables();
    std::vector<const Code *> inlined;
    for (uint32_t site = siteAt(tables, function->id, address - function->address<const char *>());
         site != kNone && tables.view(tables.sites)[site].caller != kNone;
         site = tables.view(tables.sites)[site].caller)
      inlined.push_back(function->module->positionOf(site).code);
    // A loop runs in a Frame of its function, which has been seen.
    if (function->record().kind != EntryKind::Loop)
      call = enter(call, {&function->code()});
    for (const Code *code : std::views::reverse(inlined))
      call = enter(call, {code});
    return call;
  }

  CodeMap &codeMap;
  NativeCodeNames names;
  std::vector<CallTree::Call> &calls;
  std::map<uintptr_t, const Unit *> unitsByCodes;
};

} // namespace

CallTree::CallTree(Runtime &rt, const Recording &recording) : calls{{{.name = "(root)"}}} {
  StepResolver resolver(rt, calls);
  std::vector<uint32_t> callOfStep{0};
  for (const StackStep &step : recording.steps.subspan(1))
    callOfStep.push_back(resolver.follow(callOfStep[step.caller], step));
  for (Sample sample : recording.samples) {
    uint32_t call = callOfStep[sample.step];
    samples.push_back(call != 0 ? call : resolver.enter(0, {.name = "(program)"}));
  }
}

} // namespace kiln

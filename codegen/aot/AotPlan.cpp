//===- AotPlan.cpp - Picks what to compile ahead of time ------------------===//

#include "codegen/aot/AotPlan.h"

#include "frontend/bytecode/Walk.h"

#include <utility>

namespace kiln {
namespace {

/// How far the search for a call back to the same function goes.
constexpr size_t kMaxRecursionSearch = 200;

/// In bytes of bytecode. LLVM's time grows faster than a function does, so the JIT gets larger
/// ones.
constexpr uint32_t kMaxCompiledSize = 30'000;
/// A function with a greater share of unpredicted sites is better left to the JIT.
constexpr size_t kSitesPerUnpredicted = 4;

template <typename Visit> void forEachCallee(const SiteFacts &site, Visit &&visit) {
  auto visitTarget = [&](const CallTarget &target) {
    if (target.variant != kNone)
      visit(target.variant);
  };
  std::ranges::for_each(site.targets, visitTarget);
  std::ranges::for_each(site.forwardedTargets, visitTarget);
  for (const AccessCase &access : site.cases)
    if (access.kind == AccessCase::Kind::Accessor)
      visitTarget(access.target);
}

} // namespace

bool AotPlan::isPoorlyKnown(VariantId id) const {
  if (aotOptions.compilesAll || facts.areObserved)
    return false;
  if (id == kNone)
    return true;
  const Variant &variant = facts.variants[id];
  size_t relevant = 0;
  size_t unpredicted = 0;
  for (const auto &[offset, site] : variant.sites) {
    std::optional<bool> verdict = isUnpredicted(
        images[variant.function.unit].instruction(record(variant.function), offset), site);
    relevant += verdict.has_value() ? 1 : 0;
    unpredicted += verdict.value_or(false) ? 1 : 0;
  }
  return unpredicted * kSitesPerUnpredicted > relevant;
}

AotPlan::AotPlan(const ProgramImages &images, const Facts &facts, const AotOptions &aotOptions)
    : Compilation(images, facts, aotOptions.build), aotOptions(aotOptions) {}

uint32_t AotPlan::typedEntry(VariantId variant) {
  if (facts.areObserved && !deservesTypedEntry(variant))
    return kNone;
  // Callers go through the Code of such a function, where the JIT can put its own entry.
  if (variant != pending.front().variant && isPoorlyKnown(variant))
    return kNone;
  auto found = typedEntries.find(variant);
  if (found != typedEntries.end())
    return found->second;
  FunctionRef function = facts.variants[variant].function;
  if (!canAfford(facts.areObserved ? 0 : record(function).code.count))
    return kNone;
  uint32_t id = tables.addFunction(function, EntryKind::Typed);
  pending.push_back({id, function, variant, EntryKind::Typed});
  return typedEntries[variant] = id;
}

bool AotPlan::canAfford(uint32_t bytecodeSize) const {
  return aotOptions.compilesAll ||
         (spentNodes < aotOptions.nodeBudget && bytecodeSize <= kMaxCompiledSize);
}

void AotPlan::noteGenericCall(FunctionRef function) {
  if (!facts.areObserved)
    wanted.push_front(function);
}

/// Code that is poorly known runs only under --no-jit. Packages are full of it, and it would take
/// most of the time of their builds.
bool AotPlan::isLeftToJit(FunctionRef function, VariantId variant) {
  if (function.unit <= kEntryUnit || !isPoorlyKnown(variant))
    return false;
  if (variant != kNone)
    visitInterpreted(variant, /*hasLoopEntries=*/false);
  return true;
}

void AotPlan::addGenericEntry(FunctionRef function) {
  if (!genericEntries.insert(function).second)
    return;
  if (isLeftToJit(function, generalVariant(function)))
    return;
  if (!canAfford(record(function).code.count)) {
    if (generalVariant(function) != kNone)
      addLoopEntries(function, generalVariant(function));
    return;
  }
  pending.push_back({tables.addFunction(function, EntryKind::Generic), function,
                     generalVariant(function), EntryKind::Generic});
}

void AotPlan::addLoopEntries(FunctionRef function, VariantId variant) {
  uint32_t loopEnd = 0;
  forEachInstruction(
      images[function.unit], record(function), [&](uint32_t offset, Instruction instruction) {
        if (!instruction.is<insn::LoopHeader>() || offset < loopEnd)
          return;
        loopEnd = instruction.as<insn::LoopHeader>().end;
        if (facts.variants[variant].siteAt(offset) != nullptr && canAfford(loopEnd - offset))
          pending.push_back({tables.addFunction(function, EntryKind::Loop, offset), function,
                             variant, EntryKind::Loop, offset});
      });
}

bool AotPlan::isRecursive(VariantId start) const {
  std::vector<VariantId> reached{start};
  bool found = false;
  for (size_t i = 0; i < reached.size() && i < kMaxRecursionSearch && !found; ++i)
    for (const auto &[offset, site] : facts.variants[reached[i]].sites)
      forEachCallee(site, [&](VariantId callee) {
        found |= facts.variants[callee].function == facts.variants[start].function;
        if (reached.size() < kMaxRecursionSearch && std::ranges::count(reached, callee) == 0)
          reached.push_back(callee);
      });
  return found;
}

bool AotPlan::isWarm(VariantId variant) const {
  return record(facts.variants[variant].function).loopCount != 0 || isRecursive(variant);
}

/// Finds the calls by which the interpreter would reach something warm.
void AotPlan::visitInterpreted(VariantId start, bool hasLoopEntries) {
  std::vector<VariantId> queue{start};
  for (size_t i = 0; i < queue.size(); ++i) {
    const Variant &variant = facts.variants[queue[i]];
    uint32_t loopEnd = 0;
    for (const auto &[offset, site] : variant.sites) {
      Instruction instruction =
          images[variant.function.unit].instruction(record(variant.function), offset);
      if (instruction.is<insn::LoopHeader>())
        loopEnd = std::max(loopEnd, uint32_t{instruction.as<insn::LoopHeader>().end});
      if (offset < loopEnd && hasLoopEntries)
        continue;
      forEachCallee(site, [&](VariantId callee) {
        if (!interpreted.insert(callee).second)
          return;
        if (offset < loopEnd || isWarm(callee))
          wanted.push_back(facts.variants[callee].function);
        else
          queue.push_back(callee);
      });
    }
  }
}

void AotPlan::addRoots() {
  for (auto [function, variant] : facts.generalVariants) {
    if (record(function).kind != FunctionKind::TopLevel)
      continue;
    if (aotOptions.compilesAll)
      wanted.push_back(function);
    if (isLeftToJit(function, variant))
      continue;
    addLoopEntries(function, variant);
    visitInterpreted(variant, /*hasLoopEntries=*/true);
  }
  for (const Variant &variant : facts.variants)
    if (variant.hasUnknownCallers && record(variant.function).kind != FunctionKind::TopLevel)
      wanted.push_back(variant.function);
  if (!aotOptions.compilesAll)
    return;
  for (uint32_t unit = kEntryUnit; unit < images.size(); ++unit)
    for (uint32_t index = 0; index < images[unit].functions().size(); ++index)
      wanted.push_back({unit, index});
}

void AotPlan::drain() {
  for (; !pending.empty(); pending.pop_front()) {
    CompileJob job = pending.front();
    if (job.kind != EntryKind::Typed && isPoorlyKnown(job.variant))
      tables.markFallback(job.id);
    std::unique_ptr<ir::Graph> graph = buildGraph(*this, job);
    unoptimized.push_back(graph.get());
    builtNodes += graph->size();
    if (!aotOptions.onlyPlans || builtNodes >= aotOptions.nodeBudget) {
      for (ir::Graph *built : std::exchange(unoptimized, {})) {
        ir::optimize(*built, aotOptions.pipeline);
        spentNodes += built->size();
      }
    }
    graphs.resize(tables.functionCount());
    graphs[job.id] = std::move(graph);
  }
}

std::vector<std::unique_ptr<ir::Graph>> AotPlan::optimizeAll() {
  if (facts.areObserved)
    compileHotFunctions();
  else
    addRoots();
  drain();
  while (!wanted.empty()) {
    FunctionRef function = wanted.front();
    wanted.pop_front();
    addGenericEntry(function);
    drain();
  }
  return std::move(graphs);
}

uint64_t AotPlan::regExpBudget() const {
  // The JIT compiles one about as well, so they get only a small share.
  constexpr uint64_t kShare = 20;
  uint64_t budget = aotOptions.nodeBudget;
  if (!facts.hotRegExps.empty())
    return budget / 4;
  return aotOptions.compilesAll ? UINT64_MAX
                                : std::min(budget / kShare, budget - std::min(spentNodes, budget));
}

std::map<FunctionRef, AotPlan::Outcome> AotPlan::outcomes() const {
  constexpr const char *kUnpredicted = "too many of its types are unknown, so the JIT takes it";
  std::map<FunctionRef, Outcome> result;
  for (uint32_t id = 0; id < tables.functionCount(); ++id) {
    const CompiledFunctionRecord &entry = tables.function(id);
    Outcome &outcome =
        result.try_emplace({entry.unit, entry.function}, Outcome{false, kUnpredicted})
            .first->second;
    if (entry.isFallback == 0 && !outcome.isCompiled)
      outcome = {true, entry.kind == EntryKind::Loop ? "its loops" : ""};
  }
  for (const SiteRecord &site : tables.allSites())
    result.try_emplace({site.unit, site.function}, Outcome{true, "inlined into its callers"});
  for (auto [function, variant] : facts.generalVariants) {
    bool isWanted = genericEntries.contains(function) || record(function).loopCount != 0;
    const char *reason = isPoorlyKnown(variant) ? kUnpredicted
                         : !isWanted            ? "no loop or recursion in compiled code reaches it"
                         : record(function).code.count > kMaxCompiledSize ? "it is too large"
                         : spentNodes >= aotOptions.nodeBudget ? "build.aot-budget is spent"
                                                               : "no compiled code calls it";
    result.try_emplace(function, Outcome{false, reason});
  }
  return result;
}

uint32_t AotPlan::compiledFunctionCount() const {
  std::set<FunctionRef> functions;
  for (const SiteRecord &site : tables.allSites())
    if (site.unit != kBuiltinsUnit)
      functions.insert({site.unit, site.function});
  return functions.size();
}

} // namespace kiln

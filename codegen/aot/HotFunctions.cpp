//===- HotFunctions.cpp - Picks what to compile from a profile ------------===//
//
// Functions are taken in the order of what they gain for their size, until the budget is spent.
//
//===----------------------------------------------------------------------===//

#include "codegen/aot/AotPlan.h"

namespace kiln {
namespace {

/// Machine code that runs less often than this does not repay its binding and its page faults.
constexpr double kMinRunsPerSite = 12;
/// A function that is called this often, for each instruction of the run, is called directly.
constexpr double kMinShareForTypedEntry = 3e-4;
/// LLVM's time grows faster than a function does, so the JIT gets larger ones.
constexpr size_t kMaxSites = 12'000;
/// A function that is called less often gets only its loops compiled, unless it is small.
constexpr uint64_t kMinCalls = 8;
constexpr size_t kSmallFunctionSites = 300;

/// A part of a function that can be compiled apart.
struct Region {
  VariantId variant;
  /// kNone for the whole function.
  uint32_t loopOffset;
  double runsPerSite = 0;
};

double runsBetween(const Variant &variant, uint32_t start, uint32_t end, size_t &siteCount) {
  double total = 0;
  for (auto site = variant.sites.lower_bound(start);
       site != variant.sites.end() && site->first < end; ++site, ++siteCount)
    total += site->second.frequency;
  return total * static_cast<double>(variant.calls);
}

void addRegions(const Compilation &compilation, VariantId id, double minRuns,
                std::vector<Region> &regions) {
  const Variant &variant = compilation.facts.variants[id];
  const FunctionRecord &record = compilation.record(variant.function);

  if (variant.sites.empty())
    return;
  auto add = [&](uint32_t loopOffset, uint32_t start, uint32_t end) {
    size_t sites = 0;
    double runs = runsBetween(variant, start, end, sites);
    runs /= static_cast<double>(sites);
    if (runs >= minRuns && sites <= kMaxSites)
      regions.push_back({id, loopOffset, runs});
    return sites <= kMaxSites;
  };

  if (record.kind != FunctionKind::TopLevel &&
      (variant.calls >= kMinCalls || variant.sites.size() <= kSmallFunctionSites) &&
      add(kNone, 0, kNone))
    return;
  uint32_t coveredEnd = 0;
  for (const auto &[offset, site] : variant.sites) {
    Instruction instruction = compilation.images[variant.function.unit].instruction(record, offset);
    if (instruction.is<insn::LoopHeader>() && offset >= coveredEnd &&
        add(offset, offset, instruction.as<insn::LoopHeader>().end))
      coveredEnd = instruction.as<insn::LoopHeader>().end;
  }
}

} // namespace

void AotPlan::compileHotFunctions() {
  std::vector<Region> regions;
  size_t sites = 0;
  for (auto [function, variant] : facts.generalVariants) {
    addRegions(*this, variant, aotOptions.compilesAll ? 0 : kMinRunsPerSite, regions);
    instructionsRun += runsBetween(facts.variants[variant], 0, kNone, sites);
    for (const auto &[offset, site] : facts.variants[variant].sites)
      if (site.targets.size() == 1 && site.targets[0].variant != kNone)
        directCalls[facts.variants[site.targets[0].variant].function] +=
            site.frequency * static_cast<double>(facts.variants[variant].calls);
  }
  std::ranges::sort(regions, std::greater(), [](const Region &region) {
    return std::tuple(region.runsPerSite, region.variant, region.loopOffset);
  });
  for (const Region &region : regions) {
    if (!canAfford(0))
      return;
    FunctionRef function = facts.variants[region.variant].function;
    EntryKind kind = region.loopOffset == kNone ? EntryKind::Generic : EntryKind::Loop;
    pending.push_back({tables.addFunction(function, kind, region.loopOffset), function,
                       region.variant, kind, region.loopOffset});
    drain();
  }
}

/// Most calls go through the callee's Code. So when other input retires it, its callers stay.
bool AotPlan::deservesTypedEntry(VariantId id) const {
  const Variant &variant = facts.variants[id];

  if (callsItself(id))
    return variant.sites.size() <= kMaxSites;
  auto direct = directCalls.find(variant.function);
  return direct != directCalls.end() && variant.sites.size() <= kMaxSites &&
         direct->second >= std::max(kMinShareForTypedEntry * instructionsRun,
                                    static_cast<double>(variant.calls) / 2);
}

} // namespace kiln

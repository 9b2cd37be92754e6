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
/// Counts stop once the JIT has a function, so its time stands for those that are missing.
constexpr double kInstructionsPerMicrosecond = 500;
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

double instructionsRun(const Variant &variant, uint32_t start, uint32_t end, size_t &siteCount) {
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
  size_t allSites = 0;
  double counted = instructionsRun(variant, 0, kNone, allSites);
  if (counted == 0)
    return;
  double scale = std::max(
      static_cast<double>(variant.microseconds) * kInstructionsPerMicrosecond / counted, 1.0);
  auto add = [&](uint32_t loopOffset, uint32_t start, uint32_t end) {
    size_t sites = 0;
    double runs = instructionsRun(variant, start, end, sites);
    runs /= static_cast<double>(sites);
    if (runs >= minRuns && sites <= kMaxSites)
      regions.push_back({id, loopOffset, runs * scale});
    return sites <= kMaxSites;
  };

  if (record.kind != FunctionKind::TopLevel &&
      (variant.calls >= kMinCalls || allSites <= kSmallFunctionSites) && add(kNone, 0, kNone))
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
  for (auto [function, variant] : facts.generalVariants)
    addRegions(*this, variant, aotOptions.compilesAll ? 0 : kMinRunsPerSite, regions);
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

/// Only the calls of a function to itself, which the JIT has tried too, go past its Code.
bool AotPlan::deservesTypedEntry(VariantId variant) const {
  auto callsItself = [&](const auto &entry) {
    return std::ranges::count(entry.second.targets, variant, &CallTarget::variant) != 0;
  };
  return variant == pending.front().variant &&
         std::ranges::any_of(facts.variants[variant].sites, callsItself);
}

} // namespace kiln

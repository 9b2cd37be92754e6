//===- Merging.cpp - Joins what two runs saw of one function --------------===//

#include "analysis/profile/Merging.h"

#include <algorithm>

namespace kiln {
namespace {

constexpr size_t kMaxCases = 12;
constexpr size_t kMaxTargets = 8;

template <typename T> void dropRepeats(std::vector<T> &items) {
  std::vector<T> kept;
  for (T &item : items)
    if (std::ranges::count(kept, item) == 0)
      kept.push_back(std::move(item));
  items = std::move(kept);
}

template <typename T> void append(std::vector<T> &into, const std::vector<T> &other) {
  into.insert(into.end(), other.begin(), other.end());
}

void mergeTypes(std::vector<TypeSet> &into, const std::vector<TypeSet> &other) {
  into.resize(std::max(into.size(), other.size()));
  for (size_t i = 0; i < other.size(); ++i)
    into[i] |= other[i];
}

void mergeSites(SiteFacts &into, const SiteFacts &other) {
  // With no inputs, the run had stopped predicting the site.
  if (other.inputs.empty())
    into.inputs.clear();
  else if (!into.inputs.empty())
    mergeTypes(into.inputs, other.inputs);
  into.result |= other.result;
  if (other.cases.empty())
    into.cases.clear();
  else if (!into.cases.empty())
    append(into.cases, other.cases);
  into.mayRunCode |= other.mayRunCode;
  if (into.builtinPath != other.builtinPath)
    into.builtinPath.clear();
  append(into.targets, other.targets);
  append(into.forwardedTargets, other.forwardedTargets);
  into.hasOtherTargets |= other.hasOtherTargets;
  into.hasOtherForwardedTargets |= other.hasOtherForwardedTargets;
  append(into.allocations, other.allocations);
  if (other.watchedHolder == kNone || into.watchedFunction != other.watchedFunction)
    into.watchedHolder = kNone;
  if (into.watchedFunction != other.watchedFunction)
    into.watchedFunction = {};
  into.frequency += other.frequency;
  simplifySite(into);
}

} // namespace

void simplifySite(SiteFacts &site) {
  dropRepeats(site.cases);
  dropRepeats(site.targets);
  dropRepeats(site.forwardedTargets);
  dropRepeats(site.allocations);
  if (site.cases.size() > kMaxCases)
    site.cases.clear();
  if (std::max(site.targets.size(), site.forwardedTargets.size()) > kMaxTargets) {
    site.targets = site.forwardedTargets = {};
    site.hasOtherTargets = true;
  }
}

void mergeVariants(Variant &into, Variant other) {
  uint64_t calls = into.calls + other.calls;
  for (Variant *variant : {&into, &other})
    for (auto &[offset, site] : variant->sites)
      site.frequency *= static_cast<float>(variant->calls) / static_cast<float>(calls);
  into.calls = calls;

  into.receiver |= other.receiver;
  into.result |= other.result;
  mergeTypes(into.parameters, other.parameters);
  for (const auto &[offset, types] : other.loopEntryTypes)
    mergeTypes(into.loopEntryTypes[offset], types);
  // This leaves behind the sites that both have.
  into.sites.merge(other.sites);
  for (const auto &[offset, site] : other.sites)
    mergeSites(into.sites[offset], site);
}

} // namespace kiln

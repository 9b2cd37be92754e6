//===- VariantMerging.cpp - Merging variants that predict the same --------===//
//
// Variants start in one class if they agree on all but their callees. Classes then
// split until the members of each call the same classes, so that recursive
// variants merge too.
//
//===----------------------------------------------------------------------===//

#include "analysis/inference/FactsBuilder.h"

namespace kiln::inference {
namespace {

template <typename Visit> void forEachCallee(kiln::Variant &variant, Visit &&visit) {
  auto visitTarget = [&](CallTarget &target) {
    if (target.variant != kNone)
      visit(target.variant);
  };
  for (auto &[offset, site] : variant.sites) {
    std::ranges::for_each(site.targets, visitTarget);
    std::ranges::for_each(site.forwardedTargets, visitTarget);
    for (AccessCase &access : site.cases)
      visitTarget(access.target);
  }
}

/// Of everything but the identity of its callees.
uint64_t contentHash(const kiln::Variant &variant) {
  uint64_t hash = pairKey(variant.function.unit, variant.function.index);
  auto add = [&](auto... parts) { ((hash = mixHash(hash, parts)), ...); };
  auto addTarget = [&](const CallTarget &target) {
    add(target.variant == kNone, target.builtin ? static_cast<uint32_t>(*target.builtin) : kNone);
  };
  add(variant.receiver.bits(), variant.result.bits());
  for (TypeSet type : variant.parameters)
    add(type.bits());
  for (const auto &[offset, site] : variant.sites) {
    add(offset, site.result.bits(), site.mayRunCode, site.hasOtherTargets, site.layout,
        site.builtinPath.empty() ? 0 : std::hash<std::string>()(site.builtinPath),
        site.targets.size());
    for (TypeSet type : site.inputs)
      add(type.bits());
    for (const AccessCase &access : site.cases) {
      add(static_cast<uint32_t>(access.kind), access.receiver.bits(), access.layout,
          access.newLayout, access.objectClass, access.function.value_or(FunctionRef()).index);
      addTarget(access.target);
    }
    std::ranges::for_each(site.targets, addTarget);
    std::ranges::for_each(site.forwardedTargets, addTarget);
    for (const Allocation &allocation : site.allocations)
      add(allocation.newTarget.index, allocation.objectClass);
  }
  return hash;
}

/// Numbers the distinct hashes in order of first appearance. Returns how many there are.
size_t classify(const std::vector<uint64_t> &hashes, std::vector<VariantId> &classes) {
  std::unordered_map<uint64_t, VariantId> numbers;
  for (size_t i = 0; i < hashes.size(); ++i)
    classes[i] = numbers.try_emplace(hashes[i], numbers.size()).first->second;
  return numbers.size();
}

} // namespace

void mergeEqualVariants(Facts &facts) {
  size_t count = facts.variants.size();
  std::vector<uint64_t> hashes(count);
  std::vector<std::vector<VariantId>> callees(count);
  for (size_t i = 0; i < count; ++i) {
    hashes[i] = contentHash(facts.variants[i]);
    forEachCallee(facts.variants[i], [&](VariantId callee) { callees[i].push_back(callee); });
  }
  std::vector<VariantId> classes(count);
  for (size_t known = 0, found = 0; (found = classify(hashes, classes)) > known; known = found) {
    for (size_t i = 0; i < count; ++i) {
      hashes[i] = classes[i];
      for (VariantId callee : callees[i])
        hashes[i] = mixHash(hashes[i], classes[callee]);
    }
  }

  std::vector<kiln::Variant> merged;
  for (size_t i = 0; i < count; ++i) {
    kiln::Variant &variant = facts.variants[i];
    if (classes[i] < merged.size()) {
      merged[classes[i]].hasUnknownCallers |= variant.hasUnknownCallers;
      continue;
    }
    forEachCallee(variant, [&](VariantId &callee) { callee = classes[callee]; });
    merged.push_back(std::move(variant));
  }
  facts.variants = std::move(merged);
  for (auto &[function, general] : facts.generalVariants)
    general = classes[general];
}

} // namespace kiln::inference

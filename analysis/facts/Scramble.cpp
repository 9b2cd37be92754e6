//===- Scramble.cpp - Makes predictions wrong, for --stress-facts ---------===//
//
// Types gain and lose members. What names a layout, a class, a function or a builtin
// is swapped for something that the program has elsewhere. Code leaves at its first
// wrong guard, so each seed also picks how much is changed: a low rate reaches deeper.
//
//===----------------------------------------------------------------------===//

#include "analysis/facts/Scramble.h"

#include <random>

namespace kiln {
namespace {

class Scrambler {
public:
  Scrambler(Facts &facts, uint64_t seed) : facts(facts), random(seed), period(4 << below(6)) {
    for (const Variant &variant : facts.variants)
      for (const auto &[offset, site] : variant.sites) {
        cases.insert(cases.end(), site.cases.begin(), site.cases.end());
        targets.insert(targets.end(), site.targets.begin(), site.targets.end());
        allocations.insert(allocations.end(), site.allocations.begin(), site.allocations.end());
        if (!site.builtinPath.empty())
          builtinPaths.push_back(site.builtinPath);
      }
  }

  void run() {
    for (PredictedLayout &layout : facts.layouts)
      scramble(layout);
    for (Variant &variant : facts.variants)
      scramble(variant);
    for (auto &[function, capacity] : facts.instanceCapacities)
      scrambleCapacity(capacity);
    for (auto &[place, capacity] : facts.literalCapacities)
      scrambleCapacity(capacity);
    for (auto &[variable, value] : facts.constantVariables)
      if (strikes())
        value = static_cast<int32_t>(1 + below(100));
  }

private:
  /// The standard distributions differ between libraries.
  size_t below(size_t limit) { return random() % limit; }
  bool strikes() { return below(period) == 0; }

  template <typename T> void swapFor(T &item, const std::vector<T> &donors) {
    if (!donors.empty() && strikes())
      item = donors[below(donors.size())];
  }

  template <typename T> void scrambleList(std::vector<T> &list, const std::vector<T> &donors) {
    if (list.empty())
      return;
    for (T &item : list)
      swapFor(item, donors);
    if (strikes())
      list.push_back(donors[below(donors.size())]);
    if (strikes())
      list.erase(list.begin() + static_cast<ptrdiff_t>(below(list.size())));
  }

  TypeSet someType() {
    using namespace types;
    constexpr TypeSet kLikely[] = {Int32, Integer, NegativeZero, Double,   Number,  String, Object,
                                   Array, Boolean, Undefined,    Function, Nullish, Any};
    if (below(2) == 0)
      return kLikely[below(std::size(kLikely))];
    return TypeSet(static_cast<ValueType>(below(All.count()))) & Any;
  }

  void scramble(TypeSet &type) {
    if (!strikes())
      return;
    TypeSet other = someType();
    const TypeSet choices[] = {other, type | other, type - other,
                               type.empty() ? other : TypeSet(type.first())};
    type = choices[below(std::size(choices))];
  }

  void scramble(std::vector<TypeSet> &list) {
    for (TypeSet &type : list)
      scramble(type);
  }

  void scrambleCapacity(uint32_t &capacity) {
    if (strikes())
      capacity = below(capacity + 3);
  }

  void scramble(PredictedLayout &layout) {
    if (!layout.keys.empty() && strikes())
      std::swap(layout.keys.back(), layout.keys[below(layout.keys.size())]);
    if (!layout.keys.empty() && strikes())
      layout.keys.pop_back();
  }

  void scramble(AccessCase &access) {
    const AccessCase &donor = cases[below(cases.size())];
    if (strikes())
      access.kind = donor.kind;
    if (strikes())
      access.receiver = donor.receiver;
    if (strikes())
      access.layout = donor.layout;
    if (strikes())
      access.objectClass = donor.objectClass;
    if (strikes())
      access.function = donor.function;
    swapFor(access.target, targets);
  }

  void scramble(SiteFacts &site) {
    scramble(site.inputs);
    scramble(site.result);
    for (AccessCase &access : site.cases)
      scramble(access);
    scrambleList(site.cases, cases);
    scrambleList(site.targets, targets);
    if (!targets.empty())
      scrambleList(site.forwardedTargets, targets);
    scrambleList(site.allocations, allocations);
    if (!site.builtinPath.empty())
      swapFor(site.builtinPath, builtinPaths);
    for (bool *flag : {&site.mayRunCode, &site.isOnExports, &site.hasOtherTargets,
                       &site.hasOtherForwardedTargets})
      *flag = *flag != strikes();
  }

  void scramble(Variant &variant) {
    scramble(variant.receiver);
    scramble(variant.parameters);
    scramble(variant.result);
    for (auto &[offset, registers] : variant.loopEntryTypes)
      scramble(registers);
    for (auto &[offset, site] : variant.sites)
      scramble(site);
    // Nothing after a site that is predicted never to run gets compiled, so this is rarer.
    std::erase_if(variant.sites, [&](const auto &) { return strikes() && strikes(); });
  }

  Facts &facts;
  std::mt19937_64 random;
  /// One prediction in so many is changed.
  size_t period;
  std::vector<AccessCase> cases;
  std::vector<CallTarget> targets;
  std::vector<Allocation> allocations;
  std::vector<std::string> builtinPaths;
};

} // namespace

void scrambleFacts(Facts &facts, uint64_t seed) { Scrambler(facts, seed).run(); }

} // namespace kiln

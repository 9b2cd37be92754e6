//===- Cloning.cpp - Which variant of a function serves a call ------------===//
//
// Builtins and small factories get a variant for each call site, which keeps what
// they make apart. Other functions get one for each signature: the kinds of their
// primitive arguments and the identity of their objects. Past the limits, calls
// share by a rough signature that ignores identity, and at last all share one.
//
// Sharing never loses a value, since a variant joins all that it is passed. So
// signatures are mere hashes.
//
//===----------------------------------------------------------------------===//

#include "analysis/inference/Solver.h"

namespace kiln::inference {
namespace {

constexpr size_t kMaxFactorySteps = 120;
constexpr uint32_t kMaxAncestors = 24;
constexpr uint32_t kRoughVariants = 4;
/// As multiples of InferenceOptions::maxVariantsPerFunction.
constexpr uint32_t kContainerFactor = 3;
constexpr uint32_t kHigherOrderFactor = 6;
constexpr uint32_t kAllClosuresFactor = 12;

template <typename Visit>
void forEachInput(const FunctionPlan &plan, const Call &call, Visit &&visit) {
  // A new instance is chosen after its constructor's variant.
  if (call.constructs() && !call.isSuper)
    visit(call.newTarget);
  else if (plan.usesThis || call.isSuper)
    visit(call.receiver);
  const std::vector<Value> &values = call.arguments.values;
  for (size_t i = 0; i < values.size(); ++i)
    if (i < plan.record.parameterCount || plan.record.readsAllArguments)
      visit(values[i]);
  visit(call.arguments.spread);
}

uint64_t seedFor(const Object &closure, const Call &call) {
  return mixHash(closure.id, call.constructs() ? 1 : 0);
}

uint64_t exactSignature(const Object &closure, const Call &call) {
  uint64_t hash = seedFor(closure, call);
  forEachInput(*closure.function, call, [&](const Value &value) {
    TypeSet kinds = value.predictedTypes() - types::Nullish;
    hash = mixHash(hash, pairKey(kinds.bits(), value.objects));
  });
  return hash;
}

uint64_t roughSignature(Heap &heap, const Object &closure, const Call &call) {
  uint64_t hash = mixHash(seedFor(closure, call), kNone);
  forEachInput(*closure.function, call, [&](const Value &value) {
    TypeSet kinds = value.types - types::Nullish - types::Object;
    hash = mixHash(hash, (kinds.maybe(types::Number) ? kinds | types::Number : kinds).bits());
    if (const Object *object = heap.soleObject(value);
        object && object->function && value.is(types::Function))
      hash =
          mixHash(hash, pairKey(object->function->function.unit, object->function->function.index));
  });
  return hash;
}

/// The variant that this call recurses into, if any.
Variant *findAncestor(const Site &site, const Object &closure, uint64_t rough) {
  const Site *link = &site;
  for (uint32_t i = 0; link && i < kMaxAncestors; ++i, link = link->owner.origin) {
    Variant &caller = link->owner;
    bool isSame = &caller.closure == &closure && caller.origin;
    if (isSame && caller.roughSignature == rough)
      return &caller;
  }
  return nullptr;
}

bool isClonedForEachSite(const FunctionPlan &plan, const Call &call) {
  if (plan.isBuiltin())
    return true;
  if (call.constructs())
    return !call.isSuper && plan.product != Product::Nothing;
  return plan.product >= Product::Records && plan.steps.size() <= kMaxFactorySteps;
}

uint32_t variantLimit(const FunctionPlan &plan, const Call &call, uint32_t base) {
  bool takesFunctions = std::ranges::any_of(
      call.arguments.values, [](const Value &value) { return value.is(types::Function); });
  // Helpers that set up classes must keep them apart, and so must a base class.
  if (takesFunctions || call.isSuper)
    return base * kHigherOrderFactor;
  return plan.product == Product::Containers ? base * kContainerFactor : base;
}

} // namespace

bool Solver::mayClone(const Object &closure, uint32_t limit) const {
  return !heap.isOverBudget() && closure.variantCount < limit &&
         closure.function->variantCount < heap.options.maxVariantsPerFunction * kAllClosuresFactor;
}

Variant &Solver::sharedVariant(Site &site, Object &closure, const Call &call, uint64_t rough) {
  if (auto found = bySignature.find(rough); found != bySignature.end())
    return *found->second;
  uint32_t limit = variantLimit(*closure.function, call, heap.options.maxVariantsPerFunction);
  bool isLast = !mayClone(closure, limit + kRoughVariants);
  if (isLast && closure.variantCount > 1)
    heap.note(Instability::Kind::VariantLimit, Subject::Parameter, "");
  Variant *&variant = bySignature[isLast ? seedFor(closure, call) : rough];
  if (!variant) {
    variant = &createVariant(closure, &site);
    variant->roughSignature = rough;
  }
  return *variant;
}

Variant &Solver::selectVariant(Site &site, Object &closure, const Call &call, Variant *bound) {
  using Sharing = Variant::Sharing;
  const FunctionPlan &plan = *closure.function;
  if (bound && (bound->sharing == Sharing::OneSite || heap.isOverBudget()))
    return *bound;
  uint64_t rough = roughSignature(heap, closure, call);
  bool isPerSite = isClonedForEachSite(plan, call);
  // An instance stands for those of its constructor's variant, so a plain class has few of them.
  if (!isPerSite && call.constructs() && !call.isSuper)
    return sharedVariant(site, closure, call, rough);

  uint64_t exact = exactSignature(closure, call);
  if (auto found = bySignature.find(exact); found != bySignature.end())
    return *found->second;
  Variant *variant = nullptr;
  if (bound && bound->sharing == Sharing::SameArguments && bound->boundSites == 1) {
    // The arguments of its only call have grown, and nothing needs the narrower variant.
    bySignature.erase(bound->signature);
    variant = bound;
  } else if (Variant *ancestor = findAncestor(site, closure, rough)) {
    return *ancestor;
  } else if (plan.isBuiltin() ||
             mayClone(closure, variantLimit(plan, call, heap.options.maxVariantsPerFunction))) {
    variant = &createVariant(closure, &site);
  } else {
    return sharedVariant(site, closure, call, rough);
  }
  variant->sharing = isPerSite ? Sharing::OneSite : Sharing::SameArguments;
  variant->signature = exact;
  variant->roughSignature = rough;
  if (!isPerSite)
    bySignature.emplace(exact, variant);
  return *variant;
}

Variant &Solver::variantFor(Site &site, Object &closure, const Call &call) {
  auto binding = std::ranges::lower_bound(site.bindings, closure.id, {},
                                          &std::pair<ObjectId, Variant *>::first);
  if (binding == site.bindings.end() || binding->first != closure.id)
    binding = site.bindings.insert(binding, {closure.id, nullptr});
  Variant *&bound = binding->second;
  Variant &variant = selectVariant(site, closure, call, bound);
  if (bound)
    --bound->boundSites;
  ++variant.boundSites;
  bound = &variant;
  return variant;
}

} // namespace kiln::inference

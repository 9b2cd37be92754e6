//===- Observations.cpp - What a profile shows that no rule foresaw -------===//

#include "analysis/lint/rules/Checker.h"

#include "analysis/facts/ExitReason.h"

namespace kiln::lint {
namespace {

bool isMegamorphic(const SiteProfile &site) {
  return (site.opcode == "GetNamed" || site.opcode == "SetNamed") &&
         site.shapes.size() > kMaxCachedShapes;
}

bool isPolymorphic(const SiteProfile &site) {
  for (auto opcode = static_cast<size_t>(Opcode::Add);
       opcode <= static_cast<size_t>(Opcode::GreaterEqual); ++opcode)
    if (site.opcode == opcodeInfo(static_cast<Opcode>(opcode)).name)
      return site.opcode != "StrictEqual" && site.opcode != "LooseEqual" &&
             std::ranges::any_of(site.inputs, inference::mixesFamilies) &&
             std::ranges::count(site.inputs, types::String) == 0;
  return false;
}

void reportObserved(Checker &checker, Place place, const SiteProfile &site) {
  Draft &draft =
      isMegamorphic(site)
          ? checker.report(Rule::MegamorphicAccess, place,
                           "this access met " + std::string(site.hasOtherShapes ? "over " : "") +
                               std::to_string(site.shapes.size()) + " shapes in the profiled run",
                           "give these objects one class with the same fields")
          : checker.report(Rule::PolymorphicOperator, place,
                           "this operator met unrelated types in the profiled run",
                           "convert the values to one type where they are made");
  draft.isOnlyObserved = true;
}

void addDeopts(Checker &checker, Place start, const FunctionProfile &function,
               uint32_t sourceSize) {
  for (const DeoptProfile &deopt : function.deopts) {
    int64_t position = start.offset + deopt.at;
    // The JIT leaves out code that has not run yet, which is no fault of the program.
    if (position < 0 || position >= sourceSize || deopt.reason == describe(ExitReason::Unreached) ||
        deopt.reason == describe(ExitReason::Refused))
      continue;
    auto offset = static_cast<uint32_t>(position);
    checker
        .report(Rule::Deopt, Place{start.function, offset, offset},
                "optimized code was abandoned here " + std::to_string(deopt.count) +
                    (deopt.count == 1 ? " time: " : " times: ") + deopt.reason,
                "give this code the same types and shapes from its first run on")
        .isOnlyObserved = true;
  }
}

} // namespace

void addObservations(Checker &checker, ProfileSummary &summary) {
  std::set<std::pair<FunctionRef, uint32_t>> foreseen;
  for (const Draft &draft : checker.drafts) {
    foreseen.emplace(draft.place.function, draft.place.anchor);
    for (Place place : draft.slowed)
      foreseen.emplace(place.function, place.anchor);
  }
  std::set<std::pair<Rule, Place>> reported;
  for (const Draft &draft : checker.drafts)
    for (Place place : draft.slowed)
      reported.emplace(draft.rule, place);
  for (uint32_t unit : checker.checkedUnits) {
    Image image = checker.program.solver.images[unit];
    for (uint32_t index = 0; index < image.functions().size(); ++index) {
      const FunctionProfile *function = checker.profileOf({unit, index});
      if (!function)
        continue;
      uint32_t start = image.function(index).sourceStart;
      for (const SiteProfile &site : function->sites) {
        int64_t position = start + site.at;
        if ((!isMegamorphic(site) && !isPolymorphic(site)) || position < 0 ||
            static_cast<size_t>(position) >= image.source().size())
          continue;
        Place place{
            {unit, index}, static_cast<uint32_t>(position), static_cast<uint32_t>(position)};
        bool isForeseen = foreseen.contains({place.function, place.anchor});
        ++summary.unstableSites;
        summary.foreseenSites += isForeseen ? 1 : 0;
        if (isMegamorphic(site) ? !reported.contains({Rule::MegamorphicAccess, place})
                                : !isForeseen)
          reportObserved(checker, place, site);
      }
      addDeopts(checker, {{unit, index}, start, start}, *function, image.source().size());
    }
  }
}

} // namespace kiln::lint

//===- InferenceGaps.cpp - Judges inferred Facts by those of a run --------===//

#include "codegen/aot/InferenceGaps.h"

#include "codegen/builder/Compilation.h"

namespace kiln {
namespace {

bool isCallSite(Instruction instruction) {
  return instruction.is<insn::Call>() || instruction.is<insn::CallMethod>() ||
         instruction.is<insn::Construct>();
}

/// From 0, if the inferred site is as good, to 1.
double gapAt(Instruction instruction, const SiteFacts &inferred, const SiteFacts &observed) {
  if (isCallSite(instruction))
    return inferred.targets.empty() && !observed.targets.empty() ? 1 : 0;
  if (isUnpredicted(instruction, observed).value_or(false))
    return 0;
  if (isUnpredicted(instruction, inferred).value_or(false) ||
      inferred.cases.size() > 2 * std::max<size_t>(observed.cases.size(), 1))
    return 1;
  // The value that a store takes may be anything.
  size_t operands = std::min({inferred.inputs.size(), observed.inputs.size(),
                              size_t{instruction.is<insn::SetNamed>() ? 1U : 2U}});
  constexpr double kDoubleForInteger = 0.25;
  double gap = 0;
  for (size_t i = 0; i < operands; ++i) {
    TypeSet guess = inferred.inputs[i] - types::Nullish;
    TypeSet seen = observed.inputs[i];
    if (seen.is(types::Number) && !guess.is(types::Number))
      return 1;
    if (seen.is(types::Int32) && guess.maybe(types::Double))
      gap = kDoubleForInteger;
  }
  return gap;
}

} // namespace

double shareOfInferenceGaps(const ProgramImages &images, const Facts &inferred,
                            const Facts &observed) {
  std::multimap<FunctionRef, const Variant *> variants;
  for (const Variant &variant : inferred.variants)
    variants.emplace(variant.function, &variant);
  double all = 0;
  double gaps = 0;
  for (auto [function, id] : observed.generalVariants) {
    Image image = images[function.unit];
    auto [first, last] = variants.equal_range(function);
    for (const auto &[offset, site] : observed.variants[id].sites) {
      Instruction instruction = image.instruction(image.function(function.index), offset);
      if (!isCallSite(instruction) && !isUnpredicted(instruction, site).has_value())
        continue;
      double runs = site.frequency * static_cast<double>(observed.variants[id].calls);
      double gap = 1;
      for (auto entry = first; entry != last; ++entry)
        if (const SiteFacts *guess = entry->second->siteAt(offset))
          gap = std::min(gap, gapAt(instruction, *guess, site));
      all += runs;
      gaps += gap * runs;
    }
  }
  return all != 0 ? gaps / all : 0;
}

} // namespace kiln

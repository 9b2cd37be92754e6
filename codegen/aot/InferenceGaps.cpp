//===- InferenceGaps.cpp - Judges inferred Facts by those of a run --------===//

#include "codegen/aot/InferenceGaps.h"

#include "codegen/builder/Compilation.h"

namespace kiln {
namespace {

bool isCallSite(Instruction instruction) {
  return instruction.is<insn::Call>() || instruction.is<insn::CallMethod>() ||
         instruction.is<insn::Construct>();
}

bool isAsGood(Instruction instruction, const SiteFacts &inferred, const SiteFacts &observed) {
  if (isCallSite(instruction))
    return !inferred.targets.empty() || observed.targets.empty();
  if (isUnpredicted(instruction, observed).value_or(false))
    return true;
  if (isUnpredicted(instruction, inferred).value_or(false) ||
      inferred.cases.size() > 2 * std::max<size_t>(observed.cases.size(), 1))
    return false;
  // The value that a store takes may be anything.
  size_t operands = std::min({inferred.inputs.size(), observed.inputs.size(),
                              size_t{instruction.is<insn::SetNamed>() ? 1U : 2U}});
  for (size_t i = 0; i < operands; ++i) {
    TypeSet guess = inferred.inputs[i] - types::Nullish;
    TypeSet seen = observed.inputs[i];
    if (seen.is(types::Number) && !guess.is(types::Number))
      return false;
    if (seen.is(types::Int32) && guess.maybe(types::Double))
      return false;
  }
  return true;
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
      auto predicts = [&](const auto &entry) {
        const SiteFacts *guess = entry.second->siteAt(offset);
        return guess != nullptr && isAsGood(instruction, *guess, site);
      };
      all += runs;
      gaps += std::any_of(first, last, predicts) ? 0 : runs;
    }
  }
  return all != 0 ? gaps / all : 0;
}

} // namespace kiln

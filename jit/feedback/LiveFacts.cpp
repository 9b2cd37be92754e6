//===- LiveFacts.cpp - Describes a function, and those it might inline ----===//

#include "jit/feedback/FactsCollector.h"

namespace kiln {
namespace {

// The limits on what is described for inlining. Sizes are in bytes of bytecode that has run.
constexpr size_t kMaxCalleeSize = 1400;
constexpr size_t kMaxColdCalleeSize = 140;
constexpr size_t kMaxDescribedSites = 1500;
constexpr uint32_t kMaxDepth = 6;
/// A site whose guards have failed in this many compilations gets no more predictions.
constexpr uint8_t kMaxFailures = 3;

size_t reachedSize(const Profile &profile) {
  size_t bytes = 0;
  for (const BlockFeedback &block : profile.blocks)
    bytes += block.reached - block.start;
  return bytes;
}

/// Of every receiver that the function's entry has seen, or 0.
uint64_t usualReceiverOf(const Profile &profile) {
  return profile.entry.only(Observation::Kind::Header);
}

} // namespace

Facts collectFacts(Runtime &rt, const LiveProgram &program, Code &root, Caution caution) {
  return FactsCollector(rt, program, caution).run(root);
}

ProgramFacts collectProgramFacts(Runtime &rt, const LiveProgram &program,
                                 std::span<const std::pair<Code *, Caution>> roots) {
  return FactsCollector(rt, program, {}).run(roots);
}

void FactsCollector::describeRoot(Code &code) {
  facts.areObserved = true;
  root = &code;
  describedSites = 0;
  describe(variantOf(code, {}), *program.profileOf(code), 1, 0);
}

Facts FactsCollector::run(Code &code) {
  describeRoot(code);
  return std::move(facts);
}

ProgramFacts FactsCollector::run(std::span<const std::pair<Code *, Caution>> roots) {
  isForBuild = true;
  for (auto [code, learnt] : roots) {
    caution = {.distrustsBuiltins = learnt.distrustsBuiltins};
    describeRoot(*code);
  }
  ProgramFacts result{std::move(facts)};
  for (const VariantState &state : states) {
    auto [header, newTarget] = state.context;
    result.contexts.push_back(
        header == 0
            ? VariantContext{}
            : VariantContext{classOf(header), rt.shapes.layout(Cell{header}.layoutIndex()).count,
                             newTarget != nullptr});
  }
  result.prototypes.resize(classes.size());
  for (auto [prototype, objectClass] : classes)
    result.prototypes[objectClass] = prototype;
  return result;
}

VariantId FactsCollector::variantOf(Code &code, Context context) {
  const Profile *profile = program.profileOf(code);
  if (profile == nullptr || context.header == usualReceiverOf(*profile) || &code == root)
    context = {};
  auto [entry, isNew] = variants.try_emplace({&code, context}, states.size());
  if (!isNew)
    return entry->second;
  states.push_back({&code, context});
  facts.variants.push_back({.function = functionOf(code)});
  if (context.header == 0)
    facts.generalVariants.emplace(functionOf(code), entry->second);
  return entry->second;
}

std::optional<CallTarget> FactsCollector::targetOf(Code &code, Context context) {
  if (code.realm != &rt.mainRealm || (code.isNative() && code.builtin == kNoBuiltin))
    return std::nullopt;
  return CallTarget{code.isNative() ? kNone : variantOf(code, context),
                    code.builtin != kNoBuiltin ? std::optional(code.builtin) : std::nullopt};
}

void FactsCollector::offerForInlining(VariantId id, const Walk &caller, const SiteFacts &site) {
  if (id == kNone || states[id].isDescribed || caller.depth == kMaxDepth ||
      describedSites > kMaxDescribedSites)
    return;
  const Profile *profile = program.profileOf(*states[id].code);
  float weight = caller.weight * site.frequency;
  if (profile != nullptr && profile->count(0) != 0 &&
      reachedSize(*profile) <= (weight < kColdFrequency ? kMaxColdCalleeSize : kMaxCalleeSize))
    describe(id, *profile, weight, caller.depth + 1);
}

void FactsCollector::describe(VariantId id, const Profile &profile, float weight, uint32_t depth) {
  states[id].isDescribed = true;
  Code &code = *states[id].code;
  bool isGeneral = states[id].context.header == 0;
  Walk walk{code,      isGeneral ? Context{usualReceiverOf(profile)} : states[id].context,
            isGeneral, weight,
            depth,     std::vector<RegisterNote>(code.record->registerCount)};
  Variant variant{
      .function = functionOf(code), .receiver = profile.receiver, .parameters = profile.parameters};
  bool coversAll = caution.coversAll && depth == 0;
  // Parameters are only sampled, so a rare type may never be seen.
  for (TypeSet &parameter : variant.parameters)
    parameter = parameter.empty() || coversAll ? types::Any : parameter;
  auto entries = static_cast<float>(std::max<uint64_t>(profile.count(0), 1));
  uint32_t cursor = profile.blocks[0].firstSite;
  for (uint32_t index = 0; index < profile.blocks.size(); ++index) {
    const BlockFeedback &block = profile.blocks[index];
    // Code that was compiled before it had run counts, but notes nothing.
    bool ranUnseen = isForBuild && block.reached == block.start && profile.count(index) != 0;
    uint32_t end = !coversAll && !ranUnseen            ? block.reached
                   : index + 1 < profile.blocks.size() ? profile.blocks[index + 1].start
                                                       : code.record->code.count;
    for (uint32_t offset = block.start; offset < end;) {
      Instruction instruction(code.bytecode + offset);
      SiteFacts &site =
          variant.sites.emplace_hint(variant.sites.end(), offset, SiteFacts{})->second;
      site.frequency = static_cast<float>(profile.count(index)) / entries;
      if (offset == block.start && !rt.options.profileOut.empty())
        site.counter = reinterpret_cast<uint64_t>(&block.counted);
      const SiteFeedback *feedback = profile.nextSite(cursor, offset);
      bool predicts = feedback != nullptr && offset < block.reached &&
                      (feedback->failures < kMaxFailures || !isGeneral) && !caution.predictsNothing;
      bool copies = instruction.is<insn::Move>() || instruction.is<insn::CoerceThis>();
      walk.result = copies ? walk.notes[instruction.as<insn::Move>().src] : RegisterNote{};
      walk.result.isThis |= instruction.is<insn::LoadThis>();
      walk.result.isNewTarget |= instruction.is<insn::LoadNewTarget>();
      if (predicts) {
        describeSite(walk, instruction, *feedback, site);
      } else {
        site.result = types::All;
        site.mayRunCode = site.hasOtherTargets = true;
      }
      instruction.forEachDef([&](Reg reg) { walk.notes[reg] = walk.result; });
      if (instruction.is<insn::Return>())
        variant.result |= predicts ? site.inputs[0] : types::Any;
      describedSites += depth != 0 ? 1 : 0;
      offset += instruction.size();
    }
  }
  states[id].finalHeader = walk.context.header;
  facts.variants[id] = std::move(variant);
}

void FactsCollector::describeSite(Walk &walk, Instruction instruction, const SiteFeedback &feedback,
                                  SiteFacts &site) {
  size_t inputCount = 0;
  instruction.forEachUse([&](Reg) { ++inputCount; });
  site.inputs.assign(feedback.inputs(), feedback.inputs() + inputCount);
  site.result = feedback.result;
  site.hasOtherTargets = feedback.failures != 0;
  site.mayRunCode = feedback.failures != 0 || feedback.runsCode;
  describeConstant(walk, instruction, feedback, site);
  describeImplicitCall(walk, instruction, feedback, site);
  switch (instruction.opcode()) {
  case Opcode::GetNamed:
  case Opcode::SetNamed:
  case Opcode::DefineNamed:
    return describeAccess(walk, instruction, feedback, site);
  case Opcode::NewObject:
    if (uint64_t header = feedback.only(Kind::Header))
      site.layout = layoutOf(rt.shapes.layout(Cell{header}.layoutIndex()));
    return;
  case Opcode::NewClosure:
    return offerForInlining(
        variantOf(walk.code.unit->code(instruction.as<insn::NewClosure>().function), {}), walk,
        site);
  case Opcode::Construct:
  case Opcode::ConstructForward:
    return describeConstruction(walk, instruction, feedback, site);
  case Opcode::Call:
  case Opcode::CallMethod:
    return describeCall(walk, instruction, feedback, site);
  default:
    return;
  }
}

} // namespace kiln

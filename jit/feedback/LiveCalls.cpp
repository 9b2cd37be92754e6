//===- LiveCalls.cpp - The targets of calls and constructions -------------===//

#include "jit/feedback/FactsCollector.h"

namespace kiln {

/// `receiver` is null if the call has none.
void FactsCollector::addTargets(Walk &walk, const SiteFeedback &feedback, Kind kind,
                                const RegisterNote &callee, const RegisterNote *receiver,
                                SiteFacts &site) {
  bool &isOpen = kind == Kind::Callee ? site.hasOtherTargets : site.hasOtherForwardedTargets;
  bool passesThis = receiver != nullptr && receiver->isThis;
  // With the receiver's header for each, where only one has led to it.
  std::vector<std::pair<Code *, uint64_t>> callees;
  for (auto [code, header] : callee.methods) {
    auto earlier = std::ranges::find(callees, code, &std::pair<Code *, uint64_t>::first);
    if (earlier != callees.end())
      earlier->second = 0;
    else
      callees.emplace_back(code, kind == Kind::Callee || passesThis ? header : 0);
  }
  if (callees.empty() || receiver == nullptr || (feedback.failures != 0 && walk.isGeneral)) {
    callees.clear();
    isOpen |= feedback.isOverflowed(kind);
    if (!feedback.isOverflowed(kind))
      for (uint64_t code : feedback.observed(kind))
        callees.emplace_back(reinterpret_cast<Code *>(code), passesThis ? walk.context.header : 0);
  }

  std::vector<CallTarget> &targets = kind == Kind::Callee ? site.targets : site.forwardedTargets;
  for (auto [code, header] : callees) {
    std::optional<CallTarget> target = targetOf(*code, {trustsContext(feedback) ? header : 0});
    isOpen |= !target;
    if (!target)
      continue;
    targets.push_back(*target);
    offerForInlining(target->variant, walk, site);
  }
  if (passesThis && walk.context.header != 0 && targets.size() == 1 && targets[0].variant != kNone)
    if (uint64_t after = states[targets[0].variant].finalHeader;
        after != 0 && after != walk.context.header)
      walk.context.header = alwaysRuns(site) ? after : 0;
}

void FactsCollector::describeCall(Walk &walk, Instruction instruction, const SiteFeedback &feedback,
                                  SiteFacts &site) {
  const auto &call = instruction.as<insn::CallMethod>();
  bool hasReceiver = instruction.is<insn::CallMethod>();
  addTargets(walk, feedback, Kind::Callee, walk.notes[call.callee],
             hasReceiver ? &walk.notes[call.receiver] : nullptr, site);
  if (!feedback.hasAny(Kind::SecondCallee))
    return;
  // `call` and `apply` pass their first argument as the receiver.
  if (hasReceiver && call.arguments.count != 0 && !feedback.isOverflowed(Kind::Callee))
    addTargets(walk, feedback, Kind::SecondCallee, walk.notes[call.receiver],
               &walk.notes[call.arguments.first], site);
  else
    addTargets(walk, feedback, Kind::SecondCallee, {}, nullptr, site);
}

/// Of a proxy's trap, or of a method of an iterable or an iterator.
void FactsCollector::describeImplicitCall(Walk &walk, Instruction instruction,
                                          const SiteFeedback &feedback, SiteFacts &site) {
  if (instruction.opcode() >= Opcode::Call && instruction.opcode() <= Opcode::ConstructForward)
    return;
  for (Kind kind : {Kind::Callee, Kind::SecondCallee})
    if (feedback.hasAny(kind))
      addTargets(walk, feedback, kind, {}, nullptr, site);
}

/// Empty unless the site has always made the same sort of object.
FactsCollector::Context FactsCollector::constructionOf(const SiteFeedback &feedback) {
  const auto *newTarget = reinterpret_cast<const Code *>(feedback.only(Kind::SecondCallee));
  if (feedback.isOverflowed(Kind::Header) || newTarget == nullptr || newTarget->isNative())
    return {};
  auto capacityOf = [&](uint64_t header) {
    return rt.shapes.layout(Cell{header}.layoutIndex()).inlineCapacity;
  };
  // Capacities only grow, and a closure made anew starts small again.
  uint64_t largest = 0;
  for (uint64_t header : feedback.observed(Kind::Header)) {
    if (largest != 0 && classOf(header) != classOf(largest))
      return {};
    if (largest == 0 || capacityOf(header) > capacityOf(largest))
      largest = header;
  }
  return {largest, largest != 0 ? newTarget : nullptr};
}

void FactsCollector::describeConstruction(Walk &walk, Instruction instruction,
                                          const SiteFeedback &feedback, SiteFacts &site) {
  bool isSuperCall = walk.notes[instruction.as<insn::Construct>().newTarget].isNewTarget;
  Context context =
      isSuperCall && walk.context.newTarget != nullptr ? walk.context : constructionOf(feedback);
  if (context.header != 0)
    site.allocations.push_back(
        {functionOf(*context.newTarget), classOf(context.header),
         rt.shapes.layout(Cell{context.header}.layoutIndex()).inlineCapacity});
  site.hasOtherTargets |= feedback.isOverflowed(Kind::Callee);
  if (feedback.isOverflowed(Kind::Callee))
    return;
  for (uint64_t code : feedback.observed(Kind::Callee)) {
    std::optional<CallTarget> target =
        targetOf(*reinterpret_cast<Code *>(code), trustsContext(feedback) ? context : Context{});
    site.hasOtherTargets |= !target;
    if (!target)
      continue;
    site.targets.push_back(*target);
    offerForInlining(target->variant, walk, site);
  }
  if (isSuperCall) {
    bool isKnown = site.targets.size() == 1 && site.targets[0].variant != kNone;
    walk.context = {isKnown ? states[site.targets[0].variant].finalHeader : 0};
    walk.result.isThis = true;
  }
}

} // namespace kiln

//===- Inlining.cpp - Builds a callee's body in place of a call -----------===//

#include "codegen/builder/GraphBuilder.h"
#include "frontend/bytecode/Walk.h"

#include <cmath>

namespace kiln::ir {
namespace {

constexpr uint32_t kMaxDepth = 10;
/// No larger than the code of a call.
constexpr size_t kTinySize = 14;
/// For callees that gain little: those with loops, and those outside their caller's loops.
constexpr size_t kModestSize = 45;

/// With a saved profile, a callee is inlined if the call's shareOfRun is this much for each of the
/// callee's instructions. That gains about a thousandth of the time for every sixty.
constexpr double kMinSharePerInstruction = 2e-6;
constexpr size_t kMaxProfiledSize = 400;
/// Of the run, for the loops of a callee that is inlined for the sake of a constant argument.
constexpr double kMinShareToSpecialize = 0.01;

/// Mapped arguments need a frame. Only the event loop can resume an `await`, and a `yield*` gives a
/// result object where others give a value.
bool canBeInlined(Image image, const FunctionRecord &record) {
  bool canBe = !(record.isAsync && record.isGenerator);
  if (record.readsAllArguments || record.isCoroutine())
    forEachInstruction(image, record, [&](uint32_t, Instruction instruction) {
      auto suspendsFor = [&](SuspendKind kind) {
        return instruction.is<insn::Suspend>() &&
               static_cast<SuspendKind>(instruction.as<insn::Suspend>().kind) == kind;
      };
      canBe &= !instruction.is<insn::NewMappedArguments>() && !suspendsFor(SuspendKind::Await) &&
               !suspendsFor(SuspendKind::YieldResult);
    });
  return canBe;
}

/// In instructions. A polymorphic call is as large as all the calls that it chooses from.
size_t sizeOf(const Variant &variant) {
  constexpr size_t kSizeOfChoice = 10;
  size_t size = variant.sites.size();
  for (const auto &[offset, site] : variant.sites)
    size += site.targets.size() > 1 ? kSizeOfChoice * site.targets.size() : 0;
  return size;
}

int countUnpredicted(const Compilation &compilation, const Variant &variant) {
  return static_cast<int>(std::ranges::count_if(variant.sites, [&](const auto &entry) {
    Instruction instruction = compilation.images[variant.function.unit].instruction(
        compilation.record(variant.function), entry.first);
    return isUnpredicted(instruction, entry.second).value_or(false);
  }));
}

/// Whether a loop multiplies or divides by a parameter that this call gives a constant for.
bool loopsOnConstant(Image image, const FunctionRecord &record, const CallOperands &call) {
  auto isConstant = [&](Reg operand) {
    return operand < std::min<size_t>(record.parameterCount, call.arguments.size()) &&
           call.arguments[operand]->isConstant() &&
           call.arguments[operand]->types.is(types::Number);
  };
  bool found = false;
  uint32_t loopEnd = 0;
  forEachInstruction(image, record, [&](uint32_t offset, Instruction instruction) {
    if (instruction.is<insn::LoopHeader>())
      loopEnd = std::max(loopEnd, instruction.as<insn::LoopHeader>().end);
    if (offset < loopEnd &&
        (instruction.is<insn::Mul>() || instruction.is<insn::Div>() || instruction.is<insn::Mod>()))
      instruction.forEachUse([&](Reg operand) { found |= isConstant(operand); });
  });
  return found;
}

/// For each call.
double instructionsRunBy(const Variant &variant) {
  double count = 0;
  for (const auto &[offset, site] : variant.sites)
    count += site.frequency;
  return count;
}

/// Of the site's calls, as far as the targets' own counts tell.
double shareOfTarget(const Facts &facts, const SiteFacts &site, const Variant &callee) {
  uint64_t all = 0;
  bool isListed = false;
  for (const CallTarget &target : site.targets) {
    if (target.variant == kNone)
      continue;
    all += facts.variants[target.variant].calls;
    isListed |= facts.variants[target.variant].function == callee.function;
  }
  return isListed && all > callee.calls
             ? static_cast<double>(callee.calls) / static_cast<double>(all)
             : 1;
}

} // namespace

std::optional<double> GraphBuilder::shareOfRun(uint32_t offset) const {
  const SiteFacts *at = frame->variant != nullptr ? frame->variant->siteAt(offset) : nullptr;
  if (compilation.instructionsRun == 0 || at == nullptr)
    return std::nullopt;
  return static_cast<double>(root.variant->calls) * frame->runsPerCall * at->frequency /
         compilation.instructionsRun;
}

bool GraphBuilder::shouldInline(const CallOperands &call, FunctionRef function,
                                VariantId variant) const {
  const FunctionRecord &record = compilation.record(function);
  if (variant == kNone || !canBeInlined(compilation.images[function.unit], record))
    return false;
  const Variant *callee = &compilation.facts.variants[variant];
  uint32_t depth = 0;
  uint32_t repeats = 0;
  for (const Activation *activation = frame; activation != nullptr;
       activation = activation->caller) {
    ++depth;
    repeats += activation->variant == callee ? 1 : 0;
  }
  const BuildOptions &options = compilation.options;
  size_t size = sizeOf(*callee);
  uint32_t used = graph.nodeCount() - peeledNodes;
  std::optional<double> share = shareOfRun(frame->offset);
  if (size == 0 || depth > kMaxDepth || used > (share ? 4 : 2) * options.inlineBudget)
    return false;
  // One level of direct recursion halves the calls. Anything more only copies code.
  if (repeats != 0)
    return depth == 1 && size <= kModestSize && record.loopCount == 0 && !record.isGenerator;
  if (size <= kTinySize)
    return true;
  if (record.loopCount != 0 && size <= kMaxProfiledSize && used <= options.inlineBudget &&
      (!share || *share * instructionsRunBy(*callee) >= kMinShareToSpecialize) &&
      loopsOnConstant(compilation.images[function.unit], record, call))
    return true;
  auto isFresh = [](const Node *value) {
    return value->is(Op::Allocate) || value->is(Op::AllocateArray);
  };
  bool mayRemoveAllocation = record.isGenerator || current().is<insn::IterOpen>() ||
                             isFresh(call.receiver) || isFresh(call.callee) ||
                             std::ranges::any_of(call.arguments, isFresh);
  if (share) {
    double worth = *share * shareOfTarget(compilation.facts, *facts, *callee) *
                   (mayRemoveAllocation ? 4 : 1) / static_cast<double>(size);
    // The general variant would go through caches where this one knows its receiver.
    VariantId general = compilation.generalVariant(function);
    if (general != kNone && general != variant)
      worth *= 1 + 3 * std::max(countUnpredicted(compilation, compilation.facts.variants[general]) -
                                    countUnpredicted(compilation, *callee),
                                0);
    // Each further budget that the graph has used asks ten times as much.
    return size <= kMaxProfiledSize &&
           worth >= kMinSharePerInstruction * std::pow(10, used / options.inlineBudget);
  }
  if (facts != nullptr && facts->frequency >= 0 &&
      facts->frequency * frame->weight < kColdFrequency)
    return false;
  // Each target of a polymorphic call runs less often than the call.
  bool isOneOfMany = facts != nullptr && facts->targets.size() > 2;
  if (used > options.inlineBudget ||
      (isOneOfMany && size > kModestSize && !call.callee->is(Op::Allocate)))
    return false;

  // The body of a recursive function is as hot as that of a loop.
  bool isRepeated =
      loopDepth != 0 || (job.variant != kNone && compilation.callsItself(job.variant));
  bool isCold = !isRepeated && root.record->loopCount != 0;
  if (function.unit != kBuiltinsUnit && (record.loopCount != 0 || isCold) && !mayRemoveAllocation)
    return size <= kModestSize && !isCold;
  bool isWarm = isRepeated || mayRemoveAllocation || function.unit == kBuiltinsUnit;
  return size <= (isWarm ? options.inlineSizeInLoops : options.inlineSize);
}

std::optional<Script> GraphBuilder::inlinableTarget(const CallOperands &call) const {
  if (facts == nullptr || facts->hasOtherTargets || facts->targets.size() != 1 ||
      facts->targets[0].builtin || facts->targets[0].variant == kNone)
    return std::nullopt;
  VariantId variant = facts->targets[0].variant;
  FunctionRef function = compilation.facts.variants[variant].function;
  if (compilation.record(function).isClassConstructor() || !shouldInline(call, function, variant))
    return std::nullopt;
  return Script{function, variant};
}

Node *GraphBuilder::inlineCall(const CallOperands &call, Script callee,
                               const PendingWork &pending) {
  std::optional<std::vector<Node *>> result = merge(inlineBody(call, callee, pending));
  instructionHadEffect = checkpoint.state == nullptr;
  return result ? result->front() : nullptr;
}

std::vector<Edge> GraphBuilder::inlineBody(const CallOperands &call, Script script,
                                           const PendingWork &pending) {
  Activation callee;
  initialize(callee, script.function, script.variant);
  callee.isResumed = callee.record->isGenerator && call.newTarget != nullptr;
  callee.caller = frame;
  callee.callSite = site;
  if (facts != nullptr && facts->frequency >= 0)
    callee.weight = frame->weight * facts->frequency /
                    static_cast<float>(std::max<size_t>(facts->targets.size(), 1));
  if (compilation.instructionsRun != 0 && facts != nullptr)
    callee.runsPerCall = frame->runsPerCall * facts->frequency *
                         shareOfTarget(compilation.facts, *facts, *callee.variant);
  callee.callerState = stateDuringCall(pending);
  callee.callee = call.callee;
  callee.receiver = call.receiver;
  callee.newTarget = call.newTarget != nullptr ? call.newTarget : undefined();
  for (Node *argument : call.arguments)
    callee.arguments.push_back(materialized(argument));
  std::copy_n(callee.arguments.begin(),
              std::min<size_t>(callee.arguments.size(), callee.record->parameterCount),
              callee.registers.begin());

  const SiteFacts *callFacts = facts;
  frame = &callee;
  addEdge(callee, 0);
  buildBlocks(0, callee.flow->blocks().size());
  frame = callee.caller;
  facts = callFacts;
  site = callee.callSite;
  return std::move(callee.returns);
}

void GraphBuilder::returnToCaller(Node *value, bool isDone) {
  Node *edgeState = checkpoint.state != nullptr ? checkpoint.state : stateAt(*frame, frame->offset);
  frame->returns.push_back({std::exchange(block, nullptr), {value}, checkpoint, edgeState});
  if (frame->isResumed)
    frame->returns.back().values.push_back(tagged(Value::boolean(isDone)));
}

} // namespace kiln::ir

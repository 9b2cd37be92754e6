//===- Solver.cpp - Runs the variants until nothing changes ---------------===//

#include "analysis/inference/Solver.h"

#include "analysis/inference/Evaluator.h"
#include "frontend/bytecode/Walk.h"

namespace kiln::inference {
namespace {

/// Deeper calls wait in the queue, which bounds the native stack.
constexpr uint32_t kMaxRunDepth = 100;

} // namespace

Solver::Solver(const ProgramImages &images, const InferenceOptions &options,
               const ModuleLinks &links)
    : images(images), links(links), importSources(traceImports(images, links)),
      heap(images, options), builtins(*this), modules(images.size()) {}

void Solver::survey(uint32_t unit) {
  Image image = images[unit];
  for (const ImportRecord &import : image.view(image.header().module.imports))
    imports.insert(pairKey(unit, image.header().unitScope.firstVariable + import.slot));
  for (const StringRecord &string : image.view(image.header().strings)) {
    std::string_view text = string.isTwoByte ? "" : image.latin1(string);
    usesBigInts |= text.find("BigInt") != std::string_view::npos;
    usesEval |= text == "eval" || text == "Function";
  }
  for (const FunctionRecord &function : image.functions())
    forEachInstruction(image, function, [&](uint32_t, Instruction instruction) {
      usesBigInts |= instruction.is<insn::LoadBigInt>();
    });
}

void Solver::start() {
  for (uint32_t unit = kEntryUnit; unit < images.size(); ++unit)
    survey(unit);
  enterUnit(kEntryUnit);
  for (uint32_t unit : links.loadedByOthers)
    exposeUnit(unit);
}

FunctionPlan &Solver::planOf(FunctionRef function) {
  return plans.try_emplace(function, function, images[function.unit]).first->second;
}

Cell &Solver::unitVariable(uint32_t unit, uint32_t slot) {
  return unitVariables[pairKey(unit, slot)];
}

Variant &Solver::createVariant(Object &closure, const Site *origin) {
  Variant &variant = variants.emplace_back(variants.size(), closure);
  variant.origin = origin;
  if (heap.options.keepsValues && !variant.plan.isBuiltin()) {
    variant.values.resize(variant.plan.typeCount);
    variant.firstMet.resize(variant.plan.steps.size());
  }
  ++closure.variantCount;
  ++variant.plan.variantCount;
  return variant;
}

void Solver::enterRoot(Object &closure, const Call &call) {
  Variant &variant = createVariant(closure, nullptr);
  roots.push_back(&variant);
  heap.leak(variant.result);
  Heap::Cursor outer = std::exchange(heap.cursor, {});
  enter(variant, call);
  heap.cursor = outer;
}

void Solver::enter(Variant &variant, const Call &call) {
  const Arguments &arguments = call.arguments;
  const FunctionRecord &record = variant.plan.record;
  variant.hasUnknownCallers |= call.route == Route::Implicit || record.isCoroutine();
  if (variant.plan.usesThis || call.constructs())
    heap.write(variant.receiver, call.receiver);
  heap.write(variant.newTarget, call.newTarget);

  size_t used = record.readsAllArguments
                    ? arguments.values.size()
                    : std::min<size_t>(arguments.values.size(), record.parameterCount);
  if (variant.arguments.size() < used)
    heap.wake(variant.count);
  while (variant.arguments.size() < used)
    variant.arguments.push_back(&heap.createCell());
  for (size_t i = 0; i < used; ++i) {
    Cell &cell = *variant.arguments[i];
    const Value &value = arguments.values[i];
    if (value.is(cell.value.types) || record.displayName == kNone)
      heap.write(cell, value);
    else
      heap.write(cell, value, Subject::Parameter,
                 variant.plan.image.utf8(record.displayName) + "#" + std::to_string(i));
  }
  heap.write(variant.spread, arguments.spread);
  double most = arguments.spread.isBottom() ? arguments.values.size() : kNominalSize;
  heap.write(variant.count, Value::integer({static_cast<double>(arguments.certainCount()), most}));

  if (std::exchange(variant.blocks[0].isReached, true))
    return;
  schedule({variant.id, Evaluator::kEntry});
  if (depth < kMaxRunDepth)
    run(variant);
}

void Solver::schedule(Reader reader) {
  if (reader.variant == kNone)
    return;
  Variant &variant = variants[reader.variant];
  variant.dirtyBlocks.insert(reader.block);
  if (!variant.isRunning && !std::exchange(variant.isQueued, true))
    queue.push_back(&variant);
}

void Solver::collectWoken() {
  for (Reader reader : heap.woken)
    schedule(reader);
  heap.woken.clear();
}

void Solver::run(Variant &variant) {
  Heap::Cursor outer = heap.cursor;
  ++depth;
  variant.isRunning = true;
  Evaluator evaluator(*this, variant);
  // Sweeping in code order lets one round of a loop bring all its changes to the header at once.
  for (uint32_t block = Evaluator::kEntry; !variant.dirtyBlocks.empty(); ++block) {
    auto next = variant.dirtyBlocks.lower_bound(block);
    if (next == variant.dirtyBlocks.end())
      next = variant.dirtyBlocks.begin();
    block = *next;
    variant.dirtyBlocks.erase(next);
    evaluator.runBlock(block);
    collectWoken();
  }
  variant.isRunning = false;
  --depth;
  heap.cursor = outer;
}

void Solver::solve() {
  do {
    while (!queue.empty() || !heap.escapedFunctions.empty()) {
      if (queue.empty()) {
        for (ObjectId id : std::exchange(heap.escapedFunctions, {}))
          enterRoot(heap[id], unknownCall());
      } else {
        Variant &variant = *queue.front();
        queue.pop_front();
        variant.isQueued = false;
        if (!variant.dirtyBlocks.empty())
          run(variant);
      }
      collectWoken();
    }
  } while (settleEmptyLoads());
}

void Solver::revisitAll() {
  for (Variant *variant : liveVariants())
    for (uint32_t block = 0; block < variant->blocks.size(); ++block)
      if (variant->blocks[block].isReached)
        schedule({variant->id, block});
}

Value Solver::missingValue(Site &site, Absence absence) {
  if (site.yieldsUndefined)
    return Value::undefined();
  if (site.self == 0) {
    site.self = heap.sets.intern({static_cast<uint32_t>(missingSites.size())});
    missingSites.push_back(&site);
  }
  site.absence = std::max(site.absence, absence);
  return {.missingAt = site.self};
}

void Solver::yieldUndefined(Site &site) {
  if (!std::exchange(site.yieldsUndefined, true))
    revisit(site);
}

void Solver::expectMissing(const Value &value, bool isWeakTest) {
  if (isWeakTest && value.wasStored)
    return;
  for (uint32_t index : heap.sets[value.missingAt]) {
    Site &site = *missingSites[index];
    if (!isWeakTest || site.absence == Absence::Likely)
      yieldUndefined(site);
  }
}

void Solver::noteNothingFound(Site &site) {
  if (!site.yieldsUndefined && !std::exchange(site.foundNothing, true))
    emptyLoads.push_back(&site);
}

bool Solver::settleEmptyLoads() {
  for (Site *site : std::exchange(emptyLoads, {}))
    if (site->foundNothing)
      yieldUndefined(*site);
  return !queue.empty();
}

std::vector<Variant *> Solver::liveVariants() const {
  std::vector<bool> isLive(variants.size());
  std::vector<Variant *> live;
  auto reach = [&](Variant *variant) {
    if (variant && !isLive[variant->id]) {
      isLive[variant->id] = true;
      live.push_back(variant);
    }
  };
  std::ranges::for_each(roots, reach);
  for (size_t next = 0; next < live.size();)
    live[next++]->forEachSite([&](const Site &site) {
      for (const Target &target : site.targets)
        reach(target.variant);
    });
  std::ranges::sort(live, {}, &Variant::id);
  return live;
}

TypeSet Solver::predict(const Value &value) {
  TypeSet types = value.predictedTypes();
  if (types.maybe(types::Array))
    for (ObjectId id : heap.sets[value.objects])
      if (heap[id].kind == ObjectKind::Array && heap[id].isIrregular)
        types |= types::OtherObject;
  return types;
}

void Solver::findSingleRuns() {
  std::vector<Variant *> live = liveVariants();
  std::vector<uint32_t> calls(variants.size());
  std::vector<Variant *> repeated;
  auto repeat = [&](Variant *variant) {
    if (variant && !std::exchange(variant->mayRunAgain, true))
      repeated.push_back(variant);
  };
  for (Variant *variant : live)
    variant->mayRunAgain = false;
  for (Variant *variant : live) {
    if (!variant->origin && variant->closure.birth)
      repeat(variant);
    variant->forEachSite([&](const Site &site) {
      for (const Target &target : site.targets)
        if (target.variant && (++calls[target.variant->id] > 1 || site.step.isInLoop))
          repeat(target.variant);
    });
  }
  for (size_t next = 0; next < repeated.size();)
    repeated[next++]->forEachSite([&](const Site &site) {
      for (const Target &target : site.targets)
        repeat(target.variant);
    });
}

bool Solver::isMadeOnce(const Object &object) const {
  const Site *birth = object.birth;
  return !birth || (!object.isShared && !birth->step.isInLoop && !birth->owner.mayRunAgain);
}

} // namespace kiln::inference

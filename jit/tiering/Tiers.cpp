//===- Tiers.cpp - Decides which code runs each function ------------------===//

#include "jit/tiering/Tiers.h"

#include "runtime/interpreter/Frame.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <utility>

extern "C" {
uintptr_t kilnEntryLimit;
uint64_t kilnSecondResult;
alignas(kiln::CodeModule) std::byte kilnBuiltModule[sizeof(kiln::CodeModule)];
}

namespace kiln {
namespace {

std::string describePosition(CodePosition position) {
  Image image = position.code->unit->image;
  const FunctionRecord &record = *position.code->record;
  LineColumn place = image.lineColumn(image.sourceOffset(record, position.offset));
  std::string name = record.kind == FunctionKind::TopLevel ? "<top level>" : image.utf8(record.displayName);
  return (name.empty() ? "<anonymous>" : name) + " (" + std::string(image.fileName()) + ":" +
         std::to_string(place.line) + ":" + std::to_string(place.column) + ")";
}

} // namespace

Tiers &Tiers::install(Runtime &rt) {
  rt.tiering = new Tiers(rt);
  kilnEntryLimit = rt.options.stats || rt.options.stressDeopt ? UINTPTR_MAX : rt.stackLimit;
  return of(rt);
}

Unit &Tiers::load(const BuiltProgram &program, const char *codeStart, const char *codeEnd) {
  for (const BuiltUnit &unit : std::span(program.units, program.unitCount)) {
    Image image(unit.image != nullptr ? unit.image : builtinsImage());
    units.push_back(&Unit::create(rt, image, {.codes = unit.codes, .variables = unit.variables}));
  }
  rt.builtinsUnit = units[0];
  const TableHeader &tables = *program.code.tables;
  for (const LayoutSeed &seed : tables.view(tables.layouts))
    rt.shapes.seedLayout(seed.parent, units[seed.unit]->key(seed.string));

  built = new (kilnBuiltModule) CodeModule(rt, program.code, units);
  builtRange = {codeStart, codeEnd};
  for (uint32_t id = 0; id < tables.functions.count; ++id)
    builtBySource.emplace(std::pair(built->function(id).unit, built->function(id).function), id);
  return *units[1];
}

void Tiers::applyCapacities(Code &code, uint32_t unit) {
  auto source = [](const CapacityRecord &record) { return std::pair(record.unit, record.function); };
  for (const CapacityRecord &record : std::ranges::equal_range(built->tables().view(built->tables().capacities), std::pair(unit, code.index), {}, source)) {
    if (record.offset == kNone)
      code.instanceCapacity = record.capacity;
    else
      code.setLiteralCapacity(record.offset, record.capacity);
  }
}

void Tiers::codeCreated(Code &code) {
  uint32_t unit = std::ranges::find(units, code.unit) - units.begin();
  if (built == nullptr || unit == units.size())
    return;
  applyCapacities(code, unit);
  auto [first, last] = builtBySource.equal_range({unit, code.index});
  for (auto [source, id] : std::ranges::subrange(first, last)) {
    CompiledFunction function{built, id};
    built->prepare(id, neededCodes);
    if (function.record().kind == EntryKind::Generic)
      code.entry = reinterpret_cast<Entry>(const_cast<void *>(function.address()));
    if (function.record().kind == EntryKind::Loop) {
      code.hasLoopEntries = true;
      loopEntries.emplace(code.bytecode + function.record().loopOffset, function);
    }
  }

  // A loop in place of recursion, since the chain can be as long as the program.
  if (std::exchange(isInitializingCodes, true))
    return;
  while (!neededCodes.empty()) {
    auto [owner, index] = neededCodes.back();
    neededCodes.pop_back();
    owner->code(index);
  }
  isInitializingCodes = false;
}

void Tiers::assumptionsBroken() {
  if (built != nullptr)
    built->unbindAll();
}

Result<void> Tiers::enterLoop(Frame &frame, uint32_t /*loop*/) {
  auto found = loopEntries.find(frame.pc);
  if (found == loopEntries.end())
    return {};
  auto run = reinterpret_cast<Result<Value> (*)(Frame *)>(const_cast<void *>(found->second.address()));
  TRY(run(&frame));
  return {};
}

std::optional<ReturnSite> Tiers::findReturnSite(const void *returnAddress) {
  const auto *address = static_cast<const char *>(returnAddress);
  if (built == nullptr || address <= builtRange.first || address > builtRange.second)
    return std::nullopt;
  for (uint32_t id = builtByAddress.size(); id < built->counters.size(); ++id)
    builtByAddress.emplace(built->code.functions[id], id);
  auto [start, id] = *std::prev(builtByAddress.lower_bound(returnAddress));

  std::span<const ReturnPoint> points = built->tables().view(built->tables().returnPoints, built->function(id).returnPoints);
  uint32_t offset = address - static_cast<const char *>(start);
  auto point = std::ranges::lower_bound(points, offset, {}, &ReturnPoint::codeOffset);
  if (point == points.end() || (point->isExit() && point->codeOffset != offset))
    return std::nullopt;
  return ReturnSite{{built, id}, &*point};
}

bool Tiers::describeFrame(const void *returnAddress, const void * /*framePointer*/, std::vector<CodePosition> &positions) {
  std::optional<ReturnSite> found = findReturnSite(returnAddress);
  // After an exit, interpreter frames stand for this one.
  if (!found || found->point->isExit())
    return false;
  const CodeModule &module = *found->function.module;
  for (uint32_t site = found->point->payload; site != kNone; site = module.tables().view(module.tables().sites)[site].caller)
    positions.push_back(module.positionOf(site));
  return found->function.record().kind == EntryKind::Loop;
}

void Tiers::noteDeopt(CompiledFunction function, ExitCause cause) {
  ++function.module->counters[function.id].deopts;
  if (!rt.options.traceDeopt)
    return;
  flushOutput();
  std::fprintf(stderr, "[deopt] %s: %s\n", describePosition(function.module->positionOf(cause.site)).c_str(), describe(cause.reason));
}

void Tiers::printStats() {
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, FunctionCounters> bySource;
  FunctionCounters total;
  for (uint32_t id = 0; built != nullptr && id < built->counters.size(); ++id) {
    const CompiledFunctionRecord &record = built->function(id);
    FunctionCounters &sum = bySource[{record.unit, record.function, record.kind == EntryKind::Loop ? record.loopOffset : 0}];
    for (FunctionCounters *counters : {&sum, &total}) {
      counters->entries += built->counters[id].entries;
      counters->deopts += built->counters[id].deopts;
    }
  }
  std::fprintf(stderr, "aot: %zu functions, %" PRIu64 " entries, %" PRIu64 " deopts\n", bySource.size(), total.entries, total.deopts);

  constexpr size_t kListed = 20;
  std::vector<std::pair<decltype(bySource)::key_type, FunctionCounters>> listed(bySource.begin(), bySource.end());
  std::ranges::sort(listed, std::greater(), [](const auto &entry) { return std::pair(entry.second.deopts, entry.second.entries); });
  for (const auto &[source, counters] : std::span(listed).first(std::min(listed.size(), kListed))) {
    auto [unit, function, offset] = source;
    if (counters.entries + counters.deopts != 0)
      std::fprintf(stderr, "  %s: %" PRIu64 " entries, %" PRIu64 " deopts\n",
                   describePosition({&built->codeOf(unit, function), offset}).c_str(), counters.entries, counters.deopts);
  }
}

} // namespace kiln

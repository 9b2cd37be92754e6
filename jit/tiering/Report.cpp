//===- Report.cpp - The lines of --stats and of the traces ----------------===//

#include "jit/code/CodeMemory.h"
#include "jit/tiering/Tiers.h"
#include "runtime/core/vm/StackTrace.h"
#include "runtime/system/Output.h"

#include <cinttypes>
#include <cstdio>

namespace kiln {
namespace {

constexpr size_t kListedFunctions = 20;

/// The offset kNone stands for the function itself.
std::string describePosition(CodePosition position) {
  Image image = position.code->unit->image;
  const FunctionRecord &record = *position.code->record;
  LineColumn place = image.lineColumn(
      position.offset == kNone ? record.sourceStart : image.sourceOffset(record, position.offset));
  std::string name =
      record.kind == FunctionKind::TopLevel ? "<top level>" : image.utf8(record.displayName);
  return (name.empty() ? "<anonymous>" : name) + " (" + std::string(image.fileName()) + ":" +
         std::to_string(place.line) + ":" + std::to_string(place.column) + ")";
}

/// Adds up the entries and variants of each function.
class TierReport {
public:
  void add(CodeModule &module) {
    for (uint32_t id = 0; id < module.counters.size(); ++id) {
      CompiledFunction function{&module, id};
      const CompiledFunctionRecord &record = function.record();
      Row &row = rows[{record.unit, record.function, record.loopOffset}];
      row.function = function;
      row.deopts += function.counters().deopts;
      row.entries += function.counters().entries;
    }
  }

  void print(const char *tier) const {
    std::vector<Row> sorted;
    Row total;
    for (const auto &[source, row] : rows) {
      sorted.push_back(row);
      total.entries += row.entries;
      total.deopts += row.deopts;
    }
    std::fprintf(stderr, "%s: %zu functions, %" PRIu64 " entries, %" PRIu64 " deopts\n", tier,
                 rows.size(), total.entries, total.deopts);
    std::ranges::sort(sorted, std::greater(),
                      [](const Row &row) { return std::pair(row.deopts, row.entries); });
    for (const Row &row : std::span(sorted).first(std::min(sorted.size(), kListedFunctions))) {
      uint32_t loopOffset = row.function.record().loopOffset;
      if (row.entries + row.deopts != 0)
        std::fprintf(stderr, "  %s: %" PRIu64 " entries, %" PRIu64 " deopts\n",
                     describePosition({&row.function.code(), loopOffset}).c_str(), row.entries,
                     row.deopts);
    }
  }

private:
  struct Row {
    CompiledFunction function;
    uint64_t entries = 0;
    uint64_t deopts = 0;
  };
  std::map<std::tuple<uint32_t, uint32_t, uint32_t>, Row> rows;
};

} // namespace

void Tiers::trace(const char *event, CodePosition position, const std::string &detail) {
  flushOutput();
  std::fprintf(stderr, "[%s] %s: %s\n", event, describePosition(position).c_str(), detail.c_str());
}

void Tiers::traceCache(const std::string &detail) {
  std::vector<CodePosition> positions;
  collectStack(rt, 1, positions, /*withBuiltins=*/true);
  if (!positions.empty() && !positions[0].code->unit->isBuiltins())
    trace("ic", positions[0], detail);
}

const char *Tiers::tierOf(Code &code) {
  compileThread.finishAll();
  FunctionState &state = stateOf(code);
  if (!state.isOptimized)
    return state.baseline != nullptr ? "baseline" : "interpreter";
  return isInCodeMemory(reinterpret_cast<const void *>(code.entry)) ? "jit" : "aot";
}

void Tiers::printStats() {
  TierReport aheadOfTime;
  TierReport justInTime;
  for (CodeModule *module : codeMap.modules())
    (module == built ? aheadOfTime : justInTime).add(*module);
  uint64_t baselineFunctions = 0;
  uint64_t baselineEntries = 0;
  for (Unit *unit = rt.units; unit != nullptr; unit = unit->next) {
    for (Code &code : std::span(unit->codes, unit->image.functions().size())) {
      if (code.tierData == nullptr || stateOf(code).baseline == nullptr)
        continue;
      ++baselineFunctions;
      baselineEntries += stateOf(code).baseline->profile.count(0);
    }
  }
  std::fprintf(stderr, "baseline: %" PRIu64 " functions, %" PRIu64 " entries\n", baselineFunctions,
               baselineEntries);
  aheadOfTime.print("aot");
  justInTime.print("jit");
  if (freedModules != 0)
    std::fprintf(stderr, "  not counting %" PRIu64 " compilations that were retired and freed\n",
                 freedModules);
}

} // namespace kiln

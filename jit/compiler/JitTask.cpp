//===- JitTask.cpp - One compilation of the optimizing tier ---------------===//

#include "jit/compiler/JitTask.h"

#include "codegen/builder/Compilation.h"
#include "codegen/lower/Lower.h"
#include "codegen/passes/Passes.h"
#include "jit/code/Addresses.h"
#include "jit/code/CodeMemory.h"
#include "jit/code/PerfMap.h"
#include "jit/code/SharedWords.h"
#include "jit/compiler/ScratchMemory.h"
#include "jit/x64/Backend.h"
#include "runtime/builtins/Tables.h"
#include "runtime/core/state/Runtime.h"

#include <asmjit/x86.h>

#include <chrono>

namespace kiln {
namespace {

/// Inlining less than a build does keeps each compilation short.
constexpr BuildOptions kBuildOptions{
    .inlineSizeInLoops = 120, .inlineSize = 60, .inlineBudget = 1500};

/// A generic entry holds its function's body. Only a function that calls itself gets a typed entry.
class JitCompilation final : public Compilation {
public:
  explicit JitCompilation(const JitTask &task)
      : Compilation(task.images, task.facts, kBuildOptions) {
    EntryKind kind = task.loopOffset == kNone ? EntryKind::Generic : EntryKind::Loop;
    addJob(kind, task.loopOffset);
    isRecursive = kind == EntryKind::Generic && callsItself(0);
  }

  uint32_t typedEntry(VariantId variant) override {
    if (variant != 0 || !isRecursive)
      return kNone;
    if (jobs.size() == 1)
      addJob(EntryKind::Typed, kNone);
    return jobs[1].id;
  }
  void noteGenericCall(FunctionRef /*function*/) override {}
  /// If that is wrong, the function is compiled again.
  bool hasOneClosure(FunctionRef /*function*/) override { return true; }

  std::deque<CompileJob> jobs;

private:
  void addJob(EntryKind kind, uint32_t loopOffset) {
    FunctionRef function = facts.variants[0].function;
    jobs.push_back({tables.addFunction(function, kind, loopOffset), function, 0, kind, loopOffset});
  }

  bool isRecursive = false;
};

const void *resolve(JitTask &task, CodeSymbol symbol) {
  using enum CodeSymbol::Kind;
  switch (symbol.kind) {
  case Runtime:
    return &kilnRuntime;
  case EntryLimit:
    return &kilnEntryLimit;
  case SecondResult:
    return &kilnSecondResult;
  case Module:
    return task.module;
  case Cells:
    return task.cells.data();
  case Values:
    return task.values.data();
  case Caches:
    return task.caches.data();
  case Codes:
    return task.units[symbol.index].codes;
  case Variables:
    return task.units[symbol.index].variables;
  case Helper:
    return helperAddress(symbol.index);
  case BuiltinEntry:
    return reinterpret_cast<const void *>(kBuiltinRecords[symbol.index].entry);
  case BuiltinTyped:
    return typedAddressOf(static_cast<BuiltinId>(symbol.index));
  case Number:
  case Function:
    break;
  }
  return nullptr;
}

bool generate(JitTask &task) {
  std::optional<ScratchMemory> scratch(std::in_place);
  JitCompilation compilation(task);
  ProgramTables &tables = compilation.tables;
  std::vector<std::unique_ptr<ir::Graph>> graphs;
  while (graphs.size() < compilation.jobs.size()) {
    ir::Graph &graph =
        *graphs.emplace_back(buildGraph(compilation, compilation.jobs[graphs.size()]));
    const RuntimeOptions &options = kilnRuntime.options;
    graph.wantsUnrolling = true;
    ir::optimize(graph, {.verifies = options.verifyIr, .checksBeliefs = options.verifyTypes});
    ir::lower(graph, tables);
    if (options.verifyIr)
      ir::verifyAfter("lowering", graph, /*isLowered=*/true);
  }
  scratch.reset();
  auto *words = static_cast<uint64_t *>(
      allocateTables((tables.cellCount() + tables.valueCount()) * sizeof(Value) +
                     tables.cacheCount() * sizeof(PropertyCache)));
  if (words == nullptr)
    return false;
  task.cells = {words, tables.cellCount()};
  task.values = {reinterpret_cast<Value *>(words += tables.cellCount()), tables.valueCount()};
  task.caches = {reinterpret_cast<PropertyCache *>(words + tables.valueCount()),
                 tables.cacheCount()};

  scratch.emplace();
  asmjit::CodeHolder holder;
  holder.init(asmjit::Environment::host());
  std::vector<uint32_t> starts(graphs.size());
  std::ranges::generate(starts, [&] { return asmjit::x86::Assembler(&holder).newLabel().id(); });
  for (uint32_t id = 0; id < graphs.size(); ++id)
    if (!x64::emitFunction(
            *graphs[id], id, tables, [&](CodeSymbol symbol) { return resolve(task, symbol); },
            holder, starts))
      return false;
  scratch.reset();
  task.tables = tables.serialize();
  for (uint64_t bits : compilation.heldValues)
    task.heldValues.push_back(Value::fromBits(bits));

  std::span<const uint8_t> code = placeCode(holder);
  if (code.empty())
    return false;
  for (uint32_t start : starts)
    task.addresses.push_back(code.data() + holder.labelOffsetFromBase(start));
  task.addresses.push_back(code.data() + code.size());
  for (uint32_t id = 0; id < graphs.size(); ++id)
    addToPerfMap(task.addresses[id], task.addresses[id + 1], graphs[id]->name);
  return true;
}

} // namespace

void JitTask::compile() {
  auto start = std::chrono::steady_clock::now();
  succeeded = generate(*this);
  ScratchMemory::release();
  facts = {};
  images = {};
  units = {};
  milliseconds =
      std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

} // namespace kiln

//===- Backend.cpp - Compiles graphs in parallel, and reads their exits ---===//

#include "codegen/llvm/SiteLines.h"
#include "codegen/llvm/Target.h"
#include "codegen/llvm/Translate.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Object/StackMapParser.h>

#include <atomic>
#include <mutex>
#include <numeric>
#include <thread>

namespace kiln {
namespace {

/// In lowered nodes. The split does not depend on the threads, so neither does the output.
constexpr size_t kModuleSize = 1500;

using StackMaps = llvm::StackMapParser<llvm::endianness::little>;

/// The largest functions come first, so that no thread starts one last.
std::vector<std::vector<uint32_t>> splitIntoModules(Graphs graphs) {
  std::vector<uint32_t> order(graphs.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<size_t> sizes(graphs.size());
  std::ranges::transform(graphs, sizes.begin(), [](const auto &graph) { return graph->size(); });
  std::ranges::sort(order, std::greater(), [&](uint32_t id) { return std::pair(sizes[id], id); });
  std::vector<std::vector<uint32_t>> modules;
  size_t size = kModuleSize;
  for (uint32_t id : order) {
    if (size >= kModuleSize) {
      modules.emplace_back();
      size = 0;
    }
    modules.back().push_back(id);
    size += sizes[id];
  }
  return modules;
}

OperandLocation locationOf(const StackMaps &maps, const StackMaps::LocationAccessor &location,
                           ProgramTables &tables) {
  using enum OperandLocation::Kind;
  auto reg = static_cast<uint8_t>(location.getDwarfRegNum());
  auto size = static_cast<uint16_t>(location.getSizeInBytes());
  switch (location.getKind()) {
  case StackMaps::LocationKind::Register:
    return {Register, reg, size, 0};
  case StackMaps::LocationKind::Direct:
    return {Direct, reg, size, location.getOffset()};
  case StackMaps::LocationKind::Indirect:
    return {Indirect, reg, size, location.getOffset()};
  case StackMaps::LocationKind::Constant:
    return {SmallConstant, 0, size, static_cast<int32_t>(location.getSmallConstant())};
  case StackMaps::LocationKind::ConstantIndex:
    break;
  }
  uint64_t constant = maps.getConstant(location.getConstantIndex()).getValue();
  return {LargeConstant, 0, size, static_cast<int32_t>(tables.largeConstant(constant))};
}

/// The section itself is dropped by the linker, as nothing refers to it.
void addReturnPoints(const llvm::object::ObjectFile &file, ProgramTables &tables) {
  for (const llvm::object::SectionRef &section : file.sections()) {
    if (llvm::cantFail(section.getName()) != ".llvm_stackmaps")
      continue;
    StackMaps maps(llvm::arrayRefFromStringRef(llvm::cantFail(section.getContents())));
    for (const auto &record : maps.records()) {
      std::vector<OperandLocation> locations;
      for (const auto &location : record.locations())
        locations.push_back(locationOf(maps, location, tables));
      StackMapId id = StackMapId::decode(record.getID());
      tables.addReturnPoint(id.function,
                            record.getInstructionOffset() + (id.isExit ? kExitCallSize : 0),
                            id.payload, locations);
    }
  }
}

} // namespace

std::string compileToText(Graphs graphs, const ProgramTables &tables, BackendStage stage,
                          const BackendOptions &options) {
  TargetModule target(options);
  for (uint32_t id = 0; id < graphs.size(); ++id)
    translate(*graphs[id], id, tables, target.module());
  llvm::StripDebugInfo(target.module());
  target.optimize();
  return stage == BackendStage::LlvmIr ? target.printIr() : target.emit(/*asAssembly=*/true);
}

std::vector<std::string> compileToObjects(Graphs graphs, ProgramTables &tables,
                                          const BackendOptions &options) {
  std::vector<std::vector<uint32_t>> modules = splitIntoModules(graphs);
  std::vector<std::string> objects(modules.size());
  std::atomic<size_t> next = 0;
  std::mutex progressMutex;
  size_t finished = 0;
  auto work = [&] {
    for (size_t i = next++; i < modules.size(); i = next++) {
      TargetModule target(options);
      for (uint32_t id : modules[i])
        translate(*graphs[id], id, tables, target.module());
      target.optimize();
      objects[i] = target.emit(/*asAssembly=*/false);
      std::scoped_lock lock(progressMutex);
      if (options.onProgress)
        options.onProgress(static_cast<double>(++finished) / static_cast<double>(modules.size()));
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (size_t i = 1; i < std::min<size_t>(options.threads, modules.size()); ++i)
      helpers.emplace_back(work);
    work();
  }
  for (size_t i = 0; i < objects.size(); ++i) {
    auto file = llvm::cantFail(llvm::object::ObjectFile::createObjectFile({objects[i], "program"}));
    addReturnPoints(*file, tables);
    addSiteRuns(*file, graphs, modules[i], tables);
  }
  return objects;
}

} // namespace kiln

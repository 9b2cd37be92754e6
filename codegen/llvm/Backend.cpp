//===- Backend.cpp - Compiles graphs in parallel, and reads their exits ---===//

#include "codegen/llvm/SiteLines.h"
#include "codegen/llvm/Target.h"
#include "codegen/llvm/Translate.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Object/StackMapParser.h>

#include <llvm/Support/xxhash.h>

#include <atomic>
#include <mutex>

#include <thread>

namespace kiln {
namespace {

/// On average, in lowered nodes. The split does not depend on the threads, so neither does the
/// output.
constexpr size_t kModuleSize = 1500;

using StackMaps = llvm::StackMapParser<llvm::endianness::little>;

/// A function's own name and size decide whether a module ends with it, so that an edit moves no
/// other boundary. The largest modules come first, so that no thread starts one last.
std::vector<std::vector<uint32_t>> splitIntoModules(Graphs graphs) {
  std::vector<std::tuple<std::string, size_t, uint32_t>> functions;
  for (uint32_t id = 0; id < graphs.size(); ++id) {
    std::string name = graphs[id]->name;
    functions.emplace_back(name.substr(0, name.find_last_not_of("0123456789") + 1),
                           graphs[id]->size(), id);
  }
  std::ranges::sort(functions);
  std::multimap<size_t, std::vector<uint32_t>, std::greater<>> bySize;
  std::pair<size_t, std::vector<uint32_t>> open;
  for (const auto &[name, size, id] : functions) {
    if (size >= kModuleSize / 2) {
      bySize.emplace(size, std::vector{id});
      continue;
    }
    open.first += size;
    open.second.push_back(id);
    if ((llvm::xxh3_64bits(name) + size * size) % kModuleSize < size)
      bySize.insert(std::exchange(open, {}));
  }
  if (open.first != 0)
    bySize.insert(std::move(open));
  std::vector<std::vector<uint32_t>> modules;
  for (auto &[size, ids] : bySize)
    modules.push_back(std::move(ids));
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
void addReturnPoints(const llvm::object::ObjectFile &file, const Placeholders &placeholders,
                     ProgramTables &tables) {
  for (const llvm::object::SectionRef &section : file.sections()) {
    if (llvm::cantFail(section.getName()) != ".llvm_stackmaps")
      continue;
    StackMaps maps(llvm::arrayRefFromStringRef(llvm::cantFail(section.getContents())));
    for (const auto &record : maps.records()) {
      std::vector<OperandLocation> locations;
      for (const auto &location : record.locations())
        locations.push_back(locationOf(maps, location, tables));
      StackMapRecord id = placeholders.records.all()[record.getID()];
      tables.addReturnPoint(id.function,
                            record.getInstructionOffset() + (id.isExit ? kExitCallSize : 0),
                            id.payload, locations);
    }
  }
}

std::string compileModule(TargetModule &target, ObjectCache &cache) {
  std::string key = target.fingerprint();
  if (std::optional<std::string> cached = cache.find(key))
    return std::move(*cached);
  target.optimize();
  std::string object = target.emit(/*asAssembly=*/false);
  cache.add(key, object);
  return object;
}

} // namespace

std::string compileToText(Graphs graphs, const ProgramTables &tables, BackendStage stage,
                          const BackendOptions &options) {
  TargetModule target(options);
  Placeholders placeholders(/*keepsNames=*/true);
  for (uint32_t id = 0; id < graphs.size(); ++id)
    translate(*graphs[id], id, tables, target.module(), placeholders);
  llvm::StripDebugInfo(target.module());
  target.optimize();
  return stage == BackendStage::LlvmIr ? target.printIr() : target.emit(/*asAssembly=*/true);
}

std::vector<std::string> compileToObjects(Graphs graphs, ProgramTables &tables, ObjectCache &cache,
                                          const BackendOptions &options) {
  std::vector<std::vector<uint32_t>> modules = splitIntoModules(graphs);
  std::vector<std::string> objects(modules.size());
  std::vector<Placeholders> placeholders(modules.size(), Placeholders(/*keepsNames=*/false));
  std::atomic<size_t> next = 0;
  std::mutex progressMutex;
  size_t finished = 0;
  auto work = [&] {
    for (size_t i = next++; i < modules.size(); i = next++) {
      TargetModule target(options);
      for (uint32_t id : modules[i])
        translate(*graphs[id], id, tables, target.module(), placeholders[i]);
      objects[i] = compileModule(target, cache);
      placeholders[i].fillIn(objects[i]);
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
    addReturnPoints(*file, placeholders[i], tables);
    addSiteRuns(*file, graphs, modules[i], placeholders[i].sites.all(), tables);
  }
  cache.prune();
  return objects;
}

} // namespace kiln

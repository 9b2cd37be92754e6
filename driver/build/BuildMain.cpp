//===- BuildMain.cpp - `kiln build`, from source to executable ------------===//

#include "analysis/facts/FactsDump.h"
#include "analysis/facts/Scramble.h"
#include "analysis/inference/Inference.h"
#include "codegen/aot/AotPlan.h"
#include "codegen/aot/InferenceGaps.h"
#include "codegen/ir/Printer.h"
#include "codegen/llvm/Backend.h"
#include "codegen/lower/Lower.h"
#include "driver/build/Linker.h"
#include "driver/build/OutputFile.h"
#include "driver/build/Progress.h"
#include "driver/build/Training.h"
#include "driver/check/Check.h"
#include "driver/cli/CommandLine.h"
#include "driver/cli/Config.h"
#include "driver/cli/Files.h"
#include "driver/cli/LocalePackage.h"
#include "driver/graph/Archive.h"
#include "frontend/bytecode/Disassembler.h"
#include "runtime/core/state/Runtime.h"
#include "runtime/node/Parts.h"

#include <exception>
#include <llvm/Support/ErrorHandling.h>
#include <thread>

namespace kiln {
namespace {

namespace fs = std::filesystem;

class Build {
public:
  explicit Build(const BuildCommand &command)
      : command(command), entry(command.input.file), config(Config::forEntry(entry)),
        graph(kilnRuntime, command.input, config), parts(neededParts()),
        archive(graph, packLocaleData(parts, config.languages)), images(archive.images) {
    for (Image image : std::span(images).subspan(kEntryUnit))
      allFunctions += image.functions().size();
    for (const std::string &warning : graph.warnings)
      std::fputs(warning.c_str(), stderr);
    if (command.isVerbose)
      std::fputs(archive.listing.c_str(), stderr);
    config.optimizationLevel = command.optimizationLevel.value_or(config.optimizationLevel);
    config.cpu = command.cpu.value_or(config.cpu);
    if (config.link != "all" && config.link != "needed")
      throw CommandError{"kiln: 'build.link' must be \"needed\" or \"all\"\n"};
    if (!isKnownCpu(config.cpu))
      throw CommandError{"kiln: '" + config.cpu + "' is not an x86-64 processor that LLVM knows\n"};
  }

  void run() {
    if (!command.report.empty())
      writeBuildReport(graph, config, command.report);
    bool isText = command.stage != BuildStage::Executable && command.stage != BuildStage::Object;
    if (isText && command.output.empty()) {
      std::string text = produce();
      std::fwrite(text.data(), 1, text.size(), stdout);
      return;
    }
    fs::path path = command.output;
    if (path.empty())
      path = entry.filename().replace_extension(command.stage == BuildStage::Object ? ".o" : "");
    std::vector<fs::path> sources;
    sources.reserve(graph.files.size());
    for (const auto &[source, file] : graph.files)
      sources.emplace_back(source);
    OutputFile output(path, sources);
    std::string bytes = produce();
    output.write(bytes, command.stage == BuildStage::Executable);
    progress.clear();
    if (!isText)
      std::fprintf(stderr, "%s: %u functions native, %zu as bytecode, %.2f MB, %.2f s\n",
                   path.c_str(), nativeFunctions, allFunctions - nativeFunctions,
                   static_cast<double>(bytes.size()) / 1e6, progress.seconds());
  }

private:
  InferenceResult inferAll() const {
    return infer(archive.images,
                 {.workBudget = static_cast<uint64_t>(config.inferenceBudget),
                  .maxVariantsPerFunction = static_cast<uint32_t>(config.maxVariants)},
                 graph.moduleLinks());
  }

  /// Gives the Facts, and the budget for compiling from them.
  std::pair<Facts, uint64_t> predict() {
    training = learnFromRuns(command, graph);
    if (!training.facts)
      return withBudget(inferAll());
    for (const ImageBuffer &buffer : training.evalImages) {
      images.push_back(buffer.image());
      allFunctions += buffer.image().functions().size();
    }
    // Inference takes seconds on a larger program, and always leaves gaps there.
    constexpr size_t kMaxInferredFunctions = 400;
    constexpr double kMaxGaps = 0.02;
    if (training.facts->generalVariants.size() <= kMaxInferredFunctions && !command.compilesAll) {
      InferenceResult inferred = inferAll();
      double gaps = shareOfInferenceGaps(images, inferred.facts, *training.facts);
      if (command.isVerbose)
        std::fprintf(stderr, "facts: from %s; inference predicts %.1f%% of the run\n",
                     gaps <= kMaxGaps ? "inference" : "the run", 100 - 100 * gaps);
      inferred.facts.hotRegExps = training.facts->hotRegExps;
      if (gaps <= kMaxGaps)
        return withBudget(std::move(inferred));
    }
    return {std::move(*training.facts), config.trainedAotBudget};
  }

  std::pair<Facts, uint64_t> withBudget(InferenceResult inferred) const {
    // Packages too large to infer gain little from machine code that is made without a profile.
    constexpr int64_t kOverwhelmedShare = 4;
    bool isOverwhelmed = archive.images.size() > kEntryUnit + 1 &&
                         inferred.work > static_cast<uint64_t>(config.inferenceBudget);
    return {std::move(inferred.facts), config.aotBudget / (isOverwhelmed ? kOverwhelmedShare : 1)};
  }

  AotOptions aotOptions(const Facts &facts, uint64_t budget) const {
    return {.build = {.pollsEveryLoop = command.compilesAll,
                      .countsGenericPaths = !command.compilesAll && !facts.areObserved},
            .pipeline = {.skippedPass = command.skippedPass,
                         .verifies = command.verifiesIr,
                         .checksBeliefs = command.verifiesTypes},
            .nodeBudget = budget,
            .compilesAll = command.compilesAll};
  }

  std::string produce() {
    if (command.stage == BuildStage::Bytecode)
      return disassemble(images[kEntryUnit]);
    auto [facts, budget] = predict();
    if (command.stressFactsSeed)
      scrambleFacts(facts, *command.stressFactsSeed);
    if (command.stage == BuildStage::Facts)
      return dumpFacts(images, facts);

    progress.show("optimizing", 0);
    AotPlan plan(images, facts, aotOptions(facts, budget));
    std::vector<std::unique_ptr<ir::Graph>> graphs = plan.optimizeAll();
    nativeFunctions = plan.compiledFunctionCount();
    if (command.stage == BuildStage::Ir) {
      std::string text;
      for (const auto &graph : graphs)
        text += ir::print(*graph, &plan.tables) + "\n";
      return text;
    }
    for (const auto &graph : graphs) {
      ir::lower(*graph, plan.tables);
      if (command.verifiesIr)
        ir::verifyAfter("lowering", *graph, /*isLowered=*/true);
    }
    regExps = planRegExps(images, facts, plan.regExpBudget(), graphs);
    return generateCode(graphs, plan.tables);
  }

  std::string generateCode(Graphs graphs, ProgramTables &tables) {
    BackendOptions options{static_cast<uint32_t>(config.optimizationLevel), config.cpu,
                           std::thread::hardware_concurrency(),
                           [&](double share) { progress.show("compiling", share); }};
    if (command.stage == BuildStage::Llvm || command.stage == BuildStage::Assembly)
      return compileToText(graphs, tables,
                           command.stage == BuildStage::Llvm ? BackendStage::LlvmIr
                                                             : BackendStage::Assembly,
                           options);
    ObjectCache cache(static_cast<uint64_t>(config.cacheSize) << 20);
    std::vector<std::string> objects = compileToObjects(graphs, tables, cache, options);
    if (command.isVerbose) {
      progress.clear();
      std::fprintf(stderr, "objects: %u from the cache, %u compiled\n", cache.hits.load(),
                   cache.misses.load());
    }
    objects.push_back(emitProgramObject(tables, regExps, archive.bytes(), training.evalKeys,
                                        config.runtimeOptions()));
    return command.stage == BuildStage::Object
               ? mergeObjects(objects)
               : linkExecutable(objects, {parts, config.cpu, command.isStatic, command.strips});
  }

  std::vector<std::string_view> neededParts() const {
    std::vector<Image> modules;
    for (const auto &[path, file] : graph.files)
      if (file.bytecode)
        modules.push_back(file.bytecode->image());
    return config.link == "all" ? allPartNames() : partsNeededBy(modules);
  }

  const BuildCommand &command;
  Progress progress;
  fs::path entry;
  Config config;
  ModuleGraph graph;
  std::vector<std::string_view> parts;
  Archive archive;
  ProgramImages images;
  Training training;
  std::vector<PlannedRegExp> regExps;
  size_t allFunctions = 0;
  uint32_t nativeFunctions = 0;
};

/// Under a ulimit, starting a thread throws inside LLVM or LLD, where nothing can catch it.
[[noreturn]] void exitIfSystemRefused() {
  try {
    if (std::exception_ptr thrown = std::current_exception())
      std::rethrow_exception(thrown);
  } catch (const std::system_error &error) {
    std::fprintf(stderr, "kiln: the system refused the build memory or a thread: %s\n",
                 error.what());
    _exit(1);
  } catch (const std::exception &error) {
    std::fprintf(stderr, "kiln: internal error: %s\n", error.what());
  }
  std::abort();
}

} // namespace
} // namespace kiln

int main(int argc, char **argv) {
  std::set_terminate(kiln::exitIfSystemRefused);
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { kiln::exitOutOfMemory(); });
  return kiln::runCommandLine(argc, argv, [](const kiln::Command &command) {
    const auto *build = std::get_if<kiln::BuildCommand>(&command);
    if (build == nullptr)
      throw kiln::CommandError{"kiln-build only builds; use kiln for the other commands\n"};
    // The resolver reads package.json files with the runtime's JSON parser.
    kiln::kilnRuntime.initialize({});
    kiln::Build(*build).run();
    return 0;
  });
}

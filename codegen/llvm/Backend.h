//===- Backend.h - Machine code from lowered graphs, by LLVM --------------===//
//
// No LLVM header is needed to use it.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/aot/RegExpPlan.h"
#include "codegen/ir/ProgramTables.h"
#include "codegen/llvm/ObjectCache.h"

#include <functional>
#include <memory>
#include <optional>

namespace kiln {

struct BackendOptions {
  /// From 0 to 3.
  uint32_t optimizationLevel = 2;
  std::string cpu = "x86-64-v2";
  uint32_t threads = 1;
  /// Gets the share of the work that is done. Calls do not overlap.
  std::function<void(double)> onProgress;
};

enum class BackendStage : uint8_t { LlvmIr, Assembly };

using Graphs = std::span<const std::unique_ptr<ir::Graph>>;

/// Whether LLVM can compile for this x86-64 processor. "native" is the one at hand.
bool isKnownCpu(const std::string &cpu);
/// Whether code for that processor may use a feature, such as "avx2".
bool mayUseFeature(const std::string &cpu, const std::string &feature);

/// The optimized code of all graphs, as text.
std::string compileToText(Graphs graphs, const ProgramTables &tables, BackendStage stage,
                          const BackendOptions &options);

/// Gives object files, and adds the return points of their code to the tables.
std::vector<std::string> compileToObjects(Graphs graphs, ProgramTables &tables, ObjectCache &cache,
                                          const BackendOptions &options);

/// The object file that defines `kilnProgram`, and the memory that compiled code refers to.
/// `archive` becomes `kilnArchive`, and holds the images of the program's files. The last units are
/// text that the program evaluates, one for each of `evalKeys`.
std::string emitProgramObject(const ProgramTables &tables, std::span<const PlannedRegExp> regExps,
                              std::span<const uint8_t> archive,
                              std::span<const std::string> evalKeys,
                              std::string_view runtimeOptions);

} // namespace kiln

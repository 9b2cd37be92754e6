//===- Config.h - The settings of toolchain.toml --------------------------===//
#pragma once

#include "analysis/lint/report/Rules.h"

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace kiln {

/// toolchain.toml at the root of kiln's source says what each is.
struct Config {
  struct Asset {
    std::string glob;
    /// Of the toolchain.toml that lists it.
    std::string folder;
    /// Where it is written, as `file:line:column`.
    std::string place;
  };

  int64_t optimizationLevel = 0;
  std::string cpu;
  std::string link;
  std::string languages;
  int64_t aotBudget = 0;
  int64_t trainedAotBudget = 0;
  int64_t cacheSize = 0;
  std::vector<Asset> assets;
  int64_t inferenceBudget = 0;
  int64_t maxVariants = 0;
  std::vector<Asset> ignoredPaths;
  lint::Severities severities = lint::kAllWarnings;
  int64_t baselineThreshold = 0;
  int64_t jitThreshold = 0;
  int64_t maxHeap = 0;
  int64_t minNursery = 0;
  int64_t maxNursery = 0;

  /// The defaults, then the nearest toolchain.toml beside or above the entry file.
  static Config forEntry(const std::filesystem::path &entry);
  /// Throws a CommandError that names the line of an unknown key or a wrong value.
  void apply(std::string_view text, const std::string &fileName);

  /// Written as in KILN_OPTIONS.
  std::string runtimeOptions() const;
};

} // namespace kiln

//===- Config.cpp - The settings of toolchain.toml ------------------------===//

#include "driver/cli/Config.h"

#include "driver/cli/Files.h"
#include "driver/cli/Suggestion.h"
#include "frontend/source/Encoding.h"

#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>

namespace kiln {
namespace {

constexpr const char *kFileName = "toolchain.toml";

#pragma clang diagnostic ignored "-Wc23-extensions"
constexpr char kDefaults[] = {
#embed "toolchain.toml" suffix(, 0)
};

struct Setting {
  std::string_view table;
  std::string_view key;
  int64_t Config::*number = nullptr;
  int64_t min = 0;
  int64_t max = 0;
  std::string Config::*text = nullptr;
  std::vector<Config::Asset> Config::*assets = nullptr;
};

constexpr int64_t kMaxMegabytes = 1 << 20;
constexpr Setting kSettings[] = {
    {"build", "optimization-level", &Config::optimizationLevel, 0, 3},
    {.table = "build", .key = "cpu", .text = &Config::cpu},
    {.table = "build", .key = "link", .text = &Config::link},
    {"build", "aot-budget", &Config::aotBudget, 0, INT32_MAX},
    {"build", "trained-aot-budget", &Config::trainedAotBudget, 0, INT32_MAX},
    {"build", "cache-size", &Config::cacheSize, 0, INT32_MAX},
    {.table = "build", .key = "assets", .assets = &Config::assets},
    {.table = "intl", .key = "languages", .text = &Config::languages},
    {"inference", "budget", &Config::inferenceBudget, 0, INT32_MAX},
    {"inference", "max-variants", &Config::maxVariants, 1, 1000},
    {.table = "check", .key = "ignore", .assets = &Config::ignoredPaths},
    {"jit", "baseline-threshold", &Config::baselineThreshold, 1, 1 << 20},
    {"jit", "threshold", &Config::jitThreshold, 1, 1 << 20},
    {"heap", "max-size", &Config::maxHeap, 0, kMaxMegabytes},
    {"heap", "min-nursery", &Config::minNursery, 1, kMaxMegabytes},
    {"heap", "max-nursery", &Config::maxNursery, 1, kMaxMegabytes},
};

std::string describePlace(const toml::source_region &place) {
  return *place.path + ":" + std::to_string(place.begin.line) + ":" +
         std::to_string(place.begin.column);
}

CommandError errorAt(const toml::source_region &place, std::string_view message) {
  return {describePlace(place) + ": " + std::string(message) + "\n"};
}

std::vector<Config::Asset> readAssets(const toml::node &value, const std::string &name) {
  const toml::array *list = value.as_array();
  if (list == nullptr || !(list->empty() || list->is_homogeneous<std::string>()))
    throw errorAt(value.source(), name + " must be a list of strings");
  std::vector<Config::Asset> assets;
  for (const toml::node &item : *list)
    assets.push_back({item.as_string()->get(),
                      std::filesystem::path(*item.source().path).parent_path(),
                      describePlace(item.source())});
  return assets;
}

void applySeverities(Config &config, const toml::node &value) {
  if (!value.is_table())
    throw errorAt(value.source(), "'check.rules' must be a table");
  for (const auto &[key, setting] : *value.as_table()) {
    std::optional<lint::Rule> rule = lint::ruleNamed(key.str());
    if (!rule)
      throw errorAt(key.source(), "unknown rule '" + std::string(key.str()) + "'");
    std::string_view word = setting.value_or(std::string_view());
    const auto *name = std::ranges::find(lint::kSeverityNames, word == "warn" ? "warning" : word);
    if (name == lint::kSeverityNames.end())
      throw errorAt(setting.source(), R"(a severity must be "off", "note", "warning" or "error")");
    config.severities[static_cast<size_t>(*rule)] =
        static_cast<lint::Severity>(name - lint::kSeverityNames.begin());
  }
}

void applySetting(Config &config, std::string_view table, const toml::key &key,
                  const toml::node &value) {
  if (table == "check" && key == "rules")
    return applySeverities(config, value);
  std::string name = "'" + std::string(table) + "." + std::string(key.str()) + "'";
  const auto *setting = std::ranges::find_if(kSettings, [&](const Setting &known) {
    return known.table == table && known.key == key.str();
  });
  if (setting == std::end(kSettings)) {
    std::vector<std::string> keys;
    for (const Setting &known : kSettings)
      if (known.table == table)
        keys.emplace_back(known.key);
    throw errorAt(key.source(), "unknown key " + name + suggestionFor(key.str(), keys));
  }
  if (setting->assets != nullptr) {
    config.*setting->assets = readAssets(value, name);
    return;
  }
  if (setting->text != nullptr) {
    if (!value.is_string())
      throw errorAt(value.source(), name + " must be a string");
    config.*setting->text = value.as_string()->get();
    return;
  }
  const toml::value<int64_t> *number = value.as_integer();
  if (number == nullptr || number->get() < setting->min || number->get() > setting->max)
    throw errorAt(value.source(), name + " must be an integer from " +
                                      std::to_string(setting->min) + " to " +
                                      std::to_string(setting->max));
  config.*setting->number = number->get();
}

} // namespace

void Config::apply(std::string_view text, const std::string &fileName) {
  toml::table document;
  try {
    document = toml::parse(text, fileName);
  } catch (const toml::parse_error &error) {
    throw errorAt(error.source(), blameEncoding(text, 0).value_or(error.description()));
  }
  for (const auto &[table, contents] : document) {
    if (std::ranges::count(kSettings, table.str(), &Setting::table) == 0)
      throw errorAt(table.source(), "unknown key '" + std::string(table.str()) + "'");
    if (!contents.is_table())
      throw errorAt(contents.source(), "'" + std::string(table.str()) + "' must be a table");
    for (const auto &[key, value] : *contents.as_table())
      applySetting(*this, table.str(), key, value);
  }
}

Config Config::forEntry(const std::filesystem::path &entry) {
  Config config;
  config.apply(kDefaults, kFileName);
  std::filesystem::path folder = std::filesystem::absolute(entry).lexically_normal();
  while (folder.has_relative_path()) {
    folder = folder.parent_path();
    std::error_code unreadable;
    if (std::filesystem::path file = folder / kFileName;
        std::filesystem::exists(file, unreadable)) {
      config.apply(readFile(file), file);
      break;
    }
  }
  return config;
}

std::string Config::runtimeOptions() const {
  return "--baseline-threshold=" + std::to_string(baselineThreshold) +
         " --jit-threshold=" + std::to_string(jitThreshold) +
         (maxHeap != 0 ? " --max-heap=" + std::to_string(maxHeap) : "") +
         " --min-nursery=" + std::to_string(minNursery) +
         " --max-nursery=" + std::to_string(maxNursery);
}

} // namespace kiln

//===- RuntimeOptions.cpp - What KILN_OPTIONS sets ------------------------===//

#include "runtime/core/state/RuntimeOptions.h"

#include <charconv>
#include <cstdio>
#include <cstdlib>

namespace kiln {
namespace {

constexpr uint32_t kMaxNumber = 1 << 20;

struct Switch {
  std::string_view spelling;
  bool RuntimeOptions::*field;
  bool value = true;
};
constexpr Switch kSwitches[] = {
    {"--stats", &RuntimeOptions::stats},
    {"--trace-deopt", &RuntimeOptions::traceDeopt},
    {"--stress-deopt", &RuntimeOptions::stressDeopt},
    {"--stress-gc", &RuntimeOptions::stressGc},
    {"--verify-heap", &RuntimeOptions::verifyHeap},
    {"--stress-jit", &RuntimeOptions::stressJit},
    {"--verify-ir", &RuntimeOptions::verifyIr},
    {"--verify-types", &RuntimeOptions::verifyTypes},
    {"--trace-gc", &RuntimeOptions::traceGc},
    {"--trace-opt", &RuntimeOptions::traceOpt},
    {"--trace-ic", &RuntimeOptions::traceCaches},
    {"--test-intrinsics", &RuntimeOptions::testIntrinsics},
    {"--cpu-prof", &RuntimeOptions::cpuProfile},
    {"--perf-map", &RuntimeOptions::perfMap},
    {"--no-jit", &RuntimeOptions::noJit},
    {"--test262", &RuntimeOptions::test262},
    {"--unhandled-rejections=none", &RuntimeOptions::ignoreUnhandledRejections},
    {"--unhandled-rejections=throw", &RuntimeOptions::ignoreUnhandledRejections, false},
};

struct Size {
  std::string_view prefix;
  uint32_t RuntimeOptions::*field;
  const char *unit = "megabytes";
};
constexpr Size kSizes[] = {
    {"--baseline-threshold=", &RuntimeOptions::baselineThreshold, "calls"},
    {"--jit-threshold=", &RuntimeOptions::jitThreshold, "calls"},
    {"--max-heap=", &RuntimeOptions::maxHeapMegabytes},
    {"--min-nursery=", &RuntimeOptions::minNurseryMegabytes},
    {"--max-nursery=", &RuntimeOptions::maxNurseryMegabytes},
};

std::optional<std::string> applyOption(RuntimeOptions &options, std::string_view word) {
  std::string known;
  if (word == "--stress-jit") {
    options.baselineThreshold = 1;
    options.jitThreshold = 2;
  }
  if (constexpr std::string_view kPrefix = "--profile-out="; word.starts_with(kPrefix)) {
    options.profileOut = word.substr(kPrefix.size());
    if (options.profileOut.empty())
      return "'--profile-out=' needs a file name";
    return {};
  }
  for (const Switch &option : kSwitches) {
    if (word == option.spelling) {
      options.*option.field = option.value;
      return {};
    }
    known.append(" ").append(option.spelling);
  }
  for (const Size &option : kSizes) {
    if (word.starts_with(option.prefix)) {
      uint32_t &number = options.*option.field;
      auto [end, error] =
          std::from_chars(word.data() + option.prefix.size(), word.data() + word.size(), number);
      if (error == std::errc() && end == word.data() + word.size() && number != 0 &&
          number <= kMaxNumber)
        return {};
      return "'" + std::string(word) + "' needs a number of " + option.unit + " from 1 to " +
             std::to_string(kMaxNumber);
    }
    known.append(" ").append(option.prefix).append("NUMBER");
  }
  return "unknown option '" + std::string(word) + "'; the options are" + known +
         " --profile-out=FILE";
}

} // namespace

std::optional<std::string> RuntimeOptions::parse(std::string_view text) {
  constexpr std::string_view kSpace = " \t\n";
  for (size_t start = text.find_first_not_of(kSpace); start != std::string_view::npos;) {
    size_t end = text.find_first_of(kSpace, start);
    if (std::optional<std::string> error = applyOption(*this, text.substr(start, end - start)))
      return error;
    start = text.find_first_not_of(kSpace, end);
  }
  return {};
}

void RuntimeOptions::parseEnvironment() {
  const char *text = std::getenv("KILN_OPTIONS");
  if (std::optional<std::string> error = parse(text ? text : "")) {
    std::fprintf(stderr, "kiln: KILN_OPTIONS: %s\n", error->c_str());
    std::exit(2);
  }
}

} // namespace kiln

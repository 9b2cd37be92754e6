//===- RuntimeOptions.h - What KILN_OPTIONS sets --------------------------===//
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kiln {

/// A size of 0 stands for the default.
struct RuntimeOptions {
  /// Applies options separated by spaces. Returns a message if one is wrong.
  std::optional<std::string> parse(std::string_view text);
  /// Applies KILN_OPTIONS. If it is wrong, says so and exits.
  void parseEnvironment();

  bool stats = false;
  bool traceDeopt = false;
  bool stressDeopt = false;
  bool stressGc = false;
  bool verifyHeap = false;
  bool noJit = false;
  bool stressJit = false;
  /// The JIT checks its IR after each pass, and its code checks what the optimizer believes.
  bool verifyIr = false;
  bool verifyTypes = false;
  bool traceGc = false;
  bool traceOpt = false;
  bool traceCaches = false;
  bool perfMap = false;
  bool cpuProfile = false;
  /// Defines `$kiln`, through which tests see shapes, element kinds and tiers.
  bool testIntrinsics = false;
  /// The calls after which a function gets baseline code, and after which it is optimized.
  uint32_t baselineThreshold = 0;
  uint32_t jitThreshold = 0;
  /// Defines the `$262` and `print` that test262 expects of a host.
  bool test262 = false;
  /// --unhandled-rejections=none
  bool ignoreUnhandledRejections = false;
  uint32_t maxHeapMegabytes = 0;
  /// The bounds of what is allocated between young collections.
  uint32_t minNurseryMegabytes = 0;
  uint32_t maxNurseryMegabytes = 0;
  /// Where the run's feedback is saved. Empty for nowhere. It is part of the text that was parsed.
  std::string_view profileOut;
};

} // namespace kiln

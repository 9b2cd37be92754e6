//===- Lint.h - Checks one program, and adds to a report ------------------===//
#pragma once

#include "analysis/inference/Inference.h"
#include "analysis/lint/report/Report.h"
#include "analysis/profile/SavedProfile.h"

#include <functional>

namespace kiln::lint {

struct UnitFile {
  std::string realPath;
  std::string displayPath;
  /// With its types, if it is TypeScript.
  std::string_view contents;
  /// Whether findings in it are wanted.
  bool isChecked = false;
};

/// What the build does with a function.
struct Tier {
  bool isCompiled = false;
  std::string reason;
};
using TierOf = std::function<Tier(FunctionRef)>;

struct LintInput {
  const ProgramImages &images;
  const ModuleLinks &links;
  InferenceOptions inference;
  /// From kEntryUnit on.
  std::vector<UnitFile> files;
  Severities severities;
  const SavedProfile *profile = nullptr;
  /// Set if the report is to have the functions and layouts.
  std::function<TierOf(const Facts &)> planBuild;
  bool wantsSpans = false;
};

void lintProgram(const LintInput &input, Report &report);

} // namespace kiln::lint

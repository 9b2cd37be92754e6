//===- CommandLine.h - What the user asked kiln to do ---------------------===//
#pragma once

#include "analysis/lint/report/Rules.h"
#include "frontend/bytecode/Image.h"

#include <functional>
#include <optional>
#include <variant>
#include <vector>

namespace kiln {

struct Input {
  std::string file;
  /// Overrides what the file's name, its package.json and its syntax say.
  std::optional<SourceKind> kind;
};

struct RunCommand {
  /// Its file is "-" for standard input, and empty if there is `code`.
  Input input;
  std::optional<std::string> code;
  std::vector<std::string> arguments;
};

enum class BuildStage : uint8_t { Executable, Bytecode, Facts, Ir, Llvm, Assembly, Object };

struct BuildCommand {
  Input input;
  /// Empty for the default.
  std::string output;
  /// Where to write what `kiln check` would. Empty for nowhere.
  std::string report;
  BuildStage stage = BuildStage::Executable;
  std::optional<int64_t> optimizationLevel;
  std::optional<std::string> cpu;
  /// Saved profiles to build from.
  std::vector<std::string> profiles;
  /// Runs the program first, with these arguments, and builds from its profile too.
  bool trains = false;
  std::vector<std::string> trainingArguments;
  bool isStatic = false;
  bool strips = false;
  bool isVerbose = false;
  bool compilesAll = false;
  bool verifiesIr = false;
  bool verifiesTypes = false;
  /// Scrambles the predictions of inference.
  std::optional<uint64_t> stressFactsSeed;
  std::string skippedPass;
};

struct CheckCommand {
  enum class Format : uint8_t { Text, Json, Sarif, Html };

  std::vector<std::string> paths;
  std::optional<SourceKind> kind;
  /// By default, the output's name decides.
  std::optional<Format> format;
  std::string output;
  std::string profile;
  std::optional<lint::Rule> explainedRule;
  /// Negative for no limit.
  int64_t maxWarnings = -1;
  bool showsTypes = false;
  bool checksPackages = false;
};

using Command = std::variant<RunCommand, BuildCommand, CheckCommand>;

/// Parses the arguments and calls `execute`. Prints help and errors, and gives the exit code.
int runCommandLine(int argc, char **argv, const std::function<int(const Command &)> &execute);

} // namespace kiln

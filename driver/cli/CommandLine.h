//===- CommandLine.h - What the user asked kiln to do ---------------------===//
#pragma once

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
  Input input;
  std::vector<std::string> arguments;
};

enum class BuildStage : uint8_t { Executable, Bytecode, Facts, Ir, Llvm, Assembly, Object };

struct BuildCommand {
  Input input;
  /// Empty for the default.
  std::string output;
  BuildStage stage = BuildStage::Executable;
  std::optional<int64_t> optimizationLevel;
  std::optional<std::string> cpu;
  bool isVerbose = false;
  bool compilesAll = false;
  bool verifiesIr = false;
  std::string skippedPass;
};

using Command = std::variant<RunCommand, BuildCommand>;

/// Parses the arguments and calls `execute`. Prints help and errors, and gives the exit code.
int runCommandLine(int argc, char **argv, const std::function<int(const Command &)> &execute);

} // namespace kiln

//===- Usage.h - The commands and options, as plain data ------------------===//
//
// CommandLine.cpp fills this from its CLI11 definitions, so that the manual page, the
// completions and the suggestions cannot fall behind them.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <string>
#include <vector>

namespace kiln {

struct OptionUsage {
  /// With their dashes, the short one first. Empty for a positional argument.
  std::vector<std::string> names;
  /// Such as FILE. Empty for a flag.
  std::string value;
  /// Empty if the value is not one of a few words.
  std::vector<std::string> choices;
  std::string description;
  bool isRepeated = false;
};

struct CommandUsage {
  std::string name;
  std::string description;
  std::vector<OptionUsage> options;
  /// Command lines, each of which may end in a comment.
  std::vector<std::string> examples;
};

struct Usage {
  /// What comes before any command.
  CommandUsage program;
  std::vector<CommandUsage> commands;
};

enum class Shell : uint8_t { Bash, Zsh, Fish };

/// ManualPage.cpp. In roff.
std::string manualPage(const Usage &usage);
/// Completions.cpp.
std::string completionScript(const Usage &usage, Shell shell);

} // namespace kiln

//===- Check.h - `kiln check`, and the report of a build ------------------===//
#pragma once

#include "driver/cli/CommandLine.h"

namespace kiln {

class ModuleGraph;
struct Config;
struct Runtime;

/// Gives the exit code.
int runCheck(Runtime &rt, const CheckCommand &command);

/// For `kiln build --report`. The file's extension gives the format.
void writeBuildReport(const ModuleGraph &graph, const Config &config, const std::string &path);

} // namespace kiln

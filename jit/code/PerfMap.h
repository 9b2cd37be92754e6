//===- PerfMap.h - Names the JIT's code for Linux perf --------------------===//
#pragma once

#include <string_view>

namespace kiln {

/// Under --perf-map, adds a line to /tmp/perf-PID.map. Any thread may call it.
void addToPerfMap(const void *start, const void *end, std::string_view name);

} // namespace kiln

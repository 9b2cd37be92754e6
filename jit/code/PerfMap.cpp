//===- PerfMap.cpp - Names the JIT's code for Linux perf ------------------===//

#include "jit/code/PerfMap.h"

#include "runtime/core/state/Runtime.h"

#include <algorithm>
#include <cerrno>
#include <cinttypes>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <string>
#include <unistd.h>

namespace kiln {
namespace {

/// Negative if it cannot be written.
int openPerfMap() {
  // perf looks nowhere else.
  std::string path = "/tmp/perf-" + std::to_string(getpid()) + ".map";
  int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0644);
  if (file < 0)
    std::fprintf(stderr, "kiln: cannot write %s: %s\n", path.c_str(), std::strerror(errno));
  return file;
}

} // namespace

void addToPerfMap(const void *start, const void *end, std::string_view name) {
  if (!kilnRuntime.options.perfMap)
    return;
  static const int file = openPerfMap();
  if (file < 0)
    return;
  // A pattern may hold line breaks.
  std::string line(name);
  std::ranges::replace(line, '\n', ' ');
  auto address = reinterpret_cast<uintptr_t>(start);
  dprintf(file, "%" PRIxPTR " %" PRIxPTR " %s\n", address,
          reinterpret_cast<uintptr_t>(end) - address, line.c_str());
}

} // namespace kiln

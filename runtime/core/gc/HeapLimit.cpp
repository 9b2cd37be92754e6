//===- HeapLimit.cpp - How large the heap may grow ------------------------===//

#include "runtime/core/gc/HeapLimit.h"

#include "runtime/core/state/RuntimeOptions.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <climits>
#include <cstdio>
#include <sys/resource.h>
#include <sys/sysinfo.h>

namespace kiln {
namespace {

template <typename Visit> void forEachLineOf(const std::string &path, Visit visit) {
  std::FILE *file = std::fopen(path.c_str(), "re");
  if (!file)
    return;
  for (std::array<char, PATH_MAX> buffer; std::fgets(buffer.data(), buffer.size(), file);) {
    std::string_view line = buffer.data();
    visit(line.substr(0, line.find('\n')));
  }
  std::fclose(file);
}

/// The least number in the files called `name`, from `group` up to `mount`.
size_t leastGroupLimit(const std::string &mount, std::string_view group, const char *name) {
  size_t least = SIZE_MAX;
  for (;; group = group.substr(0, group.rfind('/'))) {
    forEachLineOf(std::string(mount).append(group).append(name), [&](std::string_view line) {
      size_t bytes = SIZE_MAX; // For "max".
      std::from_chars(line.data(), line.data() + line.size(), bytes);
      least = std::min(least, bytes);
    });
    if (!group.starts_with('/'))
      return least;
  }
}

} // namespace

size_t heapAddressSpace() {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &limit);
  return limit.rlim_cur / 2;
}

size_t initialHeapLimit(const RuntimeOptions &options) {
  if (options.maxHeapMegabytes != 0)
    return size_t{options.maxHeapMegabytes} << 20;
  struct sysinfo machine{};
  sysinfo(&machine);
  return std::min(machine.totalram * machine.mem_unit / 2, heapAddressSpace());
}

size_t heapLimit(const RuntimeOptions &options) {
  size_t limit = initialHeapLimit(options);
  return options.maxHeapMegabytes != 0 ? limit : std::min(limit, containerMemory() / 4 * 3);
}

size_t containerMemory(const std::string &root) {
  constexpr std::string_view kVersion2 = "0::";
  constexpr std::string_view kVersion1 = ":memory:";
  size_t least = SIZE_MAX;
  forEachLineOf(root + "/proc/self/cgroup", [&](std::string_view line) {
    if (line.starts_with(kVersion2))
      least = std::min(least, leastGroupLimit(root + "/sys/fs/cgroup",
                                              line.substr(kVersion2.size()), "/memory.max"));
    else if (size_t at = line.find(kVersion1); at != std::string_view::npos)
      least = std::min(least, leastGroupLimit(root + "/sys/fs/cgroup/memory",
                                              line.substr(at + kVersion1.size()),
                                              "/memory.limit_in_bytes"));
  });
  return least;
}

} // namespace kiln

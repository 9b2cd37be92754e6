//===- HeapLimit.h - How large the heap may grow --------------------------===//
#pragma once

#include <cstddef>
#include <string>

namespace kiln {

struct RuntimeOptions;

/// The part of `ulimit -v` that the heap may reserve. The rest is for code, stacks and malloc.
size_t heapAddressSpace();
/// The limit, without regard to a container. Reads no file, so it is quick enough for start-up.
size_t initialHeapLimit(const RuntimeOptions &options);
size_t heapLimit(const RuntimeOptions &options);
/// The least memory limit of this process's control group and those above it; SIZE_MAX for none.
/// `root` is put before the paths of /proc and /sys.
size_t containerMemory(const std::string &root = {});

} // namespace kiln

//===- Target.h - What the libFuzzer targets share ------------------------===//
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace kiln::fuzz {

/// Each target defines it.
void tryInput(std::string_view input);

inline void require(bool holds, std::string_view complaint) {
  if (holds)
    return;
  std::fprintf(stderr, "%.*s\n", static_cast<int>(complaint.size()), complaint.data());
  std::abort();
}

/// Small, so that short inputs reach it.
inline uintptr_t stackLimit() {
  return reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - (256 << 10);
}

} // namespace kiln::fuzz

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" [[gnu::used]] inline int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  kiln::fuzz::tryInput({data, size});
  return 0;
}

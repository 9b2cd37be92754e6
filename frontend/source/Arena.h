//===- Arena.h - Memory that lives as long as one compilation -------------===//
#pragma once

#include <algorithm>
#include <memory_resource>
#include <span>
#include <string_view>
#include <vector>

namespace kiln::syntax {

/// Its storage must come from the arena too, since nothing in an arena is destroyed.
template <typename T> using ArenaVector = std::pmr::vector<T>;

class Arena final : public std::pmr::monotonic_buffer_resource {
public:
  Arena() : monotonic_buffer_resource(kFirstBlockSize, std::pmr::new_delete_resource()) {}

  template <typename T> void *allocateFor(size_t count = 1) {
    return do_allocate(std::max<size_t>(sizeof(T) * count, 1), alignof(T));
  }
  template <typename T, typename... Arguments> T *make(Arguments &&...arguments) {
    return new (allocateFor<T>()) T(std::forward<Arguments>(arguments)...);
  }
  template <typename T> std::span<T> copy(std::span<T> items) {
    auto *first = static_cast<T *>(allocateFor<T>(items.size()));
    std::ranges::copy(items, first);
    return {first, items.size()};
  }
  std::string_view copy(std::string_view text) {
    auto *first = static_cast<char *>(allocateFor<char>(text.size()));
    std::ranges::copy(text, first);
    return {first, text.size()};
  }

private:
  static constexpr size_t kFirstBlockSize = 16384;
};

} // namespace kiln::syntax

//===- StringHash.h - The hash that images and the runtime share ----------===//
#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>

namespace kiln {

/// Never 0, and the same for equal text in Latin-1 and UTF-16.
template <typename Char> constexpr uint32_t hashString(std::basic_string_view<Char> text) {
  constexpr uint64_t kMultiplier = 0x9E3779B97F4A7C15;
  auto unit = [&](size_t i) -> uint64_t {
    return static_cast<std::make_unsigned_t<Char>>(text[i]);
  };
  auto mix = [](uint64_t state, uint64_t units) {
    state = (state ^ units) * kMultiplier;
    return state ^ (state >> 32);
  };
  uint64_t state = text.size();
  size_t i = 0;
  for (; i + 4 <= text.size(); i += 4)
    state = mix(state, unit(i) | unit(i + 1) << 16 | unit(i + 2) << 32 | unit(i + 3) << 48);
  uint64_t tail = 0;
  for (; i < text.size(); ++i)
    tail = tail << 16 | unit(i);
  auto hash = static_cast<uint32_t>(mix(mix(state, tail), 0));
  return hash != 0 ? hash : 1;
}

} // namespace kiln

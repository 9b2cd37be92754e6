//===- BuiltinId.h - The number of a builtin function ---------------------===//
#pragma once

#include <cstdint>

namespace kiln {

/// An index into builtinInfos().
enum class BuiltinId : uint16_t {};

inline constexpr auto kNoBuiltin = static_cast<BuiltinId>(UINT16_MAX);

} // namespace kiln

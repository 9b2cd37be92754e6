//===- ErrorType.h - The errors that the language itself throws -----------===//
#pragma once

#include <cstdint>

namespace kiln {

enum class ErrorType : uint16_t { TypeError, ReferenceError, RangeError, SyntaxError };

} // namespace kiln

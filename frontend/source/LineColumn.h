//===- LineColumn.h - A place in a source text ----------------------------===//
#pragma once

#include <cstdint>

namespace kiln {

struct LineColumn {
  uint32_t line;
  uint32_t column;
};

} // namespace kiln

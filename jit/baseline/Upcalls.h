//===- Upcalls.h - What baseline code asks of jit/tiering/ ----------------===//
#pragma once

#include "jit/baseline/BaselineCode.h"

namespace kiln::baseline {

/// The frame's function has baseline code.
BaselineCode &codeOf(const Frame &frame);
/// The countdown of a block of the innermost frame has run out. Gives where to go on, or null for
/// the block itself.
const void *visitBlock(uint32_t block);

} // namespace kiln::baseline

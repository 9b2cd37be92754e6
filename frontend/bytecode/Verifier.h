//===- Verifier.h - Checks an image against the rules of Opcodes.def ------===//
#pragma once

#include "frontend/bytecode/Image.h"

#include <string>

namespace kiln {

/// Describes the first fault in the image; empty if it has none.
std::string verify(Image image);

} // namespace kiln

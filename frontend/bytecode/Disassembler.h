//===- Disassembler.h - Bytecode as text ----------------------------------===//
#pragma once

#include "frontend/bytecode/Image.h"

#include <string>

namespace kiln {

/// The image's variables and every function.
std::string disassemble(Image image);

/// One instruction, without its offset or a newline.
std::string disassemble(Image image, Instruction instruction);

} // namespace kiln

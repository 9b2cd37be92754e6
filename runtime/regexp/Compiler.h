//===- Compiler.h - From a pattern to a program ---------------------------===//
#pragma once

#include "frontend/regexp/Pattern.h"

namespace kiln::regexp {

/// The words of a Program. Empty if compiling would use the stack below `stackLimit`.
std::vector<uint64_t> compilePattern(const Pattern &pattern, uintptr_t stackLimit);

} // namespace kiln::regexp

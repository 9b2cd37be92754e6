//===- FactsDump.h - A readable listing of Facts --------------------------===//
#pragma once

#include "analysis/facts/Facts.h"

namespace kiln {

/// The function's name as stack traces show it.
std::string functionName(const ProgramImages &images, FunctionRef function);

/// Such as "Array.prototype.push".
std::string builtinPathOf(BuiltinId builtin);

/// Lists the layouts, then each variant with one line for each of its sites.
std::string dumpFacts(const ProgramImages &images, const Facts &facts);

} // namespace kiln

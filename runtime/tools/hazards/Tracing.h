//===- Tracing.h - Find heap pointers that the collector cannot see -------===//
#pragma once

#include "runtime/tools/hazards/Evidence.h"

#include <clang/AST/Decl.h>

namespace kiln::hazards {

/// Notes what `function` traces or makes a root, and what it puts in memory from `new` or `calloc`.
void checkTracing(const clang::FunctionDecl &function, Evidence &evidence);
/// Checks a variable or a field.
void checkDeclaration(const clang::DeclaratorDecl &decl, Evidence &evidence);

} // namespace kiln::hazards

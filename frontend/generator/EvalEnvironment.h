//===- EvalEnvironment.h - The scopes around a direct eval, kept in the image -===//
//
// The list of a CallEval holds the eval's permissions, then a list for each scope,
// outermost first. A scope's list holds its kind and whether it has a record, then
// three words for each variable: its name, its traits and its slot.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/generator/ImageBuilder.h"

namespace kiln::syntax {

struct EvalEnvironment {
  uint32_t list;
  /// The scopes whose records the eval code captures, in order.
  std::vector<Scope *> records;
};

EvalEnvironment describeEnvironment(ImageBuilder &image, Function *function, Scope *innermost,
                                    uint8_t granted);

/// Sets Program::caller and Program::outerScopes, and gives the permissions.
uint8_t restoreEnvironment(Compilation &compilation, Program &program, Image caller,
                           uint32_t environment);

} // namespace kiln::syntax

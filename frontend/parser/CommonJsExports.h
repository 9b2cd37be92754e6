//===- CommonJsExports.h - The names that a CommonJS file seems to export -===//
//
// An ES module can import these by name. Like Node, it goes by a few fixed forms, and
// ignores scopes and control flow.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/ast/Program.h"
#include "frontend/lexer/Compilation.h"

#include <unordered_set>

namespace kiln::syntax {

/// Fills Program::exports with named entries, and with a star entry for each file passed on whole.
class CommonJsExports {
public:
  CommonJsExports(Compilation &compilation, Program &program)
      : compilation(compilation), program(program) {}

  void note(Assign *assignment);
  void note(Call *call);
  /// Once the top level is parsed.
  void finish();

private:
  bool isModuleExports(Node *node) const;
  bool isExports(Node *node) const;
  void addName(Name *name, uint32_t position);
  bool passOn(Node *requireCall);
  void addLiteral(ObjectLiteral *literal);
  bool valueStartsWithWord(const Property &property) const;

  Compilation &compilation;
  Program &program;
  Name *const exportsWord = compilation.names.intern("exports");
  std::unordered_set<Name *> seen;
  /// Each `x` of an `Object.keys(x).forEach(...)` that stores into the exports.
  std::unordered_set<Name *> copiedVariables;
  /// Of the last store into the exports under a computed key.
  uint32_t lastComputedStore = 0;
};

} // namespace kiln::syntax

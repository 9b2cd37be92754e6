//===- Program.h - A parsed source file -----------------------------------===//
#pragma once

#include "frontend/ast/Ast.h"

namespace kiln::syntax {

struct ModuleRequest {
  Name *specifier;
  /// (key, value) pairs.
  std::vector<Name *> attributes;
  uint32_t position;
};

/// An import or an export. A null name means what kNone does in ImportRecord and ExportRecord.
struct ModuleEntry {
  /// kNone for the import behind `namespace.name`, which is undefined if there is no such export.
  uint32_t position;
  uint32_t request = kNone;
  Name *importName = nullptr;
  Name *exportName = nullptr;
  Name *localName = nullptr;
};

struct Program {
  Function *topLevel = nullptr;
  uint32_t functionCount = 0;
  /// For direct eval: stands for all the code around the call, and owns `outerScopes`.
  Function *caller = nullptr;
  /// Outermost first.
  std::vector<Scope *> outerScopes;
  /// For sloppy eval: the variables that it adds to the global object or to its caller.
  std::vector<Variable *> leakedVariables;
  std::vector<Variable *> unitVariables;

  std::vector<ModuleRequest> requests;
  std::vector<ModuleEntry> imports;
  std::vector<ModuleEntry> exports;
};

} // namespace kiln::syntax

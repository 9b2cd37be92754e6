//===- Scope.cpp - Scopes and their variables -----------------------------===//

#include "frontend/ast/Scope.h"

namespace kiln::syntax {

constexpr size_t kMaxUnindexedCount = 16;

Variable *Scope::find(Name *name) const {
  if (index) {
    auto found = index->find(name);
    return found == index->end() ? nullptr : found->second;
  }
  for (auto variable = variables.rbegin(); variable != variables.rend(); ++variable)
    if ((*variable)->name == name)
      return *variable;
  return nullptr;
}

Variable *Scope::declare(Arena &arena, Name *name, VariableKind variableKind, uint32_t position) {
  auto *variable = arena.make<Variable>(name, this, position, variableKind);
  variable->hasDeadZone = variableKind >= VariableKind::Let;
  if (variable->hasDeadZone || variableKind == VariableKind::Var)
    variable->initializedAt = kNever;
  variable->mayHoldObject = variableKind != VariableKind::Var &&
                            variableKind != VariableKind::Let &&
                            variableKind != VariableKind::Const;
  variables.push_back(variable);
  if (index) {
    (*index)[name] = variable;
  } else if (variables.size() > kMaxUnindexedCount) {
    index = arena.make<std::pmr::unordered_map<Name *, Variable *>>(&arena);
    for (Variable *each : variables)
      (*index)[each->name] = each;
  }
  return variable;
}

} // namespace kiln::syntax

//===- Resolver.cpp - Scopes, variables, functions and classes ------------===//

#include "frontend/resolver/Resolver.h"

#include <ranges>
#include <utility>

namespace kiln::syntax {

/// Further variables of a function go to the heap, which leaves registers for temporaries.
constexpr uint32_t kMaxRegisterVariables = 16000;

void Resolver::resolveProgram() {
  function = program.caller;
  for (Scope *outer : program.outerScopes)
    bindScope(outer);
  prepareTopLevel();
  visitFunction(program.topLevel);
}

void Resolver::prepareTopLevel() {
  Function *top = program.topLevel;
  SourceKind kind = compilation.kind;
  // The runtime may keep eval code and run it again.
  top->runsOnce = kind != SourceKind::Eval;
  if (kind == SourceKind::Eval && !top->isStrict)
    leakEvalVariables();
  // Only in a cycle can other modules get to the exports before this one has run.
  bool mayBeInCycle = std::ranges::any_of(program.requests, [](const ModuleRequest &request) {
    return !request.specifier->text.starts_with("node:");
  });
  for (Variable *variable : top->scope->variables) {
    if (kind == SourceKind::Script) {
      variable->storage = Storage::Global;
      variable->isReassigned = variable->mayHoldObject = !variable->isImmutable();
      variable->firstUse = 0;
    } else if (kind == SourceKind::Builtins && variable->kind == VariableKind::Function) {
      variable->storage = Storage::FreshClosure;
      variable->function->functionKind = FunctionKind::Method;
    } else if (variable->isExported || variable->kind == VariableKind::Import) {
      variable->isUsed = variable->isCaptured = true;
      variable->isUsedEarly = variable->initializedAt == kNever;
      variable->isReassigned = variable->kind == VariableKind::Import;
      variable->firstUse = mayBeInCycle ? 0 : kNever;
    } else if (variable->kind == VariableKind::LexicalFunction) {
      // The module's initializer makes it.
      variable->isCaptured = true;
    }
  }
  for (const ModuleEntry &entry : program.imports)
    if (!entry.importName)
      namespaces[top->scope->find(entry.localName)] = entry.request;
  if (kind == SourceKind::Script)
    top->scope->isExtensible = false;
}

/// The variable of the caller that keeps sloppy eval code from declaring `name`, or null.
Variable *Resolver::findEvalCollision(Name *name) const {
  for (Scope *outer : std::views::reverse(program.outerScopes)) {
    Variable *variable = outer->find(name);
    if (variable && variable->kind != VariableKind::OwnName &&
        (variable->isLexical() || outer->kind == ScopeKind::Parameters))
      return variable;
    if (outer->dynamicObject && outer->kind != ScopeKind::With)
      break;
  }
  return nullptr;
}

/// The `var` and function declarations of sloppy eval code belong to the function that called it,
/// or else to the global object. They leave the eval's scope, so uses are looked up outside it.
void Resolver::leakEvalVariables() {
  Scope *top = program.topLevel->scope;
  top->isExtensible = false;
  Scope *host = nullptr;
  for (Scope *outer : program.outerScopes)
    if (outer->dynamicObject && outer->kind != ScopeKind::With)
      host = outer;

  for (Variable *variable : top->variables) {
    if (variable->isLexical())
      continue;
    variable->isReassigned = true;
    variable->firstUse = 0;
    Variable *existing = host ? host->find(variable->name) : nullptr;
    if (findEvalCollision(variable->name)) {
      variable->storage = Storage::None;
      if (!variable->isOnlyHoistedCopy)
        compilation.fail(variable->position, "Identifier '{}' has already been declared",
                         variable->name->text);
    } else if (existing && existing->kind != VariableKind::OwnName) {
      variable->storage = existing->storage;
      variable->scope = host;
      variable->slot = existing->slot;
    } else {
      variable->storage = host ? Storage::DynamicObject : Storage::Global;
      variable->scope = host ? host : top;
      program.leakedVariables.push_back(variable);
    }
  }
  std::erase_if(top->variables, [](Variable *variable) { return !variable->isLexical(); });
}

void Resolver::bind(Variable *variable) {
  variable->shadowed = std::exchange(variable->name->binding, variable);
  variable->mask = 1 << (boundCount++ % 16);
}

void Resolver::bindScope(Scope *entered) {
  entered->parent = scope;
  entered->depth = scope ? scope->depth + 1 : 0;
  entered->function = function;
  entered->outerDynamicScope = dynamicScope;
  scope = entered;
  if (entered->dynamicObject)
    dynamicScope = entered;
  for (Variable *variable : entered->variables)
    bind(variable);
}

void Resolver::unbindScope() {
  for (Variable *variable : std::views::reverse(scope->variables))
    variable->name->binding = variable->shadowed;
  dynamicScope = scope->outerDynamicScope;
  scope = scope->parent;
}

void Resolver::enterScope(Scope *entered) {
  if (entered->isExtensible || entered->kind == ScopeKind::With)
    entered->dynamicObject = entered->declare(arena, names.dynamicObject, VariableKind::Hidden, 0);
  entered->runsOnce = runsOnce;
  bindScope(entered);
  for (FunctionDeclaration *declaration : entered->functions) {
    Variable *variable = declaration->variable;
    if (variable->isReassigned || declaration->isSuperseded())
      visitFunction(declaration->function);
    else
      defer(variable, declaration->function);
  }
}

void Resolver::leaveScope() {
  resolveDeferred();
  if (scope == function->scope)
    decideArgumentsMapping(function);
  for (Variable *variable : scope->variables)
    chooseStorage(variable);
  unbindScope();
}

void Resolver::chooseStorage(Variable *variable) {
  if (variable->storage != Storage::Register)
    return;
  bool isInternal =
      variable->kind >= VariableKind::Hidden && variable->kind <= VariableKind::PrivateAccessor;
  if (scope->isVisibleToEval) {
    variable->isUsed = variable->isCaptured = variable->mayHoldObject = true;
    variable->isUsedEarly |= !isInternal;
    variable->isReassigned |= !isInternal && !variable->isImmutable();
  }
  bool isPrivateField = variable->kind == VariableKind::PrivateField;
  bool isDispensable = isInternal || variable->kind == VariableKind::OwnName ||
                       variable->kind == VariableKind::Arguments;
  if (isDispensable && !variable->isUsed) {
    variable->storage = Storage::None;
  } else if (isPrivateField && scope->runsOnce && !scope->isVisibleToEval) {
    variable->storage = Storage::StaticPrivateName;
  } else if (!variable->isCaptured && function->registerVariableCount < kMaxRegisterVariables) {
    ++function->registerVariableCount;
  } else if (scope->runsOnce) {
    variable->storage = Storage::Unit;
    program.unitVariables.push_back(variable);
  } else {
    variable->storage = Storage::Scoped;
    scope->hasRecord = true;
  }
}

/// `node` is a function, or a class whose methods remain to be walked.
void Resolver::defer(Variable *variable, Node *node) {
  variable->deferred = node;
  if (!scope->waiting)
    scope->waiting = arena.make<ArenaVector<std::pair<Moment, Variable *>>>(&arena);
  // Code that is never used comes last.
  noteUseAt(variable, std::min(std::exchange(variable->firstUse, kNever), kNever - 1));
}

void Resolver::noteUseAt(Variable *variable, Moment moment) {
  if (moment >= variable->firstUse)
    return;
  variable->firstUse = moment;
  if (!variable->deferred)
    return;
  auto &waiting = *variable->scope->waiting;
  waiting.emplace_back(std::max(moment, variable->initializedAt), variable);
  std::ranges::push_heap(waiting, std::greater(), [](const auto &entry) { return entry.first; });
}

void Resolver::resolveDeferred() {
  Moment end = function->now;
  while (scope->waiting && !scope->waiting->empty()) {
    std::ranges::pop_heap(*scope->waiting, std::greater(),
                          [](const auto &entry) { return entry.first; });
    auto [moment, variable] = scope->waiting->back();
    scope->waiting->pop_back();
    Node *node = std::exchange(variable->deferred, nullptr);
    function->now = moment;
    if (node && node->is<Function>()) {
      visitFunction(node->as<Function>());
    } else if (node) {
      bindScope(node->as<Class>()->scope);
      visitMethods(node->as<Class>());
      leaveScope();
    }
  }
  function->now = end;
}

/// Lets the current function reach the record of `captured`, through each function between.
void Resolver::capture(Scope *captured) {
  for (Function *inner = function; inner != captured->function; inner = inner->parent) {
    if (std::ranges::find(inner->captures, captured) != inner->captures.end())
      return;
    inner->captures.push_back(captured);
  }
}

/// Returns whether the variable is sure to be initialized here.
bool Resolver::use(Variable *variable) {
  Scope *home = variable->scope;
  variable->isUsed = true;
  noteUseAt(variable, home->function->now);
  if (home->function != function && variable->storage == Storage::Register) {
    variable->isCaptured = true;
    if (!home->runsOnce)
      capture(home);
  } else if (variable->storage == Storage::Scoped) {
    capture(home);
  }
  bool isSafe = variable->initializedAt <= home->function->now;
  variable->isUsedEarly |= !isSafe;
  return isSafe;
}

void Resolver::resolve(Identifier *identifier) {
  Variable *variable = identifier->variable = identifier->name->binding;
  if (variable)
    identifier->isEarly = !use(variable);
  if (variable && variable->kind == VariableKind::Arguments)
    variable->scope->function->argumentsEscape = true;
  for (Scope *outer = dynamicScope; outer && outer->mayHide(variable);
       outer = outer->outerDynamicScope) {
    identifier->dynamicScope = dynamicScope;
    use(outer->dynamicObject);
  }
}

Function *Resolver::thisFunction() const {
  Function *owner = function;
  while (owner->functionKind == FunctionKind::Arrow ||
         (owner == program.topLevel && program.caller))
    owner = owner->parent;
  return owner;
}

Variable *Resolver::implicitVariable(ImplicitKind which) {
  Function *owner = thisFunction();
  Variable *&variable = owner->implicit(which);
  if (variable)
    return variable;
  Name *name = names.intern(kImplicitNames[static_cast<size_t>(which)]);
  if (owner == program.caller)
    return variable = name->binding;

  variable = owner->scope->declare(arena, name, VariableKind::Hidden, owner->position);
  variable->shadowed = name->binding;
  if (which == ImplicitKind::This && owner->functionKind == FunctionKind::DerivedConstructor) {
    variable->hasDeadZone = true;
    variable->initializedAt = kNever;
    variable->mask = 1;
  }
  // The prologue copies these two from the class or literal around the function.
  Function *user = std::exchange(function, owner);
  if (which == ImplicitKind::Home)
    use(owner->homeSource = owner->scope->parent->find(owner->holderName));
  if (which == ImplicitKind::Fields && owner->hasFields)
    use(owner->fieldsSource = owner->scope->parent->find(names.fields));
  function = user;
  return variable;
}

Identifier *Resolver::useImplicit(ImplicitKind which, uint32_t position) {
  Variable *variable = implicitVariable(which);
  auto *identifier = makeNode<Identifier>(arena, position, variable->name, variable);
  identifier->isEarly = !use(variable);
  return identifier;
}

void Resolver::resolvePrivate(PrivateName *node) {
  Variable *variable = node->variable = node->key = node->name->binding;
  if (!variable)
    return compilation.fail(node->position,
                            "Private field '{}' must be declared in an enclosing class",
                            node->name->text);
  Scope *home = variable->scope;
  if (variable->kind != VariableKind::PrivateField)
    node->key = home->find(variable->isStatic ? names.staticBrand : names.brand);
  if (variable->kind == VariableKind::PrivateAccessor) {
    node->getter = home->find(names.join("get ", node->name->text));
    node->setter = home->find(names.join("set ", node->name->text));
  }
  Variable *method = variable->kind == VariableKind::PrivateMethod ? variable : nullptr;
  for (Variable *needed : {node->key, method, node->getter, node->setter})
    if (needed)
      use(needed);
}

void Resolver::exposeToEval(Call *call) {
  auto expose = [&](uint8_t permission, std::initializer_list<ImplicitKind> implicits) {
    if ((call->permissions & permission) == permission)
      for (ImplicitKind which : implicits)
        useImplicit(which, call->position);
  };
  expose(0, {ImplicitKind::This});
  expose(permissions::NewTarget, {ImplicitKind::NewTarget});
  expose(permissions::SuperProperty, {ImplicitKind::Home});
  expose(permissions::SuperCall, {ImplicitKind::Callee, ImplicitKind::Fields});
  thisFunction()->argumentsEscape = true;
  thisFunction()->superCallCount += 2;

  for (Scope *outer = scope; outer; outer = outer->parent) {
    outer->isVisibleToEval = true;
    if (outer->function != program.caller && !outer->runsOnce && !outer->variables.empty())
      outer->hasRecord = true;
    if (outer->hasRecord)
      capture(outer);
    if (Moment now = outer->function->now; now < outer->firstEval) {
      outer->firstEval = now;
      for (Variable *variable : outer->variables)
        noteUseAt(variable, now);
    }
  }
}

void Resolver::declareImplicits(Function *node) {
  bool hasArguments = node->functionKind != FunctionKind::Arrow &&
                      (node != program.topLevel || compilation.kind == SourceKind::CommonJs);
  if (node->mentionsArguments && hasArguments) {
    Variable *variable = node->scope->find(names.arguments);
    if (!variable)
      variable = node->scope->declare(arena, names.arguments, VariableKind::Var, node->position);
    if (variable->kind == VariableKind::Var) {
      variable->kind = VariableKind::Arguments;
      variable->initializedAt = 0;
      variable->mayHoldObject = true;
      node->implicit(ImplicitKind::Arguments) = variable;
    }
  }
  if (node->ownName && !node->scope->find(node->ownName))
    node->scope->declare(arena, node->ownName, VariableKind::OwnName, node->position)->function =
        node;
}

void Resolver::visitFunction(Function *node) {
  if (!compilation.hasStackRoom(node->position))
    return;
  node->parent = std::exchange(function, node);
  bool outerRunsOnce = std::exchange(runsOnce, node->runsOnce);
  uint16_t outerAssigned = assigned;
  uint32_t outerSuspensionCount = suspensionCount;
  // Eval code captures what it is given, used or not.
  if (node == program.topLevel)
    for (Scope *outer : program.outerScopes)
      if (outer->hasRecord)
        node->captures.push_back(outer);

  declareImplicits(node);
  enterScope(node->scope);
  if (node->functionKind == FunctionKind::DerivedConstructor || node->hasFields)
    implicitVariable(ImplicitKind::This)->isUsed = true;
  if (node->hasFields)
    use(implicitVariable(ImplicitKind::Fields));
  if (!node->hasSimpleParameters) {
    for (Node *parameter : node->parameters)
      visitTarget(parameter, Store::Initialize);
    // A `var` starts with the value of the parameter that it hides.
    for (Variable *variable : node->bodyScope->variables) {
      Variable *hidden = node->scope->find(variable->name);
      if (variable->kind == VariableKind::Var && hidden && hidden->kind != VariableKind::OwnName) {
        variable->isReassigned = variable->mayHoldObject = node->argumentsEscape = true;
        use(hidden);
      }
    }
    enterScope(node->bodyScope);
  }
  visitBody(node);
  if (!node->hasSimpleParameters)
    leaveScope();
  leaveScope();
  if (node->functionKind == FunctionKind::DerivedConstructor) {
    Variable *thisVariable = node->implicit(ImplicitKind::This);
    node->bindsThisOnce = node->superCallCount == 1 && thisVariable->initializedAt != kNever;
    thisVariable->isUsedEarly |= !node->bindsThisOnce || node->hasReturn;
  }

  function = node->parent;
  runsOnce = outerRunsOnce;
  assigned = outerAssigned;
  suspensionCount = outerSuspensionCount;
}

/// What stands directly in the body is sure to have run when anything after it does.
void Resolver::visitBody(Function *node) {
  for (Node *statement : node->body) {
    auto *declaration = statement->tryAs<Declaration>();
    if (declaration && declaration->variableKind == VariableKind::Var) {
      for (Node *declarator : declaration->declarators)
        visitDeclarator(declarator->as<Declarator>(), VariableKind::Var, /*isUnconditional=*/true);
      continue;
    }
    visitStatement(statement);
    auto *expression = statement->tryAs<ExpressionStatement>();
    if (expression && expression->expression->is<SuperCall>() &&
        node->functionKind == FunctionKind::DerivedConstructor) {
      expression->expression->as<SuperCall>()->isUnconditional = true;
      markInitialized(node->implicit(ImplicitKind::This));
    }
  }
}

/// Elements need to alias the parameters only if a store to one could be seen through the other.
void Resolver::decideArgumentsMapping(Function *node) {
  Variable *arguments = node->implicit(ImplicitKind::Arguments);
  if (!arguments || node->isStrict || !node->hasSimpleParameters || node == program.topLevel)
    return;
  auto parameters = std::span(scope->variables).first(node->parameters.size());
  node->hasMappedArguments = std::ranges::any_of(parameters, [&](Variable *parameter) {
    return scope->isVisibleToEval ||
           (arguments->isUsed &&
            (parameter->isReassigned || (parameter->isUsed && node->argumentsEscape)));
  });
  if (node->hasMappedArguments)
    for (Variable *parameter : parameters)
      parameter->isCaptured = parameter->isReassigned = true;
}

/// `deferTo` is the variable that the class initializes, or null.
void Resolver::visitClass(Class *node, Variable *deferTo) {
  enterScope(node->scope);
  if (node->heritage) {
    // The heritage sees the class's name, but not its private names.
    auto togglePrivateNames = [&] {
      for (Variable *variable : node->scope->variables)
        if (variable->name->text.starts_with('#'))
          std::swap(variable->name->binding, variable->shadowed);
    };
    togglePrivateNames();
    visit(node->heritage);
    togglePrivateNames();
  }
  for (Node *member : node->members)
    if (member->as<Property>()->isComputed)
      visit(member->as<Property>()->key);
  node->scope->find(names.staticHolder)->function = node->constructor;
  node->scope->find(names.fields)->function = node->instanceInitializer;
  if (node->binding) {
    node->binding->function = node->constructor;
    markInitialized(node->binding);
  }
  if (deferTo && !node->staticInitializer && !node->scope->isVisibleToEval) {
    unbindScope();
    markInitialized(deferTo);
    return defer(deferTo, node);
  }
  visitMethods(node);
  leaveScope();
}

void Resolver::visitMethods(Class *node) {
  visitFunction(node->constructor);
  for (Node *member : node->members)
    if (auto *method = member->as<Property>(); method->role != Property::Role::Field)
      visitFunction(method->value->as<Function>());
  for (Function *initializer : {node->instanceInitializer, node->staticInitializer})
    if (initializer)
      visitFunction(initializer);
}

} // namespace kiln::syntax

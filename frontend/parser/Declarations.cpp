//===- Declarations.cpp - Identifiers, and the rules for declaring them ---===//

#include "frontend/parser/Parser.h"

namespace kiln::syntax {

Scope *Parser::pushScope(ScopeKind kind) {
  auto *scope = arena.make<Scope>(arena, kind);
  scope->parent = state->scope;
  return state->scope = scope;
}

void Parser::checkIdentifier(Name *name, uint32_t position) {
  ++name->mentionCount;
  if (name->isReservedInStrictCode) {
    if (isStrict())
      fail(position, "Unexpected strict mode reserved word");
    else if (name == names.yield && state->function->isGenerator)
      fail(position, "Unexpected identifier 'yield'");
  } else if (name == names.await) {
    state->lastAwaitName = position + 1;
    if (state->reservesAwait)
      fail(position, "Unexpected reserved word");
  } else if (name == names.arguments) {
    state->function->mentionsArguments = true;
    if ((state->granted & permissions::Arguments) == 0)
      fail(position,
           "'arguments' is not allowed in class field initializer or static initialization block");
  }
}

void Parser::checkBindingName(Name *name, uint32_t position) {
  if (!isStrict())
    return;
  if (name == names.eval || name == names.arguments)
    fail(position, "Unexpected eval or arguments in strict mode");
  else if (name->isReservedInStrictCode)
    fail(position, "Unexpected strict mode reserved word");
}

Identifier *Parser::parseIdentifier() {
  auto *identifier = make<Identifier>(token().start, names.empty);
  if (!at(TokenKind::Identifier)) {
    unexpected();
    return identifier;
  }
  identifier->name = token().name;
  checkIdentifier(identifier->name, identifier->position);
  advance();
  return identifier;
}

void Parser::failRedeclared(Name *name, uint32_t position) {
  fail(position, "Identifier '{}' has already been declared", name->text);
}

Variable *Parser::declareVar(Identifier *identifier, VariableKind kind) {
  Scope *body = state->function->bodyScope;
  if (state->scope != body)
    state->nestedVars.emplace_back(state->scope, identifier);
  Variable *variable = body->find(identifier->name);
  if (!variable)
    return body->declare(arena, identifier->name, kind, identifier->position);
  if (variable->isLexical())
    failRedeclared(identifier->name, identifier->position);
  if (kind == VariableKind::Function && variable->kind == VariableKind::Parameter) {
    variable->isReassigned = true;
  } else if (kind == VariableKind::Function) {
    variable->kind = kind;
    variable->initializedAt = 0;
    variable->mayHoldObject = true;
  }
  return variable;
}

Variable *Parser::declare(Identifier *identifier, VariableKind kind) {
  Name *name = identifier->name;
  checkBindingName(name, identifier->position);
  if (kind == VariableKind::Var || kind == VariableKind::Function)
    return declareVar(identifier, kind);

  Scope *scope = state->scope;
  Function *function = state->function;
  if (scope->find(name) || (scope == function->bodyScope && function->scope->find(name)))
    failRedeclared(name, identifier->position);
  if (name == names.let && kind >= VariableKind::Let)
    fail(identifier->position, "let is disallowed as a lexically bound name");
  if (kind == VariableKind::Using || kind == VariableKind::AwaitUsing)
    ++scope->resourceCount;
  return scope->declare(arena, name, kind, identifier->position);
}

void Parser::declarePattern(Node *pattern, VariableKind kind) {
  forEachBoundName(pattern, [&](Identifier *identifier) { declare(identifier, kind); });
}

static bool isPlain(const Function *function) {
  return !function->isAsync && !function->isGenerator;
}

Node *Parser::declareFunction(Identifier *name, Function *function) {
  Scope *scope = state->scope;
  bool isTopLevel =
      scope == state->function->bodyScope && !(isModule() && state->function == program.topLevel);
  bool isSloppyInBlock = !isTopLevel && !isStrict() && isPlain(function);
  Variable *variable = isSloppyInBlock ? scope->find(name->name) : nullptr;
  // Annex B lets a sloppy block repeat a plain function.
  if (!variable || variable->kind != VariableKind::LexicalFunction || !isPlain(variable->function))
    variable = declare(name, isTopLevel ? VariableKind::Function : VariableKind::LexicalFunction);
  variable->function = function;

  auto *declaration = make<FunctionDeclaration>(function->position, function, variable);
  scope->functions.push_back(declaration);
  if (isSloppyInBlock)
    state->sloppyBlockFunctions.push_back(declaration);
  return declaration;
}

/// The lexical variable that a `var` of this name in `scope` would collide with, or null.
static Variable *findCollision(Scope *scope, Name *name) {
  for (; scope; scope = scope->parent)
    if (Variable *variable = scope->find(name); variable && variable->isLexical())
      return variable;
  return nullptr;
}

void Parser::finishDeclarations() {
  for (auto [scope, identifier] : state->nestedVars)
    if (Variable *other = findCollision(scope, identifier->name))
      failRedeclared(identifier->name, std::max(identifier->position, other->position));

  // ECMA-262 #sec-block-level-function-declarations-web-legacy-compatibility-semantics
  Function *function = state->function;
  for (FunctionDeclaration *declaration : state->sloppyBlockFunctions) {
    Name *name = declaration->variable->name;
    Variable *parameter = function->scope->find(name);
    bool hasArguments = function->functionKind != FunctionKind::Arrow &&
                        function->functionKind != FunctionKind::TopLevel;
    if ((parameter && parameter->kind == VariableKind::Parameter) ||
        (name == names.arguments && hasArguments) ||
        findCollision(declaration->variable->scope->parent, name))
      continue;
    Variable *copy = function->bodyScope->find(name);
    if (!copy) {
      copy = function->bodyScope->declare(arena, name, VariableKind::Var, declaration->position);
      copy->isOnlyHoistedCopy = true;
    }
    declaration->hoistedCopy = copy;
  }
}

} // namespace kiln::syntax

//===- Functions.cpp - Functions, methods and arrows ----------------------===//

#include "frontend/parser/Parser.h"

namespace kiln::syntax {

constexpr size_t kMaxParameterCount = 32767;
constexpr uint8_t kFunctionPermissions = permissions::NewTarget | permissions::Arguments;

Function *Parser::makeFunction(uint32_t start, FunctionKind kind, PrefixFlags flags) {
  Function *function = makeFunctionNode(arena, start, kind);
  ++program.functionCount;
  function->isAsync = flags.isAsync;
  function->isGenerator = flags.isGenerator;
  return function;
}

Parser::PrefixFlags Parser::parseFunctionKeywords() {
  bool isAsync = eatWord(names.async);
  expect(TokenKind::Function);
  return {isAsync, eat(TokenKind::Star)};
}

Node *Parser::parseFunctionExpression() {
  uint32_t start = token().start;
  Function *function = makeFunction(start, FunctionKind::Normal, parseFunctionKeywords());
  uint8_t granted = kFunctionPermissions | (state->granted & permissions::Sloppy);
  Identifier *name = nullptr;
  if (!at(TokenKind::LeftParen)) {
    // The name obeys the function's own rules for `yield` and `await`.
    FunctionState inner(*this, function, granted);
    name = parseIdentifier();
    function->name = function->ownName = name->name;
  }
  auto countMentions = [&] {
    return name ? name->name->mentionCount + names.eval->mentionCount : 0;
  };
  uint32_t mentionsBefore = countMentions();
  parseParametersAndBody(function, granted, name);
  if (countMentions() == mentionsBefore)
    function->ownName = nullptr;
  return function;
}

Node *Parser::parseFunctionDeclaration(bool isDefaultExport) {
  uint32_t start = token().start;
  Function *function = makeFunction(start, FunctionKind::Normal, parseFunctionKeywords());
  bool isAnonymous = at(TokenKind::LeftParen);
  if (isAnonymous && !isDefaultExport)
    return fail(start, "Function statements require a function name");
  Identifier *name = isAnonymous ? make<Identifier>(start, names.defaultWord) : parseIdentifier();
  function->name = name->name;
  Node *declaration = declareFunction(name, function);
  parseParametersAndBody(function, kFunctionPermissions | (state->granted & permissions::Sloppy),
                         name);
  return declaration;
}

Function *Parser::parseMethod(uint32_t start, Property *property, PrefixFlags flags,
                              FunctionKind kind) {
  Function *function = makeFunction(start, kind, flags);
  property->value = function;
  parseParametersAndBody(
      function,
      kFunctionPermissions | permissions::SuperProperty | (state->granted & permissions::Sloppy) |
          (kind == FunctionKind::DerivedConstructor ? permissions::SuperCall : 0),
      nullptr);

  std::string_view prefix;
  if (property->role == Property::Role::Getter) {
    prefix = "get ";
    if (!function->parameters.empty())
      fail(property->position, "Getter must not have any formal parameters.");
  } else if (property->role == Property::Role::Setter) {
    prefix = "set ";
    if (function->parameters.size() != 1)
      fail(property->position, "Setter must have exactly one formal parameter.");
    else if (function->parameters[0]->is<Spread>())
      fail(property->position, "Setter function argument must not be a rest parameter");
  }
  Name *key = property->isComputed               ? names.empty
              : property->key->is<PrivateName>() ? property->key->as<PrivateName>()->name
                                                 : stringValue(property->key);
  function->name = prefix.empty() ? key : names.join(prefix, key->text);
  return function;
}

Node *Parser::parseArrow(Node *head, AllowIn allowIn) {
  if (head->is<Identifier>())
    head = make<ArrowHead>(head->position, listOf(head), false);
  if (!head->is<ArrowHead>())
    return fail(head->position, "Malformed arrow function parameter list");
  if (token().followsNewline)
    return unexpected();
  uint32_t start = head->position;
  bool isAsync = head->as<ArrowHead>()->isAsync;
  if (state->lastSuspension > start)
    return fail(start, "Yield or await expression not allowed in formal parameter");
  if (isAsync && state->lastAwaitName > start)
    return fail(state->lastAwaitName - 1, "Unexpected reserved word");
  advance();

  Function *function = makeFunction(start, FunctionKind::Arrow, {.isAsync = isAsync});
  function->parameters = head->as<ArrowHead>()->parameters;
  function->scope->isExtensible = state->lastEval > start && !isStrict();
  FunctionState inner(*this, function, state->granted);
  declareParameters();
  if (at(TokenKind::LeftBrace)) {
    parseFunctionBody();
  } else {
    uint32_t position = token().start;
    function->body = listOf(make<Return>(position, parseAssignment(allowIn)));
    function->end = previousEnd;
  }
  checkParameters();
  return function;
}

/// `name` may be null. It is checked last, since the body decides whether the function is strict.
void Parser::parseParametersAndBody(Function *function, uint8_t granted, Identifier *name) {
  FunctionState inner(*this, function, granted);
  parseParameters();
  declareParameters();
  parseFunctionBody();
  checkParameters();
  if (name)
    checkBindingName(name->name, name->position);
}

void Parser::parseParameters() {
  bool isLoneFunction = requiredParametersEnd != kNone && !state->outer->outer;
  state->inParameters = true;
  expect(TokenKind::LeftParen);
  ListBuilder parameters(*this);
  while (before(TokenKind::RightParen)) {
    uint32_t position = token().start;
    if (eat(TokenKind::Ellipsis)) {
      parameters.add(make<Spread>(position, parseBindingTarget()));
      if (!at(TokenKind::RightParen))
        fail(position, "Rest parameter must be last formal parameter");
      break;
    }
    parameters.add(parseBindingElement());
    if (!eat(TokenKind::Comma))
      break;
  }
  if (isLoneFunction && token().start != requiredParametersEnd)
    fail(token().start, "Arg string terminates parameters early");
  if (!eat(TokenKind::RightParen))
    fail(previousStart, "missing ) after formal parameters");
  state->inParameters = false;
  state->function->parameters = parameters.finish();
}

/// Each name gets a variable of its own, even a repeated one, so that they number the parameters.
void Parser::declareParameters() {
  Function *function = state->function;
  Scope *scope = function->scope;
  if (function->parameters.size() > kMaxParameterCount)
    fail(function->position, "Too many parameters in function definition (only 32767 allowed)");
  function->hasSimpleParameters =
      std::ranges::all_of(function->parameters, [](Node *node) { return node->is<Identifier>(); });
  for (Node *parameter : function->parameters) {
    forEachBoundName(parameter, [&](Identifier *identifier) {
      Variable *variable =
          scope->declare(arena, identifier->name, VariableKind::Parameter, identifier->position);
      variable->hasDeadZone = !function->hasSimpleParameters;
      variable->initializedAt = variable->hasDeadZone ? kNever : 0;
    });
  }
  if (!function->hasSimpleParameters) {
    scope->kind = ScopeKind::Parameters;
    state->scope = function->bodyScope = arena.make<Scope>(arena, ScopeKind::Body);
  }
}

void Parser::checkParameters() {
  Function *function = state->function;
  bool allowsRepeats = !isStrict() && function->hasSimpleParameters &&
                       function->functionKind == FunctionKind::Normal;
  for (Variable *variable : function->scope->variables) {
    if (variable->kind != VariableKind::Parameter)
      break;
    checkBindingName(variable->name, variable->position);
    if (Variable *last = function->scope->find(variable->name); last != variable && !allowsRepeats)
      fail(last->position, "Duplicate parameter name not allowed in this context");
  }
}

void Parser::parseFunctionBody() {
  expect(TokenKind::LeftBrace);
  state->function->body = parseDirectivesAndStatements(TokenKind::RightBrace);
  expect(TokenKind::RightBrace);
  state->function->end = previousEnd;
}

NodeList Parser::parseDirectivesAndStatements(TokenKind closer) {
  ListBuilder statements(*this);
  Token objectionable;
  while (at(TokenKind::String)) {
    Token directive = token();
    Node *statement = parseStatement(Placement::List);
    statements.add(statement);
    if (!statement->is<ExpressionStatement>() ||
        !statement->as<ExpressionStatement>()->expression->is<Literal>())
      break;
    if (directive.objection)
      objectionable = directive;
    if (directive.hasEscape || directive.name->text != "use strict")
      continue;
    state->granted &= ~permissions::Sloppy;
    if (!state->function->hasSimpleParameters)
      fail(directive.start,
           "Illegal 'use strict' directive in function with non-simple parameter list");
    if (objectionable.objection)
      fail(objectionable.start, objectionable.objection);
  }
  while (before(closer))
    statements.add(parseStatement(Placement::List));
  return statements.finish();
}

void Parser::nameIfAnonymous(Node *value, Name *name) {
  if (Function *function = definedFunction(value); function && !function->name)
    function->name = name;
}

/// A variable gives its name. A property gives only a name for stack traces, such as `a.b.c`.
void Parser::nameAfterTarget(Node *value, Node *target) {
  constexpr int kMaxPathLength = 8;
  Function *function = definedFunction(value);
  if (!function || function->name)
    return;
  if (auto *identifier = target->tryAs<Identifier>()) {
    function->name = target->isParenthesized ? nullptr : identifier->name;
    return;
  }
  std::string path;
  auto prepend = [&](std::string_view part) {
    path.insert(0, std::string(part) + (path.empty() ? "" : "."));
  };
  for (int i = 0; i < kMaxPathLength && target->is<Member>(); ++i) {
    Name *key = stringValue(target->as<Member>()->key);
    if (key != names.prototype)
      prepend(key ? key->text : "<computed>");
    target = target->as<Member>()->object;
  }
  if (auto *identifier = target->tryAs<Identifier>())
    prepend(identifier->name->text);
  function->displayName = names.intern(path);
}

} // namespace kiln::syntax

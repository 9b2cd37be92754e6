//===- Classes.cpp - Classes and their members ----------------------------===//
//
// Fields become the statements of two functions, one for instances and one for the
// class itself. A class with private methods also gives each a first field, the
// brand, whose presence stands for all those methods.
//
//===----------------------------------------------------------------------===//

#include "frontend/parser/Parser.h"

namespace kiln::syntax {

constexpr uint8_t kInitializerPermissions = permissions::NewTarget | permissions::SuperProperty;

struct Parser::ClassState {
  Class *node;
  std::vector<Node *> members = {};
  /// The statements of the initializers, indexed by whether they are static.
  std::array<std::vector<Node *>, 2> statements = {};
};

Function *Parser::initializerOf(ClassState &classState, bool isStatic) {
  Class *node = classState.node;
  Function *&function = isStatic ? node->staticInitializer : node->instanceInitializer;
  if (!function) {
    function = makeFunction(node->position, FunctionKind::Method, {});
    function->isStrict = true;
    function->name =
        names.intern(isStatic ? "<static_initializer>" : "<instance_members_initializer>");
    function->holderName = isStatic ? names.staticHolder : names.holder;
  }
  return function;
}

Class *Parser::parseClass(bool requiresName) {
  uint32_t start = token().start;
  uint8_t outerPermissions = state->granted;
  state->granted &= ~permissions::Sloppy;
  advance();
  auto *node = make<Class>(start, arena.make<Scope>(arena, ScopeKind::Block));
  if (requiresName || (!at(TokenKind::Extends) && !at(TokenKind::LeftBrace))) {
    Identifier *name = parseIdentifier();
    checkBindingName(name->name, name->position);
    node->binding = node->scope->declare(arena, name->name, VariableKind::Const, name->position);
  }
  for (Name *hidden : {names.holder, names.staticHolder, names.fields})
    node->scope->declare(arena, hidden, VariableKind::Hidden, start);
  if (eat(TokenKind::Extends) && hasStackRoom())
    node->heritage = parseLeftHandSide();

  ClassState classState{node};
  expect(TokenKind::LeftBrace);
  while (before(TokenKind::RightBrace))
    if (!eat(TokenKind::Semicolon))
      parseClassMember(classState);
  expect(TokenKind::RightBrace);
  state->granted = outerPermissions;

  node->members = arena.copy(NodeList(classState.members));
  for (bool isStatic : {false, true}) {
    if (classState.statements[isStatic].empty())
      continue;
    Function *initializer = initializerOf(classState, isStatic);
    initializer->body = arena.copy(NodeList(classState.statements[isStatic]));
    initializer->end = previousEnd;
  }
  if (!node->constructor) {
    node->constructor = makeFunction(
        start, node->heritage ? FunctionKind::DerivedConstructor : FunctionKind::BaseConstructor,
        {});
    node->constructor->isStrict = node->constructor->isDefaultConstructor = true;
    if (node->heritage)
      node->constructor->body =
          listOf(make<ExpressionStatement>(start, make<SuperCall>(start, NodeList())));
  }
  Function *constructor = node->constructor;
  constructor->name = node->binding ? node->binding->name : nullptr;
  constructor->position = start;
  constructor->end = previousEnd;
  constructor->hasFields = node->instanceInitializer != nullptr;
  return node;
}

Node *Parser::parseClassDeclaration(bool isDefaultExport) {
  Class *node = parseClass(!isDefaultExport);
  auto *name = node->binding ? make<Identifier>(node->binding->position, node->binding->name)
                             : make<Identifier>(node->position, names.defaultWord);
  nameIfAnonymous(node, name->name);
  declare(name, VariableKind::Let);
  return make<Declaration>(node->position, VariableKind::Let,
                           listOf(make<Declarator>(name->position, name, node)));
}

void Parser::parseClassMember(ClassState &classState) {
  auto *member = make<Property>(token().start);
  if (atWord(names.staticWord)) {
    TokenKind next = lexer.peek().kind;
    member->isStatic = next != TokenKind::LeftParen && next != TokenKind::Assign &&
                       next != TokenKind::Semicolon && next != TokenKind::RightBrace;
    if (member->isStatic)
      advance();
    if (next == TokenKind::LeftBrace)
      return parseStaticBlock(classState);
  }
  uint32_t start = token().start;
  PrefixFlags flags = parsePropertyHead(member, /*inClass=*/true);
  if (member->isStatic && !member->isComputed && stringValue(member->key) == names.prototype)
    fail(member->position, "Classes may not have a static property named 'prototype'");
  if (member->role == Property::Role::Value)
    parseField(classState, member);
  else
    parseClassMethod(classState, member, start, flags);
  if (member->key->is<PrivateName>())
    declarePrivate(classState, member);
}

void Parser::parseClassMethod(ClassState &classState, Property *member, uint32_t start,
                              PrefixFlags flags) {
  Class *node = classState.node;
  Function *function = nullptr;
  if (member->isStatic || member->isComputed || stringValue(member->key) != names.constructor) {
    function = parseMethod(start, member, flags, FunctionKind::Method);
    classState.members.push_back(member);
  } else {
    if (node->constructor)
      fail(start, "A class may only have one constructor");
    if (member->role != Property::Role::Method)
      fail(start, "Class constructor may not be an accessor");
    if (flags.isAsync || flags.isGenerator)
      fail(start, "Class constructor may not be {}",
           flags.isAsync ? "an async method" : "a generator");
    function = node->constructor = parseMethod(start, member, flags,
                                               node->heritage ? FunctionKind::DerivedConstructor
                                                              : FunctionKind::BaseConstructor);
  }
  function->holderName = member->isStatic ? names.staticHolder : names.holder;
}

void Parser::parseField(ClassState &classState, Property *member) {
  member->role = Property::Role::Field;
  Name *name = nullptr;
  if (member->isComputed) {
    Name *hidden = names.intern("<key " + std::to_string(classState.members.size()) + ">");
    member->variable =
        classState.node->scope->declare(arena, hidden, VariableKind::Hidden, member->position);
    classState.members.push_back(member);
  } else {
    auto *privateName = member->key->tryAs<PrivateName>();
    name = privateName ? privateName->name : stringValue(member->key);
  }
  if (name == names.constructor)
    fail(member->position, "Classes may not have a field named 'constructor'");
  if (eat(TokenKind::Assign)) {
    FunctionState inner(*this, initializerOf(classState, member->isStatic),
                        kInitializerPermissions);
    member->value = parseAssignment();
    nameIfAnonymous(member->value, name);
  }
  expectSemicolon();
  classState.statements[member->isStatic].push_back(member);
}

/// The block becomes an arrow function that the static initializer calls.
void Parser::parseStaticBlock(ClassState &classState) {
  uint32_t start = token().start;
  FunctionState initializer(*this, initializerOf(classState, true), kInitializerPermissions);
  Function *block = makeFunction(start, FunctionKind::Arrow, {});
  block->displayName = initializer.function->name;
  FunctionState inner(*this, block, kInitializerPermissions);
  inner.reservesAwait = true;
  inner.allowsReturn = false;
  parseFunctionBody();
  classState.statements[true].push_back(
      make<ExpressionStatement>(start, make<Call>(start, block, NodeList())));
}

void Parser::declarePrivate(ClassState &classState, Property *member) {
  Scope *scope = classState.node->scope;
  Name *name = member->key->as<PrivateName>()->name;
  uint32_t position = member->position;
  if (name->text == "#constructor")
    fail(position, "Classes may not have a field named '#constructor'");
  VariableKind kind = member->role == Property::Role::Field    ? VariableKind::PrivateField
                      : member->role == Property::Role::Method ? VariableKind::PrivateMethod
                                                               : VariableKind::PrivateAccessor;
  Variable *variable = scope->find(name);
  if (!variable) {
    variable = scope->declare(arena, name, kind, position);
    variable->isStatic = member->isStatic;
  } else if (kind != VariableKind::PrivateAccessor || variable->kind != kind ||
             variable->isStatic != member->isStatic) {
    failRedeclared(name, position);
  }
  if (kind == VariableKind::PrivateField)
    return;

  auto *function = member->value->as<Function>();
  if (kind == VariableKind::PrivateAccessor) {
    if (scope->find(function->name))
      failRedeclared(name, position);
    variable = scope->declare(arena, function->name, VariableKind::Hidden, position);
  }
  variable->function = function;
  member->variable = variable;

  Name *brand = member->isStatic ? names.staticBrand : names.brand;
  if (scope->find(brand))
    return;
  scope->declare(arena, brand, VariableKind::PrivateField, position);
  auto *field = make<Property>(position, Property::Role::Field);
  field->key = make<PrivateName>(position, brand);
  std::vector<Node *> &statements = classState.statements[member->isStatic];
  statements.insert(statements.begin(), field);
}

} // namespace kiln::syntax

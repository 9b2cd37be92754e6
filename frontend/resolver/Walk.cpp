//===- Walk.cpp - The resolver's walk over statements and expressions -----===//

#include "frontend/resolver/Fold.h"
#include "frontend/resolver/Resolver.h"

#include <cmath>
#include <utility>

namespace kiln::syntax {

void Resolver::visit(Node *&node) {
  if (!compilation.hasStackRoom(node->position))
    return;
  uint16_t outer = std::exchange(assigned, 0);
  node = visitExpression(node);
  node->assigned = assigned;
  assigned |= outer;
}

void Resolver::visitAll(NodeList nodes) {
  for (Node *&node : nodes)
    visit(node);
}

void Resolver::visitOptional(Node *&node) {
  if (node)
    visit(node);
}

Node *Resolver::visitExpression(Node *node) {
  switch (node->kind) {
  case NodeKind::Identifier:
    return visitIdentifier(node->as<Identifier>());
  case NodeKind::Implicit:
    return useImplicit(node->as<Implicit>()->which, node->position);
  case NodeKind::Binary:
  case NodeKind::Member:
  case NodeKind::Call:
    return visitChain(node);
  case NodeKind::Unary:
    return visitUnary(node->as<Unary>());
  case NodeKind::PrivateName:
    resolvePrivate(node->as<PrivateName>());
    break;
  case NodeKind::Super:
    node->as<Super>()->thisValue = useImplicit(ImplicitKind::This, node->position);
    node->as<Super>()->home = useImplicit(ImplicitKind::Home, node->position);
    break;
  case NodeKind::Template:
    visitAll(node->as<Template>()->parts);
    break;
  case NodeKind::ArrayLiteral:
    visitAll(node->as<ArrayLiteral>()->elements);
    break;
  case NodeKind::ObjectLiteral:
    visitObject(node->as<ObjectLiteral>());
    break;
  case NodeKind::Property:
    visit(node->as<Property>()->key);
    visit(node->as<Property>()->value);
    break;
  case NodeKind::Spread:
    visit(node->as<Spread>()->operand);
    break;
  case NodeKind::Function:
    visitFunction(node->as<Function>());
    break;
  case NodeKind::Class:
    visitClass(node->as<Class>(), nullptr);
    break;
  case NodeKind::Update:
    visitTarget(node->as<Update>()->target, Store::AssignPrimitive);
    break;
  case NodeKind::Logical:
    visitAll(node->as<Logical>()->operands);
    break;
  case NodeKind::Conditional:
    visit(node->as<Conditional>()->test);
    visit(node->as<Conditional>()->consequent);
    visit(node->as<Conditional>()->alternate);
    break;
  case NodeKind::Assign:
    visitAssignment(node->as<Assign>()->op, node->as<Assign>()->target, node->as<Assign>()->value);
    break;
  case NodeKind::Sequence:
    visitAll(node->as<Sequence>()->operands);
    break;
  case NodeKind::SuperCall:
    visitSuperCall(node->as<SuperCall>());
    break;
  case NodeKind::New:
    visit(node->as<New>()->callee);
    visitAll(node->as<New>()->arguments);
    break;
  case NodeKind::OptionalChain:
    visit(node->as<OptionalChain>()->chain);
    break;
  case NodeKind::Yield:
    ++suspensionCount;
    visit(node->as<Yield>()->operand);
    break;
  case NodeKind::Await:
    ++suspensionCount;
    visit(node->as<Await>()->operand);
    break;
  case NodeKind::ImportCall:
    visit(node->as<ImportCall>()->specifier);
    visit(node->as<ImportCall>()->options);
    break;
  default:
    break;
  }
  return node;
}

Node *Resolver::visitIdentifier(Identifier *node) {
  Variable *variable = node->name->binding;
  auto literal = [&](Literal::Type type, double number = 0, Name *text = nullptr) {
    return makeNode<Literal>(arena, node->position, type, number, text);
  };
  if (!dynamicScope || !dynamicScope->mayHide(variable)) {
    if (variable && variable->literal && variable->isImmutable() &&
        variable->initializedAt <= variable->scope->function->now)
      return literal(variable->literal->type, variable->literal->number, variable->literal->text);
    if (!variable && node->name == names.undefined)
      return literal(Literal::Type::Undefined);
    if (!variable && (node->name == names.nan || node->name == names.infinity))
      return literal(Literal::Type::Number, node->name == names.nan ? NAN : INFINITY);
  }
  resolve(node);
  return node;
}

Node *Resolver::visitChain(Node *node) {
  size_t base = links.size();
  for (; chainedOperand(node); node = *chainedOperand(node))
    links.push_back(node);

  Node *first = links.back();
  Node *second = links.size() - base > 1 ? links[links.size() - 2] : nullptr;
  Variable *variable = node->is<Identifier>() ? node->as<Identifier>()->name->binding : nullptr;
  if (auto *callee = node->tryAs<Function>(); callee && first->is<Call>()) {
    // Nothing can get hold of such a function to call it again.
    callee->runsOnce = runsOnce && !callee->ownName &&
                       (callee->functionKind == FunctionKind::Arrow || callee->isStrict ||
                        !callee->mentionsArguments);
  }
  if (variable && variable->kind == VariableKind::Arguments && first->is<Member>() &&
      !(second && second->is<Call>())) {
    // Only reading a property lets the object go nowhere.
    bool &escapes = variable->scope->function->argumentsEscape;
    bool escaped = escapes;
    visit(node);
    escapes = escaped;
  } else {
    visit(node);
  }

  while (links.size() > base) {
    Node *link = links.back();
    links.pop_back();
    *chainedOperand(link) = node;
    node = visitLink(link);
    node->assigned = assigned;
  }
  return node;
}

/// The rest of a node whose chained operand has been visited.
Node *Resolver::visitLink(Node *link) {
  if (auto *binary = link->tryAs<Binary>()) {
    visit(binary->right);
    return fold(compilation, binary);
  }
  if (auto *member = link->tryAs<Member>()) {
    visit(member->key);
    if (!namespaces.empty())
      importMember(member);
    return link;
  }
  auto *call = link->as<Call>();
  visitAll(call->arguments);
  if (call->isDirectEval)
    exposeToEval(call);
  return link;
}

/// Reading a variable is much faster than asking a namespace object, and inference can follow it.
void Resolver::importMember(Member *member) {
  auto *object = member->object->tryAs<Identifier>();
  auto known = namespaces.find(object && !object->dynamicScope ? object->variable : nullptr);
  Name *key = stringValue(member->key);
  if (known == namespaces.end() || !key)
    return;
  Scope *top = object->variable->scope;
  Name *name = names.join(std::string(object->name->text) + ".", key->text);
  Variable *variable = top->find(name);
  if (!variable) {
    variable = top->declare(arena, name, VariableKind::Import, member->position);
    variable->isUsed = variable->isCaptured = variable->isUsedEarly = variable->isReassigned = true;
    program.imports.push_back(
        {.position = kNone, .request = known->second, .importName = key, .localName = name});
  }
  member->import = makeNode<Identifier>(arena, member->position, name, variable, nullptr, true);
}

Node *Resolver::visitUnary(Unary *node) {
  if (node->op == TokenKind::Delete && node->operand->is<Identifier>())
    resolve(node->operand->as<Identifier>());
  else if (node->op == TokenKind::Delete && node->operand->is<Member>())
    visitTarget(node->operand, Store::Assign);
  else
    visit(node->operand);
  return fold(compilation, node);
}

void Resolver::visitObject(ObjectLiteral *node) {
  if (node->scope)
    enterScope(node->scope);
  visitAll(node->properties);
  if (node->scope)
    leaveScope();
}

void Resolver::visitSuperCall(SuperCall *node) {
  Function *owner = node->function = thisFunction();
  ++owner->superCallCount;
  if (owner != function) {
    useImplicit(ImplicitKind::Callee, node->position);
    useImplicit(ImplicitKind::NewTarget, node->position);
    useImplicit(ImplicitKind::This, node->position);
    if (owner->hasFields || owner == program.caller)
      useImplicit(ImplicitKind::Fields, node->position);
  }
  visitAll(node->arguments);
  assigned |= owner->implicit(ImplicitKind::This)->mask;
}

void Resolver::visitAssignment(TokenKind op, Node *target, Node *&value) {
  bool isPrimitive = !target->isPattern() &&
                     (givesPrimitive(value) || (op != TokenKind::Assign && !isLogicalOperator(op)));
  visitTarget(target, isPrimitive ? Store::AssignPrimitive : Store::Assign);
  visit(value);
}

void Resolver::visitTarget(Node *node, Store store) {
  if (!compilation.hasStackRoom(node->position))
    return;
  uint16_t outer = std::exchange(assigned, 0);
  switch (node->kind) {
  case NodeKind::Identifier: {
    auto *identifier = node->as<Identifier>();
    if (store == Store::Initialize) {
      markInitialized(identifier->variable = identifier->name->binding);
      identifier->variable->mayHoldObject = true;
      break;
    }
    resolve(identifier);
    if (Variable *variable = identifier->variable; variable && !variable->isImmutable()) {
      variable->isReassigned = true;
      variable->mayHoldObject |= store != Store::AssignPrimitive;
      assigned |= variable->mask;
    }
    break;
  }
  case NodeKind::Member:
    visit(node->as<Member>()->object);
    visit(node->as<Member>()->key);
    break;
  case NodeKind::Assign:
    visit(node->as<Assign>()->value);
    visitTarget(node->as<Assign>()->target, store);
    break;
  case NodeKind::Spread:
    visitTarget(node->as<Spread>()->operand, store);
    break;
  case NodeKind::Property:
    visit(node->as<Property>()->key);
    visitTarget(node->as<Property>()->value, store);
    break;
  case NodeKind::ArrayLiteral:
    for (Node *element : node->as<ArrayLiteral>()->elements)
      visitTarget(element, store);
    break;
  case NodeKind::ObjectLiteral:
    for (Node *property : node->as<ObjectLiteral>()->properties)
      visitTarget(property, store);
    break;
  default:
    visit(node);
    break;
  }
  node->assigned = assigned;
  assigned |= outer;
}

void Resolver::visitStatements(NodeList statements) {
  for (Node *statement : statements)
    visitStatement(statement);
}

void Resolver::visitStatement(Node *node) {
  if (!compilation.hasStackRoom(node->position))
    return;
  switch (node->kind) {
  case NodeKind::ExpressionStatement:
    return visit(node->as<ExpressionStatement>()->expression);
  case NodeKind::Declaration:
    for (Node *declarator : node->as<Declaration>()->declarators)
      visitDeclarator(declarator->as<Declarator>(), node->as<Declaration>()->variableKind, false);
    return;
  case NodeKind::FunctionDeclaration:
    if (Variable *copy = node->as<FunctionDeclaration>()->hoistedCopy) {
      copy->isReassigned = copy->mayHoldObject = true;
      use(node->as<FunctionDeclaration>()->variable);
    }
    return;
  case NodeKind::Block:
    enterScope(node->as<Block>()->scope);
    visitStatements(node->as<Block>()->body);
    return leaveScope();
  case NodeKind::If:
    for (; node && node->is<If>(); node = node->as<If>()->alternate) {
      visit(node->as<If>()->test);
      visitStatement(node->as<If>()->consequent);
    }
    return node ? visitStatement(node) : void();
  case NodeKind::Loop:
    return visitLoop(node->as<Loop>());
  case NodeKind::ForEach:
    return visitForEach(node->as<ForEach>());
  case NodeKind::Switch:
    return visitSwitch(node->as<Switch>());
  case NodeKind::Labeled:
    return visitStatement(node->as<Labeled>()->body);
  case NodeKind::Return:
    function->hasReturn = true;
    suspensionCount += function->isAsync && function->isGenerator ? 1 : 0;
    return visitOptional(node->as<Return>()->value);
  case NodeKind::Throw:
    return visit(node->as<Throw>()->value);
  case NodeKind::Try:
    return visitTry(node->as<Try>());
  case NodeKind::With:
    visit(node->as<With>()->object);
    enterScope(node->as<With>()->scope);
    visitStatement(node->as<With>()->body);
    return leaveScope();
  case NodeKind::Property:
    return visitField(node->as<Property>());
  default:
    return;
  }
}

/// The first value that a `var` is sure to get counts as its initialization.
void Resolver::visitDeclarator(Declarator *node, VariableKind kind, bool isUnconditional) {
  auto *identifier = node->target->tryAs<Identifier>();
  Variable *variable = identifier ? identifier->name->binding : nullptr;
  bool initializes = kind != VariableKind::Var ||
                     (isUnconditional && node->value && variable && variable->scope == scope &&
                      variable->initializedAt == kNever && !variable->isReassigned);
  if (!initializes) {
    if (node->value)
      visitAssignment(TokenKind::Assign, node->target, node->value);
    return;
  }
  node->initializes = true;
  if (kind == VariableKind::AwaitUsing)
    ++suspensionCount;
  if (!variable || !node->value) {
    visitOptional(node->value);
    return visitTarget(node->target, Store::Initialize);
  }

  identifier->variable = variable;
  variable->function = definedFunction(node->value);
  variable->mayHoldObject |= !givesPrimitive(node->value);
  bool mayDefer = scope->kind != ScopeKind::Switch && kind <= VariableKind::Const;
  if (mayDefer && node->value->is<Function>()) {
    markInitialized(variable);
    return defer(variable, node->value);
  }
  if (mayDefer && node->value->is<Class>())
    visitClass(node->value->as<Class>(), variable);
  else
    visit(node->value);
  if (auto *literal = node->value->tryAs<Literal>();
      literal && literal->type != Literal::Type::BigInt)
    variable->literal = literal;
  if (!variable->deferred)
    markInitialized(variable);
}

void Resolver::visitLoop(Loop *node) {
  bool outerRunsOnce = std::exchange(runsOnce, false);
  if (node->scope)
    enterScope(node->scope);
  if (node->start && node->start->is<Declaration>())
    visitStatement(node->start);
  else
    visitOptional(node->start);
  uint32_t suspensionsBefore = suspensionCount;
  visitOptional(node->test);
  visitStatement(node->body);
  visitOptional(node->update);
  node->maySuspend = suspensionCount != suspensionsBefore;
  if (node->scope)
    leaveScope();
  runsOnce = outerRunsOnce;
}

void Resolver::visitForEach(ForEach *node) {
  auto *declaration = node->head->tryAs<Declaration>();
  auto *declarator = declaration ? declaration->declarators[0]->as<Declarator>() : nullptr;
  bool isLexical = declaration && declaration->variableKind != VariableKind::Var;
  if (declarator && declarator->value)
    visit(declarator->value);
  enterScope(node->subjectScope);
  visit(node->subject);
  leaveScope();

  bool outerRunsOnce = std::exchange(runsOnce, false);
  uint32_t suspensionsBefore = suspensionCount;
  if (node->form == ForEach::Form::AwaitOf ||
      (declaration && declaration->variableKind == VariableKind::AwaitUsing))
    ++suspensionCount;
  enterScope(node->scope);
  visitTarget(declarator ? declarator->target : node->head,
              isLexical ? Store::Initialize : Store::Assign);
  visitStatement(node->body);
  leaveScope();
  node->maySuspend = suspensionCount != suspensionsBefore;
  runsOnce = outerRunsOnce;
}

void Resolver::visitSwitch(Switch *node) {
  visit(node->subject);
  enterScope(node->scope);
  for (Node *clause : node->cases)
    visitOptional(clause->as<Case>()->test);
  for (Node *clause : node->cases) {
    visitStatements(clause->as<Case>()->body);
    // A jump to a later case skips the declarations of this one.
    for (Node *statement : clause->as<Case>()->body) {
      auto *declaration = statement->tryAs<Declaration>();
      if (declaration && declaration->variableKind != VariableKind::Var)
        for (Node *declarator : declaration->declarators)
          forEachBoundName(declarator->as<Declarator>()->target,
                           [](Identifier *name) { name->name->binding->initializedAt = kNever; });
    }
  }
  leaveScope();
}

void Resolver::visitTry(Try *node) {
  visitStatement(node->body);
  if (node->catchBody) {
    enterScope(node->catchScope);
    if (node->catchTarget)
      visitTarget(node->catchTarget, Store::Initialize);
    visitStatement(node->catchBody);
    leaveScope();
  }
  if (node->finalizer)
    visitStatement(node->finalizer);
}

void Resolver::visitField(Property *node) {
  useImplicit(ImplicitKind::This, node->position);
  if (node->isComputed)
    use(node->variable);
  else
    visit(node->key);
  visitOptional(node->value);
}

} // namespace kiln::syntax

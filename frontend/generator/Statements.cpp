//===- Statements.cpp - Statements and loops ------------------------------===//

#include "frontend/generator/Generator.h"
#include "frontend/resolver/Fold.h"

#include <map>

namespace kiln::syntax {

/// Cases share a jump table if there are enough, and none is further than this from the last.
constexpr int64_t kMaxCaseGap = 8;
constexpr ptrdiff_t kMinTableCases = 3;

void Generator::emitStatements(NodeList statements) {
  for (Node *statement : statements)
    emitStatement(statement);
}

void Generator::resetCompletion() {
  if (completion != kNoReg)
    code.emit<insn::LoadUndefined>(completion);
}

void Generator::emitStatement(Node *node) {
  if (!code.isReachable() || !compilation.hasStackRoom(node->position))
    return;
  Temporaries temporaries(*this);
  code.at(node->position);
  switch (node->kind) {
  case NodeKind::ExpressionStatement: {
    Node *expression = node->as<ExpressionStatement>()->expression;
    return completion != kNoReg ? emitInto(expression, completion) : emitEffect(expression);
  }
  case NodeKind::Declaration:
    for (Node *declarator : node->as<Declaration>()->declarators)
      emitDeclarator(declarator->as<Declarator>());
    return;
  case NodeKind::FunctionDeclaration:
    if (Variable *copy = node->as<FunctionDeclaration>()->hoistedCopy)
      storeVariable(copy, variableValue(node->as<FunctionDeclaration>()->variable));
    return;
  case NodeKind::Block:
    return inScope(node->as<Block>()->scope, [&] { emitStatements(node->as<Block>()->body); });
  case NodeKind::If:
    return emitIf(node->as<If>());
  case NodeKind::Loop:
    return inScope(node->as<Loop>()->scope, [&] { emitLoop(node->as<Loop>()); });
  case NodeKind::ForEach:
    return emitForEach(node->as<ForEach>());
  case NodeKind::Switch:
    return emitSwitch(node->as<Switch>());
  case NodeKind::Labeled:
    return withTarget({node, false}, [&] { emitStatement(node->as<Labeled>()->body); });
  case NodeKind::Jump:
    return emitExit({node->as<Jump>()->target, node->as<Jump>()->isContinue});
  case NodeKind::Return:
    return emitReturnStatement(node->as<Return>());
  case NodeKind::Throw: {
    Reg value = emitValue(node->as<Throw>()->value);
    return code.at(node->position).emit<insn::Throw>(value);
  }
  case NodeKind::Try:
    return emitTry(node->as<Try>());
  case NodeKind::With:
    return emitWith(node->as<With>());
  case NodeKind::Property:
    return defineProperty(node->as<Property>(),
                          variableValue(function->implicit(ImplicitKind::This)),
                          /*isEnumerable=*/true);
  default:
    assert(node->is<Empty>());
  }
}

void Generator::emitDeclarator(Declarator *node) {
  Temporaries temporaries(*this);
  Store mode = node->initializes ? Store::Initialize : Store::Assign;
  if (!node->value && !node->initializes)
    return;
  if (node->target->isPattern())
    return assignFrom(node->target, mode, emitValue(node->value, node->target->assigned));
  assignTo(node->target, mode, [&](Reg dst) {
    if (node->value)
      emitInto(node->value, dst);
    else
      code.emit<insn::LoadUndefined>(dst);
    addResource(node->target, dst);
  });
}

void Generator::emitIf(If *node) {
  resetCompletion();
  Label done = code.newLabel();
  Node *statement = node;
  for (; statement && statement->is<If>(); statement = statement->as<If>()->alternate) {
    if (std::optional<Label> target = directTarget(statement->as<If>()->consequent)) {
      emitBranch(statement->as<If>()->test, true, *target);
      continue;
    }
    Label otherwise = code.newLabel();
    emitBranch(statement->as<If>()->test, false, otherwise);
    emitStatement(statement->as<If>()->consequent);
    if (statement->as<If>()->alternate)
      code.jump(done);
    code.bind(otherwise);
  }
  if (statement)
    emitStatement(statement);
  code.bind(done);
}

Label Generator::beginLoop(bool maySuspend) {
  Label header = code.beginLoop();
  if (maySuspend)
    dispatches.push_back({header, code.emitSwitch(resumeState, suspensionCount + 1)});
  return header;
}

void Generator::endLoop(Label header) {
  code.endLoop(header);
  if (dispatches.size() > 1 && dispatches.back().header == header)
    dispatches.pop_back();
}

void Generator::emitLoop(Loop *node) {
  if (node->start && node->start->is<Declaration>())
    emitStatement(node->start);
  else if (node->start)
    emitEffect(node->start);
  // Closures can tell the rounds apart only by a variable that changes.
  bool copiesScope = node->scope && std::ranges::any_of(node->scope->variables, [](Variable *each) {
                       return each->storage == Storage::Scoped && each->isReassigned;
                     });
  auto copyScope = [&] {
    if (copiesScope)
      code.emit<insn::CloneScope>(node->scope->reg, node->scope->reg, node->scope->record);
  };
  copyScope();
  resetCompletion();

  withTarget({node, false}, [&] {
    Label done = *regions.back().target;
    code.at(node->position);
    Label header = beginLoop(node->maySuspend);
    if (node->test && !node->testsLast)
      emitBranch(node->test, false, done);
    withTarget({node, true}, [&] { emitStatement(node->body); });
    copyScope();
    if (node->update)
      emitEffect(node->update);
    if (node->testsLast)
      emitBranch(node->test, false, done);
    endLoop(header);
  });
}

/// A for-in loop keeps its state in `object`.
Generator::Iterator Generator::openForEach(ForEach *node) {
  Iterator iterator{newTemporary(), newTemporary(), node->form == ForEach::Form::AwaitOf};
  inScope(node->subjectScope, [&] {
    if (iterator.isAsync)
      return openIteratorObject(node->subject, iterator);
    Reg subject = emitValue(node->subject);
    code.at(node->subject->position);
    if (node->form == ForEach::Form::In)
      code.emit<insn::ForInOpen>(iterator.object, subject);
    else
      code.emit<insn::IterOpen>(iterator.object, iterator.next, subject);
  });
  return iterator;
}

void Generator::emitForEachStep(ForEach *node, const Iterator &iterator, Reg dst, Label done) {
  code.at(node->head->position);
  if (node->form == ForEach::Form::In)
    return code.emit<insn::ForInStep>(dst, iterator.object, done);
  if (node->form == ForEach::Form::Of)
    return code.emit<insn::IterStep>(dst, iterator.object, iterator.next, done);
  code.emit<insn::CallMethod>(dst, iterator.next, iterator.object, RegRange{0, 0});
  checkIteratorResult(iterator, dst, done);
  getNamed(dst, dst, "value");
}

void Generator::emitForEach(ForEach *node) {
  auto *declaration = node->head->tryAs<Declaration>();
  auto *declarator = declaration ? declaration->declarators[0]->as<Declarator>() : nullptr;
  Node *target = declarator ? declarator->target : node->head;
  Store mode = declaration && declaration->variableKind != VariableKind::Var ? Store::Initialize
                                                                             : Store::Assign;
  if (declarator && declarator->value)
    emitDeclarator(declarator);
  Iterator iterator = openForEach(node);
  Reg value = newPinned();
  // The step can write the variable itself, which nothing else can see before it is set.
  if (Variable *variable = target->is<Identifier>() ? target->as<Identifier>()->variable : nullptr;
      mode == Store::Initialize && variable && variable->storage == Storage::Register) {
    variable->slot = value;
    registers[value] |= variable->mask;
  }
  auto emitRound = [&] {
    withTarget({node, true}, [&] {
      inScope(node->scope, [&] {
        addResource(target, value);
        assignFrom(target, mode, value);
        emitStatement(node->body);
      });
    });
  };

  resetCompletion();
  withTarget({node, false}, [&] {
    Label done = *regions.back().target;
    Handler handler = code.newHandler(HandlerKind::IteratorClose);
    code.at(node->position);
    Label header = beginLoop(node->maySuspend);
    emitForEachStep(node, iterator, value, done);
    if (node->form == ForEach::Form::In)
      emitRound();
    else
      guardIterator(iterator, handler, emitRound);
    endLoop(header);
    emitCloseHandler(iterator, handler);
  });
}

void Generator::emitCaseTest(Reg subject, Node *test, Label target) {
  Temporaries temporaries(*this);
  Reg value = emitValue(test);
  Reg isEqual = scratch(value);
  code.emit<insn::StrictEqual>(isEqual, subject, value);
  emitJumpIf(isEqual, true, target);
}

/// Emits nothing and gives false unless every test is an integer, so that their order is free.
bool Generator::emitIntegerDispatch(Switch *node, Reg subject, std::span<const Label> labels,
                                    Label otherwise) {
  std::map<int32_t, size_t> cases;
  for (size_t i = 0; i < labels.size(); ++i) {
    Node *test = node->cases[i]->as<Case>()->test;
    if (!test)
      continue;
    const Literal *literal = knownValue(test);
    std::optional<int32_t> value = literal ? int32Value(*literal) : std::nullopt;
    if (!value)
      return false;
    cases.emplace(*value, i);
  }
  for (auto first = cases.begin(); first != cases.end();) {
    auto end = std::next(first);
    while (end != cases.end() && int64_t{end->first} - std::prev(end)->first <= kMaxCaseGap)
      ++end;
    if (std::distance(first, end) < kMinTableCases) {
      for (; first != end; ++first)
        emitCaseTest(subject, node->cases[first->second]->as<Case>()->test, labels[first->second]);
      continue;
    }
    JumpTable table = code.emitSwitch(subject, first->first);
    for (int64_t value = first->first; first != end; ++value)
      code.addTarget(table, value == first->first ? labels[(first++)->second] : otherwise);
  }
  return true;
}

void Generator::emitSwitch(Switch *node) {
  uint16_t assignedByTests = 0;
  for (Node *clause : node->cases)
    if (Node *test = clause->as<Case>()->test)
      assignedByTests |= test->assigned;
  Reg subject = emitValue(node->subject, assignedByTests);
  resetCompletion();

  auto emitCases = [&] {
    Label otherwise = *regions.back().target;
    std::vector<Label> labels;
    for (Node *clause : node->cases) {
      labels.push_back(code.newLabel());
      if (!clause->as<Case>()->test)
        otherwise = labels.back();
    }
    if (!emitIntegerDispatch(node, subject, labels, otherwise))
      for (size_t i = 0; i < labels.size(); ++i)
        if (Node *test = node->cases[i]->as<Case>()->test)
          emitCaseTest(subject, test, labels[i]);
    code.jump(otherwise);
    for (size_t i = 0; i < labels.size(); ++i) {
      code.bind(labels[i]);
      emitStatements(node->cases[i]->as<Case>()->body);
    }
  };
  withTarget({node, false}, [&] { inScope(node->scope, emitCases); });
}

void Generator::emitReturnStatement(Return *node) {
  // An iterator's results are only done without if each has a return of its own.
  auto *choice = node->value ? node->value->tryAs<Conditional>() : nullptr;
  if (choice && choice->consequent->is<ObjectLiteral>() && choice->alternate->is<ObjectLiteral>())
    emitChoice(choice, [&](Node *arm) { emitReturnOf(arm, node->position); });
  else
    emitReturnOf(node->value, node->position);
}

/// `operand` may be null.
void Generator::emitReturnOf(Node *operand, uint32_t position) {
  Reg value = operand ? emitValue(operand) : kNoReg;
  code.at(position);
  if (operand && function->isAsync && function->isGenerator) {
    Reg awaited = scratch(value);
    emitAwait(value, awaited);
    value = awaited;
  }
  emitExit({}, value);
}

void Generator::emitTry(Try *node) {
  resetCompletion();
  auto emitTryCatch = [&] {
    if (!node->catchBody)
      return emitStatement(node->body);
    tryCatch([&] { emitStatement(node->body); },
             [&](Reg exception) {
               resetCompletion();
               inScope(node->catchScope, [&] {
                 if (node->catchTarget)
                   assignFrom(node->catchTarget, Store::Initialize, exception);
                 emitStatement(node->catchBody);
               });
             });
  };
  if (!node->finalizer)
    return emitTryCatch();
  tryFinally(emitTryCatch, [&](Finalizer &) {
    Reg saved = completion != kNoReg ? copyOf(completion) : kNoReg;
    resetCompletion();
    emitStatement(node->finalizer);
    code.move(completion, saved);
  });
}

void Generator::emitWith(With *node) {
  Reg object = newTemporary();
  emitInto(node->object, object);
  code.at(node->position).emit<insn::ToObject>(object, object);
  resetCompletion();
  inScope(node->scope, [&] {
    storeVariable(node->scope->dynamicObject, object);
    emitStatement(node->body);
  });
}

} // namespace kiln::syntax

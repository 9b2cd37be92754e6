//===- Variables.cpp - Scopes, closures, and access to variables ----------===//

#include "frontend/generator/Generator.h"

namespace kiln::syntax {

/// The caller frees the scope's registers, and restores `scope`.
void Generator::enterScope(Scope *entered) {
  scope = entered;
  for (Variable *variable : entered->variables) {
    if (variable->storage != Storage::Register || variable->slot != kNone)
      continue;
    variable->slot = newPinned(variable->isReassigned ? variable->mask : 0);
    if (variable->hasDeadZone && variable->isUsedEarly)
      code.emit<insn::LoadEmpty>(variable->slot);
  }
  if (entered->hasRecord) {
    image.addScope(entered);
    entered->reg = newPinned();
    code.emit<insn::NewScope>(entered->reg, entered->record);
  }
  if (!entered->isExtensible)
    return;
  initializeWith(entered->dynamicObject, [&](Reg dst) {
    Reg null = newTemporary();
    emitEmptyObject(dst);
    code.emit<insn::LoadNull>(null);
    code.emit<insn::SetLiteralPrototype>(dst, null);
  });
}

void Generator::emitHoistedFunctions(Scope *entered) {
  for (FunctionDeclaration *declaration : entered->functions) {
    if (declaration->variable->storage == Storage::FreshClosure)
      image.function(declaration->function);
    else if (!declaration->isSuperseded())
      initializeWith(declaration->variable,
                     [&](Reg dst) { emitClosure(declaration->function, dst); });
  }
}

void Generator::inScope(Scope *entered, const Emit &emitContents) {
  if (!entered)
    return emitContents();
  Temporaries temporaries(*this);
  enterScope(entered);
  emitHoistedFunctions(entered);
  withResources(entered, emitContents);
  scope = entered->parent;
}

/// The register that holds the scope's record. It is loaded into `dst` if it was captured.
Reg Generator::scopeRegister(Scope *held, Reg dst) {
  if (held->function == function)
    return held->reg;
  auto capture = std::ranges::find(function->captures, held);
  assert(capture != function->captures.end());
  code.emit<insn::LoadCapture>(dst, capture - function->captures.begin());
  return dst;
}

void Generator::emitClosure(Function *inner, Reg dst) {
  if (!code.isReachable())
    return;
  Temporaries temporaries(*this);
  RegRange scopes = newRange(inner->captures.size());
  for (Reg next = scopes.first; Scope *captured : inner->captures) {
    Reg held = scopeRegister(captured, next);
    if (scopes.count == 1)
      scopes.first = held;
    else
      code.move(next++, held);
  }
  code.at(inner->position).emit<insn::NewClosure>(dst, image.function(inner), scopes);
}

void Generator::loadVariable(Variable *variable, Reg dst) {
  Temporaries temporaries(*this);
  switch (variable->storage) {
  case Storage::Register:
    return code.move(dst, variable->slot);
  case Storage::Scoped:
    return code.emit<insn::GetScoped>(dst, scopeRegister(variable->scope, newTemporary()),
                                      image.variable(variable), variable->slot);
  case Storage::Unit:
    return code.emit<insn::GetUnitVar>(dst, variable->record, variable->slot);
  case Storage::HostUnit:
    return emitUnitIntrinsic(dst, Intrinsic::GetHostVariable, 1,
                             [&](Reg slot) { code.emit<insn::LoadInt>(slot, variable->slot); });
  case Storage::StaticPrivateName:
    return code.emit<insn::LoadString>(dst, variable->slot);
  case Storage::FreshClosure:
    return code.emit<insn::NewClosure>(dst, image.function(variable->function), RegRange{0, 0});
  case Storage::None:
  case Storage::Global:
  case Storage::DynamicObject:
    assert(false && "these are never read as variables");
  }
}

Reg Generator::variableValue(Variable *variable) {
  if (variable->storage == Storage::Register)
    return variable->slot;
  Reg value = newTemporary();
  loadVariable(variable, value);
  return value;
}

void Generator::storeVariable(Variable *variable, Reg value) {
  Temporaries temporaries(*this);
  auto loadSlot = [&](Reg dst) { code.emit<insn::LoadInt>(dst, variable->slot); };
  switch (variable->storage) {
  case Storage::Register:
    return code.move(variable->slot, value);
  case Storage::Scoped:
    return code.emit<insn::SetScoped>(scopeRegister(variable->scope, newTemporary()),
                                      image.variable(variable), variable->slot, value);
  case Storage::Unit:
    code.emit<insn::SetUnitVar>(variable->record, variable->slot, value);
    if (variable->isExported)
      emitUnitIntrinsic(newTemporary(), Intrinsic::PublishExport, 1, loadSlot);
    return;
  case Storage::HostUnit:
    return emitUnitIntrinsic(newTemporary(), Intrinsic::SetHostVariable, 2, [&](Reg first) {
      loadSlot(first);
      code.move(first + 1, value);
    });
  case Storage::Global:
    return code.emit<insn::SetGlobal>(image.string(variable->name), value, code.newCache());
  case Storage::DynamicObject:
    return code.emit<insn::SetNamed>(variableValue(variable->scope->dynamicObject),
                                     image.string(variable->name), value, code.newCache());
  case Storage::None:
  case Storage::StaticPrivateName:
  case Storage::FreshClosure:
    return;
  }
}

void Generator::initializeVariable(Variable *variable, Reg value) {
  if (variable->storage == Storage::Global)
    code.emit<insn::InitGlobal>(image.string(variable->name), value);
  else
    storeVariable(variable, value);
}

/// Does nothing if the variable is null or is not needed.
void Generator::initializeWith(Variable *variable, const std::function<void(Reg)> &emitValue) {
  if (!variable || variable->storage == Storage::None)
    return;
  Temporaries temporaries(*this);
  Reg value = variable->storage == Storage::Register ? variable->slot : newTemporary();
  emitValue(value);
  initializeVariable(variable, value);
}

static bool needsCheck(const Identifier *identifier) {
  return identifier->isEarly && identifier->variable->hasDeadZone;
}

static bool isGlobal(const Identifier *identifier) {
  return !identifier->variable || identifier->variable->storage == Storage::Global;
}

void Generator::checkInitialized(Identifier *identifier, Reg value) {
  if (needsCheck(identifier))
    code.at(identifier->position)
        .emit<insn::CheckInitialized>(value, image.string(identifier->name));
}

/// Ignores dynamic objects.
void Generator::loadStatically(Identifier *identifier, Reg dst, bool forTypeof) {
  Variable *variable = identifier->variable;
  code.at(identifier->position);
  if (isGlobal(identifier))
    return code.emit<insn::GetGlobal>(dst, image.string(identifier->name), forTypeof,
                                      code.newCache());
  if (const Literal *literal = knownValue(identifier))
    return emitLiteral(*literal, dst);
  if (!needsCheck(identifier))
    return loadVariable(variable, dst);
  Temporaries temporaries(*this);
  Reg value = variable->storage == Storage::Register ? variable->slot : scratch(dst);
  loadVariable(variable, value);
  checkInitialized(identifier, value);
  code.move(dst, value);
}

void Generator::storeStatically(Identifier *identifier, Reg value) {
  Variable *variable = identifier->variable;
  if (isGlobal(identifier))
    return code.emit<insn::SetGlobal>(image.string(identifier->name), value, code.newCache());
  Temporaries temporaries(*this);
  if (needsCheck(identifier) && variable->kind != VariableKind::Import)
    checkInitialized(identifier, variableValue(variable));
  if (!variable->isImmutable())
    storeVariable(variable, value);
  else if (variable->kind != VariableKind::OwnName || function->isStrict)
    throwError(ErrorType::TypeError, "Assignment to constant variable.");
}

/// Gives the `with` object or eval's variables that have the name, or undefined. `receiver`, unless
/// it is kNoReg, gets the `this` of a call.
Reg Generator::findDynamicObject(Identifier *identifier, Reg receiver) {
  Reg object = newTemporary();
  Temporaries temporaries(*this);
  Reg has = newTemporary();
  Label found = code.newLabel();
  auto setReceiver = [&](bool isObject) {
    if (receiver != kNoReg && isObject)
      code.move(receiver, object);
    else if (receiver != kNoReg)
      code.emit<insn::LoadUndefined>(receiver);
  };
  code.at(identifier->position);
  for (Scope *outer = identifier->dynamicScope; outer && outer->mayHide(identifier->variable);
       outer = outer->outerDynamicScope) {
    loadVariable(outer->dynamicObject, object);
    setReceiver(outer->kind == ScopeKind::With);
    code.emit<insn::WithHas>(has, object, image.string(identifier->name));
    emitJumpIf(has, true, found);
  }
  code.emit<insn::LoadUndefined>(object);
  setReceiver(false);
  code.bind(found);
  return object;
}

/// Jumps to `present` if the object still has the name. If not, strict code throws.
void Generator::recheckDynamic(const Reference &reference, Label present) {
  Temporaries temporaries(*this);
  Name *name = reference.node->as<Identifier>()->name;
  Reg has = newTemporary();
  code.emit<insn::LoadString>(has, image.string(name));
  code.emit<insn::HasProperty>(has, has, reference.object);
  emitJumpIf(has, true, present);
  if (function->isStrict)
    throwError(ErrorType::ReferenceError, std::string(name->text) + " is not defined");
}

void Generator::loadIdentifier(const Reference &reference, Reg dst, bool forTypeof) {
  auto *identifier = reference.node->as<Identifier>();
  if (reference.object == kNoReg)
    return loadStatically(identifier, dst, forTypeof);
  Label isStatic = code.newLabel();
  Label present = code.newLabel();
  Label done = code.newLabel();
  code.emit<insn::JumpIfNullish>(reference.object, isStatic);
  recheckDynamic(reference, present);
  code.emit<insn::LoadUndefined>(dst);
  code.jump(done);
  code.bind(present);
  code.emit<insn::GetNamed>(dst, reference.object, image.string(identifier->name), code.newCache());
  code.jump(done);
  code.bind(isStatic);
  loadStatically(identifier, dst, forTypeof);
  code.bind(done);
}

void Generator::storeIdentifier(const Reference &reference, Reg value) {
  auto *identifier = reference.node->as<Identifier>();
  if (reference.object == kNoReg)
    return storeStatically(identifier, value);
  Label isStatic = code.newLabel();
  Label present = code.newLabel();
  Label done = code.newLabel();
  code.emit<insn::JumpIfNullish>(reference.object, isStatic);
  recheckDynamic(reference, present);
  code.bind(present);
  code.emit<insn::SetNamed>(reference.object, image.string(identifier->name), value,
                            code.newCache());
  code.jump(done);
  code.bind(isStatic);
  storeStatically(identifier, value);
  code.bind(done);
}

void Generator::deleteIdentifier(Identifier *identifier, Reg dst) {
  Label done = code.newLabel();
  if (identifier->dynamicScope) {
    Label isStatic = code.newLabel();
    Reg object = findDynamicObject(identifier);
    Reg key = newTemporary();
    code.emit<insn::JumpIfNullish>(object, isStatic);
    code.emit<insn::LoadString>(key, image.string(identifier->name));
    code.emit<insn::DeleteKeyed>(dst, object, key);
    code.jump(done);
    code.bind(isStatic);
  }
  if (isGlobal(identifier))
    code.emit<insn::DeleteGlobal>(dst, image.string(identifier->name));
  else
    code.emit<insn::LoadBool>(dst, identifier->variable->kind == VariableKind::Hidden);
  code.bind(done);
}

/// The target's register, if storing to the target is just writing that register; else kNoReg.
Reg Generator::plainRegister(Node *target, Store store) {
  auto *identifier = target->tryAs<Identifier>();
  if (!identifier || !identifier->variable || identifier->variable->storage != Storage::Register)
    return kNoReg;
  bool isPlain =
      store == Store::Initialize || (!identifier->dynamicScope && !needsCheck(identifier) &&
                                     !identifier->variable->isImmutable());
  return isPlain ? identifier->variable->slot : kNoReg;
}

} // namespace kiln::syntax

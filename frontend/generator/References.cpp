//===- References.cpp - Reading and writing properties, and assignments ---===//

#include "frontend/generator/Generator.h"

namespace kiln::syntax {

/// `assignedLater` is the Node::assigned of all that runs before the reference is last used.
Generator::Reference Generator::prepare(Node *target, uint16_t assignedLater) {
  if (auto *identifier = target->tryAs<Identifier>())
    return {target, identifier->dynamicScope ? findDynamicObject(identifier) : kNoReg};
  auto *member = target->tryAs<Member>();
  if (!member) {
    emitEffect(target);
    code.at(target->position);
    throwError(ErrorType::ReferenceError, "Invalid left-hand side in assignment");
    return {target};
  }
  auto *super = member->object->tryAs<Super>();
  if (!super)
    return prepareMember(member, emitValue(member->object, assignedLater | member->key->assigned),
                         assignedLater);
  Reg receiver = emitValue(super->thisValue);
  Reg key = emitValue(member->key, assignedLater);
  return {target, emitValue(super->home), key, receiver};
}

Generator::Reference Generator::prepareMember(Member *member, Reg object, uint16_t assignedLater) {
  skipIfNullish(member->isOptional, object);
  if (namedKey(member->key) || member->key->is<PrivateName>())
    return {member, object};
  return {member, object, emitValue(member->key, assignedLater)};
}

/// For a target that is read and then written: its key must be converted only once.
Generator::Reference Generator::prepareForUpdate(Node *target, uint16_t assignedLater) {
  Reference reference = prepare(target, assignedLater);
  if (reference.key == kNoReg)
    return reference;
  Node *key = target->as<Member>()->key;
  Variable *variable = key->is<Identifier>() && !key->as<Identifier>()->dynamicScope
                           ? key->as<Identifier>()->variable
                           : nullptr;
  if (givesPrimitive(key) || (variable && !variable->mayHoldObject))
    return reference;

  // Converting the key must not change where `super` looks, so a stand-in becomes the home.
  if (reference.receiver != kNoReg) {
    Reg base = newTemporary();
    code.emit<insn::GetSuperConstructor>(base, reference.object);
    emitEmptyObject(reference.object = newTemporary());
    code.emit<insn::SetLiteralPrototype>(reference.object, base);
  }
  // A nullish object throws before the key is converted.
  Reg converted = newTemporary();
  Label hasObject = code.newLabel();
  code.at(target->position).emit<insn::JumpIfNotNullish>(reference.object, hasObject);
  load(reference, converted);
  code.emit<insn::Throw>(converted);
  code.bind(hasObject);
  code.emit<insn::ToPropertyKey>(converted, reference.key);
  reference.key = converted;
  return reference;
}

void Generator::load(const Reference &reference, Reg dst) {
  if (reference.node->is<Identifier>())
    return loadIdentifier(reference, dst);
  auto *member = reference.node->tryAs<Member>();
  if (!member)
    return;
  code.at(member->position);
  if (member->import)
    loadIdentifier({member->import}, dst);
  else if (reference.receiver != kNoReg)
    code.emit<insn::GetSuper>(dst, reference.object, reference.key, reference.receiver);
  else if (reference.key != kNoReg)
    code.emit<insn::GetKeyed>(dst, reference.object, reference.key, code.newCache());
  else if (auto *name = member->key->tryAs<PrivateName>())
    loadPrivate(name, reference.object, dst);
  else
    code.emit<insn::GetNamed>(dst, reference.object, image.string(stringValue(member->key)),
                              code.newCache());
}

void Generator::store(const Reference &reference, Reg value) {
  if (reference.node->is<Identifier>())
    return storeIdentifier(reference, value);
  auto *member = reference.node->tryAs<Member>();
  if (!member)
    return;
  if (reference.receiver != kNoReg)
    code.emit<insn::SetSuper>(reference.object, reference.key, reference.receiver, value);
  else if (reference.key != kNoReg)
    code.emit<insn::SetKeyed>(reference.object, reference.key, value, code.newCache());
  else if (auto *name = member->key->tryAs<PrivateName>())
    storePrivate(name, reference.object, value);
  else
    code.emit<insn::SetNamed>(reference.object, image.string(stringValue(member->key)), value,
                              code.newCache());
}

/// Reads the field, or else the brand, which throws if the object lacks it.
void Generator::loadPrivateKey(PrivateName *name, Reg object, Reg dst) {
  if (name->key->storage == Storage::StaticPrivateName)
    code.emit<insn::GetNamed>(dst, object, name->key->slot, code.newCache());
  else
    code.emit<insn::GetKeyed>(dst, object, variableValue(name->key), code.newCache());
}

void Generator::loadPrivate(PrivateName *name, Reg object, Reg dst) {
  Temporaries temporaries(*this);
  if (name->key == name->variable)
    return loadPrivateKey(name, object, dst);
  loadPrivateKey(name, object, newTemporary());
  if (name->variable->kind == VariableKind::PrivateMethod)
    loadVariable(name->variable, dst);
  else if (name->getter)
    code.emit<insn::CallMethod>(dst, variableValue(name->getter), object, RegRange{0, 0});
  else
    throwError(ErrorType::TypeError,
               "'" + std::string(name->name->text) + "' was defined without a getter");
}

void Generator::storePrivate(PrivateName *name, Reg object, Reg value) {
  Temporaries temporaries(*this);
  if (name->key == name->variable && name->key->storage == Storage::StaticPrivateName)
    return code.emit<insn::SetNamed>(object, name->key->slot, value, code.newCache());
  if (name->key == name->variable)
    return code.emit<insn::SetKeyed>(object, variableValue(name->key), value, code.newCache());
  Reg unused = newTemporary();
  loadPrivateKey(name, object, unused);
  std::string quoted = "'" + std::string(name->name->text) + "'";
  if (name->setter)
    code.emit<insn::CallMethod>(unused, variableValue(name->setter), object, RegRange{value, 1});
  else if (name->variable->kind == VariableKind::PrivateMethod)
    throwError(ErrorType::TypeError, "Private method " + quoted + " is not writable");
  else
    throwError(ErrorType::TypeError, quoted + " was defined without a setter");
}

Reg Generator::currentValue(const Reference &reference, uint16_t assignedLater) {
  if (auto *identifier = reference.node->tryAs<Identifier>();
      identifier && reference.object == kNoReg) {
    Reg value = emitValue(identifier, assignedLater);
    // The store that follows need not check again.
    identifier->isEarly = false;
    return value;
  }
  Reg value = newTemporary();
  load(reference, value);
  return value;
}

/// Gives the register that holds the value: the target's own, or a temporary.
Reg Generator::emitAssign(Assign *node) {
  Node *target = node->target;
  uint16_t assignedLater = node->value->assigned;
  if (isLogicalOperator(node->op))
    return emitLogicalAssign(node);
  if (target->isPattern()) {
    Reg value = emitValue(node->value, target->assigned);
    assignFrom(target, Store::Assign, value);
    return value;
  }

  Reg own = plainRegister(target, Store::Assign);
  if (node->op == TokenKind::Assign && own != kNoReg) {
    emitInto(node->value, own);
    return own;
  }
  if (node->op == TokenKind::Assign) {
    Reference reference = prepare(target, assignedLater);
    Reg value = emitValue(node->value);
    code.at(node->position);
    store(reference, value);
    return value;
  }
  Reference reference = prepareForUpdate(target, assignedLater);
  Reg left = currentValue(reference, assignedLater);
  Reg right = emitValue(node->value);
  Reg result = own != kNoReg ? own : scratch(left);
  code.at(node->position);
  emitOperator(node->op, result, left, right);
  store(reference, result);
  return result;
}

Reg Generator::emitLogicalAssign(Assign *node) {
  Reg own = plainRegister(node->target, Store::Assign);
  Reg result = own != kNoReg ? own : newTemporary();
  Label done = code.newLabel();
  Reference reference = prepareForUpdate(node->target, node->value->assigned);
  load(reference, result);
  emitShortCircuit(node->op, result, done);
  emitInto(node->value, result);
  code.at(node->position);
  store(reference, result);
  code.bind(done);
  return result;
}

/// `dst` is kNoReg if the value is not needed.
void Generator::emitUpdate(Update *node, Reg dst) {
  Reference reference = prepareForUpdate(node->target, 0);
  Reg value = currentValue(reference, 0);
  bool keepsOld = dst != kNoReg && !node->isPrefix;
  code.at(node->position);
  if (keepsOld) {
    Reg old = scratch(dst);
    code.emit<insn::ToNumeric>(old, value);
    value = old;
  }
  Reg own = plainRegister(node->target, Store::Assign);
  Reg result = own != kNoReg ? own : newTemporary();
  code.emitAs<insn::Increment>(
      node->op == TokenKind::Increment ? Opcode::Increment : Opcode::Decrement, result, value);
  store(reference, result);
  if (dst != kNoReg)
    code.move(dst, keepsOld ? value : result);
}

void Generator::emitDelete(Node *operand, Reg dst) {
  if (auto *identifier = operand->tryAs<Identifier>())
    return deleteIdentifier(identifier, dst);
  if (auto *optional = operand->tryAs<OptionalChain>())
    return emitOptionalChain([&] { emitDelete(optional->chain, dst); },
                             [&] { code.emit<insn::LoadBool>(dst, true); });
  auto *member = operand->tryAs<Member>();
  if (!member) {
    emitEffect(operand);
    return code.emit<insn::LoadBool>(dst, true);
  }
  Reference reference = prepare(member, 0);
  Reg key = reference.key != kNoReg ? reference.key : emitValue(member->key);
  code.at(member->position);
  if (member->object->is<Super>())
    throwError(ErrorType::ReferenceError, "Unsupported reference to 'super'");
  code.emit<insn::DeleteKeyed>(dst, reference.object, key);
}

} // namespace kiln::syntax

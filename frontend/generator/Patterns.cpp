//===- Patterns.cpp - Destructuring ---------------------------------------===//

#include "frontend/generator/Generator.h"

namespace kiln::syntax {

/// Evaluates the element's target, then its value, then its default if it has one; and stores.
void Generator::assignTo(Node *element, Store mode, const std::function<void(Reg)> &emitValue) {
  Temporaries temporaries(*this);
  auto *withDefault = element->tryAs<Assign>();
  Node *target = withDefault ? withDefault->target : element;
  bool isReference = mode == Store::Assign && !target->isPattern();
  Reference reference = isReference ? prepare(target, element->assigned) : Reference{target};

  Reg value = plainRegister(target, mode);
  // The default must not see the variable hold the missing value.
  if (value == kNoReg ||
      (withDefault && (mode == Store::Assign || target->as<Identifier>()->variable->isUsedEarly)))
    value = newTemporary();
  uint32_t start = code.size();
  emitValue(value);
  if (withDefault)
    emitDefault(withDefault, value);
  noteResult(target, withDefault ? code.size() : start, value);
  code.at(target->position);
  if (isReference)
    store(reference, value);
  else
    assignFrom(target, mode, value);
}

void Generator::assignFrom(Node *target, Store mode, Reg value) {
  if (!compilation.hasStackRoom(target->position))
    return;
  Temporaries temporaries(*this);
  if (auto *array = target->tryAs<ArrayLiteral>())
    emitArrayPattern(array, mode, value);
  else if (auto *object = target->tryAs<ObjectLiteral>())
    emitObjectPattern(object, mode, value);
  else if (mode == Store::Initialize)
    initializeVariable(target->as<Identifier>()->variable, value);
  else
    store(prepare(target, 0), value);
}

void Generator::emitDefault(Assign *element, Reg value) {
  Label present = code.newLabel();
  code.emit<insn::JumpIfNotUndefined>(value, present);
  emitInto(element->value, value);
  code.bind(present);
}

void Generator::emitArrayPattern(ArrayLiteral *pattern, Store mode, Reg value) {
  Iterator iterator{newTemporary(), newTemporary()};
  code.at(pattern->position).emit<insn::IterOpen>(iterator.object, iterator.next, value);
  auto take = [&](Reg dst) {
    code.at(pattern->position).emit<insn::IterTake>(dst, iterator.object, iterator.next);
  };
  auto emitElements = [&] {
    for (Node *element : pattern->elements) {
      Temporaries temporaries(*this);
      if (auto *rest = element->tryAs<Spread>())
        assignTo(rest->operand, mode, [&](Reg dst) { emitRestElements(iterator, dst); });
      else if (element->is<Literal>())
        code.emit<insn::IterTake>(newTemporary(), iterator.object, iterator.next);
      else
        assignTo(element, mode, take);
    }
  };
  // An iterator that throws is done, so only the targets can make it need closing.
  auto cannotThrow = [&](Node *element) {
    return element->is<Literal>() || plainRegister(element, mode) != kNoReg ||
           (mode == Store::Initialize && element->is<Identifier>());
  };
  if (std::ranges::all_of(pattern->elements, cannotThrow)) {
    emitElements();
    return closeIterator(iterator, /*isQuiet=*/false);
  }
  Handler handler = code.newHandler(HandlerKind::IteratorClose);
  Label done = code.newLabel();
  guardIterator(iterator, handler, emitElements);
  closeIterator(iterator, /*isQuiet=*/false);
  code.jump(done);
  emitCloseHandler(iterator, handler);
  code.bind(done);
}

void Generator::emitRestElements(const Iterator &iterator, Reg dst) {
  Reg array = scratch(dst);
  code.emit<insn::NewArray>(array, RegRange{0, 0});
  appendRemaining(iterator, array);
  code.move(dst, array);
}

void Generator::appendRemaining(const Iterator &iterator, Reg array) {
  Reg element = newTemporary();
  Label done = code.newLabel();
  Label header = beginLoop(/*maySuspend=*/false);
  code.emit<insn::IterStep>(element, iterator.object, iterator.next, done);
  code.emit<insn::ArrayAppend>(array, RegRange{element, 1});
  endLoop(header);
  code.bind(done);
}

void Generator::emitObjectPattern(ObjectLiteral *pattern, Store mode, Reg value) {
  NodeList properties = pattern->properties;
  auto *rest = properties.empty() ? nullptr : properties.back()->tryAs<Spread>();
  RegRange excluded = newRange(rest ? properties.size() - 1 : 0);
  code.at(pattern->position).emit<insn::CheckCoercible>(value);

  Reg nextExcluded = excluded.first;
  for (Node *node : properties.first(properties.size() - (rest ? 1 : 0))) {
    Temporaries temporaries(*this);
    auto *property = node->as<Property>();
    Name *name = namedKey(property->key);
    Reg key = rest ? nextExcluded++ : newTemporary();
    if (rest || !name)
      emitKey(property->key, key);
    assignTo(property->value, mode, [&](Reg dst) {
      code.at(property->position);
      if (name)
        code.emit<insn::GetNamed>(dst, value, image.string(name), code.newCache());
      else
        code.emit<insn::GetKeyed>(dst, value, key, code.newCache());
    });
  }
  if (!rest)
    return;
  assignTo(rest->operand, mode, [&](Reg dst) {
    Reg object = scratch(dst);
    code.at(rest->position);
    emitEmptyObject(object);
    code.emit<insn::CopyProperties>(object, value, excluded);
    code.move(dst, object);
  });
}

} // namespace kiln::syntax

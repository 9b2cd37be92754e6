//===- Literals.cpp - Templates, arrays, objects and classes --------------===//

#include "frontend/generator/Generator.h"

namespace kiln::syntax {

void Generator::emitTemplate(Template *node, Reg dst) {
  if (node->parts.empty())
    return code.emit<insn::LoadString>(dst, image.string(compilation.names.empty));
  Reg joined = node->parts.size() > kMaxRangeLength ? scratch(dst) : dst;
  for (NodeList rest = node->parts; !rest.empty();) {
    Temporaries temporaries(*this);
    NodeList parts = rest.first(std::min(rest.size(), kMaxRangeLength));
    bool continues = rest.size() != node->parts.size();
    RegRange range =
        node->parts.size() == 1 ? RegRange{dst, 1} : newRange(parts.size() + (continues ? 1 : 0));
    Reg next = range.first;
    if (continues)
      code.move(next++, joined);
    for (Node *part : parts) {
      Temporaries partTemporaries(*this);
      if (stringValue(part)) {
        emitInto(part, next);
      } else {
        Reg value = emitValue(part, 0, next);
        code.at(part->position).emit<insn::ToString>(next, value);
      }
      ++next;
    }
    if (range.count > 1)
      code.at(node->position).emit<insn::Concat>(joined, range);
    rest = rest.subspan(parts.size());
  }
  code.move(dst, joined);
}

void Generator::emitTemplateObject(TemplateObject *node, Reg dst) {
  std::vector<uint32_t> strings;
  strings.reserve(node->strings.size());
  for (Name *text : node->strings)
    strings.push_back(image.string(text));
  code.at(node->position).emit<insn::GetTemplate>(dst, image.addList(strings), code.newCache());
}

static bool callsGenerator(Node *node) {
  auto *call = node->tryAs<Call>();
  auto *callee = call ? call->callee->tryAs<Identifier>() : nullptr;
  Function *function = callee && callee->variable ? callee->variable->function : nullptr;
  return function && function->isGenerator;
}

void Generator::emitArray(uint32_t position, NodeList elements, Reg dst) {
  Reg array = fitsRange(elements) ? dst : scratch(dst);
  auto takeRun = [&] {
    size_t count = 0;
    while (count < std::min(elements.size(), kMaxRangeLength) && !elements[count]->is<Spread>())
      ++count;
    RegRange range = emitRange(elements.first(count));
    elements = elements.subspan(count);
    code.at(position);
    return range;
  };
  {
    Temporaries temporaries(*this);
    code.emit<insn::NewArray>(array, takeRun());
  }
  while (!elements.empty()) {
    Temporaries temporaries(*this);
    if (auto *spread = elements[0]->tryAs<Spread>()) {
      Reg iterable = emitValue(spread->operand);
      code.at(spread->operand->position);
      if (callsGenerator(spread->operand)) {
        // In a loop, the generator can be inlined.
        Iterator iterator{newTemporary(), newTemporary()};
        code.emit<insn::IterOpen>(iterator.object, iterator.next, iterable);
        appendRemaining(iterator, array);
      } else {
        code.emit<insn::ArraySpread>(array, iterable);
      }
      elements = elements.subspan(1);
    } else {
      code.emit<insn::ArrayAppend>(array, takeRun());
    }
  }
  code.move(dst, array);
}

void Generator::emitEmptyObject(Reg dst) {
  code.emit<insn::NewObject>(dst, image.addList({}), RegRange{0, 0}, code.newCache());
}

static bool holdsValue(const Property *property) {
  return property->role == Property::Role::Value || property->role == Property::Role::Method ||
         property->role == Property::Role::Field;
}

void Generator::emitObject(ObjectLiteral *node, Reg dst) {
  std::vector<uint32_t> keys;
  std::vector<Node *> values;
  for (Node *item : node->properties.first(std::min(node->properties.size(), kMaxRangeLength))) {
    auto *property = item->tryAs<Property>();
    Name *name = property && !property->isComputed ? namedKey(property->key) : nullptr;
    if (!name || !holdsValue(property) || std::ranges::count(keys, image.string(name)) != 0)
      break;
    keys.push_back(image.string(name));
    values.push_back(property->value);
  }
  NodeList rest = node->properties.subspan(keys.size());
  Reg object = rest.empty() ? dst : scratch(dst);
  inScope(node->scope, [&] {
    {
      Temporaries temporaries(*this);
      RegRange range = emitRange(values);
      code.at(node->position)
          .emit<insn::NewObject>(object, image.addList(keys), range, code.newCache());
    }
    if (node->scope)
      storeVariable(node->scope->find(compilation.names.holder), object);
    for (Node *item : rest) {
      Temporaries temporaries(*this);
      if (auto *spread = item->tryAs<Spread>()) {
        Reg source = emitValue(spread->operand);
        code.at(item->position).emit<insn::CopyProperties>(object, source, RegRange{0, 0});
      } else if (item->as<Property>()->role == Property::Role::Prototype) {
        code.emit<insn::SetLiteralPrototype>(object, emitValue(item->as<Property>()->value));
      } else {
        defineProperty(item->as<Property>(), object, /*isEnumerable=*/true);
      }
    }
  });
  code.move(dst, object);
}

void Generator::emitKey(Node *key, Reg dst) {
  Name *name = stringValue(key);
  if (std::optional<uint32_t> index = name ? name->asArrayIndex() : std::nullopt;
      index && *index <= INT32_MAX)
    return code.emit<insn::LoadInt>(dst, *index);
  emitInto(key, dst);
  if (!givesPrimitive(key))
    code.at(key->position).emit<insn::ToPropertyKey>(dst, dst);
}

/// A function that has no name takes that of a computed key.
Reg Generator::emitPropertyValue(Property *property, Reg key) {
  Node *node = property->value;
  if (!node)
    return loadUndefined();
  Function *defined = definedFunction(node);
  bool isMethod =
      property->role != Property::Role::Value && property->role != Property::Role::Field;
  if (!property->isComputed || !defined || (defined->name && !isMethod))
    return emitValue(node);
  Reg value = newTemporary();
  if (node->is<Class>()) {
    emitClass(node->as<Class>(), value, key);
  } else {
    emitClosure(defined, value);
    code.emit<insn::SetFunctionName>(value, key);
  }
  return value;
}

void Generator::defineProperty(Property *property, Reg object, bool isEnumerable) {
  Temporaries temporaries(*this);
  auto *privateName = property->key->tryAs<PrivateName>();
  uint32_t name = kNone;
  if (privateName && privateName->key->storage == Storage::StaticPrivateName)
    name = privateName->key->slot;
  else if (isEnumerable && holdsValue(property) && !property->isComputed)
    name = image.string(namedKey(property->key));
  if (name != kNone) {
    Reg value = emitPropertyValue(property, kNoReg);
    return code.at(property->position)
        .emit<insn::DefineNamed>(object, name, value, code.newCache());
  }

  Reg key = newTemporary();
  if (privateName || property->variable)
    loadVariable(privateName ? privateName->key : property->variable, key);
  else
    emitKey(property->key, key);
  Reg value = emitPropertyValue(property, key);
  uint16_t flags = (isEnumerable ? define_flags::Enumerable : 0) |
                   (property->role == Property::Role::Getter ? define_flags::Getter : 0) |
                   (property->role == Property::Role::Setter ? define_flags::Setter : 0);
  code.at(property->position).emit<insn::DefineKeyed>(object, key, value, flags);
}

void Generator::emitPrivateNames(Class *node) {
  for (Variable *variable : node->scope->variables) {
    if (variable->kind != VariableKind::PrivateField)
      continue;
    // A brand is described by the name of its class, for error messages.
    Name *description = variable->name;
    if (!description->text.starts_with('#'))
      description = node->binding ? node->binding->name : compilation.names.intern("anonymous");
    if (variable->storage == Storage::StaticPrivateName)
      variable->slot = image.addPrivateName(description);
    else
      initializeWith(variable, [&](Reg dst) {
        code.emit<insn::NewPrivateName>(dst, image.string(description));
      });
  }
}

void Generator::emitClassMember(Property *member, Reg holder) {
  if (member->role == Property::Role::Field) {
    Temporaries temporaries(*this);
    Reg key = newTemporary();
    emitKey(member->key, key);
    storeVariable(member->variable, key);
  } else if (member->variable) {
    initializeWith(member->variable, [&](Reg dst) { emitInto(member->value, dst); });
  } else {
    defineProperty(member, holder, /*isEnumerable=*/false);
  }
}

/// `nameKey`, unless it is kNoReg, holds the computed key that names the class.
void Generator::emitClass(Class *node, Reg dst, Reg nameKey) {
  const NameTable &names = compilation.names;
  Reg constructor = scratch(dst);
  inScope(node->scope, [&] {
    emitPrivateNames(node);
    Reg prototype = newTemporary();
    if (node->heritage)
      emitInto(node->heritage, prototype);
    else
      code.emit<insn::LoadEmpty>(prototype);
    emitClosure(node->constructor, constructor);
    if (nameKey != kNoReg)
      code.emit<insn::SetFunctionName>(constructor, nameKey);
    code.at((node->heritage ? node->heritage : node)->position)
        .emit<insn::SetUpClass>(prototype, constructor, prototype);
    storeVariable(node->scope->find(names.holder), prototype);
    storeVariable(node->scope->find(names.staticHolder), constructor);

    for (Node *member : node->members)
      emitClassMember(member->as<Property>(),
                      member->as<Property>()->isStatic ? constructor : prototype);
    if (node->instanceInitializer)
      initializeWith(node->scope->find(names.fields),
                     [&](Reg value) { emitClosure(node->instanceInitializer, value); });
    if (node->binding)
      storeVariable(node->binding, constructor);
    if (node->staticInitializer) {
      Reg initializer = newTemporary();
      emitClosure(node->staticInitializer, initializer);
      code.emit<insn::CallMethod>(initializer, initializer, constructor, RegRange{0, 0});
    }
  });
  code.move(dst, constructor);
}

} // namespace kiln::syntax

//===- CommonJsExports.cpp - The names that a CommonJS file seems to export ===//

#include "frontend/parser/CommonJsExports.h"

#include "frontend/source/Unicode.h"

namespace kiln::syntax {
namespace {

/// `{ value: ... }`, or a getter that only returns a variable or a property of one.
bool isPlainDescriptor(Node *descriptor) {
  auto *literal = descriptor->tryAs<ObjectLiteral>();
  for (Node *node : literal ? literal->properties : NodeList()) {
    auto *property = node->tryAs<Property>();
    Name *key = property ? stringValue(property->key) : nullptr;
    if (key && key->text == "enumerable")
      continue;
    if (!key || key->text != "get")
      return key && key->text == "value";
    auto *getter = property->value->tryAs<Function>();
    auto *exit = getter && getter->body.size() == 1 ? getter->body[0]->tryAs<Return>() : nullptr;
    if (!exit || !exit->value)
      return false;
    auto *member = exit->value->tryAs<Member>();
    return (member ? member->object : exit->value)->is<Identifier>();
  }
  return false;
}

} // namespace

bool CommonJsExports::isModuleExports(Node *node) const {
  auto *member = node->tryAs<Member>();
  return member && stringValue(member->key) == exportsWord && isNamed(member->object, "module");
}

bool CommonJsExports::isExports(Node *node) const {
  return node->is<Identifier>() ? node->as<Identifier>()->name == exportsWord
                                : isModuleExports(node);
}

void CommonJsExports::addName(Name *name, uint32_t position) {
  if (!name)
    lastComputedStore = position;
  else if (seen.insert(name).second)
    program.exports.push_back({.position = position, .exportName = name});
}

bool CommonJsExports::passOn(Node *requireCall) {
  auto *call = requireCall->tryAs<Call>();
  if (!call || !isNamed(call->callee, "require") || call->arguments.size() != 1 ||
      !stringValue(call->arguments[0]))
    return false;
  program.requests.push_back({stringValue(call->arguments[0]), {}, call->position});
  return true;
}

bool CommonJsExports::valueStartsWithWord(const Property &property) const {
  const std::string &source = compilation.source;
  char first = source[source.find_first_not_of(" \t\r\n", source.find(':', property.position) + 1)];
  return unicode::isAsciiLetter(first) || first == '_' || first == '$';
}

/// Node reads as far as the first value that is more than a name.
void CommonJsExports::addLiteral(ObjectLiteral *literal) {
  for (Node *node : literal->properties) {
    if (auto *spread = node->tryAs<Spread>()) {
      if (!passOn(spread->operand) && !spread->operand->is<Identifier>())
        return;
      continue;
    }
    auto *property = node->as<Property>();
    if (property->isComputed)
      return;
    bool isName = property->value->is<Identifier>();
    if (isName || property->role == Property::Role::Method ||
        (property->role == Property::Role::Value && valueStartsWithWord(*property)))
      addName(stringValue(property->key), property->position);
    if (!isName && !(property->value->is<Literal>() && valueStartsWithWord(*property)))
      return;
  }
}

void CommonJsExports::note(Assign *assignment) {
  auto *target = assignment->target->tryAs<Member>();
  if (!target || assignment->op != TokenKind::Assign)
    return;
  if (isExports(target->object)) {
    addName(stringValue(target->key), target->position);
  } else if (isModuleExports(target)) {
    program.requests.clear();
    if (auto *literal = assignment->value->tryAs<ObjectLiteral>())
      addLiteral(literal);
    else
      passOn(assignment->value);
  }
}

void CommonJsExports::note(Call *call) {
  NodeList arguments = call->arguments;
  if (arguments.empty())
    return;
  std::string_view callee = lastNameOf(call->callee);
  if (callee == "__exportStar" || callee == "__export") {
    passOn(arguments[0]);
  } else if (callee == "defineProperty" && arguments.size() == 3 && isExports(arguments[0])) {
    if (!stringValue(arguments[1]) || isPlainDescriptor(arguments[2]))
      addName(stringValue(arguments[1]), call->position);
  } else if (callee == "forEach" && lastComputedStore > call->position &&
             call->callee->is<Member>()) {
    auto *keys = call->callee->as<Member>()->object->tryAs<Call>();
    if (keys && lastNameOf(keys->callee) == "keys" && keys->arguments.size() == 1 &&
        keys->arguments[0]->is<Identifier>())
      copiedVariables.insert(keys->arguments[0]->as<Identifier>()->name);
  }
}

void CommonJsExports::finish() {
  for (Node *statement : copiedVariables.empty() ? NodeList() : program.topLevel->body) {
    auto *declaration = statement->tryAs<Declaration>();
    for (Node *node : declaration ? declaration->declarators : NodeList()) {
      auto *declarator = node->as<Declarator>();
      auto *variable = declarator->target->tryAs<Identifier>();
      if (!variable || !declarator->value || !copiedVariables.contains(variable->name) ||
          passOn(declarator->value))
        continue;
      // Babel may wrap the call in a helper.
      if (auto *helper = declarator->value->tryAs<Call>(); helper && !helper->arguments.empty())
        passOn(helper->arguments[0]);
    }
  }
  for (uint32_t request = 0; request < program.requests.size(); ++request)
    program.exports.push_back({.position = program.requests[request].position, .request = request});
}

} // namespace kiln::syntax

//===- Tree.cpp - A unit's syntax, with links to parents and uses ---------===//

#include "analysis/lint/program/Tree.h"

#include "frontend/ast/Children.h"

#include <ranges>

namespace kiln::lint {

using namespace syntax;

const Tree &Tree::child(const Node *wanted) const {
  const Tree *next = this + 1;
  while (next->node != wanted)
    next += next->size;
  return *next;
}

std::vector<const Tree *> Tree::children() const {
  std::vector<const Tree *> list;
  for (const Tree *next = this + 1; contains(*next); next += next->size)
    list.push_back(next);
  return list;
}

const Tree *Tree::loop() const {
  for (const Tree *inner = this; inner != function && inner->parent; inner = inner->parent) {
    const Tree &outer = *inner->parent;
    if ((outer.is<Loop>() && outer.as<Loop>()->start != inner->node) ||
        (outer.is<ForEach>() && outer.as<ForEach>()->subject != inner->node))
      return &outer;
  }
  return nullptr;
}

bool Tree::isConditionalIn(const Tree &ancestor) const {
  for (const Tree *inner = this; inner != &ancestor && inner->parent; inner = inner->parent) {
    const Tree &outer = *inner->parent;
    bool branches = outer.is<If>() || outer.is<Conditional>() || outer.is<Logical>() ||
                    outer.is<Switch>() || outer.is<Try>();
    if (branches && inner != &outer + 1)
      return true;
  }
  return false;
}

bool Tree::isTarget() const {
  if (!parent)
    return false;
  switch (parent->node->kind) {
  case NodeKind::Assign:
  case NodeKind::Declarator:
  case NodeKind::Update:
  case NodeKind::ForEach:
    return this == parent + 1;
  case NodeKind::Property:
    return parent->as<Property>()->value == node && parent->isTarget();
  case NodeKind::ArrayLiteral:
  case NodeKind::ObjectLiteral:
  case NodeKind::Spread:
    return parent->isTarget();
  case NodeKind::Function:
    return std::ranges::count(parent->as<syntax::Function>()->parameters, node) != 0;
  default:
    return false;
  }
}

std::string_view Tree::memberName() const {
  if (!is<Member>())
    return "";
  Node *key = as<Member>()->key;
  return key->is<PrivateName>() ? key->as<PrivateName>()->name->text : lastNameOf(node);
}

std::string Tree::spelling() const {
  constexpr size_t kMaxLength = 60;
  std::string text;
  const Tree *link = this;
  for (; link->is<Member>() && text.size() < kMaxLength; ++link)
    text.insert(0, link->memberName().empty() ? "[...]" : "." + std::string(link->memberName()));
  return link->is<Identifier>() ? std::string(link->as<Identifier>()->name->text) + text : "";
}

UnitTree::UnitTree(uint32_t index, Image image) : index(index), syntax(image) {
  if (syntax.compilation.failure)
    return;
  // Chains of operators can be too long for recursion.
  std::vector<std::pair<Node *, uint32_t>> pending{{syntax.program.topLevel, kNone}};
  std::vector<uint32_t> parents;
  std::vector<Node *> children;
  while (!pending.empty()) {
    auto [node, parent] = pending.back();
    pending.pop_back();
    children.clear();
    appendChildren(node, children);
    for (Node *child : std::views::reverse(children))
      pending.emplace_back(child, nodes.size());
    nodes.push_back({node, nullptr, nullptr, this});
    parents.push_back(parent);
  }
  for (size_t i = nodes.size(); i-- > 1;)
    nodes[parents[i]].size += nodes[i].size;

  std::ranges::stable_sort(syntax.results, {}, &NodeResult::node);
  for (size_t i = 0; i < nodes.size(); ++i) {
    Tree &tree = nodes[i];
    tree.parent = i == 0 ? nullptr : &nodes[parents[i]];
    tree.function = i == 0                                ? &tree
                    : tree.parent->is<syntax::Function>() ? tree.parent
                                                          : tree.parent->function;
    if (auto found = std::ranges::equal_range(syntax.results, tree.node, {}, &NodeResult::node))
      tree.result = &found.back();
    // The resolver has no need to bind these.
    if (auto *name = tree.as<Identifier>();
        name && !name->variable && tree.parent->is<syntax::Function>())
      name->variable = tree.parent->as<syntax::Function>()->scope->find(name->name);
    if (tree.variable())
      mentions[tree.variable()].push_back(&tree);
    else if (!tree.is<Literal>())
      byPosition.push_back(&tree);
  }
  std::ranges::stable_sort(byPosition, {}, [](const Tree *tree) { return tree->node->position; });
}

std::span<const Tree *const> UnitTree::mentionsOf(const Variable *variable) const {
  auto found = mentions.find(variable);
  return found == mentions.end() ? std::span<const Tree *const>() : found->second;
}

const Tree *UnitTree::at(uint32_t position, NodeKind kind) const {
  for (const Tree *tree : std::ranges::equal_range(
           byPosition, position, {}, [](const Tree *each) { return each->node->position; }))
    if (tree->node->kind == kind)
      return tree;
  return nullptr;
}

const Tree *definitionOf(const Tree &identifier) {
  const Variable *variable = identifier.variable();
  if (!variable || variable->kind == VariableKind::Parameter)
    return nullptr;
  const Tree *declarator = identifier.unit->at(variable->position, NodeKind::Declarator);
  if (!declarator || !declarator->as<Declarator>()->value || declarator[1].variable() != variable)
    return nullptr;
  // The frontend also counts a `var` in a loop as reassigned.
  if (variable->isReassigned)
    for (const Tree *mention : identifier.unit->mentionsOf(variable))
      if (mention->parent != declarator && mention->isTarget())
        return nullptr;
  return declarator + 2;
}

const Tree &ownerOf(const Tree &identifier) {
  const Tree *owner = identifier.function;
  while (owner->node != identifier.variable()->scope->function && owner->parent)
    owner = owner->function;
  return *owner;
}

uint32_t parameterIndexOf(const Tree &identifier) {
  const Variable *variable = identifier.variable();
  if (!variable || variable->isReassigned)
    return kNone;
  NodeList parameters = ownerOf(identifier).as<syntax::Function>()->parameters;
  for (uint32_t i = 0; i < parameters.size(); ++i) {
    Node *name = parameters[i]->is<Assign>() ? parameters[i]->as<Assign>()->target : parameters[i];
    if (name->is<Identifier>() && name->position == variable->position)
      return i;
  }
  return kNone;
}

const Tree &resolved(const Tree &expression) {
  constexpr int kMaxSteps = 8;
  const Tree *value = &expression;
  for (int i = 0; i < kMaxSteps; ++i)
    if (const Tree *definition = definitionOf(*value))
      value = definition;
  return *value;
}

std::optional<double> constantOf(const Tree &expression) {
  const auto *literal = resolved(expression).as<Literal>();
  if (literal && literal->type == Literal::Type::Number)
    return literal->number;
  return std::nullopt;
}

} // namespace kiln::lint

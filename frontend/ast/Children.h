//===- Children.h - The nodes directly below a node -----------------------===//
#pragma once

#include "frontend/ast/Ast.h"

namespace kiln::syntax {

/// In source order. A class field's value is below the class's initializer function.
inline void appendChildren(Node *node, std::vector<Node *> &children) {
  auto add = [&](auto... parts) {
    auto addOne = [&]<typename Part>(Part part) {
      if constexpr (std::is_same_v<Part, NodeList>)
        children.insert(children.end(), part.begin(), part.end());
      else if (part)
        children.push_back(part);
    };
    (addOne(parts), ...);
  };
#define KILN_CHILDREN(Kind, ...)                                                                   \
  case NodeKind::Kind: {                                                                           \
    const Kind &it = *node->as<Kind>();                                                            \
    return add(__VA_ARGS__);                                                                       \
  }
  switch (node->kind) {
    KILN_CHILDREN(Template, it.parts)
    KILN_CHILDREN(ArrayLiteral, it.elements)
    KILN_CHILDREN(ObjectLiteral, it.properties)
    KILN_CHILDREN(Property, it.key, it.value)
    KILN_CHILDREN(Spread, it.operand)
    KILN_CHILDREN(Function, it.parameters, it.body)
    KILN_CHILDREN(Unary, it.operand)
    KILN_CHILDREN(Update, it.target)
    KILN_CHILDREN(Binary, it.left, it.right)
    KILN_CHILDREN(Logical, it.operands)
    KILN_CHILDREN(Conditional, it.test, it.consequent, it.alternate)
    KILN_CHILDREN(Assign, it.target, it.value)
    KILN_CHILDREN(Sequence, it.operands)
    KILN_CHILDREN(Member, it.object, it.key)
    KILN_CHILDREN(Call, it.callee, it.arguments)
    KILN_CHILDREN(SuperCall, it.arguments)
    KILN_CHILDREN(New, it.callee, it.arguments)
    KILN_CHILDREN(OptionalChain, it.chain)
    KILN_CHILDREN(Yield, it.operand)
    KILN_CHILDREN(Await, it.operand)
    KILN_CHILDREN(ImportCall, it.specifier, it.options)
    KILN_CHILDREN(ExpressionStatement, it.expression)
    KILN_CHILDREN(Declaration, it.declarators)
    KILN_CHILDREN(Declarator, it.target, it.value)
    KILN_CHILDREN(FunctionDeclaration, it.function)
    KILN_CHILDREN(Block, it.body)
    KILN_CHILDREN(If, it.test, it.consequent, it.alternate)
    KILN_CHILDREN(Loop, it.start, it.test, it.update, it.body)
    KILN_CHILDREN(ForEach, it.head, it.subject, it.body)
    KILN_CHILDREN(Switch, it.subject, it.cases)
    KILN_CHILDREN(Case, it.test, it.body)
    KILN_CHILDREN(Labeled, it.body)
    KILN_CHILDREN(Return, it.value)
    KILN_CHILDREN(Throw, it.value)
    KILN_CHILDREN(Try, it.body, it.catchTarget, it.catchBody, it.finalizer)
    KILN_CHILDREN(With, it.object, it.body)
  case NodeKind::Class: {
    const Class &it = *node->as<Class>();
    add(it.heritage, it.constructor, it.instanceInitializer, it.staticInitializer);
    for (Node *member : it.members) {
      auto *property = member->as<Property>();
      add(property->role == Property::Role::Field ? property->key : member);
    }
    return;
  }
  default:
    return;
  }
#undef KILN_CHILDREN
}

} // namespace kiln::syntax

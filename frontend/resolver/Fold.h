//===- Fold.h - Operators on literals -------------------------------------===//
#pragma once

#include "frontend/ast/Ast.h"
#include "frontend/lexer/Compilation.h"

namespace kiln::syntax {

/// ToBoolean.
bool isTruthy(const Literal &literal);
inline bool isNullish(const Literal &literal) {
  return literal.type == Literal::Type::Undefined || literal.type == Literal::Type::Null;
}
/// The value of a number literal that is an int32, and not -0.
std::optional<int32_t> int32Value(const Literal &literal);

/// Each gives a literal, or `node` if its value is not known.
Node *fold(Compilation &compilation, Unary *node);
Node *fold(Compilation &compilation, Binary *node);

} // namespace kiln::syntax

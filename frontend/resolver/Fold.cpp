//===- Fold.cpp - Operators on literals -----------------------------------===//

#include "frontend/resolver/Fold.h"

#include "frontend/bytecode/ToInt32.h"
#include "frontend/source/Unicode.h"

#include <cmath>

namespace kiln::syntax {
namespace {

using Type = Literal::Type;

/// Beyond this, folding a long chain of strings would take quadratic time.
constexpr size_t kMaxFoldedLength = 512;

uint32_t toUint32(double value) { return static_cast<uint32_t>(doubleToInt32(value)); }

/// Only where the result is an exact integer, since libraries round other powers differently.
std::optional<double> exactPower(double base, double exponent) {
  constexpr double kMaxExponent = 64;
  constexpr double kMaxExact = 0x1p53;
  if (base != std::trunc(base) || exponent != std::trunc(exponent) || exponent < 0 ||
      exponent > kMaxExponent)
    return std::nullopt;
  double result = 1;
  for (int i = 0; i < static_cast<int>(exponent); ++i)
    result *= base;
  return base == 2 || std::abs(result) < kMaxExact ? std::optional(result) : std::nullopt;
}

std::optional<double> arithmetic(TokenKind op, double left, double right) {
  switch (op) {
  case TokenKind::Plus:
    return left + right;
  case TokenKind::Minus:
    return left - right;
  case TokenKind::Star:
    return left * right;
  case TokenKind::Slash:
    return left / right;
  case TokenKind::Percent:
    return std::fmod(left, right);
  case TokenKind::Power:
    return exactPower(left, right);
  case TokenKind::BitAnd:
    return doubleToInt32(left) & doubleToInt32(right);
  case TokenKind::BitOr:
    return doubleToInt32(left) | doubleToInt32(right);
  case TokenKind::BitXor:
    return doubleToInt32(left) ^ doubleToInt32(right);
  case TokenKind::Shl:
    return static_cast<int32_t>(toUint32(left) << (toUint32(right) & 31));
  case TokenKind::Sar:
    return doubleToInt32(left) >> (toUint32(right) & 31);
  case TokenKind::Shr:
    return toUint32(left) >> (toUint32(right) & 31);
  default:
    return std::nullopt;
  }
}

std::optional<bool> comparison(TokenKind op, const Literal &left, const Literal &right) {
  bool isEqual = left.type == right.type && left.number == right.number && left.text == right.text;
  if (op == TokenKind::StrictEqual || (op == TokenKind::Equal && left.type == right.type))
    return isEqual;
  if (op == TokenKind::StrictNotEqual || (op == TokenKind::NotEqual && left.type == right.type))
    return !isEqual;
  if (left.type != Type::Number || right.type != Type::Number)
    return std::nullopt;
  switch (op) {
  case TokenKind::Less:
    return left.number < right.number;
  case TokenKind::LessEqual:
    return left.number <= right.number;
  case TokenKind::Greater:
    return left.number > right.number;
  case TokenKind::GreaterEqual:
    return left.number >= right.number;
  default:
    return std::nullopt;
  }
}

Literal *makeLiteral(Compilation &compilation, Node *replaced, Type type, double number,
                     Name *text = nullptr) {
  // Arithmetic on x86 makes a NaN with the sign bit set, which is not a valid boxed value.
  return makeNode<Literal>(compilation.arena, replaced->position, type,
                           std::isnan(number) ? double{NAN} : number, text);
}

} // namespace

bool isTruthy(const Literal &literal) {
  if (literal.type == Type::String)
    return !literal.text->text.empty();
  if (literal.type == Type::BigInt) {
    std::string_view digits = literal.text->text;
    return digits.find_first_not_of('0', digits.starts_with('0') ? 2 : 0) != std::string_view::npos;
  }
  return literal.number != 0 && !std::isnan(literal.number);
}

std::optional<int32_t> int32Value(const Literal &literal) {
  if (literal.type != Type::Number || !(literal.number >= INT32_MIN && literal.number <= INT32_MAX))
    return std::nullopt;
  auto value = static_cast<int32_t>(literal.number);
  if (value != literal.number || (value == 0 && std::signbit(literal.number)))
    return std::nullopt;
  return value;
}

Node *fold(Compilation &compilation, Unary *node) {
  auto *operand = node->operand->tryAs<Literal>();
  if (!operand)
    return node;
  if (node->op == TokenKind::Void)
    return makeLiteral(compilation, node, Type::Undefined, 0);
  if (node->op == TokenKind::Not)
    return makeLiteral(compilation, node, Type::Boolean, isTruthy(*operand) ? 0 : 1);
  if (operand->type != Type::Number)
    return node;
  switch (node->op) {
  case TokenKind::Plus:
    return operand;
  case TokenKind::Minus:
    return makeLiteral(compilation, node, Type::Number, -operand->number);
  case TokenKind::BitNot:
    return makeLiteral(compilation, node, Type::Number, ~doubleToInt32(operand->number));
  default:
    return node;
  }
}

Node *fold(Compilation &compilation, Binary *node) {
  auto *left = node->left->tryAs<Literal>();
  auto *right = node->right->tryAs<Literal>();
  if (!left || !right || left->type == Type::BigInt || right->type == Type::BigInt)
    return node;
  if (std::optional<bool> result = comparison(node->op, *left, *right))
    return makeLiteral(compilation, node, Type::Boolean, *result ? 1 : 0);
  if (left->type == Type::Number && right->type == Type::Number)
    if (std::optional<double> result = arithmetic(node->op, left->number, right->number))
      return makeLiteral(compilation, node, Type::Number, *result);
  if (node->op == TokenKind::Plus && left->text && right->text &&
      left->text->text.size() + right->text->text.size() <= kMaxFoldedLength)
    return makeLiteral(compilation, node, Type::String, 0,
                       compilation.names.join(left->text->text, right->text->text));
  return node;
}

} // namespace kiln::syntax

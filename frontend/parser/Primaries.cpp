//===- Primaries.cpp - Literals, templates and parenthesized lists --------===//

#include "frontend/parser/Parser.h"

#include "frontend/regexp/Pattern.h"
#include "frontend/source/Unicode.h"

#include <utility>

namespace kiln::syntax {

Node *Parser::parsePrimary() {
  uint32_t position = token().start;
  switch (token().kind) {
  case TokenKind::Identifier:
    return atWord(names.async) ? parseAsyncPrefixed() : parseIdentifier();
  case TokenKind::This:
    advance();
    return make<Implicit>(position, ImplicitKind::This);
  case TokenKind::Null:
  case TokenKind::True:
  case TokenKind::False:
  case TokenKind::Number:
  case TokenKind::BigInt:
  case TokenKind::String:
    return parseLiteral();
  case TokenKind::TemplatePart:
  case TokenKind::TemplateTail:
    return parseTemplate(nullptr);
  case TokenKind::Slash:
  case TokenKind::CompoundAssign:
    return token().assignedOperator == TokenKind::Slash ? parseRegExp() : unexpected();
  case TokenKind::LeftParen:
    return parseParenthesized();
  case TokenKind::LeftBracket:
    return parseArrayLiteral();
  case TokenKind::LeftBrace:
    return parseObjectLiteral();
  case TokenKind::Function:
    return parseFunctionExpression();
  case TokenKind::Class:
    return parseClass(/*requiresName=*/false);
  case TokenKind::New:
    return parseNew();
  case TokenKind::Super:
    return parseSuper();
  case TokenKind::Import:
    return parseImportExpression();
  default:
    return unexpected();
  }
}

Literal *Parser::parseLiteral() {
  auto *literal = make<Literal>(token().start, Literal::Type::Null);
  if (at(TokenKind::Number)) {
    literal->type = Literal::Type::Number;
    literal->number = token().number;
  } else if (at(TokenKind::String) || at(TokenKind::BigInt)) {
    literal->type = at(TokenKind::String) ? Literal::Type::String : Literal::Type::BigInt;
    literal->text = token().name;
  } else if (!at(TokenKind::Null)) {
    literal->type = Literal::Type::Boolean;
    literal->number = at(TokenKind::True) ? 1 : 0;
  }
  if (token().objection && isStrict())
    fail(token().start, token().objection);
  advance();
  return literal;
}

Node *Parser::parseRegExp() {
  uint32_t position = token().start;
  auto [pattern, flags] = lexer.rescanRegExp();
  std::optional<regexp::Flags> parsedFlags = regexp::parseFlags(unicode::toUtf16(flags->text));
  if (!parsedFlags)
    return fail(position, "Invalid regular expression flags");
  std::u16string source = unicode::toUtf16(pattern->text);
  if (const char *error = regexp::parsePattern(source, *parsedFlags, compilation.stackLimit).error)
    return fail(position, "{}", regexp::describeError(source, *parsedFlags, error));
  advance();
  return make<RegExpLiteral>(position, pattern, flags);
}

/// `tag` may be null.
Node *Parser::parseTemplate(Node *tag) {
  uint32_t position = token().start;
  ListBuilder parts(*this);
  std::vector<Name *> strings;
  auto *object = tag ? make<TemplateObject>(position, std::span<Name *>()) : nullptr;
  if (tag)
    parts.add(object);
  while (token().isTemplate()) {
    if (tag)
      strings.insert(strings.end(),
                     {token().objection ? nullptr : token().name, lexer.rawTemplateText()});
    else if (token().objection)
      fail(token().start, token().objection);
    else if (token().name != names.empty)
      parts.add(makeString(token().start, token().name));
    if (eat(TokenKind::TemplateTail))
      break;
    advance();
    parts.add(parseExpression());
    if (at(TokenKind::RightBrace))
      lexer.rescanTemplate();
    else
      fail(previousStart, "Missing } in template expression");
  }
  if (!tag)
    return make<Template>(position, parts.finish());
  object->strings = arena.copy(std::span(strings));
  return make<Call>(position, tag, parts.finish());
}

/// An async function, the head of an async arrow, a call of `async`, or that name alone.
Node *Parser::parseAsyncPrefixed() {
  Token next = lexer.peek();
  if (next.kind == TokenKind::Function && !next.followsNewline)
    return parseFunctionExpression();
  Identifier *word = parseIdentifier();
  if (token().followsNewline)
    return word;
  if (at(TokenKind::Identifier) && lexer.peek().kind == TokenKind::Arrow)
    return make<ArrowHead>(word->position, listOf(parseIdentifier()), true);
  if (!at(TokenKind::LeftParen) || previousStart == newCalleePosition)
    return word;

  CoverError outer = std::exchange(coverError, {});
  bool hasTrailingComma = false;
  NodeList items = parseCoverList(TokenKind::RightParen, hasTrailingComma);
  Node *node = nullptr;
  if (at(TokenKind::Arrow)) {
    checkPatternList(items, hasTrailingComma, /*isBinding=*/true, /*isObject=*/false);
    node = make<ArrowHead>(word->position, items, true);
  } else {
    reportCoverError();
    node = make<Call>(word->position, word, items);
  }
  coverError = outer;
  return node;
}

/// From an opening token to `closer`: expressions that may yet turn out to be patterns.
NodeList Parser::parseCoverList(TokenKind closer, bool &hasTrailingComma) {
  advance();
  ListBuilder items(*this);
  while (before(closer)) {
    uint32_t position = token().start;
    if (at(TokenKind::Comma) && closer == TokenKind::RightBracket)
      items.add(make<Literal>(position, Literal::Type::Hole));
    else if (eat(TokenKind::Ellipsis))
      items.add(make<Spread>(position, parseAssignmentOrPattern()));
    else
      items.add(parseAssignmentOrPattern());
    if (!(hasTrailingComma = eat(TokenKind::Comma)))
      break;
  }
  expect(closer);
  return items.finish();
}

Node *Parser::parseParenthesized() {
  uint32_t start = token().start;
  CoverError outer = std::exchange(coverError, {});
  bool hasTrailingComma = false;
  NodeList items = parseCoverList(TokenKind::RightParen, hasTrailingComma);
  if (at(TokenKind::Arrow)) {
    checkPatternList(items, hasTrailingComma, /*isBinding=*/true, /*isObject=*/false);
    coverError = outer;
    return make<ArrowHead>(start, items, false);
  }
  reportCoverError();
  coverError = outer;
  if (items.empty() || hasTrailingComma)
    return fail(previousStart, "Unexpected token ')'");
  for (Node *item : items)
    if (item->is<Spread>())
      return fail(item->position, "Unexpected token '...'");
  Node *node = items.size() == 1 ? items[0] : make<Sequence>(items[0]->position, items);
  node->isParenthesized = true;
  return node;
}

Node *Parser::parseArrayLiteral() {
  auto *array = make<ArrayLiteral>(token().start, NodeList());
  array->elements = parseCoverList(TokenKind::RightBracket, array->hasTrailingComma);
  return array;
}

Node *Parser::parseObjectLiteral() {
  auto *object = make<ObjectLiteral>(token().start, NodeList());
  advance();
  ListBuilder properties(*this);
  bool hasPrototype = false;
  while (before(TokenKind::RightBrace)) {
    uint32_t position = token().start;
    properties.add(eat(TokenKind::Ellipsis) ? make<Spread>(position, parseAssignmentOrPattern())
                                            : parseObjectProperty(object, hasPrototype));
    if (!(object->hasTrailingComma = eat(TokenKind::Comma)))
      break;
  }
  expect(TokenKind::RightBrace);
  object->properties = properties.finish();
  return object;
}

Node *Parser::parseObjectProperty(ObjectLiteral *object, bool &hasPrototype) {
  uint32_t start = token().start;
  bool mayBeShorthand = at(TokenKind::Identifier);
  auto *property = make<Property>(start);
  PrefixFlags flags = parsePropertyHead(property, /*inClass=*/false);
  Name *key = property->isComputed ? nullptr : stringValue(property->key);

  if (property->role != Property::Role::Value) {
    Function *method = parseMethod(start, property, flags, FunctionKind::Method);
    method->holderName = names.holder;
    if (method->mentionsSuper && !object->scope) {
      object->scope = arena.make<Scope>(arena, ScopeKind::Block);
      object->scope->declare(arena, names.holder, VariableKind::Hidden, start);
    }
  } else if (eat(TokenKind::Colon)) {
    property->value = parseAssignmentOrPattern();
    if (key == names.proto) {
      property->role = Property::Role::Prototype;
      if (std::exchange(hasPrototype, true) && !coverError.message)
        coverError = {start, "Duplicate __proto__ fields are not allowed in object literals"};
    } else {
      nameIfAnonymous(property->value, key);
    }
  } else if (mayBeShorthand && key) {
    checkIdentifier(key, start);
    if (at(TokenKind::Assign) && !coverError.message)
      coverError = {token().start, "Invalid shorthand property initializer"};
    property->value = withDefault(make<Identifier>(start, key));
  } else {
    property->value = unexpected();
  }
  return property;
}

/// Reads the modifiers and the key. Sets the role if it is a method or an accessor.
Parser::PrefixFlags Parser::parsePropertyHead(Property *property, bool inClass) {
  PrefixFlags flags;
  if (atWord(names.async) || atWord(names.get) || atWord(names.set)) {
    Token next = lexer.peek();
    bool keyFollows = next.isIdentifierName() || next.kind == TokenKind::LeftBracket ||
                      (next.kind >= TokenKind::PrivateName && next.kind <= TokenKind::String);
    if (atWord(names.async))
      flags.isAsync = !next.followsNewline && (keyFollows || next.kind == TokenKind::Star);
    else if (keyFollows)
      property->role = atWord(names.get) ? Property::Role::Getter : Property::Role::Setter;
    if (flags.isAsync || property->role != Property::Role::Value)
      advance();
  }
  flags.isGenerator = eat(TokenKind::Star);
  parsePropertyKey(property, inClass);
  if (property->role == Property::Role::Value &&
      (flags.isAsync || flags.isGenerator || at(TokenKind::LeftParen)))
    property->role = Property::Role::Method;
  return flags;
}

void Parser::parsePropertyKey(Property *property, bool inClass) {
  uint32_t position = property->position = token().start;
  if (token().isIdentifierName()) {
    property->key = makeString(position, token().name);
    advance();
  } else if (at(TokenKind::String)) {
    property->key = parseLiteral();
  } else if (at(TokenKind::Number)) {
    property->key = makeString(position, names.ofNumber(parseLiteral()->number));
  } else if (at(TokenKind::BigInt)) {
    property->key = makeString(position, names.ofBigInt(parseLiteral()->text->text));
  } else if (at(TokenKind::PrivateName) && inClass) {
    property->key = make<PrivateName>(position, token().name);
    advance();
  } else if (eat(TokenKind::LeftBracket)) {
    property->isComputed = true;
    property->key = parseAssignment();
    expect(TokenKind::RightBracket);
  } else {
    property->isComputed = true;
    property->key = unexpected();
  }
}

} // namespace kiln::syntax

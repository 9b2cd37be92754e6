//===- Parser.cpp - The top level, and the parser's errors ----------------===//

#include "frontend/parser/Parser.h"

namespace kiln::syntax {

Parser::Parser(Compilation &compilation, Program &program)
    : compilation(compilation), arena(compilation.arena), names(compilation.names),
      program(program), lexer(compilation) {}

Parser::FunctionState::FunctionState(Parser &parser, Function *function, uint8_t granted)
    : parser(parser), outer(parser.state), function(function), scope(function->bodyScope),
      granted(granted), allowsAwait(function->isAsync),
      reservesAwait(function->isAsync || parser.isModule()) {
  parser.state = this;
}

Parser::FunctionState::~FunctionState() {
  parser.finishDeclarations();
  function->isStrict = parser.isStrict();
  if (outer && function->functionKind == FunctionKind::Arrow) {
    outer->function->mentionsArguments |= function->mentionsArguments;
    outer->function->mentionsSuper |= function->mentionsSuper;
  }
  parser.state = outer;
}

void Parser::parseProgram(uint8_t granted) {
  Function *function = program.topLevel = makeFunction(0, FunctionKind::TopLevel, {});
  function->end = compilation.source.size();
  FunctionState topLevel(*this, function, granted);
  topLevel.allowsAwait = isModule();
  topLevel.allowsReturn = compilation.kind == SourceKind::CommonJs;

  ListBuilder list(*this);
  if (isModule()) {
    while (!at(TokenKind::End))
      list.add(parseModuleItem());
    function->body = list.finish();
    function->isAsync = topLevel.lastSuspension != 0;
    finishExports();
    return;
  }
  if (compilation.kind == SourceKind::CommonJs) {
    for (const char *name : {"exports", "require", "module", "__filename", "__dirname"})
      list.add(make<Identifier>(0, names.intern(name)));
    function->parameters = list.finish();
    declareParameters();
    commonJsExports.emplace(compilation, program);
  }
  function->body = parseDirectivesAndStatements(TokenKind::End);
  if (commonJsExports && !compilation.failure)
    commonJsExports->finish();
}

void Parser::parseLoneFunction(uint32_t parametersEnd) {
  Function *top = program.topLevel = makeFunction(0, FunctionKind::TopLevel, {});
  top->end = compilation.source.size();
  FunctionState topLevel(*this, top, permissions::Sloppy | permissions::Arguments);
  requiredParametersEnd = parametersEnd;
  expect(TokenKind::LeftParen);
  Node *function = parseFunctionExpression();
  function->as<Function>()->ownName = nullptr;
  if (token().end != top->end)
    unexpected();
  top->body = listOf(make<ExpressionStatement>(0, function));
}

void Parser::expectWord(Name *word) {
  if (!eatWord(word))
    unexpected();
}

void Parser::expectSemicolon() {
  if (!eat(TokenKind::Semicolon) && before(TokenKind::RightBrace) && !token().followsNewline)
    unexpected();
}

bool Parser::hasStackRoom() {
  if (compilation.hasStackRoom(token().start))
    return true;
  lexer.abandon();
  return false;
}

Node *Parser::fail(uint32_t position, std::string_view message, std::string_view detail) {
  compilation.fail(position, message, detail);
  lexer.abandon();
  return make<Literal>(position, Literal::Type::Undefined);
}

Node *Parser::unexpected() {
  const Token &found = token();
  std::string_view text =
      std::string_view(compilation.source).substr(found.start, found.end - found.start);
  switch (found.kind) {
  case TokenKind::End:
    return fail(found.start, "Unexpected end of input");
  case TokenKind::Identifier:
  case TokenKind::PrivateName:
    if (found.name->isReservedInStrictCode && isStrict())
      return fail(found.start, "Unexpected strict mode reserved word");
    if (previousIsIdentifier && compilation.source.compare(previousStart, 6, "await ") == 0)
      return fail(previousStart,
                  "await is only valid in async functions and the top level bodies of modules");
    return fail(found.start, "Unexpected identifier '{}'", text);
  case TokenKind::EscapedKeyword:
    return fail(found.start, "Keyword must not contain escaped characters");
  case TokenKind::Enum:
    return fail(found.start, "Unexpected reserved word");
  case TokenKind::Number:
  case TokenKind::BigInt:
    return fail(found.start, "Unexpected number");
  case TokenKind::String:
    return fail(found.start, "Unexpected string");
  case TokenKind::TemplatePart:
  case TokenKind::TemplateTail:
    return fail(found.start, "Unexpected template string");
  default:
    return fail(found.start, "Unexpected token '{}'", text);
  }
}

} // namespace kiln::syntax

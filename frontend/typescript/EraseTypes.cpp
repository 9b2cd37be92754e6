//===- EraseTypes.cpp - From TypeScript to JavaScript ---------------------===//

#include "frontend/typescript/EraseTypes.h"

#include "frontend/source/Encoding.h"
#include "frontend/source/Unicode.h"
#include "frontend/typescript/TypeEraser.h"

namespace kiln::syntax {

std::string TypeEraser::run() {
  while (!at(End))
    statement();
  return edited();
}

std::string TypeEraser::edited() const {
  const std::string &source = compilation.source;
  std::string replacements(source.size(), '\0');
  for (const Edit &edit : edits) {
    if (edit.end <= edit.start)
      continue;
    std::fill(&replacements[edit.start], &replacements[edit.end], ' ');
    replacements[edit.start] = edit.first;
  }
  std::string text;
  text.reserve(source.size());
  for (size_t i = 0; i < source.size();) {
    size_t start = i;
    char32_t c = unicode::decode(source, i);
    // Columns count UTF-16 code units.
    if (replacements[start] == '\0' || unicode::isLineTerminator(c) || c == '\t')
      text.append(source, start, i - start);
    else
      text.append(1, replacements[start]).append(c > 0xFFFF ? 1 : 0, ' ');
  }
  return text;
}

bool TypeEraser::atOperator(std::string_view prefix) const {
  return !at(End) && std::string_view(compilation.source).substr(token().start).starts_with(prefix);
}

void TypeEraser::expect(TokenKind kind) {
  if (!eat(kind))
    unexpected();
}

void TypeEraser::expectCharacter(char character) {
  if (!atOperator({&character, 1}))
    return unexpected();
  Token first = token();
  first.end = first.start + 1;
  lexer.rewind(first);
  advance();
}

Token TypeEraser::nextOnLine() {
  Token next = lexer.peek();
  return next.followsNewline ? Token() : next;
}

void TypeEraser::unexpected() {
  const Token &found = token();
  compilation.fail(
      found.start, at(End) ? "Unexpected end of input" : "Unexpected token '{}'",
      std::string_view(compilation.source).substr(found.start, found.end - found.start));
  lexer.abandon();
}

void TypeEraser::refuse(uint32_t position, std::string_view what, std::string_view advice) {
  if (isAmbient)
    return;
  compilation.fail(
      position,
      std::string("TypeScript {} is not supported: kiln only erases types").append(advice), what,
      Diagnostic::Kind::Unsupported);
  lexer.abandon();
}

bool TypeEraser::hasStackRoom() {
  if (compilation.hasStackRoom(token().start))
    return true;
  lexer.abandon();
  return false;
}

void TypeEraser::eraseToken() {
  advance();
  eraseFrom(previous.start);
}

TypeEraser::Boundary TypeEraser::boundary() const {
  return {token().start,
          previous.kind != End && previous.kind != Semicolon && previous.kind != LeftBrace};
}

} // namespace kiln::syntax

namespace kiln {

ErasedSource eraseTypes(std::string_view source, std::string_view fileName, uintptr_t stackLimit) {
  syntax::Compilation compilation(source, SourceKind::Module, stackLimit);
  ErasedSource result{.text = syntax::TypeEraser(compilation).run()};
  if (auto &failure = compilation.failure) {
    if (source.substr(failure->position).starts_with('@'))
      failure->message = "Decorators are not supported";
    result.error = {
        failure->kind,
        std::string(blameEncoding(source, failure->position).value_or(failure->message)),
        std::string(fileName), lineColumnAt(source, failure->position),
        sourceExcerpt(source, failure->position)};
  }
  return result;
}

} // namespace kiln

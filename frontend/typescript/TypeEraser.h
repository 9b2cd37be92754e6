//===- TypeEraser.h - Finds the parts of TypeScript that are types --------===//
//
// It follows the grammar only as far as is needed to tell types from code, and builds no
// tree: the parser proper checks what is left. Where TypeScript is ambiguous, as in
// `a < b > (c)`, it tries the reading with types and goes back if that fails.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/lexer/Lexer.h"

#include <unordered_set>

namespace kiln::syntax {

class TypeEraser {
public:
  explicit TypeEraser(Compilation &compilation) : compilation(compilation), lexer(compilation) {}

  /// Meaningless if the compilation has failed.
  std::string run();

private:
  using enum TokenKind;

  /// Blanks [start, end), and then writes `first` at the start.
  struct Edit {
    uint32_t start;
    uint32_t end;
    char first;
  };
  /// The start of a statement or a class member.
  struct Boundary {
    uint32_t start;
    /// What precedes it could run on into what follows it.
    bool needsSemicolon;
  };
  /// What an expression is a part of.
  enum class Within : uint8_t { Anything, ForHead, Consequent };

  // EraseTypes.cpp
  const Token &token() const { return lexer.token(); }
  bool at(TokenKind kind) const { return token().kind == kind; }
  static bool isWord(const Token &token, std::string_view word) {
    return token.kind == Identifier && token.name->text == word;
  }
  bool atWord(std::string_view word) const { return isWord(token(), word); }
  bool atOperator(std::string_view prefix) const;
  bool before(TokenKind closer) const { return !at(closer) && !at(End); }
  void advance() {
    previous = token();
    lexer.advance();
  }
  bool eat(TokenKind kind) { return at(kind) && (advance(), true); }
  bool eatWord(std::string_view word) { return atWord(word) && (advance(), true); }
  void expect(TokenKind kind);
  /// Takes the first character of an operator such as `>>`.
  void expectCharacter(char character);
  /// The next token if it is on the same line; else End.
  Token nextOnLine();
  void unexpected();
  void refuse(uint32_t position, std::string_view what, std::string_view advice = "");
  bool hasStackRoom();
  void eraseFrom(uint32_t start, char first = ' ') {
    edits.push_back({start, previous.end, first});
  }
  void eraseToken();
  Boundary boundary() const;
  void eraseFrom(Boundary from) { eraseFrom(from.start, from.needsSemicolon ? ';' : ' '); }
  std::string edited() const;

  /// Keeps what `read` did only if it gives true and does not fail.
  template <typename Read> bool attempt(Read read) {
    if (compilation.failure)
      return false;
    Token first = token();
    Token beforeFirst = previous;
    size_t editCount = edits.size();
    if (read() && !compilation.failure)
      return true;
    if (compilation.failure && compilation.failure->kind != Diagnostic::Kind::Syntax)
      return false;
    compilation.failure.reset();
    lexer.rewind(first);
    previous = beforeFirst;
    edits.resize(editCount);
    return false;
  }

  /// `item` reads each of the parts between commas.
  template <typename Item> void list(TokenKind opener, TokenKind closer, Item item) {
    expect(opener);
    while (before(closer)) {
      item();
      if (!eat(Comma))
        break;
    }
    expect(closer);
  }
  template <typename Item> void templateWith(Item item) {
    while (eat(TemplatePart)) {
      item();
      if (!at(RightBrace))
        return unexpected();
      lexer.rescanTemplate();
    }
    expect(TemplateTail);
  }

  // TypeSyntax.cpp: these skip, and erase only where their names say so.
  void skipBrackets();
  void type(bool allowsConditional = true);
  bool functionTypeHead();
  void typeOperand(bool allowsConditional);
  void primaryType();
  void tupleElement();
  void returnType();
  void typeArguments(bool mustEndAlone = false);
  void typeParameters();
  void eraseTypeParameters();
  void eraseAnnotation();
  void eraseReturnType();

  // ExpressionSyntax.cpp
  static bool startsExpression(const Token &token);
  void expression(Within within = Within::Anything);
  void assignment(Within within = Within::Anything);
  bool arrowFunction(Within within);
  bool arrowHead(bool &hasReturnType);
  void arrowBody(Within within);
  void operand();
  void suffixes();
  bool eraseCallTypeArguments();
  void primary();
  void element();
  void objectMember();
  void propertyKey();
  void bindingTarget();
  void parameter();
  bool signatureAndBody();
  bool function();
  void classDefinition();
  void classMember();
  bool memberModifiers(Boundary start);

  // StatementSyntax.cpp: those that give a bool say whether the statement is only types.
  bool statement();
  bool statementProper();
  bool wordStatement();
  bool typeDeclaration();
  void namespaceDeclaration();
  void enumDeclaration();
  bool block();
  void endStatement();
  bool atDeclaration();
  void declaration(Within within);
  void forStatement();
  void condition();
  bool importDeclaration();
  bool exportDeclaration();
  void specifierList();
  void moduleSpecifier();

  Compilation &compilation;
  Lexer lexer;
  Token previous;
  std::vector<Edit> edits;
  /// Where an arrow function has been tried in vain. Trying again would take exponential time.
  std::unordered_set<uint32_t> notArrows;
  /// Inside a `declare`.
  bool isAmbient = false;
};

} // namespace kiln::syntax

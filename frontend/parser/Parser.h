//===- Parser.h - From tokens to a syntax tree ----------------------------===//
//
// A recursive-descent parser that also declares variables and reports the early
// errors. It never backtracks: what may turn out to be a pattern or the parameters
// of an arrow function is parsed as an expression, and checked once that is known.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/ast/Program.h"
#include "frontend/lexer/Lexer.h"
#include "frontend/parser/CommonJsExports.h"

#include <unordered_set>

namespace kiln::syntax {

class Parser {
public:
  Parser(Compilation &compilation, Program &program);

  /// Sets Program::topLevel. `granted` holds permissions.
  void parseProgram(uint8_t granted);
  /// The source is one function whose parameters end at `parametersEnd`.
  void parseLoneFunction(uint32_t parametersEnd);

private:
  struct JumpTarget {
    /// Null for a loop or a switch.
    Name *label;
    Node *statement;
    /// The loop that a label names, if it does.
    Node *loop = nullptr;
  };

  struct PrefixFlags {
    bool isAsync = false;
    bool isGenerator = false;
  };

  /// The parser's state inside one function. It is current while it exists.
  struct FunctionState {
    FunctionState(Parser &parser, Function *function, uint8_t granted);
    ~FunctionState();
    FunctionState(const FunctionState &) = delete;

    Parser &parser;
    FunctionState *outer;
    Function *function;
    Scope *scope;
    uint8_t granted;
    bool allowsAwait;
    bool reservesAwait;
    bool allowsReturn = true;
    bool inParameters = false;
    // Where the last of each ends, to tell whether an arrow's parameters hold one.
    uint32_t lastEval = 0;
    uint32_t lastSuspension = 0;
    uint32_t lastAwaitName = 0;
    std::vector<JumpTarget> targets;
    /// `var` declarations in blocks, checked against the blocks' own once all are known.
    std::vector<std::pair<Scope *, Identifier *>> nestedVars;
    std::vector<FunctionDeclaration *> sloppyBlockFunctions;
  };

  /// Gathers a list on the parser's stack of nodes. Lists must be finished innermost first.
  class ListBuilder {
  public:
    explicit ListBuilder(Parser &parser) : parser(parser), first(parser.listStack.size()) {}
    void add(Node *node) { parser.listStack.push_back(node); }
    NodeList finish() {
      NodeList list = parser.arena.copy(NodeList(parser.listStack).subspan(first));
      parser.listStack.resize(first);
      return list;
    }

  private:
    Parser &parser;
    size_t first;
  };

  /// What makes a literal valid only as a pattern.
  struct CoverError {
    uint32_t position = 0;
    const char *message = nullptr;
  };

  /// Where a statement stands, which decides the declarations that it may be.
  enum class Placement : uint8_t { List, LabelInList, Nested };
  /// Whether `in` is an operator, as it is everywhere but in the head of a `for`.
  enum class AllowIn : bool { No, Yes };

  // Parser.cpp
  const Token &token() const { return lexer.token(); }
  bool at(TokenKind kind) const { return token().kind == kind; }
  bool atWord(Name *word) const {
    return at(TokenKind::Identifier) && token().name == word && !token().hasEscape;
  }
  /// For loops over a list, which must also stop after an error.
  bool before(TokenKind closer) const { return !at(closer) && !at(TokenKind::End); }
  void advance() {
    previousEnd = token().end;
    previousIsIdentifier = at(TokenKind::Identifier);
    previousStart = token().start;
    lexer.advance();
  }
  bool eat(TokenKind kind) { return at(kind) && (advance(), true); }
  bool eatWord(Name *word) { return atWord(word) && (advance(), true); }
  void expect(TokenKind kind) {
    if (!eat(kind))
      unexpected();
  }
  void expectWord(Name *word);
  void expectSemicolon();
  bool isStrict() const { return (state->granted & permissions::Sloppy) == 0; }
  bool isModule() const { return compilation.kind == SourceKind::Module; }
  bool hasStackRoom();
  /// These give a placeholder.
  Node *fail(uint32_t position, std::string_view message, std::string_view detail = {});
  Node *unexpected();

  template <typename T, typename... Fields> T *make(uint32_t position, Fields... fields) {
    return makeNode<T>(arena, position, fields...);
  }
  Literal *makeString(uint32_t position, Name *text) {
    return make<Literal>(position, Literal::Type::String, 0.0, text);
  }
  NodeList listOf(Node *node) { return arena.copy(NodeList(&node, 1)); }

  // Declarations.cpp
  Scope *pushScope(ScopeKind kind);
  void popScope() { state->scope = state->scope->parent; }
  void checkIdentifier(Name *name, uint32_t position);
  void checkBindingName(Name *name, uint32_t position);
  Identifier *parseIdentifier();
  Variable *declare(Identifier *identifier, VariableKind kind);
  Variable *declareVar(Identifier *identifier, VariableKind kind);
  void declarePattern(Node *pattern, VariableKind kind);
  Node *declareFunction(Identifier *name, Function *function);
  void finishDeclarations();
  void failRedeclared(Name *name, uint32_t position);

  // Patterns.cpp
  Node *parseBindingTarget();
  Node *parseBindingElement();
  Node *parseArrayBinding();
  Node *parseObjectBinding();
  Node *withDefault(Node *target);
  void checkPattern(Node *node, bool isBinding);
  void checkPatternElement(Node *node, bool isBinding);
  void checkPatternList(NodeList items, bool hasTrailingComma, bool isBinding, bool isObject);
  void checkSimpleTarget(Node *node, const char *message, bool allowsCall);
  void reportCoverError();

  // Expressions.cpp
  Node *parseExpression(AllowIn allowIn = AllowIn::Yes);
  Node *finishSequence(Node *first, AllowIn allowIn);
  Node *parseAssignment(AllowIn allowIn = AllowIn::Yes);
  Node *parseAssignmentOrPattern(AllowIn allowIn = AllowIn::Yes);
  Node *finishAssignment(Node *target, AllowIn allowIn);
  Node *parseYield(AllowIn allowIn);
  Node *parseConditional(AllowIn allowIn);
  Node *parseBinary(int minPrecedence, AllowIn allowIn);
  Node *finishLogical(Node *first, AllowIn allowIn);
  Node *parseUnary();
  Node *parseAwait();
  void noteSuspension(const char *messageInParameters);
  Node *parseLeftHandSide();
  Node *parseSuffixes(Node *node, bool allowsCalls);
  Node *parseMemberName(Node *object, bool isOptional);
  Node *parseIndex(Node *object, bool isOptional);
  Node *parseCall(Node *callee, bool isOptional);
  NodeList parseArguments();
  Node *parseNew();
  Node *parseSuper();
  Node *parseImportExpression();

  // Primaries.cpp
  Node *parsePrimary();
  Literal *parseLiteral();
  Node *parseRegExp();
  Node *parseTemplate(Node *tag);
  Node *parseAsyncPrefixed();
  Node *parseParenthesized();
  NodeList parseCoverList(TokenKind closer, bool &hasTrailingComma);
  Node *parseArrayLiteral();
  Node *parseObjectLiteral();
  Node *parseObjectProperty(ObjectLiteral *object, bool &hasPrototype);
  PrefixFlags parsePropertyHead(Property *property, bool inClass);
  void parsePropertyKey(Property *property, bool inClass);

  // Functions.cpp
  Function *makeFunction(uint32_t start, FunctionKind kind, PrefixFlags flags);
  PrefixFlags parseFunctionKeywords();
  Node *parseFunctionExpression();
  Node *parseFunctionDeclaration(bool isDefaultExport = false);
  Function *parseMethod(uint32_t start, Property *property, PrefixFlags flags, FunctionKind kind);
  Node *parseArrow(Node *head, AllowIn allowIn);
  void parseParametersAndBody(Function *function, uint8_t granted, Identifier *name);
  void parseParameters();
  void declareParameters();
  void parseFunctionBody();
  NodeList parseDirectivesAndStatements(TokenKind closer);
  void checkParameters();
  void nameIfAnonymous(Node *value, Name *name);
  void nameAfterTarget(Node *value, Node *target);

  // Classes.cpp
  struct ClassState;
  Class *parseClass(bool requiresName);
  Node *parseClassDeclaration(bool isDefaultExport = false);
  void parseClassMember(ClassState &classState);
  void parseClassMethod(ClassState &classState, Property *member, uint32_t start,
                        PrefixFlags flags);
  void parseField(ClassState &classState, Property *member);
  void parseStaticBlock(ClassState &classState);
  void declarePrivate(ClassState &classState, Property *member);
  Function *initializerOf(ClassState &classState, bool isStatic);

  // Statements.cpp
  Node *parseStatement(Placement placement);
  Node *parseWordStatement(Placement placement);
  Node *parseExpressionStatement(Placement placement);
  Node *parseLabeled(Identifier *label, Placement placement);
  Block *parseBlock();
  NodeList parseStatementList();
  std::optional<VariableKind> declarationAhead(bool inForHead);
  Declaration *parseDeclaration(VariableKind kind, AllowIn allowIn);
  void checkInitializers(Declaration *declaration);
  Node *parseDeclarationStatement(VariableKind kind);
  Node *parseCondition();
  Node *parseIf();
  Node *parseIfBranch();
  Node *parseLoopBody(Node *loop, size_t labelCount);
  Node *parseWhile();
  Node *parseDoWhile();
  Node *parseFor();
  Node *finishForEach(ForEach *loop, size_t labelCount);
  Node *parseSwitch();
  Node *parseJump();
  Node *parseReturn();
  Node *parseThrow();
  Node *parseTry();
  void parseCatch(Try *statement);
  Node *parseWith();

  // Modules.cpp
  Node *parseModuleItem();
  void parseImport();
  void parseNamedImports();
  void addImport(Identifier *local, Name *importName);
  Node *parseExport();
  Node *parseDefaultExport();
  void parseExportList();
  void addExport(ModuleEntry entry);
  Name *parseExportName();
  uint32_t parseModuleRequest();
  void finishExports();

  Compilation &compilation;
  Arena &arena;
  NameTable &names;
  Program &program;
  Lexer lexer;
  FunctionState *state = nullptr;
  std::vector<Node *> listStack;
  CoverError coverError;
  uint32_t previousStart = 0;
  uint32_t previousEnd = 0;
  bool previousIsIdentifier = false;
  /// The labels that stand directly before the statement at `labeledPosition`.
  size_t pendingLabelCount = 0;
  uint32_t labeledPosition = kNone;
  /// Of the token after the last `new`, where `async(...)` is not a call.
  uint32_t newCalleePosition = kNone;
  /// For parseLoneFunction.
  uint32_t requiredParametersEnd = kNone;
  std::unordered_set<Name *> exportedNames;
  std::optional<CommonJsExports> commonJsExports;
};

} // namespace kiln::syntax

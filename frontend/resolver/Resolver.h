//===- Resolver.h - Binds names to variables, and decides where they live -===//
//
// One walk in evaluation order. It also folds constants, and finds the uses that are
// sure to come after their variable's initialization.
//
// For that, each function has a clock. A variable records the moment at which it is
// initialized, and a use is safe if the clock of the variable's function has passed
// that moment. The clock stands still while an inner function is walked, so it then
// shows the earliest moment at which the inner function can run.
//
// A function that is stored straight into a variable cannot run before the variable
// is first used. Such functions are deferred to the end of their scope and walked
// earliest first, with the clock set back. So in
//
//   function main() { return LIMIT; }  const LIMIT = 10;  main();
//
// the use of LIMIT needs no check, and becomes the literal.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/ast/Program.h"
#include "frontend/lexer/Compilation.h"

namespace kiln::syntax {

class Resolver {
public:
  Resolver(Compilation &compilation, Program &program)
      : compilation(compilation), arena(compilation.arena), names(compilation.names),
        program(program) {}

  void resolveProgram();

private:
  /// What a pattern does to its variables.
  enum class Store : uint8_t { Assign, AssignPrimitive, Initialize };

  // Resolver.cpp
  void prepareTopLevel();
  void leakEvalVariables();
  Variable *findEvalCollision(Name *name) const;
  void bind(Variable *variable);
  void bindScope(Scope *entered);
  void unbindScope();
  void enterScope(Scope *entered);
  void leaveScope();
  void chooseStorage(Variable *variable);
  void defer(Variable *variable, Node *node);
  void resolveDeferred();
  void noteUseAt(Variable *variable, Moment moment);
  void capture(Scope *captured);
  bool use(Variable *variable);
  void resolve(Identifier *identifier);
  void markInitialized(Variable *variable) { variable->initializedAt = ++function->now; }
  Function *thisFunction() const;
  Variable *implicitVariable(ImplicitKind which);
  Identifier *useImplicit(ImplicitKind which, uint32_t position);
  void resolvePrivate(PrivateName *node);
  void exposeToEval(Call *call);
  void visitFunction(Function *node);
  void declareImplicits(Function *node);
  void visitBody(Function *node);
  void decideArgumentsMapping(Function *node);
  void visitClass(Class *node, Variable *deferTo);
  void visitMethods(Class *node);

  // Walk.cpp
  void visit(Node *&node);
  void visitAll(NodeList nodes);
  void visitOptional(Node *&node);
  Node *visitExpression(Node *node);
  Node *visitChain(Node *node);
  Node *visitLink(Node *link);
  void importMember(Member *member);
  Node *visitIdentifier(Identifier *node);
  Node *visitUnary(Unary *node);
  void visitObject(ObjectLiteral *node);
  void visitSuperCall(SuperCall *node);
  void visitAssignment(TokenKind op, Node *target, Node *&value);
  void visitTarget(Node *node, Store store);
  void visitStatements(NodeList statements);
  void visitStatement(Node *node);
  void visitDeclarator(Declarator *node, VariableKind kind, bool isUnconditional);
  void visitLoop(Loop *node);
  void visitForEach(ForEach *node);
  void visitSwitch(Switch *node);
  void visitTry(Try *node);
  void visitField(Property *node);

  Compilation &compilation;
  Arena &arena;
  NameTable &names;
  Program &program;
  Function *function = nullptr;
  Scope *scope = nullptr;
  /// The innermost scope with a dynamic object.
  Scope *dynamicScope = nullptr;
  /// Whether the code being walked runs at most once.
  bool runsOnce = false;
  /// Node::assigned for the expression being walked, so far.
  uint16_t assigned = 0;
  uint32_t boundCount = 0;
  uint32_t suspensionCount = 0;
  std::vector<Node *> links;
  /// The request of each `import * as`, by its variable.
  std::unordered_map<Variable *, uint32_t> namespaces;
};

} // namespace kiln::syntax

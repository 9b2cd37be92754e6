//===- Generator.h - From a resolved syntax tree to bytecode --------------===//
//
// One Generator writes one function. Registers are handed out like a stack: the
// parameters, then the variables of each open scope, then temporaries.
//
// An expression is emitted into a register `dst`. That may be a variable which the
// expression also reads, or which a handler reads if the expression throws; so only
// the last instruction may write it. `scratch` gives a register for earlier results.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/generator/Assembler.h"

#include <functional>

namespace kiln::syntax {

/// Generates the top level, and every function that it can make.
ImageBuffer generateImage(Compilation &compilation, Program &program, std::string_view fileName);

class Generator {
public:
  Generator(Compilation &compilation, Program &program, ImageBuilder &image, Function *function);

  void generate();
  void generateModuleInitializer();

private:
  static constexpr Reg kNoReg = UINT16_MAX;
  /// A longer list of elements or arguments is built up in an array.
  static constexpr size_t kMaxRangeLength = 128;

  /// Frees the registers that were taken during its lifetime.
  class Temporaries {
  public:
    explicit Temporaries(Generator &generator)
        : registers(generator.registers), count(registers.size()) {}
    ~Temporaries() { registers.resize(count); }
    Temporaries(const Temporaries &) = delete;

  private:
    std::vector<uint32_t> &registers;
    size_t count;
  };

  enum class Store : bool { Assign, Initialize };

  /// An assignment target whose parts have been evaluated.
  struct Reference {
    Node *node;
    /// For an identifier: the dynamic object that has it, or undefined.
    Reg object = kNoReg;
    Reg key = kNoReg;
    Reg receiver = kNoReg;
  };

  /// A `break` or `continue` to a statement, or a return if `statement` is null.
  struct Exit {
    Node *statement;
    bool isContinue;
    bool operator==(const Exit &) const = default;
  };

  /// What runs a finalizer, and then says where to go on.
  struct Finalizer {
    static constexpr int32_t kNormal = 0;
    static constexpr int32_t kThrow = 1;
    static constexpr int32_t kFirstExit = 2;
    Label entry;
    Reg reason;
    /// The exception, or the value being returned.
    Reg value;
    std::vector<Exit> exits = {};
  };

  struct Iterator {
    Reg object;
    Reg next;
    bool isAsync = false;
  };

  /// A construct that an Exit ends at, or must tidy up on its way.
  struct Region {
    Handler outerHandler;
    Exit exit = {};
    std::optional<Label> target = {};
    const Iterator *iterator = nullptr;
    Finalizer *finalizer = nullptr;
  };

  /// The registers of a `using` variable. `method` is undefined until there is something to do, and
  /// null if that is only to await.
  struct Resource {
    Variable *variable;
    Reg value;
    Reg method;
  };

  /// The function itself, or a loop in it, which resumptions must enter through its header.
  struct Dispatch {
    Label header;
    JumpTable table;
  };

  using Emit = std::function<void()>;

  // Generator.cpp
  Reg newTemporary() { return newRegister(0); }
  Reg newRegister(uint32_t flags);
  RegRange newRange(size_t count);
  /// A register that lasts, and that an expression must not use for its earlier results.
  Reg newPinned(uint16_t mask = 0) { return newRegister(kPinned | mask); }
  Reg scratch(Reg dst) { return (registers[dst] & kPinned) != 0 ? newTemporary() : dst; }
  Reg copyOf(Reg value);
  Reg loadUndefined();
  void callIntrinsic(Reg dst, Intrinsic intrinsic, std::initializer_list<Reg> arguments);
  void throwError(ErrorType type, std::string_view message);
  void placeParameters();
  void emitImplicits();
  void emitParameters();
  void declareGlobals();
  void emitBody();
  void finish();

  // Variables.cpp
  void enterScope(Scope *entered);
  void emitHoistedFunctions(Scope *entered);
  void inScope(Scope *entered, const Emit &emitContents);
  Reg scopeRegister(Scope *held, Reg dst);
  void emitClosure(Function *inner, Reg dst);
  void loadVariable(Variable *variable, Reg dst);
  Reg variableValue(Variable *variable);
  void storeVariable(Variable *variable, Reg value);
  void initializeVariable(Variable *variable, Reg value);
  void initializeWith(Variable *variable, const std::function<void(Reg)> &emitValue);
  void checkInitialized(Identifier *identifier, Reg value);
  void loadStatically(Identifier *identifier, Reg dst, bool forTypeof);
  void storeStatically(Identifier *identifier, Reg value);
  Reg findDynamicObject(Identifier *identifier, Reg receiver = kNoReg);
  void recheckDynamic(const Reference &reference, Label present);
  void loadIdentifier(const Reference &reference, Reg dst, bool forTypeof = false);
  void storeIdentifier(const Reference &reference, Reg value);
  void deleteIdentifier(Identifier *identifier, Reg dst);
  Reg plainRegister(Node *target, Store store);

  // References.cpp
  Reference prepare(Node *target, uint16_t assignedLater);
  Reference prepareMember(Member *member, Reg object, uint16_t assignedLater);
  Reference prepareForUpdate(Node *target, uint16_t assignedLater);
  void load(const Reference &reference, Reg dst);
  void store(const Reference &reference, Reg value);
  void loadPrivateKey(PrivateName *name, Reg object, Reg dst);
  void loadPrivate(PrivateName *name, Reg object, Reg dst);
  void storePrivate(PrivateName *name, Reg object, Reg value);
  Reg currentValue(const Reference &reference, uint16_t assignedLater);
  Reg emitAssign(Assign *node);
  Reg emitLogicalAssign(Assign *node);
  void emitUpdate(Update *node, Reg dst);
  void emitDelete(Node *operand, Reg dst);

  // Patterns.cpp
  void assignTo(Node *element, Store mode, const std::function<void(Reg)> &emitValue);
  void assignFrom(Node *target, Store mode, Reg value);
  void emitDefault(Assign *element, Reg value);
  void emitArrayPattern(ArrayLiteral *pattern, Store mode, Reg value);
  void emitRestElements(const Iterator &iterator, Reg dst);
  void appendRemaining(const Iterator &iterator, Reg array);
  void emitObjectPattern(ObjectLiteral *pattern, Store mode, Reg value);

  // Expressions.cpp
  void emitInto(Node *node, Reg dst);
  void emitByKind(Node *node, Reg dst);
  void noteResult(const Node *node, uint32_t start, Reg reg) {
    if (compilation.results && code.isReachable())
      compilation.results->push_back({node, start, code.size(), reg});
  }
  Reg emitValue(Node *node, uint16_t assignedLater = 0, Reg spare = kNoReg);
  void emitEffect(Node *node);
  void emitBranch(Node *node, bool when, Label target);
  void emitJumpIf(Reg value, bool when, Label target);
  void emitEqualityBranch(Binary *node, bool whenEqual, Label target);
  void emitLogicalBranch(Logical *node, bool when, Label target);
  void emitShortCircuit(TokenKind op, Reg value, Label target);
  void emitLiteral(const Literal &literal, Reg dst);
  void emitUnary(Unary *node, Reg dst);
  Reg emitTypeofOperand(Node *operand);
  void emitBinary(Binary *node, TokenKind op, Reg dst);
  void emitOperator(TokenKind op, Reg dst, Reg left, Reg right);
  void emitLogical(Logical *node, Reg dst);
  void emitChoice(Conditional *node, const std::function<void(Node *)> &emitArm);
  Node *linkedOperand(Node *node) const;
  void emitChain(Node *node, Reg dst);
  void emitLink(Node *link, Reg operand, Reg dst);
  void emitOptionalChain(const Emit &emitLinks, const Emit &emitSkipped);
  void skipIfNullish(bool isOptional, Reg value);

  // Calls.cpp
  static bool fitsRange(NodeList nodes);
  RegRange emitRange(NodeList nodes);
  bool isIntrinsicName(Node *callee) const;
  bool isSpecialCallee(Call *call) const;
  void emitSpecialCall(Call *call, Reg dst);
  void emitCall(Call *call, Reg callee, Reg receiver, Reg dst);
  void emitDirectEval(Call *call, Reg callee, Reg receiver, Reg dst);
  void emitIntrinsicCall(Call *call, Reg dst);
  void emitConstruct(uint32_t position, Reg callee, Reg newTarget, NodeList arguments, Reg dst);
  void emitSuperCall(SuperCall *node, Reg dst);
  void emitFieldInitialization(Function *constructor, Reg thisValue);
  void emitUnitIntrinsic(Reg dst, Intrinsic intrinsic, size_t count,
                         const std::function<void(Reg)> &emitArguments);

  // Literals.cpp
  void emitTemplate(Template *node, Reg dst);
  void emitTemplateObject(TemplateObject *node, Reg dst);
  void emitArray(uint32_t position, NodeList elements, Reg dst);
  void emitObject(ObjectLiteral *node, Reg dst);
  void emitEmptyObject(Reg dst);
  void emitKey(Node *key, Reg dst);
  Reg emitPropertyValue(Property *property, Reg key);
  void defineProperty(Property *property, Reg object, bool isEnumerable);
  void emitClass(Class *node, Reg dst, Reg nameKey = kNoReg);
  void emitPrivateNames(Class *node);
  void emitClassMember(Property *member, Reg holder);

  // Statements.cpp
  void emitStatements(NodeList statements);
  void emitStatement(Node *node);
  void resetCompletion();
  void emitDeclarator(Declarator *node);
  void emitIf(If *node);
  Label beginLoop(bool maySuspend);
  void endLoop(Label header);
  void emitLoop(Loop *node);
  void emitForEach(ForEach *node);
  Iterator openForEach(ForEach *node);
  void emitForEachStep(ForEach *node, const Iterator &iterator, Reg dst, Label done);
  void emitSwitch(Switch *node);
  void emitCaseTest(Reg subject, Node *test, Label target);
  bool emitIntegerDispatch(Switch *node, Reg subject, std::span<const Label> labels,
                           Label otherwise);
  void emitReturnStatement(Return *node);
  void emitReturnOf(Node *operand, uint32_t position);
  void emitTry(Try *node);
  void emitWith(With *node);

  // Unwinding.cpp
  void withTarget(Exit exit, const Emit &emitContents);
  std::optional<Label> directTarget(Node *statement) const;
  void emitExit(Exit exit, Reg value = kNoReg);
  void emitReturn(Reg value);
  void tryCatch(const Emit &emitContents, const std::function<void(Reg)> &emitHandler);
  void tryFinally(const Emit &emitContents, const std::function<void(Finalizer &)> &emitFinalizer);
  void guardIterator(const Iterator &iterator, Handler handler, const Emit &emitContents);
  void closeIterator(const Iterator &iterator, bool isQuiet);
  void emitCloseHandler(const Iterator &iterator, Handler handler);
  void withResources(Scope *entered, const Emit &emitContents);
  void addResource(Node *target, Reg value);
  void addDisposalError(Finalizer &finalizer, Reg exception);
  void emitDisposal(std::span<const Resource> owned, Finalizer &finalizer);

  // Coroutines.cpp
  void beginCoroutine();
  void emitSuspend(SuspendKind kind, Reg value, Reg sent, Reg mode);
  void emitAwait(Reg value, Reg dst);
  void emitYield(SuspendKind kind, Reg value, Reg dst);
  void emitYieldExpression(Yield *node, Reg dst);
  void openIteratorObject(Node *iterable, const Iterator &iterator);
  void checkIteratorResult(const Iterator &iterator, Reg result, Label done);
  void getNamed(Reg dst, Reg object, std::string_view name);
  void emitDelegation(Yield *node, Reg dst);
  void emitDelegatedCall(const Iterator &iterator, Reg sent, Reg mode, Reg result);

  /// In `registers`, beside the Variable::mask of a variable that may be assigned.
  static constexpr uint32_t kPinned = 1 << 16;

  Compilation &compilation;
  Program &program;
  ImageBuilder &image;
  Function *function;
  Assembler code;
  Scope *scope = nullptr;
  /// The flags of each register in use.
  std::vector<uint32_t> registers;
  size_t registerCount = 0;
  uint16_t parameterCount = 0;
  std::vector<Region> regions;
  std::vector<Resource> resources;
  std::vector<Node *> links;
  /// Where the innermost optional chain goes when it meets a nullish value.
  Label optionalExit{};
  /// The value of the last statement, in a script or eval code.
  Reg completion = kNoReg;
  /// In a derived constructor: super() is sure to have returned.
  bool isThisBound = false;

  Reg coroutine = kNoReg;
  Reg resumeState = kNoReg;
  int32_t suspensionCount = 0;
  std::vector<Dispatch> dispatches;
};

/// The name by which an access with this key can be a named one; else null.
inline Name *namedKey(Node *key) {
  Name *name = stringValue(key);
  return name && !name->asArrayIndex() ? name : nullptr;
}

/// The literal that `node` is, or that the variable it names is sure to hold; else null.
inline const Literal *knownValue(Node *node) {
  auto *identifier = node->tryAs<Identifier>();
  if (!identifier)
    return node->tryAs<Literal>();
  Variable *variable = identifier->variable;
  return variable && variable->isConstant() && !identifier->isEarly && !identifier->dynamicScope
             ? variable->literal
             : nullptr;
}

} // namespace kiln::syntax

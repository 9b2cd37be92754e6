//===- GraphBuilder.h - From bytecode and Facts to the IR -----------------===//
//
// Walks the bytecode in order, with an SSA value for each register, and inlines calls
// as it meets them. Registers always hold Tagged values: an instruction unboxes its
// operands as the Facts predict and boxes its result, and folding cancels the pairs.
//
// A check exits to the last checkpoint, from which the interpreter repeats the work.
// So a checkpoint serves until the next visible effect, and within one instruction all
// checks come before any effect.
//
// An instruction is built by the overload of `translate` that takes it, which gives its result,
// or else gives nothing and writes the registers itself. One that has no overload runs in the
// interpreter's handler.
//
// The methods are spread over this folder's files, as the headings below say.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/builder/Compilation.h"
#include "codegen/ir/RuntimeAccess.h"

#include "runtime/core/vm/Iteration.h"
#include <functional>

#include <unordered_map>

namespace kiln::ir {

struct Checkpoint {
  Node *state = nullptr;
  /// Nodes from this id on were made after it.
  uint32_t firstNode = 0;
};

/// A path that waits, unterminated, to be merged with others.
struct Edge {
  Block *block;
  std::vector<Node *> values;
  Checkpoint checkpoint;
  /// Where a check on this edge exits to.
  Node *state;
};

struct CallOperands {
  Node *callee;
  Node *receiver;
  std::vector<Node *> arguments;
  /// Null unless it constructs.
  Node *newTarget = nullptr;
};

/// What an instruction has left to do after a call that is inlined into it, should that exit.
struct PendingWork {
  Completion completion = Completion::Call;
  std::vector<Node *> operands;
};

/// A function that is not a builtin, as analysed for one call.
struct Script {
  FunctionRef function;
  VariantId variant;
};

/// A generator that this graph has made.
struct FreshGenerator {
  Script body;
  Node *callee;
  /// Claims that it inherits the original methods.
  uint32_t binding;
  /// The builder's count when it was made.
  uint32_t opaqueCalls;
};

/// The function being built, or a call inlined into it.
struct Activation {
  Activation *caller = nullptr;
  FunctionRef function;
  Image image;
  const FunctionRecord *record = nullptr;
  const ControlFlow *flow = nullptr;
  /// Null if nothing is predicted.
  const Variant *variant = nullptr;
  uint32_t callSite = kNone;
  Node *callerState = nullptr;
  /// Turns the frequency of its sites into that for each entry of the graph.
  float weight = 1;
  /// The same, but for each call of the graph's function, even if the graph is one of its loops.
  double runsPerCall = 1;
  /// Of the innermost loop's header, or else of the function's entry.
  float roundFrequency = 1;

  Node *callee = nullptr;
  Node *receiver = nullptr;
  Node *newTarget = nullptr;
  /// It is the inlined body of the generator that is in place of `newTarget`.
  bool isResumed = false;
  /// An inlined call has the list. A generic entry has the pointer and the count.
  std::vector<Node *> arguments;
  Node *argumentPointer = nullptr;
  Node *argumentCount = nullptr;

  /// For a loop entry: the interpreter's frame, its registers on entry, and where the loop ends.
  Node *liveFrame = nullptr;
  std::vector<Node *> entryRegisters;
  uint32_t regionEnd = kNone;

  std::vector<Node *> registers;
  uint32_t offset = 0;
  /// By the bytecode block that they lead to.
  std::vector<std::vector<Edge>> edges;
  /// Each has the result; a resumed generator's also has the Bool that says whether it is done.
  std::vector<Edge> returns;
};

/// A value that is one of several known functions.
struct CalleeChoice {
  /// An Int: the position in `functions`.
  Node *selector;
  std::vector<KnownFunction> functions;
};

/// An iterator of an array, a map or a set that this graph has made.
struct NativeIterator {
  IteratedKind kind;
  IterationKind gives;
  Node *header;
  bool isOpen = false;
};

/// A regex literal that nothing uses before the call at `matchOffset`.
struct RegExpLiteral {
  Node *data;
  const Activation *activation;
  uint32_t matchOffset;
};

struct EnumeratedKey {
  Node *state;
  /// How many keys the loop has passed, this one included.
  Node *passed;
};

/// An integer, and the Bool that says whether it is negative zero.
struct IntOperand {
  Node *value;
  Node *isNegativeZero;
};

/// What an operand may be if it is to be treated as an Int.
inline constexpr TypeSet kIntegerLike = types::Integer | types::NegativeZero;
/// What has a length and elements that compiled code reads directly.
inline constexpr TypeSet kIndexedTypes = types::Array | types::TypedArray | types::String;

template <typename T, typename... Choices>
concept OneOf = (std::same_as<T, Choices> || ...);

class GraphBuilder : Emitter {
public:
  /// `peeled` holds the sites of the loops whose first round is built apart.
  GraphBuilder(Graph &graph, Compilation &compilation, const CompileJob &job,
               const std::set<uint32_t> &peeled)
      : Emitter(graph), compilation(compilation), tables(compilation.tables), job(job),
        peeledLoops(peeled) {}

  void build();
  /// The small innermost loops that call nothing.
  std::set<uint32_t> loopsWorthPeeling;

private:
  // Entries.cpp
  Node *addParameter(Rep rep, TypeSet known = types::Any, TypeSet predicted = types::All);
  void enterGeneric();
  void loadParameters();
  void enterTyped();
  void enterLoop();
  void checkStack();
  void initialize(Activation &activation, FunctionRef function, VariantId variant);

  // Blocks.cpp
  void buildBlocks(uint32_t first, uint32_t end);
  uint32_t buildLoop(uint32_t header);
  /// buildLoop has done its work.
  static void translate(const insn::LoopHeader &) {}
  void buildBlock(uint32_t index);
  std::vector<bool> registersAssignedIn(uint32_t start, uint32_t end) const;
  bool resumeAt(uint32_t index);
  std::optional<std::vector<Node *>> merge(std::vector<Edge> edges);
  void addEdge(Activation &target, uint32_t offset);
  void propagateException();
  Node *checked(Node *result);
  void exitAlways(ExitReason reason) { exit(reason, stateForCheck()); }

  // Jumps.cpp
  void translate(const insn::Jump &instruction);
  void translate(const insn::JumpIfTrue &instruction);
  void translate(const insn::JumpIfFalse &instruction);
  void translate(const insn::JumpIfNullish &instruction);
  void translate(const insn::JumpIfNotNullish &instruction);
  void translate(const insn::JumpIfNotUndefined &instruction);
  void translate(const insn::Switch &instruction);
  void translate(const insn::Return &instruction);
  void translate(const insn::Throw &instruction);
  void translate(const insn::ThrowError &);
  void translate(const insn::Catch &instruction);
  void jumpIf(Node *condition, uint32_t target);
  BranchHint hintFromProfile() const;
  bool hasAlwaysFallenThrough(uint32_t target) const;

  // States.cpp
  Node *append(Node *node) override;
  Node *stateForCheck() override;
  Node *frameState(Activation &activation, uint32_t offset, const RegisterSet &live,
                   const PendingWork &pending = {});
  Node *stateAt(Activation &activation, uint32_t offset);
  Node *stateDuringCall(const PendingWork &pending);
  /// Paths that each complete the current instruction.
  class Alternatives {
  public:
    explicit Alternatives(GraphBuilder &builder);
    /// Builds the path on which `condition` holds, and goes on along the other.
    void addIf(Node *condition, const std::function<Node *()> &compute,
               BranchHint hint = BranchHint::None);
    void addFrom(Block *start, const std::function<Node *()> &compute);
    /// Null if no path arrives.
    Node *finish();
    Node *finish(const std::function<Node *()> &last);

  private:
    GraphBuilder &builder;
    Checkpoint atStart;
    std::vector<Edge> paths;
  };

  // Instructions.cpp
  void buildInstruction(Instruction instruction);
  template <typename Insn> void buildAs(Instruction instruction);
  void defineResult(Node *value, uint32_t firstNode);
  void noteGenericTargets();
  Node *execute(Instruction instruction);
  Node *callHelper(Helper helper, const std::vector<Node *> &inputs, TypeSet known = types::Any);
  Node *reg(Reg index) const { return frame->registers[index]; }
  std::vector<Node *> regs(RegRange range) const;
  Instruction current() const { return frame->image.instruction(*frame->record, frame->offset); }
  uint32_t nextOffset() const { return frame->offset + current().size(); }
  /// The predicted types of the current instruction's operand `index`, which is `value`.
  TypeSet predictedInput(size_t index, const Node *value) const;
  TypeSet predictedResult() const { return facts != nullptr ? facts->result : types::Any; }
  void guardType(Node *value, TypeSet expected);
  Node *hasKind(Node *value, CellKind kind);
  void guardProtector(size_t offset);
  void countIfUnpredicted(Instruction instruction);
  void countIfInferred();

  // Constants.cpp
  Node *translate(const insn::LoadUndefined &);
  Node *translate(const insn::LoadNull &);
  Node *translate(const insn::LoadEmpty &);
  Node *translate(const insn::LoadBool &instruction);
  Node *translate(const insn::LoadInt &instruction);
  Node *translate(const insn::LoadNumber &instruction);
  Node *translate(const insn::LoadBigInt &instruction);
  Node *translate(const insn::LoadString &instruction);
  Node *staticValue(uint32_t slot, TypeSet known);
  Node *keyOf(uint32_t string);
  Node *codeAddress(FunctionRef function);

  // Variables.cpp
  Node *translate(const insn::Move &instruction);
  Node *translate(const insn::LoadThis &);
  Node *translate(const insn::LoadCallee &);
  Node *translate(const insn::LoadNewTarget &);
  Node *translate(const insn::CoerceThis &instruction);
  Node *translate(const insn::NewScope &instruction);
  Node *translate(const insn::CloneScope &instruction);
  Node *translate(const insn::NewClosure &instruction);
  Node *translate(const insn::GetScoped &instruction);
  void translate(const insn::SetScoped &instruction);
  Node *translate(const insn::GetUnitVar &instruction);
  void translate(const insn::SetUnitVar &instruction);
  void translate(const insn::CheckInitialized &instruction);
  Node *translate(const insn::WithHas &instruction);
  Node *getUnitVariable(const insn::GetUnitVar &load);
  Node *predictVariable(Node *loaded, uint32_t variable);
  Node *getVariable(Node *base, int64_t offset, HeapId heap, uint32_t variable, Reg destination);
  HeapId scopedHeap(uint32_t variable, uint32_t slot);
  Node *unitVariable(uint32_t slot);
  void storeField(Node *cell, int64_t offset, HeapId heap, Node *value);
  Node *allocate(const std::vector<Node *> &words, TypeSet type);
  Node *newScope(uint32_t info, Node *original);
  void checkInitialized(Node *value);

  // Literals.cpp
  Node *translate(const insn::NewObject &instruction);
  Node *translate(const insn::NewArray &instruction);
  void translate(const insn::ArrayAppend &instruction);
  Node *literalHeader(const PredictedLayout &layout);
  Node *newArray(const std::vector<Node *> &values);
  bool isUntouched(const Node *value) const;
  /// Null unless the object is a literal that has the property, and is as it was made.
  Node *literalProperty(const Node *object, std::string_view name) const;

  // Spreads.cpp
  void translate(const insn::ArraySpread &instruction);
  Node *translate(const insn::CallSpread &instruction);
  void translate(const insn::CopyProperties &instruction);
  bool isOnlySpread(Reg array) const;
  bool copyPredictedFields(Node *target, Node *source);
  std::optional<PredictedLayout> layoutAfterCopy(const PredictedLayout &source) const;
  Node *copyFields(Node *target, const PredictedLayout &to, Node *source,
                   const PredictedLayout &from);

  // LiveValues.cpp. Those that start with `get` give null where they do not apply.
  Node *liveConstant(LiveRef ref);
  const LiveValue *liveValueOf(const Node *node) const;
  Node *translate(const insn::LoadCapture &instruction);
  Node *getSettledVariable(const Node *scope);
  Node *guardUsualValue(Node *loaded);
  void claimProperty(Node *holder, uint32_t key, uint64_t value);
  Node *getWatchedProperty(Node *object, KeyRef key);
  Node *getWatchedPrototype(Node *constructor);
  Node *lengthOf(Node *object, TypeSet type);
  Node *elementsOf(Node *array, TypeSet type);

  // Arguments.cpp
  Node *translate(const insn::NewArguments &);
  Node *translate(const insn::NewMappedArguments &instruction);
  Node *translate(const insn::NewRestArray &instruction);
  bool onlyReadsArguments() const;
  bool isIndexedAt(uint32_t offset) const;
  bool isApplyAt(uint32_t offset) const;
  Node *materialized(Node *value);
  Node *argumentCountOf(const Node *arguments);
  Node *getArgument(const Node *arguments, Node *key);
  Node *applyToArguments(Node *callee, Node *receiver, const Node *arguments);

  // Arithmetic.cpp
  template <OneOf<insn::Add, insn::Sub, insn::Mul, insn::Div, insn::Mod, insn::Pow> Insn>
  Node *translate(const Insn &instruction) {
    Node *a = reg(instruction.lhs);
    Node *b = reg(instruction.rhs);
    return buildArithmetic(Insn::kOpcode, a, predictedInput(0, a), b, predictedInput(1, b));
  }
  template <OneOf<insn::BitAnd, insn::BitOr, insn::BitXor, insn::Shl, insn::Sar, insn::Shr> Insn>
  Node *translate(const Insn &instruction) {
    Node *a = reg(instruction.lhs);
    Node *b = reg(instruction.rhs);
    return buildBitwise(Insn::kOpcode, a, predictedInput(0, a), b, predictedInput(1, b));
  }
  template <OneOf<insn::Negate, insn::BitNot, insn::Increment, insn::Decrement, insn::ToNumber,
                  insn::ToNumeric, insn::ToString, insn::ToPropertyKey>
                Insn>
  Node *translate(const Insn &instruction) {
    return buildUnary(Insn::kOpcode, reg(instruction.src));
  }
  Node *translate(const insn::Concat &instruction);
  IntOperand toInt(Node *value, TypeSet predicted);
  Node *toIndex(Node *value, TypeSet predicted);
  Node *toFloat(Node *value, TypeSet predicted);
  void replaceUndefinedByNaN(Node *&value, TypeSet &predicted);
  void replaceBooleanByNumber(Node *&value, TypeSet &predicted);
  Node *toWord32(Node *value, TypeSet predicted);
  Node *fromInt(IntOperand number);
  /// An integer if it is predicted to be one, unless `operands` has fractions.
  Node *fromFloat(Node *number, TypeSet operands = types::None);
  Node *fromWord32(Node *number) { return boxInt(emit(Op::SignExtend, {number})); }
  Node *buildArithmetic(Opcode opcode, Node *a, TypeSet aTypes, Node *b, TypeSet bTypes);
  Node *integerArithmetic(Opcode opcode, IntOperand a, IntOperand b);
  Node *floatArithmetic(Opcode opcode, Node *a, Node *b);
  Node *buildBitwise(Opcode opcode, Node *a, TypeSet aTypes, Node *b, TypeSet bTypes);
  Node *buildUnary(Opcode opcode, Node *value);
  Node *stringOf(Node *value, TypeSet predicted);
  Node *genericOperator(Opcode opcode, Node *a, TypeSet aTypes, Node *b, TypeSet bTypes);

  // Comparisons.cpp
  template <OneOf<insn::LooseEqual, insn::StrictEqual, insn::Less, insn::LessEqual, insn::Greater,
                  insn::GreaterEqual>
                Insn>
  Node *translate(const Insn &instruction) {
    return buildComparison(Insn::kOpcode, reg(instruction.lhs), reg(instruction.rhs));
  }
  Node *translate(const insn::InstanceOf &instruction);
  Node *translate(const insn::Not &instruction);
  Node *translate(const insn::TypeOf &instruction);
  Node *translate(const insn::TypeOfIs &instruction);
  Node *buildComparison(Opcode opcode, Node *a, Node *b);
  Node *compareNumbers(Op op, Node *a, TypeSet aTypes, Node *b, TypeSet bTypes);
  Node *compareStrings(Node *a, Node *b);
  Node *buildStrictEqual(Node *a, TypeSet aTypes, Node *b, TypeSet bTypes);
  Node *buildLooseEqual(Node *a, TypeSet aTypes, Node *b, TypeSet bTypes);
  Node *buildTypeOfIs(Node *value, TypeName name);
  Node *compareTypeName(const Node *typeName, const Node *literal);
  Node *truthy(Node *value);
  Node *isPresent(Node *value, TypeSet type);

  // Properties.cpp
  struct AccessPlan;
  Node *translate(const insn::GetNamed &instruction);
  template <OneOf<insn::SetNamed, insn::DefineNamed> Insn> void translate(const Insn &instruction) {
    setNamed(reg(instruction.object), instruction.name, reg(instruction.value), Insn::kOpcode);
  }
  Node *translate(const insn::GetSuper &instruction);
  Node *translate(const insn::GetSuperConstructor &instruction);
  void translate(const insn::CheckCoercible &instruction);
  void setNamed(Node *object, uint32_t name, Node *value, Opcode opcode);
  Node *getThroughCache(Node *object, KeyRef key);
  /// For a key that the source does not name, which is an entry of the value table.
  Node *lookUpImplicitly(Node *object, uint32_t key);
  /// The name that a value is, if it is a literal string and no index.
  std::optional<KeyRef> literalName(const Node *key) const;
  /// Asks a helper that runs no code about a name, which it takes after the first input. The Bool
  /// holds until an object changes.
  Node *askPurely(Helper helper, KeyRef key, std::vector<Node *> inputs);
  Node *hasNamed(Node *object, KeyRef key);
  Node *nameValue(uint32_t string);
  Node *getWithoutRunningCode(Node *object, KeyRef key, bool inlinesEntry);
  Node *getFromHolder(Node *object, KeyRef key);
  Node *getWatchedGlobal(KeyRef key);
  Node *getPrototypeFromHolder(Node *constructor);
  Node *getSuperMethod(Node *home, Node *key);
  std::optional<std::vector<AccessPlan>> planAccess(KeyRef key, Opcode opcode);
  std::optional<AccessPlan> planCase(const AccessCase &access, KeyRef key, Opcode opcode);
  using Perform = std::function<Node *(const AccessPlan &, Node *check)>;
  Node *selectCase(Node *object, const std::vector<AccessPlan> &plans, const Perform &perform);
  Node *selectByLayout(Node *header, const std::vector<AccessPlan> &plans, const Perform &perform);
  Node *selectByShape(Node *header, const std::vector<AccessPlan> &plans, const Perform &perform);
  Node *getPrimitiveMethod(Node *object, KeyRef key);
  void recordCalleeChoice(Node *callee);
  Node *getByPlan(Node *object, KeyRef key, const AccessPlan &plan, Node *check);
  Node *setByPlan(Node *object, KeyRef key, Node *value, const AccessPlan &plan, Node *check);
  Node *claimInherited(const AccessPlan &plan, KeyRef key, ClaimRecord::Kind kind, Node *check);

  // Assumptions.cpp
  static KnownFunction builtinNamed(std::string_view owner, std::string_view name);
  void checkAssumptions();
  Node *assume(uint32_t base, uint32_t key, KnownFunction expected);
  Node *builtinAt(std::string_view path);
  Node *getBuiltinMember(Node *object, uint32_t name, const std::string &path);
  Node *translate(const insn::GetGlobal &instruction);
  Node *cacheAddress();
  BoundShape boundShape(uint32_t binding, CellKind kind, LayoutIndex layout);
  Node *boundHeader(Node *check, LayoutIndex layout);

  // Elements.cpp
  void guardElements(Node *object, TypeSet type);
  void guardUsualArray(Node *array);
  void guardUsualTypedArray(Node *array, TypeSet type);
  Node *forEachElementType(Node *object, TypeSet predicted,
                           const std::function<Node *(TypeSet)> &access);
  Node *getLength(Node *object, TypeSet predicted);
  Node *getElement(Node *object, TypeSet type, Node *index);
  Node *charCodeAt(Node *string, Node *index, bool mayMiss);
  void setElement(Node *array, Node *index, Node *value, ElementPosition position);
  void setTypedElement(Node *array, TypeSet type, Node *index, Node *value, TypeSet predicted);
  void setElementIfDense(Node *object, Node *index, Node *value,
                         const std::function<Node *()> &otherwise);
  Node *tryOwnElement(Node *object, Node *index);
  Node *getKeyed(Node *object, Node *key);
  Node *translate(const insn::GetKeyed &instruction);
  void translate(const insn::SetKeyed &instruction);
  Node *translate(const insn::HasProperty &instruction);

  // Iteration.cpp
  void translate(const insn::IterOpen &instruction);
  void translate(const insn::IterStep &instruction);
  void translate(const insn::IterTake &instruction);
  void translate(const insn::IterClose &instruction);
  Node *stepGenerically(Reg iterator, Reg next);
  Node *codePointAt(Node *string, Node *index);
  void stepString(const insn::IterStep &instruction, Node *index);
  void finishStepIf(Node *isDone, Reg destination, uint32_t target, Reg next, Node *finalNext,
                    const std::function<void()> &beforeLeaving = {});
  bool closesNothing(const Activation &activation, const HandlerRecord &handler) const;

  // ForIn.cpp
  Node *translate(const insn::ForInOpen &instruction);
  void translate(const insn::ForInStep &instruction);
  Node *tryDenseElement(Node *array, Node *index);
  Node *keepsEnumeratedKeys(Node *object, Node *state);
  Node *tryEnumeratedValue(Node *object, EnumeratedKey key);

  // NativeIterators.cpp. Those that take a call, and the next, give null where they do not apply.
  Node *nextOfNativeIterator(Node *iterator);
  Node *inlineIteratorCreation(const CallOperands &call, const BuiltinInfo &method);
  Node *inlineNativeNext(const CallOperands &call, const BuiltinInfo &method);
  Node *allocateNativeIterator(Node *target, IteratedKind kind, IterationKind gives);
  void guardOriginalMethods(Node *iterator, const NativeIterator &native);
  /// False if the instruction is still to be built.
  bool openNativeIterator(const insn::IterOpen &instruction, TypeSet type);
  const NativeIterator *openedNatively(const Node *iterator) const;
  /// Builds the way out of a step for when the condition holds, which starts with the function.
  using FinishIf = std::function<void(Node *, const std::function<void()> &)>;
  Node *stepNatively(Node *iterator, NativeIterator native, const FinishIf &finishIf);
  Node *takeNatively(Node *iterator, NativeIterator native);
  Node *stepTable(Node *iterator, NativeIterator native, const FinishIf &finishIf);
  Node *stepArray(Node *iterator, IterationKind gives, const FinishIf &finishIf);

  // RegExps.cpp. The last two give null where they do not apply.
  Node *translate(const insn::NewRegExp &instruction);
  std::optional<uint32_t> findSoleMatch(const insn::NewRegExp &literal) const;
  bool onlyTestsResult() const;
  Node *methodOfRegExpLiteral(const Node *object, KeyRef key);
  Node *inlineMatch(const CallOperands &call, const BuiltinInfo &method, Node *entry);

  // StringMethods.cpp
  bool guardStringsThenIntegers(const CallOperands &call, size_t stringCount);
  Node *findInLiteral(const Node *text, const Node *wanted);
  Node *inlineStringRange(const CallOperands &call, std::string_view name);

  // Calls.cpp
  Node *translate(const insn::Call &instruction);
  Node *translate(const insn::CallMethod &instruction);
  Node *translate(const insn::Construct &instruction);
  Node *translate(const insn::ConstructForward &instruction);
  Node *callAsPredicted(const CallOperands &call);
  Node *buildCall(const CallOperands &call, std::span<const CallTarget> targets, bool isOpen);
  Node *isCodeOf(Node *code, const KnownFunction &function);
  void guardCallee(Node *callee, const KnownFunction &function);
  KnownFunction functionOf(const CallTarget &target) const;
  Node *callKnown(const CallOperands &call, const KnownFunction &function,
                  std::span<const CallTarget> targets);
  Node *callScript(CallOperands call, FunctionRef function, VariantId variant);
  Node *allocateReceiver(Node *newTarget);
  Node *callTyped(const CallOperands &call, VariantId variant, uint32_t entry);
  Node *callEntry(Node *entry, const CallOperands &call, uint16_t writes = heaps::All);
  Node *callUnknown(const CallOperands &call);

  // Inlining.cpp
  /// How often the instruction runs in this graph, for each instruction that the profiled runs ran.
  /// Nothing without a saved profile.
  std::optional<double> shareOfRun(uint32_t offset) const;
  bool shouldInline(const CallOperands &call, FunctionRef function, VariantId variant) const;
  /// The one function that an instruction is expected to call implicitly, if it is to be inlined.
  std::optional<Script> inlinableTarget(const CallOperands &call) const;
  Node *inlineCall(const CallOperands &call, Script callee, const PendingWork &pending = {});
  /// The same, but leaves the paths that return for the caller to go on from.
  std::vector<Edge> inlineBody(const CallOperands &call, Script script, const PendingWork &pending);
  void returnToCaller(Node *value, bool isDone);

  // Builtins.cpp
  Node *callBuiltin(const CallOperands &call, BuiltinId builtin);
  Node *inlineArrayConstruction(const CallOperands &call);
  Node *inlineIsArray(const CallOperands &call, Node *entry);
  Node *inlineMethod(const CallOperands &call, const BuiltinInfo &info);
  Node *inlineAt(const CallOperands &call, TypeSet type);
  Node *inlineAffixTest(const CallOperands &call, bool isAtEnd);
  Node *inlineNumberTest(const CallOperands &call, const BuiltinInfo &info);
  Node *inlineCollectionMethod(const CallOperands &call, const BuiltinInfo &info);
  bool isUntouchedLiteral(const Node *value) const;
  Node *inlineForwardedCall(const CallOperands &call, const BuiltinInfo &info);
  bool guardHarmlessOperands(const CallOperands &call, const BuiltinInfo &info);
  TypeSet predictedOperand(const Node *value) const;

  // BigInts.cpp
  Node *buildBigIntOperator(Opcode opcode, Node *a, TypeSet aTypes, Node *b, TypeSet bTypes);
  Node *inlineBigIntTruncation(const CallOperands &call, bool isSigned);

  // KeyTests.cpp
  Node *testKey(Node *object, Node *key, bool mustBeOwn);
  Node *inlineSameValue(Node *a, Node *b);
  Node *inlineObjectMethod(const CallOperands &call, const BuiltinInfo &info);

  // TableLookups.cpp
  Node *lookUpInTable(Node *table, bool isMap, Node *key, bool givesValue);
  Node *searchTable(Node *table, bool isMap, Node *key,
                    const std::function<Node *(Node *)> &ifFound, Node *ifAbsent,
                    const std::function<Node *()> &ask);

  // ByteAccess.cpp
  Node *inlineBufferMethod(const CallOperands &call, const BuiltinInfo &info);
  Node *inlineDataViewMethod(const CallOperands &call, const BuiltinInfo &info);
  Node *addressInDataView(Node *view, Node *index, uint32_t size);

  // MathFunctions.cpp
  Node *inlineMath(const CallOperands &call, BuiltinId builtin);
  Node *inlineRounding(std::string_view name, Node *value);
  Node *inlineExtreme(bool isMax, std::span<Node *const> values);

  // Intrinsics.cpp
  Node *translate(const insn::CallIntrinsic &instruction);
  Node *buildIntrinsic(Intrinsic intrinsic, const std::vector<Node *> &arguments);
  Node *newArrayOfLength(Node *length, TypeSet predicted);

  // Coroutines.cpp
  Node *translate(const insn::NewCoroutine &);
  void translate(const insn::LoadResumeState &instruction);
  void translate(const insn::Suspend &instruction);
  void translate(const insn::Resume &instruction);
  std::optional<Reg> resumeStateRegister() const;
  /// Whether the code here may be on its way to a Resume.
  bool isResuming() const;
  void dispatchResumption(const insn::Switch &instruction);
  Node *allocateCoroutine(Node *header, Node *asyncState);
  Node *resolveAsyncFunction(Node *coroutine, Node *value);
  void finishIfResumed(const Activation &activation);

  // Generators.cpp. Those that give a node give null where they do not apply.
  Node *allocateGenerator();
  Node *allocateFromKnownHeader();
  Node *iteratorOfIterator(Node *iterable);
  Node *methodOfFreshGenerator(Node *generator, std::string_view name);
  Node *claimGeneratorMethod(uint32_t binding, std::string_view name);
  std::optional<Script> resumableBody(Node *generator) const;
  std::vector<Edge> inlineResumption(Node *generator, Script body, Node *sent,
                                     const PendingWork &pending);
  void startRunning(Node *generator, Node *sent);
  Node *resumeThroughEntry(const CallOperands &call, Node *builtinEntry);
  Node *inlineGeneratorNext(const CallOperands &call, Node *builtinEntry);
  /// False, like the next, if the instruction is still to be built.
  bool stepGenerator(const insn::IterStep &instruction);
  bool closeFreshGenerator(Node *generator);

  // UserIterators.cpp. False if the instruction is still to be built.
  bool openUserIterator(const insn::IterOpen &instruction);
  bool stepUserIterator(const insn::IterStep &instruction);
  void leaveStep(const insn::IterStep &instruction, Node *isDone, Node *value, Node *next);

  // Proxies.cpp
  struct Trap {
    Node *target;
    Node *handler;
    Node *method;
  };
  Trap findTrap(Node *proxy, std::string_view name);
  /// Builds only `otherwise` unless the site has a trap to inline. `value` is null unless it
  /// stores.
  Node *accessProxy(Completion trap, Node *object, Node *key, Node *value,
                    const std::function<Node *()> &otherwise);
  Node *callTrap(Completion trap, const CallOperands &call, Script script, Node *key);
  Node *promisesNothing(Node *target);
  Node *callProxy(const CallOperands &call);
  Node *allocateProxy(const CallOperands &call);
  Node *inlineReflection(const CallOperands &call, const BuiltinInfo &info);

  Compilation &compilation;
  ProgramTables &tables;
  const CompileJob &job;
  const std::set<uint32_t> &peeledLoops;

  Activation root;
  Activation *frame = &root;
  /// Of the current instruction; null if nothing is predicted.
  const SiteFacts *facts = nullptr;
  Checkpoint checkpoint;
  bool instructionHadEffect = false;

  uint32_t loopDepth = 0;
  uint32_t loopsBuilt = 0;
  uint32_t opaqueCalls = 0;
  /// The nodes in first rounds, which do not count towards the inlining budget.
  uint32_t peeledNodes = 0;
  std::unordered_map<const Node *, KnownFunction> knownFunctions;
  std::unordered_map<const Node *, KeyRef> literalStrings;
  /// The rest arrays of inlined calls that nothing can change.
  std::set<const Node *> constantArrays;
  std::unordered_map<const Node *, const LiveValue *> liveValues;
  std::unordered_map<const Node *, CalleeChoice> calleeChoices;
  std::unordered_map<const Node *, NativeIterator> nativeIterators;
  std::unordered_map<const Node *, RegExpLiteral> regExpLiterals;
  std::unordered_map<const Node *, FreshGenerator> freshGenerators;
  /// The functions of those generators, which each have a binding.
  Interned<FunctionRef> generatorFunctions;
  /// The keys of object literals, as strings of the unit that is beside them.
  std::unordered_map<const Node *, std::pair<uint32_t, std::span<const uint32_t>>> literalKeys;
  std::set<const Node *> withObjects;
  /// By the keys that for-in loops give.
  std::unordered_map<const Node *, EnumeratedKey> enumerations;
  /// Those that are expected to be over arrays.
  std::set<const Node *> arrayEnumerations;
};

} // namespace kiln::ir

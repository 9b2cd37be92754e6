//===- Evaluator.h - The abstract meaning of each instruction -------------===//
//
// An evaluator runs the blocks of one variant. Its public operations are those of
// the language, as the current instruction performs them; the models of builtins
// are written with them.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/inference/Solver.h"

namespace kiln::inference {

/// The keys that may name a property, as opposed to an element.
inline constexpr TypeSet kNameTypes = types::Any - types::Number - types::Nullish - types::Boolean;

class Evaluator {
public:
  /// Stands in for a block: it brings the parameters to block 0.
  static constexpr uint32_t kEntry = kNone;

  Evaluator(Solver &solver, Variant &variant);
  void runBlock(uint32_t index);

  // Evaluator.cpp
  Site &site();
  /// Adds that the load may have found nothing. If it never finds anything, it gives undefined.
  Value orMissing(const Value &value, Absence absence);

  // Allocations.cpp
  /// The object that the current site makes. `tag` tells apart those of the same kind.
  Object &allocate(ObjectKind kind, TypeSet type, uint32_t tag = 0);
  /// The same, with a prototype named by its path.
  Object &allocate(ObjectKind kind, std::string_view prototype, uint32_t tag = 0);
  Value newArray(const Value &elements, uint32_t tag = 0);
  Value newTuple(const std::vector<Value> &elements, uint32_t tag = 0);

  // Operators.cpp
  Value toPrimitive(const Value &value);
  Value numberOf(const Value &value);
  /// ToNumber where the program asks for it, which takes the command line for sizes.
  Value parsedNumber(const Value &primitive);

  // Properties.cpp
  Value getProperty(const Value &receiver, Key key);
  Value getKeyed(const Value &receiver, const Value &key);
  /// Of all own properties and elements.
  Value ownValues(const Value &value);
  Value prototypeOf(const Value &value);

  // PropertyStores.cpp
  void setProperty(const Value &receiver, Key key, const Value &value);
  void defineProperty(const Value &receiver, Key key, const Value &value);
  void setKeyed(const Value &receiver, const Value &key, const Value &value);
  void defineKeyed(const Value &receiver, const Value &key, const Value &value);
  void defineAccessor(const Value &receiver, const Value &key, const Value &getter,
                      const Value &setter);
  void deleteKeyed(const Value &receiver, const Value &key);
  void copyProperties(const Value &target, const Value &source);
  void spreadProperties(const insn::CopyProperties &spread);
  void copyValues(const Value &target, const Value &source);
  void setPrototypeOf(const Value &value, const Value &prototype);
  /// The objects' layouts, or their elements' representation, can no longer be predicted.
  void makeIrregular(const Value &value);

  // Elements.cpp
  /// At `index`, or at any if that is kNone.
  Value elementOf(Object &object, uint32_t index = kNone);
  Value elementsOf(const Value &value);
  Value keysOf(Object &collection);
  void addElement(const Value &array, const Value &element);
  /// What iterating over `iterable` yields.
  Value iterate(const Value &iterable);
  /// A builtin iterator that yields `element`.
  Value newIterator(const Value &element, std::string_view prototype);
  Value awaited(const Value &value);

  // Calls.cpp
  Value call(const Value &callee, const Call &call);
  Value callUnknown(const Call &call);
  Value callImplicitly(const Value &callee, const Value &receiver, std::vector<Value> arguments);
  /// The elements of an array or an arguments object, as arguments.
  Arguments spreadOf(const Value &list);
  Arguments spreadArguments(Reg array);

  Solver &solver;
  Heap &heap;

private:
  /// A test whose result a branch may use to narrow its operands.
  struct Condition {
    Opcode opcode = Opcode::Move;
    uint32_t step = kNone;
    Reg lhs = 0;
    Reg rhs = 0;
    Value left;
    Value right;
    /// For TypeOfIs: the types that pass.
    TypeSet passing;
  };
  struct Lookup;

  // Evaluator.cpp
  const Step &step() const { return plan.steps[stepIndex]; }
  Key keyOf(uint32_t string) { return heap.keys.of(plan.function.unit, string); }
  std::vector<Value> valuesOf(RegRange range) const;
  Arguments ownArguments();
  void loadParameters();
  void beginStep();
  void flowTo(uint32_t target);
  void noteMixedRegister(Reg reg, const Value &before);
  bool isComparedNext() const;
  Value loadVariable(Cell &cell, uint32_t variable);
  void storeVariable(Cell &cell, uint32_t variable, const Value &value);
  void returnValue(const Value &value);

  // Instructions.cpp
  /// Gives the value of the first Def; control flow and other outputs are its own business.
  Value evaluate(Instruction instruction);
  Value evaluateVariable(Instruction instruction);
  Value evaluateOperator(Instruction instruction);
  Value evaluateAccess(Instruction instruction);
  Value evaluateLiteral(Instruction instruction);
  Value evaluateCallOrIteration(Instruction instruction);
  Value evaluateControl(Instruction instruction);
  Value evaluateUnknown(Instruction instruction);
  /// The register that is this operand of the current instruction.
  Value &operand(size_t index);
  Value globalObject();

  // Allocations.cpp
  Value newScope(uint32_t info);
  Value newClosure(const insn::NewClosure &instruction);
  Value newObject(const insn::NewObject &instruction);
  Value newArguments(TypeSet type, uint32_t first);
  Value setUpClass(const Value &constructor, const Value &parent);
  Value newCoroutine();

  // Operators.cpp
  Value binaryOperator(Instruction instruction);
  Value unaryOperator(Opcode opcode, const Value &operand);

  // Branches.cpp
  Value test(Condition tested);
  void expectFalsy(const Value &value);
  Value typeTest(Instruction instruction);
  Value testTypes(Reg reg, TypeSet passing);
  bool assume(const Condition &tested, bool outcome, Value &left, Value &right);
  bool assumeEqual(bool isLoose, bool outcome, Value &left, Value &right);
  Value assumeTruth(const Value &value, bool outcome);
  Value assumeInstance(const Value &value, const Value &constructor, bool outcome);
  bool isWrittenBetween(Reg reg, uint32_t first, uint32_t end) const;
  void refine(Reg reg, const Value &value, uint32_t asOf);
  bool assumeTag(const Step &test, const Value &tag, bool outcome);
  void undoRefinements();
  bool assumeBranch(Instruction instruction, bool isTaken);
  void branch(Instruction instruction);
  void switchOn(const insn::Switch &instruction);

  // Properties.cpp
  Property &propertyOf(Object &object, Key key);
  void search(Lookup &lookup, Object &holder, const Value &receiver, uint32_t depth);
  void searchPrototypes(Lookup &lookup, Object &object, const Value &receiver, uint32_t depth);
  void searchFor(Lookup &lookup, Object &start, const Value &receiver, uint32_t depth);
  Value argumentCount(Variant &frame);
  Value finish(Lookup &lookup);
  Value getNamed(const Value &receiver, Key key);
  Value getGlobal(const insn::GetGlobal &load);
  Value getSuper(const Value &home, const Value &key, const Value &receiver);
  Value getComputed(Object &object, uint32_t depth);
  bool mayInherit(Object &object, Key key, const Object &function, uint32_t depth);

  // PropertyStores.cpp
  Value settersFor(const Value &holders, Key key, uint32_t depth = 0);
  std::optional<Reg> copiedObject(const insn::SetKeyed &store) const;
  void evaluateSetKeyed(const insn::SetKeyed &store);
  void storeThroughUnknown(Key key, const Value &value);

  // Elements.cpp
  void storeElement(Object &object, uint32_t index, const Value &value);
  Value openIterator(const Value &iterable, Value &next);
  Value getIterator(const Value &iterable);
  Value stepIterator(const Value &iterator, const Value &next);
  Value takeFromIterator(Instruction instruction);
  void closeIterator(const Value &iterator);
  void suspend(SuspendKind kind, const Value &value);
  Value resume();

  // Calls.cpp
  Value evaluateCall(Instruction instruction);
  Value construct(Reg callee, Reg newTarget, Arguments arguments);
  Value callObject(Object &callee, const Call &call);
  Value callClosure(Object &callee, Call call);
  Value callBound(Object &callee, const Call &call);
  Value receiversOf(const Object &callee, const Call &call);

  // Modules.cpp
  Value loadUnitVariable(const insn::GetUnitVar &load);
  /// Nothing unless the current call is a `require` of one of the units.
  std::optional<Value> requiredValue(RegRange arguments);

  // Intrinsics.cpp
  Value callIntrinsic(const insn::CallIntrinsic &instruction);

  Variant &variant;
  const FunctionPlan &plan;
  std::vector<Value> registers;
  uint32_t blockIndex = 0;
  uint32_t stepIndex = 0;
  Condition condition;
  /// The registers that a branch has narrowed, with their earlier values.
  std::vector<std::pair<Reg, Value>> refined;
  /// The builtins and bound functions that the current instruction is in.
  std::vector<const Object *> activeNatives;
};

} // namespace kiln::inference

//===- Program.h - What inference found, by syntax and by object ----------===//
#pragma once

#include "analysis/inference/Layouts.h"
#include "analysis/lint/program/Tree.h"

namespace kiln::lint {

using inference::Key;
using inference::ObjectId;
using inference::Range;
using AbstractObject = inference::Object;
using AbstractValue = inference::Value;
using Clone = inference::Variant;

/// One instruction in one variant.
struct Op {
  const inference::Step &step() const { return variant->plan.steps[index]; }
  Instruction instruction() const { return step().instruction; }
  template <typename T> bool is() const { return instruction().is<T>(); }
  /// Null unless it loads, calls or allocates.
  const inference::Site *site() const { return variant->sites[index].get(); }
  /// In the order of Instruction::forEachUse.
  const AbstractValue &input(size_t position) const {
    return variant->values[step().firstType + 1 + position];
  }
  const AbstractValue &result() const { return variant->values[step().firstType]; }
  /// Code is met in about the order in which it first runs. 0 if it does not.
  uint32_t order() const { return variant->firstMet[index]; }
  bool isSameInstruction(Op other) const {
    return &variant->plan == &other.variant->plan && index == other.index;
  }

  const Clone *variant;
  uint32_t index;
};

struct Place {
  FunctionRef function;
  /// In the source: where it is shown, and the position of an instruction that runs when it does.
  uint32_t offset = 0;
  uint32_t anchor = 0;
  auto operator<=>(const Place &) const = default;
};

/// The union of some values.
struct Summary {
  TypeSet types;
  /// Leaves out the values of which inference cannot tell.
  TypeSet definite;
  std::vector<ObjectId> objects;
  Range range;
  bool isUncertain = false;
};

/// A class, as its constructor and kNone; or an allocating instruction.
using Origin = std::pair<FunctionRef, uint32_t>;

/// One bit each for booleans, numbers, strings, symbols, BigInts and objects.
uint32_t familiesOf(TypeSet types);
/// Such as "a number or a string".
std::string describeFamilies(uint32_t families);

class Program {
public:
  Program(inference::Solver &solver, inference::Layouts &layouts);

  const UnitTree &treeOf(uint32_t unit);
  /// The node of this kind that the instruction stands on, or null.
  const Tree *treeOf(Op op, syntax::NodeKind kind);
  static FunctionRef functionOf(const Tree &function);

  // From syntax to inference
  std::span<const Clone *const> variantsOf(FunctionRef function) const;
  std::span<const Clone *const> variantsAround(const Tree &tree) const {
    return variantsOf(functionOf(*tree.function));
  }
  /// The instructions of the node that run, in all variants.
  std::vector<Op> opsAt(const Tree &tree, std::initializer_list<Opcode> opcodes);
  /// Where the expression gets its value. Nothing if it does not run.
  std::optional<Op> opOf(const Tree &expression, const Clone &variant);
  void addValue(Summary &summary, const Tree &expression, const Clone &variant);
  Summary valueOf(const Tree &expression);
  void add(Summary &summary, const AbstractValue &value) const;
  void addParameter(Summary &summary, const Clone &variant, uint32_t index) const;

  // From inference to syntax
  Place placeOf(Op op);
  Place placeOf(const Tree &tree);
  Place placeOf(const AbstractObject &object);
  /// The instruction of the program that is to blame: the site, or the call of its builtin.
  static std::optional<Op> opOf(const inference::Site *site);
  std::optional<Op> opOf(const inference::Heap::Cursor &cursor) const;

  // Objects
  std::span<const ObjectId> objectsOf(const AbstractValue &value) const {
    return heap.sets[value.objects];
  }
  /// Where it is the receiver of an access, a method call or an iteration.
  std::span<const Op> accessesOf(ObjectId object) const { return accesses[object]; }
  /// For a literal or an instance.
  static Origin originOf(const AbstractObject &object);
  const std::map<Origin, std::vector<ObjectId>> &origins() const { return byOrigin; }
  /// Whether its origin may make more than one object.
  bool hasSiblings(const AbstractObject &object) const;
  /// Such as "Point" or "{x, y}".
  std::string nameOf(const AbstractObject &object) const;
  std::string nameOf(inference::KeyList keys) const;
  /// Such as "Array.prototype.push", if the call reaches a builtin directly; else empty.
  static std::string builtinOf(Op call);

  // Heat
  /// The loops and recursions around it, counted through calls.
  uint32_t depthOf(const Clone &variant) const { return depths[variant.id]; }
  uint32_t depthOf(Op op);
  std::optional<Op> hottest(std::span<const Op> ops);
  std::span<const Op> callersOf(const Clone &variant) const { return callers[variant.id]; }

  inference::Solver &solver;
  inference::Heap &heap;
  inference::Layouts &layouts;
  /// The live ones, but for those of builtins.
  std::vector<const Clone *> variants;

private:
  struct Code {
    /// By step.
    std::vector<uint32_t> positions;
    std::vector<uint8_t> loopDepths;
    /// Steps, in order of position.
    std::vector<uint32_t> byPosition;
  };

  const Code &codeOf(const inference::FunctionPlan &plan);
  void indexAccesses(const Clone &variant);
  void findDepths(const std::vector<Clone *> &live);

  std::map<uint32_t, UnitTree> trees;
  std::unordered_map<const inference::FunctionPlan *, Code> codes;
  std::map<FunctionRef, std::vector<const Clone *>> byFunction;
  std::map<Origin, std::vector<ObjectId>> byOrigin;
  std::vector<std::vector<Op>> accesses;
  std::vector<std::vector<Op>> callers;
  std::vector<uint32_t> depths;
};

} // namespace kiln::lint

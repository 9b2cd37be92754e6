//===- Lowering.h - The fast and slow paths of each high-level op ---------===//
//
// This is the one place that knows how values are boxed and cells are laid out, for every
// back end. The methods are spread over this folder's files, as the headings below say. The
// first under each lowers the ops of its subject, and gives null for any other.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/ir/RuntimeAccess.h"
#include "codegen/lower/Lower.h"

#include <unordered_map>
#include <unordered_set>

namespace kiln::ir {

class Lowering : Emitter {
public:
  Lowering(Graph &graph, ProgramTables &tables) : Emitter(graph), tables(tables) {}

  void run();

private:
  // Lowering.cpp
  Node *lowerNode(Node *node);
  Node *append(Node *node) override;
  Node *placed(Node *value);
  /// The high-level node that a lowered value came from, or the value itself.
  const Node *origin(const Node *value) const;
  Node *bits(uint64_t value) { return integer(static_cast<int64_t>(value)); }
  Node *isNonZero(Node *value) { return invert(equal(value, integer(0))); }
  template <typename Build> void when(Node *condition, BranchHint hint, Build &&build) {
    Join done(*this);
    done.addIf(condition, hint, [&] {
      build();
      return nothing();
    });
    done.finish(nothing());
  }

  // Numbers.cpp
  Node *lowerNumberOp(Node *node);
  void findImpureFloats();
  Node *isInt32(Node *value) { return invert(below(value, bits(Value::kInt32Tag))); }
  Node *isNumber(Node *value) { return isNonZero(both(value, bits(Value::kInt32Tag))); }
  /// Takes off the offset of a double. The tag of integers does for that, and saves a register.
  Node *unshift(Node *value) {
    static_assert(Value::kInt32Tag + Value::kDoubleOffset == 0);
    return add(value, bits(Value::kInt32Tag));
  }
  Node *isDouble(Node *value) { return isDoubleBits(unshift(value)); }
  /// Of a value less the offset.
  Node *isDoubleBits(Node *unshifted) {
    return below(unshifted, bits(Value::kInt32Tag - Value::kDoubleOffset));
  }
  Node *int32Of(Node *value) { return emit(Op::SignExtend, {emit(Op::ToWord32, {value})}); }
  Node *doubleOf(Node *value) { return emit(Op::FloatFromBits, {unshift(value)}); }
  Node *tagInt32(Node *number);
  Node *tagInteger(Node *number);
  Node *tagDouble(Node *number);
  Node *isWithin(Node *number, int64_t kinds, uint32_t provenBounds = 0);
  Node *lowerBoxInt(const Node *node);
  Node *lowerUnboxInt(const Node *node);
  Node *exactInt(Node *number, int64_t kinds, ExitReason reason);
  Node *lowerUnboxFloat(const Node *node);
  Node *lowerTruncateValue(const Node *node);
  Node *truncateFloat(Node *number);
  Node *lowerCheckedMul(const Node *node);
  Node *lowerRemainderOfSum(Node *node);
  Node *lowerFloatMod(Node *a, Node *b);
  Node *lowerGenericOperator(const Node *node);
  void addNumberPaths(Join &result, Opcode opcode, Node *a, Node *b);

  // TypeTests.cpp
  Node *lowerTypeTest(Node *node);
  Node *testType(Node *value, TypeSet tested, TypeSet known);
  Node *testImmediate(Node *value, TypeSet tested, TypeSet known);
  Node *testKind(Node *kind, TypeSet tested, TypeSet known);
  Node *isCell(Node *value, TypeSet known);
  Node *kindOf(Node *cell) {
    return load(Width::U8, heapId(heaps::Header), cell, Cell::kKindOffset);
  }
  Node *lowerTruthy(const Node *node);
  Node *lowerStrictEqual(const Node *node);

  // Objects.cpp
  Node *lowerShapeOp(Node *node);
  Node *lowerObjectOp(Node *node);
  Node *loadCell(uint32_t cell);
  Node *loadValue(int64_t slot);
  Node *module() { return addressOf(*this, {CodeSymbol::Kind::Module}); }
  void bindUnless(Node *holds, const Node *node, Helper helper, const std::vector<Node *> &inputs);
  Node *lowerBindingCheck(Node *node);
  Node *lowerDispatch(const Node *node);
  void lowerCheckClosure(const Node *node);
  Node *increment(Node *base, int64_t offset, int64_t step);
  void countGenericPath(int64_t cost);
  Node *allocateBytes(size_t bytes);
  Node *lowerAllocate(const Node *node);
  void writeBarrier(Node *owner, Node *value, Node *base, int64_t offset, Node *index = nullptr);
  void lowerStoreHeader(Node *object, Node *header);
  Node *lowerHeaderPrototype(Node *header);
  Node *lowerInstancePrototype(const Node *node);
  Node *lowerInheritsFrom(const Node *node);
  Node *lowerReserveStorage(Node *object, int64_t count);
  void tryOneEntry(Join &result, Node *object, Node *key, Node *cache);
  Node *lowerCachedGet(const Node *node);
  Node *lowerCachedSet(const Node *node);
  Node *cachedSlot(Join &misses, Node *object, Node *cache);

  // Elements.cpp
  Node *lowerElementOp(Node *node);
  Node *lowerAllocateArray(const Node *node);
  Node *isDenseKind(Node *kind);
  Node *lowerKeyedGet(const Node *node);
  Node *lowerGetElement(const Node *node);
  void lowerSetElement(const Node *node);
  Node *admitElement(Join &slow, Node *array, Node *value);
  Node *lowerPopElement(const Node *node);
  Node *lowerStringChars(Node *string);
  Node *charCode(Node *isTwoByte, Node *chars, Node *index);
  Node *lowerCharCodeIfAny(const Node *node);
  Node *lowerCharString(Node *code);

  // Calls.cpp
  Node *lowerCall(Node *node);
  Node *call(Node *target, std::span<Node *const> arguments, Rep result, CallStyle style,
             int64_t flags);
  Node *callHelper(Helper helper, std::vector<Node *> inputs);
  Node *argumentList(std::span<Node *const> values);
  Node *lowerCallGeneric(const Node *node);
  Node *lowerCallTyped(const Node *node);

  ProgramTables &tables;
  std::unordered_map<const Node *, const Node *> origins;
  /// For each check of a binding, the nodes that read what it bound.
  std::unordered_map<const Node *, std::vector<Node *>> boundReads;
  /// BoxFloat nodes whose input may be a NaN with arbitrary bits.
  std::unordered_set<const Node *> impureBoxes;
};

} // namespace kiln::ir

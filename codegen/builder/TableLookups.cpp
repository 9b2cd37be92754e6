//===- TableLookups.cpp - Finding a key in a Map or a Set, in place -------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/builtins/collections/OrderedTable.h"

namespace kiln::ir {
namespace {

/// It has no hash yet, and equals no key by its address.
bool isFreshString(const Node *key) {
  return key->is(Op::CallHelper) && key->types == types::String;
}

} // namespace

/// This is the search of OrderedTable.cpp, as far as its first group and candidate settle it. It
/// gives what `ifFound` makes of the entry's address, or `ifAbsent`; `ask` does the whole search.
Node *GraphBuilder::searchTable(Node *table, bool isMap, Node *key,
                                const std::function<Node *(Node *)> &ifFound, Node *ifAbsent,
                                const std::function<Node *()> &ask) {
  TypeSet predicted = predictedOperand(key);
  if (facts == nullptr || loopDepth == 0 || key->is(Op::VirtualObject) ||
      (predicted != types::Int32 && !predicted.maybe(types::AnyObject | types::String)) ||
      isFreshString(key))
    return ask();
  Node *bits = key;
  if (predicted == types::Int32)
    bits = either(
        emit(Op::ZeroExtend, {emit(Op::ToWord32, {check(Op::CheckRange, {toIndex(key, predicted)},
                                                        ExitReason::Overflow, 0)})}),
        integer(std::bit_cast<int64_t>(Value::kInt32Tag)));
  else if (predicted.is(types::AnyObject))
    guardType(key, types::AnyObject);

  HeapId heap = heapId(heaps::Collections);
  Join result(*this);
  Join unsettled(*this);
  // Loaded before the first branch, so that a loop can keep them.
  Node *seed = load(Width::Word, heap, table, offsetof(OrderedTable, seed));
  Node *mask = load(Width::U32, heap, table, offsetof(OrderedTable, indexMask));
  Node *index = load(Width::Word, heap, table, offsetof(OrderedTable, index));
  result.addIf(equal(mask, integer(0)), ifAbsent, BranchHint::Unusual);
  if (block == nullptr)
    return result.finish();
  bool isText = predicted != types::Int32 && !predicted.maybe(types::AnyObject);
  if (predicted != types::Int32 && !predicted.is(types::AnyObject))
    unsettled.addIf(invert(hasType(key, isText ? types::String : types::AnyObject)), nothing());
  Node *hash = nullptr;
  if (isText) {
    hash = loadAnew(Width::U32, add(key, integer(offsetof(String, cachedHash))));
    unsettled.addIf(equal(hash, integer(0)), nothing());
  } else {
    Node *factor = integer(std::bit_cast<int64_t>(OrderedTable::kHashFactor));
    hash = emit(Op::Shr, {emit(Op::Mul, {emit(Op::Xor, {seed, bits}), factor}), integer(32)});
  }
  Node *place = both(hash, mask);
  if (!isMap) {
    Node *filter = add(index, emit(Op::Shl, {mask, integer(2)}));
    Node *byte = load(Width::U8, heap, filter, sizeof(ByteArray) + sizeof(uint32_t), place);
    Node *bit = emit(Op::Shr, {hash, integer(OrderedTable::kFilterShift)});
    result.addIf(equal(both(emit(Op::Shr, {byte, bit}), integer(1)), integer(0)), ifAbsent);
  }
  Node *tag = sub(hash, place);
  Node *first = both(place, integer(-int64_t{OrderedTable::kGroupSize}));
  Node *slot = nullptr;
  Node *position = nullptr;
  for (size_t i = 0; i < OrderedTable::kGroupSize; ++i) {
    slot = load(Width::U32, heap, index,
                static_cast<int64_t>(sizeof(ByteArray) + i * sizeof(uint32_t)), first);
    Node *candidate = sub(emit(Op::Xor, {slot, tag}), integer(1));
    position =
        position == nullptr ? candidate : select(below(candidate, position), candidate, position);
  }

  auto [hasCandidate, hasNone] = branch(below(position, sub(mask, integer(1))));
  block = hasNone;
  unsettled.addIf(invert(equal(slot, integer(0))), nothing(), BranchHint::Unusual);
  result.add(ifAbsent);
  block = hasCandidate;
  Node *entry = add(add(load(Width::Word, heap, table, offsetof(OrderedTable, entries)),
                        integer(sizeof(ValueArray) + sizeof(Value))),
                    emit(Op::Shl, {position, integer(isMap ? 4 : 3)}));
  unsettled.addIf(invert(equal(load(Width::Word, heap, entry, 0), bits)), nothing(),
                  BranchHint::Unusual);
  result.add(ifFound(entry));
  unsettled.finish();
  return result.finish(ask());
}

Node *GraphBuilder::lookUpInTable(Node *table, bool isMap, Node *key, bool givesValue) {
  if (givesValue) {
    auto valueOf = [&](Node *entry) {
      Node *value = load(Width::Value, heapId(heaps::Collections), entry, sizeof(Value));
      value->types = value->predicted = types::Any;
      return value;
    };
    return searchTable(table, isMap, key, valueOf, undefined(),
                       [&] { return callHelper(Helper::MapGet, {table, key}); });
  }
  return boxBool(searchTable(
      table, isMap, key, [&](Node *) { return boolean(true); }, boolean(false),
      [&] {
        return invert(
            equal(callHelper(isMap ? Helper::MapHas : Helper::SetHas, {table, key}), integer(0)));
      }));
}

} // namespace kiln::ir

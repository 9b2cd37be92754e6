//===- NativeIterators.cpp - Loops over maps, sets and array entries ------===//
//
// The iterator is a real one, stepped in place. An entry is then an array like any
// literal, which a pattern takes apart without its ever being made.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/builtins/collections/Collections.h"

namespace kiln::ir {

void GraphBuilder::noteIteratorOrigin(const Node *iterator, const BuiltinInfo &method) {
  CellKind kind = method.owner == "Map.prototype"     ? CellKind::MapIterator
                  : method.owner == "Set.prototype"   ? CellKind::SetIterator
                  : method.owner == "Array.prototype" ? CellKind::ArrayIterator
                                                      : CellKind::Invalid;
  if (kind != CellKind::Invalid &&
      (method.name == "entries" || method.name == "keys" || method.name == "values"))
    nativeIterators[iterator] = {kind, method.name == "entries" ? IterationKind::Entries
                                       : method.name == "keys"  ? IterationKind::Keys
                                                                : IterationKind::Values};
}

void GraphBuilder::expectNativeIterator(const Node *iterable, TypeSet type, Node *iterator,
                                        Node *next) {
  auto origin = nativeIterators.find(iterable);
  if (block == nullptr ||
      (origin == nativeIterators.end() && type != types::Map && type != types::Set))
    return;
  NativeIterator expected = origin != nativeIterators.end() ? origin->second
                            : type == types::Map
                                ? NativeIterator{CellKind::MapIterator, IterationKind::Entries}
                                : NativeIterator{CellKind::SetIterator, IterationKind::Values};
  Node *answer = callHelper(Helper::StepsNatively,
                            {iterator, next, integer(static_cast<int64_t>(expected.kind)),
                             integer(static_cast<int64_t>(expected.iterationKind))});
  expected.isAsExpected = invert(equal(answer, integer(0)));
  nativeIterators[iterator] = expected;
}

bool GraphBuilder::stepNativeIterator(const insn::IterStep &instruction) {
  auto found = nativeIterators.find(reg(instruction.iterator));
  // A site whose guards keep failing has no predictions.
  if (found == nativeIterators.end() || found->second.isAsExpected == nullptr || facts == nullptr ||
      (compilation.facts.areObserved &&
       !predictedInput(0, reg(instruction.iterator)).is(types::AnyObject)))
    return false;
  guard(found->second.isAsExpected, ExitReason::WrongType);
  if (found->second.kind == CellKind::ArrayIterator)
    stepArray(instruction, found->second);
  else
    stepTable(instruction, found->second);
  return true;
}

void GraphBuilder::stepTable(const insn::IterStep &instruction, NativeIterator expected) {
  Node *iterator = reg(instruction.iterator);
  HeapId heap = heapId(heaps::Collections);
  constexpr int64_t kCursor = offsetof(TableIterator, cursor);
  bool isMap = expected.kind == CellKind::MapIterator;

  // This is TableCursor::advance, for a table that has not moved and an entry that is no hole.
  Join slow(*this);
  Join advanced(*this);
  auto slowIf = [&](Node *condition) { slow.addIf(condition, nothing(), BranchHint::Unlikely); };
  Node *table = load(Width::Word, heap, iterator, kCursor + offsetof(TableCursor, table));
  slowIf(equal(table, integer(0)));
  Node *entries = load(Width::Word, heap, iterator, kCursor + offsetof(TableCursor, entries));
  slowIf(invert(equal(entries, load(Width::Word, heap, table, offsetof(OrderedTable, entries)))));
  Node *position = load(Width::Length64, heap, iterator, kCursor + offsetof(TableCursor, position));
  slowIf(invert(less(position, load(Width::Length32, heap, table, offsetof(OrderedTable, used)))));
  Node *next = add(add(entries, integer(sizeof(ValueArray) + sizeof(Value))),
                   emit(Op::Shl, {position, integer(isMap ? 4 : 3)}));
  slowIf(equal(load(Width::Word, heap, next, 0), integer(Value::kEmpty)));
  store(Width::Word, heap, iterator, kCursor + offsetof(TableCursor, position),
        add(position, integer(1)));
  advanced.add(next);
  slow.finish();
  Node *entry = advanced.finish(callHelper(Helper::AdvanceIterator, {iterator}));

  finishStepIf(equal(entry, integer(0)), instruction.dst, instruction.done, instruction.next,
               empty());
  auto part = [&](bool isValue) {
    Node *value = load(Width::Value, heap, entry, isValue && isMap ? sizeof(Value) : 0);
    value->types = value->predicted = types::Any;
    return value;
  };
  frame->registers[instruction.dst] = expected.iterationKind == IterationKind::Entries
                                          ? newArray({part(false), part(true)})
                                          : part(expected.iterationKind == IterationKind::Values);
}

void GraphBuilder::stepArray(const insn::IterStep &instruction, NativeIterator expected) {
  Node *iterator = reg(instruction.iterator);
  HeapId heap = heapId(heaps::Collections);
  Node *array = load(Width::Value, heap, iterator, offsetof(IndexIterator, target));
  guardElements(array, types::Array);
  Node *index = load(Width::Length64, heap, iterator, offsetof(IndexIterator, index));
  Node *value = nullptr;
  if (expected.iterationKind != IterationKind::Keys) {
    guardUsualArray(array);
    guardProtector(offsetof(Protectors, arraysInheritNoElements));
  }
  finishStepIf(invert(below(index, loadLength(*this, array, types::Array))), instruction.dst,
               instruction.done, instruction.next, empty(), [&] {
                 store(Width::Value, heap, iterator, offsetof(IndexIterator, target), undefined());
               });
  if (expected.iterationKind != IterationKind::Keys) {
    Node *element = loadElement(*this, array, types::Array, index);
    value = select(hasType(element, types::Empty), undefined(), element);
  }
  store(Width::Word, heap, iterator, offsetof(IndexIterator, index), add(index, integer(1)));
  frame->registers[instruction.dst] = expected.iterationKind == IterationKind::Entries
                                          ? newArray({boxInt(index), value})
                                      : value != nullptr ? value
                                                         : boxInt(index);
}

} // namespace kiln::ir

//===- NativeIterators.cpp - The iterators of maps, sets and arrays -------===//
//
// An iterator is made and stepped in place, and so stays in registers unless it escapes. An entry
// is an array like any literal, which a pattern takes apart without its ever being made.
//
//===----------------------------------------------------------------------===//

#include "codegen/builder/GraphBuilder.h"
#include "runtime/builtins/collections/Collections.h"

namespace kiln::ir {
namespace {

constexpr int64_t kCursor = offsetof(TableIterator, cursor);
constexpr int64_t kCursorTable = kCursor + offsetof(TableCursor, table);
constexpr int64_t kCursorEntries = kCursor + offsetof(TableCursor, entries);
constexpr int64_t kCursorPosition = kCursor + offsetof(TableCursor, position);
constexpr HeapId kIteratorHeap = heapId(heaps::Collections);

Node *loadFromRealm(Emitter &emitter, Width width, size_t offset) {
  return emitter.loadAnew(width, runtimeAddress(emitter, offsetof(Runtime, mainRealm) + offset));
}

size_t protectorOf(IteratedKind kind) {
  return kind == IteratedKind::Array ? offsetof(Protectors, arrayIteration)
         : kind == IteratedKind::Map ? offsetof(Protectors, mapIteration)
                                     : offsetof(Protectors, setIteration);
}

Node *loadEntries(Emitter &emitter, Node *cell, int64_t offset) {
  Node *entries = emitter.load(Width::Value, kIteratorHeap, cell, offset);
  entries->types = entries->predicted = types::Internal | types::Empty;
  return entries;
}

} // namespace

/// `target` is known to be of that kind.
Node *GraphBuilder::allocateNativeIterator(Node *target, IteratedKind kind, IterationKind gives) {
  if (block == nullptr)
    return undefined();
  auto index = static_cast<int64_t>(kind);
  Node *known =
      loadFromRealm(*this, Width::Word, offsetof(Realm, iteratorHeaders) + offsets::word(index));
  Join found(*this);
  found.addIf(equal(known, integer(0)), BranchHint::Unlikely,
              [&] { return callHelper(Helper::IteratorHeader, {integer(index)}); });
  Node *header = found.finish(known);

  std::vector<Node *> words{header, integer(0)};
  if (kind == IteratedKind::Array) {
    words.insert(words.end(), {target, integer(0)});
  } else {
    store(Width::U8, kIteratorHeap, target, offsetof(OrderedTable, hasCursors), integer(1));
    words.insert(words.end(),
                 {integer(kTableIteratorSlotCount), target,
                  loadEntries(*this, target, offsetof(OrderedTable, entries)),
                  load(Width::Length32, kIteratorHeap, target, offsetof(OrderedTable, firstLive))});
  }
  words.push_back(integer(static_cast<int64_t>(gives)));
  Node *iterator = allocate(words, types::OtherObject);
  nativeIterators[iterator] = {kind, gives, header};
  return iterator;
}

Node *GraphBuilder::inlineIteratorCreation(const CallOperands &call, const BuiltinInfo &method) {
  if (facts == nullptr ||
      (method.name != "entries" && method.name != "keys" && method.name != "values"))
    return nullptr;
  auto [type, kind] = method.owner == "Map.prototype" ? std::pair(types::Map, IteratedKind::Map)
                      : method.owner == "Set.prototype"
                          ? std::pair(types::Set, IteratedKind::Set)
                          : std::pair(types::Array, IteratedKind::Array);
  if ((type == types::Array && method.owner != "Array.prototype") ||
      predictedOperand(call.receiver) - types::Nullish != type)
    return nullptr;
  guardType(call.receiver, type);
  return allocateNativeIterator(call.receiver, kind,
                                method.name == "entries" ? IterationKind::Entries
                                : method.name == "keys"  ? IterationKind::Keys
                                                         : IterationKind::Values);
}

/// That it has the original `next` and `[Symbol.iterator]`, and no `return`.
void GraphBuilder::guardOriginalMethods(Node *iterator, const NativeIterator &native) {
  guardProtector(protectorOf(native.kind));
  guard(
      equal(shapeOfHeader(*this, loadHeader(*this, iterator)), shapeOfHeader(*this, native.header)),
      ExitReason::WrongShape);
}

Node *GraphBuilder::nextOfNativeIterator(Node *iterator) {
  auto found = nativeIterators.find(iterator);
  // A site whose guards keep failing has no predictions.
  if (found == nativeIterators.end() || facts == nullptr)
    return nullptr;
  IteratedKind kind = found->second.kind;
  guardOriginalMethods(iterator, found->second);
  if (block == nullptr)
    return undefined();
  Node *next = loadFromRealm(*this, Width::Value,
                             offsetof(Realm, values) +
                                 offsets::word(static_cast<size_t>(nextValueOf(kind))));
  next->types = next->predicted = types::Function;
  knownFunctions[next] = builtinNamed(kind == IteratedKind::Array ? "%ArrayIteratorPrototype%"
                                      : kind == IteratedKind::Map ? "%MapIteratorPrototype%"
                                                                  : "%SetIteratorPrototype%",
                                      "next");
  return next;
}

bool GraphBuilder::openNativeIterator(const insn::IterOpen &instruction, TypeSet type) {
  Node *iterator = reg(instruction.iterable);
  if (facts != nullptr && (type == types::Map || type == types::Set)) {
    // This is iteratesPlainly; the guards on the iterator do the rest.
    bool isMap = type == types::Map;
    guardType(iterator, type);
    guard(equal(load(Width::Word, heapId(heaps::Rare), iterator, offsetof(Object, storage)),
                integer(0)),
          ExitReason::WrongShape);
    guard(equal(emit(Op::HeaderPrototype, {loadHeader(*this, iterator)}),
                staticValue(tables.intrinsicValue(isMap ? IntrinsicId::MapPrototype
                                                        : IntrinsicId::SetPrototype),
                            types::AnyObject)),
          ExitReason::WrongShape);
    guardProtector(protectorOf(isMap ? IteratedKind::Map : IteratedKind::Set));
    bool hadEffect = instructionHadEffect;
    iterator = allocateNativeIterator(iterator, isMap ? IteratedKind::Map : IteratedKind::Set,
                                      isMap ? IterationKind::Entries : IterationKind::Values);
    instructionHadEffect = hadEffect;
  }
  Node *next = nextOfNativeIterator(iterator);
  if (next == nullptr || block == nullptr) {
    nativeIterators.erase(iterator);
    return block == nullptr;
  }
  nativeIterators[iterator].isOpen = true;
  frame->registers[instruction.iterator] = iterator;
  frame->registers[instruction.next] = next;
  return true;
}

/// Null unless it is a native iterator whose `next` a loop or a pattern has found to be the
/// original.
const NativeIterator *GraphBuilder::openedNatively(const Node *iterator) const {
  auto found = nativeIterators.find(iterator);
  return found != nativeIterators.end() && found->second.isOpen && facts != nullptr ? &found->second
                                                                                    : nullptr;
}

Node *GraphBuilder::stepNatively(Node *iterator, NativeIterator native, const FinishIf &finishIf) {
  return native.kind == IteratedKind::Array ? stepArray(iterator, native.gives, finishIf)
                                            : stepTable(iterator, native, finishIf);
}

/// Gives the value, or Empty.
Node *GraphBuilder::takeNatively(Node *iterator, NativeIterator native) {
  Join value(*this);
  return value.finish(stepNatively(iterator, native, [&](Node *isDone, const auto &beforeLeaving) {
    value.addIf(isDone, BranchHint::None, [&] {
      bool hadEffect = instructionHadEffect;
      beforeLeaving();
      instructionHadEffect = hadEffect;
      return empty();
    });
  }));
}

Node *GraphBuilder::inlineNativeNext(const CallOperands &call, const BuiltinInfo &method) {
  auto found = nativeIterators.find(call.receiver);
  if (found == nativeIterators.end() || facts == nullptr ||
      !method.owner.starts_with(found->second.kind == IteratedKind::Array ? "%ArrayIterator"
                                : found->second.kind == IteratedKind::Map ? "%MapIterator"
                                                                          : "%SetIterator"))
    return nullptr;
  Node *value = takeNatively(call.receiver, found->second);
  if (value == nullptr)
    return nullptr;
  instructionHadEffect = true;
  Node *isDone = hasType(value, types::Empty);
  return allocate({loadFromRealm(*this, Width::Word, offsetof(Realm, iteratorResultHeader)),
                   integer(0), select(isDone, undefined(), value), boxBool(isDone)},
                  types::Object);
}

/// This is TableCursor::advance.
Node *GraphBuilder::stepTable(Node *iterator, NativeIterator native, const FinishIf &finishIf) {
  bool isMap = native.kind == IteratedKind::Map;
  Node *table = load(Width::Value, kIteratorHeap, iterator, kCursorTable);
  table->types = table->predicted = (isMap ? types::Map : types::Set) | types::Empty;
  finishIf(equal(table, empty()), [] {});
  Node *entries = loadEntries(*this, table, offsetof(OrderedTable, entries));
  Node *used = load(Width::Length32, kIteratorHeap, table, offsetof(OrderedTable, used));
  auto entryAt = [&](Node *position) { return emit(Op::Shl, {position, integer(isMap ? 1 : 0)}); };
  auto partOf = [&](Node *position, bool isValue) {
    Node *part =
        load(Width::Value, kIteratorHeap, entries,
             sizeof(ValueArray) + offsets::word(isValue && isMap ? 2 : 1), entryAt(position));
    part->types = types::Any | types::Empty;
    part->predicted = types::Any;
    return part;
  };

  Node *seen = loadEntries(*this, iterator, kCursorEntries);
  Node *last = load(Width::Length64, kIteratorHeap, iterator, kCursorPosition);
  Join slow(*this);
  Join settled(*this);
  auto finish = [&] { store(Width::Value, kIteratorHeap, iterator, kCursorTable, empty()); };
  slow.addIf(invert(equal(seen, entries)), nothing(), BranchHint::Unlikely);
  finishIf(invert(less(last, used)), finish);
  slow.addIf(equal(partOf(last, false), empty()), nothing(), BranchHint::Unlikely);
  settled.add(last);
  slow.finish();
  Node *sought = callHelper(Helper::SeekEntry, {table, seen, last});
  finishIf(invert(less(sought, used)), finish);
  storeField(iterator, kCursorEntries, kIteratorHeap, entries);
  Node *position = settled.finish(sought);
  store(Width::Word, kIteratorHeap, iterator, kCursorPosition,
        emit(Op::Add, {position, integer(1)}, 1));

  auto present = [&](bool isValue) {
    Node *part = load(Width::Value, kIteratorHeap,
                      add(entries, emit(Op::Shl, {entryAt(position), integer(3)})),
                      sizeof(ValueArray) + offsets::word(isValue && isMap ? 2 : 1));
    part->types = part->predicted = types::Any;
    return part;
  };
  return native.gives == IterationKind::Entries ? newArray({present(false), present(true)})
                                                : present(native.gives == IterationKind::Values);
}

Node *GraphBuilder::stepArray(Node *iterator, IterationKind gives, const FinishIf &finishIf) {
  Node *array = load(Width::Value, kIteratorHeap, iterator, offsetof(IndexIterator, target));
  finishIf(equal(array, undefined()), [] {});
  guardElements(array, types::Array);
  Node *index = load(Width::Length64, kIteratorHeap, iterator, offsetof(IndexIterator, index));
  Node *value = nullptr;
  if (gives != IterationKind::Keys) {
    guardUsualArray(array);
    guardProtector(offsetof(Protectors, arraysInheritNoElements));
  }
  finishIf(invert(below(index, loadLength(*this, array, types::Array))), [&] {
    store(Width::Value, kIteratorHeap, iterator, offsetof(IndexIterator, target), undefined());
  });
  if (gives != IterationKind::Keys) {
    Node *element = loadElement(*this, array, types::Array, index);
    value = select(hasType(element, types::Empty), undefined(), element);
  }
  store(Width::Word, kIteratorHeap, iterator, offsetof(IndexIterator, index),
        emit(Op::Add, {index, integer(1)}, 1));
  return gives == IterationKind::Entries ? newArray({boxInt(index), value})
         : value != nullptr              ? value
                                         : boxInt(index);
}

} // namespace kiln::ir

//===- Objects.cpp - Bindings, allocation, barriers and inline caches -----===//

#include "codegen/lower/Lowering.h"

#include "runtime/core/object/CacheState.h"

namespace kiln::ir {

/// Of a cache or an unknown callee, where converting an integer that was to be a double costs 1.
constexpr int64_t kCostOfGenericPath = 8;

Node *Lowering::loadCell(uint32_t cell) {
  return load(Width::Word, heapId(heaps::Bindings), addressOf(*this, {CodeSymbol::Kind::Cells}),
              offsets::word(cell));
}

Node *Lowering::loadValue(int64_t slot) {
  return load(Width::Value, heapId(heaps::Bindings), addressOf(*this, {CodeSymbol::Kind::Values}),
              offsets::word(slot));
}

void Lowering::bindUnless(Node *holds, const Node *node, Helper helper,
                          const std::vector<Node *> &inputs) {
  when(invert(holds), BranchHint::Unlikely, [&] {
    std::vector<Node *> all{module(), tableIndex(*this, node->aux)};
    all.insert(all.end(), inputs.begin(), inputs.end());
    guard(isNonZero(callHelper(helper, all)), node->reason);
  });
}

Node *Lowering::lowerBindingCheck(Node *node) {
  if (node->is(Op::CheckBinding)) {
    uint32_t cell = BoundShape::decode(node->imm).cell;
    bindUnless(equal(shapeOfHeader(*this, node->inputs[0]), loadCell(cell)), node,
               Helper::BindShape, {tableIndex(*this, cell), node->inputs[0]});
  } else if (node->is(Op::CheckConstructor) || node->is(Op::CheckHolder)) {
    bindUnless(equal(node->inputs[0], loadCell(tables.bindingCell(node->aux))), node,
               node->is(Op::CheckHolder) ? Helper::BindHolder : Helper::BindConstructor,
               {node->inputs[0]});
  } else if (node->is(Op::CheckAssumptions)) {
    bindUnless(isNonZero(loadCell(tables.bindingCell(node->aux))), node, Helper::BindAssumptions,
               {});
  }
  // A later check may bind the same cells to another prototype.
  for (Node *read : boundReads[node]) {
    read->replacement = read->is(Op::BoundValue) ? loadValue(read->imm)
                                                 : loadCell(BoundShape::decode(read->imm).cell + 1);
    origins.emplace(read->replacement, read);
  }
  return nothing();
}

Node *Lowering::lowerDispatch(const Node *node) {
  Node *shape = shapeOfHeader(*this, node->inputs[0]);
  std::span<const uint32_t> words = tables.dispatchWords(node->aux);
  Join position(*this);
  for (size_t i = 0; i < words.size(); i += 2)
    position.addIf(equal(shape, loadCell(words[i + 1])), bits(i / 2),
                   i + 2 == words.size() ? BranchHint::Likely : BranchHint::None);
  Node *bound =
      callHelper(Helper::BindAnyShape, {module(), tableIndex(*this, node->aux), node->inputs[0]});
  guard(lessEqual(integer(0), bound), node->reason);
  return position.finish(bound);
}

void Lowering::lowerCheckClosure(const Node *node) {
  Node *value = node->inputs[0];
  when(invert(equal(value, loadValue(node->imm))), BranchHint::Unlikely, [&] {
    guard(testType(value, types::Function, types::All), node->reason);
    guard(equal(load(Width::Word, kAnyHeap, value, offsets::kFunctionCode), node->inputs[1]),
          node->reason);
    store(Width::Value, heapId(heaps::Bindings), addressOf(*this, {CodeSymbol::Kind::Values}),
          offsets::word(node->imm), value);
  });
}

Node *Lowering::increment(Node *base, int64_t offset, int64_t step) {
  Node *count = add(load(Width::Word, heapId(heaps::Bookkeeping), base, offset), integer(step));
  store(Width::Word, heapId(heaps::Bookkeeping), base, offset, count);
  return count;
}

void Lowering::countGenericPath(int64_t cost) {
  Node *count = increment(addressOf(*this, {CodeSymbol::Kind::Cells}),
                          offsets::word(graph.genericPathCell), cost);
  when(less(integer(kGenericPathBatch), count), BranchHint::Unlikely, [&] {
    guard(
        isNonZero(callHelper(Helper::ToleratesGeneric, {module(), tableIndex(*this, graph.function),
                                                        tableIndex(*this, graph.genericPathCell)})),
        ExitReason::GenericPaths);
  });
}

Node *Lowering::allocateBytes(size_t bytes) {
  uint32_t sizeClass = sizeClassOf(bytes);
  Node *allocator = runtimeAddress(*this, offsetof(Runtime, heap) + offsetof(Heap, allocators) +
                                              sizeClass * sizeof(Allocator));
  HeapId heap = heapId(heaps::Bookkeeping);
  Node *cursor = load(Width::Value, heap, allocator, offsetof(Allocator, cursor));
  Node *end = add(cursor, integer(kCellSizes[sizeClass]));
  Join cell(*this);
  cell.addIf(below(load(Width::Word, heap, allocator, offsetof(Allocator, limit)), end),
             BranchHint::Unlikely,
             [&] { return callHelper(Helper::AllocateSlow, {integer(sizeClass)}); });
  store(Width::Word, heap, allocator, offsetof(Allocator, cursor), end);
  return cell.finish(cursor);
}

Node *Lowering::lowerAllocate(const Node *node) {
  Node *cell = allocateBytes(node->inputs.size() * sizeof(Value));
  for (size_t i = 0; i < node->inputs.size(); ++i)
    store(Width::Word, kAnyHeap, cell, offsets::word(i), node->inputs[i]);
  return cell;
}

void Lowering::writeBarrier(Node *owner, Node *value, Node *base, int64_t offset, Node *index) {
  TypeSet known = origin(value)->types;
  if (!known.maybe(kCellTypes))
    return;
  auto gcState = [&](Node *cell) {
    return load(Width::U8, heapId(heaps::Header), cell, Cell::kGcStateOffset);
  };
  Join done(*this);
  bool expectsCell = origin(value)->predicted.maybe(kCellTypes);
  if (!expectsCell)
    done.addIf(invert(testType(value, kCellTypes, known)), nothing(), BranchHint::Likely);
  done.addIf(equal(both(gcState(owner), integer(gc_state::kWatchStores)), integer(0)), nothing());
  if (expectsCell)
    done.addIf(invert(testType(value, kCellTypes, known)), nothing());
  Node *settled = load(Width::U8, heapId(heaps::Bookkeeping), runtimeAddress(*this),
                       offsetof(Runtime, heap) + offsetof(Heap, settledMask));
  done.addIf(isNonZero(both(gcState(value), settled)), nothing(), BranchHint::Likely);
  Node *slot = add(base, index != nullptr ? emit(Op::Shl, {index, integer(3)}) : integer(offset));
  callHelper(Helper::WriteBarrier, {owner, slot});
  done.finish(nothing());
}

void Lowering::lowerStoreHeader(Node *object, Node *header) {
  Node *gcState = both(loadHeader(*this, object), bits(uint64_t{UINT8_MAX} << Cell::kGcStateShift));
  store(Width::Word, heapId(heaps::Header), object, 0, either(gcState, header));
}

Node *Lowering::lowerHeaderPrototype(Node *header) {
  HeapId heap = heapId(heaps::Bookkeeping);
  Node *shapes = load(Width::Word, heap, runtimeAddress(*this),
                      offsetof(Runtime, shapes) + offsetof(ShapeTable, shapes));
  static_assert(std::has_single_bit(sizeof(Shape)));
  Node *shape =
      add(shapes,
          emit(Op::Shl, {shapeOfHeader(*this, header), integer(std::countr_zero(sizeof(Shape)))}));
  return load(Width::Value, heap, shape, offsetof(Shape, prototype));
}

Node *Lowering::lowerInstancePrototype(const Node *node) {
  HeapId heap = heapId(heaps::Bookkeeping);
  Join unknown(*this);
  Join prototype(*this);
  Node *rare = load(Width::Word, heap, node->inputs[0], offsetof(Function, rareData));
  unknown.addIf(equal(rare, integer(0)), nothing(), BranchHint::Unlikely);
  Node *epoch = load(Width::Word, heap, runtimeAddress(*this), offsetof(Runtime, instanceOfEpoch));
  unknown.addIf(invert(equal(epoch, load(Width::Word, heap, rare,
                                         offsetof(FunctionRareData, instanceOfEpoch)))),
                nothing(), BranchHint::Unlikely);
  prototype.add(load(Width::Value, heap, rare, offsetof(FunctionRareData, instancePrototype)));
  unknown.finish();
  Node *found = callHelper(Helper::InstancePrototype, {node->inputs[0]});
  guard(isNonZero(found), node->reason);
  return prototype.finish(found);
}

Node *Lowering::lowerInheritsFrom(const Node *node) {
  Node *value = node->inputs[0];
  Node *prototype = node->inputs[1];
  TypeSet known = origin(value)->types & types::Any;
  Join inherits(*this);
  inherits.addIf(invert(testType(value, kCellTypes, known)), boolean(false));
  inherits.addIf(invert(testType(value, types::AnyObject, known & kCellTypes)), boolean(false));
  Node *header = loadHeader(*this, value);
  inherits.addIf(equal(sub(lowerHeaderPrototype(header), prototype), integer(0)), boolean(true));

  using Entry = CacheState::AncestorEntry;
  HeapId heap = heapId(heaps::Bookkeeping);
  Node *caches = load(Width::Word, heap, runtimeAddress(*this), offsetof(Runtime, caches));
  Node *shape = shapeOfHeader(*this, header);
  Node *hash = add(emit(Op::Shr, {prototype, integer(CacheState::kAncestorShift)}), shape);
  Node *entry = add(caches, emit(Op::Mul, {both(hash, integer(CacheState::kAncestorEntryCount - 1)),
                                           integer(sizeof(Entry))}));
  auto part = [&](Width width, size_t offset) {
    return load(width, heap, entry, static_cast<int64_t>(offsetof(CacheState, ancestors) + offset));
  };
  Join misses(*this);
  auto missUnlessEqual = [&](Node *a, Node *b) {
    misses.addIf(isNonZero(sub(a, b)), nothing(), BranchHint::Unlikely);
  };
  missUnlessEqual(part(Width::Word, offsetof(Entry, prototype)), prototype);
  missUnlessEqual(part(Width::U32, offsetof(Entry, shape)), shape);
  missUnlessEqual(part(Width::Word, offsetof(Entry, epoch)),
                  load(Width::Word, heap, caches, offsetof(CacheState, ancestorEpoch)));
  inherits.add(isNonZero(part(Width::U8, offsetof(Entry, isAncestor))));
  misses.finish();
  Node *found = callHelper(Helper::InheritsFrom, {value, prototype});
  guard(lessEqual(integer(0), found), node->reason);
  return inherits.finish(isNonZero(found));
}

Node *Lowering::lowerReserveStorage(Node *object, int64_t count) {
  Join full(*this);
  Join result(*this);
  Node *storage = load(Width::Word, heapId(heaps::Rare), object, offsetof(Object, storage));
  full.addIf(equal(storage, integer(0)), nothing(), BranchHint::Unlikely);
  full.addIf(
      less(load(Width::U32, heapId(heaps::Bookkeeping), storage, offsetof(Storage, slotCount)),
           integer(count)),
      nothing(), BranchHint::Unlikely);
  result.add(storage);
  full.finish();
  return result.finish(callHelper(Helper::GrowStorage, {object, integer(count)}));
}

/// Goes on with the address of the slot if the cache knows it, and otherwise adds to `misses`.
Node *Lowering::cachedSlot(Join &misses, Node *object, Node *cache) {
  HeapId heap = heapId(heaps::Bookkeeping);
  misses.addIf(invert(testType(object, kCellTypes, origin(object)->types & types::Any)), nothing(),
               BranchHint::Unlikely);
  Node *layoutWord = load(Width::U32, heapId(heaps::Header), object, 0);
  misses.addIf(
      invert(equal(layoutWord, load(Width::U32, heap, cache, offsetof(PropertyCache, layoutWord)))),
      nothing());
  return add(object, load(Width::U32, heap, cache, offsetof(PropertyCache, byteOffset)));
}

/// Adds to `result` what one entry finds: the shape's in the cache's table, or else the first.
void Lowering::tryOneEntry(Join &result, Node *object, Node *key, Node *cache) {
  auto read = [&](Width width, Node *base, size_t offset, Node *index = nullptr) {
    Node *value = load(width, kAnyHeap, base, static_cast<int64_t>(offset), index);
    value->reads = heaps::All;
    return value;
  };
  Join misses(*this);
  auto missUnless = [&](Node *condition) {
    misses.addIf(invert(condition), nothing(), BranchHint::Unlikely);
  };
  missUnless(testType(object, kCellTypes, origin(object)->types & types::Any));
  Node *shape = shapeOfHeader(*this, loadHeader(*this, object));
  Node *mask = read(Width::U16, cache, offsetof(PropertyCache, tableMask));
  Node *entries =
      select(equal(mask, integer(0)), add(cache, integer(offsetof(PropertyCache, first))),
             read(Width::Word, cache, offsetof(PropertyCache, more)));
  static_assert(std::has_single_bit(sizeof(CacheEntry)));
  Node *chosen = add(
      entries, emit(Op::Shl, {both(shape, mask), integer(std::countr_zero(sizeof(CacheEntry)))}));
  auto entry = [&](Width width, size_t offset) { return read(width, chosen, offset); };
  missUnless(equal(shape, entry(Width::U32, offsetof(CacheEntry, shape))));
  Node *action = entry(Width::U8, offsetof(CacheEntry, action));
  auto does = [&](CacheAction wanted) {
    return equal(action, bits(static_cast<uint64_t>(wanted)));
  };
  result.addIf(does(CacheAction::InlineSlot), BranchHint::None, [&] {
    return read(Width::Value, object, Object::kInlineSlotsOffset,
                entry(Width::U16, offsetof(CacheEntry, position)));
  });
  result.addIf(does(CacheAction::InheritedSlot), BranchHint::None, [&] {
    return read(Width::Value, entry(Width::Word, offsetof(CacheEntry, slot)), 0);
  });
  result.addIf(does(CacheAction::Missing), undefined());

  missUnless(either(does(CacheAction::OutOfLineSlot), does(CacheAction::DictionaryEntry)));
  Node *storage = read(Width::Word, object, offsetof(Object, storage));
  Node *position = entry(Width::U16, offsetof(CacheEntry, position));
  result.addIf(does(CacheAction::OutOfLineSlot), BranchHint::None,
               [&] { return read(Width::Value, storage, sizeof(Storage), position); });

  // In a dictionary, the position is only a hint.
  Node *first = emit(Op::Mul, {position, integer(sizeof(DictionaryEntry) / sizeof(Value))});
  auto part = [&](size_t offset) {
    return read(Width::Value, storage, sizeof(Storage) + offset, first);
  };
  missUnless(less(first, read(Width::U32, storage, offsetof(Storage, slotCount))));
  missUnless(equal(sub(part(offsetof(DictionaryEntry, encodedKey)), key), integer(0)));
  missUnless(equal(both(part(offsetof(DictionaryEntry, encodedAttributes)),
                        integer(attribute::kAccessor | attribute::kLazy)),
                   integer(0)));
  result.add(part(offsetof(DictionaryEntry, value)));
  misses.finish();
}

Node *Lowering::lowerCachedGet(const Node *node) {
  Node *cache = addressOf(*this, {CodeSymbol::Kind::Caches},
                          node->imm * static_cast<int64_t>(sizeof(PropertyCache)));
  Join misses(*this);
  Join result(*this);
  Node *slot = cachedSlot(misses, node->inputs[0], cache);
  Node *found = load(Width::Value, kAnyHeap, slot, 0);
  found->reads = heaps::All;
  result.add(found);
  misses.finish();
  if (node->aux != 0)
    tryOneEntry(result, node->inputs[0], node->inputs[1], cache);
  bool isPure = node->is(Op::GetProperty);
  Helper miss = node->aux != 0 ? isPure ? Helper::GetPastTablePure : Helper::GetPastTable
                : isPure       ? Helper::GetNamedPure
                               : Helper::GetNamed;
  Node *value = callHelper(miss, {node->inputs[0], node->inputs[1], cache});
  if (isPure)
    guard(isNonZero(value), node->reason);
  return result.finish(value);
}

Node *Lowering::lowerCachedSet(const Node *node) {
  Node *cache = addressOf(*this, {CodeSymbol::Kind::Caches},
                          node->imm * static_cast<int64_t>(sizeof(PropertyCache)));
  Node *object = node->inputs[0];
  Node *value = node->inputs[2];
  Join misses(*this);
  Join result(*this);
  Node *slot = cachedSlot(misses, object, cache);
  store(Width::Value, kAnyHeap, slot, 0, value);
  writeBarrier(object, value, slot, 0);
  result.add(undefined());
  misses.finish();
  return result.finish(
      callHelper(static_cast<Helper>(node->aux), {object, node->inputs[1], value, cache}));
}

Node *Lowering::lowerShapeOp(Node *node) {
  Node *first = node->inputs.empty() ? nullptr : node->inputs[0];
  switch (node->op) {
  case Op::HeaderLayout:
    return emit(Op::ToWord32, {first});
  case Op::IsDenseArray:
    return isDenseKind(both(first, integer(UINT8_MAX)));
  case Op::StoreHeader:
    lowerStoreHeader(first, node->inputs[1]);
    return nothing();
  case Op::CheckBinding:
  case Op::AssumeBinding:
  case Op::CheckAssumptions:
  case Op::CheckConstructor:
  case Op::CheckHolder:
    return lowerBindingCheck(node);
  case Op::CountGenericPath:
    countGenericPath(kCostOfGenericPath);
    return nothing();
  case Op::CountBlock:
    increment(integer(node->imm), 0, 1);
    return nothing();
  case Op::CheckClosure:
    lowerCheckClosure(node);
    return nothing();
  case Op::Dispatch:
    return lowerDispatch(node);
  case Op::HeaderPrototype:
    return lowerHeaderPrototype(first);
  case Op::InstancePrototype:
    return lowerInstancePrototype(node);
  case Op::InheritsFrom:
    return lowerInheritsFrom(node);
  default:
    return nullptr;
  }
}

Node *Lowering::lowerObjectOp(Node *node) {
  Node *first = node->inputs.empty() ? nullptr : node->inputs[0];
  switch (node->op) {
  case Op::ReserveStorage:
    return lowerReserveStorage(first, node->imm);
  case Op::Allocate:
    return lowerAllocate(node);
  case Op::StoreField:
    store(Width::Value, node->heap, first, node->imm, node->inputs[1]);
    writeBarrier(first, node->inputs[1], first, node->imm);
    return nothing();
  case Op::GetProperty:
  case Op::GetAnyProperty:
    return lowerCachedGet(node);
  case Op::SetAnyProperty:
    return lowerCachedSet(node);
  default:
    return nullptr;
  }
}

} // namespace kiln::ir

//===- Slots.cpp - Creating objects, and keeping their named properties ---===//
//
// All changes of representation pass through here, and so does telling the caches and the
// watches about them. A collection may free any layout that no object has, so each function
// allocates first and looks its layout up afterwards.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/gc/Tracer.h"
#include "runtime/core/gc/ZeroedCells.h"
#include "runtime/core/object/CacheState.h"
#include "runtime/core/object/Elements.h"
#include "runtime/core/object/Function.h"
#include "runtime/core/object/PrimitiveWrapper.h"

#include <cstring>

namespace kiln {
namespace {

// Past these an object is taken to be a map, and becomes a dictionary.
constexpr uint32_t kMaxNamedProperties = 1024;
constexpr uint32_t kMaxComputedProperties = 32;
constexpr uint32_t kMaxComputedTransitions = 512;

constexpr auto kHasFinalizer = [] {
  std::array<bool, kCellKindCount> table{};
#define KILN_OBJECT(Name, trace, finalize, hooks)                                                  \
  table[static_cast<size_t>(CellKind::Name)] = std::string_view(#finalize) != "finalizeNothing";
#include "runtime/core/value/CellKinds.def"
  return table;
}();

bool isLazyFunctionKey(PropertyKey key) {
  return key == names::prototype || key == names::name || key == names::length;
}

/// Call before `key` is added, removed or redefined.
void announceChange(Runtime &rt, Object *object, PropertyKey key) {
  if (key.isIndex())
    return;
  if (object->hasFlag(Storage::kCachedThrough))
    invalidateDependentCaches(rt, key);
  if (object->hasFlag(Storage::kHasWatches))
    fireWatch(rt, object, key);
}

bool hasSparseElements(Object *object) {
  return object->hasFlag(Storage::kSparse) &&
         std::ranges::any_of(object->storage->entries(),
                             [](const DictionaryEntry &entry) { return entry.key().isIndex(); });
}

/// Call after `key` has been given `value`. A function's `prototype` changes its representation
/// here, rather than in a `new` that compiled code takes to leave other objects alone.
void noteStore(Runtime &rt, Object *object, PropertyKey key, Value value) {
  if (key == symbols::hasInstance) [[unlikely]]
    ++rt.instanceOfEpoch;
  if (key != names::prototype || !object->is<Function>()) [[likely]]
    return;
  if (FunctionRareData *rare = object->as<Function>()->rareData)
    rare->instanceHeader = rare->instanceOfEpoch = 0;
  if (value.isObject())
    value.asObject()->becomePrototype(rt);
}

void addToDictionary(Runtime &rt, Object *object, PropertyKey key, Value value,
                     Attributes attributes) {
  announceChange(rt, object, key);
  if (key.isIndex() && object->isPrototype())
    noteIndexedPrototype(rt, object);
  if (object->storage->isFull())
    replaceDictionary(rt, object, object->storage->rehashed(rt));
  object->storage->append(rt, key, value, attributes);
}

/// A record may lose one property and stay fast. An object that loses more is likely to be a map.
bool tryCloseGap(Runtime &rt, Object *object, uint32_t position) {
  constexpr uint32_t kMaxProperties = 16;
  Layout &from = object->layout(rt);
  if (object->kind() != CellKind::Object || object->isDictionary() || !from.isExtensible ||
      from.count > kMaxProperties || (object->gcState() & gc_state::kHasLostProperty))
    return false;
  Layout *to = &from;
  while (to->count > position)
    to = to->parent;
  if (to->transitionCount >= kMaxComputedTransitions)
    return false;
  for (uint32_t i = position + 1; i < from.count; ++i) {
    LayoutProperty property = from.properties()[i];
    to = &rt.shapes.withProperty(*to, property.key, property.attributes);
    rt.heap.store(i - 1 < from.inlineCapacity ? static_cast<Cell *>(object) : object->storage,
                  object->slotAt(from, i - 1), object->slotAt(from, i));
  }
  object->slotAt(from, from.count - 1) = Value::empty();
  object->addGcState(gc_state::kHasLostProperty);
  object->setLayout(rt, to->index);
  return true;
}

PropertySlot findInDictionary(Runtime &rt, Object *object, PropertyKey key) {
  if (object->hasFlag(Storage::kUnpopulated) && !key.isIndex()) [[unlikely]]
    object->materialize(rt);
  Storage *storage = object->storage;
  DictionaryEntry *entry = storage->find(key);
  if (!entry)
    return {};
  if (entry->attributes() & attribute::kLazy) [[unlikely]] {
    Object *made =
        Realm::owning(rt, object).intrinsic(static_cast<IntrinsicId>(entry->value.asInt32()));
    storage = object->storage;
    entry = storage->find(key);
    rt.heap.store(storage, entry->value, made);
    entry->setAttributes(entry->attributes() & ~attribute::kLazy);
  }
  return {&entry->value, storage, static_cast<uint32_t>(entry - storage->entries().data()),
          entry->attributes()};
}

} // namespace

constinit const ObjectHooks kOrdinaryHooks{};

constinit const std::array<const ObjectHooks *, kCellKindCount> kObjectHooks = [] {
  std::array<const ObjectHooks *, kCellKindCount> table{};
#define KILN_OBJECT(Name, trace, finalize, hooks)                                                  \
  table[static_cast<size_t>(CellKind::Name)] = &hooks;
#include "runtime/core/value/CellKinds.def"
  return table;
}();

AccessorPair *AccessorPair::create(Runtime &rt, Value getter, Value setter) {
  auto *pair = rt.heap.allocateCell<AccessorPair>(makeHeader(kKind));
  pair->getter = getter;
  pair->setter = setter;
  return pair;
}

void traceAccessorPair(Tracer &tracer, Cell *cell) {
  tracer.visit(cell->as<AccessorPair>()->getter);
  tracer.visit(cell->as<AccessorPair>()->setter);
}

//===----------------------------------------------------------------------===//
// Creation
//===----------------------------------------------------------------------===//

Object *Object::create(Runtime &rt) {
  return createWithHeader(rt, rt.realm->emptyObjectHeader, kDefaultInlineCapacity);
}

Object *Object::create(Runtime &rt, Object *prototype, uint32_t inlineCapacity) {
  if (prototype)
    prototype->becomePrototype(rt);
  inlineCapacity = std::min(inlineCapacity, kMaxInlineCapacity);
  Object *object = createWithHeader(rt, makeHeader(CellKind::Object), inlineCapacity);
  LayoutIndex layout = emptyObjectLayout(inlineCapacity);
  object->setShape(layout, rt.shapes.shapeFor(rt, layout, prototype));
  return object;
}

Object *allocateObject(Runtime &rt, CellKind kind, Object *prototype, size_t bytes) {
  if (prototype)
    prototype->becomePrototype(rt);
  auto *object = static_cast<Object *>(allocateZeroed(rt.heap, bytes));
  LayoutIndex layout = emptyLayoutOf(kind);
  object->header = Cell::makeHeader(kind, layout, rt.shapes.shapeFor(rt, layout, prototype));
  if (kHasFinalizer[static_cast<size_t>(kind)])
    rt.heap.addFinalizer(object);
  return object;
}

uint64_t pinnedHeader(Runtime &rt, CellKind kind, LayoutIndex layout, Object *prototype) {
  ShapeIndex shape = rt.shapes.shapeFor(rt, layout, prototype);
  rt.shapes.pin(shape);
  return Cell::makeHeader(kind, layout, shape);
}

uint64_t pinnedHeaderFor(Runtime &rt, Object *prototype, std::span<const PropertyKey> keys,
                         uint32_t inlineCapacity) {
  if (prototype)
    prototype->becomePrototype(rt);
  return pinnedHeader(rt, CellKind::Object, rt.shapes.plainLayout(keys, inlineCapacity).index,
                      prototype);
}

//===----------------------------------------------------------------------===//
// Representation
//===----------------------------------------------------------------------===//

void Object::setLayout(Runtime &rt, LayoutIndex layout) {
  setShape(layout, rt.shapes.shapeFor(rt, layout, prototype(rt)));
}

void Object::materialize(Runtime &rt) {
  if (layoutIndex() == kLazyFunctionLayout)
    as<Function>()->reify(rt);
  else if (hasFlag(Storage::kUnpopulated))
    Realm::owning(rt, this).populate(this);
}

void Object::reserveOutOfLine(Runtime &rt, uint32_t count) {
  if (storage && storage->slotCount >= count)
    return;
  uint32_t oldCount = storage ? storage->slotCount : 0;
  Storage *grown =
      Storage::create(rt, count == 0 ? 0 : std::max({count, 2 * oldCount, 3U}), storage);
  if (storage)
    std::copy_n(storage->slots(), oldCount, grown->slots());
  rt.heap.store(this, storage, grown);
}

void Object::convertToDictionary(Runtime &rt) {
  if (isDictionary())
    return;
  materialize(rt);
  Layout &old = layout(rt);
  Storage *dictionary = Storage::createDictionary(rt, old.count + old.count / 2 + 1, storage);
  if (!old.isExtensible)
    dictionary->flags |= Storage::kNotExtensible;
  for (uint32_t i = 0; i < old.count; ++i)
    dictionary->append(rt, old.properties()[i].key, slotAt(old, i), old.properties()[i].attributes);
  rt.heap.store(this, storage, dictionary);
  setLayout(rt, kDictionaryLayout);
}

void replaceDictionary(Runtime &rt, Object *object, Storage *dictionary) {
  // Caches point at the slots of the old one.
  if (object->hasFlag(Storage::kCachedThrough))
    for (const DictionaryEntry &entry : object->storage->entries())
      invalidateDependentCaches(rt, entry.key());
  rt.heap.store(object, object->storage, dictionary);
}

void Object::convertToPrototype(Runtime &rt) {
  Array *elements = denseElementsOf(this);
  auto *wrapper = Value(this).tryAs<PrimitiveWrapper>();
  bool hasIndices =
      wrapper ? wrapper->primitive.isString() && wrapper->primitive.asString()->length != 0
              : hooks().intercepts != nullptr;
  if (hasIndices || (elements && elements->length != 0) || hasSparseElements(this))
    noteIndexedPrototype(rt, this);
  convertToSparse(rt, this);
  addGcState(gc_state::kIsPrototype);
}

void Object::setPrototypeDirect(Runtime &rt, Object *newPrototype) {
  if (newPrototype == prototype(rt))
    return;
  // An intrinsic's watches are set when it is populated.
  if (isDictionary())
    materialize(rt);
  if (newPrototype)
    newPrototype->becomePrototype(rt);
  if (is<Array>())
    noteUnusualArrays(rt);
  if (isPrototype() || is<Function>())
    ++rt.instanceOfEpoch;
  if (isPrototype())
    ++rt.caches->ancestorEpoch;
  if (hasFlag(Storage::kCachedThrough))
    invalidateDependentCaches(rt);
  if (hasFlag(Storage::kHasWatches))
    fireAllWatches(rt, this);
  setShape(layoutIndex(), rt.shapes.shapeFor(rt, layoutIndex(), newPrototype));
}

//===----------------------------------------------------------------------===//
// Slots
//===----------------------------------------------------------------------===//

PropertySlot Object::findSlot(Runtime &rt, PropertyKey key) {
  if (isDictionary())
    return findInDictionary(rt, this, key);
  if (layoutIndex() == kLazyFunctionLayout && isLazyFunctionKey(key)) [[unlikely]]
    materialize(rt);
  Layout &current = layout(rt);
  uint32_t position = current.find(key);
  if (position == Layout::kNotFound)
    return {};
  Cell *owner = position < current.inlineCapacity ? static_cast<Cell *>(this) : storage;
  return {&slotAt(current, position), owner, position, current.properties()[position].attributes};
}

bool Object::outgrowsLayouts(Runtime &rt, PropertyKey key, Attributes attributes,
                             KeyOrigin origin) const {
  Layout &current = layout(rt);
  if (origin == KeyOrigin::Named)
    return current.count >= kMaxNamedProperties;
  return (current.count >= kMaxComputedProperties ||
          current.transitionCount >= kMaxComputedTransitions) &&
         !rt.shapes.findTransition(current, key, attributes);
}

void Object::addSlot(Runtime &rt, PropertyKey key, Value value, Attributes attributes,
                     KeyOrigin origin) {
  if (layoutIndex() == kLazyFunctionLayout) [[unlikely]]
    materialize(rt);
  Layout &current = layout(rt);
  if (isDictionary() || outgrowsLayouts(rt, key, attributes, origin)) {
    convertToDictionary(rt);
    addToDictionary(rt, this, key, value, attributes);
  } else {
    assert(!key.isIndex());
    bool isInline = current.count < current.inlineCapacity;
    if (!isInline)
      reserveOutOfLine(rt, current.count - current.inlineCapacity + 1);
    setLayout(rt, rt.shapes.withProperty(current, key, attributes).index);
    rt.heap.store(isInline ? static_cast<Cell *>(this) : storage, slotAt(current, current.count),
                  value);
  }
  noteStore(rt, this, key, value);
}

void Object::writeSlot(Runtime &rt, PropertyKey key, const PropertySlot &slot, Value value) {
  if ((slot.attributes & attribute::kWatched) && value != *slot.value) [[unlikely]]
    fireWatch(rt, this, key);
  rt.heap.store(slot.owner, *slot.value, value);
  noteStore(rt, this, key, value);
}

void Object::redefineSlot(Runtime &rt, PropertyKey key, const PropertySlot &slot, Value value,
                          Attributes attributes) {
  if (attributes == (slot.attributes & ~attribute::kWatched)) {
    writeSlot(rt, key, slot, value);
    return;
  }
  if (layout(rt).count - slot.position > kMaxComputedProperties)
    convertToDictionary(rt);
  if (isDictionary()) {
    announceChange(rt, this, key);
    DictionaryEntry *entry = storage->find(key);
    entry->setAttributes(attributes);
    rt.heap.store(storage, entry->value, value);
    if (attributes & attribute::kEnumerable)
      storage->flags |= Storage::kHasEnumerable;
  } else {
    std::vector<Attributes> changed;
    for (const LayoutProperty &property : layout(rt).properties())
      changed.push_back(property.attributes);
    changed[slot.position] = attributes;
    setLayout(rt, rt.shapes.withAttributes(layout(rt), changed).index);
    rt.heap.store(slot.owner, *slot.value, value);
  }
  noteStore(rt, this, key, value);
}

void Object::removeSlot(Runtime &rt, PropertyKey key, const PropertySlot &slot) {
  noteStore(rt, this, key, Value::undefined());
  Layout &current = layout(rt);
  if (!isDictionary() && slot.position == current.parent->count && current.isExtensible) {
    *slot.value = Value::empty();
    setLayout(rt, current.parent->index);
    return;
  }
  if (tryCloseGap(rt, this, slot.position))
    return;
  convertToDictionary(rt);
  announceChange(rt, this, key);
  storage->remove(*storage->find(key));
  // Listing the keys must not take time in proportion to how many there once were.
  if (storage->index().used > 8 * (storage->index().live + 4))
    replaceDictionary(rt, this, storage->rehashed(rt));
}

void Object::defineDirect(Runtime &rt, PropertyKey key, Value value, Attributes attributes) {
  if (PropertySlot slot = findSlot(rt, key))
    redefineSlot(rt, key, slot, value, attributes);
  else
    addSlot(rt, key, value, attributes);
}

void Object::defineAccessorDirect(Runtime &rt, PropertyKey key, Value getter, Value setter,
                                  Attributes attributes) {
  defineDirect(rt, key, AccessorPair::create(rt, getter, setter),
               attributes | attribute::kAccessor);
}

void Object::defineLazyIntrinsic(Runtime &rt, PropertyKey key, IntrinsicId id,
                                 Attributes attributes) {
  convertToDictionary(rt);
  defineDirect(rt, key, Value::int32(static_cast<int32_t>(id)), attributes | attribute::kLazy);
}

} // namespace kiln

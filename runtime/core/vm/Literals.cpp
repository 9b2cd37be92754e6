//===- Literals.cpp - The instructions that build objects and classes -----===//

#include "runtime/core/vm/Literals.h"

#include "runtime/core/vm/FastAccess.h"
#include "runtime/core/vm/Iteration.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln {
namespace {

[[gnu::noinline]] void prepareLiteral(Runtime &rt, Unit &unit, std::span<const uint32_t> names,
                                      PropertyCache &cache) {
  uint32_t capacity = cache.literal.inlineCapacity;
  if (capacity == 0)
    capacity = names.empty() ? kDefaultInlineCapacity : names.size();
  capacity = std::min(capacity, kMaxInlineCapacity);
  // gc-safe: the unit keeps its strings.
  std::vector<PropertyKey> keys;
  for (uint32_t name : names.first(std::min<size_t>(names.size(), capacity)))
    keys.push_back(unit.key(name));
  Object *prototype = rt.intrinsic(IntrinsicId::ObjectPrototype);
  prototype->becomePrototype(rt);
  cache.literal = {
      unit.keptHeader(CellKind::Object, rt.shapes.plainLayout(keys, capacity).index, prototype),
      capacity};
}

/// Does in one step what adding each property of `source` did to an earlier object of this shape.
bool tryCopyAsBefore(Runtime &rt, Object *target, Object *source) {
  const CacheState::CopyEntry &entry =
      rt.caches->copyEntry(target->shapeIndex(), source->layoutIndex());
  auto isValid = [&] {
    return entry.shape == target->shapeIndex() && entry.sourceLayout == source->layoutIndex() &&
           entry.epoch == rt.caches->epochs[0];
  };
  if (!isValid())
    return false;
  const Layout &from = source->layout(rt);
  const Layout &to = rt.shapes.layout(entry.nextLayout);
  if (to.count > to.inlineCapacity)
    target->reserveOutOfLine(rt, to.count - to.inlineCapacity);
  // That may have collected.
  if (!isValid())
    return false;
  target->setShape(entry.nextLayout, entry.nextShape);
  // In locals, since any store might otherwise be one to the layouts.
  uint32_t place = to.count - from.count;
  uint32_t capacity = to.inlineCapacity;
  Storage *storage = target->storage;
  auto append = [&](std::span<const Value> values) {
    for (Value value : values) {
      // gc-safe: the barriers follow, before anything can collect.
      (place < capacity ? target->inlineSlots()[place] : storage->slots()[place - capacity]) =
          value;
      ++place;
    }
  };
  uint32_t inlineCount = std::min(from.count, from.inlineCapacity);
  append({source->inlineSlots(), inlineCount});
  if (from.count > inlineCount)
    append({source->storage->slots(), from.count - inlineCount});
  rt.heap.writeBarrierAll(target);
  if (target->storage)
    rt.heap.writeBarrierAll(target->storage);
  return true;
}

/// Copies from an object that has only plain named properties.
bool tryCopyPlain(Runtime &rt, Object *target, Object *source, std::span<const Value> excluded) {
  const Layout &from = source->layout(rt);
  if (source->kind() != CellKind::Object || !from.isPlain ||
      (source->storage && source->storage->elements) ||
      !std::ranges::all_of(excluded,
                           [](Value key) { return key.isString() && key.asString()->isAtom(); }))
    return false;
  if (excluded.empty() && tryCopyAsBefore(rt, target, source))
    return true;
  ShapeIndex shape = target->shapeIndex();
  uint32_t count = target->layout(rt).count;
  uint32_t epoch = rt.caches->epochs[0];
  for (uint32_t i = 0; i < from.count; ++i) {
    PropertyKey key = from.properties()[i].key;
    if (std::ranges::count(excluded, key.encoded()) != 0)
      continue;
    Value value = source->slotAt(from, i);
    const CacheEntry *entry = rt.caches->findGlobal(Access::Define, target->shapeIndex(), key);
    if (!entry || !tryCachedStore(rt, target, key, value, *entry))
      must(defineKeyed(rt, target, key.encoded(), value, define_flags::Enumerable));
  }
  if (!target->isDictionary() && target->layout(rt).count == count + from.count)
    rt.caches->copyEntry(shape, from.index) = {shape, from.index, target->layoutIndex(),
                                               target->shapeIndex(), epoch};
  return true;
}

/// For the few arguments of a call, which fit the room that an empty literal has.
bool trySpreadInPlace(Runtime &rt, Array *target, Array *source) {
  if (target->length != 0 || source->length > target->capacity || !source->isPristine(rt) ||
      !rt.protectors.arrayIteration)
    return false;
  for (uint32_t i = 0; i < source->length; ++i) {
    if (source->elements[i].isEmpty())
      return false;
    rt.heap.store(target, target->elements[i], source->elements[i]);
  }
  target->setKind(packedKindOf(source->kind()));
  target->length = source->length;
  return true;
}

bool trySpreadLatin1(Runtime &rt, Array *target, String *text) {
  if (text->isTwoByte() || target->length != 0 || text->length == 0 ||
      text->length > Array::kMaxDenseLength || !hasPristineIteration(rt, text))
    return false;
  text->flatten(rt);
  target->reserve(rt, text->length);
  target->setKind(CellKind::ArrayAny);
  // gc-safe: these strings are not in the heap.
  std::transform(text->latin1Chars(), text->latin1Chars() + text->length, target->elements,
                 [](Latin1Char code) { return Value(characterString(code)); });
  target->length = text->length;
  return true;
}

} // namespace

Object *newObjectLiteral(Runtime &rt, Unit &unit, uint32_t keys, const Value *values,
                         PropertyCache &cache) {
  std::span<const uint32_t> names = unit.image.list(keys);
  if (cache.literal.header == 0) [[unlikely]]
    prepareLiteral(rt, unit, names, cache);
  uint32_t capacity = cache.literal.inlineCapacity;
  auto *object = rt.heap.allocateCell<Object>(cache.literal.header, capacity * sizeof(Value));
  object->storage = nullptr;
  for (uint32_t i = 0; i < capacity; ++i)
    object->inlineSlots()[i] = i < names.size() ? values[i] : Value::empty();
  for (uint32_t i = capacity; i < names.size(); ++i)
    object->addSlot(rt, unit.key(names[i]), values[i], attribute::kPlain);
  return object;
}

Object *newArrayLiteral(Runtime &rt, const Value *values, uint32_t count) {
  return Array::createFrom(rt, {values, count});
}

Object *newRestArray(Runtime &rt, const Value *args, uint32_t count, uint32_t firstArgument) {
  return Array::createFrom(rt, std::span(args, count).subspan(std::min(firstArgument, count)));
}

void arrayAppend(Runtime &rt, Value array, const Value *values, uint32_t count) {
  array.as<Array>()->append(rt, {values, count});
}

Result<void> arraySpread(Runtime &rt, Value array, Value iterable) {
  auto *target = array.as<Array>();
  auto *source = iterable.tryAs<Array>();
  if (source && trySpreadInPlace(rt, target, source))
    return {};
  if (source && source->isDense() && hasPristineIteration(rt, source) &&
      !(isHoleyKind(source->kind()) && std::ranges::count(source->values(), Value::empty()) != 0)) {
    CellKind kind = target->kind();
    target->appendFrom(rt, source);
    if (!isHoleyKind(kind))
      target->setKind(packedKindOf(target->kind()));
    return {};
  }
  if (iterable.isString() && trySpreadLatin1(rt, target, iterable.asString()))
    return {};
  if (iterable.hasKind(CellKind::Set) && trySpreadSet(rt, target, iterable))
    return {};
  return iterate(rt, iterable, [&](Value value) -> Result<void> {
    if (target->length == Array::kMaxDenseLength)
      return throwRangeError(rt, "Invalid array length");
    target->push(rt, value);
    return {};
  });
}

Result<Value> spreadOrReplace(Runtime &rt, Value array, Value iterable) {
  auto *target = array.as<Array>();
  auto *source = iterable.tryAs<Array>();
  uint64_t length = source ? uint64_t{target->length} + source->length : 0;
  // One cell of the right size takes less time and room than a buffer beside the first.
  if (length > target->capacity && length <= Array::kMaxInlineElements &&
      !isHoleyKind(source->kind()) && source->isDense() && hasPristineIteration(rt, source)) {
    CellKind kind = joinArrayKinds(target->kind(), source->kind());
    if (packedKindOf(kind) != CellKind::ArrayDouble || target->kind() == source->kind()) {
      Array *joined = Array::create(rt, (length + 1) & ~1, kind);
      for (Array *part : {target, source})
        for (Value value : part->values())
          joined->elements[joined->length++] = value; // gc-safe: the array is fresh.
      return joined;
    }
  }
  TRY(arraySpread(rt, array, iterable));
  return array;
}

Result<void> copyProperties(Runtime &rt, Value target, Value source, const Value *excluded,
                            uint32_t excludedCount) {
  if (source.isNullish())
    return {};
  Object *from = must(toObject(rt, source));
  if (tryCopyPlain(rt, target.asObject(), from, {excluded, excludedCount}))
    return {};
  KeyList skipped(rt);
  for (Value key : std::span(excluded, excludedCount))
    skipped.push_back(TRY(toPropertyKey(rt, key)));
  KeyList keys(rt);
  TRY(from->ownKeys(rt, keys));
  for (PropertyKey key : keys) {
    PropertyDescriptor descriptor;
    if (std::ranges::find(skipped, key) == skipped.end() &&
        TRY(from->getOwnProperty(rt, key, descriptor)) && descriptor.isEnumerable())
      TRY(target.asObject()->createDataProperty(rt, key, TRY(from->get(rt, key))));
  }
  return {};
}

void makeRoomForCopies(Runtime &rt, Code &code, uint32_t offset, Object *target) {
  constexpr uint32_t kMaxCapacity = 24;
  const Layout &layout = target->layout(rt);
  if (layout.count <= layout.inlineCapacity || layout.count > kMaxCapacity)
    return;
  Reg home = Instruction(code.bytecode + offset).as<insn::CopyProperties>().target;
  PropertyCache *literal = nullptr;
  for (uint32_t before = 0; before < offset;) {
    Instruction instruction(code.bytecode + before);
    if (instruction.is<insn::NewObject>() && instruction.as<insn::NewObject>().dst == home)
      literal = &code.caches[instruction.as<insn::NewObject>().cache];
    before += instruction.size();
  }
  // Often a property or two follow.
  if (literal && literal->literal.inlineCapacity < layout.count)
    literal->literal = {0, layout.count + 2};
}

void setLiteralPrototype(Runtime &rt, Value object, Value prototype) {
  if (prototype.isObject() || prototype.isNull())
    object.asObject()->setPrototypeDirect(rt, prototype.isNull() ? nullptr : prototype.asObject());
}

Object *getTemplate(Runtime &rt, Unit &unit, uint32_t strings, PropertyCache &cache) {
  if (cache.templateObject)
    return cache.templateObject;
  std::span<const uint32_t> pairs = unit.image.list(strings);
  Array *cooked = Array::create(rt, pairs.size() / 2);
  Array *raw = Array::create(rt, pairs.size() / 2);
  for (size_t i = 0; i < pairs.size(); i += 2) {
    cooked->push(rt, pairs[i] == kNone ? Value::undefined() : unit.string(pairs[i]));
    raw->push(rt, unit.string(pairs[i + 1]));
  }
  cooked->defineDirect(rt, names::raw, raw, attribute::kNone);
  must(setIntegrityLevel(rt, raw, IntegrityLevel::Frozen));
  must(setIntegrityLevel(rt, cooked, IntegrityLevel::Frozen));
  unit.keep(cooked);
  return cache.templateObject = cooked;
}

Result<Value> setUpClass(Runtime &rt, Value constructorValue, Value parent) {
  auto *constructor = constructorValue.as<Function>();
  Value inherited = parent.isEmpty() ? rt.intrinsic(IntrinsicId::ObjectPrototype) : parent;
  if (!parent.isEmpty() && !parent.isNull()) {
    if (!isConstructor(parent))
      return throwTypeError(rt, "Class extends value {} is not a constructor or null", parent);
    inherited = TRY(getProperty(rt, parent, names::prototype));
    if (!inherited.isObject() && !inherited.isNull())
      return throwTypeError(rt, "Class extends value does not have valid prototype property {}",
                            inherited);
    constructor->setPrototypeDirect(rt, parent.asObject());
  }
  Object *prototype = Object::create(rt, inherited.isNull() ? nullptr : inherited.asObject(), 0);
  constructor->defineDirect(rt, names::prototype, prototype, attribute::kNone);
  prototype->addSlot(rt, names::constructor, constructor, attribute::kHidden);
  return prototype;
}

Value getSuperConstructor(Runtime &rt, Value constructor) {
  return Value::cellOrNull(constructor.asObject()->prototype(rt));
}

void setFunctionName(Runtime &rt, Value value, Value key) {
  auto *function = value.as<Function>();
  Code &code = *function->code;
  std::string_view prefix = code.unit->string(code.record->name).asString()->latin1();
  // This one is made again and again, and seldom asked its name. So its Code has that.
  if (key == symbols::iterator.symbol() && prefix.empty() && !code.record->isClassConstructor()) {
    if (!code.name)
      rt.heap.makePermanent(code.name = atomizeStatic(rt, "[Symbol.iterator]"));
    return;
  }
  function->setName(rt, must(toPropertyKey(rt, key)), prefix);
}

} // namespace kiln

//===- RegExp.cpp - Making RegExp objects, and running them ---------------===//

#include "runtime/regexp/RegExp.h"

#include "runtime/builtins/text/Text.h"
#include "runtime/vm/Literals.h"

namespace kiln {

constinit RegExpState *regExpState = nullptr;

namespace {

/// The header of an object of `kind` in the main realm, whose properties are `keys`.
uint64_t headerWith(Runtime &rt, CellKind kind, IntrinsicId prototypeId,
                    std::initializer_list<PropertyKey> keys, Attributes attributes) {
  Object *prototype = rt.mainRealm.intrinsic(prototypeId);
  prototype->becomePrototype(rt);
  Layout *layout = &rt.shapes.ensureLayout(emptyLayoutOf(kind));
  for (PropertyKey key : keys)
    layout = &rt.shapes.withProperty(*layout, key, attributes);
  return pinnedHeader(rt, kind, layout->index, prototype);
}

/// Gives a new object the shape of `header`, and the values of its properties.
void adoptHeader(Runtime &rt, Object *object, uint64_t header,
                 std::initializer_list<Value> values) {
  Storage *storage = Storage::create(rt, values.size(), nullptr);
  std::ranges::copy(values, storage->slots());
  rt.heap.store(object, object->storage, storage);
  object->setShape(Cell{header}.layoutIndex(), Cell{header}.shapeIndex());
}

Thrown throwPatternError(Runtime &rt, String *source, regexp::Flags flags, const char *error) {
  return throwSyntaxError(rt, "{}", regexp::describeError(toUtf16(source), flags, error));
}

Array *createIndices(Runtime &rt, RegExpData *data, Groups groups) {
  uint32_t count = data->groupCount;
  Array *indices = Array::create(rt, count, CellKind::ArrayAny);
  for (uint32_t i = 0; i < count; ++i)
    indices->push(rt, groups.hasMatched(i) ? createArrayOf(rt, {Value::integer(groups.start(i)),
                                                                Value::integer(groups.end(i))})
                                           : Value::undefined());
  indices->defineDirect(rt, names::groups, createGroupsObject(rt, data, indices->values()));
  return indices;
}

} // namespace

RegExpState &ensureRegExpState(Runtime &rt) {
  if (regExpState) [[likely]]
    return *regExpState;
  RegExpState &state = *(regExpState = new RegExpState{});
  rt.heap.addRootRange(
      {reinterpret_cast<const Value *>(&state.roots), sizeof(state.roots) / sizeof(Value)});
  state.roots.cache = ValueArray::create(rt, RegExpState::kCacheSize);
  state.regExpHeader = headerWith(rt, CellKind::RegExp, IntrinsicId::RegExpPrototype,
                                  {names::lastIndex}, attribute::kWritable);
  state.resultHeader = headerWith(rt, CellKind::ArrayAny, IntrinsicId::ArrayPrototype,
                                  {names::index, names::input, names::groups}, attribute::kPlain);
  return state;
}

Result<RegExpData *> regExpDataFor(Runtime &rt, String *source, regexp::Flags flags) {
  RegExpState &state = ensureRegExpState(rt);
  ValueArray *cache = state.roots.cache;
  size_t first = (source->hash(rt) + flags) * RegExpState::kCacheWays % RegExpState::kCacheSize;
  std::span<Value> ways = cache->values().subspan(first, RegExpState::kCacheWays);
  auto free = ways.begin();
  for (; free != ways.end() && !free->isEmpty(); ++free)
    if (auto *data = static_cast<RegExpData *>(free->asCell());
        data->flags == flags && equalStrings(rt, data->source, source))
      return data;

  source->flatten(rt);
  if (const char *error = regexp::parsePattern(toUtf16(source), flags, rt.stackLimit).error)
    return throwPatternError(rt, source, flags, error);
  auto *data = createRecord<RegExpData>(rt, source, size_t{flags});
  rt.heap.store(cache, free != ways.end() ? *free : ways[state.evictionCount++ % ways.size()],
                data);
  return data;
}

Result<RegExpData *> regExpDataFor(Runtime &rt, String *source, String *flags) {
  // One letter more than there are flags is sure to be an error.
  std::array<char16_t, regexp::kFlagLetters.size() + 1> letters{};
  size_t count = std::min<size_t>(flags->flatten(rt)->length, letters.size());
  for (size_t i = 0; i < count; ++i)
    letters[i] = flags->at(i);
  std::optional<regexp::Flags> parsed = regexp::parseFlags({letters.data(), count});
  if (!parsed)
    return throwSyntaxError(rt, "Invalid flags supplied to RegExp constructor '{}'", flags);
  return regExpDataFor(rt, source, *parsed);
}

RegExp *createRegExp(Runtime &rt, RegExpData *data, Object *prototype) {
  RegExp *object = nullptr;
  if (!prototype && rt.realm == &rt.mainRealm) [[likely]] {
    Storage *storage = Storage::create(rt, 1, nullptr);
    storage->slots()[0] = Value::int32(0);
    object = rt.heap.allocateCell<RegExp>(regExpState->regExpHeader);
    object->storage = storage;
    object->slotCount = 1;
    object->data = data;
  } else {
    object = createSlotted<RegExp>(rt, prototype ? prototype
                                                 : rt.intrinsic(IntrinsicId::RegExpPrototype));
    object->data = data;
    object->defineDirect(rt, names::lastIndex, Value::int32(0), attribute::kWritable);
  }
  object->legacyRealm = prototype ? nullptr : rt.realm;
  return object;
}

Result<Value> newRegExp(Runtime &rt, String *pattern, String *flags) {
  return createRegExp(rt, TRY(regExpDataFor(rt, pattern, flags)));
}

Result<uint64_t> getLastIndex(Runtime &rt, Object *object) {
  Value index = object->is<RegExp>() && hasUsualShape(object->as<RegExp>())
                    ? object->storage->slots()[0]
                    : TRY(object->get(rt, names::lastIndex));
  if (index.isInt32())
    return static_cast<uint64_t>(std::max(index.asInt32(), 0));
  return toLength(rt, index);
}

Result<void> setLastIndex(Runtime &rt, Object *object, uint64_t index) {
  if (!object->is<RegExp>() || !hasUsualShape(object->as<RegExp>()))
    return object->setOrThrow(rt, names::lastIndex, Value::integer(index));
  object->storage->slots()[0] = Value::integer(index);
  return {};
}

Result<void> stepMatch(Runtime &rt, RegExp *object, String *subject, Groups &groups) {
  uint64_t lastIndex = TRY(getLastIndex(rt, object));
  RegExpData *data = object->data;
  bool usesLastIndex = data->has(regexp::kGlobal | regexp::kSticky);
  TRY(findMatch(rt, data, subject, usesLastIndex ? lastIndex : 0, groups));
  return usesLastIndex ? setLastIndex(rt, object, groups ? groups.end() : 0) : Result<void>();
}

Value createGroupsObject(Runtime &rt, RegExpData *data, std::span<const Value> values) {
  if (!data->groupNames)
    return Value::undefined();
  Object *object =
      Object::create(rt, nullptr, std::min<uint32_t>(values.size(), kMaxInlineCapacity));
  for (size_t i = 0; i < values.size(); ++i) {
    Value name = data->groupNames->data()[i];
    if (name.isUndefined())
      continue;
    // Of the groups that share a name, the one that has matched gives the value.
    PropertyKey key = keyFromString(rt, name.asString());
    if (!values[i].isUndefined() || !object->findSlot(rt, key))
      object->defineDirect(rt, key, values[i]);
  }
  return object;
}

Array *createMatchResult(Runtime &rt, RegExpData *data, String *subject, Groups groups) {
  uint32_t count = data->groupCount;
  Array *result = Array::create(rt, count, CellKind::ArrayAny);
  for (uint32_t i = 0; i < count; ++i)
    result->push(rt, groups.text(rt, subject, i));
  Value index = Value::integer(groups.start());
  Value named = createGroupsObject(rt, data, result->values());
  if (rt.realm == &rt.mainRealm) [[likely]] {
    adoptHeader(rt, result, regExpState->resultHeader, {index, subject, named});
  } else {
    result->defineDirect(rt, names::index, index);
    result->defineDirect(rt, names::input, subject);
    result->defineDirect(rt, names::groups, named);
  }
  if (data->has(regexp::kHasIndices))
    result->defineDirect(rt, keyOf(rt, "indices"), createIndices(rt, data, groups));
  return result;
}

Result<Object *> thisRegExpLike(Runtime &rt, Value self, std::string_view method) {
  if (!self.isObject())
    return throwIncompatibleReceiver(rt, "RegExp.prototype" + std::string(method), self);
  return self.asObject();
}

bool FlagsProperty::has(char letter) const {
  return findString(text, characterString(letter), 0) >= 0;
}

Result<String *> getFlags(Runtime &rt, Object *object) {
  return toFlatString(rt, TRY(object->get(rt, names::flags)));
}

Result<void> skipEmptyMatch(Runtime &rt, Object *object, String *subject, bool isUnicode) {
  return setLastIndex(rt, object, advanceIndex(subject, TRY(getLastIndex(rt, object)), isUnicode));
}

} // namespace kiln

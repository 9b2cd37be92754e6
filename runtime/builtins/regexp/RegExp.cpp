//===- RegExp.cpp - Making RegExp objects, and running them ---------------===//

#include "runtime/builtins/regexp/RegExp.h"

#include "runtime/builtins/text/Text.h"
#include "runtime/core/vm/Literals.h"
#include "runtime/core/vm/Upcalls.h"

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

Thrown throwPatternError(Runtime &rt, String *source, regexp::Flags flags, const char *error) {
  return throwSyntaxError(rt, "{}", regexp::describeError(toUtf16(source), flags, error));
}

/// For the main realm.
[[gnu::always_inline]] inline RegExp *createUsualRegExp(Runtime &rt, RegExpData *data) {
  Storage *storage = createStorageOf(rt, {Value::int32(0)});
  auto *object = rt.heap.allocateCell<RegExp>(rt.mainRealm.regExpHeader);
  object->storage = storage;
  object->slotCount = 1;
  object->data = data;
  object->legacyRealm = rt.realm;
  return object;
}

} // namespace

RegExpState &ensureRegExpState(Runtime &rt) {
  if (regExpState) [[likely]]
    return *regExpState;
  RegExpState &state = *(regExpState = new RegExpState{});
  rt.heap.addRootRange(
      {reinterpret_cast<const Value *>(&state.roots), sizeof(state.roots) / sizeof(Value)});
  state.roots.cache = ValueArray::create(rt, RegExpState::kCacheSize);
  state.roots.recent = ValueArray::create(rt, RegExpState::kRecentSize);
  rt.mainRealm.regExpHeader = headerWith(rt, CellKind::RegExp, IntrinsicId::RegExpPrototype,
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
  ValueArray *recent = ensureRegExpState(rt).roots.recent;
  if (RegExpData *known = recentDataFor(source, flags))
    return known;

  // One letter more than there are flags is sure to be an error.
  std::array<char16_t, regexp::kFlagLetters.size() + 1> letters{};
  size_t count = std::min<size_t>(flags->flatten(rt)->length, letters.size());
  for (size_t i = 0; i < count; ++i)
    letters[i] = flags->at(i);
  std::optional<regexp::Flags> parsed = regexp::parseFlags({letters.data(), count});
  if (!parsed)
    return throwSyntaxError(rt, "Invalid flags supplied to RegExp constructor '{}'", flags);
  RegExpData *data = TRY(regExpDataFor(rt, source, *parsed));
  rt.heap.store(data, data->source, source->flatten(rt));
  rt.heap.store(data, data->flagsText, flags);
  rt.heap.store(recent, recentSlotFor(source, flags), data);
  return data;
}

RegExp *createRegExp(Runtime &rt, RegExpData *data, Object *prototype) {
  if (!prototype && rt.realm == &rt.mainRealm) [[likely]]
    return createUsualRegExp(rt, data);
  auto *object =
      createSlotted<RegExp>(rt, prototype ? prototype : rt.intrinsic(IntrinsicId::RegExpPrototype));
  object->data = data;
  object->defineDirect(rt, names::lastIndex, Value::int32(0), attribute::kWritable);
  object->legacyRealm = prototype ? nullptr : rt.realm;
  return object;
}

Result<Value> newRegExp(Runtime &rt, String *pattern, String *flags) {
  RegExpData *data = recentDataFor(pattern, flags);
  if (data && rt.realm == &rt.mainRealm) [[likely]]
    return createUsualRegExp(rt, data);
  return createRegExp(rt, TRY(regExpDataFor(rt, pattern, flags)));
}

Thrown throwNotRegExpLike(Runtime &rt, Value self, std::string_view method) {
  return throwIncompatibleReceiver(rt, "RegExp.prototype" + std::string(method), self);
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

//===- RegExpMatching.cpp - match, matchAll, search and split -------------===//
//
// Each follows the specification's steps for any object, and has a shortcut for a
// pristine RegExp, where none of those steps can be observed.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/regexp/Execution.h"
#include "runtime/core/vm/Iteration.h"

namespace kiln {
namespace {

struct RegExpStringIterator : SlottedObject {
  KILN_CELL_KIND(RegExpStringIterator)
  /// Null when done.
  Object *matcher;
  String *subject;
  bool isGlobal;
  bool isUnicode;
};

Result<Value> matchAllPristine(Runtime &rt, RegExp *object, String *subject) {
  TRY(setLastIndex(rt, object, 0));
  Array *matches = nullptr;
  for (MatchCursor cursor(object->data, subject); TRY(cursor.advance(rt));) {
    if (!matches)
      matches = Array::create(rt, Array::kMaxInlineElements, CellKind::ArrayAny);
    matches->push(rt, cursor.groups.text(rt, subject));
  }
  return matches ? matches : Value::null();
}

Result<String *> matchedText(Runtime &rt, Value result) {
  Value first = result.is<Array>() ? result.as<Array>()->elementOrEmpty(0) : Value::empty();
  return toString(rt, first.isEmpty() ? TRY(result.asObject()->getIndex(rt, 0)) : first);
}

Result<Value> stepRegExpStringIterator(Runtime &rt, Value receiver) {
  auto *iterator =
      TRY(thisAs<RegExpStringIterator>(rt, receiver, "%RegExpStringIterator%.prototype.next"));
  Object *matcher = iterator->matcher;
  if (!matcher)
    return Value::empty();
  Value result = TRY(regExpExec(rt, matcher, iterator->subject));
  if (result.isNull() || !iterator->isGlobal)
    iterator->matcher = nullptr;
  else if (TRY(matchedText(rt, result))->length == 0)
    TRY(skipEmptyMatch(rt, matcher, iterator->subject, iterator->isUnicode));
  return result.isNull() ? Value::empty() : result;
}

/// The pieces of a split.
struct Pieces {
  /// Returns whether there is room for more.
  bool add(Runtime &rt, Value piece) {
    array->push(rt, piece);
    return array->length < limit;
  }
  Array *array;
  uint32_t limit;
};

/// Searching finds the same matches as trying a sticky copy at each position.
Result<void> splitPristine(Runtime &rt, RegExpData *data, String *subject, Pieces pieces) {
  if (data->has(regexp::kSticky))
    data = TRY(regExpDataFor(rt, data->source, data->flags & ~regexp::kSticky));
  Groups groups;
  if (subject->length == 0) {
    TRY(findMatch(rt, data, subject, 0, groups));
    if (!groups)
      pieces.add(rt, subject);
    return {};
  }
  uint32_t done = 0;
  for (uint32_t from = 0; from < subject->length;) {
    TRY(findMatch(rt, data, subject, from, groups));
    if (!groups || groups.start() == subject->length)
      break;
    if (groups.end() == done) {
      from = advanceIndex(subject, from, data->has(regexp::kAnyUnicode));
      continue;
    }
    if (!pieces.add(rt, substring(rt, subject, done, groups.start())))
      return {};
    for (uint32_t i = 1; i < data->groupCount; ++i)
      if (!pieces.add(rt, groups.text(rt, subject, i)))
        return {};
    from = done = groups.end();
  }
  pieces.add(rt, substring(rt, subject, done, subject->length));
  return {};
}

Result<void> splitWith(Runtime &rt, Object *splitter, String *subject, bool isUnicode,
                       Pieces pieces) {
  if (subject->length == 0) {
    if (TRY(regExpExec(rt, splitter, subject)).isNull())
      pieces.add(rt, subject);
    return {};
  }
  uint32_t done = 0;
  for (uint32_t at = 0; at < subject->length;) {
    TRY(setLastIndex(rt, splitter, at));
    Value result = TRY(regExpExec(rt, splitter, subject));
    uint32_t end = result.isNull()
                       ? done
                       : std::min<uint64_t>(TRY(getLastIndex(rt, splitter)), subject->length);
    if (end == done) {
      at = advanceIndex(subject, at, isUnicode);
      continue;
    }
    if (!pieces.add(rt, substring(rt, subject, done, at)))
      return {};
    uint64_t count = TRY(lengthOfArrayLike(rt, result.asObject()));
    for (uint64_t i = 1; i < count; ++i)
      if (!pieces.add(rt, TRY(result.asObject()->getIndex(rt, i))))
        return {};
    at = done = end;
  }
  pieces.add(rt, substring(rt, subject, done, subject->length));
  return {};
}

} // namespace

/// ECMA-262 #sec-regexp.prototype-%symbol.match%
KILN_METHOD("RegExp.prototype", "@@match", 1)
Result<Value> regExpMatch(Runtime &rt, This self, Value value) {
  Object *object = TRY(thisRegExpLike(rt, self, ".@@match"));
  String *subject = TRY(toFlatString(rt, value));
  if (RegExp *pristine = asPristineRegExp(rt, object))
    return pristine->data->has(regexp::kGlobal) ? matchAllPristine(rt, pristine, subject)
                                                : regExpExec(rt, object, subject);
  FlagsProperty flags{TRY(getFlags(rt, object))};
  if (!flags.has('g'))
    return regExpExec(rt, object, subject);
  TRY(setLastIndex(rt, object, 0));
  for (Array *matches = nullptr;;) {
    Value result = TRY(regExpExec(rt, object, subject));
    if (result.isNull())
      return matches ? matches : Value::null();
    String *text = TRY(matchedText(rt, result));
    appendTo(rt, matches, {text});
    if (text->length == 0)
      TRY(skipEmptyMatch(rt, object, subject, flags.isUnicode()));
  }
}

/// ECMA-262 #sec-regexp-prototype-%symbol.matchall%
KILN_METHOD("RegExp.prototype", "@@matchAll", 1)
Result<Value> regExpMatchAll(Runtime &rt, This self, Value value) {
  Object *object = TRY(thisRegExpLike(rt, self, ".@@matchAll"));
  String *subject = TRY(toFlatString(rt, value));
  RegExp *pristine = rt.realm == &rt.mainRealm ? asPristineRegExp(rt, object) : nullptr;
  Object *matcher = pristine ? createRegExp(rt, pristine->data) : nullptr;
  FlagsProperty flags{};
  if (!pristine) {
    Value constructor = TRY(speciesConstructor(rt, object, rt.intrinsic(IntrinsicId::RegExp)));
    flags.text = TRY(getFlags(rt, object));
    matcher = TRY(construct(rt, constructor, std::array<Value, 2>{object, flags.text}));
  }
  TRY(setLastIndex(rt, matcher, TRY(getLastIndex(rt, object))));

  auto *iterator = createSlotted<RegExpStringIterator>(
      rt, rt.intrinsic(IntrinsicId::RegExpStringIteratorPrototype));
  iterator->matcher = matcher;
  iterator->subject = subject;
  iterator->isGlobal = pristine ? pristine->data->has(regexp::kGlobal) : flags.has('g');
  iterator->isUnicode = pristine ? pristine->data->has(regexp::kAnyUnicode) : flags.isUnicode();
  return iterator;
}

KILN_ITERATOR_NEXT(RegExpStringIteratorPrototype, stepRegExpStringIterator)
KILN_TO_STRING_TAG(RegExpStringIteratorPrototype, "RegExp String Iterator")

/// ECMA-262 #sec-regexp.prototype-%symbol.search%
KILN_METHOD("RegExp.prototype", "@@search", 1, Integer)
Result<Value> regExpSearch(Runtime &rt, This self, Value value) {
  Object *object = TRY(thisRegExpLike(rt, self, ".@@search"));
  String *subject = TRY(toFlatString(rt, value));
  if (RegExp *pristine = asPristineRegExp(rt, object)) {
    Groups groups;
    TRY(findMatch(rt, pristine->data, subject, 0, groups));
    return groups ? Value::integer(groups.start()) : Value::int32(-1);
  }
  Value previous = TRY(object->get(rt, names::lastIndex));
  if (!sameValue(rt, previous, Value::int32(0)))
    TRY(setLastIndex(rt, object, 0));
  Value result = TRY(regExpExec(rt, object, subject));
  if (!sameValue(rt, TRY(object->get(rt, names::lastIndex)), previous))
    TRY(object->setOrThrow(rt, names::lastIndex, previous));
  return result.isNull() ? Value::int32(-1) : result.asObject()->get(rt, names::index);
}

/// ECMA-262 #sec-regexp.prototype-%symbol.split%
KILN_METHOD("RegExp.prototype", "@@split", 2)
Result<Value> regExpSplit(Runtime &rt, This self, Value value, Value limit) {
  Object *object = TRY(thisRegExpLike(rt, self, ".@@split"));
  String *subject = TRY(toFlatString(rt, value));
  RegExp *pristine = limit.isObject() ? nullptr : asPristineRegExp(rt, object);
  Object *splitter = nullptr;
  FlagsProperty flags{};
  if (!pristine) {
    Value constructor = TRY(speciesConstructor(rt, object, rt.intrinsic(IntrinsicId::RegExp)));
    flags.text = TRY(getFlags(rt, object));
    String *sticky =
        flags.has('y') ? flags.text : TRY(concatStrings(rt, flags.text, characterString('y')));
    splitter = TRY(construct(rt, constructor, std::array<Value, 2>{object, sticky}));
  }
  Pieces pieces{Array::create(rt, 8, CellKind::ArrayAny),
                limit.isUndefined() ? UINT32_MAX : TRY(toUint32(rt, limit))};
  if (pieces.limit != 0)
    TRY(pristine ? splitPristine(rt, pristine->data, subject, pieces)
                 : splitWith(rt, splitter, subject, flags.isUnicode(), pieces));
  return pieces.array;
}

} // namespace kiln

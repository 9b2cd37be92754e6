//===- RegExpReplace.cpp - Replacing the matches of a RegExp --------------===//

#include "runtime/builtins/regexp/Execution.h"
#include "runtime/builtins/regexp/Substitution.h"
#include "runtime/builtins/text/Text.h"

namespace kiln {
namespace {

/// An unchanged start or end of the subject that is this long is linked to, and not copied.
constexpr uint32_t kMinLinkedEnd = 256;

/// Builds the result, one match after another.
class Replacer {
public:
  /// `replacement` is a function or a flat string.
  Replacer(Runtime &rt, String *subject, Value replacement)
      : rt(rt), subject(subject), replacement(replacement), out(rt) {}

  Result<void> addMatch(RegExpData *data, Groups groups);
  /// `result` is what an `exec` method gave.
  Result<void> addResult(Object *result);
  Result<String *> finish();

private:
  /// Adds the subject as far as a match, and skips that.
  void skipMatch(uint32_t start, uint64_t end);
  /// `values` starts with the text of `count` groups, and has room for three more.
  Result<void> substitute(StringBuilder &target, Value *values, uint32_t count, uint32_t position,
                          Value named);

  Runtime &rt;
  String *subject;
  Value replacement;
  bool isLiteral = false;
  bool hasMatch = false;
  /// How much of the subject comes before `out`, and how much both account for.
  uint32_t linkedLength = 0;
  uint64_t done = 0;
  StringBuilder out;
};

[[gnu::always_inline]] inline void Replacer::skipMatch(uint32_t start, uint64_t end) {
  if (!hasMatch) {
    hasMatch = true;
    isLiteral = replacement.isString() && replacement.asString()->withChars([](auto chars) {
      return std::ranges::count(chars, '$') == 0;
    });
    done = linkedLength = start >= kMinLinkedEnd ? start : 0;
  }
  out.append(subject, done, std::max<uint64_t>(done, start));
  done = end;
}

Result<void> Replacer::substitute(StringBuilder &target, Value *values, uint32_t count,
                                  uint32_t position, Value named) {
  if (replacement.isString())
    return appendSubstitution(
        rt, target, replacement.asString(),
        {.subject = subject,
         .position = position,
         .length = values[0].asString()->length,
         .texts = {values, count},
         .namedCaptures = named.isUndefined() ? named : TRY(toObject(rt, named))});
  values[count++] = Value::integer(position);
  values[count++] = subject;
  if (!named.isUndefined())
    values[count++] = named;
  Value text = TRY(call(rt, replacement, Value::undefined(), std::span(values, count)));
  target.append(text.isString() ? text.asString() : TRY(toString(rt, text)));
  return {};
}

[[gnu::always_inline]] inline Result<void> Replacer::addMatch(RegExpData *data, Groups groups) {
  uint32_t count = data->groupCount;
  if (count > kMaxUsualGroupCount) [[unlikely]]
    return addResult(createMatchResult(rt, data, subject, groups));
  skipMatch(groups.start(), groups.end());
  if (isLiteral) {
    out.append(replacement.asString());
    return {};
  }
  if (replacement.isString() && !data->groupNames)
    return appendSubstitution(rt, out, replacement.asString(),
                              {.subject = subject,
                               .position = groups.start(),
                               .length = groups.end() - groups.start(),
                               .bounds = {groups.bounds, count * 2}});
  Value values[kMaxUsualGroupCount + 3];
  groups.copyTexts(rt, subject, {values, count});
  return substitute(out, values, count, groups.start(),
                    createGroupsObject(rt, data, {values, count}));
}

Result<void> Replacer::addResult(Object *result) {
  uint64_t count = TRY(lengthOfArrayLike(rt, result));
  if (count > kMaxArgumentCount)
    return throwRangeError(rt, "Too many captures");
  String *matched = TRY(toString(rt, TRY(result->getIndex(rt, 0))));
  uint32_t position = TRY(toClampedIndex(rt, TRY(result->get(rt, names::index)), subject->length));
  RootedVector<Value> values(rt);
  values.push_back(matched);
  for (uint64_t i = 1; i < count; ++i) {
    Value capture = TRY(result->getIndex(rt, i));
    values.push_back(capture.isUndefined() ? capture : TRY(toString(rt, capture)));
  }
  Value named = TRY(result->get(rt, names::groups));
  count = values.size();
  values.resize(count + 3, Value::undefined());
  // An `exec` of the program's own may go backwards. Such a replacement is made, but not used.
  if (StringBuilder unused(rt); position < done)
    return substitute(unused, values.data(), count, position, named);
  skipMatch(position, position + matched->length);
  return substitute(out, values.data(), count, position, named);
}

Result<String *> Replacer::finish() {
  if (!hasMatch)
    return subject;
  uint32_t rest = std::min<uint64_t>(done, subject->length);
  bool linksRest = subject->length - rest >= kMinLinkedEnd;
  if (!linksRest)
    out.append(subject, rest, subject->length);
  String *result = TRY(out.finish());
  if (linkedLength != 0)
    result = TRY(concatStrings(rt, substring(rt, subject, 0, linkedLength), result));
  return linksRest ? concatStrings(rt, result, substring(rt, subject, rest, subject->length))
                   : result;
}

/// Calling a function between the matches, rather than after all, is safe here: the search holds
/// its own pattern and position.
Result<void> replacePristine(Runtime &rt, RegExp *object, String *subject, Replacer &replacer) {
  RegExpData *data = object->data;
  if (!data->has(regexp::kGlobal)) {
    Groups groups;
    TRY(stepMatch(rt, object, subject, groups));
    return groups ? replacer.addMatch(data, groups) : Result<void>();
  }
  TRY(setLastIndex(rt, object, 0));
  for (MatchCursor cursor(data, subject); TRY(cursor.advance(rt));)
    TRY(replacer.addMatch(data, cursor.groups));
  return {};
}

Result<void> replaceGenerically(Runtime &rt, Object *object, String *subject, Replacer &replacer) {
  FlagsProperty flags{TRY(getFlags(rt, object))};
  if (flags.has('g'))
    TRY(setLastIndex(rt, object, 0));
  Array *results = Array::create(rt, 4, CellKind::ArrayAny);
  for (Value result; !(result = TRY(regExpExec(rt, object, subject))).isNull();) {
    results->push(rt, result);
    if (!flags.has('g'))
      break;
    if (TRY(toString(rt, TRY(result.asObject()->getIndex(rt, 0))))->length == 0)
      TRY(skipEmptyMatch(rt, object, subject, flags.isUnicode()));
  }
  for (Value result : results->values())
    TRY(replacer.addResult(result.asObject()));
  return {};
}

} // namespace

/// ECMA-262 #sec-regexp.prototype-%symbol.replace%
KILN_METHOD("RegExp.prototype", "@@replace", 2)
Result<String *> regExpReplace(Runtime &rt, This self, Value value, Value replacement) {
  Object *object = TRY(thisRegExpLike(rt, self, ".@@replace"));
  String *subject = TRY(toFlatString(rt, value));
  Replacer replacer(rt, subject,
                    replacement.isCallable() ? replacement : TRY(toFlatString(rt, replacement)));
  RegExp *pristine = asPristineRegExp(rt, object);
  TRY(pristine ? replacePristine(rt, pristine, subject, replacer)
               : replaceGenerically(rt, object, subject, replacer));
  return replacer.finish();
}

} // namespace kiln

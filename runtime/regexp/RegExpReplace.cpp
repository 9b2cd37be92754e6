//===- RegExpReplace.cpp - Replacing the matches of a RegExp --------------===//

#include "runtime/builtins/text/Substitution.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/regexp/RegExp.h"

namespace kiln {
namespace {

/// Builds the result, one match after another.
class Replacer {
public:
  /// `replacement` is a function or a flat string.
  Replacer(Runtime &rt, String *subject, Value replacement)
      : rt(rt), subject(subject), replacement(replacement), out(rt), values(rt),
        isLiteral(replacement.isString() &&
                  findString(replacement.asString(), characterString('$'), 0) < 0) {}

  Result<void> addMatch(RegExpData *data, Groups groups);
  /// `result` is what an `exec` method gave.
  Result<void> addResult(Object *result);
  Result<String *> finish();

private:
  Result<void> substitute(StringBuilder &target, uint32_t position, Value named);

  Runtime &rt;
  String *subject;
  Value replacement;
  StringBuilder out;
  /// The text of each group of the match at hand.
  RootedVector<Value> values;
  bool isLiteral;
  bool hasMatch = false;
  /// How much of the subject `out` accounts for.
  uint64_t done = 0;
};

Result<void> Replacer::substitute(StringBuilder &target, uint32_t position, Value named) {
  if (replacement.isString())
    return appendSubstitution(rt, target, replacement.asString(),
                              {subject, values[0].asString(), position,
                               std::span<const Value>(values).subspan(1),
                               named.isUndefined() ? named : TRY(toObject(rt, named))});
  values.push_back(Value::integer(position));
  values.push_back(subject);
  if (!named.isUndefined())
    values.push_back(named);
  target.append(TRY(toString(rt, TRY(call(rt, replacement, Value::undefined(), values)))));
  return {};
}

Result<void> Replacer::addMatch(RegExpData *data, Groups groups) {
  out.append(subject, done, std::max<uint64_t>(done, groups.start()));
  done = groups.end();
  hasMatch = true;
  if (isLiteral) {
    out.append(replacement.asString());
    return {};
  }
  values.clear();
  for (uint32_t i = 0; i < data->groupCount; ++i)
    values.push_back(groups.text(rt, subject, i));
  return substitute(out, groups.start(), createGroupsObject(rt, data, values));
}

Result<void> Replacer::addResult(Object *result) {
  uint64_t count = TRY(lengthOfArrayLike(rt, result));
  if (count > kMaxArgumentCount)
    return throwRangeError(rt, "Too many captures");
  String *matched = TRY(toString(rt, TRY(result->getIndex(rt, 0))));
  uint32_t position = TRY(toClampedIndex(rt, TRY(result->get(rt, names::index)), subject->length));
  values.clear();
  values.push_back(matched);
  for (uint64_t i = 1; i < count; ++i) {
    Value capture = TRY(result->getIndex(rt, i));
    values.push_back(capture.isUndefined() ? capture : TRY(toString(rt, capture)));
  }
  Value named = TRY(result->get(rt, names::groups));
  // An `exec` of the program's own may go backwards. Such a replacement is made, but not used.
  if (StringBuilder unused(rt); position < done)
    return substitute(unused, position, named);
  out.append(subject, done, position);
  done = position + matched->length;
  hasMatch = true;
  return substitute(out, position, named);
}

Result<String *> Replacer::finish() {
  if (!hasMatch)
    return subject;
  if (done < subject->length)
    out.append(subject, done, subject->length);
  return out.finish();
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

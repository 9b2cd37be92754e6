//===- StringMatching.cpp - Searching, splitting and replacing ------------===//

#include "runtime/builtins/regexp/RegExp.h"
#include "runtime/builtins/regexp/Substitution.h"
#include "runtime/builtins/text/StringSearch.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/core/vm/Literals.h"
#include "runtime/core/vm/Upcalls.h"

#include <cmath>

namespace kiln {
namespace {

bool matchesAt(const String *text, const String *pattern, int64_t start) {
  if (start < 0 || start + pattern->length > text->length)
    return false;
  if (pattern->length != 0 && text->at(start) != pattern->at(0))
    return false;
  return withBoth(text, pattern, [start](auto haystack, auto needle) {
    return std::equal(needle.begin(), needle.end(), haystack.begin() + start);
  });
}

Result<String *> toSearchString(Runtime &rt, Value search, const char *method) {
  if (search.isObject() && TRY(isRegExp(rt, search)))
    return throwTypeError(
        rt, "First argument to String.prototype.{} must not be a regular expression", method);
  return toFlatString(rt, search);
}

/// Whether the pattern's method is known to be the builtin one, and may be called directly.
bool takesShortcut(Runtime &rt, Value self, Value pattern) {
  return self.isString() && asPristineRegExp(rt, pattern) && rt.realm == &rt.mainRealm;
}

/// The method by which `pattern` does the work of `method` itself, or undefined.
Result<Value> delegateOf(Runtime &rt, Value self, Value pattern, PropertyKey symbol,
                         const char *method) {
  if (self.isNullish())
    return thisStringSlow(rt, self, method);
  return pattern.isObject() ? getMethod(rt, pattern, symbol) : Value::undefined();
}

Result<void> requireGlobalIfRegExp(Runtime &rt, Value pattern, const char *method) {
  if (RegExp *pristine = asPristineRegExp(rt, pattern);
      (pristine && pristine->data->has(regexp::kGlobal)) || !TRY(isRegExp(rt, pattern)))
    return {};
  Value flags = TRY(pattern.asObject()->get(rt, names::flags));
  if (flags.isNullish())
    return throwTypeError(rt,
                          "The .flags property of the argument to String.prototype.{} "
                          "cannot be null or undefined",
                          method);
  if (findString(TRY(toFlatString(rt, flags)), characterString('g'), 0) == kNotFound)
    return throwTypeError(rt, "String.prototype.{} called with a non-global RegExp argument",
                          method);
  return {};
}

Result<Value> runAsRegExp(Runtime &rt, Value self, Value pattern, PropertyKey symbol,
                          const char *method, String *flags) {
  if (Value delegate = TRY(delegateOf(rt, self, pattern, symbol, method)); !delegate.isUndefined())
    return call(rt, delegate, pattern, {self});
  Value subject = TRY(toString(rt, self));
  String *source = pattern.isUndefined() ? String::empty() : TRY(toString(rt, pattern));
  return invoke(rt, TRY(newRegExp(rt, source, flags)), symbol, {&subject, 1});
}

Result<Value> replace(Runtime &rt, Value self, Value pattern, Value replacer, const char *method,
                      bool isAll) {
  if (takesShortcut(rt, self, pattern))
    return regExpReplace(rt, {pattern}, self, replacer);
  Value delegate = TRY(delegateOf(rt, self, pattern, symbols::replace, method));
  if (!delegate.isUndefined())
    return call(rt, delegate, pattern, {self, replacer});
  String *subject = TRY(toFlatString(rt, self));
  String *search = TRY(toFlatString(rt, pattern));
  String *replacement = replacer.isCallable() ? nullptr : TRY(toFlatString(rt, replacer));

  int32_t position = findString(subject, search, 0);
  if (position == kNotFound)
    return subject;
  StringBuilder out(rt);
  Value matched = search;
  uint32_t done = 0;
  do {
    out.append(subject, done, position);
    if (replacement)
      TRY(appendSubstitution(
          rt, out, replacement,
          {subject, static_cast<uint32_t>(position), search->length, {&matched, 1}}));
    else
      out.append(TRY(toString(rt, TRY(call(rt, replacer, Value::undefined(),
                                           {search, Value::int32(position), subject})))));
    done = position + search->length;
    position = isAll ? findString(subject, search, done + (search->length == 0)) : kNotFound;
  } while (position != kNotFound);
  out.append(subject, done, subject->length);
  return out.finish();
}

Array *splitIntoUnits(Runtime &rt, String *subject, uint32_t limit) {
  uint32_t count = std::min(subject->length, limit);
  Array *parts = Array::create(rt, std::min(count, Array::kMaxDenseLength), CellKind::ArrayAny);
  if (!subject->isTwoByte() && count <= parts->capacity) {
    // gc-safe: these strings are static.
    std::transform(subject->latin1Chars(), subject->latin1Chars() + count, parts->elements,
                   [](Latin1Char c) { return Value(characterString(c)); });
    parts->length = count;
  }
  for (uint32_t i = parts->length; i < count; ++i)
    parts->push(rt, String::fromCodeUnit(rt, subject->at(i)));
  return parts;
}

} // namespace

KILN_METHOD("String.prototype", "indexOf", 1, NoneOnPrimitives)
Result<int32_t> stringIndexOf(Runtime &rt, This self, Value search, Value position) {
  String *string = TRY(thisString(rt, self, "indexOf"));
  String *pattern = TRY(toFlatString(rt, search));
  return findString(string, pattern, TRY(toClampedIndex(rt, position, string->length)));
}

KILN_METHOD("String.prototype", "lastIndexOf", 1, NoneOnPrimitives)
Result<int32_t> stringLastIndexOf(Runtime &rt, This self, Value search, Value position) {
  String *string = TRY(thisString(rt, self, "lastIndexOf"));
  String *pattern = TRY(toFlatString(rt, search));
  double number = TRY(toNumber(rt, position));
  size_t from = std::isnan(number) ? string->length : std::clamp<double>(number, 0, string->length);
  return withBoth(string, pattern, [from](auto haystack, auto needle) {
    return findLastText(haystack, needle, from);
  });
}

KILN_METHOD("String.prototype", "includes", 1, NoneOnPrimitives)
Result<bool> stringIncludes(Runtime &rt, This self, Value search, Value position) {
  String *string = TRY(thisString(rt, self, "includes"));
  String *pattern = TRY(toSearchString(rt, search, "includes"));
  return findString(string, pattern, TRY(toClampedIndex(rt, position, string->length))) >= 0;
}

KILN_METHOD("String.prototype", "startsWith", 1, NoneOnPrimitives)
Result<bool> stringStartsWith(Runtime &rt, This self, Value search, Value position) {
  String *string = TRY(thisString(rt, self, "startsWith"));
  String *pattern = TRY(toSearchString(rt, search, "startsWith"));
  return matchesAt(string, pattern, TRY(toClampedIndex(rt, position, string->length)));
}

KILN_METHOD("String.prototype", "endsWith", 1, NoneOnPrimitives)
Result<bool> stringEndsWith(Runtime &rt, This self, Value search, Value position) {
  String *string = TRY(thisString(rt, self, "endsWith"));
  String *pattern = TRY(toSearchString(rt, search, "endsWith"));
  int64_t end = TRY(toClampedIndex(rt, position, string->length, string->length));
  return matchesAt(string, pattern, end - pattern->length);
}

KILN_METHOD("String.prototype", "match", 1)
Result<Value> stringMatch(Runtime &rt, This self, Value pattern) {
  if (takesShortcut(rt, self, pattern))
    return regExpMatch(rt, {pattern}, self);
  return runAsRegExp(rt, self, pattern, symbols::match, "match", String::empty());
}

KILN_METHOD("String.prototype", "matchAll", 1)
Result<Value> stringMatchAll(Runtime &rt, This self, Value pattern) {
  if (!self.isNullish())
    TRY(requireGlobalIfRegExp(rt, pattern, "matchAll"));
  if (takesShortcut(rt, self, pattern))
    return regExpMatchAll(rt, {pattern}, self);
  return runAsRegExp(rt, self, pattern, symbols::matchAll, "matchAll", characterString('g'));
}

KILN_METHOD("String.prototype", "search", 1, Integer)
Result<Value> stringSearch(Runtime &rt, This self, Value pattern) {
  if (takesShortcut(rt, self, pattern))
    return regExpSearch(rt, {pattern}, self);
  return runAsRegExp(rt, self, pattern, symbols::search, "search", String::empty());
}

KILN_METHOD("String.prototype", "replace", 2, String, NoneOnPrimitives)
Result<Value> stringReplace(Runtime &rt, This self, Value pattern, Value replacer) {
  return replace(rt, self, pattern, replacer, "replace", /*isAll=*/false);
}

KILN_METHOD("String.prototype", "replaceAll", 2, String, NoneOnPrimitives)
Result<Value> stringReplaceAll(Runtime &rt, This self, Value pattern, Value replacer) {
  if (!self.isNullish())
    TRY(requireGlobalIfRegExp(rt, pattern, "replaceAll"));
  return replace(rt, self, pattern, replacer, "replaceAll", /*isAll=*/true);
}

KILN_METHOD("String.prototype", "split", 2, StringArray, NoneOnPrimitives)
Result<Value> stringSplit(Runtime &rt, This self, Value pattern, Value limitValue) {
  if (takesShortcut(rt, self, pattern))
    return regExpSplit(rt, {pattern}, self, limitValue);
  Value delegate = TRY(delegateOf(rt, self, pattern, symbols::split, "split"));
  if (!delegate.isUndefined())
    return call(rt, delegate, pattern, {self, limitValue});
  String *subject = TRY(toFlatString(rt, self));
  uint32_t limit = limitValue.isUndefined() ? UINT32_MAX : TRY(toUint32(rt, limitValue));
  String *separator = TRY(toFlatString(rt, pattern));
  if (separator->length == 0)
    return splitIntoUnits(rt, subject, limit);

  Array *parts = Array::create(rt, 8, CellKind::ArrayAny);
  withBoth(subject, separator, [&](auto text, auto gap) {
    for (size_t start = 0; parts->length < limit;) {
      int32_t end = pattern.isUndefined() ? kNotFound : findText(text, gap, start);
      parts->push(rt, substring(rt, subject, start, end == kNotFound ? text.size() : end));
      if (end == kNotFound)
        break;
      start = end + gap.size();
    }
  });
  return parts;
}

} // namespace kiln

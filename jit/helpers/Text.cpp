//===- Text.cpp - Strings and patterns, for compiled code -----------------===//

#include "runtime/builtins/text/Text.h"
#include "jit/helpers/Definitions.h"
#include "runtime/builtins/regexp/Execution.h"

namespace kiln::helpers {

extern "C" {

Value kilnHelperSubstring(String *string, uint64_t start, uint64_t end) {
  return substring(rt, string, start, end);
}
int64_t kilnHelperFindString(String *text, String *pattern, uint64_t from) {
  return findString(text->flatten(rt), pattern->flatten(rt), from);
}

/// Empty if the stack is too small to parse the pattern.
Value kilnHelperRegExpData(String *pattern, String *flags) {
  if (RegExpData *known = recentDataFor(pattern, flags)) [[likely]]
    return known;
  Result<RegExpData *> data = regExpDataFor(rt, pattern, flags);
  if (!data.isException())
    return data.value();
  rt.takeException();
  return Value::empty();
}
Result<Value> kilnHelperRegExpTest(RegExpData *data, String *subject) {
  Groups groups;
  TRY(findMatch(rt, data, subject->flatten(rt), 0, groups));
  return Value::boolean(static_cast<bool>(groups));
}
/// Whether `exec` finds a match; Empty, with nothing done, if the builtin has more to do than that.
Result<Value> kilnHelperRegExpStep(Value pattern, String *subject, uint64_t isForMatch) {
  RegExp *object = asPristineRegExp(rt, pattern);
  if (object == nullptr || (isForMatch != 0 && object->data->has(regexp::kGlobal))) [[unlikely]]
    return Value::empty();
  Groups groups;
  TRY(stepMatch(rt, object, subject->flatten(rt), groups));
  return Value::boolean(static_cast<bool>(groups));
}
Result<Value> kilnHelperRegExpExec(RegExpData *data, String *subject) {
  Groups groups;
  TRY(findMatch(rt, data, subject->flatten(rt), 0, groups));
  return groups ? createMatchResult(rt, data, subject, groups) : Value::null();
}

} // extern "C"

} // namespace kiln::helpers

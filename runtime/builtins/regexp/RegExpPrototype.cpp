//===- RegExpPrototype.cpp - exec, test, the source and the flags ---------===//

#include "frontend/source/Unicode.h"
#include "runtime/builtins/regexp/Execution.h"
#include "runtime/core/string/StringBuilder.h"

namespace kiln {

namespace {

/// In the order of regexp::kFlagLetters.
constexpr std::string_view kFlagNames[] = {"hasIndices", "global",  "ignoreCase",  "multiline",
                                           "dotAll",     "unicode", "unicodeSets", "sticky"};

Result<Value> builtinExec(Runtime &rt, RegExp *object, String *subject) {
  Groups groups;
  TRY(stepMatch(rt, object, subject, groups));
  return groups ? createMatchResult(rt, object->data, subject, groups) : Value::null();
}

/// The accessors also accept RegExp.prototype itself.
Result<void> checkAccessorReceiver(Runtime &rt, Value self, std::string_view property) {
  if (self.is<RegExp>())
    return {};
  if (!self.isObject())
    return throwTypeError(rt, "RegExp.prototype.{} getter called on non-object {}", property, self);
  if (!rt.realm->isIntrinsic(self.asObject(), IntrinsicId::RegExpPrototype))
    return throwTypeError(rt, "RegExp.prototype.{} getter called on non-RegExp object", property);
  return {};
}

Result<Value> flagProperty(Runtime &rt, Value self, regexp::Flags flag) {
  TRY(checkAccessorReceiver(rt, self, kFlagNames[std::countr_zero(flag)]));
  return self.is<RegExp>() ? Value::boolean(self.as<RegExp>()->data->has(flag))
                           : Value::undefined();
}

} // namespace

Result<Value> regExpExec(Runtime &rt, Object *object, String *subject) {
  if (RegExp *pristine = asPristineRegExp(rt, object))
    return builtinExec(rt, pristine, subject);
  Value exec = TRY(object->get(rt, keyOf(rt, "exec")));
  if (!exec.isCallable())
    return builtinExec(rt, TRY(thisAs<RegExp>(rt, object, "RegExp.prototype.exec")), subject);
  Value result = TRY(call(rt, exec, object, {subject}));
  if (!result.isObject() && !result.isNull())
    return throwTypeError(rt, "{} is not an object or null", result);
  return result;
}

KILN_METHOD("RegExp.prototype", "exec", 1)
Result<Value> regExpPrototypeExec(Runtime &rt, This self, Value subject) {
  RegExp *object = TRY(thisAs<RegExp>(rt, self, "RegExp.prototype.exec"));
  return builtinExec(rt, object, TRY(toFlatString(rt, subject)));
}

KILN_METHOD("RegExp.prototype", "test", 1)
Result<bool> regExpTest(Runtime &rt, This self, Value value) {
  Object *object = self.isObject() ? self.asObject() : TRY(thisRegExpLike(rt, self, ".test"));
  String *subject = TRY(toFlatString(rt, value));
  RegExp *pristine = asPristineRegExp(rt, object);
  if (!pristine)
    return !TRY(regExpExec(rt, object, subject)).isNull();
  Groups groups;
  TRY(stepMatch(rt, pristine, subject, groups));
  return static_cast<bool>(groups);
}

/// Escapes what would end a literal.
KILN_GETTER("RegExp.prototype", "source")
Result<String *> regExpSource(Runtime &rt, This self) {
  TRY(checkAccessorReceiver(rt, self, "source"));
  RegExpData *data = self.is<RegExp>() ? self.as<RegExp>()->data : nullptr;
  if (!data || data->source->length == 0)
    return atomize(rt, "(?:)");
  StringBuilder out(rt);
  bool inClass = false;
  bool isEscaped = false;
  for (uint32_t i = 0; i < data->source->length; ++i) {
    char16_t unit = data->source->at(i);
    bool endsLine = unicode::isLineTerminator(unit);
    if (!isEscaped && (endsLine || (unit == '/' && !inClass)))
      out.appendCodeUnit('\\');
    if (endsLine)
      out.appendLatin1(unit == '\n'     ? "n"
                       : unit == '\r'   ? "r"
                       : unit == 0x2028 ? "u2028"
                                        : "u2029");
    else
      out.appendCodeUnit(unit);
    if (!isEscaped && (unit == '[' || unit == ']'))
      inClass = unit == '[';
    isEscaped = !isEscaped && unit == '\\';
  }
  return out.length() == data->source->length ? data->source : out.finish();
}

KILN_GETTER("RegExp.prototype", "flags")
Result<String *> regExpFlags(Runtime &rt, This self) {
  if (!self.isObject())
    return throwTypeError(rt, "RegExp.prototype.flags getter called on non-object {}", self);
  RegExp *pristine = asPristineRegExp(rt, self);
  std::string letters;
  for (size_t i = 0; i < std::size(kFlagNames); ++i)
    if (pristine ? pristine->data->has(1 << i)
                 : toBoolean(TRY(self.asObject()->get(rt, keyOf(rt, kFlagNames[i])))))
      letters += regexp::kFlagLetters[i];
  return String::fromLatin1(rt, letters);
}

#define KILN_FLAG_GETTER(name, Flag)                                                               \
  KILN_GETTER("RegExp.prototype", name) Result<Value> regExp##Flag(Runtime &rt, This self) {       \
    return flagProperty(rt, self, regexp::k##Flag);                                                \
  }
KILN_FLAG_GETTER("dotAll", DotAll)
KILN_FLAG_GETTER("global", Global)
KILN_FLAG_GETTER("hasIndices", HasIndices)
KILN_FLAG_GETTER("ignoreCase", IgnoreCase)
KILN_FLAG_GETTER("multiline", Multiline)
KILN_FLAG_GETTER("sticky", Sticky)
KILN_FLAG_GETTER("unicode", Unicode)
KILN_FLAG_GETTER("unicodeSets", UnicodeSets)

KILN_METHOD("RegExp.prototype", "toString", 0)
Result<String *> regExpToString(Runtime &rt, This self) {
  Object *object = TRY(thisRegExpLike(rt, self, ".toString"));
  StringBuilder out(rt);
  for (PropertyKey key : {names::source, names::flags}) {
    out.appendCodeUnit('/');
    out.append(TRY(toString(rt, TRY(object->get(rt, key)))));
  }
  return out.finish();
}

} // namespace kiln

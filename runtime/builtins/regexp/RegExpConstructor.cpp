//===- RegExpConstructor.cpp - RegExp and its own properties --------------===//

#include "runtime/builtins/regexp/Execution.h"
#include "runtime/builtins/regexp/Substitution.h"
#include "runtime/builtins/text/Text.h"

namespace kiln {
namespace {

Result<String *> toStringOrEmpty(Runtime &rt, Value value) {
  return value.isUndefined() ? String::empty() : toString(rt, value);
}

Result<RegExpData *> dataFromValues(Runtime &rt, Value source, Value flags) {
  String *text = TRY(toStringOrEmpty(rt, source));
  return regExpDataFor(rt, text, TRY(toStringOrEmpty(rt, flags)));
}

void appendHexEscape(StringBuilder &out, char16_t unit) {
  out.appendLatin1(unit <= 0xFF ? "\\x" : "\\u");
  for (int shift = unit <= 0xFF ? 4 : 12; shift >= 0; shift -= 4)
    out.appendCodeUnit("0123456789abcdef"[(unit >> shift) & 0xF]);
}

/// The parts of the last match, other than its groups.
enum LegacyPart : int32_t { kLastGroup = -1, kLeftContext = -2, kRightContext = -3 };

Result<RegExpState *> legacyState(Runtime &rt, Value self) {
  if (!self.isObject() || !rt.realm->isIntrinsic(self.asObject(), IntrinsicId::RegExp))
    return throwIncompatibleReceiver(rt, "RegExp legacy accessor", self);
  return &ensureRegExpState(rt);
}

/// `part` is a group or a LegacyPart. Matching keeps only where the last match starts, and this
/// runs it again if its groups have been overwritten since.
Result<String *> lastMatchPart(Runtime &rt, Value self, int32_t part) {
  RegExpState &state = *TRY(legacyState(rt, self));
  RegExpState::Roots last = state.roots;
  if (!last.lastData)
    return String::empty();
  Groups groups{state.registers.data()};
  if (!state.holdsLastMatch) {
    TRY(findMatch(rt, last.lastData, last.lastSubject, state.lastStart, groups));
    state.roots.input = last.input;
  }
  if (part == kLeftContext)
    return substring(rt, last.lastSubject, 0, groups.start());
  if (part == kRightContext)
    return substring(rt, last.lastSubject, groups.end(), last.lastSubject->length);
  uint32_t count = last.lastData->groupCount;
  uint32_t group = part == kLastGroup ? std::max(count - 1, 1U) : part;
  return group < count && groups.hasMatched(group)
             ? groups.text(rt, last.lastSubject, group).asString()
             : String::empty();
}

} // namespace

/// ECMA-262 #sec-regexp-pattern-flags
KILN_CONSTRUCTOR("RegExp", 2)
Result<Value> constructRegExp(Runtime &rt, NewTarget newTarget, Value pattern, Value flags) {
  bool isRegExpLike = TRY(isRegExp(rt, pattern));
  Value constructor = rt.intrinsic(IntrinsicId::RegExp);
  if (newTarget.isUndefined() && isRegExpLike && flags.isUndefined() &&
      TRY(pattern.asObject()->get(rt, names::constructor)) == constructor)
    return pattern;

  RegExpData *data = nullptr;
  Value source = pattern;
  if (pattern.is<RegExp>()) {
    source = pattern.as<RegExp>()->data->source;
    data = flags.isUndefined() ? pattern.as<RegExp>()->data : nullptr;
  } else if (isRegExpLike) {
    source = TRY(pattern.asObject()->get(rt, names::source));
    if (flags.isUndefined())
      flags = TRY(pattern.asObject()->get(rt, names::flags));
  }
  Object *prototype = newTarget.isUndefined() || newTarget == constructor
                          ? nullptr
                          : TRY(prototypeFor(rt, newTarget, IntrinsicId::RegExp));
  return createRegExp(rt, data ? data : TRY(dataFromValues(rt, source, flags)), prototype);
}

/// ECMA-262 #sec-regexp.prototype.compile
KILN_METHOD("RegExp.prototype", "compile", 2)
Result<Value> regExpCompile(Runtime &rt, This self, Value pattern, Value flags) {
  RegExp *object = TRY(thisAs<RegExp>(rt, self, "RegExp.prototype.compile"));
  if (object->legacyRealm != rt.realm)
    return throwIncompatibleReceiver(rt, "RegExp.prototype.compile", self);
  if (pattern.is<RegExp>() && !flags.isUndefined())
    return throwTypeError(rt, "Cannot supply flags when constructing one RegExp from another");
  RegExpData *data =
      pattern.is<RegExp>() ? pattern.as<RegExp>()->data : TRY(dataFromValues(rt, pattern, flags));
  rt.heap.store(object, object->data, data);
  TRY(setLastIndex(rt, object, 0));
  return object;
}

/// ECMA-262 #sec-regexp.escape
KILN_METHOD("RegExp", "escape", 1, NoneOnPrimitives)
Result<String *> regExpEscape(Runtime &rt, Value value) {
  if (!value.isString())
    return throwTypeError(rt, "input argument must be a string");
  String *text = value.asString()->flatten(rt);
  StringBuilder out(rt);
  for (uint32_t i = 0; i < text->length; i = advanceIndex(text, i, /*isUnicode=*/true)) {
    char32_t c = text->codePointAt(i);
    auto isOneOf = [c](std::u32string_view list) {
      return list.find(c) != std::u32string_view::npos;
    };
    if (isOneOf(U"^$\\.*+?()[]{}|/")) {
      out.appendCodeUnit('\\');
      out.appendCodePoint(c);
    } else if (c >= '\t' && c <= '\r') {
      out.appendCodeUnit('\\');
      out.appendCodeUnit("tnvfr"[c - '\t']);
    } else if (c <= 0xFFFF && (isOneOf(U",-=<>#&!%:;@~'`\"") || isWhitespace(text->at(i)) ||
                               isSurrogate(c) || (i == 0 && digitValue(c) != kNotADigit))) {
      appendHexEscape(out, text->at(i));
    } else {
      out.appendCodePoint(c);
    }
  }
  return out.finish();
}

KILN_GETTER("RegExp", "input")
KILN_GETTER("RegExp", "$_")
Result<String *> regExpInput(Runtime &rt, This self) {
  String *input = TRY(legacyState(rt, self))->roots.input;
  return input ? input : String::empty();
}

KILN_SETTER("RegExp", "input")
KILN_SETTER("RegExp", "$_")
Result<void> regExpSetInput(Runtime &rt, This self, Value value) {
  RegExpState *state = TRY(legacyState(rt, self));
  state->roots.input = TRY(toString(rt, value));
  return {};
}

#define KILN_LEGACY_GETTER(function, part)                                                         \
  Result<String *> function(Runtime &rt, This self) { return lastMatchPart(rt, self, part); }
#define KILN_GROUP_GETTER(group)                                                                   \
  KILN_GETTER("RegExp", "$" #group) KILN_LEGACY_GETTER(regExpGroup##group, group)
#define KILN_PART_GETTER(function, name, shortName, part)                                          \
  KILN_GETTER("RegExp", name) KILN_GETTER("RegExp", shortName) KILN_LEGACY_GETTER(function, part)

KILN_PART_GETTER(regExpLastMatch, "lastMatch", "$&", 0)
KILN_PART_GETTER(regExpLastParen, "lastParen", "$+", kLastGroup)
KILN_PART_GETTER(regExpLeftContext, "leftContext", "$`", kLeftContext)
KILN_PART_GETTER(regExpRightContext, "rightContext", "$'", kRightContext)
KILN_GROUP_GETTER(1)
KILN_GROUP_GETTER(2)
KILN_GROUP_GETTER(3)
KILN_GROUP_GETTER(4)
KILN_GROUP_GETTER(5)
KILN_GROUP_GETTER(6)
KILN_GROUP_GETTER(7)
KILN_GROUP_GETTER(8)
KILN_GROUP_GETTER(9)

} // namespace kiln

//===- Substitution.cpp - The `$` patterns of a replacement ---------------===//

#include "runtime/builtins/regexp/Substitution.h"

#include "runtime/builtins/text/Text.h"

namespace kiln {
namespace {

void appendGroup(StringBuilder &out, const Match &match, uint32_t group) {
  if (match.bounds.empty() && match.texts[group].isString())
    out.append(match.texts[group].asString());
  else if (!match.bounds.empty() && match.bounds[group * 2 + 1] >= 0)
    out.append(match.subject, match.bounds[group * 2], match.bounds[group * 2 + 1]);
}

/// Appends what `$1` to `$99` stands for, and returns how many digits it has; 0 if it is none.
uint32_t appendCapture(StringBuilder &out, String *replacement, uint32_t at, const Match &match) {
  size_t groupCount = match.texts.size() + match.bounds.size() / 2;
  uint32_t group = digitValue(replacement->at(at));
  uint32_t second = at + 1 < replacement->length ? digitValue(replacement->at(at + 1)) : kNotADigit;
  bool hasTwoDigits = second < 10 && group * 10 + second < groupCount;
  if (hasTwoDigits)
    group = group * 10 + second;
  if (group == 0 || group >= groupCount)
    return 0;
  appendGroup(out, match, group);
  return hasTwoDigits ? 2 : 1;
}

/// The same for any pattern. `at` is just past its `$`.
Result<uint32_t> appendPattern(Runtime &rt, StringBuilder &out, String *replacement, uint32_t at,
                               const Match &match) {
  uint32_t length = match.subject->length;
  switch (char16_t unit = replacement->at(at)) {
  case '$':
    out.appendCodeUnit('$');
    return 1;
  case '&':
    appendGroup(out, match, 0);
    return 1;
  case '`':
    out.append(match.subject, 0, match.position);
    return 1;
  case '\'':
    out.append(match.subject, std::min(match.position + match.length, length), length);
    return 1;
  case '<': {
    int32_t close =
        match.namedCaptures.isUndefined() ? -1 : findString(replacement, characterString('>'), at);
    if (close < 0)
      return 0;
    PropertyKey name = keyFromString(rt, substring(rt, replacement, at + 1, close));
    if (Value capture = TRY(getProperty(rt, match.namedCaptures, name)); !capture.isUndefined())
      out.append(TRY(toString(rt, capture)));
    return close - at + 1;
  }
  default:
    return digitValue(unit) < 10 ? appendCapture(out, replacement, at, match) : 0;
  }
}

} // namespace

Result<bool> isRegExp(Runtime &rt, Value value) {
  if (!value.isObject())
    return false;
  Value matcher = TRY(value.asObject()->get(rt, symbols::match));
  return matcher.isUndefined() ? value.hasKind(CellKind::RegExp) : toBoolean(matcher);
}

Result<void> appendSubstitution(Runtime &rt, StringBuilder &out, String *replacement,
                                const Match &match) {
  uint32_t done = 0;
  for (uint32_t i = 0; i + 1 < replacement->length; ++i) {
    if (replacement->at(i) != '$')
      continue;
    out.append(replacement, done, i);
    uint32_t used = TRY(appendPattern(rt, out, replacement, i + 1, match));
    done = used == 0 ? i : i + used + 1;
    i += used;
  }
  out.append(replacement, done, replacement->length);
  return {};
}

} // namespace kiln

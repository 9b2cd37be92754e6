//===- String.cpp - Making, reading and cutting strings -------------------===//

#include "runtime/builtins/ThisPrimitive.h"
#include "runtime/builtins/text/CaseMapping.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/core/string/ByteVector.h"
#include "runtime/core/string/StringBuilder.h"
#include "runtime/core/vm/Iteration.h"

namespace kiln {
namespace {

/// Repeats the first `period` characters until there are `length`.
template <typename Char> void extendPeriodically(Char *chars, size_t period, size_t length) {
  for (size_t done = period; done < length; done *= 2)
    std::copy_n(chars, std::min(done, length - done), chars + done);
}

enum class Side : uint8_t { Start = 1, End = 2, Both = 3 };

Result<String *> pad(Runtime &rt, String *string, Value maxLength, Value fill, Side side) {
  int64_t length = TRY(toSaturatedInteger(rt, maxLength));
  if (length <= string->length)
    return string;
  String *filler = fill.isUndefined() ? characterString(' ') : TRY(toFlatString(rt, fill));
  if (filler->length == 0)
    return string;
  size_t gap = length - string->length;
  return createString(rt, length, string->isTwoByte() || filler->isTwoByte(), [&](auto *chars) {
    copyChars(side == Side::Start ? chars + gap : chars, string);
    auto *padding = side == Side::Start ? chars : chars + string->length;
    size_t period = std::min<size_t>(filler->length, gap);
    for (size_t i = 0; i < period; ++i)
      padding[i] = filler->at(i);
    extendPeriodically(padding, period, gap);
  });
}

String *trim(Runtime &rt, String *string, Side side) {
  auto isSpaceAt = [&](uint32_t index) {
    char16_t unit = string->at(index);
    return unit == ' ' || ((unit < ' ' || unit >= 0xA0) && isWhitespace(unit));
  };
  uint32_t start = 0;
  uint32_t end = string->length;
  while (side != Side::End && start < end && isSpaceAt(start))
    ++start;
  while (side != Side::Start && start < end && isSpaceAt(end - 1))
    --end;
  return substring(rt, string, start, end);
}

using CaseMapping = std::u16string (*)(std::u16string_view);
/// In place of a unit that does not always map to the same single one.
constexpr char16_t kNeedsContext = 0xFFFF;

[[gnu::noinline]] char16_t mapAlone(char16_t unit, CaseMapping mapUnicode) {
  std::u16string alone = mapUnicode({&unit, 1});
  bool isSteady = !isSurrogate(unit) && alone.size() == 1 &&
                  mapUnicode(std::u16string{u'a', unit}).back() == alone[0];
  return isSteady ? alone[0] : kNeedsContext;
}

/// Null unless each unit maps to one of the same width, whatever is around it.
template <CaseMapping MapUnicode>
String *mapEachUnit(Runtime &rt, const String *string, Latin1Char first) {
  // Filled on demand; 0 is not known yet.
  static std::array<char16_t, 0x10000> known;
  return string->withChars([&]<typename Char>(std::span<const Char> chars) -> String * {
    Char *out = nullptr;
    String *result = String::allocate(rt, chars.size(), out);
    auto tryMap = [&](size_t index) {
      char16_t mapped = known[chars[index]];
      if (mapped == 0) [[unlikely]]
        mapped = known[chars[index]] = mapAlone(chars[index], MapUnicode);
      out[index] = mapped;
      return mapped != kNeedsContext && mapped == static_cast<Char>(mapped);
    };
    // ASCII is mapped a block at a time, and the other units of a block one by one.
    using Block = std::conditional_t<sizeof(Char) == 1, ByteVector, UnitVector>;
    constexpr size_t kBlockLength = sizeof(Block) / sizeof(Char);
    size_t done = 0;
    for (; done + kBlockLength <= chars.size(); done += kBlockLength) {
      auto block = loadVector<Block>(&chars[done]);
      storeVector(out + done, block ^ (std::bit_cast<Block>(block - first < 26) & 0x20));
      for (uint32_t others = topBitsOf(block >= 0x80) & (sizeof(Char) == 1 ? 0xFFFF : 0x5555);
           others != 0; others &= others - 1)
        if (!tryMap(done + std::countr_zero(others) / sizeof(Char))) [[unlikely]]
          return nullptr;
    }
    for (; done < chars.size(); ++done)
      if (!tryMap(done)) [[unlikely]]
        return nullptr;
    return result;
  });
}

/// `first` is the first letter of the case that changes.
template <CaseMapping MapUnicode>
Result<String *> mapCase(Runtime &rt, String *string, Latin1Char first) {
  auto changes = [first](Latin1Char c) { return static_cast<Latin1Char>(c - first) < 26; };
  Latin1Char highBits = 0x80;
  Latin1Char hasChange = 0;
  if (!string->isTwoByte()) {
    highBits = 0;
    for (Latin1Char c : std::span(string->latin1Chars(), string->length)) {
      highBits |= c & 0x80;
      hasChange |= changes(c);
    }
  }
  if (highBits != 0) {
    if (String *result = string->length > 1 ? mapEachUnit<MapUnicode>(rt, string, first) : nullptr)
      return result;
    std::u16string mapped = MapUnicode(toUtf16(string));
    if (mapped.size() > String::kMaxLength)
      return throwInvalidStringLength(rt);
    return String::fromUtf16(rt, mapped);
  }
  if (!hasChange)
    return string;
  if (string->length == 1)
    return characterString(string->at(0) ^ 0x20);
  Latin1Char *chars;
  String *result = String::allocate(rt, string->length, chars);
  std::transform(string->latin1Chars(), string->latin1Chars() + string->length, chars,
                 [&](Latin1Char c) { return changes(c) ? c ^ 0x20 : c; });
  return result;
}

Result<String *> wrapInElement(Runtime &rt, Value self, const char *method, std::string_view tag,
                               std::string_view attribute, Value value) {
  String *string = TRY(thisString(rt, self, method));
  StringBuilder html(rt);
  html.appendLatin1("<" + std::string(tag));
  if (!attribute.empty()) {
    html.appendLatin1(" " + std::string(attribute) + "=\"");
    for (char16_t unit : toUtf16(TRY(toFlatString(rt, value))))
      html.appendUtf16(unit == '"' ? u"&quot;" : std::u16string_view(&unit, 1));
    html.appendCodeUnit('"');
  }
  html.appendCodeUnit('>');
  html.append(string);
  html.appendLatin1("</" + std::string(tag) + ">");
  return html.finish();
}

} // namespace

size_t findLoneSurrogate(const String *string, size_t from) {
  if (!string->isTwoByte())
    return string->length;
  while ((from = std::find_if(string->utf16Chars() + from, string->utf16Chars() + string->length,
                              isSurrogate) -
                 string->utf16Chars()) < string->length) {
    char32_t c = string->codePointAt(from);
    if (isSurrogate(c))
      break;
    from += 2;
  }
  return from;
}

Result<String *> thisStringSlow(Runtime &rt, Value self, const char *method) {
  if (self.isNullish())
    return throwTypeError(rt, "String.prototype.{} called on null or undefined", method);
  return toFlatString(rt, self);
}

KILN_CONSTRUCTOR("String", 1, String, NoneOnPrimitives)
Result<Value> stringConstructor(Runtime &rt, NewTarget newTarget, CallArgs args) {
  if (args[0].isSymbol() && newTarget.isUndefined())
    return symbolDescriptiveString(rt, args[0].asSymbol());
  String *string = args.empty() ? String::empty() : TRY(toString(rt, args[0]));
  return wrapIfConstructing(rt, newTarget, IntrinsicId::String, string);
}

KILN_METHOD("String", "fromCharCode", 1, NoneOnPrimitives)
Result<String *> stringFromCharCode(Runtime &rt, CallArgs args) {
  if (args.size() == 1)
    return String::fromCodeUnit(rt, TRY(toInt32(rt, args[0])));
  uint64_t allBits = 0;
  for (Value code : args)
    allBits |= code.bits() ^ Value::kInt32Tag;
  if (allBits <= UINT8_MAX)
    return createString(rt, args.size(), /*isTwoByte=*/false,
                        [&](auto *chars) { std::ranges::transform(args, chars, &Value::asInt32); });
  std::u16string units(args.size(), 0);
  for (size_t i = 0; i < args.size(); ++i)
    units[i] = TRY(toInt32(rt, args[i]));
  return String::fromUtf16(rt, units);
}

KILN_METHOD("String", "fromCodePoint", 1, NoneOnPrimitives)
Result<String *> stringFromCodePoint(Runtime &rt, CallArgs args) {
  StringBuilder text(rt);
  for (Value argument : args) {
    double number = TRY(toNumber(rt, argument));
    if (!(number >= 0 && number <= 0x10FFFF) || number != static_cast<char32_t>(number))
      return throwRangeError(rt, "Invalid code point {}", argument);
    text.appendCodePoint(static_cast<char32_t>(number));
  }
  return text.finish();
}

KILN_METHOD("String", "raw", 1)
Result<String *> stringRaw(Runtime &rt, CallArgs args) {
  Object *raw = TRY(toObject(rt, TRY(TRY(toObject(rt, args[0]))->get(rt, names::raw))));
  uint64_t count = TRY(lengthOfArrayLike(rt, raw));
  StringBuilder text(rt);
  for (uint64_t i = 0; i < count && !text.hasOverflowed(); ++i) {
    if (i > 0 && i < args.size())
      text.append(TRY(toString(rt, args[i])));
    text.append(TRY(toString(rt, TRY(raw->getIndex(rt, i)))));
  }
  return text.finish();
}

KILN_METHOD("String.prototype", "at", 1, StringOrUndefined, NoneOnPrimitives)
Result<Value> stringAt(Runtime &rt, This self, Value position) {
  String *string = TRY(thisString(rt, self, "at"));
  int64_t index = TRY(toSaturatedInteger(rt, position));
  uint64_t absolute = index < 0 ? index + string->length : index;
  return absolute < string->length ? String::fromCodeUnit(rt, string->at(absolute))
                                   : Value::undefined();
}

KILN_METHOD("String.prototype", "charAt", 1, NoneOnPrimitives)
Result<String *> stringCharAt(Runtime &rt, This self, Value position) {
  String *string = TRY(thisString(rt, self, "charAt"));
  uint64_t index = TRY(toSaturatedInteger(rt, position));
  return index < string->length ? String::fromCodeUnit(rt, string->at(index)) : String::empty();
}

KILN_METHOD("String.prototype", "charCodeAt", 1, Integer, NoneOnPrimitives)
Result<Value> stringCharCodeAt(Runtime &rt, This self, Value position) {
  String *string = TRY(thisString(rt, self, "charCodeAt"));
  uint64_t index = TRY(toSaturatedInteger(rt, position));
  return index < string->length ? Value::int32(string->at(index)) : Value::nan();
}

KILN_METHOD("String.prototype", "codePointAt", 1, Integer, NoneOnPrimitives)
Result<Value> stringCodePointAt(Runtime &rt, This self, Value position) {
  String *string = TRY(thisString(rt, self, "codePointAt"));
  uint64_t index = TRY(toSaturatedInteger(rt, position));
  return index < string->length ? Value::int32(string->codePointAt(index)) : Value::undefined();
}

KILN_METHOD("String.prototype", "concat", 1, NoneOnPrimitives)
Result<String *> stringConcat(Runtime &rt, This self, CallArgs args) {
  String *result = self.isString() ? self.asString() : TRY(thisString(rt, self, "concat"));
  for (Value argument : args)
    result = TRY(concatStrings(rt, result, TRY(toString(rt, argument))));
  return result;
}

KILN_METHOD("String.prototype", "isWellFormed", 0, NoneOnPrimitives)
Result<bool> stringIsWellFormed(Runtime &rt, This self) {
  String *string = TRY(thisString(rt, self, "isWellFormed"));
  return findLoneSurrogate(string, 0) == string->length;
}

KILN_METHOD("String.prototype", "toWellFormed", 0, NoneOnPrimitives)
Result<String *> stringToWellFormed(Runtime &rt, This self) {
  String *string = TRY(thisString(rt, self, "toWellFormed"));
  size_t lone = findLoneSurrogate(string, 0);
  if (lone == string->length)
    return string;
  std::u16string units = toUtf16(string);
  for (; lone < units.size(); lone = findLoneSurrogate(string, lone + 1))
    units[lone] = 0xFFFD;
  return String::fromUtf16(rt, units);
}

KILN_METHOD("String.prototype", "padEnd", 1, NoneOnPrimitives)
Result<String *> stringPadEnd(Runtime &rt, This self, Value maxLength, Value fill) {
  return pad(rt, TRY(thisString(rt, self, "padEnd")), maxLength, fill, Side::End);
}

KILN_METHOD("String.prototype", "padStart", 1, NoneOnPrimitives)
Result<String *> stringPadStart(Runtime &rt, This self, Value maxLength, Value fill) {
  return pad(rt, TRY(thisString(rt, self, "padStart")), maxLength, fill, Side::Start);
}

KILN_METHOD("String.prototype", "repeat", 1, NoneOnPrimitives)
Result<String *> stringRepeat(Runtime &rt, This self, Value countValue) {
  String *string = TRY(thisString(rt, self, "repeat"));
  double count = TRY(toIntegerOrInfinity(rt, countValue));
  if (count < 0 || count > std::numeric_limits<double>::max())
    return throwRangeError(rt, "Invalid count value: {}", countValue);
  if (count == 1)
    return string;
  auto length = static_cast<uint64_t>(std::min<double>(count * string->length, UINT32_MAX));
  return createString(rt, length, string->isTwoByte(), [&](auto *chars) {
    copyChars(chars, string);
    extendPeriodically(chars, string->length, length);
  });
}

KILN_METHOD("String.prototype", "slice", 2, NoneOnPrimitives)
Result<String *> stringSlice(Runtime &rt, This self, Value startValue, Value endValue) {
  String *string = TRY(thisString(rt, self, "slice"));
  int64_t start = TRY(toRelativeIndex(rt, startValue, string->length));
  int64_t end = TRY(toRelativeIndex(rt, endValue, string->length, string->length));
  return substring(rt, string, start, std::max(start, end));
}

KILN_METHOD("String.prototype", "substr", 2, NoneOnPrimitives)
Result<String *> stringSubstr(Runtime &rt, This self, Value startValue, Value countValue) {
  String *string = TRY(thisString(rt, self, "substr"));
  int64_t start = TRY(toRelativeIndex(rt, startValue, string->length));
  int64_t rest = string->length - start;
  return substring(rt, string, start, start + TRY(toClampedIndex(rt, countValue, rest, rest)));
}

KILN_METHOD("String.prototype", "substring", 2, NoneOnPrimitives)
Result<String *> stringSubstring(Runtime &rt, This self, Value startValue, Value endValue) {
  String *string = TRY(thisString(rt, self, "substring"));
  int64_t start = TRY(toClampedIndex(rt, startValue, string->length));
  int64_t end = TRY(toClampedIndex(rt, endValue, string->length, string->length));
  return substring(rt, string, std::min(start, end), std::max(start, end));
}

KILN_METHOD("String.prototype", "toLowerCase", 0, NoneOnPrimitives)
KILN_METHOD("String.prototype", "toLocaleLowerCase", 0, NoneOnPrimitives)
Result<String *> stringToLowerCase(Runtime &rt, This self) {
  return mapCase<toLowerCase>(rt, TRY(thisString(rt, self, "toLowerCase")), 'A');
}

KILN_METHOD("String.prototype", "toUpperCase", 0, NoneOnPrimitives)
KILN_METHOD("String.prototype", "toLocaleUpperCase", 0, NoneOnPrimitives)
Result<String *> stringToUpperCase(Runtime &rt, This self) {
  return mapCase<toUpperCase>(rt, TRY(thisString(rt, self, "toUpperCase")), 'a');
}

KILN_METHOD("String.prototype", "toString", 0, String, None)
KILN_METHOD("String.prototype", "valueOf", 0, String, None)
Result<Value> stringValueOf(Runtime &rt, This self) {
  return thisPrimitive<&Value::isString>(rt, self, "String", "toString");
}

KILN_METHOD("String.prototype", "trim", 0, NoneOnPrimitives)
Result<String *> stringTrim(Runtime &rt, This self) {
  return trim(rt, TRY(thisString(rt, self, "trim")), Side::Both);
}

KILN_METHOD("String.prototype", "trimStart", 0, NoneOnPrimitives)
KILN_ALIAS("String.prototype", "trimLeft")
Result<String *> stringTrimStart(Runtime &rt, This self) {
  return trim(rt, TRY(thisString(rt, self, "trimStart")), Side::Start);
}

KILN_METHOD("String.prototype", "trimEnd", 0, NoneOnPrimitives)
KILN_ALIAS("String.prototype", "trimRight")
Result<String *> stringTrimEnd(Runtime &rt, This self) {
  return trim(rt, TRY(thisString(rt, self, "trimEnd")), Side::End);
}

KILN_METHOD("String.prototype", "@@iterator", 0, NoneOnPrimitives)
Result<Object *> stringIterator(Runtime &rt, This self) {
  return createStringIterator(rt, TRY(thisString(rt, self, "[Symbol.iterator]")));
}

KILN_ITERATOR_NEXT(StringIteratorPrototype, stepStringIterator)
KILN_TO_STRING_TAG(StringIteratorPrototype, "String Iterator")

#define KILN_HTML_METHOD(name, tag, attribute, length)                                             \
  KILN_METHOD("String.prototype", #name, length, NoneOnPrimitives)                                 \
  Result<String *> html_##name(Runtime &rt, This self, Value value) {                              \
    return wrapInElement(rt, self, #name, tag, attribute, value);                                  \
  }

KILN_HTML_METHOD(anchor, "a", "name", 1)
KILN_HTML_METHOD(big, "big", "", 0)
KILN_HTML_METHOD(blink, "blink", "", 0)
KILN_HTML_METHOD(bold, "b", "", 0)
KILN_HTML_METHOD(fixed, "tt", "", 0)
KILN_HTML_METHOD(fontcolor, "font", "color", 1)
KILN_HTML_METHOD(fontsize, "font", "size", 1)
KILN_HTML_METHOD(italics, "i", "", 0)
KILN_HTML_METHOD(link, "a", "href", 1)
KILN_HTML_METHOD(small, "small", "", 0)
KILN_HTML_METHOD(strike, "strike", "", 0)
KILN_HTML_METHOD(sub, "sub", "", 0)
KILN_HTML_METHOD(sup, "sup", "", 0)

} // namespace kiln

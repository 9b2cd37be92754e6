//===- JsonStringifier.cpp - From values to JSON text ---------------------===//
//
// A plain object is read straight from its slots for as long as its layout stays the
// same. Whether a shape inherits `toJSON` is remembered until program code next runs.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/ThisPrimitive.h"
#include "runtime/builtins/json/Json.h"
#include "runtime/builtins/json/JsonScanning.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/builtins/text/TextWriter.h"
#include "runtime/core/string/StringBuilder.h"

#include <cmath>
#include <unordered_set>

namespace kiln {
namespace {

void putEscape(TextWriter &out, char16_t unit) {
  static constexpr auto kLetters = [] {
    std::array<char, '\\' + 1> letters{};
    for (const char *letter = "\"\\bfnrt"; char named : std::string_view("\"\\\b\f\n\r\t"))
      letters[named] = *letter++;
    return letters;
  }();
  if (unit < kLetters.size() && kLetters[unit] != 0)
    return out.put({std::array{'\\', kLetters[unit]}.data(), 2});
  out.put("\\u");
  for (int shift = 12; shift >= 0; shift -= 4)
    out.put("0123456789abcdef"[unit >> shift & 0xF]);
}

/// The first character from `index` on that needs an escape, or the length.
uint32_t findEscape(const String *string, uint32_t index) {
  if (const Latin1Char *chars = string->latin1Chars(); !string->isTwoByte())
    return findJsonSpecial(chars + index, chars + string->length) - chars;
  for (char32_t c; index < string->length; index += c > 0xFFFF ? 2 : 1) {
    c = isSurrogate(string->at(index)) ? string->codePointAt(index) : char32_t{string->at(index)};
    if (isJsonSpecial(c) || isSurrogate(c))
      break;
  }
  return index;
}

/// Puts characters from `index` on, sixteen at a time, up to an escape or the end. It stops early
/// where it cannot read a whole block.
uint32_t putPlainBlocks(TextWriter &out, const String *string, uint32_t index) {
  constexpr uint32_t kBlock = 16;
  constexpr uint32_t kStride = 256;
  const Latin1Char *chars = string->latin1Chars() + index;
  uint32_t rest = string->length - index;
  if (!staysInPage(chars + rest - 1, kBlock))
    return index;
  for (;; chars += kStride, rest -= kStride, index += kStride) {
    char *at = out.reserve(kStride);
    for (uint32_t done = 0; done < kStride; done += kBlock) {
      __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(chars + done));
      _mm_storeu_si128(reinterpret_cast<__m128i *>(at + done), bytes);
      if (uint32_t specials = jsonSpecialsIn(bytes); specials != 0 || done + kBlock >= rest) {
        done = std::min(done + std::countr_zero(specials | 1 << kBlock), rest);
        out.commit(at + done);
        return index + done;
      }
    }
    out.commit(at + kStride);
  }
}

[[gnu::noinline]] void putQuotedSlowly(TextWriter &out, String *string) {
  out.put('"');
  for (uint32_t start = 0; start < string->length; ++start) {
    if (!string->isTwoByte())
      start = putPlainBlocks(out, string, start);
    bool hasStopped = start == string->length || isJsonSpecial(string->at(start));
    uint32_t end = hasStopped ? start : findEscape(string, start);
    if (end != start)
      out.put(string, start, end);
    if ((start = end) < string->length)
      putEscape(out, string->at(end));
  }
  out.put('"');
}

/// Copies and checks a short string sixteen bytes at a time. That reads past its end, which is
/// harmless within a page. A comma may go before it, and a colon after.
[[gnu::always_inline]] inline void putQuoted(TextWriter &out, String *string,
                                             bool followsComma = false, bool isKey = false) {
  constexpr uint32_t kLongest = 64;
  uint32_t length = string->length;
  if (length - 1 < kLongest - 1 && !string->isTwoByte() && staysInPage(string->chars, length + 15))
      [[likely]] {
    const Latin1Char *chars = string->latin1Chars();
    char *quoted = out.reserve(kLongest + 4);
    *quoted = ',';
    quoted += followsComma;
    uint64_t specials = 0;
    for (uint32_t i = 0; i < length; i += 16) {
      __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i *>(chars + i));
      _mm_storeu_si128(reinterpret_cast<__m128i *>(quoted + 1 + i), bytes);
      specials |= uint64_t{jsonSpecialsIn(bytes)} << i;
    }
    if (specials << (64 - length) == 0) [[likely]] {
      quoted[0] = '"';
      std::copy_n("\":", 2, quoted + length + 1);
      return out.commit(quoted + length + 2 + isKey);
    }
  }
  if (followsComma)
    out.put(',');
  putQuotedSlowly(out, string);
  if (isKey)
    out.put(':');
}

bool isOmitted(Value value) {
  return value.isUndefined() || value.isSymbol() || value.isCallable();
}

class Stringifier {
public:
  explicit Stringifier(Runtime &rt) : rt(rt), out(rt) {}

  Result<Value> run(Value value, Value replacerValue, Value space) {
    TRY(setReplacer(replacerValue));
    TRY(setGap(space));
    PropertyKey key = PropertyKey::fromName(String::empty());
    Object *holder = nullptr;
    if (replacer.isObject()) {
      holder = Object::create(rt);
      holder->defineDirect(rt, key, value);
    }
    value = TRY(prepare(holder, key, value));
    if (isOmitted(value))
      return Value::undefined();
    TRY(write(key, value));
    return out.finish();
  }

private:
  /// An object that is being written.
  struct Ancestor {
    Object *object;
    /// By which its parent holds it.
    PropertyKey key;
    const Ancestor *parent;
  };

  /// The keys of a layout, each as `,"key":`. They are prepared when it is met a second time.
  struct QuotedKeys {
    static constexpr size_t kMaxCount = 16;
    static constexpr size_t kMaxLength = 32;
    LayoutIndex layout = 0;
    /// Of the first keys, as far as they are short and need no escapes.
    uint32_t count;
    bool isPrepared;
    uint8_t lengths[kMaxCount];
    char texts[kMaxCount + 1][kMaxLength];
  };

  Result<void> setReplacer(Value value) {
    if (value.isCallable())
      replacer = value;
    if (value.isCallable() || !TRY(isArray(rt, value)))
      return {};
    allowedKeys = Array::create(rt, 4, CellKind::ArrayAny);
    std::unordered_set<uint64_t> seen;
    for (uint64_t i = 0, length = TRY(lengthOfArrayLike(rt, value.asObject())); i < length; ++i) {
      Value item = TRY(value.asObject()->getIndex(rt, i));
      if (!unwrapPrimitive(item).isString() && !unwrapPrimitive(item).isNumber())
        continue;
      String *name = atomize(rt, TRY(toString(rt, item)));
      if (seen.insert(Value(name).bits()).second)
        allowedKeys->push(rt, name);
    }
    return {};
  }

  /// A Number or String object converts as it would anywhere; other wrappers are just opened.
  Result<Value> unwrap(Value value) {
    Value primitive = unwrapPrimitive(value);
    if (primitive == value || primitive.isSymbol())
      return value;
    if (primitive.isNumber())
      return Value::number(TRY(toNumber(rt, value)));
    return primitive.isString() ? TRY(toString(rt, value)) : primitive;
  }

  Result<void> setGap(Value space) {
    constexpr std::string_view kWidest = "          ";
    space = TRY(unwrap(space));
    if (space.isNumber())
      gap =
          String::fromLatin1(rt, kWidest.substr(0, TRY(toClampedIndex(rt, space, kWidest.size()))));
    else if (space.isString())
      gap = substring(rt, space.asString(), 0,
                      std::min<size_t>(space.asString()->length, kWidest.size()));
    if (gap && gap->length == 0)
      gap = nullptr;
    else if (gap && !gap->flatten(rt)->isTwoByte())
      for (size_t i = 0; i < narrowGap.size(); ++i)
        narrowGap[i] = i < gap->length ? gap->latin1()[i] : narrowGap[i - gap->length];
    return {};
  }

  /// Call this whenever program code may have run.
  void forgetShapes() {
    std::ranges::fill(shapesWithoutToJson, 0);
    for (QuotedKeys &keys : quotedKeys)
      keys.layout = 0;
  }

  bool isSureToLackToJson(Object *object) {
    ShapeIndex &known = shapesWithoutToJson[object->shapeIndex() % std::size(shapesWithoutToJson)];
    if (known == object->shapeIndex())
      return true;
    if ((object->kind() != CellKind::Object && !object->is<Array>()) ||
        lookupProperty(rt, object, names::toJSON).kind != PropertyLookup::Kind::Missing)
      return false;
    if (!object->isDictionary())
      known = object->shapeIndex();
    return true;
  }

  /// The value to write, after toJSON and the replacer.
  [[gnu::always_inline]] Result<Value> prepare(Object *holder, PropertyKey key, Value value) {
    bool mayConvert = value.isObject() ? !isSureToLackToJson(value.asObject()) : value.isBigInt();
    if (!mayConvert && replacer.isEmpty()) [[likely]]
      return value;
    return convert(holder, key, value, mayConvert);
  }

  [[gnu::noinline]] Result<Value> convert(Object *holder, PropertyKey key, Value value,
                                          bool mayHaveToJson) {
    if (mayHaveToJson)
      if (Value toJson = TRY(getProperty(rt, value, names::toJSON)); toJson.isCallable())
        value = TRY(call(rt, toJson, value, {keyToValue(rt, key)}));
    if (replacer.isObject())
      value = TRY(call(rt, replacer, holder, {keyToValue(rt, key), value}));
    value = TRY(unwrap(value));
    forgetShapes();
    return value;
  }

  [[gnu::always_inline]] Result<void> write(PropertyKey key, Value value) {
    if (value.isString())
      putQuoted(out, value.asString()->flatten(rt));
    else if (value.isInt32())
      out.putInteger(value.asInt32());
    else if (value.isBoolean())
      value.asBoolean() ? out.put("true") : out.put("false");
    else if (value.hasKind(CellKind::Object) || value.is<Array>())
      return writeContainer(key, value.asObject());
    else
      return writeOther(key, value);
    return {};
  }

  [[gnu::noinline]] Result<void> writeOther(PropertyKey key, Value value) {
    if (value.isDouble())
      std::isfinite(value.asDouble()) ? out.putNumber(value.asDouble()) : out.put("null");
    else if (value.isNull() || isOmitted(value))
      out.put("null");
    else if (value.isBigInt())
      return throwTypeError(rt, "Do not know how to serialize a BigInt");
    else if (value.hasKind(CellKind::RawJson))
      out.put(TRY(value.asObject()->get(rt, names::rawJSON)).asString());
    else
      return writeContainer(key, value.asObject());
    return {};
  }

  [[gnu::noinline]] Result<void> writeContainer(PropertyKey key, Object *object) {
    TRY(rt.checkStack());
    if (out.hasOverflowed())
      return throwInvalidStringLength(rt);
    Ancestor self{object, key, innermost};
    for (const Ancestor *ancestor = innermost; ancestor; ancestor = ancestor->parent)
      if (ancestor->object == object)
        return throwCircular(self);
    bool isList =
        object->is<Array>() || (object->kind() != CellKind::Object && TRY(isArray(rt, object)));
    innermost = &self;
    ++depth;
    out.put(isList ? '[' : '{');
    bool hasItems = TRY(isList ? writeElements(object) : writeMembers(object));
    innermost = self.parent;
    --depth;
    if (hasItems && gap)
      startIndentedLine(/*followsComma=*/false);
    out.put(isList ? ']' : '}');
    return {};
  }

  [[gnu::noinline]] void startIndentedLine(bool followsComma) {
    size_t width = size_t{depth} * gap->length;
    if (gap->isTwoByte() || width > narrowGap.size()) {
      out.put(followsComma ? ",\n" : "\n");
      for (uint32_t i = 0; i < depth; ++i)
        out.put(gap);
      return;
    }
    char *at = out.reserve(2 + narrowGap.size());
    *at = ',';
    at[followsComma] = '\n';
    at += followsComma + 1;
    std::memcpy(at, narrowGap.data(), narrowGap.size());
    out.commit(at + width);
  }

  Result<Value> getSlowly(Object *object, PropertyKey key) {
    forgetShapes();
    return object->get(rt, key);
  }

  Result<bool> writeElements(Object *list) {
    Array *array = Value(list).tryAs<Array>();
    uint64_t length = array ? array->length : TRY(lengthOfArrayLike(rt, list));
    if (length > String::kMaxLength / 2)
      return throwInvalidStringLength(rt);
    for (uint32_t i = 0; i < length; ++i) {
      if (gap)
        startIndentedLine(i > 0);
      else if (i > 0)
        out.put(',');
      PropertyKey key = PropertyKey::fromIndex(i);
      Value element = array ? array->elementOrEmpty(i) : Value::empty();
      TRY(write(key,
                TRY(prepare(list, key, element.isEmpty() ? TRY(getSlowly(list, key)) : element))));
    }
    return length != 0;
  }

  [[gnu::noinline]] static void prepareKeys(QuotedKeys &quoted, std::span<const Value> keys) {
    quoted.isPrepared = true;
    for (Value key : keys.first(std::min(keys.size(), QuotedKeys::kMaxCount))) {
      const String *name = key.asString();
      if (name->isTwoByte() || name->length > QuotedKeys::kMaxLength - 4 ||
          findEscape(name, 0) != name->length)
        return;
      char *text = quoted.texts[quoted.count];
      std::copy_n("\":", 2, copyChars(std::copy_n(",\"", 2, text), name));
      quoted.lengths[quoted.count++] = name->length + 4;
    }
  }

  /// Writes the first members of a plain object for as long as nothing is special about them, and
  /// gives their number.
  [[gnu::always_inline]] Result<uint32_t> writeUsualMembers(Object *object, const Layout &layout,
                                                            std::span<const Value> keys) {
    LayoutIndex index = object->layoutIndex();
    QuotedKeys &quoted = quotedKeys[index % std::size(quotedKeys)];
    if (quoted.layout != index) {
      quoted.layout = index;
      quoted.count = 0;
      quoted.isPrepared = false;
      return 0;
    }
    if (!quoted.isPrepared)
      prepareKeys(quoted, keys);
    uint32_t count = std::min(quoted.count, layout.inlineCapacity);
    for (uint32_t i = 0; i < count; ++i) {
      Value value = object->inlineSlots()[i];
      bool isObject = value.isObject();
      if (isObject         ? !isSureToLackToJson(value.asObject())
          : value.isCell() ? !value.isString()
                           : value.isUndefined())
        return i;
      char *at = out.reserve(QuotedKeys::kMaxLength);
      std::memcpy(at, quoted.texts[i] + (i == 0), QuotedKeys::kMaxLength);
      out.commit(at + quoted.lengths[i] - (i == 0));
      TRY(write(PropertyKey::fromName(keys[i]), value));
      // What is inside may have run program code, or taken the place of these keys.
      if (isObject &&
          (quoted.layout != index || !quoted.isPrepared || object->layoutIndex() != index))
        return i + 1;
    }
    return count;
  }

  Result<bool> writeMembers(Object *object) {
    ValueArray *known = object->kind() == CellKind::Object && !object->storage
                            ? object->layout(rt).enumerableKeys
                            : nullptr;
    std::span<const Value> keys = allowedKeys ? allowedKeys->values()
                                  : known     ? known->values()
                                              : TRY(enumerableOwnKeys(rt, object))->values();
    const Layout &layout = object->layout(rt);
    bool isPlain = !allowedKeys && object->kind() == CellKind::Object && !object->isDictionary() &&
                   layout.isPlain && layout.count == keys.size();
    LayoutIndex plainLayout = object->layoutIndex();
    uint32_t written =
        isPlain && !gap && replacer.isEmpty() ? TRY(writeUsualMembers(object, layout, keys)) : 0;
    bool hasItems = written != 0;
    for (uint32_t i = written; i < keys.size(); ++i) {
      isPlain = isPlain && object->layoutIndex() == plainLayout;
      PropertyKey key =
          isPlain ? PropertyKey::fromName(keys[i]) : keyFromString(rt, keys[i].asString());
      Value value = isPlain ? object->slotAt(layout, i) : TRY(getSlowly(object, key));
      value = TRY(prepare(object, key, value));
      if (isOmitted(value))
        continue;
      if (gap)
        startIndentedLine(hasItems);
      putQuoted(out, keys[i].asString(), hasItems && !gap, /*isKey=*/true);
      hasItems = true;
      if (gap)
        out.put(' ');
      TRY(write(key, value));
    }
    return hasItems;
  }

  std::string describeConstructor(Object *object) {
    Value constructor = lookupProperty(rt, object, names::constructor).value;
    Value name = constructor.isCallable()
                     ? lookupOwnProperty(rt, constructor.asObject(), names::name).value
                     : Value::undefined();
    return "object with constructor '" +
           (name.isString() ? name.asString()->toUtf8(rt) : "Object") + "'";
  }

  std::string describeKey(PropertyKey key) {
    return key.isIndex() ? "index " + std::to_string(key.asIndex())
                         : "property '" + key.asString()->toUtf8(rt) + "'";
  }

  [[gnu::cold, gnu::noinline]] Thrown throwCircular(const Ancestor &closing) {
    std::vector<const Ancestor *> between;
    for (const Ancestor *link = closing.parent; link->object != closing.object; link = link->parent)
      between.insert(between.begin(), link);
    std::string lines;
    for (size_t i = 0; i < between.size(); ++i) {
      if (i < 2 || i + 1 == between.size())
        lines += "\n    |     " + describeKey(between[i]->key) + " -> " +
                 describeConstructor(between[i]->object);
      else if (i == 2)
        lines += "\n    |     ...";
    }
    return throwTypeError(rt,
                          "Converting circular structure to JSON\n    --> starting at {}{}\n    "
                          "--- {} closes the circle",
                          describeConstructor(closing.object), lines, describeKey(closing.key));
  }

  Runtime &rt;
  TextWriter out;
  /// A function, or Empty.
  Value replacer = Value::empty();
  Array *allowedKeys = nullptr;
  /// Null if there is none.
  String *gap = nullptr;
  /// The same, if it is Latin-1, repeated for the first levels.
  std::array<char, 32> narrowGap = {};
  const Ancestor *innermost = nullptr;
  uint32_t depth = 0;
  ShapeIndex shapesWithoutToJson[16] = {};
  QuotedKeys quotedKeys[4];
};

} // namespace

KILN_METHOD("JSON", "stringify", 3, String)
Result<Value> jsonStringify(Runtime &rt, Value value, Value replacer, Value space) {
  return Stringifier(rt).run(value, replacer, space);
}

} // namespace kiln

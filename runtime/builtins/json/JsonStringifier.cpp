//===- JsonStringifier.cpp - From values to JSON text ---------------------===//
//
// A plain object is read straight from its slots for as long as its layout stays the
// same. Whether a shape inherits `toJSON` is remembered until program code next runs.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/core/ThisPrimitive.h"
#include "runtime/builtins/json/Json.h"
#include "runtime/builtins/json/JsonScanning.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/string/StringBuilder.h"

#include <charconv>
#include <cmath>
#include <unordered_set>

namespace kiln {
namespace {

/// Collects Latin-1 text in a small block, and hands it to a StringBuilder in bulk.
class TextWriter {
public:
  explicit TextWriter(Runtime &rt) : rt(rt), builder(rt) {}

  void put(char c) {
    reserve(1);
    *cursor++ = c;
  }
  void put(std::string_view latin1) {
    if (latin1.size() > sizeof block) {
      flush();
      return builder.appendLatin1(latin1);
    }
    reserve(latin1.size());
    cursor = std::ranges::copy(latin1, cursor).out;
  }
  void put(String *string) {
    if (!string->flatten(rt)->isTwoByte())
      return put(string->latin1());
    flush();
    builder.append(string);
  }

  void putNumber(Value number) {
    NumberText digits;
    reserve(digits.size());
    if (number.isInt32())
      cursor = std::to_chars(cursor, std::end(block), number.asInt32()).ptr;
    else
      put(std::isfinite(number.asDouble()) ? formatNumber(number.asDouble(), digits) : "null");
  }

  void putQuoted(String *string) {
    constexpr uint32_t kShortLength = 16;
    if (string->flatten(rt)->length < kShortLength && !string->isTwoByte()) {
      reserve(kShortLength + 2);
      char *out = cursor;
      bool isPlain = true;
      *out++ = '"';
      for (Latin1Char c : string->latin1()) {
        isPlain &= c >= ' ' && c != '"' && c != '\\';
        *out++ = c;
      }
      *out++ = '"';
      if (isPlain) {
        cursor = out;
        return;
      }
    }
    put('"');
    string->isTwoByte() ? putEscapedUtf16(string) : putEscapedLatin1(string);
    put('"');
  }

  bool hasOverflowed() const { return builder.hasOverflowed(); }
  Result<String *> finish() {
    if (builder.length() == 0)
      return String::fromLatin1(rt, {block, cursor});
    flush();
    return builder.finish();
  }

private:
  void reserve(size_t count) {
    if (static_cast<size_t>(std::end(block) - cursor) < count) [[unlikely]]
      flush();
  }
  void flush() {
    builder.appendLatin1({block, cursor});
    cursor = block;
  }

  void putEscape(char16_t unit) {
    constexpr std::u16string_view kNamed = u"\"\\\b\f\n\r\t";
    put('\\');
    if (size_t index = kNamed.find(unit); index != std::u16string_view::npos)
      return put("\"\\bfnrt"[index]);
    put('u');
    for (int shift = 12; shift >= 0; shift -= 4)
      put("0123456789abcdef"[unit >> shift & 0xF]);
  }

  void putEscapedLatin1(const String *string) {
    const Latin1Char *end = string->latin1Chars() + string->length;
    for (const Latin1Char *at = string->latin1Chars(); at != end;) {
      const Latin1Char *special = findJsonSpecial(at, end);
      put({reinterpret_cast<const char *>(at), static_cast<size_t>(special - at)});
      if ((at = special) != end)
        putEscape(*at++);
    }
  }

  void putEscapedUtf16(String *string) {
    for (uint32_t i = 0; i < string->length;) {
      uint32_t start = i;
      for (char32_t c; i < string->length; i += c > 0xFFFF ? 2 : 1) {
        c = isSurrogate(string->at(i)) ? string->codePointAt(i) : char32_t{string->at(i)};
        if (c < ' ' || c == '"' || c == '\\' || isSurrogate(c))
          break;
      }
      flush();
      builder.append(string, start, i);
      if (i < string->length)
        putEscape(string->at(i++));
    }
  }

  Runtime &rt;
  StringBuilder builder;
  char block[4096];
  char *cursor = block;
};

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
    return {};
  }

  /// Call this whenever program code may have run.
  void forgetShapes() { std::ranges::fill(shapesWithoutToJson, 0); }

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
  Result<Value> prepare(Object *holder, PropertyKey key, Value value) {
    bool mayConvert = value.isObject() ? !isSureToLackToJson(value.asObject()) : value.isBigInt();
    if (!mayConvert && replacer.isEmpty()) [[likely]]
      return value;
    if (mayConvert)
      if (Value toJson = TRY(getProperty(rt, value, names::toJSON)); toJson.isCallable())
        value = TRY(call(rt, toJson, value, {keyToValue(rt, key)}));
    if (replacer.isObject())
      value = TRY(call(rt, replacer, holder, {keyToValue(rt, key), value}));
    value = TRY(unwrap(value));
    forgetShapes();
    return value;
  }

  Result<void> write(PropertyKey key, Value value) {
    if (value.isNumber())
      out.putNumber(value);
    else if (value.isString())
      out.putQuoted(value.asString());
    else if (value.isBoolean())
      out.put(value.asBoolean() ? "true" : "false");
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

  Result<void> writeContainer(PropertyKey key, Object *object) {
    TRY(rt.checkStack());
    if (out.hasOverflowed())
      return throwInvalidStringLength(rt);
    Ancestor self{object, key, innermost};
    for (const Ancestor *ancestor = innermost; ancestor; ancestor = ancestor->parent)
      if (ancestor->object == object)
        return throwCircular(self);
    bool isList = object->kind() != CellKind::Object && TRY(isArray(rt, object));
    innermost = &self;
    ++depth;
    out.put(isList ? '[' : '{');
    bool hasItems = TRY(isList ? writeElements(object) : writeMembers(object));
    innermost = self.parent;
    --depth;
    if (hasItems)
      breakLine();
    out.put(isList ? ']' : '}');
    return {};
  }

  void breakLine() {
    if (!gap)
      return;
    out.put('\n');
    for (uint32_t i = 0; i < depth; ++i)
      out.put(gap);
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
      if (i > 0)
        out.put(',');
      breakLine();
      PropertyKey key = PropertyKey::fromIndex(i);
      Value element = array ? array->elementOrEmpty(i) : Value::empty();
      TRY(write(key,
                TRY(prepare(list, key, element.isEmpty() ? TRY(getSlowly(list, key)) : element))));
    }
    return length != 0;
  }

  Result<bool> writeMembers(Object *object) {
    std::span<const Value> keys =
        allowedKeys ? allowedKeys->values() : TRY(enumerableOwnKeys(rt, object))->values();
    const Layout &layout = object->layout(rt);
    bool isPlain = !allowedKeys && object->kind() == CellKind::Object && !object->isDictionary() &&
                   layout.isPlain && layout.count == keys.size();
    LayoutIndex plainLayout = object->layoutIndex();
    bool hasItems = false;
    for (uint32_t i = 0; i < keys.size(); ++i) {
      isPlain = isPlain && object->layoutIndex() == plainLayout;
      PropertyKey key =
          isPlain ? PropertyKey::fromName(keys[i]) : keyFromString(rt, keys[i].asString());
      Value value = isPlain ? object->slotAt(layout, i) : TRY(getSlowly(object, key));
      value = TRY(prepare(object, key, value));
      if (isOmitted(value))
        continue;
      if (hasItems)
        out.put(',');
      hasItems = true;
      breakLine();
      out.putQuoted(keys[i].asString());
      out.put(':');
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

  Thrown throwCircular(const Ancestor &closing) {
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
  const Ancestor *innermost = nullptr;
  uint32_t depth = 0;
  ShapeIndex shapesWithoutToJson[16] = {};
};

} // namespace

KILN_METHOD("JSON", "stringify", 3, String)
Result<Value> jsonStringify(Runtime &rt, Value value, Value replacer, Value space) {
  return Stringifier(rt).run(value, replacer, space);
}

} // namespace kiln

//===- JsonParser.cpp - From JSON text to values --------------------------===//
//
// Members collect on one stack, so that an object or array is made once, at its final
// size. Records usually repeat their keys: each key predicts the one after it, which
// spares hashing, and a list of keys remembers the header of the objects it gives.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/ShortLists.h"
#include "runtime/builtins/json/Json.h"
#include "runtime/builtins/json/JsonScanning.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/core/string/ByteVector.h"
#include "runtime/core/string/ShortInteger.h"
#include "runtime/core/string/StringBuilder.h"

#include <fast_float/fast_float.h>

namespace kiln {
namespace {

Thrown throwAtPosition(Runtime &rt, String *text, uint32_t position, std::string_view problem) {
  uint32_t line = 1;
  uint32_t lineStart = 0;
  for (uint32_t i = 0; i < position; ++i) {
    bool isPair = text->at(i) == '\r' && i + 1 < position && text->at(i + 1) == '\n';
    if (!isPair && (text->at(i) == '\n' || text->at(i) == '\r')) {
      ++line;
      lineStart = i + 1;
    }
  }
  return throwSyntaxError(rt, "{} JSON at position {} (line {} column {})", problem, position, line,
                          position - lineStart + 1);
}

Thrown throwUnexpected(Runtime &rt, String *text, uint32_t position) {
  constexpr uint32_t kContext = 10;
  if (position >= text->length)
    return throwSyntaxError(rt, "Unexpected end of JSON input");
  char16_t unit = text->at(position);
  if (unit == '"')
    return throwAtPosition(rt, text, position, "Unexpected string in");
  if (unit == '-' || digitValue(unit) < 10)
    return throwAtPosition(rt, text, position, "Unexpected number in");
  for (std::string_view common : {"undefined", "NaN", "Infinity", "[object Object]"})
    if (equalStrings(rt, text, atomizeStatic(rt, common)))
      return throwSyntaxError(rt, "\"{}\" is not valid JSON", common);
  bool isLong = text->length > 2 * kContext;
  bool cutsStart = isLong && position >= kContext;
  bool cutsEnd = isLong && position < text->length - kContext;
  String *excerpt = substring(rt, text, cutsStart ? position - kContext : 0,
                              cutsEnd ? position + kContext : text->length);
  return throwSyntaxError(rt, "Unexpected token '{}', {}\"{}\"{} is not valid JSON",
                          String::fromCodeUnit(rt, unit), cutsStart ? "..." : "", excerpt,
                          cutsEnd ? "..." : "");
}

/// Kept from one call to the next, since small texts come in many of a kind.
struct Memory : Record {
  static constexpr int kModelBits = 6;
  static constexpr size_t kPredictionCount = 128;
  static constexpr uint32_t kLongestPrediction = 64;

  /// By the hash of their keys: objects that no program can reach, kept for their headers.
  std::array<Object *, 1 << kModelBits> models = {};
  /// By the hash of the key before: Latin-1 atoms that have been read with no escapes.
  std::array<String *, kPredictionCount> predictions = {};
};

Memory *memoryOf(Runtime &rt) {
  Cell *&memory = agentOf(rt).roots.jsonMemory;
  if (!memory)
    memory = createRecord<Memory>(rt);
  return static_cast<Memory *>(memory);
}

Object *createLike(Runtime &rt, const Object *model, uint32_t slotCount) {
  return Object::createWithHeader(
      rt, Cell::makeHeader(CellKind::Object, model->layoutIndex(), model->shapeIndex()), slotCount);
}

bool hasKeysOf(Runtime &rt, const Object *model, std::span<const Value> members) {
  std::span<const LayoutProperty> properties = model->layout(rt).properties();
  if (properties.size() * 2 != members.size() ||
      !rt.realm->isIntrinsic(model->prototype(rt), IntrinsicId::ObjectPrototype))
    return false;
  for (size_t i = 0; i < properties.size(); ++i)
    if (properties[i].key.encoded() != members[2 * i])
      return false;
  return true;
}

/// `members` are keys and values in turn.
Object *createFromMembers(Runtime &rt, Memory *memory, std::span<const Value> members) {
  uint32_t count = members.size() / 2;
  if (count == 0)
    return Object::create(rt);
  uint64_t hash = count;
  for (size_t i = 0; i < members.size(); i += 2)
    hash = (hash + members[i].bits()) * 0x9E3779B97F4A7C15;
  Object *&model = memory->models[hash >> (64 - Memory::kModelBits)];
  if (model && hasKeysOf(rt, model, members)) {
    Object *object = createLike(rt, model, count);
    for (uint32_t i = 0; i < count; ++i)
      object->inlineSlots()[i] = members[2 * i + 1];
    return object;
  }

  Object *object = Object::create(rt, rt.intrinsic(IntrinsicId::ObjectPrototype),
                                  count <= kMaxInlineCapacity ? count : 0);
  if (count > kMaxInlineCapacity)
    object->convertToDictionary(rt);
  for (size_t i = 0; i < members.size(); i += 2)
    must(object->createDataProperty(rt, PropertyKey::decode(members[i]), members[i + 1]));
  if (!object->storage && object->layout(rt).count == count)
    rt.heap.store(memory, model, createLike(rt, object, count));
  return object;
}

template <typename Char> class Parser {
public:
  Parser(Runtime &rt, String *text, std::span<const Char> chars, RootedVector<JsonNode> *nodes)
      : rt(rt), text(text), begin(chars.data()), at(begin), end(begin + chars.size()), nodes(nodes),
        members(rt), memory(memoryOf(rt)) {
    members.reserve(64);
  }

  Result<Value> parseAll() {
    Value value = TRY(parseValue(PropertyKey::fromIndex(0)));
    skipSpace();
    if (at != end)
      return fail("Unexpected non-whitespace character after");
    return value;
  }

  uint32_t position() const { return at - begin; }

private:
  [[gnu::noinline]] Thrown fail(std::string_view problem) {
    return throwAtPosition(rt, text, position(), problem);
  }
  char16_t peek() const { return at != end ? *at : 0; }
  bool atDigit() const { return peek() >= '0' && peek() <= '9'; }
  bool accept(char16_t expected) {
    if (peek() != expected)
      return false;
    ++at;
    return true;
  }
  void skipSpace() {
    while (at != end && *at <= ' ' && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
      ++at;
  }
  bool acceptAfterSpace(char16_t expected) {
    if (accept(expected))
      return true;
    skipSpace();
    return accept(expected);
  }

  /// `key` is the name of the nearest enclosing member.
  [[gnu::always_inline]] Result<Value> parseValue(PropertyKey key) {
    skipSpace();
    if (nodes) [[unlikely]]
      return parseNode(key);
    if (peek() == '"')
      return parseString();
    return atDigit() ? parseNumber() : parseToken(key);
  }

  [[gnu::noinline]] Result<Value> parseNode(PropertyKey key) {
    size_t index = nodes->size();
    nodes->push_back({.key = key, .start = Value::int32(position())});
    Value value = TRY(parseToken(key));
    JsonNode &node = (*nodes)[index];
    node.value = value;
    node.end = Value::int32(position());
    node.next = Value::int32(nodes->size());
    return value;
  }

  Result<Value> parseToken(PropertyKey key) {
    switch (peek()) {
    case '"':
      return parseString();
    case '{':
      return parseObject(key);
    case '[':
      return parseArray(key);
    case 't':
      return parseWord("true", Value::boolean(true));
    case 'f':
      return parseWord("false", Value::boolean(false));
    case 'n':
      return parseWord("null", Value::null());
    default:
      if (peek() == '-' || atDigit())
        return parseNumber();
      return throwUnexpected(rt, text, position());
    }
  }

  [[gnu::always_inline]] Result<Value> parseWord(std::string_view word, Value value) {
    if (end - at >= std::ssize(word) && std::equal(word.begin(), word.end(), at)) [[likely]] {
      at += word.size();
      return value;
    }
    for (char letter : word)
      if (!accept(letter))
        return throwUnexpected(rt, text, position());
    return value;
  }

  /// Whether there was any.
  bool skipDigits() {
    const Char *start = at;
    while (atDigit())
      ++at;
    return at != start;
  }

  /// Empty unless it is a number with no exponent, of up to seven digits before any point and 19 in
  /// all, and is followed by enough text to read that many.
  Value tryParseUsualNumber() {
    static constexpr uint32_t kPowers[] = {1,       10,        100,        1000,       10'000,
                                           100'000, 1'000'000, 10'000'000, 100'000'000};
    constexpr int kMaxDigits = 19;
    if (sizeof(Char) != 1 || end - at < 40)
      return Value::empty();
    bool isNegative = *at == '-';
    const Char *digits = at + isNegative;
    const Char *next = digits;
    uint64_t significand = 0;
    // Gives whether there were eight.
    auto readDigits = [&] {
      uint64_t word = loadVector<uint64_t>(next) ^ kEightZeros;
      int count = std::countr_zero(nonDigitsAmong(word)) / 8;
      significand = significand * kPowers[count] +
                    valueOfEightDigits(word << (32 - 4 * count) << (32 - 4 * count));
      next += count;
      return count == 8;
    };
    if (readDigits() || next == digits || (*digits == '0' && next != digits + 1))
      return Value::empty();
    if (*next != '.') {
      if ((*next | 0x20) == 'e' || (isNegative && significand == 0))
        return Value::empty();
      at = next;
      auto integer = static_cast<int32_t>(significand);
      return Value::int32(isNegative ? -integer : integer);
    }
    const Char *fraction = ++next;
    // A third full word makes too many digits.
    for (int words = 0; words < 3; ++words)
      if (!readDigits())
        break;
    if (next == fraction || next - digits > kMaxDigits + 1 || (*next | 0x20) == 'e')
      return Value::empty();
    double number = 0;
    if (next - fraction < std::ssize(kPowers)) {
      // Both numbers are exact as doubles, so their quotient is rounded once.
      number = static_cast<double>(static_cast<int64_t>(significand)) / kPowers[next - fraction];
    } else {
      auto rounded = fast_float::compute_float<fast_float::binary_format<double>>(fraction - next,
                                                                                  significand);
      if (rounded.power2 < 0)
        return Value::empty();
      fast_float::to_float(false, rounded, number);
    }
    at = next;
    return Value::number(isNegative ? -number : number);
  }

  [[gnu::noinline]] Result<Value> parseNumber() {
    Value number = tryParseUsualNumber();
    return number.isEmpty() ? parseAnyNumber() : number;
  }

  [[gnu::noinline]] Result<Value> parseAnyNumber() {
    constexpr int kInt32Digits = 9;
    constexpr int kExactDigits = 15;
    static constexpr double kScales[kExactDigits] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6, 1e7,
                                                     1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14};
    const Char *start = at;
    bool isNegative = accept('-');
    const Char *digits = at;
    uint32_t integer = 0;
    if (!accept('0'))
      for (; atDigit(); ++at)
        integer = integer * 10 + (*at - '0');
    if (at == digits)
      return fail("No number after minus sign in");
    if (atDigit())
      return throwUnexpected(rt, text, position());
    if (peek() != '.' && (peek() | 0x20) != 'e' && at - digits <= kInt32Digits &&
        (integer != 0 || !isNegative))
      return Value::int32(isNegative ? -integer : integer);

    const Char *point = at;
    uint64_t significand = integer;
    if (accept('.')) {
      if (!atDigit())
        return fail("Unterminated fractional number in");
      for (; atDigit() && at - digits <= kExactDigits; ++at)
        significand = significand * 10 + (*at - '0');
      // Both numbers are exact as doubles, so their quotient is rounded once.
      if (!atDigit() && (peek() | 0x20) != 'e' && point - digits <= kInt32Digits) {
        double magnitude =
            static_cast<double>(static_cast<int64_t>(significand)) / kScales[at - point - 1];
        return Value::number(isNegative ? -magnitude : magnitude);
      }
      skipDigits();
    }
    if (accept('e') || accept('E')) {
      if (!accept('+'))
        accept('-');
      if (!skipDigits())
        return fail("Exponent part is missing a number in");
    }
    double number;
    if constexpr (sizeof(Char) == 1) {
      fast_float::from_chars(reinterpret_cast<const char *>(start),
                             reinterpret_cast<const char *>(at), number);
    } else {
      std::string narrow(start, at);
      fast_float::from_chars(narrow.data(), narrow.data() + narrow.size(), number);
    }
    return Value::number(number);
  }

  /// Copies rather than slices, so that a small value does not keep the whole text alive.
  Result<String *> parseString() {
    const Char *start = ++at;
    at = findJsonSpecial(at, end);
    if (!accept('"')) [[unlikely]]
      return parseEscapedString(start);
    size_t length = at - start - 1;
    if constexpr (sizeof(Char) == 1)
      return String::fromLatin1(rt, {reinterpret_cast<const char *>(start), length});
    else
      return String::fromUtf16(rt, {start, length});
  }

  [[gnu::noinline]] Result<String *> parseEscapedString(const Char *start) {
    static constexpr auto kEscapes = [] {
      std::array<char, 't' + 1> escapes{};
      for (const char *named = "\"\n\\/\b\f\r\t"; char letter : std::string_view("\"n\\/bfrt"))
        escapes[letter] = *named++;
      return escapes;
    }();
    StringBuilder out(rt);
    for (;; start = at, at = findJsonSpecial(at, end)) {
      out.append(text, start - begin, position());
      if (accept('"'))
        return out.finish();
      if (at != end && !accept('\\'))
        return fail("Bad control character in string literal in");
      if (at == end)
        return fail("Unterminated string in");
      if (accept('u')) {
        char16_t unit = 0;
        for (int i = 0; i < 4; ++i, ++at) {
          if (digitValue(peek()) >= 16)
            return fail("Bad Unicode escape in");
          unit = unit * 16 + digitValue(*at);
        }
        out.appendCodeUnit(unit);
      } else if (char named = *at < kEscapes.size() ? kEscapes[*at] : 0) {
        out.appendCodeUnit(named);
        ++at;
      } else {
        return fail("Bad escaped character in");
      }
    }
  }

  /// There are enough characters from `start` on.
  bool spells(const Char *start, const String *name) const {
    constexpr uint32_t kBlock = sizeof(ByteVector);
    if (sizeof(Char) == 1 && name->length - 1 < kBlock && end - start >= kBlock &&
        staysInPage(name->chars, kBlock))
      return topBitsOf(loadVector(start) != loadVector(name->chars)) << (32 - name->length) == 0;
    return std::equal(start, start + name->length, name->latin1Chars());
  }

  Result<PropertyKey> parseKey(String *&prediction) {
    if (prediction && end - at > prediction->length + 1 && at[prediction->length + 1] == '"' &&
        spells(at + 1, prediction)) {
      at += prediction->length + 2;
      return PropertyKey::fromName(prediction);
    }
    const Char *start = at;
    String *name = TRY(parseString());
    PropertyKey key = keyFromString(rt, name);
    if (key.isString() && !key.asString()->isTwoByte() && at - start == name->length + 2 &&
        name->length <= Memory::kLongestPrediction)
      rt.heap.store(memory, prediction, key.asString());
    return key;
  }

  [[gnu::noinline]] Result<Value> parseObject(PropertyKey outerKey) {
    TRY(rt.checkStack());
    ++at;
    size_t base = members.size();
    uint32_t context = outerKey.hash() >> 16;
    if (!acceptAfterSpace('}')) {
      do {
        skipSpace();
        if (peek() != '"')
          return fail(members.size() == base ? "Expected property name or '}' in"
                                             : "Expected double-quoted property name in");
        PropertyKey key = TRY(parseKey(memory->predictions[context % Memory::kPredictionCount]));
        context = key.hash();
        members.push_back(key.encoded());
        if (!acceptAfterSpace(':'))
          return fail("Expected ':' after property name in");
        members.push_back(TRY(parseValue(key)));
      } while (acceptAfterSpace(','));
      if (!accept('}'))
        return fail("Expected ',' or '}' after property value in");
    }
    Object *object = createFromMembers(rt, memory, std::span(members).subspan(base));
    members.resize(base);
    return object;
  }

  [[gnu::noinline]] Result<Value> parseArray(PropertyKey outerKey) {
    // Every collection reads all of `members`, so a long array goes on in the heap.
    constexpr size_t kMaxStacked = 256;
    TRY(rt.checkStack());
    ++at;
    if (acceptAfterSpace(']'))
      return Array::create(rt);
    size_t base = members.size();
    do
      members.push_back(TRY(parseValue(outerKey)));
    while (members.size() - base < kMaxStacked && acceptAfterSpace(','));
    std::span<const Value> items = std::span(members).subspan(base);
    Array *array = items[0].isNumber() ? Array::createFrom(rt, items) : createShortList(rt, items);
    members.resize(base);
    while (acceptAfterSpace(','))
      array->push(rt, TRY(parseValue(outerKey)));
    if (!accept(']'))
      return fail("Expected ',' or ']' after array element in");
    return array;
  }

  Runtime &rt;
  String *text;
  const Char *begin;
  const Char *at;
  const Char *end;
  RootedVector<JsonNode> *nodes;
  RootedVector<Value> members;
  Memory *memory;
};

} // namespace

Result<Value> parseJson(Runtime &rt, String *text, RootedVector<JsonNode> *nodes, uint32_t *stop) {
  return text->withChars([&](auto chars) {
    Parser parser(rt, text, chars, nodes);
    Result<Value> value = parser.parseAll();
    if (stop)
      *stop = parser.position();
    return value;
  });
}

} // namespace kiln

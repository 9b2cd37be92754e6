//===- ByteEncodings.cpp - Uint8Array to and from base64 and hex ----------===//

#include "runtime/builtins/binary/Binary.h"
#include "runtime/builtins/binary/DigitBlocks.h"
#include "runtime/builtins/text/Text.h"

namespace kiln {
namespace {

enum class LastChunk : uint8_t { Loose, Strict, StopBeforePartial };

struct Decoded {
  std::span<uint8_t> makeRoom(size_t size) {
    bytes.resize(size);
    return {reinterpret_cast<uint8_t *>(bytes.data()), size};
  }

  /// What came before any error.
  std::string bytes;
  /// How much of the text they stand for.
  size_t read = 0;
  const char *error = nullptr;
};

class Base64Decoder {
public:
  Base64Decoder(const String *text, Base64Alphabet alphabet, LastChunk lastChunk, size_t limit)
      : text(text), alphabet(alphabet), lastChunk(lastChunk), limit(limit) {
    digits.fill(-1);
    for (int8_t i = 0; char c : kBase64Alphabets[static_cast<int>(alphabet)])
      digits[c] = i++;
  }

  /// ECMA-262 #sec-frombase64
  Decoded decode() {
    if (!text->isTwoByte()) {
      std::span<uint8_t> room = out.makeRoom(std::min<size_t>(text->length / 4 * 3, limit));
      at = out.read = decodeBase64Blocks({text->latin1Chars(), text->length}, alphabet, room);
      out.bytes.resize(at / 4 * 3);
    }
    while (out.bytes.size() < limit) {
      if (skipSpace(); at == text->length)
        return finish(/*isPadded=*/false);
      char16_t unit = text->at(at++);
      if (unit == '=')
        return finishAfterPadding();
      if (unit >= digits.size() || digits[unit] < 0)
        return fail(kBadCharacter);
      if (out.bytes.size() + chunkLength > limit)
        break;
      chunk = chunk << 6 | digits[unit];
      if (++chunkLength == 4)
        flushChunk();
    }
    return out;
  }

private:
  static constexpr const char *kBadCharacter =
      "Found a character that cannot be part of a valid base64 string.";
  static constexpr const char *kIncomplete =
      "The base64 input terminates with an incomplete chunk.";

  void skipSpace() {
    while (at < text->length &&
           std::u16string_view(u"\t\n\f\r ").find(text->at(at)) != std::u16string_view::npos)
      ++at;
  }

  Decoded fail(const char *message) {
    out.error = message;
    return out;
  }

  void flushChunk() {
    for (int shift = chunkLength * 6 - 8; shift >= 0; shift -= 8)
      out.bytes += static_cast<char>(chunk >> shift);
    chunk = chunkLength = 0;
    out.read = at;
  }

  Decoded finish(bool isPadded) {
    if (chunkLength != 0 && !isPadded) {
      if (lastChunk == LastChunk::StopBeforePartial)
        return out;
      if (lastChunk == LastChunk::Strict || chunkLength == 1)
        return fail(kIncomplete);
    }
    if (lastChunk == LastChunk::Strict && (chunk & ((1 << chunkLength * 6 % 8) - 1)) != 0)
      return fail("The base64 input terminates with non-zero padding bits.");
    flushChunk();
    return out;
  }

  Decoded finishAfterPadding() {
    if (chunkLength < 2)
      return fail(kBadCharacter);
    skipSpace();
    if (chunkLength == 2) {
      if (at == text->length)
        return lastChunk == LastChunk::StopBeforePartial ? out : fail(kIncomplete);
      at += text->at(at) == '=';
      skipSpace();
    }
    return at < text->length ? fail(kBadCharacter) : finish(/*isPadded=*/true);
  }

  const String *text;
  Base64Alphabet alphabet;
  LastChunk lastChunk;
  size_t limit;
  std::array<int8_t, 128> digits;
  size_t at = 0;
  uint32_t chunk = 0;
  int chunkLength = 0;
  Decoded out;
};

Decoded decodeHex(const String *text, size_t limit) {
  Decoded out;
  bool isValid = text->length % 2 == 0;
  if (isValid && !text->isTwoByte()) {
    out.read = decodeHexBlocks({text->latin1Chars(), text->length},
                               out.makeRoom(std::min<size_t>(text->length / 2, limit)));
    out.bytes.resize(out.read / 2);
  }
  while (isValid && out.read < text->length && out.bytes.size() < limit) {
    int32_t byte = hexValueAt(text, out.read, 2);
    if ((isValid = byte >= 0)) {
      out.bytes += static_cast<char>(byte);
      out.read += 2;
    }
  }
  if (!isValid)
    out.error = "Input string must contain hex characters in even length";
  return out;
}

Result<Value> getOption(Runtime &rt, Value options, std::string_view name) {
  if (!options.isUndefined() && !options.isObject())
    return throwTypeError(rt, "The options must be an object");
  return options.isUndefined() ? options : options.asObject()->get(rt, keyOf(rt, name));
}

/// The option is one of `choices`, which are in the order of Choice; the first is the default.
template <typename Choice>
Result<Choice> getChoice(Runtime &rt, Value options, std::string_view name,
                         std::initializer_list<std::string_view> choices) {
  Value value = TRY(getOption(rt, options, name));
  for (const std::string_view &choice : choices)
    if (value.isUndefined() || strictEquals(rt, value, atomize(rt, choice)))
      return static_cast<Choice>(&choice - choices.begin());
  return throwTypeError(rt, "invalid option {}", value);
}

Result<Base64Alphabet> getAlphabet(Runtime &rt, Value options) {
  return getChoice<Base64Alphabet>(rt, options, "alphabet", {"base64", "base64url"});
}

Result<String *> requireText(Runtime &rt, Value text) {
  if (!text.isString())
    return throwTypeError(rt, "input argument must be a string");
  return text.asString()->flatten(rt);
}

/// No more than fits into `target`, unless that is null.
Result<Decoded> decodeBase64(Runtime &rt, Value textValue, Value options, TypedArray *target) {
  String *text = TRY(requireText(rt, textValue));
  Base64Alphabet alphabet = TRY(getAlphabet(rt, options));
  auto lastChunk = TRY(getChoice<LastChunk>(rt, options, "lastChunkHandling",
                                            {"loose", "strict", "stop-before-partial"}));
  size_t limit =
      target ? TRY(validateTypedArray(rt, target, "Uint8Array.prototype.setFromBase64"))->length
             : SIZE_MAX;
  return Base64Decoder(text, alphabet, lastChunk, limit).decode();
}

Result<TypedArray *> thisBytes(Runtime &rt, Value self, std::string_view method) {
  if (!self.hasKind(CellKind::Uint8Array))
    return throwIncompatibleReceiver(rt, method, self);
  return self.as<TypedArray>();
}

Result<TypedArray *> toNewArray(Runtime &rt, const Decoded &decoded) {
  if (decoded.error)
    return throwSyntaxError(rt, decoded.error);
  TypedArray *array = TRY(TypedArray::create(rt, CellKind::Uint8Array, decoded.bytes.size()));
  std::ranges::copy(decoded.bytes, array->data);
  return array;
}

Result<Object *> storeInto(Runtime &rt, TypedArray *array, const Decoded &decoded) {
  std::ranges::copy(decoded.bytes, array->data);
  if (decoded.error)
    return throwSyntaxError(rt, decoded.error);
  Object *result = Object::create(rt);
  result->defineDirect(rt, keyOf(rt, "read"), Value::integer(decoded.read));
  result->defineDirect(rt, keyOf(rt, "written"), Value::integer(decoded.bytes.size()));
  return result;
}

} // namespace

KILN_METHOD("Uint8Array", "fromBase64", 1, Instance, NoneOnPrimitives)
Result<TypedArray *> bytesFromBase64(Runtime &rt, Value text, Value options) {
  return toNewArray(rt, TRY(decodeBase64(rt, text, options, nullptr)));
}

KILN_METHOD("Uint8Array", "fromHex", 1, Instance, None)
Result<TypedArray *> bytesFromHex(Runtime &rt, Value text) {
  return toNewArray(rt, decodeHex(TRY(requireText(rt, text)), SIZE_MAX));
}

KILN_METHOD("Uint8Array.prototype", "setFromBase64", 1)
Result<Object *> bytesSetFromBase64(Runtime &rt, This self, Value text, Value options) {
  TypedArray *array = TRY(thisBytes(rt, self, "Uint8Array.prototype.setFromBase64"));
  return storeInto(rt, array, TRY(decodeBase64(rt, text, options, array)));
}

KILN_METHOD("Uint8Array.prototype", "setFromHex", 1)
Result<Object *> bytesSetFromHex(Runtime &rt, This self, Value text) {
  constexpr std::string_view kMethod = "Uint8Array.prototype.setFromHex";
  TypedArray *array = TRY(validateTypedArray(rt, TRY(thisBytes(rt, self, kMethod)), kMethod));
  return storeInto(rt, array, decodeHex(TRY(requireText(rt, text)), array->length));
}

KILN_METHOD("Uint8Array.prototype", "toBase64", 0, NoneOnPrimitives)
Result<String *> bytesToBase64(Runtime &rt, This self, Value options) {
  constexpr std::string_view kMethod = "Uint8Array.prototype.toBase64";
  TypedArray *array = TRY(thisBytes(rt, self, kMethod));
  std::string_view digits = kBase64Alphabets[static_cast<int>(TRY(getAlphabet(rt, options)))];
  bool omitsPadding = toBoolean(TRY(getOption(rt, options, "omitPadding")));
  TRY(validateTypedArray(rt, array, kMethod));
  return encodeBase64(rt, {array->data, array->length}, digits, !omitsPadding);
}

KILN_METHOD("Uint8Array.prototype", "toHex", 0, None)
Result<String *> bytesToHex(Runtime &rt, This self) {
  constexpr std::string_view kMethod = "Uint8Array.prototype.toHex";
  TypedArray *array = TRY(validateTypedArray(rt, TRY(thisBytes(rt, self, kMethod)), kMethod));
  return encodeHex(rt, {array->data, array->length});
}

Result<String *> encodeBase64(Runtime &rt, std::span<const uint8_t> bytes,
                              std::string_view alphabet, bool isPadded) {
  uint64_t digitCount = (bytes.size() * 4 + 2) / 3;
  uint64_t length = isPadded ? (bytes.size() + 2) / 3 * 4 : digitCount;
  return createString(rt, length, /*isTwoByte=*/false, [=](auto *chars) {
    auto writeGroup = [alphabet](auto *out, const uint8_t *in, uint64_t count) {
      uint32_t group = in[0] << 16 | in[1] << 8 | in[2];
      for (uint64_t i = 0; i < count; ++i)
        out[i] = alphabet[group >> (18 - 6 * i) & 0x3F];
    };
    uint64_t groups = bytes.size() / 3;
    for (uint64_t i = encodeBase64Blocks(bytes, alphabet, reinterpret_cast<uint8_t *>(chars)) / 3;
         i < groups; ++i)
      writeGroup(chars + i * 4, &bytes[i * 3], 4);
    uint8_t last[3] = {};
    std::ranges::copy(bytes.subspan(groups * 3), last);
    writeGroup(chars + groups * 4, last, digitCount - groups * 4);
    std::fill(chars + digitCount, chars + length, '=');
  });
}

Result<String *> encodeHex(Runtime &rt, std::span<const uint8_t> bytes) {
  return createString(rt, bytes.size() * 2, /*isTwoByte=*/false, [&](auto *chars) {
    for (size_t i = encodeHexBlocks(bytes, reinterpret_cast<uint8_t *>(chars)); i < bytes.size();
         ++i) {
      chars[2 * i] = "0123456789abcdef"[bytes[i] >> 4];
      chars[2 * i + 1] = "0123456789abcdef"[bytes[i] & 0xF];
    }
  });
}

} // namespace kiln

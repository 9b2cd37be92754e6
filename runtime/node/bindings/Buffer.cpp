//===- Buffer.cpp - Making Buffers, and turning bytes into text and back --===//

#include "runtime/builtins/binary/Binary.h"
#include "runtime/builtins/text/StringSearch.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/node/bindings/Binding.h"

#include <unicode/utf8.h>

namespace kiln {
namespace {

/// As lib/internal/encodings.js numbers them.
enum class Encoding : int32_t { Utf8, Utf16, Latin1, Ascii, Base64, Base64Url, Hex };

/// Whether lib/buffer.js has taken the prototype, to fill it.
bool hasBufferMembers;

Object *bufferPrototype(Runtime &rt) {
  return rt.mainRealm.intrinsic(IntrinsicId::BufferPrototype);
}

Result<TypedArray *> allocateBuffer(Runtime &rt, size_t length) {
  if (!hasBufferMembers)
    TRY(requireLibrary(rt, "buffer"));
  return TypedArray::create(rt, CellKind::Uint8Array, length, bufferPrototype(rt));
}

Bytes rangeOf(Bytes bytes, size_t start, size_t end) {
  end = std::min(end, bytes.size());
  return start < end ? bytes.subspan(start, end - start) : Bytes();
}

/// Takes both alphabets, skips all else, and stops at the padding.
std::string bytesFromAnyBase64(const String *text) {
  static constexpr auto kValues = [] {
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (std::string_view alphabet : kBase64Alphabets)
      for (int8_t i = 0; char c : alphabet)
        values[c] = i++;
    return values;
  }();
  std::string bytes(text->length / 4 * 3 + 3, 0);
  char *out = bytes.data();
  text->withChars([&](auto chars) {
    // Whole groups first, for as long as there is nothing to skip.
    for (; chars.size() >= 4; chars = chars.subspan(4), out += 3) {
      auto digit = [&](int i) {
        return static_cast<uint32_t>(int32_t{kValues[static_cast<uint8_t>(chars[i])]});
      };
      uint32_t group = digit(0) << 18 | digit(1) << 12 | digit(2) << 6 | digit(3);
      if (group >> 24 != 0)
        break;
      group = __builtin_bswap32(group << 8);
      std::memcpy(out, &group, sizeof group);
    }
    uint32_t bits = 0;
    int bitCount = 0;
    for (uint8_t c : chars) {
      if (kValues[c] >= 0) {
        bits = bits << 6 | kValues[c];
        if ((bitCount += 6) >= 8)
          *out++ = static_cast<char>(bits >> (bitCount -= 8));
      } else if (c == '=') {
        break;
      }
    }
  });
  bytes.resize(out - bytes.data());
  return bytes;
}

/// Stops at the first pair that is not hexadecimal.
std::string bytesFromHexPrefix(const String *text) {
  std::string bytes(text->length / 2, 0);
  text->withChars([&](auto chars) {
    static constexpr auto kDigits = [] {
      std::array<uint8_t, 256> digits{};
      for (size_t c = 0; c < digits.size(); ++c)
        digits[c] = digitValue(c);
      return digits;
    }();
    char *out = bytes.data();
    size_t count = 0;
    for (size_t size = bytes.size(); count < size; ++count) {
      uint32_t high = kDigits[std::min<uint32_t>(chars[2 * count], 0xFF)];
      uint32_t low = kDigits[std::min<uint32_t>(chars[2 * count + 1], 0xFF)];
      if ((high | low) >= 16)
        break;
      out[count] = static_cast<char>(high << 4 | low);
    }
    bytes.resize(count);
  });
  return bytes;
}

bool isAscii(std::string_view bytes) {
  uint8_t bits = 0;
  for (char byte : bytes)
    bits |= byte;
  return bits < 0x80;
}

/// The result is the string's own characters if it can be, and else lies in `storage`.
std::string_view encodeText(Runtime &rt, String *text, Encoding encoding, std::string &storage) {
  switch (encoding) {
  case Encoding::Utf16:
    storage.resize(text->length * 2);
    copyChars(reinterpret_cast<char16_t *>(storage.data()), text);
    return storage;
  case Encoding::Latin1:
  case Encoding::Ascii:
    if (!text->isTwoByte())
      return text->latin1();
    return storage.assign(text->utf16().begin(), text->utf16().end());
  case Encoding::Base64:
  case Encoding::Base64Url:
    return storage = bytesFromAnyBase64(text);
  case Encoding::Hex:
    return storage = bytesFromHexPrefix(text);
  default:
    if (!text->isTwoByte() && isAscii(text->latin1()))
      return text->latin1();
    text->appendUtf8To(rt, storage);
    return storage;
  }
}

Result<Value> bufferFromText(Runtime &rt, String *text, Encoding encoding) {
  std::string storage;
  return createBuffer(rt, encodeText(rt, text, encoding, storage));
}

double encodedLength(Runtime &rt, String *text, Encoding encoding) {
  std::string storage;
  return encodeText(rt, text, encoding, storage).size();
}

/// Never writes part of a character. Gives the number of bytes.
double writeText(Runtime &rt, Bytes target, String *text, Encoding encoding, size_t start,
                 size_t end) {
  std::string storage;
  std::string_view bytes = encodeText(rt, text, encoding, storage);
  target = rangeOf(target, start, end);
  size_t count = std::min(bytes.size(), target.size());
  if (encoding == Encoding::Utf16)
    count &= ~size_t{1};
  while (encoding == Encoding::Utf8 && count < bytes.size() && U8_IS_TRAIL(bytes[count]))
    --count;
  bytes.copy(reinterpret_cast<char *>(target.data()), count);
  return count;
}

Result<String *> decodeBytes(Runtime &rt, Bytes all, Encoding encoding, size_t start, size_t end) {
  Bytes bytes = rangeOf(all, start, end);
  switch (encoding) {
  case Encoding::Utf16:
    return createString(rt, bytes.size() / 2, /*isTwoByte=*/true, [&](auto *chars) {
      std::memcpy(chars, bytes.data(), bytes.size() & ~size_t{1});
    });
  case Encoding::Latin1:
  case Encoding::Ascii:
    return createString(rt, bytes.size(), /*isTwoByte=*/false, [&](auto *chars) {
      uint8_t mask = encoding == Encoding::Ascii ? 0x7F : 0xFF;
      std::ranges::transform(bytes, chars, [mask](uint8_t byte) { return byte & mask; });
    });
  case Encoding::Base64:
  case Encoding::Base64Url:
    return encodeBase64(rt, bytes, kBase64Alphabets[encoding == Encoding::Base64Url],
                        /*isPadded=*/encoding == Encoding::Base64);
  case Encoding::Hex:
    return encodeHex(rt, bytes);
  default:
    return decodeUtf8Bytes(rt, asText(bytes));
  }
}

Value viewOfBuffer(Runtime &rt, Value source, size_t start, size_t end) {
  auto *array = source.tryAs<TypedArray>();
  if (!array)
    return Value::undefined();
  ArrayBuffer *buffer = array->ensureBuffer(rt);
  start = std::min(start, array->byteLength());
  return TypedArray::createView(rt, CellKind::Uint8Array, buffer,
                                array->isOutOfBounds() ? 0 : array->byteOffset + start,
                                rangeOf(bytesOf(source), start, end).size(), bufferPrototype(rt));
}

double copyBytes(Runtime &, Bytes source, Bytes target, size_t targetStart, size_t start,
                 size_t end) {
  source = rangeOf(source, start, end);
  target = rangeOf(target, targetStart, targetStart + source.size());
  if (!target.empty())
    std::memmove(target.data(), source.data(), target.size());
  return target.size();
}

int32_t compareBytes(Runtime &, Bytes a, Bytes b) {
  int order = asText(a).compare(asText(b));
  return (order > 0) - (order < 0);
}

double findBytes(Runtime &, Bytes all, Bytes wanted, size_t from, bool isForward) {
  if (!isForward)
    return static_cast<int64_t>(asText(all).rfind(asText(wanted), from));
  Bytes rest = rangeOf(all, from, all.size());
  if (wanted.empty() || rest.empty())
    return wanted.empty() ? std::min<double>(from, all.size()) : -1;
  if (rest.size() <= INT32_MAX) {
    int32_t index = findText<uint8_t, uint8_t>(rest, wanted, 0);
    return index == kNotFound ? -1.0 : static_cast<double>(from) + index;
  }
  void *found = memmem(rest.data(), rest.size(), wanted.data(), wanted.size());
  return found ? static_cast<uint8_t *>(found) - all.data() : -1;
}

bool isWellFormedUtf8(Runtime &, Bytes bytes) {
  UChar32 c = 0;
  for (size_t offset = 0; offset < bytes.size() && c >= 0;)
    U8_NEXT(bytes.data(), offset, bytes.size(), c); // NOLINT(bugprone-inc-dec-in-conditions)
  return c >= 0;
}

} // namespace

Result<Value> createBuffer(Runtime &rt, std::string_view bytes) {
  TypedArray *buffer = TRY(allocateBuffer(rt, bytes.size()));
  std::copy_n(reinterpret_cast<const uint8_t *>(bytes.data()), bytes.size(), buffer->data);
  return buffer;
}

Result<String *> decodeUtf8Bytes(Runtime &rt, std::string_view bytes) {
  if (bytes.size() > String::kMaxLength)
    return withErrorCode(rt, "ERR_STRING_TOO_LONG",
                         throwError(rt, IntrinsicId::ErrorPrototype,
                                    "Cannot create a string longer than 0x1fffffe8 characters"));
  return String::fromUtf8(rt, bytes);
}

void defineBufferBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<[](Runtime &rt) {
    hasBufferMembers = true;
    return bufferPrototype(rt);
  }>("takePrototype");
  exports.function<allocateBuffer>("allocate");
  exports.function<bufferFromText>("encode");
  exports.function<encodedLength>("encodedLength");
  exports.function<writeText>("writeText");
  exports.function<decodeBytes>("decode");
  exports.function<viewOfBuffer>("view");
  exports.function<copyBytes>("copy");
  exports.function<compareBytes>("compare");
  exports.function<findBytes>("find");
  exports.function<isWellFormedUtf8>("isUtf8");
  exports.function<[](Runtime &, Bytes bytes) { return isAscii(asText(bytes)); }>("isAscii");
}

} // namespace kiln

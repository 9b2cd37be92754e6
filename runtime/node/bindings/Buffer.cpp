//===- Buffer.cpp - Making Buffers, and turning bytes into text and back --===//

#include "runtime/builtins/array/ArrayAccess.h"
#include "runtime/builtins/binary/Binary.h"
#include "runtime/builtins/binary/DigitBlocks.h"
#include "runtime/builtins/text/StringSearch.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/core/string/Utf8.h"
#include "runtime/node/bindings/Binding.h"

#include <unicode/utf8.h>
#include <utility>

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
template <typename Char> size_t bytesFromAnyBase64(std::span<const Char> chars, Bytes out) {
  static constexpr auto kValues = [] {
    std::array<int8_t, 256> values{};
    values.fill(-1);
    for (std::string_view alphabet : kBase64Alphabets)
      for (int8_t i = 0; char c : alphabet)
        values[c] = i++;
    return values;
  }();
  size_t size = 0;
  uint32_t bits = 0;
  int bitCount = 0;
  for (size_t i = 0; i < chars.size(); ++i) {
    if constexpr (sizeof(Char) == 1) {
      size_t count = bitCount != 0 ? 0
                                   : decodeBase64Blocks(chars.subspan(i), Base64Alphabet::Either,
                                                        out.subspan(size));
      size += count / 4 * 3;
      i += count;
    }
    for (int8_t digit; i < chars.size() && (digit = kValues[chars[i] & 0xFF]) >= 0; ++i) {
      bits = bits << 6 | digit;
      if ((bitCount += 6) >= 8)
        out[size++] = bits >> (bitCount -= 8);
    }
    if (i < chars.size() && (chars[i] & 0xFF) == '=')
      break;
  }
  return size;
}

/// Stops at the first pair that is not hexadecimal.
size_t bytesFromHexPrefix(const String *text, Bytes out) {
  size_t size =
      text->isTwoByte() ? 0 : decodeHexBlocks({text->latin1Chars(), text->length}, out) / 2;
  for (int32_t byte; (byte = hexValueAt(text, 2 * size, 2)) >= 0;)
    out[size++] = byte;
  return size;
}

/// Exact, unless the text has to be digits and is not.
size_t roomForEncoding(const String *text, Encoding encoding) {
  size_t length = text->length;
  switch (encoding) {
  case Encoding::Utf16:
    return length * 2;
  case Encoding::Latin1:
  case Encoding::Ascii:
    return length;
  case Encoding::Base64:
  case Encoding::Base64Url:
    for (int i = 0; i < 2 && length != 0 && text->at(length - 1) == '='; ++i)
      --length;
    return length * 3 / 4;
  case Encoding::Hex:
    return length / 2;
  default:
    return utf8SizeOf(text);
  }
}

/// `out` is as long as roomForEncoding says. Writes just as many bytes as it gives.
size_t encodeText(const String *text, Encoding encoding, Bytes out) {
  switch (encoding) {
  case Encoding::Utf16:
    text->withChars([&](auto chars) {
      for (uint8_t *at = out.data(); char16_t unit : chars)
        storeUnaligned(std::exchange(at, at + sizeof unit), unit);
    });
    return out.size();
  case Encoding::Latin1:
  case Encoding::Ascii:
    text->withChars([&](auto chars) { std::ranges::copy(chars, out.data()); });
    return out.size();
  case Encoding::Base64:
  case Encoding::Base64Url:
    return text->withChars([&](auto chars) { return bytesFromAnyBase64(chars, out); });
  case Encoding::Hex:
    return bytesFromHexPrefix(text, out);
  default:
    encodeUtf8(text, out);
    return out.size();
  }
}

Result<TypedArray *> bufferFromText(Runtime &rt, String *text, Encoding encoding) {
  TypedArray *buffer = TRY(allocateBuffer(rt, roomForEncoding(text, encoding)));
  buffer->length = buffer->declaredLength =
      encodeText(text, encoding, {buffer->data, buffer->length});
  return buffer;
}

/// A plain Uint8Array.
Result<TypedArray *> utf8FromText(Runtime &rt, String *text) {
  TypedArray *bytes = TRY(TypedArray::create(rt, CellKind::Uint8Array, utf8SizeOf(text)));
  encodeUtf8(text, {bytes->data, bytes->length});
  return bytes;
}

double encodedLength(Runtime &, String *text, Encoding encoding) {
  return roomForEncoding(text, encoding);
}

/// Never writes part of a character. Gives the number of bytes.
double writeText(Runtime &, Bytes target, String *text, Encoding encoding, size_t start,
                 size_t end) {
  target = rangeOf(target, start, end);
  size_t room = roomForEncoding(text, encoding);
  if (room <= target.size())
    return encodeText(text, encoding, target.first(room));
  std::vector<uint8_t> bytes(room);
  bytes.resize(encodeText(text, encoding, bytes));
  size_t count = std::min(bytes.size(), target.size());
  if (encoding == Encoding::Utf16)
    count &= ~size_t{1};
  while (encoding == Encoding::Utf8 && count < bytes.size() && U8_IS_TRAIL(bytes[count]))
    --count;
  std::copy_n(bytes.data(), count, target.data());
  return count;
}

/// Undefined unless `list` is an array of nothing but Uint8Arrays.
Result<Value> joinBuffers(Runtime &rt, Value list) {
  Array *parts = pristineArray(rt, list);
  if (!parts)
    return Value::undefined();
  size_t total = 0;
  for (Value part : parts->values()) {
    if (!part.hasKind(CellKind::Uint8Array))
      return Value::undefined();
    total += part.as<TypedArray>()->length;
  }
  TypedArray *joined = TRY(allocateBuffer(rt, total));
  for (uint8_t *out = joined->data; Value part : parts->values())
    out = copyPiece(out, joined->data + total, part.as<TypedArray>()->data,
                    part.as<TypedArray>()->length);
  return joined;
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

/// A string is looked for as UTF-8.
double findBytes(Runtime &rt, Bytes all, Value pattern, size_t from, bool isForward) {
  std::string storage;
  Bytes wanted = bytesOrUtf8Of(rt, pattern, storage);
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
  exports.function<utf8FromText>("encodeUtf8");
  exports.function<joinBuffers>("join");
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

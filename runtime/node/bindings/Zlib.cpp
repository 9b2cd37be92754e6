//===- Zlib.cpp - Compressing and expanding with zlib ---------------------===//
//
// A stream and all that zlib allocates for it lie in one typed array. The collector never
// moves that, and frees it even if the program drops the stream halfway.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/object/TypedArray.h"
#include "runtime/node/bindings/Binding.h"

#include <zlib.h>

namespace kiln {
namespace {

struct Codec {
  z_stream stream;
  bool isCompressing;
  /// What zlib has not been given yet.
  Bytes unused;
};

Codec &codecIn(Bytes bytes) { return *reinterpret_cast<Codec *>(bytes.data()); }

void *allocateInCodec(void *opaque, uInt count, uInt size) {
  Bytes &unused = static_cast<Codec *>(opaque)->unused;
  size_t bytes = (size_t{count} * size + 7) & ~size_t{7};
  return bytes > unused.size() ? nullptr : std::exchange(unused, unused.subspan(bytes)).data();
}

/// `windowBits` says which header there is, as zlib.h describes.
Result<Value> createCodec(Runtime &rt, bool isCompressing, int32_t windowBits, int32_t level,
                          int32_t memoryLevel, int32_t strategy) {
  // zconf.h gives these needs, "plus a few kilobytes".
  constexpr size_t kSmallObjects = 16 * 1024;
  size_t size = kSmallObjects + (isCompressing ? (1 << (MAX_WBITS + 2)) + (1 << (memoryLevel + 9))
                                               : 1 << MAX_WBITS);
  TypedArray *memory = TRY(TypedArray::create(rt, CellKind::Uint8Array, sizeof(Codec) + size));
  auto *codec = new (memory->data)
      Codec{.isCompressing = isCompressing, .unused = {memory->data + sizeof(Codec), size}};
  z_stream &stream = codec->stream;
  stream.zalloc = allocateInCodec;
  stream.zfree = [](void *, void *) {};
  stream.opaque = codec;
  if ((isCompressing ? deflateInit2(&stream, level, Z_DEFLATED, windowBits, memoryLevel, strategy)
                     : inflateInit2(&stream, windowBits)) != Z_OK)
    return withErrorCode(rt, "ERR_ZLIB_INITIALIZATION_FAILED",
                         throwError(rt, IntrinsicId::ErrorPrototype, "Initialization failed"));
  return memory;
}

/// Goes on until the input is used up, or about `limit` bytes have come out.
Result<Object *> runCodec(Runtime &rt, Bytes memory, Bytes input, int32_t flush, size_t limit) {
  constexpr size_t kFirstChunk = 16 * 1024;
  constexpr size_t kLargestChunk = 1 << 30;
  Codec &codec = codecIn(memory);
  z_stream &stream = codec.stream;
  stream.next_in = input.data();
  stream.avail_in = input.size();
  std::string output;
  int status;
  do {
    size_t size = output.size();
    stream.avail_out = std::clamp(size, kFirstChunk, kLargestChunk);
    output.resize(size + stream.avail_out);
    stream.next_out = reinterpret_cast<uint8_t *>(output.data()) + size;
    status = codec.isCompressing ? deflate(&stream, flush) : inflate(&stream, flush);
    output.resize(output.size() - stream.avail_out);
  } while (stream.avail_out == 0 && (status == Z_OK || status == Z_BUF_ERROR) &&
           output.size() <= limit);
  return createRecordObject(rt, {{"output", TRY(createBuffer(rt, output))},
                                 {"consumed", Value::integer(input.size() - stream.avail_in)},
                                 {"status", Value::int32(status)},
                                 {"isFull", Value::boolean(stream.avail_out == 0)},
                                 {"message", String::fromUtf8(rt, stream.msg ? stream.msg : "")}});
}

void resetCodec(Runtime &, Bytes memory) {
  Codec &codec = codecIn(memory);
  (codec.isCompressing ? deflateReset : inflateReset)(&codec.stream);
}

bool setCodecDictionary(Runtime &, Bytes memory, Bytes dictionary) {
  Codec &codec = codecIn(memory);
  return (codec.isCompressing ? deflateSetDictionary : inflateSetDictionary)(
             &codec.stream, dictionary.data(), dictionary.size()) == Z_OK;
}

double updateCrc32(Runtime &, Bytes bytes, size_t previous) {
  // Given no pointer, zlib starts afresh.
  return bytes.empty() ? previous : crc32_z(previous, bytes.data(), bytes.size());
}

} // namespace

void defineZlibBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<createCodec>("create");
  exports.function<runCodec>("run");
  exports.function<resetCodec>("reset");
  exports.function<setCodecDictionary>("setDictionary");
  exports.function<updateCrc32>("crc32");
}

} // namespace kiln

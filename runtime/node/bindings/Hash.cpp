//===- Hash.cpp - Message digests and random bytes ------------------------===//
//
// OpenSSL's low-level functions bring only their own few objects into an executable, and
// its EVP interface would bring megabytes. A digest's state lies in a Buffer, so it can be
// copied, and needs no freeing.
//
//===----------------------------------------------------------------------===//

#include "runtime/node/bindings/Binding.h"

#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/md5.h>
#include <openssl/ripemd.h>
#include <openssl/sha.h>
#include <uv.h>

/// See driver/executable/Libraries.ld.
extern "C" void OPENSSL_cpuid_setup();

namespace kiln {
namespace {

struct Digest {
  const char *name;
  int32_t size;
  int32_t blockSize;
  void (*start)(void *state);
  void (*update)(void *state, const void *bytes, size_t count);
  void (*finish)(void *state, uint8_t *out);
};

constexpr int32_t SHA1_DIGEST_LENGTH = SHA_DIGEST_LENGTH;
#define KILN_DIGEST(name, Prefix, State, blockSize)                                                \
  {name,                                                                                           \
   Prefix##_DIGEST_LENGTH,                                                                         \
   blockSize,                                                                                      \
   [](void *state) { Prefix##_Init(static_cast<State *>(state)); },                                \
   [](void *state, const void *bytes, size_t count) {                                              \
     Prefix##_Update(static_cast<State *>(state), bytes, count);                                   \
   },                                                                                              \
   [](void *state, uint8_t *out) { Prefix##_Final(out, static_cast<State *>(state)); }}

constexpr Digest kDigests[] = {KILN_DIGEST("md5", MD5, MD5_CTX, 64),
                               KILN_DIGEST("ripemd160", RIPEMD160, RIPEMD160_CTX, 64),
                               KILN_DIGEST("sha1", SHA1, SHA_CTX, 64),
                               KILN_DIGEST("sha224", SHA224, SHA256_CTX, 64),
                               KILN_DIGEST("sha256", SHA256, SHA256_CTX, 64),
                               KILN_DIGEST("sha384", SHA384, SHA512_CTX, 128),
                               KILN_DIGEST("sha512", SHA512, SHA512_CTX, 128)};
#undef KILN_DIGEST

struct DigestState {
  const Digest *digest;
  /// The largest of the contexts.
  SHA512_CTX context;
};

DigestState &digestStateIn(Bytes bytes) { return *reinterpret_cast<DigestState *>(bytes.data()); }

Result<Value> startDigest(Runtime &rt, size_t index) {
  [[maybe_unused]] static bool hasProbed = (OPENSSL_cpuid_setup(), true);
  DigestState state{.digest = &kDigests[index]};
  state.digest->start(&state.context);
  return createBuffer(rt, {reinterpret_cast<const char *>(&state), sizeof state});
}

/// `data` is bytes, or a string to take as UTF-8.
void updateDigest(Runtime &rt, Bytes stateBytes, Value data) {
  std::string text = data.isString() ? textOf(rt, data) : "";
  std::string_view bytes = data.isString() ? text : asText(bytesOf(data));
  DigestState &state = digestStateIn(stateBytes);
  state.digest->update(&state.context, bytes.data(), bytes.size());
}

/// Leaves the state as it was.
Result<Value> finishDigest(Runtime &rt, Bytes stateBytes) {
  DigestState state = digestStateIn(stateBytes);
  uint8_t out[SHA512_DIGEST_LENGTH];
  state.digest->finish(&state.context, out);
  return createBuffer(rt, asText(Bytes(out, state.digest->size)));
}

Result<int> fillRandomly(Runtime &rt, Bytes bytes) {
  return checkSystemCall(rt, uv_random(nullptr, nullptr, bytes.data(), bytes.size(), 0, nullptr),
                         "getrandom");
}

} // namespace

void defineHashBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  Array *digests = Array::create(rt);
  for (const Digest &digest : kDigests)
    digests->push(rt, createRecordObject(rt, {{"name", atomizeStatic(rt, digest.name)},
                                              {"index", Value::int32(digests->length)},
                                              {"blockSize", Value::int32(digest.blockSize)}}));
  exports.value("digests", digests);
  exports.function<startDigest>("start");
  exports.function<updateDigest>("update");
  exports.function<finishDigest>("finish");
  exports.function<fillRandomly>("fillRandomly");
}

} // namespace kiln

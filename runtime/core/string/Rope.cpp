//===- Rope.cpp - Concatenation, flattening and substrings ----------------===//
//
// A flattened rope is a view into a StringBuffer. A view that ends where the buffer's text ends
// can be extended in place, so a loop of `s += x` is linear even if it reads `s` in each round,
// and leaves no chain of rope nodes behind for the collector to trace.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/state/Runtime.h"
#include "runtime/core/string/Atoms.h"
#include "runtime/core/string/StringBuilder.h"

#include <algorithm>

namespace kiln {
namespace {

struct StringBuffer : Cell {
  KILN_CELL_KIND(StringBuffer)
  char *bytes() { return reinterpret_cast<char *>(this + 1); }

  uint32_t usedBytes;
  uint32_t capacityBytes;
};

/// A longer piece is linked rather than copied.
constexpr uint32_t kMaxAppendedLength = 256;
/// A rope is flattened early once it has had this many short appends, and one for every
/// kCharactersPerAppend characters: so the appends have paid for the copy.
constexpr uint32_t kMinAppendCount = 12;
constexpr uint32_t kCharactersPerAppend = 64;
/// A rope counts them in bytes 5 to 7 of its header.
uint32_t appendCountOf(const String *string) { return string->isFlat() ? 0 : string->shapeIndex(); }

LinkedString *asLinked(String *string) { return static_cast<LinkedString *>(string); }

String *createView(Runtime &rt, Cell *owner, const void *chars, uint32_t length, bool isTwoByte) {
  auto *view = static_cast<LinkedString *>(rt.heap.allocate(offsetof(LinkedString, right)));
  view->header = String::headerWith(String::kLinked | (isTwoByte ? String::kTwoByte : 0));
  view->length = length;
  view->cachedHash = 0;
  view->chars = chars;
  view->left = owner;
  return view;
}

template <typename Char>
[[gnu::always_inline]] inline void copyFlat(const String *string, Char *out) {
  if constexpr (sizeof(Char) == 2) {
    if (string->isTwoByte()) {
      std::ranges::copy(string->utf16(), out);
      return;
    }
  }
  const Latin1Char *chars = string->latin1Chars();
  size_t length = string->length;
  if (sizeof(Char) == 2 || length > 16) {
    std::copy_n(chars, length, out);
  } else if (length >= 4) {
    // Four moves that overlap as needed: no call, and no branch on the exact length.
    size_t step = length >= 8 ? 4 : 0;
    for (size_t offset : {size_t{0}, step, length - 4 - step, length - 4})
      std::memcpy(out + offset, chars + offset, 4);
  } else if (length != 0) {
    for (size_t offset : {size_t{0}, length / 2, length - 1})
      out[offset] = chars[offset];
  }
}

/// Writes all of `string` but its first leaf, if that is `skipped`. It recurses into the shorter
/// side only, so the depth is logarithmic.
template <typename Char> void copyRope(String *string, Char *out, const Char *skipped = nullptr) {
  while (!string->isFlat()) {
    auto *left = asLinked(string)->left->as<String>();
    String *right = asLinked(string)->right;
    if (left->length < right->length) {
      if (left->isFlat() && out != skipped)
        copyFlat(left, out);
      else
        copyRope(left, out, skipped);
      out += left->length;
      string = right;
    } else {
      if (right->isFlat())
        copyFlat(right, out + left->length);
      else
        copyRope(right, out + left->length);
      string = left;
    }
  }
  if (out != skipped)
    copyFlat(string, out);
}

void copyChars(String *string, char *out, bool isTwoByte, bool skipsFirstLeaf = false) {
  auto copy = [&](auto *chars) { copyRope(string, chars, skipsFirstLeaf ? chars : nullptr); };
  if (isTwoByte)
    copy(reinterpret_cast<char16_t *>(out));
  else
    copy(reinterpret_cast<Latin1Char *>(out));
}

/// The buffer whose text ends with the flat `string`, or null.
StringBuffer *bufferEndingWith(String *string) {
  if (!(string->flags() & String::kLinked) || !asLinked(string)->left->is<StringBuffer>())
    return nullptr;
  auto *buffer = asLinked(string)->left->as<StringBuffer>();
  size_t bytes = size_t{string->length} << string->isTwoByte();
  return static_cast<const char *>(string->chars) + bytes == buffer->bytes() + buffer->usedBytes
             ? buffer
             : nullptr;
}

void flattenIntoBuffer(Runtime &rt, LinkedString *rope, bool expectsAppends) {
  bool isTwoByte = rope->isTwoByte();
  size_t bytes = size_t{rope->length} << isTwoByte;
  String *first = rope;
  while (!first->isFlat())
    first = asLinked(first)->left->as<String>();
  size_t addedBytes = size_t{rope->length - first->length} << isTwoByte;

  StringBuffer *buffer = bufferEndingWith(first);
  char *chars = nullptr;
  if (buffer && first->isTwoByte() == isTwoByte &&
      buffer->usedBytes + addedBytes <= buffer->capacityBytes) {
    chars = const_cast<char *>(static_cast<const char *>(first->chars));
    buffer->usedBytes += addedBytes;
    copyChars(rope, chars, isTwoByte, /*skipsFirstLeaf=*/true);
  } else {
    if (buffer) {
      // It has been outgrown. Closing it keeps other strings from copying it again.
      buffer->usedBytes = buffer->capacityBytes = 0;
      expectsAppends = true;
    }
    size_t size = allocationSizeOf(sizeof(StringBuffer) + (expectsAppends ? 2 * bytes : bytes));
    buffer = rt.heap.allocateCell<StringBuffer>(Cell::makeHeader(StringBuffer::kKind),
                                                size - sizeof(StringBuffer));
    buffer->usedBytes = bytes;
    buffer->capacityBytes = size - sizeof(StringBuffer);
    chars = buffer->bytes();
    copyChars(rope, chars, isTwoByte);
  }
  rope->chars = chars;
  rt.heap.store(rope, rope->left, buffer);
}

/// `strings` holds String pointers or Values, and `length` is their total.
template <typename Char, typename Strings>
String *joinFlat(Runtime &rt, const Strings &strings, uint32_t length) {
  Char *out = nullptr;
  String *result = String::allocate(rt, length, out);
  for (Value part : strings) {
    if (part.asString()->isFlat()) [[likely]]
      copyFlat(part.asString(), out);
    else
      copyRope(part.asString(), out);
    out += part.asString()->length;
  }
  return result;
}

/// Null if the allocator needs refilling. So its callers can do without a frame.
template <typename T> [[gnu::always_inline]] inline T *tryAllocate(Runtime &rt, size_t bytes) {
  Allocator &allocator = rt.heap.allocators[sizeClassOf(bytes)];
  char *cell = allocator.cursor;
  if (static_cast<size_t>(allocator.limit - cell) < bytes) [[unlikely]]
    return nullptr;
  allocator.cursor = cell + bytes;
  return reinterpret_cast<T *>(cell);
}

[[gnu::noinline]] Result<String *> concatAny(Runtime &rt, String *left, String *right) {
  if (left->length == 0)
    return right;
  if (right->length == 0)
    return left;
  uint32_t length = left->length + right->length;
  bool isTwoByte = ((left->flags() | right->flags()) & String::kTwoByte) != 0;
  if (length < String::kMinLinkedLength) {
    std::array parts{left, right};
    return isTwoByte ? joinFlat<char16_t>(rt, parts, length)
                     : joinFlat<Latin1Char>(rt, parts, length);
  }
  if (length > String::kMaxLength)
    return throwInvalidStringLength(rt);

  bool isShortAppend = right->length <= kMaxAppendedLength;
  StringBuffer *buffer = isShortAppend && left->isFlat() ? bufferEndingWith(left) : nullptr;
  size_t addedBytes = size_t{right->length} << isTwoByte;
  if (buffer && left->isTwoByte() == isTwoByte &&
      buffer->usedBytes + addedBytes <= buffer->capacityBytes) {
    char *end = buffer->bytes() + buffer->usedBytes;
    if (right->isFlat() && !isTwoByte)
      copyFlat(right, reinterpret_cast<Latin1Char *>(end));
    else
      copyChars(right, end, isTwoByte);
    buffer->usedBytes += addedBytes;
    return createView(rt, buffer, left->chars, length, isTwoByte);
  }

  uint32_t appendCount = isShortAppend ? std::min(appendCountOf(left) + 1, Cell::kMaxIndex) : 0;
  uint8_t flags = String::kLinked | (isTwoByte ? String::kTwoByte : 0);
  auto *rope =
      rt.heap.allocateCell<LinkedString>(Cell::makeHeader(String::kKind, flags, appendCount));
  rope->length = length;
  rope->cachedHash = 0;
  rope->chars = nullptr;
  rope->left = left;
  rope->right = right;
  if (buffer || (appendCount >= kMinAppendCount && appendCount >= length / kCharactersPerAppend))
    flattenIntoBuffer(rt, rope, /*expectsAppends=*/true);
  return static_cast<String *>(rope);
}

} // namespace

void String::flattenRope(Runtime &rt) {
  flattenIntoBuffer(rt, asLinked(this), /*expectsAppends=*/false);
}

/// The usual steps of building a long Latin-1 text: a short append in place, and a prepend.
Result<String *> concatStrings(Runtime &rt, String *left, String *right) {
  constexpr uint32_t kBlock = 16;
  uint32_t added = right->length;
  uint32_t length = left->length + added;
  if (((left->flags() | right->flags()) & String::kTwoByte) || length < String::kMinLinkedLength)
    return concatAny(rt, left, right);
  if (added - 1 < kBlock && left->isFlat() && right->isFlat() &&
      staysInPage(right->chars, kBlock)) {
    StringBuffer *buffer = bufferEndingWith(left);
    if (!buffer || buffer->usedBytes + kBlock > buffer->capacityBytes ||
        length > String::kMaxLength)
      return concatAny(rt, left, right);
    auto *view = tryAllocate<LinkedString>(rt, offsetof(LinkedString, right));
    if (!view)
      return concatAny(rt, left, right);
    std::memmove(buffer->bytes() + buffer->usedBytes, right->chars, kBlock);
    buffer->usedBytes += added;
    *static_cast<String *>(view) = {{String::headerWith(String::kLinked)}, length, 0, left->chars};
    view->left = buffer; // gc-safe: the view is fresh.
    return static_cast<String *>(view);
  }
  if (added > kMaxAppendedLength && length != added && length <= String::kMaxLength)
    if (auto *rope = tryAllocate<LinkedString>(rt, sizeof(LinkedString))) {
      // gc-safe: the rope is fresh.
      *rope = {{{String::headerWith(String::kLinked)}, length, 0, nullptr}, left, right};
      return static_cast<String *>(rope);
    }
  return concatAny(rt, left, right);
}

Result<String *> concatStrings(Runtime &rt, std::span<const Value> parts) {
  uint64_t length = 0;
  uint8_t flags = 0;
  for (Value part : parts) {
    length += part.asString()->length;
    flags |= part.asString()->flags();
  }
  if (length > 1 && length <= kMaxAppendedLength)
    return flags & String::kTwoByte ? joinFlat<char16_t>(rt, parts, length)
                                    : joinFlat<Latin1Char>(rt, parts, length);
  String *result = String::empty();
  for (Value part : parts)
    result = TRY(concatStrings(rt, result, part.asString()));
  return result;
}

String *substring(Runtime &rt, String *string, uint32_t start, uint32_t end) {
  assert(start <= end && end <= string->length);
  uint32_t length = end - start;
  if (length == string->length)
    return string;
  string->flatten(rt);
  if (length < String::kMinLinkedLength)
    return string->isTwoByte() ? String::fromUtf16(rt, {string->utf16Chars() + start, length})
                               : String::fromLatin1(rt, {string->latin1().data() + start, length});
  Cell *owner = string->flags() & String::kLinked ? asLinked(string)->left : string;
  const char *chars = static_cast<const char *>(string->chars) + (start << string->isTwoByte());
  return createView(rt, owner, chars, length, string->isTwoByte());
}

} // namespace kiln

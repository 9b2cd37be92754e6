//===- TypedArraySort.cpp - Sorting typed arrays with no comparator -------===//
//
// Every kind of element maps to an unsigned integer of the same order, so there is one
// sort for each width. Long arrays are sorted by radix, a byte at a time.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/binary/Binary.h"

#include <utility>

namespace kiln {
namespace {

template <typename T> void sortUnsigned(std::span<T> keys) {
  if (keys.size() < 32 * sizeof(T))
    return std::sort(keys.begin(), keys.end());
  size_t counts[sizeof(T)][256] = {};
  for (T key : keys)
    for (size_t byte = 0; byte < sizeof(T); ++byte)
      ++counts[byte][key >> byte * 8 & 0xFF];

  auto spare = std::make_unique_for_overwrite<T[]>(keys.size());
  T *from = keys.data();
  T *to = spare.get();
  for (size_t byte = 0; byte < sizeof(T); ++byte) {
    size_t *next = counts[byte];
    if (next[from[0] >> byte * 8 & 0xFF] == keys.size())
      continue;
    for (size_t digit = 0, start = 0; digit < 256; ++digit)
      start += std::exchange(next[digit], start);
    for (T key : std::span(from, keys.size()))
      to[next[key >> byte * 8 & 0xFF]++] = key;
    std::swap(from, to);
  }
  if (from != keys.data())
    std::copy_n(from, keys.size(), keys.data());
}

template <typename T> void sortElements(std::span<T> elements, CellKind kind) {
  constexpr T kSign = T{1} << (sizeof(T) * 8 - 1);
  if (isKindBetween(kind, CellKind::Float32Array, CellKind::Float16Array)) {
    constexpr int kFractionBits = sizeof(T) == 8 ? 52 : sizeof(T) == 4 ? 23 : 10;
    constexpr auto kInfinity =
        static_cast<T>(uint64_t{kSign - 1U} >> kFractionBits << kFractionBits);
    for (T &bits : elements) {
      bool isNaN = (bits & ~kSign) > kInfinity;
      bits = (bits & kSign) && !isNaN ? ~bits : bits | kSign;
    }
    sortUnsigned(elements);
    for (T &key : elements)
      key = key & kSign ? key ^ kSign : ~key;
    return;
  }
  bool isSigned = kind == CellKind::Int8Array || kind == CellKind::Int16Array ||
                  kind == CellKind::Int32Array || kind == CellKind::BigInt64Array;
  sortUnsigned(elements);
  // Negative numbers have come last, in the right order among themselves.
  if (isSigned)
    std::ranges::rotate(elements, std::ranges::lower_bound(elements, kSign));
}

} // namespace

void sortTypedArray(TypedArray *array) {
  withUnsignedOfSize(array->elementSize(), [&]<typename T>(T) {
    sortElements(std::span(reinterpret_cast<T *>(array->data), array->length), array->kind());
  });
}

} // namespace kiln

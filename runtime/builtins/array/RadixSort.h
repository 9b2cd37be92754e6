//===- RadixSort.h - A stable sort by integer keys ------------------------===//
//
// Items are spread over buckets by the top bits of the range that their keys take, and
// a bucket that gets many is spread again. One pass of insertion finishes the work.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

namespace kiln {
namespace radix_sort {

inline constexpr size_t kMaxInserted = 24;

template <typename Item, typename KeyOf> void insertEach(std::span<Item> items, KeyOf keyOf) {
  for (size_t i = 1; i < items.size(); ++i) {
    Item item = items[i];
    size_t place = i;
    for (; place > 0 && keyOf(item) < keyOf(items[place - 1]); --place)
      items[place] = items[place - 1];
    items[place] = item;
  }
}

/// Leaves only runs of up to kMaxInserted items out of order. Each level takes at least five bits.
template <typename Item, typename KeyOf>
void distribute(std::span<Item> items, Item *spare, KeyOf keyOf) {
  constexpr int kMaxBits = 12;
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
  for (const Item &item : items) {
    least = std::min<uint64_t>(least, keyOf(item));
    greatest = std::max<uint64_t>(greatest, keyOf(item));
  }
  if (least == greatest)
    return;
  int bits = std::min<int>(std::bit_width(items.size()) + 1, kMaxBits);
  int shift = std::max(static_cast<int>(std::bit_width(greatest - least)) - bits, 0);
  auto bucketOf = [=](const Item &item) { return (keyOf(item) - least) >> shift; };
  size_t bucketCount = ((greatest - least) >> shift) + 1;
  auto ends = std::make_unique<size_t[]>(bucketCount);
  for (const Item &item : items)
    ++ends[bucketOf(item)];
  for (size_t bucket = 0, start = 0; bucket < bucketCount; ++bucket)
    start += std::exchange(ends[bucket], start);
  for (const Item &item : items)
    spare[ends[bucketOf(item)]++] = item;
  std::copy_n(spare, items.size(), items.data());
  for (size_t bucket = 0, start = 0; shift != 0 && bucket < bucketCount; start = ends[bucket++])
    if (ends[bucket] - start > kMaxInserted)
      distribute(items.subspan(start, ends[bucket] - start), spare, keyOf);
}

} // namespace radix_sort

/// `keyOf` gives an unsigned integer.
template <typename Item, typename KeyOf> void sortByKey(std::span<Item> items, KeyOf keyOf) {
  if (std::ranges::is_sorted(items, {}, keyOf))
    return;
  if (items.size() > radix_sort::kMaxInserted)
    radix_sort::distribute(items, std::make_unique_for_overwrite<Item[]>(items.size()).get(),
                           keyOf);
  radix_sort::insertEach(items, keyOf);
}

} // namespace kiln

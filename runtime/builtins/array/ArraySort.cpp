//===- ArraySort.cpp - Sorting arrays without calling a comparator --------===//
//
// Each element gets an integer rank from its key, and those are sorted by radix.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/array/ArrayAccess.h"
#include "runtime/builtins/array/Comparators.h"
#include "runtime/builtins/array/RadixSort.h"
#include "runtime/core/string/StringBuilder.h"
#include "runtime/core/vm/FastAccess.h"

#include <cmath>

namespace kiln {
namespace {

struct SortItem {
  uint64_t rank;
  uint32_t position;
};

/// On the stack if there are few.
template <typename T> class Scratch {
public:
  explicit Scratch(size_t size)
      : many(size > few.size() ? std::make_unique_for_overwrite<T[]>(size) : nullptr),
        items(many ? many.get() : few.data(), size) {}

private:
  std::array<T, 64> few;
  std::unique_ptr<T[]> many;

public:
  std::span<T> items;
};

uint64_t rankOfNumber(double number) {
  auto bits = std::bit_cast<int64_t>(number + 0.0);
  return bits ^ ((bits >> 63) | INT64_MIN);
}

/// The characters that a rank holds.
template <typename Char> constexpr uint32_t kRankedLength = 7 / sizeof(Char);

/// Those from `offset` on, and in the low byte how many there are: one more if the text goes on.
template <typename Char> uint64_t rankOfText(const String *text, uint32_t offset) {
  uint32_t rest = text->length - offset;
  uint32_t count = std::min(rest, kRankedLength<Char>);
  uint64_t rank = 0;
  if (sizeof(Char) == 1 && rest != 0 && staysInPage(text->latin1Chars() + offset, sizeof rank))
    rank = __builtin_bswap64(loadUnaligned<uint64_t>(text->latin1Chars() + offset)) &
           ~(UINT64_MAX >> 8 * count);
  else
    for (uint32_t i = 0; i < count; ++i)
      rank |= uint64_t{text->at(offset + i)} << (64 - 8 * sizeof(Char) * (i + 1));
  return rank | std::min(rest, kRankedLength<Char> + 1);
}

void sortItems(std::span<SortItem> items) {
  sortByKey(items, [](const SortItem &item) { return item.rank; });
}

/// Sorts by the first few characters, and then each run that shares those by the next.
template <typename Char>
void sortByTexts(std::span<SortItem> run, std::span<const Value> texts, uint64_t flip) {
  std::vector<std::pair<std::span<SortItem>, uint32_t>> pending;
  for (uint32_t offset = 0;; pending.pop_back()) {
    for (SortItem &item : run)
      item.rank = rankOfText<Char>(texts[item.position].asString(), offset) ^ flip;
    sortItems(run);
    for (size_t start = 0, end = 1; start < run.size(); start = end++) {
      while (end < run.size() && run[end].rank == run[start].rank)
        ++end;
      if (end - start > 1 && ((run[start].rank ^ flip) & 0xFF) > kRankedLength<Char>)
        pending.emplace_back(run.subspan(start, end - start), offset + kRankedLength<Char>);
    }
    if (pending.empty())
      return;
    std::tie(run, offset) = pending.back();
  }
}

/// `keys` has one for each element. False unless they are all strings, or all ordered numbers.
bool sortByKeys(Runtime &rt, Array *list, std::span<const Value> keys, const KeyOrder &order) {
  Scratch<SortItem> scratch(keys.size());
  std::span<SortItem> items = scratch.items;
  uint64_t flip = order.isDescending ? UINT64_MAX : 0;
  bool areNumbers = order.needsNumbers || keys[0].isNumber();
  uint8_t flags = 0;
  for (uint32_t i = 0; Value key : keys) {
    if (areNumbers ? !key.isNumber() || std::isnan(key.asNumber()) : !key.isString())
      return false;
    if (!areNumbers)
      flags |= key.asString()->flatten(rt)->flags();
    items[i] = {areNumbers ? rankOfNumber(key.asNumber()) ^ flip : 0, i};
    ++i;
  }
  if (areNumbers)
    sortItems(items);
  else if (flags & String::kTwoByte)
    sortByTexts<char16_t>(items, keys, flip);
  else
    sortByTexts<Latin1Char>(items, keys, flip);
  // The ranks have served, and make room for the elements.
  for (SortItem &item : items)
    item.rank = list->elements[item.position].bits();
  std::ranges::transform(items, list->elements,
                         [](const SortItem &item) { return Value::fromBits(item.rank); });
  noteBulkStore(rt, list);
  return true;
}

bool sortInOrder(Runtime &rt, Array *list, const KeyOrder &order) {
  if (order.pathLength == 0 && packedKindOf(list->kind()) == CellKind::ArrayInt32) {
    uint32_t flip = order.isDescending ? INT32_MAX : INT32_MIN;
    // gc-safe: these are numbers.
    sortByKey(list->values(), [flip](Value number) -> uint32_t { return number.asInt32() ^ flip; });
    return true;
  }
  if (order.pathLength == 0)
    return sortByKeys(rt, list, list->values(), order);
  ValueArray *keys = ValueArray::create(rt, list->values());
  for (PropertyKey name : std::span(order.path).first(order.pathLength)) {
    for (Value &key : keys->values()) {
      Value found = key.isNullish() ? Value::empty() : getPropertyPure(rt, key, name);
      if (found.isEmpty())
        return false;
      rt.heap.store(keys, key, found);
    }
  }
  return sortByKeys(rt, list, keys->values(), order);
}

} // namespace

Result<void> sortAsStrings(Runtime &rt, Array *list) {
  if (list->length < 2)
    return {};
  ValueArray *texts = ValueArray::create(rt, list->values());
  for (Value &text : texts->values())
    if (!text.isString())
      rt.heap.store(texts, text, TRY(toString(rt, text)));
  sortByKeys(rt, list, texts->values(), {});
  return {};
}

bool trySortDirectly(Runtime &rt, Value value, Value comparator) {
  Array *list = value.tryAs<Array>();
  if (!list || !ArrayLike{list, list->length}.denseWithoutHoles(rt))
    return false;
  if (list->length < 2)
    return true;
  if (!comparator.isUndefined()) {
    // What the last comparator was found to do. Its Code can be freed only after a full collection.
    static struct {
      const Code *code;
      uint64_t fullCollections;
      std::optional<KeyOrder> order; // gc-safe: the unit of the comparator keeps the keys.
    } last;
    const Code *code =
        comparator.hasKind(CellKind::Function) ? comparator.as<Function>()->code : nullptr;
    if (code != last.code || last.fullCollections != rt.heap.stats.fullCollections || !last.order)
      last = {code, rt.heap.stats.fullCollections, keyOrderOf(comparator)};
    return last.order && sortInOrder(rt, list, *last.order);
  }
  if (packedKindOf(list->kind()) == CellKind::ArrayAny)
    return list->elements[0].isString() && sortInOrder(rt, list, {});
  must(sortAsStrings(rt, list));
  return true;
}

} // namespace kiln

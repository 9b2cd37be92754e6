//===- Elements.cpp - Indexed properties, dense and sparse ----------------===//

#include "runtime/core/object/Elements.h"

#include "runtime/system/Output.h"

#include <unistd.h>

namespace kiln {
namespace {

/// A store further than this past the end makes the elements sparse.
constexpr uint32_t kMaxArrayGap = 1024;
constexpr uint32_t kMaxObjectGap = 256;
/// Long elements turn sparse when fewer than one in 16 are present, and dense again at one in 8.
constexpr uint32_t kMinCheckedLength = 1 << 14;
constexpr uint64_t kSparseRatio = 16;
constexpr uint64_t kDenseRatio = 8;
/// An array that gets its last elements one by one, downwards, is expected to get them all.
constexpr uint32_t kMinRunFromEnd = 8;
constexpr uint32_t kMaxFilledFromEnd = 1 << 20;
/// More would take minutes, and over 4 GB, to move to a hash table.
constexpr uint32_t kMaxConvertedElements = 1 << 26;

[[noreturn]] void exitTooManyElements() {
  writeOutput(Stream::Error, "kiln: out of memory: an array has too many elements\n");
  flushOutput();
  _exit(134);
}

void addDenseElement(Runtime &rt, Object *object, uint32_t index, Value value) {
  Array *elements = denseElementsOf(object);
  if (!elements) {
    elements = Array::create(rt, index + 4);
    object->reserveOutOfLine(rt, 0);
    rt.heap.store(object->storage, object->storage->elements, elements);
  }
  if (index < elements->length) {
    elements->setElement(rt, index, value);
    return;
  }
  if (index >= elements->capacity)
    elements->grow(rt, index + 1);
  elements->resize(rt, index);
  elements->push(rt, value);
}

/// Makes sparse elements dense again if enough of them, up to `newIndex`, are present.
bool tryConvertToDense(Runtime &rt, Object *object, uint32_t newIndex) {
  Storage *sparse = object->storage;
  constexpr uint16_t kObstacles = Storage::kSpecialElements | Storage::kNotExtensible |
                                  Storage::kReadOnlyLength | Storage::kHasWatches;
  if ((sparse->flags & kObstacles) || object->isPrototype())
    return false;
  bool isArray = object->is<Array>();
  uint32_t length = std::max(isArray ? object->as<Array>()->length : 0, newIndex + 1);
  uint32_t count = 0;
  uint32_t lowest = newIndex;
  for (const DictionaryEntry &entry : sparse->entries()) {
    if (entry.key().isIndex()) {
      length = std::max(length, entry.key().asIndex() + 1);
      lowest = std::min(lowest, entry.key().asIndex());
      ++count;
    }
  }
  bool isFilledFromEnd = isArray && count >= kMinRunFromEnd && lowest == newIndex &&
                         length - lowest == count + 1 && length <= kMaxFilledFromEnd;
  if ((count * kDenseRatio < length && !isFilledFromEnd) || length > Array::kMaxDenseLength)
    return false;

  uint32_t namedCount = sparse->index().live - count;
  Storage *named = Storage::createDictionary(rt, 2 * namedCount, sparse);
  Array *elements = isArray ? object->as<Array>() : Array::create(rt, 0);
  elements->setKind(CellKind::ArrayInt32);
  elements->length = 0;
  elements->resize(rt, length);
  for (const DictionaryEntry &entry : sparse->entries()) {
    if (entry.key().isIndex())
      elements->setElement(rt, entry.key().asIndex(), entry.value);
    else if (!entry.isDeleted())
      named->append(rt, entry.key(), entry.value, entry.attributes());
  }
  named->flags &= ~Storage::kSparse;
  if (!isArray)
    rt.heap.store(named, named->elements, elements);
  replaceDictionary(rt, object, named);
  if (isArray && namedCount == 0) {
    object->storage = nullptr;
    object->setLayout(rt, emptyLayoutOf(object->kind()));
  }
  return true;
}

} // namespace

bool staysDense(Object *object, Array *elements, uint32_t index) {
  uint32_t length = elements ? elements->length : 0;
  if (elements && index < elements->capacity)
    return true;
  uint32_t gap = index - length;
  if (index >= Array::kMaxDenseLength || gap > (object->is<Array>() ? kMaxArrayGap : kMaxObjectGap))
    return false;
  // An object's elements may also have thinned out by deletion.
  if ((object->is<Array>() && gap < kSparseRatio) || index < kMinCheckedLength)
    return true;
  // The elements are about to be copied anyway, which pays for counting them.
  return (length - std::ranges::count(elements->values(), Value::empty())) * kSparseRatio >= index;
}

void convertToSparse(Runtime &rt, Object *object) {
  object->convertToDictionary(rt);
  if (object->kind() == CellKind::ArraySlow || object->hasFlag(Storage::kSparse))
    return;
  if (Array *elements = denseElementsOf(object)) {
    if (elements->length > kMaxConvertedElements &&
        elements->length - std::ranges::count(elements->values(), Value::empty()) >
            kMaxConvertedElements)
      exitTooManyElements();
    for (uint32_t i = 0; i < elements->length; ++i)
      if (!elements->elements[i].isEmpty())
        object->addSlot(rt, PropertyKey::fromIndex(i), elements->elements[i], attribute::kPlain);
    elements->setKind(CellKind::ArraySlow);
    elements->elements = reinterpret_cast<Value *>(elements + 1);
    elements->capacity = 0;
  }
  object->storage->elements = nullptr;
  object->storage->flags |= Storage::kSparse;
}

void addElement(Runtime &rt, Object *object, uint32_t index, Value value, Attributes attributes) {
  bool isPlain = attributes == attribute::kPlain;
  if (isPlain && (object->hasFlag(Storage::kSparse)
                      ? object->storage->isFull() && tryConvertToDense(rt, object, index)
                      : staysDense(object, denseElementsOf(object), index))) {
    addDenseElement(rt, object, index, value);
    return;
  }
  convertToSparse(rt, object);
  object->addSlot(rt, PropertyKey::fromIndex(index), value, attributes);
  if (!isPlain)
    object->storage->flags |= Storage::kSpecialElements;
  if (object->is<Array>() && index >= object->as<Array>()->length)
    object->as<Array>()->length = index + 1;
}

} // namespace kiln

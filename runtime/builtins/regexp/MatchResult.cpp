//===- MatchResult.cpp - The array that exec gives, and its parts ---------===//

#include "runtime/builtins/regexp/RegExp.h"

namespace kiln {
namespace {

Array *createIndices(Runtime &rt, RegExpData *data, Groups groups) {
  uint32_t count = data->groupCount;
  Array *indices = Array::create(rt, count, CellKind::ArrayAny);
  for (uint32_t i = 0; i < count; ++i)
    indices->push(rt, groups.hasMatched(i) ? createArrayOf(rt, {Value::integer(groups.start(i)),
                                                                Value::integer(groups.end(i))})
                                           : Value::undefined());
  indices->defineDirect(rt, names::groups, createGroupsObject(rt, data, indices->values()));
  return indices;
}

uint32_t countNames(RegExpData *data) {
  return std::ranges::count_if(data->groupNames->values(), &Value::isString);
}

/// Also finds RegExpData::groupsModel, if each name has an inline slot of its own.
[[gnu::noinline]] Object *defineGroups(Runtime &rt, RegExpData *data,
                                       std::span<const Value> values) {
  uint32_t nameCount = countNames(data);
  Object *object = Object::create(rt, nullptr, nameCount);
  bool sharesNames = false;
  for (size_t i = 0; i < values.size(); ++i) {
    Value name = data->groupNames->data()[i];
    if (name.isUndefined())
      continue;
    // Of the groups that share a name, the one that has matched gives the value.
    PropertyKey key = keyFromString(rt, name.asString());
    bool isNew = !object->findSlot(rt, key);
    sharesNames |= !isNew;
    if (isNew || !values[i].isUndefined())
      object->defineDirect(rt, key, values[i]);
  }
  if (!sharesNames && !object->isDictionary() && object->layout(rt).inlineCapacity == nameCount) {
    uint64_t header =
        Cell::makeHeader(CellKind::Object, object->layoutIndex(), object->shapeIndex());
    rt.heap.store(data, data->groupsModel, Object::createWithHeader(rt, header, nameCount));
  }
  return object;
}

/// For any realm, and any number of groups.
[[gnu::noinline]] Array *createAnyResult(Runtime &rt, RegExpData *data, String *subject,
                                         Groups groups) {
  Array *result = Array::create(rt, data->groupCount, CellKind::ArrayAny);
  for (uint32_t i = 0; i < data->groupCount; ++i)
    result->push(rt, groups.text(rt, subject, i));
  result->defineDirect(rt, names::index, Value::integer(groups.start()));
  result->defineDirect(rt, names::input, subject);
  result->defineDirect(rt, names::groups, createGroupsObject(rt, data, result->values()));
  if (data->has(regexp::kHasIndices))
    result->defineDirect(rt, keyOf(rt, "indices"), createIndices(rt, data, groups));
  return result;
}

} // namespace

Value createGroupsObject(Runtime &rt, RegExpData *data, std::span<const Value> values) {
  if (!data->groupNames)
    return Value::undefined();
  const Object *model = data->groupsModel;
  if (!model)
    return defineGroups(rt, data, values);
  Object *object = Object::createWithHeader(
      rt, Cell::makeHeader(CellKind::Object, model->layoutIndex(), model->shapeIndex()),
      model->layout(rt).inlineCapacity);
  Value *slot = object->inlineSlots();
  for (size_t i = 0; i < values.size(); ++i)
    if (!data->groupNames->data()[i].isUndefined())
      *slot++ = values[i];
  return object;
}

Array *createMatchResult(Runtime &rt, RegExpData *data, String *subject, Groups groups) {
  uint32_t count = data->groupCount;
  if (count > kMaxUsualGroupCount || rt.realm != &rt.mainRealm || data->has(regexp::kHasIndices))
      [[unlikely]]
    return createAnyResult(rt, data, subject, groups);
  // Each cell is made after those that it refers to, and so needs no barrier.
  Value texts[kMaxUsualGroupCount];
  groups.copyTexts(rt, subject, {texts, count});
  Value named =
      data->groupNames ? createGroupsObject(rt, data, {texts, count}) : Value::undefined();
  Storage *storage =
      createStorageOf(rt, {Value::int32(static_cast<int32_t>(groups.start())), subject, named});
  auto *result = rt.heap.allocateCell<Array>(regExpState->resultHeader, count * sizeof(Value));
  result->storage = storage;
  result->elements = reinterpret_cast<Value *>(result + 1);
  result->length = result->capacity = count;
  for (uint32_t i = 0; i < count; ++i) {
    result->elements[i] = texts[i];
    asm(""); // Keeps this short loop from becoming a call of memcpy.
  }
  return result;
}

} // namespace kiln

//===- InspectContents.cpp - An object's elements, entries and bytes ------===//

#include "runtime/builtins/async/Promise.h"
#include "runtime/builtins/binary/Binary.h"
#include "runtime/node/Inspector.h"

namespace kiln::inspection {

bool Inspector::lacksContents(Object *object) {
  if (object->is<Array>())
    return object->as<Array>()->length == 0;
  if (object->is<TypedArray>())
    return object->as<TypedArray>()->length == 0;
  if (object->is<Map>() || object->is<Set>())
    return static_cast<OrderedTable *>(object)->size == 0;
  CellKind kind = object->kind();
  return kind != CellKind::WeakMap && kind != CellKind::WeakSet && !object->is<TableIterator>() &&
         !object->is<Promise>() && !object->is<ArrayBuffer>() && !object->is<DataView>();
}

Result<void> Inspector::addElements(Object *list, uint64_t length, int level, Composite &out) {
  // Only the keys tell where the long runs of holes in a sparse array end.
  KeyList present(rt);
  bool isSparse = list->kind() == CellKind::ArraySlow;
  if (isSparse)
    TRY(list->ownKeys(rt, present));
  auto nextPresent = [&](uint64_t index) -> uint64_t {
    for (PropertyKey key : present)
      if (key.isIndex() && key.asIndex() >= index)
        return key.asIndex();
    while (!isSparse && index < length && list->as<Array>()->elementOrEmpty(index).isEmpty())
      ++index;
    return isSparse ? length : index;
  };

  out.alignsRight = true;
  uint64_t index = 0;
  while (index < length && out.entries.size() < options.maxArrayLength) {
    PropertyDescriptor element;
    if (TRY(list->getOwnProperty(rt, keyFromInteger(rt, index), element))) {
      out.entries.push_back(TRY(formatDescribed(list, element, level)));
      ++index;
    } else {
      uint64_t end = list->is<Array>() ? std::max(nextPresent(index), index + 1) : length;
      out.entries.push_back(styled("undefined", '<' + counted(end - index, "empty item") + '>'));
      index = end;
    }
    out.alignsRight &= element.value.isNumber() || element.value.isBigInt();
  }
  out.isCutShort = index < length;
  if (out.isCutShort)
    out.entries.push_back("... " + counted(length - index, "more item"));
  return {};
}

Result<void> Inspector::addTableEntries(TableCursor cursor, std::optional<IterationKind> kind,
                                        int level, Composite &out) {
  size_t omitted = 0;
  while (const Value *entry = cursor.advance(rt)) {
    bool isMap = cursor.table->is<Map>();
    Value key = entry[0];
    Value value = entry[isMap];
    if (out.entries.size() >= options.maxArrayLength)
      ++omitted;
    else if (kind == IterationKind::Entries)
      out.entries.push_back(TRY(formatIndented(createArrayOf(rt, {key, value}), level - 1)));
    else if (kind || !isMap)
      out.entries.push_back(TRY(formatIndented(kind == IterationKind::Keys ? key : value, level)));
    else
      out.entries.push_back(
          TRY(formatIndented(key, level)).append(" => ").append(TRY(formatIndented(value, level))));
  }
  if (omitted != 0)
    out.entries.push_back("... " + counted(omitted, "more item"));
  return {};
}

std::string Inspector::formatBytes(const ArrayBuffer *buffer) const {
  if (buffer->isDetached)
    return "(detached)";
  std::string text;
  size_t shown = std::min<double>(buffer->byteLength, options.maxArrayLength);
  for (uint8_t byte : std::span(buffer->data, shown))
    text.append(text.empty() ? "" : " ")
        .append({"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 0xF]});
  if (buffer->byteLength > shown)
    text += " ... " + counted(buffer->byteLength - shown, "more byte");
  return special("[Uint8Contents]") + ": <" + text + '>';
}

Result<void> Inspector::addContents(Object *object, int level, Composite &out) {
  if (object->is<TypedArray>())
    return addElements(object, object->as<TypedArray>()->length, level, out);
  if (object->is<Array>())
    return addElements(object, object->as<Array>()->length, level, out);
  if (object->is<Map>() || object->is<Set>())
    return addTableEntries({static_cast<OrderedTable *>(object)}, std::nullopt, level, out);
  if (auto *iterator = Value(object).tryAs<TableIterator>())
    return addTableEntries(iterator->cursor, iterator->iterationKind, level, out);
  if (object->kind() == CellKind::WeakMap || object->kind() == CellKind::WeakSet) {
    out.entries = {special("<items unknown>")};
  } else if (auto *promise = Value(object).tryAs<Promise>()) {
    out.entries = {
        promise->state == Promise::State::Pending
            ? special("<pending>")
            : (promise->state == Promise::State::Rejected ? special("<rejected>") + ' ' : "") +
                  TRY(formatIndented(promise->result, level))};
  } else if (auto *buffer = Value(object).tryAs<ArrayBuffer>()) {
    out.entries = {formatBytes(buffer), "[byteLength]: " + std::to_string(buffer->byteLength)};
  } else if (auto *view = Value(object).tryAs<DataView>()) {
    out.entries = {"[byteLength]: " + std::to_string(view->byteLength().value_or(0)),
                   "[byteOffset]: " + std::to_string(view->byteOffset),
                   "[buffer]: " + TRY(formatIndented(view->buffer, level))};
  }
  return {};
}

} // namespace kiln::inspection

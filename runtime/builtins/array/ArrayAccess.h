//===- ArrayAccess.h - What the array builtins share ----------------------===//
//
// A method converts its arguments first, since that may run program code. If the array
// is then still pristine and as long as it was, the method works on the elements
// directly; otherwise it takes the standard's steps.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

/// Null unless `value` is a pristine array.
inline Array *pristineArray(Runtime &rt, Value value) {
  return value.is<Array>() && value.as<Array>()->isPristine(rt) ? value.as<Array>() : nullptr;
}

inline Value holeToUndefined(Value value) { return value.isEmpty() ? Value::undefined() : value; }

/// The receiver of an array method, and its length when the method started.
struct ArrayLike {
  /// Null unless the elements can be used directly.
  Array *dense(Runtime &rt) const {
    Array *array = pristineArray(rt, object);
    return array && array->length == length ? array : nullptr;
  }
  /// The same, for a method whose result follows Symbol.species.
  Array *denseWithUsualSpecies(Runtime &rt) const {
    return rt.protectors.arraySpecies ? dense(rt) : nullptr;
  }
  /// A holey kind says only that it once had holes.
  Array *denseWithoutHoles(Runtime &rt) const {
    Array *array = dense(rt);
    return array && !(isHoleyKind(array->kind()) &&
                      std::ranges::count(array->values(), Value::empty()) != 0)
               ? array
               : nullptr;
  }
  /// Empty if there is no such property.
  Result<Value> getIfPresent(Runtime &rt, int64_t index) const {
    if (object->is<Array>())
      if (Value element = object->as<Array>()->elementOrEmpty(index); !element.isEmpty())
        return element;
    return TRY(object->hasIndex(rt, index)) ? object->getIndex(rt, index) : Value::empty();
  }

  Object *object;
  int64_t length;
};

inline Result<ArrayLike> thisArrayLike(Runtime &rt, Value self, std::string_view method) {
  if (self.is<Array>()) [[likely]]
    return ArrayLike{self.asObject(), self.as<Array>()->length};
  Object *object = TRY(thisObject(rt, self, method));
  return ArrayLike{object, static_cast<int64_t>(TRY(lengthOfArrayLike(rt, object)))};
}

/// The barrier for values that were moved or copied into `array` in bulk.
inline void noteBulkStore(Runtime &rt, Array *array) {
  if (packedKindOf(array->kind()) == CellKind::ArrayAny)
    rt.heap.writeBarrierAll(array);
}

/// A new array with the kind of the dense `source`, and its elements in [start, end).
inline Array *copyRange(Runtime &rt, Array *source, uint32_t start, uint32_t end) {
  Array *copy = Array::create(rt, end - start, source->kind());
  std::copy(source->elements + start, source->elements + end, copy->elements);
  copy->length = end - start;
  noteBulkStore(rt, copy);
  return copy;
}

inline Result<void> setLengthOrThrow(Runtime &rt, Object *object, int64_t length) {
  return object->setOrThrow(rt, names::length, Value::integer(length));
}

inline Result<void> defineIndex(Runtime &rt, Object *object, int64_t index, Value value) {
  if (Array *array = pristineArray(rt, object);
      array && index == array->length && index < Array::kMaxDenseLength) {
    array->push(rt, value);
    return {};
  }
  return object->createDataProperty(rt, keyFromInteger(rt, index), value);
}

/// What `splice` and `toSpliced` take out.
struct SpliceRange {
  int64_t start;
  int64_t count;
};
Result<SpliceRange> toSpliceRange(Runtime &rt, CallArgs args, int64_t length);

/// Joins the first `length` elements, by their toLocaleString if there are `localeArgs`.
Result<String *> joinElements(Runtime &rt, Object *object, int64_t length, Value separator,
                              const CallArgs *localeArgs = nullptr);

/// Sorts a packed array that no program can reach by the strings of its elements.
Result<void> sortAsStrings(Runtime &rt, Array *list);
/// Sorts an array in place if that takes no program code; else leaves it as it is.
bool trySortDirectly(Runtime &rt, Value value, Value comparator);

} // namespace kiln

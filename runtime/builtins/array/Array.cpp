//===- Array.cpp - Making, copying and searching arrays -------------------===//

#include "runtime/builtins/array/ArrayAccess.h"
#include "runtime/core/object/Arguments.h"
#include "runtime/core/string/VectorWidths.h"
#include "runtime/core/vm/Iteration.h"

#include <cmath>

#define KILN_VECTOR_SOURCE "runtime/builtins/array/ElementBlocks.def"
#include "runtime/core/string/EachVectorWidth.def"

namespace kiln {
namespace {

/// Appends the elements in [start, end) to a new array, with undefined for holes.
Result<void> appendRange(Runtime &rt, Array *result, ArrayLike source, int64_t start, int64_t end) {
  if (Array *dense = source.denseWithoutHoles(rt))
    result->append(rt, dense->values().subspan(start, end - start));
  else
    for (int64_t i = start; i < end; ++i)
      result->push(rt, TRY(source.object->getIndex(rt, i)));
  return {};
}

/// An empty array that is to get `length` elements.
Result<Array *> createForCopy(Runtime &rt, int64_t length) {
  if (length > Array::kMaxDenseLength)
    return throwRangeError(rt, "Invalid array length");
  return Array::create(rt, std::min<int64_t>(length, Array::kMaxPreallocatedLength));
}

Result<bool> isSpreadable(Runtime &rt, Value value) {
  if (!value.isObject())
    return false;
  Value flag = TRY(value.asObject()->get(rt, symbols::isConcatSpreadable));
  return flag.isUndefined() ? isArray(rt, value) : toBoolean(flag);
}

/// Null unless each operand of `concat` is a pristine array or a primitive.
Array *concatDirectly(Runtime &rt, Array *first, CallArgs rest) {
  if (!first || !rt.protectors.arraySpecies ||
      lookupProperty(rt, first, symbols::isConcatSpreadable).kind != PropertyLookup::Kind::Missing)
    return nullptr;
  uint64_t length = first->length;
  for (Value item : rest) {
    if (Array *array = pristineArray(rt, item))
      length += array->length;
    else if (!item.isObject() ||
             (item.hasKind(CellKind::Object) &&
              lookupProperty(rt, item.asObject(), symbols::isConcatSpreadable).kind ==
                  PropertyLookup::Kind::Missing))
      ++length;
    else
      return nullptr;
  }
  if (length > Array::kMaxDenseLength)
    return nullptr;
  Array *result = Array::create(rt, length, first->kind());
  result->appendFrom(rt, first);
  for (Value item : rest)
    item.is<Array>() ? result->appendFrom(rt, item.as<Array>()) : result->push(rt, item);
  return result;
}

/// Appends all of `element` at once, if it is an array that needs no further flattening.
bool tryAppendLeaves(Runtime &rt, Object *result, int64_t &count, Value element, bool isLastLevel) {
  Array *leaves = pristineArray(rt, element);
  Array *target = pristineArray(rt, result);
  if (!leaves || !target || target->length != count ||
      count + leaves->length > Array::kMaxDenseLength ||
      (!isLastLevel && packedKindOf(leaves->kind()) == CellKind::ArrayAny) ||
      !ArrayLike{leaves, leaves->length}.denseWithoutHoles(rt))
    return false;
  count += leaves->length;
  target->appendFrom(rt, leaves);
  return true;
}

/// ECMA-262 #sec-flattenintoarray
Result<void> flatten(Runtime &rt, Object *result, int64_t &count, ArrayLike source, int64_t depth) {
  TRY(rt.checkStack());
  for (int64_t i = 0; i < source.length; ++i) {
    Value element = TRY(source.getIfPresent(rt, i));
    if (element.isEmpty())
      continue;
    if (depth > 0 && tryAppendLeaves(rt, result, count, element, depth == 1))
      continue;
    if (depth > 0 && element.isObject() && TRY(isArray(rt, element)))
      TRY(flatten(rt, result, count, TRY(thisArrayLike(rt, element, "")), depth - 1));
    else
      TRY(defineIndex(rt, result, count++, element));
  }
  return {};
}

enum class Equality : uint8_t { Strict, SameValueZero };

int64_t findIdentical(const Array *array, int64_t from, Value wanted) {
  const Value *at = array->elements + std::min<int64_t>(from, array->length);
  const Value *end = array->elements + array->length;
  // A step takes four vectors.
  withWideThenNarrowVectors((end - at) * sizeof(Value) / 4,
                            [&](auto width) { at = skipOthers(width, at, end, wanted); });
  for (; at != end; ++at)
    if (*at == wanted)
      return at - array->elements;
  return -1;
}

/// Looks from `from` in steps of `Step`. Holes count as undefined under SameValueZero.
template <int Step>
int64_t findElement(Runtime &rt, Array *array, int64_t from, Value wanted, Equality equality) {
  auto scan = [&](auto matches) -> int64_t {
    const Value *elements = array->elements;
    for (uint64_t i = from, length = array->length; i < length; i += Step)
      if (matches(elements[i]))
        return i;
    return -1;
  };
  bool isLenient = equality == Equality::SameValueZero;
  if (wanted.isNumber()) {
    double number = wanted.asNumber();
    if (std::isnan(number))
      return scan([=](Value v) { return isLenient && v.isDouble() && std::isnan(v.asDouble()); });
    if (packedKindOf(array->kind()) != CellKind::ArrayInt32)
      return scan([=](Value v) { return v.isNumber() && v.asNumber() == number; });
    wanted = Value::number(number + 0.0);
  } else if (wanted.isString()) {
    String *text = wanted.asString()->flatten(rt);
    // A branch on the length alone would be hard to predict. The low byte of a unit comes first.
    auto sketchOf = [](const String *string) {
      return uint64_t{string->length} << 8 | *string->latin1Chars();
    };
    if (text->length == 0)
      return scan([](Value v) { return v.isString() && v.asString()->length == 0; });
    return scan([&, sketch = sketchOf(text)](Value v) {
      return v.isString() &&
             (!v.asString()->isFlat() || v.asString()->length == 0 ||
              sketchOf(v.asString()) == sketch) &&
             equalStrings(rt, v.asString(), text);
    });
  } else if (wanted.isBigInt()) {
    return scan([&](Value v) { return strictEquals(rt, v, wanted); });
  } else if (wanted.isUndefined() && isLenient) {
    return scan([](Value v) { return v.isUndefined() || v.isEmpty(); });
  }
  return Step > 0 ? findIdentical(array, from, wanted) : scan([=](Value v) { return v == wanted; });
}

template <int Step>
[[gnu::noinline]] Result<int64_t> find(Runtime &rt, ArrayLike array, int64_t from, Value wanted,
                                       Equality equality) {
  if (Array *dense = array.dense(rt))
    return findElement<Step>(rt, dense, from, wanted, equality);
  for (int64_t i = from; i >= 0 && i < array.length; i += Step) {
    if (equality == Equality::Strict
            ? strictEquals(rt, TRY(array.getIfPresent(rt, i)), wanted)
            : sameValueZero(rt, TRY(array.object->getIndex(rt, i)), wanted))
      return i;
  }
  return -1;
}

[[gnu::always_inline]] inline Result<int64_t>
findForwards(Runtime &rt, ArrayLike array, Value wanted, Value from, Equality equality) {
  if (Array *dense = array.dense(rt);
      dense && from.isUndefined() &&
      (wanted.isObject() ||
       (wanted.isInt32() && packedKindOf(dense->kind()) == CellKind::ArrayInt32)))
    return findIdentical(dense, 0, wanted);
  if (array.length == 0)
    return -1;
  return find<1>(rt, array, TRY(toRelativeIndex(rt, from, array.length)), wanted, equality);
}

} // namespace

KILN_CONSTRUCTOR("Array", 1, Instance)
Result<Array *> arrayConstructor(Runtime &rt, NewTarget newTarget, CallArgs args) {
  Object *prototype = TRY(prototypeFor(rt, newTarget, IntrinsicId::Array));
  bool isUsual = rt.realm->isIntrinsic(prototype, IntrinsicId::ArrayPrototype);
  if (args.size() == 1 && args[0].isNumber()) {
    double length = args[0].asNumber();
    if (static_cast<uint32_t>(doubleToInt32(length)) != length)
      return throwRangeError(rt, "Invalid array length");
    return Array::createWithLength(rt, static_cast<uint64_t>(length),
                                   isUsual ? nullptr : prototype);
  }
  Array *array = args.empty() ? Array::create(rt) : Array::createFrom(rt, args);
  if (!isUsual)
    array->setPrototypeDirect(rt, prototype);
  return array;
}

KILN_METHOD("Array", "isArray", 1, None)
Result<bool> arrayIsArray(Runtime &rt, Value value) { return isArray(rt, value); }

KILN_METHOD("Array", "of", 0)
Result<Object *> arrayOf(Runtime &rt, This self, CallArgs items) {
  if (!isConstructor(self) || rt.realm->isIntrinsic(self.asObject(), IntrinsicId::Array))
    return Array::createFrom(rt, items);
  Value length = Value::integer(items.size());
  Object *result = TRY(construct(rt, self, {&length, 1}));
  for (size_t i = 0; i < items.size(); ++i)
    TRY(defineIndex(rt, result, i, items[i]));
  TRY(setLengthOrThrow(rt, result, items.size()));
  return result;
}

KILN_METHOD("Array.prototype", "at", 1)
Result<Value> arrayAt(Runtime &rt, This self, Value position) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.at"));
  int64_t index = TRY(toSaturatedInteger(rt, position));
  if (index < 0)
    index += array.length;
  return index < 0 || index >= array.length ? Value::undefined()
                                            : array.object->getIndex(rt, index);
}

KILN_METHOD("Array.prototype", "concat", 1)
Result<Object *> arrayConcat(Runtime &rt, This self, CallArgs args) {
  if (Array *result = concatDirectly(rt, pristineArray(rt, self), args))
    return result;
  Object *first = TRY(thisObject(rt, self, "Array.prototype.concat"));
  Object *result = TRY(arraySpeciesCreate(rt, first, 0));
  int64_t count = 0;
  for (size_t i = 0; i <= args.size(); ++i) {
    Value item = i == 0 ? first : args[i - 1];
    if (!TRY(isSpreadable(rt, item))) {
      TRY(defineIndex(rt, result, count++, item));
      continue;
    }
    ArrayLike source = TRY(thisArrayLike(rt, item, ""));
    if (count + source.length > kMaxSafeInteger)
      return throwTypeError(rt, "Invalid array length");
    for (int64_t index = 0; index < source.length; ++index, ++count)
      if (Value element = TRY(source.getIfPresent(rt, index)); !element.isEmpty())
        TRY(defineIndex(rt, result, count, element));
  }
  TRY(setLengthOrThrow(rt, result, count));
  return result;
}

KILN_METHOD("Array.prototype", "slice", 2)
Result<Object *> arraySlice(Runtime &rt, This self, Value startValue, Value endValue) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.slice"));
  int64_t start = TRY(toRelativeIndex(rt, startValue, array.length));
  int64_t end = std::max(start, TRY(toRelativeIndex(rt, endValue, array.length, array.length)));
  if (Array *dense = array.denseWithUsualSpecies(rt))
    return copyRange(rt, dense, start, end);
  if (Array *elements = intactArgumentsElements(rt, array.object);
      elements && end <= elements->length)
    return copyRange(rt, elements, start, end);
  Object *result = TRY(arraySpeciesCreate(rt, array.object, end - start));
  for (int64_t i = start; i < end; ++i)
    if (Value element = TRY(array.getIfPresent(rt, i)); !element.isEmpty())
      TRY(defineIndex(rt, result, i - start, element));
  TRY(setLengthOrThrow(rt, result, end - start));
  return result;
}

KILN_METHOD("Array.prototype", "flat", 0)
Result<Object *> arrayFlat(Runtime &rt, This self, Value depthValue) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.flat"));
  int64_t depth = depthValue.isUndefined() ? 1 : TRY(toSaturatedInteger(rt, depthValue));
  Object *result = TRY(arraySpeciesCreate(rt, array.object, 0));
  int64_t count = 0;
  TRY(flatten(rt, result, count, array, depth));
  return result;
}

KILN_METHOD("Array.prototype", "includes", 1)
Result<bool> arrayIncludes(Runtime &rt, This self, Value wanted, Value from) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.includes"));
  return TRY(findForwards(rt, array, wanted, from, Equality::SameValueZero)) >= 0;
}

KILN_METHOD("Array.prototype", "indexOf", 1, Integer)
Result<Value> arrayIndexOf(Runtime &rt, This self, Value wanted, Value from) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.indexOf"));
  return Value::integer(TRY(findForwards(rt, array, wanted, from, Equality::Strict)));
}

KILN_METHOD("Array.prototype", "lastIndexOf", 1, Integer)
Result<Value> arrayLastIndexOf(Runtime &rt, This self, CallArgs args) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.lastIndexOf"));
  int64_t from = args.size() > 1 && array.length > 0 ? TRY(toSaturatedInteger(rt, args[1])) : -1;
  from = from < 0 ? array.length + from : std::min(from, array.length - 1);
  return Value::integer(TRY(find<-1>(rt, array, from, args[0], Equality::Strict)));
}

KILN_METHOD("Array.prototype", "toReversed", 0)
Result<Array *> arrayToReversed(Runtime &rt, This self) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.toReversed"));
  if (Array *dense = array.denseWithoutHoles(rt)) {
    Array *copy = copyRange(rt, dense, 0, dense->length);
    std::ranges::reverse(copy->values());
    noteBulkStore(rt, copy);
    return copy;
  }
  Array *result = TRY(createForCopy(rt, array.length));
  for (int64_t i = array.length - 1; i >= 0; --i)
    result->push(rt, TRY(array.object->getIndex(rt, i)));
  return result;
}

KILN_METHOD("Array.prototype", "toSpliced", 2)
Result<Array *> arrayToSpliced(Runtime &rt, This self, CallArgs args) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.toSpliced"));
  SpliceRange range = TRY(toSpliceRange(rt, args, array.length));
  Array *result = TRY(createForCopy(rt, array.length - range.count + args.from(2).size()));
  TRY(appendRange(rt, result, array, 0, range.start));
  result->append(rt, args.from(2));
  TRY(appendRange(rt, result, array, range.start + range.count, array.length));
  return result;
}

KILN_METHOD("Array.prototype", "with", 2)
Result<Array *> arrayWith(Runtime &rt, This self, Value position, Value value) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.with"));
  int64_t relative = TRY(toSaturatedInteger(rt, position));
  int64_t index = relative < 0 ? array.length + relative : relative;
  if (index < 0 || index >= array.length)
    return throwRangeError(rt, "Invalid index : {}", relative);
  if (Array *dense = array.denseWithoutHoles(rt)) {
    Array *copy = copyRange(rt, dense, 0, dense->length);
    copy->setElement(rt, index, value);
    return copy;
  }
  Array *result = TRY(createForCopy(rt, array.length));
  TRY(appendRange(rt, result, array, 0, index));
  result->push(rt, value);
  TRY(appendRange(rt, result, array, index + 1, array.length));
  return result;
}

KILN_METHOD("Array.prototype", "entries", 0, None)
Result<Object *> arrayEntries(Runtime &rt, This self) {
  return createArrayIterator(rt, TRY(thisObject(rt, self, "Array.prototype.entries")),
                             IterationKind::Entries);
}

KILN_METHOD("Array.prototype", "keys", 0, None)
Result<Object *> arrayKeys(Runtime &rt, This self) {
  return createArrayIterator(rt, TRY(thisObject(rt, self, "Array.prototype.keys")),
                             IterationKind::Keys);
}

KILN_METHOD("Array.prototype", "values", 0, None)
KILN_ALIAS("Array.prototype", "@@iterator")
Result<Object *> arrayValues(Runtime &rt, This self) {
  return createArrayIterator(rt, TRY(thisObject(rt, self, "Array.prototype.values")),
                             IterationKind::Values);
}

KILN_SET_UP("Array.prototype")
void setUpArrayPrototype(Runtime &rt, Object *prototype) {
  Object *unscopables = Object::create(rt, nullptr);
  unscopables->convertToDictionary(rt);
  for (const char *name :
       {"at", "copyWithin", "entries", "fill", "find", "findIndex", "findLast", "findLastIndex",
        "flat", "flatMap", "includes", "keys", "toReversed", "toSorted", "toSpliced", "values"})
    unscopables->defineDirect(rt, keyOf(rt, name), Value::boolean(true));
  prototype->defineDirect(rt, symbols::unscopables, unscopables, attribute::kConfigurable);
}

KILN_ITERATOR_NEXT(ArrayIteratorPrototype, stepArrayIterator)
KILN_TO_STRING_TAG(ArrayIteratorPrototype, "Array Iterator")

} // namespace kiln

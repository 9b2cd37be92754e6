//===- ArrayStrings.cpp - Joining elements as strings ---------------------===//

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/array/ArrayAccess.h"
#include "runtime/builtins/core/Core.h"
#include "runtime/builtins/text/Text.h"
#include "runtime/builtins/text/TextWriter.h"

namespace kiln {

namespace {

/// Joins with one allocation. Gives Empty unless every element is a string.
Result<Value> joinStrings(Runtime &rt, Array *array, String *separator) {
  uint64_t length = uint64_t{separator->length} * (array->length - 1);
  uint8_t flags = separator->flags();
  for (Value element : array->values()) {
    if (!element.isString())
      return Value::empty();
    length += element.asString()->length;
    flags |= element.asString()->flatten(rt)->flags();
  }
  if (array->length == 1)
    return array->elements[0];
  return createString(rt, length, flags & String::kTwoByte, [&](auto *chars) {
    auto *end = chars + length;
    auto append = [&](const String *part) {
      if constexpr (sizeof *end == 1)
        chars = copyPiece(chars, end, part->latin1Chars(), part->length);
      else if (part->length == 1)
        *chars++ = part->at(0);
      else if (part->length != 0)
        chars = copyChars(chars, part);
    };
    append(array->elements[0].asString());
    for (Value element : array->values().subspan(1)) {
      append(separator);
      append(element.asString());
    }
  });
}

Result<String *> joinOneByOne(Runtime &rt, Object *object, int64_t length, String *separator,
                              const CallArgs *localeArgs) {
  TRY(rt.checkStack());
  if (static_cast<double>(separator->length) * (length - 1) > String::kMaxLength)
    return throwInvalidStringLength(rt);
  TextWriter out(rt);
  Array *array = Value(object).tryAs<Array>();
  for (int64_t i = 0; i < length && !out.hasOverflowed(); ++i) {
    if (i > 0 && separator->length != 0)
      out.put(separator);
    Value element = array ? array->elementOrEmpty(i) : Value::empty();
    if (element.isEmpty())
      element = TRY(object->getIndex(rt, i));
    if (element.isNullish())
      continue;
    if (localeArgs)
      element = TRY(invoke(rt, element, names::toLocaleString,
                           std::array{(*localeArgs)[0], (*localeArgs)[1]}));
    if (element.isInt32())
      out.putInteger(element.asInt32());
    else if (element.isDouble())
      out.putNumber(element.asDouble());
    else
      out.put(TRY(toString(rt, element)));
  }
  return out.finish();
}

} // namespace

Result<String *> joinElements(Runtime &rt, Object *object, int64_t length, Value separatorValue,
                              const CallArgs *localeArgs) {
  String *separator =
      separatorValue.isUndefined() ? characterString(',') : TRY(toFlatString(rt, separatorValue));
  if (length == 0)
    return String::empty();
  if (Array *dense = ArrayLike{object, length}.dense(rt); dense && !localeArgs)
    if (Value joined = TRY(joinStrings(rt, dense, separator)); !joined.isEmpty())
      return joined.asString();

  // An array that contains itself joins as nothing there, as in every browser.
  std::vector<Object *> &joining = agentOf(rt).joining;
  if (std::ranges::find(joining, object) != joining.end())
    return String::empty();
  joining.push_back(object);
  Result<String *> result = joinOneByOne(rt, object, length, separator, localeArgs);
  joining.pop_back();
  keepAlive(object);
  return result;
}

KILN_METHOD("Array.prototype", "join", 1)
Result<String *> arrayJoin(Runtime &rt, This self, Value separator) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.join"));
  return joinElements(rt, array.object, array.length, separator);
}

KILN_METHOD("Array.prototype", "toLocaleString", 0)
Result<String *> arrayToLocaleString(Runtime &rt, This self, CallArgs args) {
  ArrayLike array = TRY(thisArrayLike(rt, self, "Array.prototype.toLocaleString"));
  return joinElements(rt, array.object, array.length, Value::undefined(), &args);
}

KILN_METHOD("Array.prototype", "toString", 0, String)
KILN_ALIAS("%TypedArray%.prototype", "toString")
Result<Value> arrayToString(Runtime &rt, This self) {
  Object *array = TRY(thisObject(rt, self, "Array.prototype.toString"));
  Value join = TRY(array->get(rt, names::join));
  if (!join.isCallable())
    return objectToString(rt, This{array});
  return call(rt, join, array);
}

} // namespace kiln

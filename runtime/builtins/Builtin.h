//===- Builtin.h - What every file of native builtins includes ------------===//
#pragma once

#include "runtime/builtins/Annotations.h"
#include "runtime/builtins/Signature.h"
#include "runtime/core/gc/HeapArrays.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {

/// The receiver as a T, or the TypeError that names `method`.
template <typename T> Result<T *> thisAs(Runtime &rt, Value self, std::string_view method) {
  if (!self.is<T>()) [[unlikely]]
    return throwIncompatibleReceiver(rt, method, self);
  return self.as<T>();
}

inline Result<void> requireCallable(Runtime &rt, Value value) {
  if (!value.isCallable()) [[unlikely]]
    return throwNotCallable(rt, value);
  return {};
}

/// "{method} called on non-object".
Result<Object *> requireObject(Runtime &rt, Value value, std::string_view method);

/// Throws "Constructor ... requires 'new'" for a plain call of the intrinsic `constructor`.
Result<void> requireNew(Runtime &rt, NewTarget newTarget, IntrinsicId constructor);
/// The prototype of what the intrinsic `constructor` makes, with or without `new`.
Result<Object *> prototypeFor(Runtime &rt, NewTarget newTarget, IntrinsicId constructor);
/// Both of the above.
Result<Object *> prototypeForNew(Runtime &rt, NewTarget newTarget, IntrinsicId constructor);

/// ToIntegerOrInfinity, kept within 2^60 either way so that it can be added to a length.
Result<int64_t> toSaturatedIntegerSlow(Runtime &rt, Value value);
inline Result<int64_t> toSaturatedInteger(Runtime &rt, Value value) {
  return value.isInt32() ? value.asInt32() : toSaturatedIntegerSlow(rt, value);
}

/// A position from 0 to `length`, counted from the end if it is negative.
inline Result<int64_t> toRelativeIndex(Runtime &rt, Value value, int64_t length,
                                       int64_t ifUndefined = 0) {
  if (value.isUndefined())
    return ifUndefined;
  int64_t index = TRY(toSaturatedInteger(rt, value));
  return index < 0 ? std::max<int64_t>(index + length, 0) : std::min(index, length);
}

/// A position from 0 to `length`; a negative one is 0.
inline Result<int64_t> toClampedIndex(Runtime &rt, Value value, int64_t length,
                                      int64_t ifUndefined = 0) {
  if (value.isUndefined())
    return ifUndefined;
  return std::clamp<int64_t>(TRY(toSaturatedInteger(rt, value)), 0, length);
}

/// The key of a name that is too rare for WellKnown.def.
inline PropertyKey keyOf(Runtime &rt, std::string_view name) { return keyFromLatin1(rt, name); }

void defineToStringTag(Runtime &rt, Object *object, std::string_view tag);

/// The setter of an inherited accessor that acts as if it were a data property of `home`.
Result<void> setIgnoringPrototype(Runtime &rt, Value self, IntrinsicId home, PropertyKey key,
                                  Value value);

inline Array *createArrayOf(Runtime &rt, std::initializer_list<Value> values) {
  return Array::createFrom(rt, std::span(values.begin(), values.size()));
}

/// Appends to an array that no program can reach, making it first if `list` is null. The caller
/// sees to any barrier for `list` itself.
void appendTo(Runtime &rt, Array *&list, std::initializer_list<Value> values);

/// IteratorToList, as a packed array.
Result<Array *> iterableToArray(Runtime &rt, Value iterable);

/// Whether `function` is the native with this entry, which the generator names kilnEntry_NAME.
inline bool hasEntry(Value function, Entry entry) {
  return function.isCallable() && function.as<Function>()->code->entry == entry;
}
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"
#define KILN_DECLARE_ENTRY(function)                                                               \
  extern "C" Result<Value> kilnEntry_##function(Runtime &, Function *, Value, const Value *,       \
                                                uint32_t, Value)

/// The body of an anonymous native function, whose state is in `callee->captures()`.
using ClosureBody = Result<Value> (*)(Runtime &rt, Function *callee, CallArgs args);

/// `slot` is 0 at first, and then says where realms keep the Code of `spec`.
Code &sharedNativeCode(Runtime &rt, uint32_t &slot, const NativeSpec &spec);

template <ClosureBody Body>
Function *createClosure(Runtime &rt, uint16_t length, std::initializer_list<Value> captures) {
  static uint32_t slot;
  Entry entry = [](Runtime &rt, Function *callee, Value, const Value *args, uint32_t count, Value) {
    return Body(rt, callee, CallArgs(args, count));
  };
  NativeSpec spec{
      .entry = entry, .length = length, .captureCount = static_cast<uint16_t>(captures.size())};
  return Function::create(rt, sharedNativeCode(rt, slot, spec), captures.begin());
}

/// An object with internal slots. A struct that derives from it holds Values, cell pointers and
/// small integers: the collector reads every word, and ignores those that are not addresses.
struct SlottedObject : Object {
  size_t slotCount;
};

template <typename T> T *createSlotted(Runtime &rt, Object *prototype, CellKind kind = T::kKind) {
  T *object = createObject<T>(rt, prototype, kind);
  object->slotCount = (sizeof(T) - sizeof(SlottedObject)) / sizeof(Value);
  return object;
}

/// The same for data that programs never see. The slot count is in the header's layout bytes.
struct Record : Cell {
  KILN_CELL_KIND(Record)
};

/// `fields` initialize the members of T, in order.
template <typename T, typename... Fields> T *createRecord(Runtime &rt, Fields... fields) {
  constexpr uint64_t kHeader =
      Cell::makeHeader(CellKind::Record, (sizeof(T) - sizeof(Record)) / sizeof(Value));
  return new (rt.heap.allocate(sizeof(T))) T{{{kHeader}}, fields...};
}

} // namespace kiln

//===- TestIntrinsics.cpp - What tests may ask about the engine's insides -===//

#include "runtime/program/TestIntrinsics.h"

#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Tiering.h"
#include "runtime/program/HostFunction.h"

namespace kiln {
namespace {

template <typename T> Result<T *> testedValue(Runtime &rt, Value value, const char *expected) {
  if (!value.is<T>())
    return throwTypeError(rt, "{} is not {}", value, expected);
  return value.as<T>();
}

template <uint32_t (Cell::*Index)() const> Result<Value> haveSame(Runtime &rt, CallArgs args) {
  Object *first = TRY(testedValue<Object>(rt, args[0], "an object"));
  Object *second = TRY(testedValue<Object>(rt, args[1], "an object"));
  return Value::boolean(!first->isDictionary() && (first->*Index)() == (second->*Index)());
}

Result<Value> isDictionaryObject(Runtime &rt, CallArgs args) {
  return Value::boolean(TRY(testedValue<Object>(rt, args[0], "an object"))->isDictionary());
}

Result<Value> elementKindOf(Runtime &rt, CallArgs args) {
  static constexpr std::string_view kNames[] = {"int32", "holey int32", "double", "holey double",
                                                "any",   "holey any",   "slow"};
  CellKind kind = TRY(testedValue<Array>(rt, args[0], "an array"))->kind();
  return atomize(rt, kNames[static_cast<int>(kind) - static_cast<int>(CellKind::ArrayInt32)]);
}

Result<Value> tierOfFunction(Runtime &rt, CallArgs args) {
  Code &code = *TRY(testedValue<Function>(rt, args[0], "a function"))->code;
  return atomize(rt, code.isNative() ? "native" : rt.tiering->tierOf(code));
}

Result<Value> collectFully(Runtime &rt, CallArgs) {
  rt.heap.collect(CollectionKind::Full);
  return Value::undefined();
}

} // namespace

void defineTestIntrinsics(Runtime &rt, Object *global) {
  Object *intrinsics = Object::create(rt);
  defineHostFunction<haveSame<&Cell::shapeIndex>>(rt, intrinsics, "haveSameShape");
  defineHostFunction<haveSame<&Cell::layoutIndex>>(rt, intrinsics, "haveSameLayout");
  defineHostFunction<isDictionaryObject>(rt, intrinsics, "isDictionary");
  defineHostFunction<elementKindOf>(rt, intrinsics, "elementKind");
  defineHostFunction<tierOfFunction>(rt, intrinsics, "tierOf");
  defineHostFunction<collectFully>(rt, intrinsics, "gc");
  global->defineDirect(rt, keyFromLatin1(rt, "$kiln"), intrinsics, attribute::kHidden);
}

} // namespace kiln

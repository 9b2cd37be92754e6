//===- Calls.h - Calling and constructing ---------------------------------===//
#pragma once

#include "runtime/core/object/Function.h"
#include "runtime/core/vm/Errors.h"

namespace kiln {

/// More arguments than this, through spread or apply, are a RangeError.
inline constexpr uint32_t kMaxArgumentCount = 500000;

inline bool isConstructor(Value value) {
  return value.isCallable() && value.as<Function>()->isConstructor();
}

/// The Call and CallMethod instructions.
inline Result<Value> opCall(Runtime &rt, Value callee, Value thisValue, const Value *args,
                            uint32_t count) {
  if (!callee.isCallable()) [[unlikely]]
    return throwCalleeNotCallable(rt, callee);
  auto *function = callee.as<Function>();
  return function->code->entry(rt, function, thisValue, args, count, Value::undefined());
}
/// Also ConstructForward.
Result<Value> opConstruct(Runtime &rt, Value callee, Value newTarget, const Value *args,
                          uint32_t count);
Result<Value> opCallSpread(Runtime &rt, Value callee, Value thisValue, Value array);
Result<Value> opConstructSpread(Runtime &rt, Value callee, Value newTarget, Value array);
Result<Value> opCallIntrinsic(Runtime &rt, Intrinsic intrinsic, const Value *args);

/// ECMA-262 #sec-call. It checks the stack, so natives cannot recurse without bound. `args` must
/// not change during the call: the elements of an array that the program can reach will not do.
Result<Value> call(Runtime &rt, Value callee, Value thisValue, std::span<const Value> args = {});
inline Result<Value> call(Runtime &rt, Value callee, Value thisValue,
                          std::initializer_list<Value> args) {
  return call(rt, callee, thisValue, std::span(args.begin(), args.size()));
}
/// ECMA-262 #sec-construct. An Empty `newTarget` is the callee.
Result<Object *> construct(Runtime &rt, Value callee, std::span<const Value> args = {},
                           Value newTarget = Value::empty());
/// Calls with the elements of an array-like object, as Function.prototype.apply does.
Result<Value> callWithArrayLike(Runtime &rt, Value callee, Value thisValue, Value arrayLike);

} // namespace kiln

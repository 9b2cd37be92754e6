//===- Calls.cpp - Calling and constructing -------------------------------===//

#include "runtime/core/object/Arguments.h"
#include "runtime/core/vm/Operations.h"

namespace kiln {
namespace {

Result<std::span<const Value>> spreadArguments(Runtime &rt, Value array) {
  if (array.as<Array>()->length > kMaxArgumentCount)
    return rt.throwStackOverflow();
  return std::span<const Value>(array.as<Array>()->values());
}

} // namespace

Result<Value> opConstruct(Runtime &rt, Value callee, Value newTarget, const Value *args,
                          uint32_t count) {
  if (!isConstructor(callee)) [[unlikely]]
    return throwCalleeNotConstructor(rt, callee);
  auto *function = callee.as<Function>();
  Code &code = *function->code;
  if (code.constructKind == ConstructKind::Allocating)
    return code.entry(rt, function, Value::empty(), args, count, newTarget);

  Object *instance = TRY(allocateThis(rt, newTarget.as<Function>()));
  Value result = TRY(code.entry(rt, function, instance, args, count, newTarget));
  if (instance->storage) [[unlikely]]
    growInstanceCapacity(rt, newTarget.as<Function>(), instance);
  return result.isObject() ? result : instance;
}

Result<Value> opCallSpread(Runtime &rt, Value callee, Value thisValue, Value array) {
  std::span<const Value> args = TRY(spreadArguments(rt, array));
  return opCall(rt, callee, thisValue, args.data(), args.size());
}

Result<Value> opConstructSpread(Runtime &rt, Value callee, Value newTarget, Value array) {
  std::span<const Value> args = TRY(spreadArguments(rt, array));
  return opConstruct(rt, callee, newTarget, args.data(), args.size());
}

Result<Value> call(Runtime &rt, Value callee, Value thisValue, std::span<const Value> args) {
  TRY(rt.checkStack());
  if (!callee.isCallable()) [[unlikely]]
    return throwNotCallable(rt, callee);
  return opCall(rt, callee, thisValue, args.data(), args.size());
}

Result<Object *> construct(Runtime &rt, Value callee, std::span<const Value> args,
                           Value newTarget) {
  TRY(rt.checkStack());
  if (!isConstructor(callee))
    return throwNotConstructor(rt, callee);
  return TRY(opConstruct(rt, callee, newTarget.isEmpty() ? callee : newTarget, args.data(),
                         args.size()))
      .asObject();
}

Result<Value> callWithArrayLike(Runtime &rt, Value callee, Value thisValue, Value arrayLike) {
  Array *elements = arrayLike.is<Array>()  ? arrayLike.as<Array>()
                    : arrayLike.isObject() ? intactArgumentsElements(rt, arrayLike.asObject())
                                           : nullptr;
  std::array<Value, 16> few;
  if (elements && elements->isDense() && !isHoleyKind(elements->kind()) &&
      elements->length <= few.size()) {
    std::ranges::copy(elements->values(), few.data());
    return call(rt, callee, thisValue, std::span(few.data(), elements->length));
  }
  RootedVector<Value> args(rt);
  TRY(createListFromArrayLike(rt, arrayLike, args));
  return call(rt, callee, thisValue, args);
}

} // namespace kiln

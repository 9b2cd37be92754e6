//===- Intrinsics.cpp - The CallIntrinsic instruction ---------------------===//

#include "runtime/core/vm/Iteration.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/StackTrace.h"
#include "runtime/core/vm/Upcalls.h"

namespace kiln {
namespace {

/// Gives undefined.
Result<Value> done(Result<void> result) {
  TRY(result);
  return Value::undefined();
}

uint64_t asLength(Value length) { return static_cast<uint64_t>(length.asNumber()); }

Result<Value> constructArray(Runtime &rt, Value constructor, Value length) {
  if (!isConstructor(constructor) ||
      rt.realm->isIntrinsic(constructor.asObject(), IntrinsicId::Array))
    return Array::createWithLength(rt, length.isUndefined() ? 0 : asLength(length));
  return construct(rt, constructor, {&length, length.isUndefined() ? 0U : 1U});
}

Result<Value> derivedResult(Runtime &rt, Value returned, Value thisValue) {
  if (returned.isObject())
    return returned;
  if (returned.isUndefined() && !thisValue.isEmpty())
    return thisValue;
  // These errors arise after the constructor has returned, so in its caller's realm.
  std::vector<CodePosition> calls;
  collectStack(rt, 2, calls);
  RealmScope scope(rt, calls.empty() ? *rt.realm : *calls.back().code->realm);
  if (!returned.isUndefined())
    return throwTypeError(rt, "Derived constructors may only return object or undefined");
  return throwUninitialized(rt, atomize(rt, "this"));
}

Unit &hostOf(Value callee) { return *callee.as<Function>()->code->unit->host; }

} // namespace

Result<Value> opCallIntrinsic(Runtime &rt, Intrinsic intrinsic, const Value *args) {
  switch (intrinsic) {
  case Intrinsic::ThisObject:
    return args[0].isObject() ? Result<Value>(args[0])
                              : thisObject(rt, args[0], args[1].asString()->toUtf8(rt));
  case Intrinsic::ToLength:
    return Value::integer(static_cast<int64_t>(TRY(toLength(rt, args[0]))));
  case Intrinsic::IsObject:
    return Value::boolean(args[0].isObject());
  case Intrinsic::IsArray:
    return Value::boolean(TRY(isArray(rt, args[0])));
  case Intrinsic::IsConstructor:
    return Value::boolean(isConstructor(args[0]));
  case Intrinsic::RequireCallable:
    if (!args[0].isCallable())
      return throwNotCallable(rt, args[0]);
    return Value::undefined();
  case Intrinsic::ArraySpeciesCreate:
    return arraySpeciesCreate(rt, args[0].asObject(), asLength(args[1]));
  case Intrinsic::ArrayConstruct:
    return constructArray(rt, args[0], args[1]);
  case Intrinsic::DefineElement:
    return done(
        args[0].asObject()->createDataProperty(rt, TRY(toPropertyKey(rt, args[1])), args[2]));
  case Intrinsic::ThrowTypeError:
    return throwError(rt, ErrorType::TypeError, args[0].asString());
  case Intrinsic::ThrowRangeError:
    return throwError(rt, ErrorType::RangeError, args[0].asString());
  case Intrinsic::DerivedResult:
    return derivedResult(rt, args[0], args[1]);
  case Intrinsic::CheckThisUnbound:
    if (!args[0].isEmpty())
      return throwReferenceError(rt, "Super constructor may only be called once");
    return Value::undefined();
  case Intrinsic::GetIterator:
    return getIterator(rt, args[0]);
  case Intrinsic::RequireIteratorResult:
    return done(requireIteratorResult(rt, args[0]));
  case Intrinsic::ImportModule:
    return importModule(rt, hostOf(args[0]), args[1], args[2]);
  case Intrinsic::ImportMeta:
    return importMeta(rt, hostOf(args[0]));
  case Intrinsic::GetHostVariable:
    return hostOf(args[0]).variables[asLength(args[1])];
  case Intrinsic::SetHostVariable:
    hostOf(args[0]).variables[asLength(args[1])] = args[2];
    [[fallthrough]];
  case Intrinsic::PublishExport:
    publishExport(hostOf(args[0]), asLength(args[1]));
    return Value::undefined();
  default:
    return callBuiltinIntrinsic(rt, intrinsic, args);
  }
}

} // namespace kiln

//===- Error.cpp - The Error constructors and their prototypes ------------===//

#include "runtime/builtins/core/Error.h"

#include "runtime/core/vm/StackTrace.h"

namespace kiln {
namespace {

constexpr int32_t kDefaultStackTraceLimit = 10;

Result<Object *> constructError(Runtime &rt, NewTarget newTarget, IntrinsicId constructor,
                                Value message, Value options) {
  Object *prototype = TRY(prototypeFor(rt, newTarget, constructor));
  String *text = message.isUndefined() ? nullptr : TRY(toString(rt, message));
  // The constructors of a subclass are not where the error arose.
  const Code *subclass = newTarget.isCallable() ? newTarget.as<Function>()->code : nullptr;
  Object *error =
      createError(rt, prototype, text, subclass && !subclass->isNative() ? subclass : nullptr);
  if (options.isObject() && TRY(options.asObject()->hasProperty(rt, names::cause)))
    error->defineDirect(rt, names::cause, TRY(options.asObject()->get(rt, names::cause)),
                        attribute::kHidden);
  return error;
}

void defineNameAndMessage(Runtime &rt, Object *prototype, std::string_view name) {
  prototype->defineDirect(rt, names::name, atomizeStatic(rt, name), attribute::kHidden);
  prototype->defineDirect(rt, names::message, String::empty(), attribute::kHidden);
}

Object *withSuppression(Runtime &rt, Object *outer, Value error, Value suppressed) {
  outer->defineDirect(rt, names::error, error, attribute::kHidden);
  outer->defineDirect(rt, names::suppressed, suppressed, attribute::kHidden);
  return outer;
}

} // namespace

#define KILN_ERROR_PROTOTYPE(Name)                                                                 \
  KILN_SET_UP(#Name ".prototype") void setUp##Name##Prototype(Runtime &rt, Object *prototype) {    \
    defineNameAndMessage(rt, prototype, #Name);                                                    \
  }
#define KILN_ERROR(Name)                                                                           \
  KILN_CONSTRUCTOR(#Name, 1, Instance)                                                             \
  Result<Object *> construct##Name(Runtime &rt, NewTarget newTarget, Value message,                \
                                   Value options) {                                                \
    return constructError(rt, newTarget, IntrinsicId::Name, message, options);                     \
  }                                                                                                \
  KILN_ERROR_PROTOTYPE(Name)

KILN_ERROR(Error)
KILN_ERROR(EvalError)
KILN_ERROR(RangeError)
KILN_ERROR(ReferenceError)
KILN_ERROR(SyntaxError)
KILN_ERROR(TypeError)
KILN_ERROR(URIError)
KILN_ERROR_PROTOTYPE(AggregateError)
KILN_ERROR_PROTOTYPE(SuppressedError)

KILN_CONSTRUCTOR("AggregateError", 2, Instance)
Result<Object *> constructAggregateError(Runtime &rt, NewTarget newTarget, Value errors,
                                         Value message, Value options) {
  Object *error = TRY(constructError(rt, newTarget, IntrinsicId::AggregateError, message, options));
  error->defineDirect(rt, names::errors, TRY(iterableToArray(rt, errors)), attribute::kHidden);
  return error;
}

KILN_CONSTRUCTOR("SuppressedError", 3, Instance)
Result<Object *> constructSuppressedError(Runtime &rt, NewTarget newTarget, Value error,
                                          Value suppressed, Value message) {
  Object *outer =
      TRY(constructError(rt, newTarget, IntrinsicId::SuppressedError, message, Value::undefined()));
  return withSuppression(rt, outer, error, suppressed);
}

Object *createAggregateError(Runtime &rt, Array *errors, std::string_view message) {
  Object *error =
      createError(rt, rt.intrinsic(IntrinsicId::AggregateErrorPrototype), atomize(rt, message));
  error->defineDirect(rt, names::errors, errors, attribute::kHidden);
  return error;
}

Object *createSuppressedError(Runtime &rt, Value error, Value suppressed) {
  Object *outer = createError(rt, rt.intrinsic(IntrinsicId::SuppressedErrorPrototype),
                              atomize(rt, "An error was suppressed during disposal"));
  return withSuppression(rt, outer, error, suppressed);
}

KILN_METHOD("Error", "captureStackTrace", 2)
Result<void> errorCaptureStackTrace(Runtime &rt, Value target, Value skipThrough) {
  if (!target.isObject() || target.asObject()->hooks().proxyTarget)
    return throwTypeError(rt, "Invalid argument {}", target);
  Object *object = target.asObject();
  PropertyDescriptor current;
  if (TRY(object->getOwnProperty(rt, names::stack, current)) && !current.isConfigurable())
    return throwTypeError(rt, "Cannot redefine property: stack");
  if (!TRY(object->isExtensible(rt)))
    return throwTypeError(rt, "Cannot define property stack, object is not extensible");
  captureStackTrace(rt, object,
                    skipThrough.isCallable() ? skipThrough.as<Function>()->code : nullptr);
  return {};
}

KILN_METHOD("Error", "isError", 1, None)
bool errorIsError(Value value) { return value.hasKind(CellKind::Error); }

KILN_SET_UP("Error")
void setUpError(Runtime &rt, Object *constructor) {
  constructor->defineDirect(rt, names::stackTraceLimit, Value::int32(kDefaultStackTraceLimit));
}

KILN_METHOD("Error.prototype", "toString", 0)
Result<String *> errorToString(Runtime &rt, This self) {
  Object *error = TRY(thisAs<Object>(rt, self, "Error.prototype.toString"));
  TRY(rt.checkStack());
  Value part = TRY(error->get(rt, names::name));
  String *name = part.isUndefined() ? atomize(rt, "Error") : TRY(toString(rt, part));
  part = TRY(error->get(rt, names::message));
  String *message = part.isUndefined() ? String::empty() : TRY(toString(rt, part));
  if (name->length == 0 || message->length == 0)
    return name->length == 0 ? message : name;
  Value parts[] = {name, atomize(rt, ": "), message};
  return concatStrings(rt, parts);
}

} // namespace kiln

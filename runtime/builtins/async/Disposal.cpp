//===- Disposal.cpp - DisposableStack and AsyncDisposableStack ------------===//

#include "runtime/builtins/async/Disposal.h"

#include "runtime/builtins/async/Promise.h"
#include "runtime/builtins/core/Error.h"

namespace kiln {
namespace {

struct Resource : Record {
  /// Undefined for a nullish resource of an async stack, which only causes a wait.
  Value method;
  Value receiver;
  /// Empty if the method takes none.
  Value argument;
  Resource *previous;
};

struct DisposableStack : SlottedObject {
  static constexpr bool classof(CellKind kind) {
    return kind == CellKind::DisposableStack || kind == CellKind::AsyncDisposableStack;
  }
  bool isAsync() const { return kind() == CellKind::AsyncDisposableStack; }

  void push(Runtime &rt, Value method, Value receiver, Value argument) {
    rt.heap.store(this, top, createRecord<Resource>(rt, method, receiver, argument, top));
  }
  /// Takes the top resource, and calls its method.
  Result<Value> disposeTop(Runtime &rt) {
    Resource *resource = top;
    rt.heap.store(this, top, resource->previous);
    if (resource->method.isUndefined())
      return Value::undefined();
    return call(rt, resource->method, resource->receiver,
                std::span(&resource->argument, !resource->argument.isEmpty()));
  }
  void addError(Runtime &rt, Value latest) {
    rt.heap.store(this, error, error.isEmpty() ? latest : createSuppressedError(rt, latest, error));
  }
  Result<Value> outcome(Runtime &rt) const {
    return error.isEmpty() ? Result<Value>(Value::undefined()) : rt.throwValue(error);
  }

  Resource *top;
  /// What disposal has thrown so far, or Empty.
  Value error;
  /// Of `disposeAsync`, while it runs.
  Promise *promise;
  bool isDisposed;
  bool needsWait;
  bool hasWaited;
};

/// Captures a synchronous method, and gives a promise that ignores its result.
Result<Value> disposeSynchronously(Runtime &rt, Function *callee, CallArgs) {
  Promise *promise = Promise::create(rt);
  Result<Value> outcome = call(rt, callee->captures()[0], callee->captures()[1]);
  promise->complete(rt, outcome.isException() ? outcome : Value::undefined());
  return promise;
}

void continueDisposal(Runtime &rt, DisposableStack *stack);

template <bool HasFailed> Result<Value> afterWait(Runtime &rt, Function *callee, CallArgs args) {
  auto *stack = callee->captures()[0].as<DisposableStack>();
  if (HasFailed)
    stack->addError(rt, args[0]);
  continueDisposal(rt, stack);
  return Value::undefined();
}

Result<void> waitFor(Runtime &rt, DisposableStack *stack, Result<Value> outcome) {
  Value value = TRY(outcome);
  stack->hasWaited = true;
  performThen(rt, TRY(toPromise(rt, value)), createClosure<afterWait<false>>(rt, 1, {stack}),
              createClosure<afterWait<true>>(rt, 1, {stack}));
  return {};
}

void continueDisposal(Runtime &rt, DisposableStack *stack) {
  while (stack->top) {
    bool hasMethod = !stack->top->method.isUndefined();
    Result<Value> outcome = stack->disposeTop(rt);
    if (!hasMethod)
      stack->needsWait = true;
    else if (waitFor(rt, stack, outcome).isException())
      stack->addError(rt, rt.takeException());
    else
      return;
  }
  if (stack->needsWait && !stack->hasWaited)
    return must(waitFor(rt, stack, Value::undefined()));
  stack->promise->complete(rt, stack->outcome(rt));
}

Result<DisposableStack *> thisStack(Runtime &rt, Value self, CellKind kind,
                                    std::string_view method) {
  if (!self.hasKind(kind))
    return throwIncompatibleReceiver(rt, method, self);
  return self.as<DisposableStack>();
}

Result<DisposableStack *> openStack(Runtime &rt, Value self, CellKind kind,
                                    std::string_view method) {
  DisposableStack *stack = TRY(thisStack(rt, self, kind, method));
  if (stack->isDisposed)
    return throwReferenceError(rt, "Cannot call {} on an already-disposed DisposableStack", method);
  return stack;
}

Result<Value> use(Runtime &rt, DisposableStack *stack, Value resource) {
  if (!resource.isNullish())
    stack->push(rt, TRY(getDisposeMethod(rt, resource, stack->isAsync())), resource,
                Value::empty());
  else if (stack->isAsync())
    stack->push(rt, Value::undefined(), resource, Value::empty());
  return resource;
}

Result<void> defer(Runtime &rt, DisposableStack *stack, Value callback, Value argument) {
  TRY(requireCallable(rt, callback));
  stack->push(rt, callback, Value::undefined(), argument);
  return {};
}

Object *moveResources(Runtime &rt, DisposableStack *stack, IntrinsicId prototype) {
  auto *heir = createSlotted<DisposableStack>(rt, rt.intrinsic(prototype), stack->kind());
  heir->top = stack->top;
  stack->top = nullptr;
  stack->isDisposed = true;
  return heir;
}

} // namespace

Result<Value> getDisposeMethod(Runtime &rt, Value resource, bool isAsync) {
  if (!resource.isObject())
    return throwTypeError(rt, "An object is expected with `using` declarations");
  Value method = isAsync ? TRY(getMethod(rt, resource, symbols::asyncDispose)) : Value::undefined();
  if (!method.isUndefined())
    return method;
  method = TRY(getMethod(rt, resource, symbols::dispose));
  if (method.isUndefined())
    return throwTypeError(rt, "Symbol({}) is not a function",
                          isAsync ? "Symbol.asyncDispose" : "Symbol.dispose");
  return isAsync ? createClosure<disposeSynchronously>(rt, 0, {method, resource}) : method;
}

#define KILN_OPEN_STACK(Name, method)                                                              \
  TRY(openStack(rt, self, CellKind::Name, #Name ".prototype." method))
#define KILN_DISPOSABLE_STACK(Name)                                                                \
  KILN_CONSTRUCTOR(#Name, 0, Instance)                                                             \
  Result<Object *> construct##Name(Runtime &rt, NewTarget newTarget) {                             \
    return createSlotted<DisposableStack>(                                                         \
        rt, TRY(prototypeForNew(rt, newTarget, IntrinsicId::Name)), CellKind::Name);               \
  }                                                                                                \
  KILN_METHOD(#Name ".prototype", "use", 1, FirstArgument)                                         \
  Result<Value> useIn##Name(Runtime &rt, This self, Value resource) {                              \
    return use(rt, KILN_OPEN_STACK(Name, "use"), resource);                                        \
  }                                                                                                \
  KILN_METHOD(#Name ".prototype", "adopt", 2, FirstArgument)                                       \
  Result<Value> adoptIn##Name(Runtime &rt, This self, Value resource, Value callback) {            \
    TRY(defer(rt, KILN_OPEN_STACK(Name, "adopt"), callback, resource));                            \
    return resource;                                                                               \
  }                                                                                                \
  KILN_METHOD(#Name ".prototype", "defer", 1)                                                      \
  Result<void> deferIn##Name(Runtime &rt, This self, Value callback) {                             \
    return defer(rt, KILN_OPEN_STACK(Name, "defer"), callback, Value::empty());                    \
  }                                                                                                \
  KILN_METHOD(#Name ".prototype", "move", 0, Instance)                                             \
  Result<Object *> move##Name(Runtime &rt, This self) {                                            \
    return moveResources(rt, KILN_OPEN_STACK(Name, "move"), IntrinsicId::Name##Prototype);         \
  }                                                                                                \
  KILN_GETTER(#Name ".prototype", "disposed", None)                                                \
  Result<bool> isDisposed##Name(Runtime &rt, This self) {                                          \
    return TRY(thisStack(rt, self, CellKind::Name, #Name ".prototype.disposed"))->isDisposed;      \
  }                                                                                                \
  KILN_TO_STRING_TAG(Name##Prototype, #Name)

KILN_DISPOSABLE_STACK(DisposableStack)
KILN_DISPOSABLE_STACK(AsyncDisposableStack)

KILN_METHOD("DisposableStack.prototype", "dispose", 0, Undefined)
KILN_ALIAS("DisposableStack.prototype", "@@dispose")
Result<Value> disposeStack(Runtime &rt, This self) {
  DisposableStack *stack =
      TRY(thisStack(rt, self, CellKind::DisposableStack, "DisposableStack.prototype.dispose"));
  if (stack->isDisposed)
    return Value::undefined();
  stack->isDisposed = true;
  while (stack->top)
    if (stack->disposeTop(rt).isException())
      stack->addError(rt, rt.takeException());
  return stack->outcome(rt);
}

KILN_METHOD("AsyncDisposableStack.prototype", "disposeAsync", 0)
KILN_ALIAS("AsyncDisposableStack.prototype", "@@asyncDispose")
Promise *disposeAsyncStack(Runtime &rt, This self) {
  Promise *promise = Promise::create(rt);
  Result<DisposableStack *> checked = thisStack(rt, self, CellKind::AsyncDisposableStack,
                                                "AsyncDisposableStack.prototype.disposeAsync");
  if (checked.isException()) {
    promise->reject(rt, rt.takeException());
  } else if (DisposableStack *stack = checked.value(); stack->isDisposed) {
    promise->resolve(rt, Value::undefined());
  } else {
    stack->isDisposed = true;
    rt.heap.store(stack, stack->promise, promise);
    continueDisposal(rt, stack);
  }
  return promise;
}

} // namespace kiln

//===- Promise.h - Promises, as other builtins use them -------------------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

struct Promise : SlottedObject {
  KILN_CELL_KIND(Promise)
  enum class State : uint8_t { Pending, Fulfilled, Rejected };

  static Promise *create(Runtime &rt);

  /// What a resolving function does: adopts the state of a thenable, or fulfills.
  void resolve(Runtime &rt, Value resolution);
  void reject(Runtime &rt, Value reason) { settle(rt, State::Rejected, reason); }
  /// Resolves with the value of `outcome`, or rejects with the exception that it takes.
  void complete(Runtime &rt, Result<Value> outcome);
  void settle(Runtime &rt, State outcome, Value value);
  /// `reaction` is a Reaction, or a coroutine to resume.
  void subscribe(Runtime &rt, Cell *reaction);

  Value result;
  /// Most promises get one reaction. Both are null once it has settled.
  Cell *firstReaction;
  Array *laterReactions;
  State state;
  bool isHandled;
};

/// Whether `then`, `constructor` and the species of `value` are sure to be the intrinsic ones.
bool isPlainPromise(Runtime &rt, Value value);

/// A promise and the way to settle it.
struct Capability {
  /// NewPromiseCapability. A plain promise gets no functions, unless `needsFunctions`.
  static Result<Capability> create(Runtime &rt, Value constructor, bool needsFunctions = false);

  /// As Promise::complete. It throws only what a program's own functions throw.
  Result<void> complete(Runtime &rt, Result<Value> outcome) const;

  /// Empty if nothing is to be settled.
  Value promise;
  /// Empty if the promise is settled directly.
  Value resolve;
  Value reject;
};

struct Reaction : Record {
  /// Each is a function, or else passes the outcome on. For Promise.all and its kin they are the
  /// combinator's Record and, unless the outcome is already there, an index into it.
  Value onFulfilled;
  Value onRejected;
  Capability derived;
};

/// PerformPromiseThen.
void performThen(Runtime &rt, Promise *promise, Value onFulfilled, Value onRejected,
                 Capability derived = {});

/// Invokes the `then` of `thenable` with handlers that cannot throw, and drops its result.
Result<void> invokeThen(Runtime &rt, Value thenable, Value onFulfilled, Value onRejected);

/// PromiseResolve, for any constructor and for the intrinsic one.
Result<Value> promiseResolve(Runtime &rt, Value constructor, Value value);
Result<Promise *> toPromise(Runtime &rt, Value value);

// The bodies of jobs.
Result<void> runReaction(Runtime &rt, Cell *reaction, Promise::State outcome, Value value);
Result<void> runCombinatorReaction(Runtime &rt, Reaction *reaction, bool isFulfilled, Value value);
Result<void> adoptThenable(Runtime &rt, Promise *promise, Value thenableAndThen);

} // namespace kiln

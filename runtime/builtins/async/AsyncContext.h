//===- AsyncContext.h - The value that follows asynchronous work ----------===//
//
// AsyncLocalStorage keeps its stores in it. Every task and job starts with none. Only work
// that is queued while there is one gets wrapped, so other programs pay for one test.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/builtins/AgentState.h"
#include "runtime/builtins/Builtin.h"

namespace kiln {

/// A function that calls `callback` in the present context.
Value bindToAsyncContext(Runtime &rt, Value callback);

inline Value callbackInContext(Runtime &rt, Value callback) {
  return agentOf(rt).roots.asyncContext ? bindToAsyncContext(rt, callback) : callback;
}

/// A promise's reaction, or a ValueArray of it and the present context.
inline Cell *reactionInContext(Runtime &rt, Cell *reaction) {
  Object *context = agentOf(rt).roots.asyncContext;
  if (!context) [[likely]]
    return reaction;
  return ValueArray::create(rt, std::array<Value, 2>{reaction, context});
}

} // namespace kiln

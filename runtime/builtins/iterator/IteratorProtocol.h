//===- IteratorProtocol.h - Iterators that builtins hold as objects -------===//
#pragma once

#include "runtime/builtins/Builtin.h"
#include "runtime/core/vm/Iteration.h"

namespace kiln {

/// IteratorClose, whether or not its `next` has been read.
inline Result<void> closeIterator(Runtime &rt, Value iterator) {
  return iteratorClose(rt, iterator, Value::undefined(), /*quiet=*/false);
}

/// The same while an exception is pending, which stays so.
inline Thrown closeAfterThrow(Runtime &rt, Value iterator, Thrown thrown) {
  must(iteratorClose(rt, iterator, Value::undefined(), /*quiet=*/true));
  return thrown;
}

} // namespace kiln

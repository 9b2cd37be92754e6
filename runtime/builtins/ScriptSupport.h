//===- ScriptSupport.h - Intrinsics that the builtins implement -----------===//
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/builtins/Builtin.h"
#include "runtime/builtins/collections/OrderedTable.h"
#include "runtime/value/Result.h"

namespace kiln {

/// The operations of Intrinsics.def that concern promises, disposal, typed arrays and collections.
Result<Value> callBuiltinIntrinsic(Runtime &rt, Intrinsic intrinsic, const Value *args);

/// What Map and Set's forEach walk with. The entry is copied, as the callback may delete it.
struct ScriptCursor : Record {
  TableCursor cursor;
  Value key;
  Value value;
};

bool advanceCursor(Runtime &rt, ScriptCursor *holder);

} // namespace kiln

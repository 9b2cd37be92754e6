//===- ScriptSupport.h - Intrinsics that the builtins implement -----------===//
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/builtins/Builtin.h"
#include "runtime/builtins/collections/OrderedTable.h"
#include "runtime/core/value/Result.h"

namespace kiln {

/// What Map and Set's forEach walk with. The entry is copied, as the callback may delete it.
struct ScriptCursor : Record {
  TableCursor cursor;
  Value key;
  Value value;
};

bool advanceCursor(Runtime &rt, ScriptCursor *holder);

} // namespace kiln

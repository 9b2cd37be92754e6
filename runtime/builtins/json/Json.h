//===- Json.h - Reading and writing JSON ----------------------------------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

/// A value as the text gave it, for a reviver. Those of a text are listed in the order in which
/// they start, so that what a value holds follows it.
struct JsonNode {
  Value value;
  /// Its name in the enclosing object.
  PropertyKey key;
  /// The next three are int32s: where its text starts and ends, and the first node past its own.
  Value start;
  Value end;
  Value next;
};

/// `text` is flat. Fills `nodes` if it is given, and likewise the position where it stopped.
Result<Value> parseJson(Runtime &rt, String *text, RootedVector<JsonNode> *nodes = nullptr,
                        uint32_t *stop = nullptr);

Result<Value> jsonStringify(Runtime &rt, Value value, Value replacer, Value space);

} // namespace kiln

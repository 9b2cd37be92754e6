//===- CommonJs.h - `require`, and the objects of CommonJS modules --------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

Result<Value> runMainCommonJs(Runtime &rt, Unit &unit);
/// The exports of the file with this real path, which runs unless it is in the cache.
Result<Value> requireFile(Runtime &rt, const std::string &path);
/// A `require` that resolves from the file `path`.
Value createRequire(Runtime &rt, const std::string &path);

/// The class of `module`, with what loading itself needs.
Object *moduleClass(Runtime &rt);

// For the natives of both.

using LoaderNative = Result<Value> (*)(Runtime &rt, Function *callee, Value self, CallArgs args);

template <LoaderNative Body>
Function *createLoaderFunction(Runtime &rt, std::string_view name, uint16_t length,
                               std::initializer_list<Value> captures = {}) {
  static uint32_t slot;
  Entry entry = [](Runtime &rt, Function *callee, Value self, const Value *args, uint32_t count,
                   Value) { return Body(rt, callee, self, CallArgs(args, count)); };
  NativeSpec spec{.entry = entry,
                  .name = atomize(rt, name),
                  .length = length,
                  .captureCount = static_cast<uint16_t>(captures.size())};
  return Function::create(rt, sharedNativeCode(rt, slot, spec), captures.begin());
}

template <LoaderNative Body>
Function *defineLoaderFunction(Runtime &rt, Object *owner, std::string_view name, uint16_t length,
                               std::initializer_list<Value> captures = {}) {
  Function *function = createLoaderFunction<Body>(rt, name, length, captures);
  owner->defineDirect(rt, keyOf(rt, name), function);
  return function;
}

/// Throws ERR_INVALID_ARG_TYPE unless the argument called `name` is a string.
Result<std::string> textArgument(Runtime &rt, Value value, std::string_view name);
Array *createArrayOfTexts(Runtime &rt, const std::vector<std::string> &texts);

} // namespace kiln

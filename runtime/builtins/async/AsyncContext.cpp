//===- AsyncContext.cpp - The value that follows asynchronous work --------===//

#include "runtime/builtins/async/AsyncContext.h"

namespace kiln {

Value bindToAsyncContext(Runtime &rt, Value callback) {
  static uint32_t slot;
  Entry entry = [](Runtime &rt, Function *callee, Value self, const Value *args, uint32_t count,
                   Value) {
    rt.agent->roots.asyncContext = callee->captures()[1].asObject();
    return call(rt, callee->captures()[0], self, std::span(args, count));
  };
  Value captures[] = {callback, rt.agent->roots.asyncContext};
  return Function::create(rt, sharedNativeCode(rt, slot, {.entry = entry, .captureCount = 2}),
                          captures);
}

} // namespace kiln

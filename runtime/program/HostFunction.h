//===- HostFunction.h - Natives that only an option defines ---------------===//
#pragma once

#include "runtime/builtins/Signature.h"
#include "runtime/core/object/Function.h"

namespace kiln {

template <Result<Value> (*Body)(Runtime &, CallArgs)>
void defineHostFunction(Runtime &rt, Object *object, std::string_view text) {
  Entry entry = [](Runtime &rt, Function *, Value, const Value *args, uint32_t count, Value) {
    return Body(rt, CallArgs(args, count));
  };
  String *name = atomizeStatic(rt, text);
  object->defineDirect(rt, PropertyKey::fromName(name),
                       Function::createNative(rt, {.entry = entry, .name = name, .length = 1}),
                       attribute::kHidden);
}

} // namespace kiln

//===- Eval.cpp - eval, and the constructors of functions -----------------===//

#include "runtime/core/vm/Eval.h"

#include "runtime/builtins/Builtin.h"
#include "runtime/core/string/StringBuilder.h"

namespace kiln {
namespace {

/// ECMA-262 #sec-createdynamicfunction
Result<Value> createDynamicFunction(Runtime &rt, NewTarget newTarget, CallArgs args,
                                    std::string_view keywords, IntrinsicId prototype) {
  StringBuilder parameters(rt);
  for (size_t i = 0; i + 1 < args.size(); ++i) {
    if (i > 0)
      parameters.appendCodeUnit(',');
    parameters.append(TRY(toString(rt, args[i])));
  }
  String *body = args.empty() ? String::empty() : TRY(toString(rt, args.back()));
  Value function = TRY(compileDynamicFunction(rt, keywords, TRY(parameters.finish()), body));
  function.asObject()->setPrototypeDirect(
      rt, TRY(getPrototypeFromConstructor(rt, newTarget, prototype)));
  return function;
}

} // namespace

KILN_METHOD("globalThis", "eval", 1)
Result<Value> globalEval(Runtime &rt, Value source) { return indirectEval(rt, source); }

KILN_CONSTRUCTOR("Function", 1)
Result<Value> constructFunction(Runtime &rt, NewTarget newTarget, CallArgs args) {
  return createDynamicFunction(rt, newTarget, args, "function", IntrinsicId::FunctionPrototype);
}

KILN_CONSTRUCTOR("%GeneratorFunction%", 1)
Result<Value> constructGeneratorFunction(Runtime &rt, NewTarget newTarget, CallArgs args) {
  return createDynamicFunction(rt, newTarget, args, "function*",
                               IntrinsicId::GeneratorFunctionPrototype);
}

KILN_CONSTRUCTOR("%AsyncFunction%", 1)
Result<Value> constructAsyncFunction(Runtime &rt, NewTarget newTarget, CallArgs args) {
  return createDynamicFunction(rt, newTarget, args, "async function",
                               IntrinsicId::AsyncFunctionPrototype);
}

KILN_CONSTRUCTOR("%AsyncGeneratorFunction%", 1)
Result<Value> constructAsyncGeneratorFunction(Runtime &rt, NewTarget newTarget, CallArgs args) {
  return createDynamicFunction(rt, newTarget, args, "async function*",
                               IntrinsicId::AsyncGeneratorFunctionPrototype);
}

} // namespace kiln

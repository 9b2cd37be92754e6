//===- Function.cpp - Function.prototype and the generator prototypes -----===//

#include "runtime/builtins/Builtin.h"
#include "runtime/core/object/Generator.h"
#include "runtime/core/string/StringBuilder.h"

namespace kiln {

KILN_METHOD("Function.prototype", "apply", 2)
Result<Value> functionApply(Runtime &rt, This self, Value receiver, Value list) {
  if (!self.isCallable())
    return throwTypeError(
        rt, "Function.prototype.apply was called on {}, which is a {} and not a function",
        Value(self), typeNameString(typeOf(self)));
  return list.isNullish() ? call(rt, self, receiver) : callWithArrayLike(rt, self, receiver, list);
}

KILN_METHOD("Function.prototype", "bind", 1)
Result<Function *> functionBind(Runtime &rt, This self, CallArgs args) {
  if (!self.isCallable())
    return throwTypeError(rt, "Bind must be called on a function");
  return Function::createBound(rt, self.as<Function>(), args[0], args.from(1));
}

KILN_METHOD("Function.prototype", "call", 1)
Result<Value> functionCall(Runtime &rt, This self, CallArgs args) {
  return call(rt, self, args[0], args.from(1));
}

KILN_METHOD("Function.prototype", "toString", 0, None)
Result<String *> functionToString(Runtime &rt, This self) {
  if (!self.isCallable())
    return throwTypeError(rt, "Function.prototype.toString requires that 'this' be a Function");
  auto *function = self.as<Function>();
  if (std::string_view source = function->sourceText(); !source.empty())
    return String::fromUtf8(rt, source);
  StringBuilder text(rt);
  text.appendLatin1("function ");
  // The text must parse, and accessors such as RegExp's `$&` have names that do not.
  if (String *name = function->code->functionName(rt);
      function->code->builtin != kNoBuiltin &&
      name->latin1().find_first_of("&+`'") == std::string_view::npos)
    text.append(name);
  text.appendLatin1("() { [native code] }");
  return text.finish();
}

KILN_METHOD("Function.prototype", "@@hasInstance", 1)
Result<bool> functionHasInstance(Runtime &rt, This self, Value value) {
  return ordinaryHasInstance(rt, self, value);
}

KILN_METHOD("%GeneratorPrototype%", "next", 1)
Result<Value> generatorNext(Runtime &rt, This self, Value sent) {
  return resumeGenerator(rt, self, ResumeMode::Next, sent);
}

KILN_METHOD("%GeneratorPrototype%", "return", 1)
Result<Value> generatorReturn(Runtime &rt, This self, Value sent) {
  return resumeGenerator(rt, self, ResumeMode::Return, sent);
}

KILN_METHOD("%GeneratorPrototype%", "throw", 1)
Result<Value> generatorThrow(Runtime &rt, This self, Value sent) {
  return resumeGenerator(rt, self, ResumeMode::Throw, sent);
}

/// Defines `key` of the intrinsic `Id` as the intrinsic `Target`.
#define KILN_LINK(Id, key, Target)                                                                 \
  KILN_SET_UP(#Id) void link##Id(Runtime &rt, Object *object) {                                    \
    object->defineLazyIntrinsic(rt, names::key, IntrinsicId::Target, attribute::kConfigurable);    \
  }
KILN_LINK(GeneratorFunctionPrototype, prototype, GeneratorPrototype)
KILN_LINK(GeneratorPrototype, constructor, GeneratorFunctionPrototype)
KILN_LINK(AsyncGeneratorFunctionPrototype, prototype, AsyncGeneratorPrototype)
KILN_LINK(AsyncGeneratorPrototype, constructor, AsyncGeneratorFunctionPrototype)

KILN_TO_STRING_TAG(GeneratorPrototype, "Generator")
KILN_TO_STRING_TAG(GeneratorFunctionPrototype, "GeneratorFunction")
KILN_TO_STRING_TAG(AsyncFunctionPrototype, "AsyncFunction")
KILN_TO_STRING_TAG(AsyncGeneratorPrototype, "AsyncGenerator")
KILN_TO_STRING_TAG(AsyncGeneratorFunctionPrototype, "AsyncGeneratorFunction")

} // namespace kiln

//===- Test262Host.cpp - What test262 expects of its host -----------------===//

#include "runtime/vm/Test262Host.h"

#include "runtime/builtins/Signature.h"
#include "runtime/node/Output.h"
#include "runtime/object/TypedArray.h"
#include "runtime/vm/Eval.h"
#include "runtime/vm/Operations.h"
#include "runtime/vm/Program.h"

namespace kiln {
namespace {

Result<Value> print(Runtime &rt, Value text) {
  writeOutput(Stream::Out, TRY(toString(rt, text))->toUtf8(rt) + "\n");
  return Value::undefined();
}

Result<Value> createRealm(Runtime &rt, Value) {
  return Realm::create(rt).globalObject()->get(rt, keyFromLatin1(rt, "$262"));
}

Result<Value> evalScript(Runtime &rt, Value source) {
  std::string text = TRY(toString(rt, source))->toUtf8(rt);
  return runUnit(rt, *TRY(compileUnit(rt, text, "<script>", SourceKind::Script)));
}

Result<Value> detachArrayBuffer(Runtime &rt, Value buffer) {
  if (!buffer.is<ArrayBuffer>() || buffer.as<ArrayBuffer>()->isShared)
    return throwTypeError(rt, "{} is not an ArrayBuffer", buffer);
  buffer.as<ArrayBuffer>()->detach(rt);
  return Value::null();
}

Result<Value> collectGarbage(Runtime &rt, Value) {
  rt.heap.collect(CollectionKind::Full);
  return Value::undefined();
}

template <Result<Value> (*Body)(Runtime &, Value)>
void defineFunction(Runtime &rt, Object *object, std::string_view text) {
  Entry entry = [](Runtime &rt, Function *, Value, const Value *args, uint32_t count, Value) {
    return Body(rt, CallArgs(args, count)[0]);
  };
  String *name = atomizeStatic(rt, text);
  object->defineDirect(rt, PropertyKey::fromName(name),
                       Function::createNative(rt, {.entry = entry, .name = name, .length = 1}),
                       attribute::kHidden);
}

} // namespace

void defineTest262Host(Runtime &rt, Object *global) {
  Object *host = Object::create(rt);
  host->defineDirect(rt, names::global, global);
  defineFunction<createRealm>(rt, host, "createRealm");
  defineFunction<evalScript>(rt, host, "evalScript");
  defineFunction<detachArrayBuffer>(rt, host, "detachArrayBuffer");
  defineFunction<collectGarbage>(rt, host, "gc");
  global->defineDirect(rt, keyFromLatin1(rt, "$262"), host, attribute::kHidden);
  defineFunction<print>(rt, global, "print");
}

} // namespace kiln

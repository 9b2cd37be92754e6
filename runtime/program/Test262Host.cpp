//===- Test262Host.cpp - What test262 expects of its host -----------------===//

#include "runtime/program/Test262Host.h"

#include "runtime/core/object/TypedArray.h"
#include "runtime/core/vm/Eval.h"
#include "runtime/core/vm/Operations.h"
#include "runtime/program/HostFunction.h"
#include "runtime/program/Program.h"
#include "runtime/system/Output.h"

namespace kiln {
namespace {

Result<Value> print(Runtime &rt, CallArgs args) {
  writeOutput(Stream::Out, TRY(toString(rt, args[0]))->toUtf8(rt) + "\n");
  return Value::undefined();
}

Result<Value> createRealm(Runtime &rt, CallArgs) {
  return Realm::create(rt).globalObject()->get(rt, keyFromLatin1(rt, "$262"));
}

Result<Value> evalScript(Runtime &rt, CallArgs args) {
  std::string text = TRY(toString(rt, args[0]))->toUtf8(rt);
  return runUnit(rt, *TRY(compileUnit(rt, text, "<script>", SourceKind::Script)));
}

Result<Value> detachArrayBuffer(Runtime &rt, CallArgs args) {
  Value buffer = args[0];
  if (!buffer.is<ArrayBuffer>() || buffer.as<ArrayBuffer>()->isShared)
    return throwTypeError(rt, "{} is not an ArrayBuffer", buffer);
  buffer.as<ArrayBuffer>()->detach(rt);
  return Value::null();
}

Result<Value> collectGarbage(Runtime &rt, CallArgs) {
  rt.heap.collect(CollectionKind::Full);
  return Value::undefined();
}

} // namespace

void defineTest262Host(Runtime &rt, Object *global) {
  Object *host = Object::create(rt);
  host->defineDirect(rt, names::global, global);
  defineHostFunction<createRealm>(rt, host, "createRealm");
  defineHostFunction<evalScript>(rt, host, "evalScript");
  defineHostFunction<detachArrayBuffer>(rt, host, "detachArrayBuffer");
  defineHostFunction<collectGarbage>(rt, host, "gc");
  global->defineDirect(rt, keyFromLatin1(rt, "$262"), host, attribute::kHidden);
  defineHostFunction<print>(rt, global, "print");
}

} // namespace kiln

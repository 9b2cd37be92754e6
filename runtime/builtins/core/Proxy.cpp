//===- Proxy.cpp - The Proxy constructor ----------------------------------===//

#include "runtime/core/object/Proxy.h"

#include "runtime/builtins/Builtin.h"

namespace kiln {
namespace {

Result<Value> revoke(Runtime &, Function *callee, CallArgs) {
  callee->captures()[0].as<Proxy>()->revoke();
  return Value::undefined();
}

} // namespace

KILN_CONSTRUCTOR("Proxy", 2)
Result<Value> constructProxy(Runtime &rt, NewTarget newTarget, Value target, Value handler) {
  TRY(requireNew(rt, newTarget, IntrinsicId::Proxy));
  return Proxy::create(rt, target, handler);
}

KILN_METHOD("Proxy", "revocable", 2)
Result<Value> proxyRevocable(Runtime &rt, Value target, Value handler) {
  Proxy *proxy = TRY(Proxy::create(rt, target, handler));
  Object *result = Object::create(rt);
  result->defineDirect(rt, keyOf(rt, "proxy"), proxy);
  result->defineDirect(rt, keyOf(rt, "revoke"), createClosure<revoke>(rt, 0, {proxy}));
  return result;
}

} // namespace kiln

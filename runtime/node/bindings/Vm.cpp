//===- Vm.cpp - Running scripts in this realm or in new ones --------------===//
//
// A realm is named by its global object, and the main one by undefined too.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/vm/Eval.h"
#include "runtime/node/bindings/Binding.h"

namespace kiln {
namespace {

Realm &realmOfGlobal(Runtime &rt, Value global) {
  return global.isObject() ? Realm::owning(rt, global.asObject()) : rt.mainRealm;
}

/// Gives a function that runs the script once.
Result<Value> compileScript(Runtime &rt, Value global, const std::string &source,
                            const std::string &fileName) {
  RealmScope scope(rt, realmOfGlobal(rt, global));
  return Function::create(rt, TRY(compileUnit(rt, source, fileName, SourceKind::Script))->code(0));
}

/// Makes an accessor of a global, even of a `var`, which scripts cannot redefine.
Result<void> forwardGlobal(Runtime &rt, Value global, Value key, Value getter, Value setter) {
  if (PropertyKey name = TRY(toPropertyKey(rt, key)); !name.isIndex())
    global.asObject()->defineAccessorDirect(rt, name, getter, setter,
                                            attribute::kEnumerable | attribute::kConfigurable);
  return {};
}

} // namespace

void defineVmBinding(Runtime &rt, Object *object) {
  Exports exports{rt, object};
  exports.function<[](Runtime &rt) { return Realm::create(rt).globalObject(); }>("createRealm");
  exports.function<compileScript>("compile");
  exports.function<forwardGlobal>("forwardGlobal");
}

} // namespace kiln

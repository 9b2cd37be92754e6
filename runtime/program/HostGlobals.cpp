//===- HostGlobals.cpp - The globals that are not the language's own ------===//

#include "runtime/builtins/Upcalls.h"
#include "runtime/node/LazyProperties.h"
#include "runtime/program/Test262Host.h"
#include "runtime/program/TestIntrinsics.h"

namespace kiln {

void defineHostGlobals(Runtime &rt, Object *global) {
  if (rt.realm == &rt.mainRealm)
    defineLazyProperties(rt, global, kLazyGlobals);
  if (rt.options.test262)
    defineTest262Host(rt, global);
  if (rt.options.testIntrinsics)
    defineTestIntrinsics(rt, global);
}

} // namespace kiln

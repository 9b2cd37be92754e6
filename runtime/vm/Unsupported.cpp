//===- Unsupported.cpp - Stands in until runtime/regexp/ is linked --------===//

#include "runtime/vm/Errors.h"
#include "runtime/vm/Literals.h"

namespace kiln {

[[gnu::weak]] Result<Value> newRegExp(Runtime &rt, String *, String *) {
  return throwError(rt, IntrinsicId::ErrorPrototype, "RegExp is not supported yet");
}

} // namespace kiln

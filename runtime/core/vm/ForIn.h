//===- ForIn.h - The keys of a for-in loop --------------------------------===//
#pragma once

#include "runtime/core/object/Object.h"

namespace kiln {

struct ForInState : Cell {
  KILN_CELL_KIND(ForInState)
  /// Both are null if there is nothing to enumerate.
  Object *object;
  ValueArray *keys;
  uint32_t position;
  /// Of the keys to give, which are the first of `keys`.
  uint32_t count;
  /// The object is an array, and the first so many keys are 0, 1 and so on.
  uint32_t elementCount;
  /// While the object has this shape it has all the keys. 0 if they must each be looked up.
  ShapeIndex shape;
  /// With that shape, the first so many keys are those of its inline slots.
  uint32_t inlineCount;
};

Result<Value> forInOpen(Runtime &rt, Value object);
/// The next key, or Empty when done.
Result<Value> forInStep(Runtime &rt, Value state);

} // namespace kiln

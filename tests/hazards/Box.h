//===- Box.h - A cell, and functions on it that lie in another unit -------===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

struct Box : Record {
  Value value;
  Box *next;
};

Box *createBox(Runtime &rt);
/// Gives the first.
Box *createTwoBoxes(Runtime &rt);
void allocateSomething(Runtime &rt);
Value &valueOf(Box *box);
void assign(Value &slot, Value value);
bool read(Value &slot);

} // namespace kiln

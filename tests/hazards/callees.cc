// What barriers.cc calls. The tool must carry what it learns here over to that unit.
#include "tests/hazards/Box.h"

namespace kiln {

Box *createBox(Runtime &rt) { return createRecord<Box>(rt, Value::undefined(), nullptr); }

Box *createTwoBoxes(Runtime &rt) {
  Box *first = createBox(rt);
  createBox(rt)->next = first;
  return first;
}

void allocateSomething(Runtime &rt) { createBox(rt); }
Value &valueOf(Box *box) { return box->value; }
void assign(Value &slot, Value value) { slot = value; }
bool read(Value &slot) { return slot.isCell(); }

} // namespace kiln

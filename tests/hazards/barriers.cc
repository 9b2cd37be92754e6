// Stores that need a barrier, and stores that do not. callees.cc defines the functions.
#include "tests/hazards/Box.h"

#include <cstring>

namespace kiln {

void oldCells(Runtime &rt, Box *box, Box *other, Array *array, Value value) {
  box->value = value;                                       // hazard: missing-barrier
  box->next = other;                                        // hazard: missing-barrier
  array->elements[0] = value;                               // hazard: missing-barrier
  array->values().back() = value;                           // hazard: missing-barrier
  std::memmove(array->elements, array->elements + 1, 8);    // hazard: missing-barrier
  std::ranges::copy(std::span(&value, 1), array->elements); // hazard: missing-barrier
  std::swap(value, box->value);                             // hazard: missing-barrier
  for (Value &element : array->values())
    element = value; // hazard: missing-barrier
  Value &alias = valueOf(box);
  alias = value;             // hazard: missing-barrier
  assign(box->value, value); // hazard: missing-barrier

  rt.heap.store(box, box->value, value);
  box->value = Value::int32(1);
  box->next = nullptr;
  assign(value, box->value);
  read(box->value);
}

void separateBarriers(Runtime &rt, Box *box, Box *other, Value value, bool isRare) {
  box->value = value;
  rt.heap.writeBarrier(box, &box->value, value);

  other->value = value; // hazard: missing-barrier
  rt.heap.writeBarrierAll(box);

  allocateSomething(rt);
  box->value = value; // hazard: missing-barrier
  allocateSomething(rt);
  rt.heap.writeBarrier(box, &box->value, value);

  box->value = value; // hazard: missing-barrier
  if (isRare)
    rt.heap.writeBarrier(box, &box->value, value);
}

void freshCells(Runtime &rt, Value value, void (*callback)()) {
  Box *box = createBox(rt);
  box->value = value;
  read(value);
  assign(box->value, value);
  box->next = createBox(rt); // hazard: missing-barrier

  box = createBox(rt);
  box->value = value;
  callback();
  box->value = value; // hazard: missing-barrier

  box = createBox(rt);
  for (int i = 0; i < 2; ++i) {
    box->value = value; // hazard: missing-barrier
    allocateSomething(rt);
  }

  createTwoBoxes(rt)->value = value; // hazard: missing-barrier
}

} // namespace kiln

// Heap pointers that the collector can and cannot see.
#include "runtime/builtins/Builtin.h"
#include "runtime/core/gc/Tracer.h"

#include <functional>
#include <map>
#include <memory>

namespace kiln {

struct Weighted {
  int weight;
  Value value;
};

void containers(Runtime &rt, const std::vector<Value> &borrowed, Object *object) {
  std::vector<Value> values;                    // hazard: untraced-container
  std::vector<Weighted> pairs;                  // hazard: untraced-container
  std::map<int, std::vector<String *>> nested;  // hazard: untraced-container
  std::optional<std::vector<PropertyKey>> keys; // hazard: untraced-container
  auto boxed = std::make_unique<Weighted>();    // hazard: untraced-container
  delete new Weighted;                          // hazard: untraced-container
  std::function<void()> closure = [object] {};  // hazard: untraced-container
  static Object *cached;                        // hazard: untraced-container

  RootedVector<Value> rooted(rt);
  std::vector<int> numbers;
  std::array<Value, 4> onStack;
  std::vector<Value> excused; // gc-safe: it stays empty.
  // The next comment gives no reason.
  // gc-safe:
  std::vector<Value> unexplained; // hazard: untraced-container
  int harmless;                   // gc-safe: idle. // hazard: idle-excuse
}

Value rootedGlobal;
void addRoots(Runtime &rt) { rt.heap.addRootRange({&rootedGlobal, 1}); }

struct Registry {
  void trace(Tracer &tracer) {
    for (const Pair &pair : seen)
      tracer.visit(pair.value);
  }
  std::vector<int> counts;
  std::vector<Value> forgotten; // hazard: untraced-container
  struct Pair {
    Value value;
  };
  std::vector<Pair> seen;
};

struct Bag : Cell {
  KILN_CELL_KIND(AccessorPair)
  Value visited;
  Object *visitedByHelper;
  Value missed;        // hazard: untraced-field
  Object *onlyTested;  // hazard: untraced-field
  String *inOtherHook; // hazard: untraced-field
  size_t count;
};

void traceRest(Tracer &tracer, Bag *bag) { tracer.visit(bag->visitedByHelper); }

void traceAccessorPair(Tracer &tracer, Cell *cell) {
  if (cell->as<Bag>()->onlyTested)
    tracer.visit(cell->as<Bag>()->visited);
  traceRest(tracer, cell->as<Bag>());
}

void traceSymbol(Tracer &tracer, Cell *cell) { tracer.visit(cell->as<Bag>()->inOtherHook); }

struct Slotted : SlottedObject {
  KILN_CELL_KIND(Promise)
  Value everyWordIsRead;
};

struct SlottedWithWrongRow : SlottedObject {
  KILN_CELL_KIND(Date)
  Value unread; // hazard: untraced-field
};

} // namespace kiln

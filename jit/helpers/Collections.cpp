//===- Collections.cpp - Maps and Sets, for compiled code -----------------===//

#include "runtime/builtins/collections/Collections.h"
#include "jit/helpers/Definitions.h"
#include "runtime/builtins/js/ScriptSupport.h"

namespace kiln::helpers {

extern "C" {

Value kilnHelperMapGet(Map *map, Value key) { return kilnMapGet(rt, map, key); }
uint64_t kilnHelperMapHas(Map *map, Value key) { return kilnMapHas(rt, map, key) ? 1 : 0; }
void kilnHelperMapSet(Map *map, Value key, Value value) { kilnMapSet(rt, map, key, value); }
uint64_t kilnHelperAdvanceCursor(ScriptCursor *cursor) { return advanceCursor(rt, cursor) ? 1 : 0; }
KILN_COLD_HELPER const Value *kilnHelperAdvanceIterator(TableIterator *iterator) {
  return iterator->cursor.advance(rt, iterator);
}
uint64_t kilnHelperSetHas(Set *set, Value key) { return kilnSetHas(rt, set, key) ? 1 : 0; }
void kilnHelperSetAdd(Set *set, Value key) { kilnSetAdd(rt, set, key); }

} // extern "C"

} // namespace kiln::helpers

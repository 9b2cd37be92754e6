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
/// The position of the next entry among the table's present ones, or else of their end.
KILN_COLD_HELPER uint64_t kilnHelperSeekEntry(OrderedTable *table, ValueArray *entries,
                                              uint64_t position) {
  TableCursor cursor{table, entries, position};
  return cursor.advance(rt) != nullptr ? cursor.position - 1 : table->used;
}
uint64_t kilnHelperSetHas(Set *set, Value key) { return kilnSetHas(rt, set, key) ? 1 : 0; }
void kilnHelperSetAdd(Set *set, Value key) { kilnSetAdd(rt, set, key); }

} // extern "C"

} // namespace kiln::helpers

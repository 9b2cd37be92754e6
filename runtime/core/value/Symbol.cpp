//===- Symbol.cpp - Symbols and private names -----------------------------===//

#include "runtime/core/value/Symbol.h"

#include "runtime/core/gc/Tracer.h"
#include "runtime/core/state/Runtime.h"
#include "runtime/core/string/String.h"

namespace kiln {

Symbol *Symbol::create(Runtime &rt, String *description, uint8_t flags) {
  auto *symbol = rt.heap.allocateCell<Symbol>(makeHeader(kKind, flags));
  symbol->description = description;
  return symbol;
}

void traceSymbol(Tracer &tracer, Cell *cell) { tracer.visit(cell->as<Symbol>()->description); }

} // namespace kiln

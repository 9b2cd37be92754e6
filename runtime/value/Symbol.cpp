//===- Symbol.cpp - Symbols and private names -----------------------------===//

#include "runtime/value/Symbol.h"

#include "runtime/gc/Tracer.h"
#include "runtime/string/String.h"
#include "runtime/vm/Runtime.h"

namespace kiln {

Symbol *Symbol::create(Runtime &rt, String *description, uint8_t flags) {
  auto *symbol = rt.heap.allocateCell<Symbol>(makeHeader(kKind, flags));
  symbol->description = description;
  return symbol;
}

void traceSymbol(Tracer &tracer, Cell *cell) { tracer.visit(cell->as<Symbol>()->description); }

} // namespace kiln

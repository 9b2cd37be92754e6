//===- Arguments.h - Arguments objects ------------------------------------===//
#pragma once

#include "runtime/core/object/Function.h"

namespace kiln {

struct ByteArray;

/// Element i aliases slot i of `scope` until it is deleted or redefined.
struct MappedArguments : Object {
  KILN_CELL_KIND(MappedArguments)
  bool isMapped(uint32_t index) const;

  Scope *scope;
  /// A nonzero byte for each element that is no longer mapped. Null while all are.
  ByteArray *unmapped;
  uint32_t mappedCount;
};

/// Of CellKind::Arguments. `callee` is only exposed by a sloppy function.
Object *createArguments(Runtime &rt, Function *callee, const Value *args, uint32_t count);
Object *createMappedArguments(Runtime &rt, Function *callee, const Value *args, uint32_t count,
                              Scope *scope);

/// The elements of an arguments object whose length and elements are all in place; else null.
Array *intactArgumentsElements(Runtime &rt, Object *object);

} // namespace kiln

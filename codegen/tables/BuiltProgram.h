//===- BuiltProgram.h - What `kiln build` puts into an executable ---------===//
//
// The back end writes these structs word by word, as the symbol `kilnProgram`.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/tables/TableFormat.h"

namespace kiln {

class Value;
struct Code;
struct PropertyCache;

/// Some compiled functions, and the memory that they refer to.
struct CompiledCode {
  const TableHeader *tables;
  uint64_t *cells;
  Value *values;
  PropertyCache *caches;
  /// The address of each function of the tables.
  const void *const *functions;
};

struct BuiltUnit {
  /// Null for the builtins, whose image is in the runtime.
  const uint8_t *image;
  Code *codes;
  Value *variables;
  /// For text that the program evaluates, its keyOfEvalText. Else null.
  const char *evalKey;
  uint64_t evalKeyLength;
};

/// The regexp::NativeMatcher of a literal, for one kind of subject.
struct BuiltRegExp {
  const char16_t *source;
  uint64_t sourceLength;
  uint64_t flags;
  uint64_t isWide;
  void (*function)();
  const uint8_t *tables;
};

struct BuiltProgram {
  CompiledCode code;
  const BuiltUnit *units;
  uint64_t unitCount;
  /// Sorted by source, flags and kind.
  const BuiltRegExp *regExps;
  uint64_t regExpCount;
  /// Defaults for the runtime, written as in KILN_OPTIONS.
  const char *options;
};

/// The linker marks its end with a symbol.
#define KILN_CODE_SECTION "kiln_code"

} // namespace kiln

//===- Symbol.h - Symbols and private names -------------------------------===//
#pragma once

#include "runtime/core/value/Value.h"

namespace kiln {

struct Symbol : Cell {
  KILN_CELL_KIND(Symbol)
  /// In byte 1 of the header.
  enum Flag : uint8_t {
    /// A `#name` or a key of the runtime's own: never inherited, listed or intercepted.
    kPrivate = 1,
    /// Made by Symbol.for.
    kRegistered = 2,
  };

  static Symbol *create(Runtime &rt, String *description, uint8_t flags = 0);

  bool isPrivate() const { return (layoutIndex() & kPrivate) != 0; }
  bool isRegistered() const { return (layoutIndex() & kRegistered) != 0; }

  /// May be null.
  String *description;
};

} // namespace kiln

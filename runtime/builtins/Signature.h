//===- Signature.h - The parameter types of native builtins ---------------===//
//
// A builtin takes any of these, `Runtime &`, and a `Value` for each argument.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/value/Value.h"

#include <span>

namespace kiln {

/// The receiver.
struct This : Value {};
/// Undefined unless the builtin is being constructed.
struct NewTarget : Value {};

/// All the arguments, for a builtin that counts them.
struct CallArgs : std::span<const Value> {
  using span::span;
  CallArgs(std::span<const Value> values) : span(values) {}

  /// Undefined past the end.
  Value operator[](size_t index) const {
    return index < size() ? data()[index] : Value::undefined();
  }
  /// Those from `first` on, which may be none.
  CallArgs from(size_t first) const { return first < size() ? subspan(first) : span(); }
};

} // namespace kiln

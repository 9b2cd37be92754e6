//===- Substitution.h - What string and RegExp methods share --------------===//
#pragma once

#include "runtime/string/StringBuilder.h"

namespace kiln {

/// ECMA-262 #sec-isregexp
Result<bool> isRegExp(Runtime &rt, Value value);

/// A match that is being replaced.
struct Match {
  String *subject;
  String *matched;
  uint32_t position;
  /// Strings or undefined, from group 1 on.
  std::span<const Value> captures = {};
  /// An object or undefined.
  Value namedCaptures = Value::undefined();
};

/// ECMA-262 #sec-getsubstitution. `replacement` is flat.
Result<void> appendSubstitution(Runtime &rt, StringBuilder &out, String *replacement,
                                const Match &match);

} // namespace kiln

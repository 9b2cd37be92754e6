//===- Substitution.h - What string and RegExp methods share --------------===//
#pragma once

#include "runtime/core/string/StringBuilder.h"

namespace kiln {

/// ECMA-262 #sec-isregexp
Result<bool> isRegExp(Runtime &rt, Value value);

/// A match that is being replaced.
struct Match {
  String *subject;
  uint32_t position;
  uint32_t length;
  /// The groups, from the whole match on, in one of two forms: as strings or undefined, or as
  /// their starts and ends in the subject, which are negative if there are none.
  std::span<const Value> texts = {};
  std::span<const int32_t> bounds = {};
  /// An object or undefined.
  Value namedCaptures = Value::undefined();
};

/// ECMA-262 #sec-getsubstitution. `replacement` is flat.
Result<void> appendSubstitution(Runtime &rt, StringBuilder &out, String *replacement,
                                const Match &match);

} // namespace kiln

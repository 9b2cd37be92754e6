//===- Inspect.h - Values as Node's console shows them --------------------===//
//
// All text here is UTF-8.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/builtins/Signature.h"
#include "runtime/value/Result.h"

#include <string>

namespace kiln {

struct InspectOptions {
  /// How many levels of nested objects are spelled out.
  double depth = 2;
  /// Whether properties that are not enumerable are listed.
  bool showHidden = false;
};

/// Reads `depth` and `showHidden` from an options object, if it is one.
Result<InspectOptions> readInspectOptions(Runtime &rt, Value options);

/// util.inspect
Result<void> appendInspection(Runtime &rt, std::string &out, Value value,
                              InspectOptions options = {});
/// util.format
Result<void> appendFormatted(Runtime &rt, std::string &out, CallArgs args);

} // namespace kiln

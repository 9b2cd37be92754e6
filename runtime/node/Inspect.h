//===- Inspect.h - Values as Node's console shows them --------------------===//
//
// All text here is UTF-8.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/builtins/Signature.h"
#include "runtime/node/InspectOptions.h"

#include <string>

namespace kiln {

/// util.inspect
Result<void> appendInspection(Runtime &rt, std::string &out, Value value,
                              const InspectOptions &options = {});
/// What console.table prints for the object `data`.
Result<String *> renderTable(Runtime &rt, Value data, Value columns);
/// util.format
Result<void> appendFormatted(Runtime &rt, std::string &out, CallArgs args,
                             const InspectOptions &options = {});

} // namespace kiln

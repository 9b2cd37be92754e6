//===- Library.h - Loading the scripts and bindings behind Node's API -----===//
#pragma once

#include "runtime/builtins/Builtin.h"

namespace kiln {

/// What `require` is in the scripts of lib/: the exports of a builtin module, of "internal/NAME" or
/// of "binding/NAME".
Result<Value> requireLibrary(Runtime &rt, std::string_view name);

/// Runs the script or binding once, and adds a function that throws for each of `missingMembers`.
/// If there are such members, there need be no script.
Result<Value> loadLibraryModule(Runtime &rt, std::string_view name,
                                std::string_view missingMembers = {});

/// Calls an export of a script.
Result<Value> callLibrary(Runtime &rt, std::string_view script, std::string_view function,
                          std::initializer_list<Value> args);

/// Gives the pending exception the `code` property that Node's own errors have.
Thrown withErrorCode(Runtime &rt, std::string_view code, Thrown thrown);

} // namespace kiln

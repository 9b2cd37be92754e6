//===- CallSites.h - Stack traces as objects ------------------------------===//
#pragma once

#include "runtime/vm/Tiering.h"

#include <span>
#include <string>

namespace kiln {

struct Array;

/// The first line of a `stack`. As in Node, it has the name and message of when it is first read.
Result<String *> headingOfStack(Runtime &rt, Object *error);

/// What V8 puts before the name of a method: the class that declares it, or "Object". V8 asks the
/// receiver, which compiled code does not keep. Empty for any other function.
std::string typeNameOf(const Code &code);

/// What lib/internal/call_site.js makes CallSite objects of.
Array *describeCalls(Runtime &rt, std::span<const CodePosition> positions);

/// What Error.prepareStackTrace gives, or Empty if the program has none.
Result<Value> prepareStackTrace(Runtime &rt, Object *error,
                                std::span<const CodePosition> positions);

} // namespace kiln

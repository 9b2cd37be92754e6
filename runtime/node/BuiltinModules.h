//===- BuiltinModules.h - Node's builtin modules, by name -----------------===//
//
// Every `name` here may start with `node:`.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/value/Result.h"

#include <string_view>
#include <vector>

namespace kiln {

/// Whether Node has such a module, supported or not. A few need the `node:`.
bool isBuiltinModule(std::string_view name);
/// What `module.builtinModules` lists.
std::vector<std::string_view> builtinModuleNames();

/// The exports of a builtin module, which are made once. Their own enumerable keys are the names
/// that an ES module can import.
Result<Value> requireBuiltin(Runtime &rt, std::string_view name);

/// Whether Node's module has this member, and kiln's only throws an error that names it.
bool isUnsupportedMember(std::string_view name, std::string_view member);

} // namespace kiln

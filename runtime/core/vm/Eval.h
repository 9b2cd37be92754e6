//===- Eval.h - Compiling and running source text at run time -------------===//
#pragma once

#include "runtime/core/state/Code.h"

namespace kiln {

struct CompileResult;

/// The CallEval instruction, in a function of `code`.
Result<Value> callEval(Runtime &rt, Code &code, Value callee, Value receiver, Value array,
                       uint32_t environment, const Value *scopes, uint32_t scopeCount);
/// The global `eval`, called in any other way.
Result<Value> indirectEval(Runtime &rt, Value source);

/// Makes a unit of the running realm, or throws the file's SyntaxError.
Result<Unit *> adoptCompiledFile(Runtime &rt, CompileResult result);
/// Compiles UTF-8 `source` into a unit of the running realm, or throws its SyntaxError.
Result<Unit *> compileUnit(Runtime &rt, std::string_view source, std::string_view fileName,
                           SourceKind kind);
/// The function that the Function constructor makes. `keywords` is such as "async function*".
Result<Value> compileDynamicFunction(Runtime &rt, std::string_view keywords, String *parameters,
                                     String *body);

} // namespace kiln

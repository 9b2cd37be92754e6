//===- BuiltEval.h - Text that a build compiles before it is evaluated ----===//
#pragma once

#include "frontend/Compile.h"

#include <map>
#include <string>
#include <vector>

namespace kiln {

struct Runtime;
struct Unit;

/// The source of an indirect eval; or the keywords, parameters and body of a Function constructor.
using EvalText = std::vector<std::string>;

/// Of the main realm's units that are kept for when their text comes again.
std::map<const Unit *, EvalText> evaluatedTexts(Runtime &rt);

CompileResult compileEvalText(const EvalText &text, const CompileOptions &options);
std::string keyOfEvalText(const EvalText &text);
/// The text with this key will run as `unit`.
void offerEvalUnit(Runtime &rt, std::string key, Unit &unit);

} // namespace kiln

//===- Source.cpp - Fuzzes the JavaScript and TypeScript frontend ---------===//
//
// Any text gives a diagnostic that can be printed, or bytecode that passes the verifier.
//
//===----------------------------------------------------------------------===//

#include "frontend/bytecode/Verifier.h"
#include "frontend/typescript/EraseTypes.h"
#include "tests/fuzz/targets/Target.h"

namespace kiln::fuzz {
namespace {

void checkDiagnostic(const Diagnostic &error) {
  require(formatDiagnostic(error).find("input.js") != std::string::npos, "an error has no place");
}

void checkCompiled(const CompileResult &result) {
  if (result.error)
    return checkDiagnostic(*result.error);
  std::string fault = verify(result.image());
  require(fault.empty(), fault);
}

} // namespace

void tryInput(std::string_view input) {
  // The length picks the goal, so that any source file is a seed as it stands.
  constexpr SourceKind kKinds[] = {SourceKind::CommonJs, SourceKind::Module, SourceKind::Script,
                                   SourceKind::Eval};
  size_t goal = input.size() % (std::size(kKinds) + 1);
  if (goal < std::size(kKinds))
    return checkCompiled(compile(input, "input.js", kKinds[goal], {.stackLimit = stackLimit()}));
  if (ErasedSource erased = eraseTypes(input, "input.js", stackLimit()); erased.error)
    checkDiagnostic(*erased.error);
}

} // namespace kiln::fuzz

//===- Upcalls.h - What the builtins ask of the folders above them --------===//
#pragma once

namespace kiln {

struct Object;
struct Runtime;

/// Adds the globals that are not the language's own. runtime/program/ defines it.
void defineHostGlobals(Runtime &rt, Object *global);

} // namespace kiln

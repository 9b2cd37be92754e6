//===- ExecutableMain.cpp - The `main` of every built executable ----------===//

#include "jit/tiering/Tiers.h"
#include "runtime/vm/Program.h"
#include "runtime/vm/Runtime.h"

extern "C" {
extern const kiln::BuiltProgram kilnProgram;
// The linker defines it, unless the program has no machine code.
[[gnu::weak]] extern const char kilnCodeEnd[] asm("__stop_" KILN_CODE_SECTION);
}

int main(int argc, char **argv) {
  using namespace kiln;
  RuntimeOptions options;
  options.parse(kilnProgram.options);
  options.parseEnvironment();
  Runtime &rt = kilnRuntime;
  rt.initialize(options);

  // The executable stands for both Node and the entry file.
  std::vector<const char *> arguments(argv, argv + argc);
  arguments.insert(arguments.begin(), argv[0]);
  rt.arguments = arguments;
  return runProgram(rt, Tiers::install(rt).load(kilnProgram, kilnCodeEnd));
}

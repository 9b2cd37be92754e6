//===- ExecutableMain.cpp - The `main` of every built executable ----------===//

#include "driver/executable/CpuCheck.h"
#include "jit/profiler/Profilers.h"
#include "jit/tiering/Tiers.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/node/EmbeddedFiles.h"
#include "runtime/program/Program.h"
#include "runtime/system/Output.h"
#include "runtime/system/SourceFile.h"

extern "C" {
extern const kiln::BuiltProgram kilnProgram;
extern const kiln::EmbeddedArchive kilnArchive;
// The linker defines it, unless the program has no machine code.
[[gnu::weak]] extern const char kilnCodeEnd[] asm("__stop_" KILN_CODE_SECTION);
}

int main(int argc, char **argv) {
  using namespace kiln;
  requireCpuFeatures();
  RuntimeOptions options;
  options.parse(kilnProgram.options);
  options.parseEnvironment();
  Runtime &rt = kilnRuntime;
  rt.initialize(options);

  mountEmbeddedFiles(kilnArchive);
  // Programs compare argv[1] with their own path, to tell whether they are the entry file.
  std::string entryPath(embeddedEntryFile()->path());
  // A program that starts its own executable takes it for Node, and names the script to run.
  const char *script = secure_getenv("KILN_SCRIPT");
  bool runsOtherScript = script != nullptr && entryPath != script;
  if (runsOtherScript)
    entryPath = script;
  if (script != nullptr)
    unsetenv("KILN_SCRIPT");
  std::vector<const char *> arguments{executablePath().c_str(), entryPath.c_str()};
  arguments.insert(arguments.end(), argv + std::min(argc, 1), argv + argc);
  rt.arguments = arguments;
  Tiers &tiers = Tiers::install(rt);
  startProfilers(rt);
  Unit &entry = tiers.load(kilnProgram, kilnCodeEnd);
  // The list is newest first, and the entry file was made before the other modules.
  for (Unit *unit = rt.units; unit != &entry; unit = unit->next)
    offerUnit(*unit);
  if (!runsOtherScript)
    return runProgram(rt, entry);
  offerUnit(entry);
  Result<Unit *> other = takeUnitOf(rt, entryPath);
  if (!other.isException())
    return runProgram(rt, *other.value());
  writeOutput(Stream::Error, takeErrorMessage(rt) + '\n');
  return 1;
}

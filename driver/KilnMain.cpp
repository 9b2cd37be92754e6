//===- KilnMain.cpp - The `kiln` command ----------------------------------===//
//
// It runs and checks programs, and hands builds to another executable, so that it never
// loads LLVM.
//
//===----------------------------------------------------------------------===//

#include "driver/check/Check.h"
#include "driver/cli/CommandLine.h"
#include "driver/cli/Config.h"
#include "driver/cli/Files.h"
#include "driver/cli/LocalePackage.h"
#include "jit/profiler/Profilers.h"
#include "jit/tiering/Tiers.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/node/Parts.h"
#include "runtime/node/intl/LocaleData.h"
#include "runtime/program/Program.h"
#include "runtime/system/Output.h"
#include "runtime/system/SourceFile.h"

#include <iostream>
#include <unistd.h>

namespace kiln {
namespace {

/// The program that `kiln run` is given, from a file or not.
struct EntryFile {
  explicit EntryFile(const RunCommand &command) : name(command.input.file) {
    // As in Node, text with no file has a name in brackets, and lies in the working folder.
    if (command.code || name == "-")
      name = command.code ? "[eval]" : "[stdin]";
    path = std::filesystem::absolute(name).lexically_normal();
    if (command.code)
      text = *command.code;
    else if (command.input.file == "-")
      text.assign(std::istreambuf_iterator(std::cin), {});
    else
      text = readFile(name);
  }

  std::string name;
  std::string path;
  std::string text;
};

ImageBuffer compileEntry(Runtime &rt, EntryFile &entry, std::optional<SourceKind> kind) {
  std::string path = canonicalPath(entry.path);
  std::string text = std::move(entry.text);
  CompileResult result;
  if (compileModule(rt, {path, text, path, kind}, {}, result).isException())
    throw CommandError{"kiln: " + takeErrorMessage(rt) + "\n"};
  if (result.error) {
    result.error->fileName = entry.name;
    throw CommandError{formatDiagnostic(*result.error)};
  }
  return std::move(result.buffer);
}

/// The runtime calls it, and no exception may pass through that.
std::string packLocaleDataOrExit(const Config &config) {
  try {
    return packLocaleData(allPartNames(), config.languages);
  } catch (const CommandError &error) {
    writeOutput(Stream::Error, error.message);
    std::exit(1);
  }
}

[[noreturn]] void run(const RunCommand &command) {
  EntryFile entry(command);
  RuntimeOptions options;
  Config config = Config::forEntry(entry.path);
  options.parse(config.runtimeOptions());
  options.parseEnvironment();
  provideLocaleData([&] { return packLocaleDataOrExit(config); });

  std::vector<const char *> arguments{executablePath().c_str()};
  if (!command.code)
    arguments.push_back(command.input.file == "-" ? "-" : entry.path.c_str());
  for (const std::string &argument : command.arguments)
    arguments.push_back(argument.c_str());
  Runtime &rt = kilnRuntime;
  rt.initialize(options);
  rt.arguments = arguments;
  Tiers::install(rt);
  startProfilers(rt);
  ImageBuffer buffer = compileEntry(rt, entry, command.input.kind);
  // Returning would free the image, which the JIT's thread may still be reading.
  std::exit(runProgram(rt, Unit::create(rt, buffer.image())));
}

} // namespace
} // namespace kiln

int main(int argc, char **argv) {
  return kiln::runCommandLine(argc, argv, [&](const kiln::Command &command) -> int {
    if (const auto *run = std::get_if<kiln::RunCommand>(&command))
      kiln::run(*run);
    if (const auto *check = std::get_if<kiln::CheckCommand>(&command)) {
      kiln::kilnRuntime.initialize({});
      return kiln::runCheck(kiln::kilnRuntime, *check);
    }
    std::filesystem::path builder = kiln::supportDirectory() / "kiln-build";
    execv(builder.c_str(), argv);
    throw kiln::fileError("run", builder);
  });
}

//===- Linker.cpp - Links object files with lld, in this process ----------===//

#include "driver/build/Linker.h"

#include "codegen/llvm/Backend.h"
#include "driver/cli/Files.h"

#include <lld/Common/Driver.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/raw_ostream.h>

#include <deque>
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <sys/mman.h>

LLD_HAS_DRIVER(elf)

namespace kiln {
namespace {

/// lld wants paths. A file in memory has one, and leaves nothing behind if the build is killed.
class MemoryFile {
public:
  explicit MemoryFile(std::string_view contents)
      : descriptor(memfd_create("kiln", 0)),
        stream(descriptor, /*shouldClose=*/true, /*unbuffered=*/true) {
    if (descriptor < 0)
      throw fileError("create", "a file in memory");
    stream << contents;
  }
  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor); }

private:
  int descriptor;
  llvm::raw_fd_ostream stream;
};

std::string link(std::span<const std::string> objects, std::vector<std::string> arguments) {
  std::deque<MemoryFile> inputs;
  for (const std::string &object : objects)
    arguments.push_back(inputs.emplace_back(object).path());
  llvm::SmallString<0> output;
  if (std::error_code error = llvm::sys::fs::createTemporaryFile("kiln", "out", output))
    throw fileError("create", "a temporary file", error);
  llvm::FileRemover remover(output);
  std::vector<const char *> argv{"ld.lld", "-o", output.c_str()};
  for (const std::string &argument : arguments)
    argv.push_back(argument.c_str());

  std::string errors;
  llvm::raw_string_ostream errorStream(errors);
  if (lld::lldMain(argv, errorStream, errorStream, {{lld::Gnu, &lld::elf::link}}).retCode != 0)
    throw CommandError{"kiln: linking failed:\n" + errors};
  return readFile(output.c_str());
}

/// Where this machine keeps a library that kiln itself has loaded.
std::string pathOfLoaded(const char *library) {
  link_map *loaded = nullptr;
  dlinfo(dlopen(library, RTLD_LAZY | RTLD_NOLOAD), RTLD_DI_LINKMAP, static_cast<void *>(&loaded));
  return loaded->l_name;
}

std::vector<std::string> runtimeArguments(bool isStatic) {
  std::string runtime = supportDirectory() / "kiln-runtime.o";
  if (!isStatic)
    return {"--as-needed",
            std::string("--dynamic-linker=/lib64/") + LD_SO,
            runtime,
            pathOfLoaded(LIBM_SO),
            pathOfLoaded(LIBC_SO),
            pathOfLoaded(LD_SO)};
  std::filesystem::path folder = supportDirectory() / "static";
  return {"--static",
          folder / "crti.o",
          runtime,
          folder / "libm.a",
          folder / "libc.a",
          folder / "libgcc.a",
          folder / "libgcc_eh.a",
          folder / "crtn.o"};
}

/// A bit for each row of CpuFeatures.def that code for `cpu` may use.
uint32_t cpuNeeds(const std::string &cpu) {
  uint32_t needs = 0;
  uint32_t row = 0;
#define KILN_CPU_FEATURE(name, feature) needs |= uint32_t{mayUseFeature(cpu, name)} << row++;
#include "driver/executable/CpuFeatures.def"
  return needs;
}

} // namespace

std::string linkExecutable(std::span<const std::string> objects, const LinkOptions &options) {
  std::vector<std::string> arguments = runtimeArguments(options.isStatic);
  arguments.insert(arguments.end(),
                   {"--gc-sections", "-z", "nostart-stop-gc", "--hash-style=gnu",
                    options.strips ? "--strip-all" : "--strip-debug",
                    "--defsym=kilnCpuNeeds=" + std::to_string(cpuNeeds(options.cpu))});
  for (std::string_view part : options.parts)
    arguments.push_back(
        std::string("--defsym=kilnLinked_").append(part).append("=kilnPart_").append(part));
  return link(objects, std::move(arguments));
}

std::string mergeObjects(std::span<const std::string> objects) {
  return link(objects, {"--relocatable", "--strip-debug"});
}

} // namespace kiln

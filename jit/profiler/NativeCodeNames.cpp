//===- NativeCodeNames.cpp - Names the code that is not a JavaScript function's -===//

#include "jit/profiler/NativeCodeNames.h"

#include "analysis/facts/FactsDump.h"
#include "frontend/regexp/Pattern.h"
#include "jit/regexp/RegExpJit.h"
#include "runtime/builtins/Tables.h"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace kiln {
namespace {

/// Calls `visit(name, start, end)` for each function of the running executable.
template <typename Visit> void forEachOwnFunction(Visit &&visit) {
  int file = open("/proc/self/exe", O_RDONLY | O_CLOEXEC);
  size_t size = lseek(file, 0, SEEK_END);
  void *mapped = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
  close(file);
  if (mapped == MAP_FAILED)
    return;
  const auto *bytes = static_cast<const char *>(mapped);
  const auto *header = static_cast<const Elf64_Ehdr *>(mapped);
  std::span sections(reinterpret_cast<const Elf64_Shdr *>(bytes + header->e_shoff),
                     header->e_shnum);
  for (const Elf64_Shdr &section : sections) {
    if (section.sh_type != SHT_SYMTAB)
      continue;
    const char *names = bytes + sections[section.sh_link].sh_offset;
    for (const Elf64_Sym &symbol :
         std::span(reinterpret_cast<const Elf64_Sym *>(bytes + section.sh_offset),
                   section.sh_size / sizeof(Elf64_Sym)))
      if (ELF64_ST_TYPE(symbol.st_info) == STT_FUNC)
        visit(names + symbol.st_name, symbol.st_value, symbol.st_value + symbol.st_size);
  }
  munmap(mapped, size);
}

} // namespace

NativeCodeNames::NativeCodeNames(const RegExpJit &regExps) {
  std::map<uintptr_t, std::string> byStart;
  for (size_t i = 0; i < kBuiltinCount; ++i) {
    auto id = static_cast<BuiltinId>(i);
    byStart.emplace(reinterpret_cast<uintptr_t>(kBuiltinRecords[i].entry), builtinPathOf(id));
    byStart.emplace(reinterpret_cast<uintptr_t>(typedAddressOf(id)), builtinPathOf(id));
  }
  byStart.erase(0);
  const std::string prefix = "RegExp: ";
  for (const BuiltRegExp &each : regExps.built)
    byStart.emplace(reinterpret_cast<uintptr_t>(each.function),
                    prefix + regexp::spell({each.source, each.sourceLength}, each.flags));
  for (const auto &[code, name] : regExps.profiled) {
    auto start = reinterpret_cast<uintptr_t>(code.data());
    ranges[start] = {start + code.size(), prefix + name};
  }

  forEachOwnFunction([&](std::string_view symbol, uintptr_t start, uintptr_t end) {
    if (auto found = byStart.find(start); found != byStart.end())
      ranges[start] = {end, found->second};
    // The mangled name of any member of kiln::Collector.
    else if (symbol.starts_with("_ZN4kiln9Collector"))
      ranges[start] = {end, std::string(kCollector)};
  });
}

std::string_view NativeCodeNames::nameAt(uintptr_t address) const {
  auto after = ranges.upper_bound(address);
  if (after == ranges.begin() || address >= std::prev(after)->second.end)
    return {};
  return std::prev(after)->second.name;
}

} // namespace kiln

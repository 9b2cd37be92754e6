//===- Placeholders.cpp - Keeps the program's numbering out of a module ---===//

#include "codegen/llvm/Placeholders.h"

#include <llvm/Object/ELF.h>

namespace kiln {
namespace {

constexpr llvm::StringLiteral kPlaceholderPrefix = "kiln.";

template <typename T> T &writable(const T &part) { return const_cast<T &>(part); }

} // namespace

std::string Placeholders::symbolFor(const std::string &name, int64_t offset) {
  return keepsNames ? name : kPlaceholderPrefix.str() + std::to_string(symbols.add({name, offset}));
}

void Placeholders::fillIn(std::string &object) const {
  using llvm::cantFail;
  using File = llvm::object::ELF64LEFile;
  File file = cantFail(File::create(object));
  auto sections = cantFail(file.sections());
  const File::Elf_Shdr &table = *llvm::find_if(
      sections, [](const auto &section) { return section.sh_type == llvm::ELF::SHT_SYMTAB; });
  llvm::StringRef oldNames = cantFail(file.getStringTableForSymtab(table));
  std::string names = oldNames.str();

  // By symbol index.
  std::vector<const std::pair<std::string, int64_t> *> meanings;
  for (const File::Elf_Sym &symbol : cantFail(file.symbols(&table))) {
    llvm::StringRef name = cantFail(symbol.getName(oldNames));
    size_t index = 0;
    bool isPlaceholder = name.consume_front(kPlaceholderPrefix) && !name.getAsInteger(10, index);
    meanings.push_back(isPlaceholder ? &symbols.all()[index] : nullptr);
    if (!isPlaceholder)
      continue;
    // Nothing will refer to the symbol of a number, but it needs a name that exists.
    writable(symbol).st_name = names.size();
    names.append(meanings.back()->first.empty() ? "kilnRuntime" : meanings.back()->first) += '\0';
  }
  for (const File::Elf_Shdr &section : sections) {
    if (section.sh_type != llvm::ELF::SHT_RELA)
      continue;
    for (const File::Elf_Rela &relocation : cantFail(file.relas(section))) {
      const auto *meaning = meanings[relocation.getSymbol(/*isMips64EL=*/false)];
      if (meaning == nullptr)
        continue;
      writable(relocation).r_addend += meaning->second;
      if (meaning->first.empty())
        writable(relocation).setSymbol(0, /*IsMips64EL=*/false);
    }
  }
  writable(sections[table.sh_link]).sh_offset = object.size();
  writable(sections[table.sh_link]).sh_size = names.size();
  object += names;
}

} // namespace kiln

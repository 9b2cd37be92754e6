//===- SiteLines.cpp - Follows sites through LLVM, as line numbers --------===//

#include "codegen/llvm/SiteLines.h"

#include <llvm/DebugInfo/DWARF/DWARFContext.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/ObjectFile.h>

namespace kiln {

void enableSiteLines(llvm::Function &function) {
  llvm::Module &module = *function.getParent();
  bool isFirst = module.debug_compile_units().empty();
  llvm::DIBuilder builder(module, /*AllowUnresolved=*/false,
                          isFirst ? nullptr : *module.debug_compile_units_begin());
  llvm::DIFile *file = builder.createFile("sites", "");
  if (isFirst) {
    module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
    builder.createCompileUnit(llvm::dwarf::DW_LANG_C, file, "kiln", /*isOptimized=*/true, "", 0, "",
                              llvm::DICompileUnit::LineTablesOnly);
  }
  function.setSubprogram(builder.createFunction(
      file, function.getName(), "", file, 0,
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), 0, llvm::DINode::FlagZero,
      llvm::DISubprogram::SPFlagDefinition | llvm::DISubprogram::SPFlagOptimized));
  builder.finalize();
}

llvm::DILocation *lineOfSite(llvm::Function &function, uint32_t site) {
  // kNone becomes 0, which is also what LLVM gives to code from several lines.
  return llvm::DILocation::get(function.getContext(), site + 1, 0, function.getSubprogram());
}

void addSiteRuns(const llvm::object::ObjectFile &object, Graphs graphs,
                 std::span<const uint32_t> ids, std::span<const uint32_t> sites,
                 ProgramTables &tables) {
  llvm::StringMap<uint32_t> idsByName;
  for (uint32_t id : ids)
    idsByName[graphs[id]->name] = id;
  // They are all in one section.
  std::map<uint64_t, uint32_t> idsByStart;
  for (const llvm::object::SymbolRef &symbol : object.symbols())
    if (auto found = idsByName.find(llvm::cantFail(symbol.getName())); found != idsByName.end())
      idsByStart[llvm::cantFail(symbol.getValue())] = found->second;

  std::unique_ptr<llvm::DWARFContext> context = llvm::DWARFContext::create(object);
  for (const std::unique_ptr<llvm::DWARFUnit> &unit : context->compile_units()) {
    for (const llvm::DWARFDebugLine::Row &row : context->getLineTableForUnit(unit.get())->Rows) {
      auto [start, id] = *std::prev(idsByStart.upper_bound(row.Address.Address));
      if (row.Line != 0 && !row.EndSequence)
        tables.addSiteRun(
            {id, static_cast<uint32_t>(row.Address.Address - start), sites[row.Line - 1]});
    }
  }
}

} // namespace kiln

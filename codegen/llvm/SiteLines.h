//===- SiteLines.h - Follows sites through LLVM, as line numbers ----------===//
//
// The profiler needs to know which inlined call any instruction belongs to. Line tables
// tell that without changing the code; the linker drops them afterwards.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "codegen/llvm/Backend.h"

namespace llvm {
class DILocation;
class Function;
namespace object {
class ObjectFile;
} // namespace object
} // namespace llvm

namespace kiln {

/// Lets the function's instructions have lines.
void enableSiteLines(llvm::Function &function);
/// `site` may be kNone.
llvm::DILocation *lineOfSite(llvm::Function &function, uint32_t site);

/// Adds the SiteRuns of the functions `ids`, which the object holds.
void addSiteRuns(const llvm::object::ObjectFile &object, Graphs graphs,
                 std::span<const uint32_t> ids, std::span<const uint32_t> sites,
                 ProgramTables &tables);

} // namespace kiln

//===- ExtremeChains.h - Reorders the minimums that a loop carries --------===//
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace kiln {

/// For after LLVM's optimizer, which would undo it.
void shortenExtremeChains(llvm::Function &function);

} // namespace kiln

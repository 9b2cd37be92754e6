//===- FloatUnits.h - Makes better use of the vector unit for doubles -----===//
#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace kiln {

/// These run after LLVM's optimizer, which would undo them.
void unboxInVectorRegisters(llvm::Function &function);
void pairDivisions(llvm::Function &function);

} // namespace kiln

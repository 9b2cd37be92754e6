//===- Chains.h - Shortens what one step of a loop waits for --------------===//
//
// These run after LLVM's optimizer, which would undo them.
//
//===----------------------------------------------------------------------===//
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>

namespace kiln {

void shortenExtremeChains(llvm::Function &function);
void shortenLookupChains(llvm::Function &function);

/// The same value, which instruction selection cannot take apart and regroup.
inline llvm::Value *opaqueCopyOf(llvm::IRBuilder<> &builder, llvm::Value *value) {
  auto *type = llvm::FunctionType::get(value->getType(), {value->getType()}, false);
  llvm::CallInst *copy = builder.CreateCall(llvm::InlineAsm::get(type, "", "=r,0", false), value);
  copy->setDoesNotAccessMemory();
  return copy;
}

} // namespace kiln

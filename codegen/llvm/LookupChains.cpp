//===- LookupChains.cpp - Table lookups that each wait for the last -------===//
//
// In `state = table[(state ^ byte) & 255] ^ rest`, three operations lie between one load and the
// next. The entry's low byte can be loaded by itself, and the other terms joined meanwhile, which
// leaves one.
//
//===----------------------------------------------------------------------===//

#include "codegen/llvm/Chains.h"

#include <llvm/IR/PatternMatch.h>

#include <optional>

namespace kiln {
namespace {

using namespace llvm::PatternMatch;

/// The low byte of a value, as the exclusive or of two.
struct SplitByte {
  /// Extended to 64 bits.
  llvm::Value *loaded;
  llvm::Value *rest;
};

/// A load from a table that one byte indexes.
bool isLookup(const llvm::Value *value) {
  const auto *load = llvm::dyn_cast<llvm::LoadInst>(value);
  const auto *address = load != nullptr && load->isSimple()
                            ? llvm::dyn_cast<llvm::GetElementPtrInst>(load->getPointerOperand())
                            : nullptr;
  return address != nullptr && llvm::isa<llvm::ZExtInst>(address->getOperand(1));
}

std::optional<SplitByte> splitStep(llvm::Value *value) {
  llvm::Value *entry = nullptr;
  llvm::Value *rest = nullptr;
  if (!match(value, m_Xor(m_Value(entry), m_Value(rest))))
    return std::nullopt;
  if (!isLookup(entry))
    std::swap(entry, rest);
  if (!isLookup(entry))
    return std::nullopt;
  auto *load = llvm::cast<llvm::LoadInst>(entry);
  llvm::IRBuilder<> builder(load);
  llvm::Value *loaded = builder.CreateZExt(
      builder.CreateLoad(builder.getInt8Ty(), load->getPointerOperand()), builder.getInt64Ty());
  builder.SetInsertPoint(llvm::cast<llvm::Instruction>(value));
  return SplitByte{loaded, builder.CreateTrunc(rest, builder.getInt8Ty())};
}

std::optional<SplitByte> splitCarried(llvm::PHINode *phi) {
  llvm::SmallDenseMap<llvm::BasicBlock *, SplitByte> parts;
  for (llvm::BasicBlock *from : phi->blocks())
    if (std::optional<SplitByte> step = splitStep(phi->getIncomingValueForBlock(from)))
      parts.try_emplace(from, *step);
  if (parts.empty())
    return std::nullopt;
  llvm::IRBuilder<> builder(phi);
  llvm::PHINode *loaded = builder.CreatePHI(builder.getInt64Ty(), phi->getNumIncomingValues());
  llvm::PHINode *rest = builder.CreatePHI(builder.getInt8Ty(), phi->getNumIncomingValues());
  for (llvm::BasicBlock *from : phi->blocks()) {
    builder.SetInsertPoint(from->getTerminator());
    if (!parts.contains(from))
      parts[from] = {builder.getInt64(0),
                     builder.CreateTrunc(phi->getIncomingValueForBlock(from), builder.getInt8Ty())};
    loaded->addIncoming(parts[from].loaded, from);
    rest->addIncoming(parts[from].rest, from);
  }
  return SplitByte{loaded, rest};
}

} // namespace

void shortenLookupChains(llvm::Function &function) {
  // Found first, since a rewritten lookup no longer looks like one.
  llvm::SmallVector<std::tuple<llvm::Instruction *, llvm::Value *, SplitByte>> indices;
  for (llvm::BasicBlock &block : function)
    for (llvm::Instruction &index : block) {
      llvm::Value *state = nullptr;
      llvm::Value *byte = nullptr;
      if (!match(&index, m_ZExt(m_c_Xor(m_Trunc(m_Value(state)), m_Value(byte)))) ||
          !byte->getType()->isIntegerTy(8) || !index.getType()->isIntegerTy(64))
        continue;
      auto *phi = llvm::dyn_cast<llvm::PHINode>(state);
      if (std::optional<SplitByte> split = phi != nullptr ? splitCarried(phi) : splitStep(state))
        indices.emplace_back(&index, byte, *split);
    }
  for (auto [index, byte, split] : indices) {
    llvm::IRBuilder<> builder(index);
    llvm::Value *early = builder.CreateZExt(builder.CreateXor(split.rest, byte), index->getType());
    index->replaceAllUsesWith(builder.CreateXor(split.loaded, opaqueCopyOf(builder, early)));
  }
}

} // namespace kiln

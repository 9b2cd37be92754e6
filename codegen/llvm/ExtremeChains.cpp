//===- ExtremeChains.cpp - Reorders the minimums that a loop carries ------===//

#include "codegen/llvm/Chains.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

namespace kiln {
namespace {

using namespace llvm::PatternMatch;

constexpr int kMaxDepth = 5;

/// Whether `isWanted` holds for the value, or for one that it is computed from without a phi.
bool comesFrom(const llvm::Value *value, llvm::function_ref<bool(const llvm::Value *)> isWanted,
               int depth = kMaxDepth) {
  const auto *source = llvm::dyn_cast<llvm::Instruction>(value);
  return isWanted(value) ||
         (source != nullptr && depth > 0 && !llvm::isa<llvm::PHINode, llvm::LoadInst>(source) &&
          llvm::any_of(source->operands(), [&](const llvm::Value *operand) {
            return comesFrom(operand, isWanted, depth - 1);
          }));
}

/// Nested minimums or maximums, with the constants that are added to parts of them.
class Extreme {
public:
  explicit Extreme(llvm::MinMaxIntrinsic *root) : root(root) {
    addTerms(root->getLHS(), 0, 1);
    addTerms(root->getRHS(), 0, 1);
  }

  void putCarriedTermLast() {
    auto isCarried = [&](const Term &term) {
      return comesFrom(term.value, [&](const llvm::Value *value) { return feedsBack(value); });
    };
    auto *carried = llvm::find_if(terms, isCarried);
    if (llvm::count_if(terms, isCarried) != 1 || carried->depth == 1)
      return;
    Term last = *carried;
    terms.erase(carried);
    auto cannotWrap = [&](const Term &term) {
      return term.added == last.added ||
             llvm::ComputeNumSignBits(term.value, root->getDataLayout()) > 2;
    };
    if (!llvm::all_of(terms, cannotWrap))
      return;
    llvm::IRBuilder<> builder(root);
    auto choose = [&](llvm::Value *a, llvm::Value *b) {
      return a != nullptr ? builder.CreateBinaryIntrinsic(root->getIntrinsicID(), a, b) : b;
    };
    llvm::Value *others = nullptr;
    for (const Term &term : terms)
      others =
          choose(others, builder.CreateAdd(term.value, builder.getInt64(term.added - last.added)));
    root->replaceAllUsesWith(builder.CreateAdd(choose(opaqueCopyOf(builder, others), last.value),
                                               builder.getInt64(last.added)));
  }

private:
  struct Term {
    llvm::Value *value;
    int64_t added;
    int depth;
  };

  bool isInner(const llvm::Value *value) const {
    const auto *inner = llvm::dyn_cast<llvm::MinMaxIntrinsic>(value);
    return inner != nullptr && inner->getIntrinsicID() == root->getIntrinsicID() &&
           inner->hasOneUse() && inner->getParent() == root->getParent();
  }

  void addTerms(llvm::Value *value, int64_t added, int depth) {
    llvm::Value *base = nullptr;
    const llvm::APInt *constant = nullptr;
    if (match(value, m_OneUse(m_NSWAdd(m_Value(base), m_APInt(constant)))) && isInner(base) &&
        constant->isSignedIntN(32))
      return addTerms(base, added + constant->getSExtValue(), depth);
    if (!isInner(value) || depth == kMaxDepth)
      return terms.push_back({value, added, depth});
    for (llvm::Value *operand : llvm::cast<llvm::CallInst>(value)->args())
      addTerms(operand, added, depth + 1);
  }

  bool feedsBack(const llvm::Value *value) const {
    const auto *phi = llvm::dyn_cast<llvm::PHINode>(value);
    return phi != nullptr && llvm::any_of(phi->incoming_values(), [&](const llvm::Value *next) {
             return comesFrom(next, [&](const llvm::Value *source) { return source == root; });
           });
  }

  llvm::MinMaxIntrinsic *root;
  llvm::SmallVector<Term> terms;
};

} // namespace

/// In `row[j] = Math.min(row[j - 1] + 1, a, b)`, a round then waits for one comparison, not two.
void shortenExtremeChains(llvm::Function &function) {
  for (llvm::BasicBlock &block : function)
    for (llvm::Instruction &instruction : llvm::reverse(block))
      if (auto *root = llvm::dyn_cast<llvm::MinMaxIntrinsic>(&instruction);
          root != nullptr && root->isSigned() && root->getType()->isIntegerTy(64) &&
          !root->use_empty())
        Extreme(root).putCarriedTermLast();
}

} // namespace kiln

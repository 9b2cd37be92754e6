//===- FloatUnits.cpp - Makes better use of the vector unit for doubles ---===//

#include "codegen/llvm/FloatUnits.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace kiln {
namespace {

using namespace llvm::PatternMatch;

constexpr unsigned kTagShift = 48;

bool isTagOffset(uint64_t offset) { return offset << (64 - kTagShift) == 0; }

llvm::Value *pairOf(llvm::IRBuilder<> &builder, llvm::Value *low, llvm::Value *high) {
  auto *type = llvm::FixedVectorType::get(builder.getDoubleTy(), 2);
  return builder.CreateInsertElement(builder.CreateInsertElement(type, low, uint64_t{0}), high, 1);
}

/// In lanes of 16 bits, since LLVM would move a sum of 64 to an integer register again.
llvm::Value *addToTag(llvm::IRBuilder<> &builder, llvm::Value *number, uint64_t offset) {
  llvm::Value *pair = pairOf(builder, number, llvm::PoisonValue::get(number->getType()));
  std::array<uint16_t, 8> lanes{0, 0, 0, static_cast<uint16_t>(offset >> kTagShift)};
  llvm::Value *addend = llvm::ConstantDataVector::get(builder.getContext(), lanes);
  llvm::Value *sum = builder.CreateAdd(builder.CreateBitCast(pair, addend->getType()), addend);
  return builder.CreateExtractElement(builder.CreateBitCast(sum, pair->getType()), uint64_t{0});
}

void unboxAtLoad(llvm::Instruction &cast) {
  llvm::Value *source = nullptr;
  uint64_t offset = 0;
  if (!cast.getType()->isDoubleTy() ||
      !match(&cast, m_BitCast(m_Add(m_Value(source), m_ConstantInt(offset)))))
    return;
  auto *load = llvm::dyn_cast<llvm::LoadInst>(source);
  if (load == nullptr || !load->isSimple() || !isTagOffset(offset))
    return;
  llvm::IRBuilder<> builder(load);
  llvm::Value *boxed = builder.CreateLoad(cast.getType(), load->getPointerOperand());
  cast.replaceAllUsesWith(addToTag(builder, boxed, offset));
}

class DivisionPairs {
public:
  explicit DivisionPairs(llvm::Function &function) : tree(function) {}

  bool tryToPair(llvm::Instruction *first, llvm::Instruction *second) {
    if (!tree.dominates(first, second) || !makeAvailable(second->getOperand(0), first, kMaxMoved))
      return false;
    llvm::IRBuilder<> builder(first);
    llvm::Value *divisor = first->getOperand(1);
    llvm::Value *dividends = pairOf(builder, first->getOperand(0), second->getOperand(0));
    llvm::Value *quotients = builder.CreateFDiv(dividends, pairOf(builder, divisor, divisor));
    first->replaceAllUsesWith(builder.CreateExtractElement(quotients, uint64_t{0}));
    second->replaceAllUsesWith(builder.CreateExtractElement(quotients, 1));
    return true;
  }

private:
  static constexpr int kMaxMoved = 2;

  /// Moves cheap arithmetic before `place` if that is all it takes.
  bool makeAvailable(llvm::Value *value, llvm::Instruction *place, int depth) {
    if (tree.dominates(value, place))
      return true;
    auto *source = llvm::cast<llvm::Instruction>(value);
    using llvm::Instruction;
    if (depth == 0 || !tree.dominates(place, source) ||
        !llvm::is_contained<unsigned>(
            {Instruction::FMul, Instruction::FAdd, Instruction::FSub, Instruction::FNeg},
            source->getOpcode()) ||
        !llvm::all_of(source->operands(),
                      [&](llvm::Value *input) { return makeAvailable(input, place, depth - 1); }))
      return false;
    source->moveBefore(place->getIterator());
    return true;
  }

  llvm::DominatorTree tree;
};

} // namespace

/// Moving a double between the two kinds of register takes longer than loading it twice.
void unboxInVectorRegisters(llvm::Function &function) {
  llvm::for_each(llvm::instructions(function), unboxAtLoad);
}

/// As in `x / length, y / length`: the divider takes as long for two as for one.
void pairDivisions(llvm::Function &function) {
  std::optional<DivisionPairs> pairs;
  llvm::DenseMap<llvm::Value *, llvm::Instruction *> lastByDivisor;
  for (llvm::Instruction &division : llvm::instructions(function)) {
    if (division.getOpcode() != llvm::Instruction::FDiv || !division.getType()->isDoubleTy())
      continue;
    if (!pairs)
      pairs.emplace(function);
    llvm::Instruction *&last = lastByDivisor[division.getOperand(1)];
    last = last != nullptr && pairs->tryToPair(last, &division) ? nullptr : &division;
  }
}

} // namespace kiln

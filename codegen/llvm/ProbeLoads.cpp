//===- ProbeLoads.cpp - Fixes the instructions of loads that may fault ----===//
//
// LLVM may fold a load into any instruction, but jit/code/ProbeFaults.cpp knows only a few.
//
//===----------------------------------------------------------------------===//

#include "codegen/llvm/ProbeLoads.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>

namespace kiln {
namespace {

llvm::Value *emitProbe(llvm::IRBuilder<> &builder, llvm::LoadInst *load, llvm::Type *result,
                       const std::string &text, const char *constraints) {
  llvm::Value *address = load->getPointerOperand();
  auto *type = llvm::FunctionType::get(result, {address->getType()}, false);
  llvm::CallInst *call =
      builder.CreateCall(llvm::InlineAsm::get(type, text, constraints, false), {address});
  call->addParamAttr(
      0, llvm::Attribute::get(load->getContext(), llvm::Attribute::ElementType, load->getType()));
  call->setOnlyReadsMemory();
  return call;
}

/// Null unless all that is done with the load is to compare it with a constant other than zero.
llvm::ICmpInst *onlyComparison(llvm::LoadInst *load) {
  auto *test = llvm::dyn_cast<llvm::ICmpInst>(load->getNextNode());
  if (test == nullptr || !load->hasOneUse() || test->getOperand(0) != load || !test->isEquality() ||
      load->getType()->isIntegerTy(64))
    return nullptr;
  auto *constant = llvm::dyn_cast<llvm::ConstantInt>(test->getOperand(1));
  return constant != nullptr && !constant->isZero() ? test : nullptr;
}

void pinProbe(llvm::LoadInst *load) {
  llvm::IRBuilder<> builder(load);
  unsigned bits = load->getType()->getIntegerBitWidth();
  if (llvm::ICmpInst *test = onlyComparison(load)) {
    int64_t constant = llvm::cast<llvm::ConstantInt>(test->getOperand(1))->getSExtValue();
    // Unless the flags are also listed as clobbered, the scheduler moves arithmetic in after them.
    llvm::Value *flag =
        emitProbe(builder, load, builder.getInt8Ty(),
                  (bits == 8 ? "cmpb $$" : "cmpl $$") + std::to_string(constant) + ", $1",
                  test->getPredicate() == llvm::CmpInst::ICMP_EQ ? "={@cce},*m,~{flags}"
                                                                 : "={@ccne},*m,~{flags}");
    test->replaceAllUsesWith(builder.CreateIsNotNull(flag));
    test->eraseFromParent();
  } else {
    llvm::Value *word = emitProbe(builder, load, builder.getIntNTy(std::max(bits, 32U)),
                                  bits == 8 ? "movzbl $1, $0" : "mov $1, $0", "=r,*m");
    load->replaceAllUsesWith(builder.CreateTrunc(word, load->getType()));
  }
  load->eraseFromParent();
}

} // namespace

void pinProbeInstructions(llvm::Function &function) {
  std::vector<llvm::LoadInst *> probes;
  for (llvm::Instruction &instruction : llvm::instructions(function))
    if (auto *load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
        load != nullptr && load->getPointerAddressSpace() == kProbeAddressSpace)
      probes.push_back(load);
  std::ranges::for_each(probes, pinProbe);
}

} // namespace kiln

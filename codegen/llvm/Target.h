//===- Target.h - An LLVM module, and the machine that it is for ----------===//
#pragma once

#include "codegen/llvm/Backend.h"

namespace llvm {
class LLVMContext;
class Module;
class TargetMachine;
} // namespace llvm

namespace kiln {

/// Different threads may each use one.
class TargetModule {
public:
  explicit TargetModule(const BackendOptions &options);
  ~TargetModule();

  llvm::Module &module() { return *ownModule; }
  /// A hash of all that decides what `optimize` and `emit` will make of the module.
  std::string fingerprint() const;
  void optimize();
  std::string printIr();
  std::string emit(bool asAssembly);

private:
  uint32_t level;
  std::unique_ptr<llvm::LLVMContext> context;
  std::unique_ptr<llvm::TargetMachine> machine;
  std::unique_ptr<llvm::Module> ownModule;
};

} // namespace kiln

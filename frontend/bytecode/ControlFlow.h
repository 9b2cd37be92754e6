//===- ControlFlow.h - Basic blocks and register liveness of bytecode -----===//
#pragma once

#include "frontend/bytecode/Image.h"

#include <vector>

namespace kiln {

/// Parts of a frame that are read like registers. Liveness numbers them after the registers.
enum class FrameInput : uint32_t {
  /// LoadCallee, LoadCapture, NewCoroutine, and the two that make an arguments object.
  Callee,
  This,
  /// LoadNewTarget and LoadResumeState.
  NewTarget,
  /// The instructions of FunctionRecord::readsAllArguments.
  Arguments,
};
inline constexpr uint32_t kFrameInputCount = 4;

class RegisterSet {
public:
  RegisterSet() = default;
  explicit RegisterSet(uint32_t size) : words((size + 63) / 64) {}

  bool contains(uint32_t reg) const { return ((words[reg / 64] >> (reg % 64)) & 1) != 0; }
  void insert(uint32_t reg) { words[reg / 64] |= uint64_t{1} << (reg % 64); }
  void erase(uint32_t reg) { words[reg / 64] &= ~(uint64_t{1} << (reg % 64)); }
  template <typename Visit> void forEach(Visit &&visit) const {
    for (size_t i = 0; i < words.size(); ++i)
      for (uint64_t rest = words[i]; rest != 0; rest &= rest - 1)
        visit(static_cast<uint32_t>(i * 64 + __builtin_ctzll(rest)));
  }
  /// Returns whether the set grew.
  bool insertAll(const RegisterSet &other) {
    uint64_t added = 0;
    for (size_t i = 0; i < words.size(); ++i) {
      added |= other.words[i] & ~words[i];
      words[i] |= other.words[i];
    }
    return added != 0;
  }

private:
  std::vector<uint64_t> words;
};

struct BytecodeBlock {
  uint32_t start;
  uint32_t end;
  /// Block indices, without `handler`.
  std::vector<uint32_t> successors;
  /// The block that catches what any instruction of this one throws, or kNone.
  uint32_t handler;
  RegisterSet liveIn;
};

class ControlFlow {
public:
  ControlFlow(Image image, const FunctionRecord &function);

  /// In code order, which is a reverse postorder.
  const std::vector<BytecodeBlock> &blocks() const { return blockList; }
  /// The index of the block that holds the instruction at `offset`.
  uint32_t blockAt(uint32_t offset) const;
  /// What the instruction at `offset`, or anything after it (handlers too), may read.
  RegisterSet liveBefore(uint32_t offset) const;
  uint32_t indexOf(FrameInput input) const {
    return function->registerCount + static_cast<uint32_t>(input);
  }

private:
  Image image;
  const FunctionRecord *function;
  std::vector<BytecodeBlock> blockList;
};

} // namespace kiln

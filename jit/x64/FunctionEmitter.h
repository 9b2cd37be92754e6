//===- FunctionEmitter.h - The instructions of each machine operation -----===//
//
// A frame holds, from the frame pointer down: the callee-saved registers, the spill slots,
// and the buffer and stack words of outgoing arguments.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "jit/x64/Backend.h"
#include "jit/x64/RegisterAllocator.h"

namespace kiln::x64 {

struct PendingReturnPoint {
  asmjit::Label label;
  uint32_t payload;
  std::vector<OperandLocation> operands;
};

class FunctionEmitter final : RegisterAllocator {
public:
  FunctionEmitter(const ir::Graph &graph, const Liveness &liveness, FrameLayout &frame,
                  x86::Assembler &code, ProgramTables &tables, const SymbolResolver &resolve,
                  std::span<const uint32_t> starts);

  void run();

  std::vector<PendingReturnPoint> returnPoints;
  /// Where the code of each node starts in the holder, and its site.
  std::vector<std::pair<size_t, uint32_t>> siteStarts;

private:
  /// What the flags say after a comparison.
  struct Flags {
    x86::CondCode condition;
    /// For the equality of floats, which also needs the parity flag to be clear.
    bool needsOrdered = false;
  };

  // Control.cpp
  int64_t bitsOf(const Node *constant) const override;
  void emitPrologue();
  void emitEpilogue();
  void emitControl(const Node *node);
  void emitSwitch(const Node *node);
  /// Looks through the blocks that only jump on.
  const Block *destinationOf(const Block *block) const;
  void jumpTo(const Block *target);
  /// A loop header that only decides whether to go on.
  bool isLoopTest(const Block *block) const;
  void repeatLoopTest(const Block *header);
  asmjit::Label exitLabel(const Node *node);
  OperandLocation locationOf(Place place);
  void emitCall(const Node *node);

  // Conditions.cpp
  x86::CondCode compareIntegers(asmjit::InstId instruction, const Node *a, const Node *b,
                                x86::CondCode test);
  Flags compare(const Node *condition);
  void jumpIf(const Node *condition, bool wanted, const asmjit::Label &target);
  void testAndJump(const Node *condition, bool wanted, const asmjit::Label &target);

  // Operations.cpp
  void emitNode(const Node *node);
  x86::Gp sized(Register reg, Rep rep) const;
  asmjit::Operand operandOf(const Node *value, Register scratch);
  std::optional<int32_t> immediateOf(const Node *value) const;
  void emitBinary(asmjit::InstId instruction, bool isCommutative);
  void emitUnary(asmjit::InstId instruction, Rep toRep, Rep fromRep);
  void emitShift(asmjit::InstId instruction);
  void emitDivision(bool isSigned, bool givesRemainder);
  void emitFloatUnary(ir::FloatOperation operation);
  void emitCondition();
  void emitSelect();
  x86::Mem addressOf(const Node *access, bool isIndexed);
  void emitLoad();
  void emitStore();

  // Vectors.cpp
  void emitScanBytes();

  const ir::Graph &graph;
  ProgramTables &tables;
  const SymbolResolver &resolve;
  std::span<const uint32_t> starts;
  std::vector<asmjit::Label> labels;
  /// The block that is emitted next, or null.
  const Block *following = nullptr;
  /// Each exit's entry, and its place among the return points.
  std::vector<std::pair<asmjit::Label, size_t>> exits;
  uint32_t scratchWords = 0;
  uint32_t outgoingWords = 0;
};

} // namespace kiln::x64

//===- RegisterAllocator.h - Keeps values in registers while emitting -----===//
//
// Registers are assigned in one forward walk. The first edge to reach a block fixes its
// registers, and the others move values to match; hot blocks come first, so cold paths
// bear that cost. A value is stored when it first loses its register. Constants that no
// instruction can hold get the registers that are left over. The walk is made twice: the
// first only finds the frame's layout.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "jit/x64/Liveness.h"

#include <asmjit/x86.h>

#include <optional>

namespace kiln::x64 {

namespace x86 = asmjit::x86;

/// 0 to 15 are the general registers by their encoding, and 16 to 31 the vector ones.
using Register = uint8_t;
using RegisterMask = uint32_t;
inline constexpr Register kFirstVector = 16;
inline constexpr Register kRegisterCount = 32;
inline constexpr Register kNoRegister = UINT8_MAX;
// No value lives in these.
inline constexpr Register kScratch = 11;
inline constexpr Register kOtherScratch = 10;
inline constexpr Register kVectorScratch = 31;
inline constexpr Register kOtherVectorScratch = 30;
/// rbx and r12 to r15.
inline constexpr RegisterMask kCalleeSaved = 0xF008;

inline x86::Gp general(Register reg) { return x86::gpq(reg); }
inline x86::Xmm vector(Register reg) { return x86::xmm(reg - kFirstVector); }

/// A register, a word of the frame, or a value that needs no place.
struct Place {
  Register reg = kNoRegister;
  /// From the frame pointer.
  int32_t offset = 0;
  const Node *constant = nullptr;

  bool isRegister() const { return reg != kNoRegister; }
  bool isMemory() const { return !isRegister() && constant == nullptr; }
  x86::Mem memory() const { return x86::qword_ptr(x86::rbp, offset); }
  bool operator==(const Place &) const = default;
};

struct Move {
  Place to;
  Place from;
};

/// What the first walk finds out for the second.
struct FrameLayout {
  /// Below the saved registers. By node; 0 for a value that is never stored.
  std::vector<uint32_t> slots;
  uint32_t slotCount = 0;
  RegisterMask usedRegisters = 0;
  /// By block: where it jumps to, if it does nothing else.
  std::vector<const Block *> forwards;
};

class RegisterAllocator {
public:
  RegisterAllocator(const RegisterAllocator &) = delete;
  RegisterAllocator &operator=(const RegisterAllocator &) = delete;
  virtual ~RegisterAllocator() = default;

protected:
  RegisterAllocator(const ir::Graph &graph, const Liveness &liveness, FrameLayout &frame,
                    x86::Assembler &code);

  /// The bits of a Constant or an Address.
  virtual int64_t bitsOf(const Node *constant) const = 0;

  void beginBlock(const Block *block);
  void beginNode(const Node *node);
  /// Frees the node's dead inputs.
  void endNode();
  /// Moves values to where `target` expects them. Gives whether any had to move.
  bool enterFrom(const Block *block, const Block *target);
  /// For a target with no other predecessor.
  void passStateTo(const Block *target) { entryStates[target->id] = {holders, unsaved}; }

  Place placeOf(const Node *value);
  Place slotAt(uint32_t slot) const;
  /// The value's register, which it keeps until the node ends. A constant goes to `scratch`.
  Register use(const Node *value, Register scratch);
  /// The same, but it changes no assignment, and so may be used between jumps.
  Register peek(const Node *value, Register scratch);
  /// A register for the current node, which may be that of an input that dies here.
  Register define(Register preferred = kNoRegister);
  /// After this, `define` emits nothing, and so may be used between jumps.
  void makeRoomForResult();
  void releaseDying();
  void assign(Register reg, const Node *value);
  /// The registers that hold values.
  RegisterMask occupied() const;
  void evict(RegisterMask mask);

  void emitMove(Place to, Place from);
  void emitMoves(std::vector<Move> moves);
  /// Slow paths save vector registers where the collector scans, and little else overwrites one. A
  /// pointer that was left there would keep all that it leads to.
  void forget(Register carrier) { code.xorps(vector(carrier), vector(carrier)); }
  x86::Mem constantInMemory(int64_t bits);
  /// After the function's code.
  void emitConstants();

  const Liveness &liveness;
  FrameLayout &frame;
  x86::Assembler &code;
  const Node *current = nullptr;

private:
  using Holders = std::array<const Node *, kRegisterCount>;
  struct State {
    Holders holders{};
    RegisterMask unsaved = 0;
  };

  Register registerOf(const Node *value) const { return find(holders, underlying(value)); }
  static Register find(const Holders &state, const Node *value);
  Place slotOf(const Node *value);
  Register freeRegister(const Holders &state, const Node *value, RegisterMask allowed,
                        Register preferred);
  Register takeRegister(const Node *value, Register preferred);
  Register chooseVictim(const Node *value) const;
  void loadConstants();
  State chooseEntryState(const Block *target, size_t position);
  void placeInvariants(const Block *header, State &state);

  Holders holders{};
  /// The registers whose values are not in their slots.
  RegisterMask unsaved = 0;
  RegisterMask locked = 0;
  std::map<int64_t, asmjit::Label> constants;
  std::vector<std::optional<State>> entryStates;
};

} // namespace kiln::x64

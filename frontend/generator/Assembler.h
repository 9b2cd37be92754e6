//===- Assembler.h - Writes the instructions of one function --------------===//
//
// The assembler knows whether the next instruction can be reached, and drops it if
// not. A label is reachable only if a reachable jump names it, and a handler only if
// it covers something that can throw. That is all there is to dead-code removal.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/bytecode/PositionTable.h"
#include "frontend/generator/ImageBuilder.h"

namespace kiln::syntax {

enum class Label : uint32_t {};
enum class Handler : uint32_t { None = kNone };
/// The targets of a Switch instruction, which may be added after it is emitted.
enum class JumpTable : uint32_t {};

class Assembler {
public:
  Assembler(ImageBuilder &image, uint32_t sourceStart)
      : image(image), positions(sourceStart), position(sourceStart) {
    code.reserve(512);
    labels.reserve(16);
    patches.reserve(16);
  }

  bool isReachable() const { return reachable; }
  uint32_t size() const { return code.size(); }
  /// Sets the source position of the instructions that follow.
  Assembler &at(uint32_t sourceOffset) {
    position = sourceOffset;
    return *this;
  }

  /// A Target operand is given as a Label.
  template <typename T, typename... Operands> void emit(Operands... operands) {
    T instruction(T::kOpcode, encode(operands)...);
    append(&instruction, T::kOpcode);
  }
  /// Emits `opcode`, which has the operands of `Like`.
  template <typename Like, typename... Operands> void emitAs(Opcode opcode, Operands... operands) {
    Like instruction(opcode, encode(operands)...);
    append(&instruction, opcode);
  }
  void move(Reg dst, Reg src) {
    if (dst != src)
      emit<insn::Move>(dst, src);
  }
  uint32_t newCache() { return reachable ? cacheCount++ : 0; }

  Label newLabel();
  void bind(Label label);
  void jump(Label label);
  JumpTable emitSwitch(Reg value, int32_t first);
  void addTarget(JumpTable table, Label label);
  /// Binds and gives the label of a loop's header.
  Label beginLoop();
  /// Jumps back to `header`, and ends the loop.
  void endLoop(Label header);

  Handler newHandler(HandlerKind kind);
  Handler handler() const { return currentHandler; }
  /// Sets the handler of the instructions that follow.
  void setHandler(Handler handler);
  /// Starts the handler's code, which takes the exception in `dst`.
  void bindHandler(Handler handler, Reg dst);

  /// Fills in what `record` says about the code.
  void finish(FunctionRecord &record);

private:
  struct LabelState {
    uint32_t offset = kNone;
    bool isUsed = false;
  };
  struct TableState {
    /// kNone if the Switch was dropped.
    uint32_t list;
    std::vector<uint32_t> labels = {};
  };

  template <typename T> static auto encode(T operand) {
    if constexpr (std::is_enum_v<T>)
      return static_cast<std::underlying_type_t<T>>(operand);
    else
      return operand;
  }
  LabelState &stateOf(Label label) { return labels[encode(label)]; }
  void append(const void *instruction, Opcode opcode);
  void flushJump();
  void write32(uint32_t offset, uint32_t value) { std::memcpy(&code[offset], &value, 4); }

  ImageBuilder &image;
  std::vector<uint8_t> code;
  PositionTableWriter positions;
  uint32_t position;
  bool reachable = true;
  bool readsAllArguments = false;
  /// A jump is held back, in case its target comes next.
  std::optional<Label> pendingJump;
  std::vector<LabelState> labels;
  /// The offsets of Target operands, which hold labels until the end.
  std::vector<uint32_t> patches;
  std::vector<TableState> tables;
  std::vector<std::pair<Label, HandlerKind>> handlers;
  /// Their targets are labels until the end.
  std::vector<HandlerRecord> ranges;
  Handler currentHandler = Handler::None;
  bool isRangeOpen = false;
  uint32_t cacheCount = 0;
  uint32_t loopCount = 0;
};

} // namespace kiln::syntax

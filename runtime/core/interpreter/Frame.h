//===- Frame.h - Interpreter frames, and ways to run them -----------------===//
#pragma once

#include "runtime/core/state/Code.h"
#include "runtime/core/state/Runtime.h"

namespace kiln {

/// Lives on the native stack, with its registers right after it.
struct Frame {
  static size_t byteSize(const Code &code) {
    // Registers are cleared two at a time.
    return sizeof(Frame) + ((code.record->registerCount + 1) & ~1) * sizeof(Value);
  }
  /// Makes the innermost frame in `memory`, which is byteSize(code) of stack. Its registers are
  /// undefined, and its pc is at `offset`.
  static Frame &push(Runtime &rt, void *memory, Code &code, Function *callee, Value thisValue,
                     const Value *args, uint32_t count, Value newTarget, uint32_t offset);

  Value *registers() { return reinterpret_cast<Value *>(this + 1); }
  uint32_t offset() const { return pc - code->bytecode; }
  void setOffset(uint32_t offset) { pc = code->bytecode + offset; }
  /// Goes to the handler of the instruction at the pc, if it has one.
  bool moveToHandler() {
    const HandlerRecord *handler = code->unit->image.handlerAt(*code->record, offset());
    if (handler)
      setOffset(handler->target);
    return handler != nullptr;
  }

  Frame *parent;
  Code *code;
  /// After a deoptimization, null if nothing reads it.
  Function *callee;
  Value thisValue;
  Value newTarget;
  const Value *args;
  uint32_t count;
  /// Up to date whenever the instruction may throw or call.
  const uint8_t *pc;
};

/// The Entry of bytecode.
Result<Value> interpret(Runtime &rt, Function *callee, Value thisValue, const Value *args,
                        uint32_t count, Value newTarget);

/// Runs the innermost frame from its pc until it returns or throws, and pops it.
Result<Value> runFrame(Runtime &rt, Frame &frame);
/// The same, as if the instruction at its pc had thrown the pending exception.
Result<Value> throwInFrame(Runtime &rt, Frame &frame);

/// Runs one instruction of the innermost frame, or a test and its jump. Gives the function's result
/// or exception if that ends it, but does not pop the frame.
std::optional<Result<Value>> stepFrame(Runtime &rt, Frame &frame);

/// Lends compiled code the interpreter's handlers: runs `instructions`, which do not jump or read
/// the frame's inputs, as if they were in `code`. The registers are `inputs` and one more.
Result<Value> runDetached(Runtime &rt, Code &code, const uint8_t *instructions,
                          std::span<const Value> inputs);

} // namespace kiln

//===- Interpreter.cpp - Entering and leaving interpreter frames ----------===//

#include "runtime/core/interpreter/Handlers.h"
#include "runtime/core/object/Function.h"
#include "runtime/core/vm/Errors.h"

#include <alloca.h>

namespace kiln {
namespace interpreter {

namespace {

KILN_HANDLER_SIGNATURE(stop, Opcode) {
  SAVE_PC();
  return kStopped;
}

const void *const kHandlers[kOpcodeCount] = {
#define KILN_OPCODE(Name, ...) reinterpret_cast<const void *>(&execute##Name),
#include "frontend/bytecode/Opcodes.def"
};

} // namespace

const void *const kStops[kOpcodeCount] = {
#define KILN_OPCODE(Name, ...) reinterpret_cast<const void *>(&stop),
#include "frontend/bytecode/Opcodes.def"
};

KILN_HANDLER_SIGNATURE(unwind, Opcode) {
  Frame &frame = frameOf(regs);
  // A frame of runDetached has no handlers.
  if (&frame != rt.topFrame || !frame.moveToHandler())
    return Thrown{};
  DISPATCH(frame.pc);
}

} // namespace interpreter

namespace {

using interpreter::Handler;

Handler<Opcode> handlerAt(const uint8_t *pc) {
  return reinterpret_cast<Handler<Opcode>>(
      const_cast<void *>(interpreter::kHandlers[static_cast<size_t>(Instruction(pc).opcode())]));
}

[[gnu::always_inline]] inline Result<Value> runAndPop(Runtime &rt, Frame &frame,
                                                      Handler<Opcode> first, const uint8_t *pc,
                                                      PropertyCache *caches) {
  Result<Value> result = first(*reinterpret_cast<const Opcode *>(pc), frame.registers(), rt, caches,
                               interpreter::kHandlers);
  rt.topFrame = frame.parent;
  return result;
}

[[gnu::noinline]] Result<Value> interpretInOwnRealm(Runtime &rt, Function *callee, Value thisValue,
                                                    const Value *args, uint32_t count,
                                                    Value newTarget) {
  RealmScope scope(rt, *callee->code->realm);
  return interpret(rt, callee, thisValue, args, count, newTarget);
}

[[gnu::always_inline]] inline Frame &pushFrame(Runtime &rt, void *memory, const Frame &header) {
  uint32_t registerCount = header.code->record->registerCount;
  Frame &frame = *new (memory) Frame(header);
  rt.topFrame = &frame;
  // Most frames are small, and a call of memset would cost more than the loop.
  Value *end = frame.registers() + registerCount;
#pragma clang loop unroll(disable) vectorize(disable)
  for (Value *pair = frame.registers(); pair < end; pair += 2)
    pair[0] = pair[1] = Value::undefined();
  return frame;
}

} // namespace

Frame &Frame::push(Runtime &rt, void *memory, Code &code, Function *callee, Value thisValue,
                   const Value *args, uint32_t count, Value newTarget, uint32_t offset) {
  return pushFrame(
      rt, memory,
      {rt.topFrame, &code, callee, thisValue, newTarget, args, count, code.bytecode + offset});
}

Result<Value> interpret(Runtime &rt, Function *callee, Value thisValue, const Value *args,
                        uint32_t count, Value newTarget) {
  Code &code = *callee->code;
  if (code.realm != rt.realm) [[unlikely]]
    return interpretInOwnRealm(rt, callee, thisValue, args, count, newTarget);
  if (code.record->isClassConstructor() && newTarget.isUndefined()) [[unlikely]]
    return throwClassCall(rt, code);
  size_t frameSize = Frame::byteSize(code);
  if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - frameSize < rt.stackLimit)
      [[unlikely]]
    return rt.throwStackOverflow();

  // All is read before the frame is written, so that no load has to wait for those stores.
  PropertyCache *caches = code.ensureCaches();
  const uint8_t *pc = code.bytecode;
  Handler<Opcode> first = handlerAt(pc);
  uint32_t passed = std::min<uint32_t>(count, code.record->parameterCount);
  Frame &frame = pushFrame(rt, alloca(frameSize),
                           {rt.topFrame, &code, callee, thisValue, newTarget, args, count, pc});
#pragma clang loop unroll(disable) vectorize(disable)
  for (uint32_t i = 0; i < passed; ++i) {
    frame.registers()[i] = args[i];
    asm(""); // Keeps this short loop from becoming a call of memcpy.
  }
  ++code.interpreterEntries;
  return runAndPop(rt, frame, first, pc, caches);
}

Result<Value> runFrame(Runtime &rt, Frame &frame) {
  return runAndPop(rt, frame, handlerAt(frame.pc), frame.pc, frame.code->ensureCaches());
}

std::optional<Result<Value>> stepFrame(Runtime &rt, Frame &frame) {
  frame.code->ensureCaches();
  return interpreter::stepBy(handlerAt(frame.pc), *reinterpret_cast<const Opcode *>(frame.pc), rt,
                             frame);
}

Result<Value> runDetached(Runtime &rt, Code &code, const uint8_t *instructions,
                          std::span<const Value> inputs) {
  void *memory = alloca(sizeof(Frame) + inputs.size_bytes() + sizeof(Value));
  Frame &frame = *new (memory) Frame{.code = &code};
  for (size_t i = 0; i < inputs.size(); ++i) {
    frame.registers()[i] = inputs[i];
    asm(""); // As in `interpret`.
  }
  frame.registers()[inputs.size()] = Value::undefined();
  return handlerAt(instructions)(*reinterpret_cast<const Opcode *>(instructions), frame.registers(),
                                 rt, code.ensureCaches(), interpreter::kHandlers);
}

Result<Value> throwInFrame(Runtime &rt, Frame &frame) {
  return runAndPop(rt, frame, interpreter::unwind, frame.pc, frame.code->ensureCaches());
}

} // namespace kiln

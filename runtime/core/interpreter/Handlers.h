//===- Handlers.h - How the interpreter's handlers are written ------------===//
//
// Each opcode has one function, which ends in a tail call of the next instruction's. They share
// a convention with no callee-saved registers, so their five parameters stay in machine
// registers. A handler with a fast path keeps its slow path in another function, and so needs
// no native frame of its own.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/interpreter/Frame.h"

namespace kiln::interpreter {

#define KILN_HANDLER_SIGNATURE(name, Op)                                                           \
  Result<Value> __attribute__((preserve_none)) name(                                               \
      const Op &op, Value *regs, Runtime &rt, PropertyCache *caches, const void *const *handlers)

/// Defines the handler of an opcode.
#define HANDLER(Name) KILN_HANDLER_SIGNATURE(execute##Name, insn::Name)
/// Defines a function that handlers go on in.
#define SLOW_PATH(name, Op) [[gnu::noinline]] KILN_HANDLER_SIGNATURE(name, Op)

#define KILN_OPCODE(Name, ...) HANDLER(Name);
#include "frontend/bytecode/Opcodes.def"

/// A tail call needs equal signatures, so each handler sees all others as taking its own
/// instruction type.
template <typename Op> using Handler = KILN_HANDLER_SIGNATURE((*), Op);

/// Goes to the handler for the pending exception, or returns it from the frame.
KILN_HANDLER_SIGNATURE(unwind, Opcode);

/// A handler that is given these runs its own instruction and no other.
extern const void *const kStops[kOpcodeCount];
/// What it then gives. No value has these bits.
inline constexpr Value kStopped = Value::fromBits(0x1A);

/// As stepFrame, with the instruction's handler. The function has its caches.
template <typename Op>
std::optional<Result<Value>> stepBy(auto handler, const Op &op, Runtime &rt, Frame &frame) {
  Result<Value> result = handler(op, frame.registers(), rt, frame.code->caches, kStops);
  return result.value() == kStopped ? std::nullopt : std::optional(result);
}

inline Frame &frameOf(Value *regs) { return reinterpret_cast<Frame *>(regs)[-1]; }
inline Unit &unitOf(Value *regs) { return *frameOf(regs).code->unit; }
inline bool isStrict(Value *regs) { return frameOf(regs).code->record->isStrict; }

#define KILN_TAIL_CALL(function, address)                                                          \
  do {                                                                                             \
    using Self = std::remove_cvref_t<decltype(op)>;                                                \
    [[clang::musttail]] return reinterpret_cast<Handler<Self>>(                                    \
        const_cast<void *>(static_cast<const void *>(function)))(                                  \
        *reinterpret_cast<const Self *>(address), regs, rt, caches, handlers);                     \
  } while (false)

/// Goes on with the same instruction in `function`, which may view it as another of its format.
#define CONTINUE_IN(...) KILN_TAIL_CALL(reinterpret_cast<const void *>(&__VA_ARGS__), &op)
#define DISPATCH(address)                                                                          \
  do {                                                                                             \
    const auto *following = reinterpret_cast<const uint8_t *>(address);                            \
    KILN_TAIL_CALL(handlers[static_cast<size_t>(Instruction(following).opcode())], following);     \
  } while (false)
#define NEXT() DISPATCH(&op + 1)
#define JUMP(offset) DISPATCH(frameOf(regs).code->bytecode + (offset))

/// Stack traces and exception handlers go by the frame's pc.
#define SAVE_PC() (frameOf(regs).pc = reinterpret_cast<const uint8_t *>(&op))
/// Unwraps a Result, or unwinds.
#define CHECK(...)                                                                                 \
  ({                                                                                               \
    SAVE_PC();                                                                                     \
    auto checked = (__VA_ARGS__);                                                                  \
    if (checked.isException()) [[unlikely]]                                                        \
      CONTINUE_IN(unwind);                                                                         \
    checked.value();                                                                               \
  })
/// Takes what a throwing function returns.
#define THROW(...)                                                                                 \
  do {                                                                                             \
    SAVE_PC();                                                                                     \
    static_cast<void>(__VA_ARGS__);                                                                \
    CONTINUE_IN(unwind);                                                                           \
  } while (false)

/// Sets the result, and goes on.
#define FINISH(...)                                                                                \
  do {                                                                                             \
    regs[op.dst] = (__VA_ARGS__);                                                                  \
    NEXT();                                                                                        \
  } while (false)

/// The same for a boolean. The jump that usually tests it is taken here, which saves a dispatch.
#define FINISH_TEST(...)                                                                           \
  do {                                                                                             \
    bool outcome = (__VA_ARGS__);                                                                  \
    Reg tested = op.dst;                                                                           \
    regs[tested] = Value::boolean(outcome);                                                        \
    const auto &jump = *reinterpret_cast<const insn::JumpIfTrue *>(&op + 1);                       \
    bool jumpsIfTrue = jump.opcode == Opcode::JumpIfTrue;                                          \
    if ((!jumpsIfTrue && jump.opcode != Opcode::JumpIfFalse) || jump.value != tested)              \
      NEXT();                                                                                      \
    if (outcome == jumpsIfTrue)                                                                    \
      JUMP(jump.target);                                                                           \
    DISPATCH(&jump + 1);                                                                           \
  } while (false)

} // namespace kiln::interpreter

//===- Deoptimizer.cpp - Finishes a compiled call in the interpreter ------===//
//
// Rebuilds a frame for the function and for each call inlined at the exit, with the
// objects that escape analysis had removed, and runs them from the innermost outwards.
// The compiled function then returns the result.
//
//===----------------------------------------------------------------------===//

#include "jit/code/Conversions.h"
#include "jit/helpers/Completion.h"
#include "jit/tiering/Tiers.h"
#include "runtime/core/interpreter/Frame.h"
#include "runtime/core/object/Arguments.h"
#include "runtime/core/object/Array.h"

#include <alloca.h>

namespace kiln {
namespace {

/// By DWARF number: the general registers, the return address, then the vector registers.
struct MachineState {
  static constexpr size_t kFramePointer = 6;
  static constexpr size_t kReturnAddress = 16;
  uint64_t registers[33];
};

// Values wait on the native stack, where the collector finds them and ignores raw words.
#define KILN_STACK_VALUES(count)                                                                   \
  std::span(static_cast<Value *>(alloca(((count) + 1) * sizeof(Value))), count)

class Deoptimizer {
public:
  Deoptimizer(const MachineState &machine, const ReturnSite &exit)
      : machine(machine), module(*exit.function.module), rt(module.rt),
        locations(module.tables().view(module.tables().operands, exit.point->operands)),
        templates(module.tables().view(module.tables().exitTemplates)),
        position(exit.point->payload) {}

  uint64_t operand(uint32_t index) const {
    const OperandLocation &location = locations[index];
    uint64_t base = machine.registers[location.reg];
    uint64_t word = 0;
    switch (location.kind) {
    case OperandLocation::Kind::Register:
      return base;
    case OperandLocation::Kind::Direct:
      return base + location.value;
    case OperandLocation::Kind::Indirect:
      std::memcpy(&word, reinterpret_cast<const void *>(base + location.value),
                  std::min<size_t>(location.size, sizeof word));
      return word;
    case OperandLocation::Kind::SmallConstant:
      return location.value;
    case OperandLocation::Kind::LargeConstant:
      break;
    }
    return templates[location.value] | uint64_t{templates[location.value + 1]} << 32;
  }

  Result<Value> run() { return runFrames(next()); }

private:
  struct FrameParts {
    Function *callee = nullptr;
    Value thisValue = Value::undefined();
    Value newTarget = Value::undefined();
    Completion completion = Completion::Call;
    const Value *pending = nullptr;
    const Value *args = nullptr;
    uint32_t count = 0;
    Frame *liveFrame = nullptr;
  };

  uint32_t next() { return templates[position++]; }

  Value readObject(ExitValue kind, uint32_t count) {
    std::span<Value> parts = KILN_STACK_VALUES(count);
    std::ranges::generate(parts, [&] { return readValue(); });
    if (kind == ExitValue::Array)
      return objects.emplace_back(Array::createFrom(rt, parts));
    if (kind == ExitValue::Arguments)
      return objects.emplace_back(
          createArguments(rt, parts[0].as<Function>(), parts.data() + 1, count - 1));
    if (kind == ExitValue::ArgumentsInMemory)
      return objects.emplace_back(createArguments(rt, parts[0].as<Function>(),
                                                  reinterpret_cast<const Value *>(parts[1].bits()),
                                                  parts[2].bits()));
    void *cell = rt.heap.allocate(parts.size_bytes());
    std::memcpy(cell, parts.data(), parts.size_bytes());
    return objects.emplace_back(static_cast<Cell *>(cell));
  }

  Value readValue() {
    auto kind = static_cast<ExitValue>(next());
    uint32_t payload = next();
    switch (kind) {
    case ExitValue::Word:
      return Value::fromBits(operand(payload));
    case ExitValue::Integer:
      return Value::integer(static_cast<int64_t>(operand(payload)));
    case ExitValue::Int32:
      return Value::int32(static_cast<int32_t>(operand(payload)));
    case ExitValue::Uint32:
      return Value::integer(static_cast<uint32_t>(operand(payload)));
    case ExitValue::Float:
      return Value::number(std::bit_cast<double>(operand(payload)));
    case ExitValue::Bool:
      return Value::boolean((operand(payload) & 1) != 0);
    case ExitValue::CharString:
      return stringOfCodePoint(rt, static_cast<int64_t>(operand(payload)));
    case ExitValue::SignedInteger:
      return (operand(next()) & 1) != 0 ? Value::fromDouble(-0.0)
                                        : Value::integer(static_cast<int64_t>(operand(payload)));
    case ExitValue::Constant:
      return Value::fromBits(payload | uint64_t{next()} << 32);
    case ExitValue::StaticValue:
      return module.code.values[payload];
    case ExitValue::StaticHeader:
      return Value::fromBits(module.code.cells[payload]);
    case ExitValue::Code:
      return Value::fromBits(reinterpret_cast<uint64_t>(&module.codeOf(payload, next())));
    case ExitValue::SameObject:
      return objects[payload];
    default:
      return readObject(kind, payload);
    }
  }

  static FrameParts gatherParts(std::span<const FrameSlot> slots, std::span<const Value> values) {
    using enum FrameSlot::Kind;
    FrameParts parts;
    for (size_t i = 0; i < slots.size(); ++i) {
      switch (slots[i].kind) {
      case Callee:
        parts.callee = values[i].as<Function>();
        break;
      case This:
        parts.thisValue = values[i];
        break;
      case NewTarget:
        parts.newTarget = values[i];
        break;
      case Argument:
        parts.args = &values[i] - parts.count++;
        break;
      case ArgumentPointer:
        parts.args = reinterpret_cast<const Value *>(values[i].bits());
        break;
      case ArgumentCount:
        parts.count = values[i].bits();
        break;
      case Pending:
        parts.completion = static_cast<Completion>(slots[i].reg);
        parts.pending = parts.pending != nullptr ? parts.pending : &values[i];
        break;
      case LiveFrame:
        parts.liveFrame = reinterpret_cast<Frame *>(values[i].bits());
        break;
      case Register:
        break;
      }
    }
    return parts;
  }

  Result<Value> runFrames(uint32_t remaining) {
    uint32_t unit = next();
    Code &code = module.codeOf(unit, next());
    uint32_t offset = next();
    std::vector<FrameSlot> slots(next());
    std::span<Value> values = KILN_STACK_VALUES(slots.size());
    for (size_t i = 0; i < slots.size(); ++i) {
      slots[i] = FrameSlot::decode(next());
      values[i] = readValue();
    }
    FrameParts parts = gatherParts(slots, values);
    Frame &frame =
        parts.liveFrame != nullptr
            ? *parts.liveFrame
            : Frame::push(rt, alloca(Frame::byteSize(code)), code, parts.callee, parts.thisValue,
                          parts.args, parts.count, parts.newTarget, offset);
    frame.setOffset(offset);
    for (size_t i = 0; i < slots.size(); ++i)
      if (slots[i].kind == FrameSlot::Kind::Register)
        frame.registers()[slots[i].reg] = values[i];

    if (remaining > 1 &&
        completeInstruction(rt, frame, parts.completion, parts.pending, runFrames(remaining - 1))
            .isException())
      return parts.liveFrame != nullptr ? Thrown{} : throwInFrame(rt, frame);
    // A live frame goes on where its loop was entered from.
    return parts.liveFrame != nullptr ? Value::undefined() : Tiers::of(rt).resume(frame);
  }

  const MachineState &machine;
  CodeModule &module;
  Runtime &rt;
  std::span<const OperandLocation> locations;
  std::span<const uint32_t> templates;
  uint32_t position;
  // gc-safe: each is also among the values on the stack, or a part of one that is.
  std::vector<Value> objects;
};

} // namespace

extern "C" void kilnDeoptimize(const MachineState *machine) {
  Tiers &tiers = Tiers::of(kilnRuntime);
  ReturnSite exit = *tiers.codeMap.findReturnSite(
      reinterpret_cast<const void *>(machine->registers[MachineState::kReturnAddress]));
  RealmScope scope(kilnRuntime, kilnRuntime.mainRealm);
  Deoptimizer deoptimizer(*machine, exit);
  ExitCause cause = ExitCause::decode(deoptimizer.operand(0));
  if (cause.reason != ExitReason::LoopDone && cause.reason != ExitReason::Exception)
    tiers.noteDeopt(
        exit.function, cause,
        reinterpret_cast<const void *const *>(machine->registers[MachineState::kFramePointer])[1]);
  kilnSecondResult = deoptimizer.run().value().bits();
}

} // namespace kiln

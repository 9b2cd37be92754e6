//===- Comparators.cpp - Recognizes a comparator that orders by one key ---===//
//
// Its bytecode is tried on two unknown elements: once for each way that their keys may
// compare. Any instruction whose outcome does not follow from that ends the trial.
//
//===----------------------------------------------------------------------===//

#include "runtime/builtins/array/Comparators.h"

#include "runtime/core/object/Function.h"
#include "runtime/core/vm/LazyBytecode.h"

namespace kiln {
namespace {

class ComparatorTrial {
public:
  static constexpr size_t kMaxRegisters = 16;

  explicit ComparatorTrial(const Code &code) : code(code) {}

  /// The sign of the result, if the first key is to the second as `relation` is to 0.
  std::optional<int> run(int relation) {
    constexpr int kMaxSteps = 64;
    registers = {{{Known::Part, 0, 0}, {Known::Part, 0, 1}}};
    uint32_t offset = 0;
    for (int steps = 0; steps < kMaxSteps; ++steps) {
      Instruction instruction(code.bytecode + offset);
      offset += instruction.size();
      if (instruction.is<insn::Return>()) {
        Known result = registers[instruction.as<insn::Return>().value];
        if (result.kind != Known::Integer && result.kind != Known::Sign)
          break;
        returnsDifference = result.kind == Known::Sign && !hasCompared;
        return (result.value > 0) - (result.value < 0);
      }
      if (instruction.is<insn::Jump>()) {
        offset = instruction.as<insn::Jump>().target;
      } else if (instruction.is<insn::JumpIfTrue>() || instruction.is<insn::JumpIfFalse>()) {
        const auto &jump = instruction.as<insn::JumpIfTrue>();
        if (registers[jump.value].kind != Known::Boolean)
          break;
        if ((registers[jump.value].value != 0) == instruction.is<insn::JumpIfTrue>())
          offset = jump.target;
      } else if (Known result = evaluate(instruction, relation); result.kind != Known::Nothing) {
        registers[instruction.as<insn::Move>().dst] = result;
      } else {
        break;
      }
    }
    return std::nullopt;
  }

  KeyOrder order;
  /// Then one run tells all.
  bool returnsDifference = false;
  /// The length of the shortest path that has been used as a key.
  size_t shortestUse = SIZE_MAX;

private:
  struct Known {
    enum Kind : uint8_t { Nothing, Part, Integer, Sign, Boolean } kind;
    /// Of a Part: how much of the path leads to it.
    uint8_t depth;
    /// Of a Part: the argument that it belongs to.
    int32_t value;
  };

  Known readProperty(Known object, PropertyKey key) {
    if (object.kind != Known::Part || object.depth == order.path.size() || key.isPrivate())
      return {};
    if (object.depth == order.pathLength)
      order.path[order.pathLength++] = key;
    return order.path[object.depth++] == key ? object : Known{};
  }

  Known relate(Opcode opcode, Known a, Known b, int relation) {
    if (a.kind != Known::Part || b.kind != Known::Part || a.value == b.value)
      return {};
    shortestUse = std::min<size_t>({shortestUse, a.depth, b.depth});
    int sign = a.value == 0 ? relation : -relation;
    if (opcode == Opcode::Sub) {
      order.needsNumbers = true;
      return {Known::Sign, 0, sign};
    }
    hasCompared = true;
    bool holds = opcode == Opcode::Less           ? sign < 0
                 : opcode == Opcode::LessEqual    ? sign <= 0
                 : opcode == Opcode::Greater      ? sign > 0
                 : opcode == Opcode::GreaterEqual ? sign >= 0
                                                  : sign == 0;
    return {Known::Boolean, 0, holds};
  }

  Known evaluate(Instruction instruction, int relation) {
    switch (instruction.opcode()) {
    case Opcode::Move:
      return registers[instruction.as<insn::Move>().src];
    case Opcode::LoadInt:
      return {Known::Integer, 0, instruction.as<insn::LoadInt>().value};
    case Opcode::GetNamed: {
      const auto &get = instruction.as<insn::GetNamed>();
      return readProperty(registers[get.object], code.unit->key(get.name));
    }
    case Opcode::GetKeyed: {
      const auto &get = instruction.as<insn::GetKeyed>();
      Known index = registers[get.key];
      return index.kind == Known::Integer && index.value >= 0
                 ? readProperty(registers[get.object], PropertyKey::fromIndex(index.value))
                 : Known{};
    }
    case Opcode::Sub:
    case Opcode::Less:
    case Opcode::LessEqual:
    case Opcode::Greater:
    case Opcode::GreaterEqual:
    case Opcode::LooseEqual:
    case Opcode::StrictEqual: {
      const auto &operation = instruction.as<insn::Sub>();
      return relate(instruction.opcode(), registers[operation.lhs], registers[operation.rhs],
                    relation);
    }
    default:
      return {};
    }
  }

  const Code &code;
  bool hasCompared = false;
  std::array<Known, kMaxRegisters> registers;
};

} // namespace

std::optional<KeyOrder> keyOrderOf(Value comparator) {
  if (!comparator.hasKind(CellKind::Function))
    return std::nullopt;
  const Code &code = *comparator.as<Function>()->code;
  if (code.isNative() || lacksBytecode(code) || code.record->isClassConstructor() ||
      code.record->isCoroutine() || code.record->parameterCount < 2 ||
      code.record->registerCount > ComparatorTrial::kMaxRegisters)
    return std::nullopt;
  ComparatorTrial trial(code);
  int ifLess = trial.run(-1).value_or(0);
  // Sorting only asks whether the later element goes first, so a tie may count as either 0 or 1.
  if (ifLess == 0 ||
      (!trial.returnsDifference && (trial.run(1) != -ifLess || trial.run(0).value_or(-1) < 0)) ||
      trial.shortestUse != trial.order.pathLength)
    return std::nullopt;
  trial.order.isDescending = ifLess > 0;
  return trial.order;
}

} // namespace kiln

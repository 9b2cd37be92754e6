//===- Instructions.cpp - Sends each instruction to its builder -----------===//

#include "codegen/builder/GraphBuilder.h"

namespace kiln::ir {
namespace {

/// For runDetached: the instruction with its inputs in the first registers, then a Return.
std::string detachedCopy(Instruction instruction) {
  std::string bytes(&instruction.as<char>(), instruction.size());
  Reg inputs = 0;
  instruction.forEachUse([&](Reg) { ++inputs; });
  Reg next = 0;
  for (const OperandInfo &operand : instruction.info().operands) {
    Reg renamed = operand.kind == OperandKind::Def ? inputs : next;
    if (operand.kind == OperandKind::Use)
      ++next;
    else if (operand.kind == OperandKind::Range)
      next += instruction.read<RegRange>(operand.byteOffset).count;
    else if (operand.kind != OperandKind::Def)
      continue;
    std::memcpy(&bytes[operand.byteOffset], &renamed, sizeof renamed);
  }
  insn::Return last{.value = inputs};
  return bytes.append(reinterpret_cast<const char *>(&last), sizeof last);
}

} // namespace

void GraphBuilder::buildInstruction(Instruction instruction) {
  static constexpr void (GraphBuilder::*kBuilders[])(Instruction) = {
#define KILN_OPCODE(Name, ...) &GraphBuilder::buildAs<insn::Name>,
#include "frontend/bytecode/Opcodes.def"
  };
  countIfUnpredicted(instruction);
  (this->*kBuilders[static_cast<size_t>(instruction.opcode())])(instruction);
}

template <typename Insn> void GraphBuilder::buildAs(Instruction instruction) {
  const auto &operands = instruction.as<Insn>();
  uint32_t firstNode = graph.nodeCount();
  if constexpr (!requires { translate(operands); })
    defineResult(execute(instruction), firstNode);
  else if constexpr (std::is_void_v<decltype(translate(operands))>)
    translate(operands);
  else
    defineResult(translate(operands), firstNode);
}

/// Nodes from `firstNode` on were made for the current instruction.
void GraphBuilder::defineResult(Node *value, uint32_t firstNode) {
  if (block == nullptr)
    return;
  current().forEachDef([&](Reg index) {
    if (TypeSet likely = predictedResult() & value->types;
        value->id >= firstNode && !value->has(traits::Floating) && !likely.empty())
      value->predicted = likely;
    frame->registers[index] = value;
  });
}

void GraphBuilder::noteGenericTargets() {
  for (const CallTarget &target :
       facts != nullptr ? std::span(facts->targets) : std::span<const CallTarget>())
    if (target.variant != kNone)
      compilation.noteGenericCall(compilation.facts.variants[target.variant].function);
}

Node *GraphBuilder::execute(Instruction instruction) {
  tables.needCode(frame->function);
  noteGenericTargets();
  std::vector<Node *> inputs{addressOf(*this, {CodeSymbol::Kind::Module}),
                             codeAddress(frame->function),
                             tableIndex(*this, tables.textPosition(detachedCopy(instruction)))};
  instruction.forEachUse([&](Reg index) { inputs.push_back(materialized(reg(index))); });
  return callHelper(Helper::Execute, inputs, types::All);
}

Node *GraphBuilder::callHelper(Helper helper, const std::vector<Node *> &inputs, TypeSet known) {
  Node *call = makeHelperCall(*this, helper, inputs);
  call->types = known;
  Node *result = emit(call);
  return helperInfo(helper).kind == HelperKind::Throws ? checked(result) : result;
}

std::vector<Node *> GraphBuilder::regs(RegRange range) const {
  auto first = frame->registers.begin() + range.first;
  return {first, first + range.count};
}

TypeSet GraphBuilder::predictedInput(size_t index, const Node *value) const {
  TypeSet possible = value->types & types::Any;
  if (facts == nullptr || index >= facts->inputs.size())
    return possible;
  TypeSet likely = facts->inputs[index] & possible;
  // A float that has only been whole so far is still best used as it is.
  bool isFloat =
      value->is(Op::BoxFloat) ||
      (value->is(Op::GetElement) &&
       TypeSet(static_cast<ValueType>(value->aux)).is(types::Float32Array | types::Float64Array));
  if (isFloat && likely.maybe(types::Number))
    likely |= types::Double;
  return likely.empty() ? possible : likely;
}

void GraphBuilder::guardType(Node *value, TypeSet expected) {
  // In two steps, neither test needs a branch of its own.
  if (expected.is(kCellTypes))
    guard(hasType(value, kCellTypes), ExitReason::WrongType);
  guard(hasType(value, expected), ExitReason::WrongType);
}

Node *GraphBuilder::hasKind(Node *value, CellKind kind) {
  Join matches(*this);
  matches.addIf(invert(hasType(value, kCellTypes)), boolean(false));
  return matches.finish(equal(both(loadHeader(*this, value), integer(UINT8_MAX)),
                              integer(static_cast<int64_t>(kind))));
}

void GraphBuilder::countIfUnpredicted(Instruction instruction) {
  if (graph.genericPathCell == kNone || facts == nullptr)
    return;
  bool isCall = instruction.is<insn::Call>() || instruction.is<insn::CallMethod>() ||
                instruction.is<insn::Construct>();
  bool callsUnknown = isCall && facts->targets.empty() &&
                      !knownFunctions.contains(reg(instruction.as<insn::Call>().callee));
  // What an inlined call has given may be known here, though inference lost track of it.
  SiteFacts known{.inputs = facts->inputs};
  size_t position = 0;
  instruction.forEachUse([&](Reg index) {
    if (position < known.inputs.size())
      known.inputs[position] = known.inputs[position] & reg(index)->types;
    ++position;
  });
  bool testsUnknown = instruction.is<insn::HasProperty>() && known.inputs.size() == 2 &&
                      known.inputs[1].maybe(types::OtherObject);
  bool mixesNumbers =
      instruction.opcode() >= Opcode::Add && instruction.opcode() <= Opcode::Shr &&
      std::ranges::any_of(known.inputs, [](TypeSet input) {
        return input.maybe(types::Number) && input.maybe(types::AnyObject) && !types::Any.is(input);
      });
  if (testsUnknown || mixesNumbers)
    countIfInferred();
  if (callsUnknown || (isUnpredicted(instruction, *facts).value_or(false) &&
                       isUnpredicted(instruction, known).value_or(false)))
    check(Op::CountGenericPath, {}, ExitReason::GenericPaths);
}

/// For a generic path that feedback might avoid. A saved profile has had its chance.
void GraphBuilder::countIfInferred() {
  if (graph.genericPathCell != kNone && !compilation.facts.areObserved)
    check(Op::CountGenericPath, {}, ExitReason::GenericPaths);
}

void GraphBuilder::guardProtector(size_t offset) {
  guard(protectorHolds(*this, offset), ExitReason::BrokenAssumption);
}

} // namespace kiln::ir

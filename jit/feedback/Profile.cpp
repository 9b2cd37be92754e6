//===- Profile.cpp - Notes what each instruction does ---------------------===//

#include "jit/feedback/Profile.h"

#include "codegen/ir/RuntimeAccess.h"

namespace kiln {
namespace {

void noteHeader(Runtime &rt, SiteFeedback &site, uint64_t header) {
  Cell cell{header};
  cell.removeGcState(UINT8_MAX);
  if (isArrayKind(cell.kind()))
    cell.setKind(CellKind::ArrayInt32);
  // Dictionaries are not told apart, and there may be any number of their shapes.
  if (cell.layoutIndex() == kDictionaryLayout)
    site.headers.isOverflowed = true;
  else if (site.headers.add(cell.header))
    rt.shapes.pin(cell.shapeIndex());
}

void noteFunction(auto &seen, Value value) {
  if (value.hasKind(CellKind::Function))
    seen.add(value.as<Function>()->code);
  else
    seen.isOverflowed = true;
}

bool forwardsCall(Value callee) {
  BuiltinId builtin = callee.is<Function>() ? callee.as<Function>()->code->builtin : kNoBuiltin;
  return builtin != kNoBuiltin && builtinInfo(builtin).owner == "Function.prototype";
}

void noteOperands(Runtime &rt, SiteFeedback &site, Instruction instruction,
                  const Value *registers) {
  size_t position = 0;
  instruction.forEachUse([&](Reg index) {
    if (position == site.inputs.size())
      site.inputs.emplace_back();
    site.inputs[position++] |= typeOfValue(registers[index]);
  });

  const auto &call = instruction.as<insn::CallMethod>();
  switch (instruction.opcode()) {
  case Opcode::GetNamed:
  case Opcode::SetNamed:
  case Opcode::DefineNamed: {
    Value object =
        registers[instruction.is<insn::GetNamed>() ? instruction.as<insn::GetNamed>().object
                                                   : instruction.as<insn::SetNamed>().object];
    if (object.isObject())
      noteHeader(rt, site, object.asCell()->header);
    break;
  }
  case Opcode::CallMethod:
    if (forwardsCall(registers[call.callee]))
      noteFunction(site.secondCallees, registers[call.receiver]);
    [[fallthrough]];
  case Opcode::Call:
    noteFunction(site.callees, registers[call.callee]);
    break;
  case Opcode::Construct:
  case Opcode::ConstructForward: {
    noteFunction(site.callees, registers[call.callee]);
    Value newTarget = registers[instruction.as<insn::Construct>().newTarget];
    noteFunction(site.secondCallees, newTarget);
    // Until its first instance is done, a constructor's inline capacity may still grow.
    const FunctionRareData *rare =
        newTarget.is<Function>() ? newTarget.as<Function>()->rareData : nullptr;
    if (rare != nullptr && rare->instanceHeader != 0)
      noteHeader(rt, site, rare->instanceHeader);
    break;
  }
  default:
    break;
  }
}

void noteResult(Runtime &rt, SiteFeedback &site, Instruction instruction, const Value *registers) {
  std::optional<Value> result;
  instruction.forEachDef([&](Reg index) { result = result.value_or(registers[index]); });
  if (!result)
    return;
  site.result |= typeOfValue(*result);
  if (instruction.is<insn::NewObject>())
    noteHeader(rt, site, result->asCell()->header);
  if (instruction.is<insn::GetGlobal>() || instruction.is<insn::GetNamed>())
    site.builtins.add(result->is<Function>() ? result->as<Function>()->code->builtin : kNoBuiltin);
}

} // namespace

TypeSet typeOfValue(Value value) {
  if (value.isInt32())
    return types::Int32;
  return value.isCell() ? ir::typeOfKind(value.asCell()->kind()) : ir::typeOfConstant(value);
}

void noteEntry(Profile &profile, Frame &frame) {
  profile.receiver |= typeOfValue(frame.thisValue);
  profile.parameters.resize(frame.code->record->parameterCount);
  for (size_t i = 0; i < profile.parameters.size(); ++i)
    profile.parameters[i] |= typeOfValue(frame.registers()[i]);
}

std::optional<Result<Value>> stepAndNote(Runtime &rt, Profile &profile, Frame &frame) {
  Instruction instruction(frame.pc);
  uint32_t following = frame.offset() + instruction.size();
  SiteFeedback &site = profile.sites[frame.offset()];
  noteOperands(rt, site, instruction, frame.registers());
  if (std::optional<Result<Value>> result = stepFrame(rt, frame))
    return result;
  if (Instruction(frame.pc).is<insn::Catch>() ||
      (instruction.branches() && frame.offset() != following))
    return std::nullopt;
  noteResult(rt, site, instruction, frame.registers());
  // A test takes the jump after it in the same step.
  if (frame.offset() != following)
    profile.sites[following].inputs = {types::Boolean};
  return std::nullopt;
}

} // namespace kiln

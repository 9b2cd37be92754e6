//===- Compilation.cpp - What the graphs of one compilation share ---------===//

#include "codegen/builder/Compilation.h"

#include "frontend/bytecode/Walk.h"

namespace kiln {
namespace {

ir::Rep repOfParameter(TypeSet predicted) {
  if (predicted.is(types::Integer))
    return ir::Rep::Int;
  return predicted.is(types::Number) && predicted.maybe(types::Double) ? ir::Rep::Float
                                                                       : ir::Rep::Tagged;
}

std::vector<bool> findSingletons(Image image) {
  std::vector<uint8_t> closures(image.functions().size());
  SourceKind kind = image.header().sourceKind;
  if (kind == SourceKind::CommonJs || kind == SourceKind::Module) {
    uint32_t loopEnd = 0;
    forEachInstruction(image, image.function(0), [&](uint32_t offset, Instruction instruction) {
      if (instruction.is<insn::LoopHeader>())
        loopEnd = std::max<uint32_t>(loopEnd, instruction.as<insn::LoopHeader>().end);
      if (!instruction.is<insn::NewClosure>())
        return;
      uint8_t &count = closures[instruction.as<insn::NewClosure>().function];
      count = count == 0 && offset >= loopEnd ? 1 : 2;
    });
  }
  std::vector<bool> isSingleton(closures.size());
  std::transform(closures.begin(), closures.end(), isSingleton.begin(),
                 [](uint8_t count) { return count == 1; });
  return isSingleton;
}

} // namespace

std::optional<bool> isUnpredicted(Instruction instruction, const SiteFacts &site) {
  Opcode opcode = instruction.opcode();
  bool isNamed = opcode == Opcode::GetNamed || opcode == Opcode::SetNamed;
  bool isOperator =
      opcode >= Opcode::Add && opcode <= Opcode::GreaterEqual && opcode != Opcode::StrictEqual;
  if (site.inputs.empty() || site.isOnExports ||
      !(isNamed || isOperator || opcode == Opcode::GetKeyed || opcode == Opcode::SetKeyed))
    return std::nullopt;
  if (isNamed && site.inputs[0].maybe(types::Object))
    return site.cases.empty() && site.builtinPath.empty();
  return types::Any.is(site.inputs[0]) || (!isNamed && types::Any.is(site.inputs[1]));
}

const ControlFlow &Compilation::controlFlow(FunctionRef function) {
  std::unique_ptr<ControlFlow> &flow = flows[function];
  if (flow == nullptr)
    flow = std::make_unique<ControlFlow>(images[function.unit], record(function));
  return *flow;
}

VariantId Compilation::generalVariant(FunctionRef function) const {
  auto found = facts.generalVariants.find(function);
  return found == facts.generalVariants.end() ? kNone : found->second;
}

bool Compilation::canHaveTypedEntry(FunctionRef function) const {
  return !record(function).readsAllArguments && !record(function).isCoroutine();
}

Signature Compilation::signature(VariantId id) {
  const Variant &variant = facts.variants[id];
  const ControlFlow &flow = controlFlow(variant.function);
  const RegisterSet &live = flow.blocks()[0].liveIn;
  Signature result{live.contains(flow.indexOf(FrameInput::Callee)),
                   live.contains(flow.indexOf(FrameInput::This)),
                   live.contains(flow.indexOf(FrameInput::NewTarget))};
  if (variant.receiver.is(types::Object))
    result.receiverTypes = types::AnyObject | types::String | types::Symbol | types::BigInt;
  for (uint32_t i = 0; i < record(variant.function).parameterCount; ++i)
    result.parameters.push_back(live.contains(i) ? repOfParameter(variant.parameters[i])
                                                 : ir::Rep::Void);
  return result;
}

bool Compilation::hasOneClosure(FunctionRef function) {
  auto [entry, isNew] = singletons.try_emplace(function.unit);
  if (isNew)
    entry->second = findSingletons(images[function.unit]);
  return entry->second[function.index];
}

} // namespace kiln

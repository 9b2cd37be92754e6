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
        loopEnd = std::max(loopEnd, uint32_t{instruction.as<insn::LoopHeader>().end});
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

std::map<uint32_t, int32_t> findLiteralVariables(Image image) {
  std::map<uint32_t, int32_t> found;
  for (const FunctionRecord &function : image.functions()) {
    const insn::LoadInt *last = nullptr;
    auto noteStore = [&](const auto &store) {
      if (last != nullptr && last->dst == store.value &&
          image.variable(store.variable).isStoredOnce)
        found.emplace(uint32_t{store.variable}, int32_t{last->value});
    };
    forEachInstruction(image, function, [&](uint32_t, Instruction instruction) {
      if (instruction.is<insn::SetUnitVar>())
        noteStore(instruction.as<insn::SetUnitVar>());
      else if (instruction.is<insn::SetScoped>())
        noteStore(instruction.as<insn::SetScoped>());
      last = instruction.is<insn::LoadInt>() ? &instruction.as<insn::LoadInt>() : nullptr;
    });
    // Other paths reach a store that is the target of a jump.
    forEachInstruction(image, function, [&](uint32_t, Instruction instruction) {
      forEachTarget(image, instruction, [&](uint32_t target) {
        if (Instruction store = image.instruction(function, target); store.is<insn::SetUnitVar>())
          found.erase(uint32_t{store.as<insn::SetUnitVar>().variable});
        else if (store.is<insn::SetScoped>())
          found.erase(uint32_t{store.as<insn::SetScoped>().variable});
      });
    });
  }
  return found;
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

bool Compilation::callsItself(VariantId variant) const {
  return std::ranges::any_of(facts.variants[variant].sites, [&](const auto &entry) {
    return std::ranges::count(entry.second.targets, variant, &CallTarget::variant) != 0;
  });
}

std::optional<int32_t> Compilation::literalOf(uint32_t unit, uint32_t variable) {
  auto [entry, isNew] = literals.try_emplace(unit);
  if (isNew)
    entry->second = findLiteralVariables(images[unit]);
  auto found = entry->second.find(variable);
  return found != entry->second.end() ? std::optional(found->second) : std::nullopt;
}

Signature Compilation::signature(VariantId id) {
  const Variant &variant = facts.variants[id];
  const ControlFlow &flow = controlFlow(variant.function);
  const RegisterSet &live = flow.blocks()[0].liveIn;
  Signature result{live.contains(flow.indexOf(FrameInput::Callee)),
                   live.contains(flow.indexOf(FrameInput::This)),
                   live.contains(flow.indexOf(FrameInput::NewTarget))};
  // A run only samples arguments, but for those that the JIT has passed to a typed entry.
  bool trustsTypes = !facts.areObserved || callsItself(id);
  if (trustsTypes && variant.receiver.is(types::Object))
    result.receiverTypes = types::AnyObject | types::String | types::Symbol | types::BigInt;
  for (uint32_t i = 0; i < record(variant.function).parameterCount; ++i)
    result.parameters.push_back(
        live.contains(i) ? repOfParameter(trustsTypes ? variant.parameters[i] : types::Any)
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

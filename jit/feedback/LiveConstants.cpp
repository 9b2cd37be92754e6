//===- LiveConstants.cpp - Values that compiled code may hold in place ----===//

#include "jit/code/CodeModule.h"
#include "jit/feedback/FactsCollector.h"

namespace kiln {
namespace {

bool isBuiltinGlobal(std::string_view name) {
  return std::ranges::any_of(builtinInfos(), [&](const BuiltinInfo &info) {
    return info.owner == name ||
           (info.name == name && info.owner == "globalThis" && info.role != BuiltinRole::Getter);
  });
}

/// Whether a variable that holds `value` will always do so.
bool isSettled(const VariableRecord &variable, Value value) {
  return variable.isStoredOnce && !value.isEmpty() &&
         (variable.startsEmpty || !value.isUndefined());
}

} // namespace

LiveRef FactsCollector::liveValue(Value value) {
  auto [entry, isNew] = liveValues.try_emplace(value.bits(), facts.liveValues.size());
  if (!isNew)
    return entry->second;
  LiveValue live{.bits = value.bits(), .type = typeOfValue(value.normalized())};
  if (value.hasKind(CellKind::Function)) {
    auto *function = value.as<Function>();
    live.function = targetOf(*function->code, {}).value_or(CallTarget{});
    if (!function->code->isNative())
      for (Value scope : std::span(function->captures(), function->code->captureCount))
        live.captures.push_back(scope.bits());
  } else if (live.type.is(types::TypedArray) && rt.protectors.fixedBuffers) {
    live.elements = reinterpret_cast<uint64_t>(value.as<TypedArray>()->data);
    live.length = value.as<TypedArray>()->length;
  }
  facts.liveValues.push_back(std::move(live));
  return entry->second;
}

/// Such as "Math" or "Math.floor", if the instruction always gives that builtin.
std::string FactsCollector::builtinPathOf(const Code &code, Instruction instruction,
                                          const SiteFeedback &feedback) {
  if (instruction.is<insn::GetGlobal>()) {
    std::string name = code.unit->image.utf8(instruction.as<insn::GetGlobal>().name);
    return isBuiltinGlobal(name) ? name : "";
  }
  if (feedback.isOverflowed(Kind::Builtin) || !feedback.hasAny(Kind::Builtin) ||
      feedback.failures != 0)
    return {};
  const BuiltinInfo &info = builtinInfo(static_cast<BuiltinId>(feedback.only(Kind::Builtin)));
  bool isStatic = info.owner != "globalThis" && info.role == BuiltinRole::Method &&
                  info.owner.find_first_of(".%") == std::string_view::npos &&
                  info.name == code.unit->image.utf8(instruction.as<insn::GetNamed>().name);
  return isStatic ? std::string(info.owner) + "." + std::string(info.name) : "";
}

void FactsCollector::describeConstant(Walk &walk, Instruction instruction,
                                      const SiteFeedback &feedback, SiteFacts &site) {
  Unit &unit = *walk.code.unit;
  auto observed = [&](Kind kind) {
    return Value::fromBits(feedback.failures == 0 ? feedback.only(kind) : 0);
  };
  auto describeVariable = [&](uint32_t variable, Value value) {
    site.isSettled = isSettled(unit.image.variable(variable), value);
    if (site.isSettled || (!value.isEmpty() && value == observed(Kind::Result)))
      site.value = liveValue(value);
  };
  switch (instruction.opcode()) {
  case Opcode::LoadCapture:
    if (Value scope = observed(Kind::Result); !scope.isEmpty())
      site.value = liveValue(scope);
    break;
  case Opcode::GetScoped: {
    const auto &get = instruction.as<insn::GetScoped>();
    site.holder = walk.notes[get.scope].constant;
    // The note may be of another path's scope.
    auto *scope = site.holder != kNone
                      ? Value::fromBits(facts.liveValues[site.holder].bits).tryAs<Scope>()
                      : nullptr;
    if (scope != nullptr && get.slot < scope->slotCount())
      describeVariable(get.variable, scope->slots()[get.slot]);
    break;
  }
  case Opcode::GetUnitVar:
    describeVariable(instruction.as<insn::GetUnitVar>().variable,
                     unit.variables[instruction.as<insn::GetUnitVar>().slot]);
    break;
  case Opcode::InstanceOf: {
    site.holder = walk.notes[instruction.as<insn::InstanceOf>().rhs].constant;
    Value constructor =
        Value::fromBits(site.holder != kNone ? facts.liveValues[site.holder].bits : 0);
    if (caution.distrustsBuiltins || !constructor.is<Function>() ||
        timesFired(rt, constructor.asObject(), names::prototype) != 0)
      return;
    if (Object *prototype = instancePrototypeOf(rt, constructor.as<Function>()))
      site.value = liveValue(prototype);
    return;
  }
  case Opcode::GetGlobal:
  case Opcode::GetNamed: {
    if (caution.distrustsBuiltins)
      break;
    site.builtinPath = builtinPathOf(walk.code, instruction, feedback);
    // A script's `let` may hide the global object's property, but then has another value.
    Value holder =
        instruction.is<insn::GetGlobal>() ? rt.mainRealm.globalObject() : observed(Kind::Holder);
    Value value = observed(Kind::Result);
    if (!site.builtinPath.empty() || holder.isEmpty() || value.isEmpty())
      break;
    PropertyKey key = unit.key(nameReadBy(instruction));
    if (PropertyLookup found = lookupProperty(rt, holder.asObject(), key);
        found.kind == PropertyLookup::Kind::Data && found.value == value && !key.isPrivate() &&
        !keepsChanging(found, key)) {
      bool isGlobal = instruction.is<insn::GetGlobal>();
      if (isGlobal || isWatchable(holder))
        site.holder = liveValue(holder);
      else if (isForBuild || walk.notes[instruction.as<insn::GetNamed>().object].constant == kNone)
        break;
      site.value = liveValue(value);
    }
    break;
  }
  default:
    return;
  }
  walk.result.constant = site.value;
}

} // namespace kiln

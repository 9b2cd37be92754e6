//===- Modules.cpp - Values that pass from one module to another ----------===//
//
// A module is entered where it is first imported or required. An import reads the cell of
// the variable that it copies, so it loses nothing.
//
//===----------------------------------------------------------------------===//

#include "analysis/inference/Evaluator.h"

namespace kiln::inference {

void Solver::enterUnit(uint32_t unit) {
  if (std::exchange(modules[unit].isEntered, true))
    return;
  const ImageHeader &header = images[unit].header();
  auto enterFunction = [&](uint32_t index, const Call &call) {
    Object &closure = heap.create(ObjectKind::Closure, types::Function);
    closure.function = &planOf({unit, index});
    enterRoot(closure, call);
  };
  Call call = unknownCall();
  if (header.sourceKind == SourceKind::Module) {
    enterFunction(header.module.initializer, call);
    for (uint32_t request = 0; request < header.module.requests.count; ++request)
      if (uint32_t source = requestedUnit(images, links, unit, request); source != kNone)
        enterUnit(source);
  } else if (header.sourceKind == SourceKind::CommonJs &&
             (images.size() > kEntryUnit + 1 || heap.options.isLibrary)) {
    Object &exports = heap.create(ObjectKind::Plain, types::Object);
    Object &module = heap.create(ObjectKind::Other, types::Object);
    for (Object *object : {&exports, &module})
      heap.setPrototype(*object, Heap::valueOf(builtins.prototypeOf(ValueType::Object)));
    exports.isExports = true;
    call.receiver = Heap::valueOf(exports);
    Value path = Value::of(types::String);
    call.arguments = {{call.receiver, Value::unknown(), Heap::valueOf(module), path, path}};
    Property &property = heap.property(module, heap.keys.named("exports"));
    heap.write(property.cell, call.receiver);
    modules[unit].exports = &property.cell;
    modules[unit].firstExports = &exports;
  }
  enterFunction(0, call);
}

void Solver::exposeUnit(uint32_t unit) {
  enterUnit(unit);
  if (std::exchange(modules[unit].isExposed, true))
    return;
  if (modules[unit].exports)
    return heap.leak(*modules[unit].exports);
  for (const ExportRecord &record : images[unit].view(images[unit].header().module.exports)) {
    if (record.request == kNone)
      heap.leak(unitVariable(unit, record.slot));
    else if (uint32_t source = requestedUnit(images, links, unit, record.request); source != kNone)
      exposeUnit(source);
  }
}

Value Solver::exportsOf(uint32_t unit) {
  enterUnit(unit);
  const ModuleState &module = modules[unit];
  if (!module.exports) {
    exposeUnit(unit);
    return Value::unknown();
  }
  // A module that replaces its exports does so before others see them.
  Value all = heap.read(*module.exports);
  Value later =
      heap.filtered(all, [&](const Object &object) { return &object != module.firstExports; });
  return later.isBottom() ? all : later;
}

std::map<std::pair<uint32_t, uint32_t>, int32_t> Solver::constantVariables() {
  std::map<std::pair<uint32_t, uint32_t>, int32_t> constants;
  for (uint32_t unit = kEntryUnit; unit < images.size() && images.size() > kEntryUnit + 1; ++unit) {
    for (uint32_t slot = 0; slot < images[unit].header().unitScope.slotCount; ++slot) {
      std::pair<uint32_t, uint32_t> origin(unit, slot);
      auto import = importSources.find(origin);
      bool isCopy = import != importSources.end();
      if (isCopy && import->second.kind == ImportSource::Kind::Variable) {
        origin = {import->second.unit, import->second.slot};
        isCopy = false;
      }
      const Value &value = unitVariable(origin.first, origin.second).value;
      if ((isCopy ||
           unitVariableOf(images[origin.first], origin.second).value != VariableValue::Mutable) &&
          value.predictedTypes() == types::Int32 && value.range.isSingle() && value.range.low != 0)
        constants[{unit, slot}] = static_cast<int32_t>(value.range.low);
    }
  }
  return constants;
}

Value Evaluator::loadUnitVariable(const insn::GetUnitVar &load) {
  Cell &own = solver.unitVariable(plan.function.unit, load.slot);
  auto import = solver.importSources.find({plan.function.unit, uint32_t{load.slot}});
  if (import == solver.importSources.end())
    return loadVariable(own, load.variable);
  const ImportSource &source = import->second;
  switch (source.kind) {
  case ImportSource::Kind::Variable: {
    Value value = heap.read(solver.unitVariable(source.unit, source.slot));
    bool isSetFirst = unitVariableOf(solver.images[source.unit], source.slot).startsEmpty;
    return isSetFirst && !value.types.empty() ? value : orMissing(value, Absence::Rare);
  }
  case ImportSource::Kind::Namespace: {
    // `namespace.member` is compiled to an import of its own, which is loaded next.
    uint32_t next =
        stepIndex + (plan.steps[stepIndex + 1].instruction.is<insn::CheckInitialized>() ? 2 : 1);
    if (!plan.steps[next].instruction.is<insn::GetUnitVar>())
      solver.exposeUnit(source.unit);
    return Value::unknown();
  }
  case ImportSource::Kind::Exports:
    return solver.exportsOf(source.unit);
  case ImportSource::Kind::Property:
    break;
  }
  Value value = getProperty(solver.exportsOf(source.unit), heap.keys.named(source.name));
  heap.write(own, value);
  return value;
}

std::optional<Value> Evaluator::requiredValue(RegRange arguments) {
  if (arguments.count != 1 || registers[arguments.first].singleKey() == kNone)
    return std::nullopt;
  const auto &loads = solver.links.loads;
  uint32_t unit = plan.function.unit;
  // Finding the position is slow, so first see whether the function requires anything.
  auto first = loads.lower_bound({unit, plan.record.sourceStart});
  if (first == loads.end() || first->first >= std::pair(unit, plan.record.sourceEnd))
    return std::nullopt;
  auto load = loads.find({unit, plan.image.sourceOffset(plan.record, step().offset)});
  if (load == loads.end())
    return std::nullopt;
  site().hasOtherTargets = true;
  return solver.exportsOf(load->second);
}

} // namespace kiln::inference

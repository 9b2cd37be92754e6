//===- BuiltCode.cpp - Sets up the code that `kiln build` compiled --------===//

#include "jit/tiering/Tiers.h"
#include "runtime/core/vm/BuiltEval.h"

#include <ranges>

extern "C" {
alignas(kiln::CodeModule) std::byte kilnBuiltModule[sizeof(kiln::CodeModule)];
}

namespace kiln {

Unit &Tiers::load(const BuiltProgram &program, const void *codeEnd) {
  for (const BuiltUnit &unit : std::span(program.units, program.unitCount)) {
    Image image(unit.image != nullptr ? unit.image : builtinsImage());
    units.push_back(&Unit::create(rt, image, {.codes = unit.codes, .variables = unit.variables}));
    if (unit.evalKey != nullptr)
      offerEvalUnit(rt, {unit.evalKey, unit.evalKeyLength}, *units.back());
    units.back()->tierIndex = units.size();
  }
  rt.builtinsUnit = units[kBuiltinsUnit];
  const TableHeader &tables = *program.code.tables;
  for (const LayoutSeed &seed : tables.view(tables.layouts)) {
    Value key = seed.unit == LayoutSeed::kNoExtensions ? Value::empty()
                : seed.unit == LayoutSeed::kInText
                    ? atomizeStatic(rt, tables.view(tables.text).data() + seed.string)
                    : units[seed.unit]->string(seed.string);
    rt.shapes.seedLayout(seed.parent, PropertyKey::decode(key), seed.attributes);
  }

  built = new (kilnBuiltModule) CodeModule(rt, program.code, units, *units[kEntryUnit]);
  codeMap.add(*built, codeEnd);
  for (uint32_t id = 0; id < tables.functions.count; ++id)
    builtBySource.emplace(std::pair(built->function(id).unit, built->function(id).function), id);
  regExpJit.built = {program.regExps, program.regExpCount};
  return *units[kEntryUnit];
}

void Tiers::attachBuiltCode(Code &code) {
  std::pair<uint32_t, uint32_t> source(code.unit->tierIndex - 1, code.index);
  auto sourceOf = [](const CapacityRecord &record) {
    return std::pair(record.unit, record.function);
  };
  for (const CapacityRecord &record : std::ranges::equal_range(
           built->tables().view(built->tables().capacities), source, {}, sourceOf)) {
    if (record.offset == kNone)
      code.instanceCapacity = record.capacity;
    else
      code.setLiteralCapacity(record.offset, record.capacity);
  }
  for (auto [entry, end] = builtBySource.equal_range(source); entry != end; ++entry)
    if (built->function(entry->second).isFallback == 0 || rt.options.noJit)
      attach({built, entry->second}, code);
}

} // namespace kiln

//===- ProgramTables.cpp - Collects the tables of TableFormat.h -----------===//

#include "codegen/ir/ProgramTables.h"

#include "analysis/facts/FactsDump.h"
#include "runtime/core/shape/Shape.h"
#include "runtime/core/string/Atoms.h"

#include <cstring>

namespace kiln {
namespace {

class TableWriter {
public:
  template <typename T> ImageArray<T> write(const std::vector<T> &records) {
    bytes.resize((bytes.size() + 7) & ~size_t{7});
    ImageArray<T> array{static_cast<uint32_t>(bytes.size()), static_cast<uint32_t>(records.size())};
    const auto *start = reinterpret_cast<const uint8_t *>(records.data());
    bytes.insert(bytes.end(), start, start + records.size() * sizeof(T));
    return array;
  }

  std::vector<uint8_t> finish(const TableHeader &header) {
    std::memcpy(bytes.data(), &header, sizeof header);
    return std::move(bytes);
  }

private:
  std::vector<uint8_t> bytes = std::vector<uint8_t>(sizeof(TableHeader));
};

template <typename T, typename Source>
RecordRun appendRun(std::vector<T> &table, const Source &source) {
  RecordRun run{static_cast<uint32_t>(table.size()), static_cast<uint32_t>(source.size())};
  table.insert(table.end(), source.begin(), source.end());
  return run;
}

} // namespace

uint8_t attributesAt(const PredictedLayout &layout, size_t position) {
  return position < layout.attributes.size() ? layout.attributes[position] : attribute::kPlain;
}

uint32_t ProgramTables::addFunction(FunctionRef function, EntryKind kind, uint32_t loopOffset) {
  functions.push_back({{function.unit, function.index, kind, loopOffset}});
  return functions.size() - 1;
}

std::string ProgramTables::symbolName(CodeSymbol symbol) const {
  using enum CodeSymbol::Kind;
  std::string number = std::to_string(symbol.index);
  switch (symbol.kind) {
  case Runtime:
    return "kilnRuntime";
  case EntryLimit:
    return "kilnEntryLimit";
  case SecondResult:
    return "kilnSecondResult";
  case Module:
    return "kilnBuiltModule";
  case Number:
    return "";
  case Cells:
    return "kilnCells";
  case Values:
    return "kilnValues";
  case Caches:
    return "kilnCaches";
  case Codes:
    return "kilnCodes" + number;
  case Variables:
    return "kilnVariables" + number;
  case Helper:
    return std::string("kilnHelper") + helperInfo(static_cast<kiln::Helper>(symbol.index)).name;
  case BuiltinEntry:
    return std::string(builtinInfos()[symbol.index].entrySymbol);
  case BuiltinTyped:
    return std::string(builtinInfos()[symbol.index].typedSymbol);
  case Function:
    break;
  }
  const CompiledFunctionRecord &record = function(symbol.index);
  std::string name = functionName(images, {record.unit, record.function});
  // A name is the program's text, and the linker gives meaning to some characters.
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '$' && c != '.'; }, '_');
  static constexpr const char *kKinds[] = {".entry", ".typed", ".loop"};
  return "js." + name + kKinds[static_cast<size_t>(record.kind)] + number;
}

KeyRef ProgramTables::canonicalKey(KeyRef key) {
  if (key.unit == kOtherKeysUnit)
    return key;
  Image image = images[key.unit];
  const StringRecord &record = image.string(key.string);
  if (record.isPrivateName)
    return key;
  // The bytes as stored tell lone surrogates apart, which UTF-8 would not.
  std::string bytes(reinterpret_cast<const char *>(image.bytes().data()) + record.offset,
                    size_t{record.length} << (record.isTwoByte ? 1 : 0));
  bytes.push_back(record.isTwoByte ? '2' : '1');
  return keysByText.try_emplace(std::move(bytes), key).first->second;
}

ir::HeapId ProgramTables::propertyHeap(KeyRef key) {
  return ir::heaps::kFixedCount + heapOwners.add(canonicalKey(key));
}

ir::HeapId ProgramTables::variableHeap(uint32_t unit, uint32_t variable) {
  if (images[unit].variable(variable).isStoredElsewhere)
    return ir::heapId(ir::heaps::Imports);
  return ir::heaps::kFixedCount + heapOwners.add({unit | 1U << 31, variable});
}

uint32_t ProgramTables::layoutIndex(const PredictedLayout &layout) {
  if (layout.liveIndex != 0)
    return layout.liveIndex;
  LayoutIndex index = layout.liveKind != 0 ? emptyLayoutOf(static_cast<CellKind>(layout.liveKind))
                                           : emptyObjectLayout(layout.inlineCapacity);
  for (size_t i = 0; i < layout.keys.size(); ++i) {
    KeyRef key = canonicalKey(layout.keys[i]);
    if (key.unit == kOtherKeysUnit)
      key = {LayoutSeed::kInText, textPosition(facts.otherKeys[key.string] + '\0')};
    index =
        kFirstSeededLayout + layouts.add({index, key.unit, key.string, attributesAt(layout, i)});
  }
  if (!layout.isExtensible)
    index = kFirstSeededLayout + layouts.add({index, LayoutSeed::kNoExtensions});
  return index;
}

uint32_t ProgramTables::slotFor(NeedRecord need, uint32_t &count) {
  auto [entry, isNew] = slots.try_emplace(need, count);
  count += isNew ? 1 : 0;
  need.slot = entry->second;
  functions[current].needs.insert(need);
  return need.slot;
}

uint32_t ProgramTables::stringValue(KeyRef string) {
  KeyRef key = canonicalKey(string);
  return slotFor({NeedRecord::Kind::String, key.unit, key.string}, valuesUsed);
}

uint32_t ProgramTables::bigIntValue(KeyRef digits) {
  KeyRef key = canonicalKey(digits);
  return slotFor({NeedRecord::Kind::BigInt, key.unit, key.string}, valuesUsed);
}

uint32_t ProgramTables::textPosition(std::string_view bytes) {
  // The text also holds instructions.
  text.resize((text.size() + alignof(Opcode) - 1) & -alignof(Opcode));
  auto [entry, isNew] = textPositions.emplace(bytes, text.size());
  if (isNew)
    text += bytes;
  return entry->second;
}

uint32_t ProgramTables::textValue(std::string_view name) {
  return slotFor({NeedRecord::Kind::Text, textPosition(name), static_cast<uint32_t>(name.size())},
                 valuesUsed);
}

uint32_t ProgramTables::intrinsicValue(IntrinsicId id) {
  return slotFor({NeedRecord::Kind::Intrinsic, static_cast<uint32_t>(id)}, valuesUsed);
}

uint32_t ProgramTables::liveValue(uint64_t bits) {
  return slotFor(
      {NeedRecord::Kind::Live, static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)},
      valuesUsed);
}

uint32_t ProgramTables::symbolValue(StaticSymbol symbol) {
  return slotFor({NeedRecord::Kind::Symbol, static_cast<uint32_t>(symbol.id)}, valuesUsed);
}

uint32_t ProgramTables::closureValue(FunctionRef function) {
  auto [entry, isNew] = closureSlots.try_emplace(function, valuesUsed);
  valuesUsed += isNew ? 1 : 0;
  return entry->second;
}

uint32_t ProgramTables::literalHeaderCell(uint32_t layout) {
  return slotFor({NeedRecord::Kind::LiteralHeader, layout}, cellsUsed);
}

uint32_t ProgramTables::typedArrayHeaderCell(CellKind kind, bool isBuffer) {
  return slotFor({NeedRecord::Kind::TypedArrayHeader, static_cast<uint32_t>(kind), isBuffer},
                 cellsUsed);
}

void ProgramTables::needCode(FunctionRef function) {
  functions[current].needs.insert({NeedRecord::Kind::Code, function.unit, function.index});
}

uint32_t ProgramTables::binding(ClassRef objectClass) {
  auto [entry, isNew] = bindingPositions.try_emplace({current, objectClass}, bindings.size());
  if (isNew) {
    bindings.push_back({cellsUsed++, objectClass == kNone});
    functions[current].needs.insert({NeedRecord::Kind::Binding, entry->second});
  }
  return entry->second;
}

uint32_t ProgramTables::boundShape(uint32_t binding, uint32_t layout) {
  std::vector<BoundShapeRecord> &shapes = bindings[binding].shapes;
  auto found = std::ranges::find(shapes, layout, &BoundShapeRecord::layout);
  if (found != shapes.end())
    return found->cell;
  shapes.push_back({binding, layout, cellsUsed});
  cellsUsed += 2;
  return shapes.back().cell;
}

uint32_t ProgramTables::claim(uint32_t binding, ClaimRecord record) {
  BindingEntry &entry = bindings[binding];
  for (const ClaimRecord &other : entry.claims)
    if (other.kind == record.kind && other.base == record.base && other.key == record.key &&
        other.expected == record.expected)
      return other.result;
  if (entry.isAssumptions && record.result == kNone) {
    auto [shared, isNew] =
        sharedResults.try_emplace({record.base, record.key, record.kind}, valuesUsed);
    valuesUsed += isNew ? 1 : 0;
    record.result = shared->second;
  } else if (record.result == kNone && record.kind != ClaimRecord::Kind::Absent &&
             record.kind != ClaimRecord::Kind::Assignable) {
    record.result = valuesUsed++;
  }
  entry.claims.push_back(record);
  return record.result;
}

uint32_t ProgramTables::dispatchList(std::span<const std::pair<uint32_t, uint32_t>> shapes) {
  uint32_t position = dispatchLists.size();
  dispatchLists.push_back(shapes.size());
  for (auto [binding, cell] : shapes)
    dispatchLists.insert(dispatchLists.end(), {binding, cell});
  return position;
}

uint32_t ProgramTables::exitTemplate(const std::vector<uint32_t> &words) {
  auto [entry, isNew] = templatePositions.try_emplace(words, exitTemplates.size());
  if (isNew)
    appendRun(exitTemplates, words);
  return entry->second;
}

uint32_t ProgramTables::largeConstant(uint64_t bits) {
  return exitTemplate({static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32)});
}

void ProgramTables::addReturnPoint(uint32_t function, uint32_t codeOffset, uint32_t payload,
                                   std::span<const OperandLocation> locations) {
  functions[function].returnPoints.push_back({codeOffset, payload, appendRun(operands, locations)});
}

std::vector<CapacityRecord> ProgramTables::capacities() const {
  std::vector<CapacityRecord> records;
  records.reserve(facts.instanceCapacities.size() + facts.literalCapacities.size());
  for (auto [function, capacity] : facts.instanceCapacities)
    records.push_back(
        {function.unit, function.index, kNone, std::min(capacity, kMaxInlineCapacity)});
  for (auto [place, capacity] : facts.literalCapacities)
    records.push_back({place.first.unit, place.first.index, place.second,
                       std::min(capacity, kMaxInlineCapacity)});
  std::ranges::sort(records);
  return records;
}

void ProgramTables::addSiteRun(SiteRun run) {
  const SiteRecord &record = allSites()[run.site];
  bool isFirst = siteRuns.empty() || siteRuns.back().function != run.function;
  const SiteRecord &last = isFirst ? record : allSites()[siteRuns.back().site];
  if (isFirst ? record.caller == kNone
              : std::tie(last.caller, last.unit, last.function) ==
                    std::tie(record.caller, record.unit, record.function))
    return;
  if (!isFirst && siteRuns.back().codeOffset == run.codeOffset)
    siteRuns.pop_back();
  siteRuns.push_back(run);
}

std::vector<uint8_t> ProgramTables::serialize() const {
  std::vector<CompiledFunctionRecord> functionRecords;
  std::vector<NeedRecord> needs;
  std::vector<ReturnPoint> returnPoints;
  for (FunctionEntry entry : functions) {
    std::ranges::sort(entry.returnPoints, {}, &ReturnPoint::codeOffset);
    entry.record.needs = appendRun(needs, entry.needs);
    entry.record.returnPoints = appendRun(returnPoints, entry.returnPoints);
    functionRecords.push_back(entry.record);
  }
  std::vector<BindingRecord> bindingRecords;
  std::vector<BoundShapeRecord> shapes;
  std::vector<ClaimRecord> claims;
  bindingRecords.reserve(bindings.size());
  for (const BindingEntry &entry : bindings)
    bindingRecords.push_back(
        {entry.cell, appendRun(shapes, entry.shapes), appendRun(claims, entry.claims)});
  std::vector<SiteRun> sortedRuns = siteRuns;
  std::ranges::sort(sortedRuns);

  TableWriter writer;
  return writer.finish({
      .functions = writer.write(functionRecords),
      .sites = writer.write(sites.all()),
      .needs = writer.write(needs),
      .layouts = writer.write(layouts.all()),
      .capacities = writer.write(capacities()),
      .bindings = writer.write(bindingRecords),
      .shapes = writer.write(shapes),
      .claims = writer.write(claims),
      .dispatchLists = writer.write(dispatchLists),
      .returnPoints = writer.write(returnPoints),
      .operands = writer.write(operands),
      .siteRuns = writer.write(sortedRuns),
      .exitTemplates = writer.write(exitTemplates),
      .text = writer.write(std::vector(text.begin(), text.end())),
      .cellCount = cellsUsed,
      .valueCount = valuesUsed,
      .cacheCount = cacheCount(),
  });
}

} // namespace kiln

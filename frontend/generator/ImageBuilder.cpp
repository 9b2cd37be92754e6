//===- ImageBuilder.cpp - Gathers the tables of an image, and lays it out -===//

#include "frontend/generator/ImageBuilder.h"

#include "frontend/source/Landmarks.h"
#include "frontend/source/Unicode.h"

#include <bit>

namespace kiln::syntax {

ImageBuilder::ImageBuilder(Compilation &compilation, Program &program)
    : compilation(compilation), program(program),
      capacity(sizeof(ImageHeader) + 3 * compilation.source.size() / 2) {
  if (needsLandmarks(compilation.source))
    addList(findLandmarks(compilation.source));
  header.sourceKind = compilation.kind;
  header.module.initializer = kNone;
  for (Variable *each : program.unitVariables)
    each->slot = variable(each);
  header.unitScope.slotCount = variables.size();
}

uint32_t ImageBuilder::string(Name *name) {
  if (!name)
    return kNone;
  if (name->stringIndex == kNone)
    name->stringIndex = addString(name->text, false);
  return name->stringIndex;
}

uint32_t ImageBuilder::addString(std::string_view text, bool isPrivateName) {
  auto add = [&]<typename Char>(std::basic_string_view<Char> units) {
    ImageArray<Char> array = append<Char>(units);
    strings.push_back({array.offset, array.count, sizeof(Char) > 1, isPrivateName});
  };
  if (std::ranges::all_of(text, [](uint8_t byte) { return byte < 0x80; })) {
    add(text);
  } else if (std::u16string units = unicode::toUtf16(text); std::ranges::max(units) > 0xFF) {
    add(std::u16string_view(units));
  } else {
    add(std::string_view(std::string(units.begin(), units.end())));
  }
  return strings.size() - 1;
}

uint32_t ImageBuilder::addList(std::span<const uint32_t> items) {
  lists.push_back(append(items));
  return lists.size() - 1;
}

void ImageBuilder::addScope(Scope *scope) {
  ScopeRecord record{static_cast<uint32_t>(variables.size()), 0};
  for (Variable *each : scope->variables) {
    if (each->storage != Storage::Scoped)
      continue;
    variable(each);
    each->slot = record.slotCount++;
  }
  scope->record = scopes.size();
  scopes.push_back(record);
}

uint32_t ImageBuilder::variable(Variable *variable) {
  if (variable->record == kNone) {
    variable->record = variables.size();
    variables.push_back(variable);
  }
  return variable->record;
}

uint32_t ImageBuilder::function(Function *function) {
  if (function->index == kNone) {
    function->index = functions.size();
    functions.push_back(function);
  }
  return function->index;
}

FunctionRecord ImageBuilder::outline(const Function &function) {
  auto isRequired = [](Node *parameter) {
    return !parameter->is<Assign>() && !parameter->is<Spread>();
  };
  Name *name = function.name ? function.name : compilation.names.empty;
  FunctionRecord record{};
  record.name = string(name);
  record.displayName = string(function.displayName ? function.displayName : name);
  record.parent = function.parent ? function.parent->index : kNone;
  record.sourceStart = function.position;
  record.sourceEnd = function.end;
  record.length =
      std::ranges::find_if_not(function.parameters, isRequired) - function.parameters.begin();
  record.captureCount = function.captures.size();
  record.kind = function.functionKind;
  record.isStrict = function.isStrict;
  record.isGenerator = function.isGenerator;
  record.isAsync = function.isAsync;
  record.hasSimpleParameters = function.hasSimpleParameters;
  return record;
}

void ImageBuilder::define(const Function &function, const FunctionRecord &record) {
  if (function.index == functionRecords.size())
    functionRecords.push_back(record);
  else
    functionRecords[function.index] = record;
}

void ImageBuilder::reserve(size_t size) {
  capacity = size + size / 2;
  Bytes larger = std::make_unique_for_overwrite<uint8_t[]>(capacity);
  std::copy_n(bytes.get(), usedBytes, larger.get());
  std::swap(bytes, larger);
  if (earlierCopies)
    earlierCopies->push_back(std::move(larger));
}

void ImageBuilder::describeNewVariables() {
  while (variableRecords.size() < variables.size())
    variableRecords.push_back(describe(*variables[variableRecords.size()]));
}

VariableRecord ImageBuilder::describe(const Variable &variable) {
  bool isOuter = variable.scope->function == program.caller;
  VariableRecord record{.name = string(variable.name),
                        .sourceOffset = variable.position,
                        .function = kNone,
                        .value = VariableValue::Mutable,
                        .startsEmpty = variable.hasDeadZone || !variable.isUsedEarly,
                        .isStoredElsewhere =
                            isOuter || variable.kind == VariableKind::Import ||
                            (variable.scope->isVisibleToEval &&
                             (variable.isReassigned || variable.kind == VariableKind::Hidden))};
  record.isStoredOnce = !variable.isReassigned && !record.isStoredElsewhere;
  if (variable.isConstant() && !isOuter) {
    record.function = variable.function ? variable.function->index : kNone;
    record.value = record.function != kNone ? VariableValue::Closure : VariableValue::Constant;
  }
  return record;
}

void ImageBuilder::addModuleTables() {
  auto slotOf = [&](Name *local) {
    return local ? program.topLevel->scope->find(local)->slot : kNone;
  };
  std::vector<ModuleRequestRecord> requests;
  for (const ModuleRequest &request : program.requests) {
    std::vector<uint32_t> attributes;
    attributes.reserve(request.attributes.size());
    for (Name *text : request.attributes)
      attributes.push_back(string(text));
    requests.push_back({string(request.specifier), addList(attributes), request.position});
  }
  std::vector<ImportRecord> imports;
  imports.reserve(program.imports.size());
  for (const ModuleEntry &entry : program.imports)
    imports.push_back(
        {entry.request, string(entry.importName), slotOf(entry.localName), entry.position});
  std::vector<ExportRecord> exports;
  exports.reserve(program.exports.size());
  for (const ModuleEntry &entry : program.exports)
    exports.push_back({string(entry.exportName), entry.request, string(entry.importName),
                       slotOf(entry.localName), entry.position});
  header.module.requests = append<ModuleRequestRecord>(requests);
  header.module.imports = append<ImportRecord>(imports);
  header.module.exports = append<ExportRecord>(exports);
}

ImageBuffer ImageBuilder::finish(std::string_view fileName) {
  addModuleTables();
  describeNewVariables();
  header.variables = append<VariableRecord>(variableRecords);
  header.functions = append<FunctionRecord>(functionRecords);
  header.strings = append<StringRecord>(strings);
  header.scopes = append<ScopeRecord>(scopes);
  header.lists = append<ImageArray<uint32_t>>(lists);
  header.fileName = append<char>(fileName);
  const std::string &source = compilation.source;
  size_t size = usedBytes + source.size();
  if (size > UINT32_MAX) {
    compilation.fail(0, "The program is too large", {}, Diagnostic::Kind::Limit);
    return {};
  }
  header.source = {static_cast<uint32_t>(usedBytes), static_cast<uint32_t>(source.size())};
  header.byteSize = size;

  ImageBuffer buffer(size);
  std::ranges::copy(source, std::copy_n(bytes.get(), usedBytes, buffer.data()));
  std::memcpy(buffer.data(), &header, sizeof(header));
  return buffer;
}

void ImageBuilder::startGrowing(std::string_view fileName, std::vector<Bytes> &copies) {
  // Room for most of the code too, since every buffer that it outgrows is kept.
  reserve(usedBytes + 2 * compilation.source.size());
  earlierCopies = &copies;
  header.fileName = append<char>(fileName);
  header.source = append<char>(compilation.source);
}

/// A table has room for a power of two of rows, and moves to the end when that is too little.
template <typename T>
void ImageBuilder::publishRows(ImageArray<T> &table, const std::vector<T> &rows) {
  if (rows.size() > (table.count == 0 ? 0 : std::bit_ceil(table.count)))
    table = {extend(std::bit_ceil(rows.size()) * sizeof(T), alignof(T)), 0};
  std::ranges::copy(std::span(rows).subspan(table.count),
                    reinterpret_cast<T *>(bytes.get() + table.offset) + table.count);
  table.count = rows.size();
}

Image ImageBuilder::publish(uint32_t defined) {
  while (functionRecords.size() < functions.size())
    functionRecords.push_back(outline(*functions[functionRecords.size()]));
  describeNewVariables();
  publishRows(header.variables, variableRecords);
  publishRows(header.functions, functionRecords);
  publishRows(header.strings, strings);
  publishRows(header.scopes, scopes);
  publishRows(header.lists, lists);
  reinterpret_cast<FunctionRecord *>(bytes.get() + header.functions.offset)[defined] =
      functionRecords[defined];
  header.byteSize = usedBytes;
  std::memcpy(bytes.get(), &header, sizeof(header));
  return Image(bytes.get());
}

} // namespace kiln::syntax

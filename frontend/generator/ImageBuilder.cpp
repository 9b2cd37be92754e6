//===- ImageBuilder.cpp - Gathers the tables of an image, and lays it out -===//

#include "frontend/generator/ImageBuilder.h"

#include "frontend/source/Unicode.h"

namespace kiln::syntax {

ImageBuilder::ImageBuilder(Compilation &compilation, Program &program)
    : compilation(compilation), program(program), bytes(sizeof(ImageHeader)) {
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

Function *ImageBuilder::nextFunction() const {
  return functionRecords.size() < functions.size() ? functions[functionRecords.size()] : nullptr;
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
  std::vector<VariableRecord> variableRecords;
  variableRecords.reserve(variables.size());
  for (const Variable *each : variables)
    variableRecords.push_back(describe(*each));

  header.variables = append<VariableRecord>(variableRecords);
  header.functions = append<FunctionRecord>(functionRecords);
  header.strings = append<StringRecord>(strings);
  header.scopes = append<ScopeRecord>(scopes);
  header.lists = append<ImageArray<uint32_t>>(lists);
  header.fileName = append<char>(fileName);
  const std::string &source = compilation.source;
  size_t size = bytes.size() + source.size();
  if (size > UINT32_MAX) {
    compilation.fail(0, "The program is too large", {}, Diagnostic::Kind::Limit);
    return {};
  }
  header.source = {static_cast<uint32_t>(bytes.size()), static_cast<uint32_t>(source.size())};
  header.byteSize = size;

  ImageBuffer buffer(size);
  std::ranges::copy(source, std::ranges::copy(bytes, buffer.data()).out);
  std::memcpy(buffer.data(), &header, sizeof(header));
  return buffer;
}

} // namespace kiln::syntax

//===- ModuleLinking.cpp - Binding imports to exports ---------------------===//
//
// An import is a variable of its own module that holds a copy of the export. The exporter
// updates all copies after each store, so reading an import costs what any variable does.
//
//===----------------------------------------------------------------------===//

#include "runtime/vm/Module.h"
#include "runtime/vm/Modules.h"
#include "runtime/vm/Operations.h"

#include <set>

namespace kiln {
namespace {

using Binding = Module::Binding;

const ModuleRecord &recordOf(const Module &module) { return module.unit->image.header().module; }

std::span<const ExportRecord> exportsOf(const Module &module) {
  return module.unit ? module.unit->image.view(recordOf(module).exports)
                     : std::span<const ExportRecord>();
}

struct Resolution {
  /// Its module is null if there is none.
  Binding binding;
  bool isAmbiguous = false;
};

/// ECMA-262 #sec-resolveexport
Result<Resolution> resolveExport(Runtime &rt, Module &module, Value name,
                                 std::set<std::pair<Module *, uint64_t>> &visited) {
  TRY(rt.checkStack());
  bool isDefault = name == names::default_.string();
  if (!module.unit)
    return Resolution{{isDefault ? &module : nullptr, 0}};
  if (!visited.insert({&module, name.bits()}).second)
    return Resolution{};
  if (auto found = module.namedExports.find(name.bits()); found != module.namedExports.end()) {
    const ExportRecord &record = *found->second;
    if (record.request == kNone)
      return Resolution{{&module, record.slot}};
    Module &source = *module.requested[record.request];
    if (record.importName == kNone)
      return Resolution{{&source, kNone}};
    return resolveExport(rt, source, module.unit->string(record.importName), visited);
  }
  Resolution result;
  for (const ExportRecord &record : exportsOf(module)) {
    if (record.exportName != kNone || isDefault)
      continue;
    Resolution found = TRY(resolveExport(rt, *module.requested[record.request], name, visited));
    if (found.isAmbiguous ||
        (found.binding.module && result.binding.module && found.binding != result.binding))
      return Resolution{.isAmbiguous = true};
    if (found.binding.module)
      result = found;
  }
  return result;
}

Result<Resolution> resolveExport(Runtime &rt, Module &module, Value name) {
  std::set<std::pair<Module *, uint64_t>> visited;
  return resolveExport(rt, module, name, visited);
}

/// What `importName` of a request of `module` refers to, or the SyntaxError.
Result<Binding> resolveImport(Runtime &rt, Module &module, uint32_t request, uint32_t importName) {
  if (importName == kNone)
    return Binding{module.requested[request], kNone};
  Unit &unit = *module.unit;
  Resolution found = TRY(resolveExport(rt, *module.requested[request], unit.string(importName)));
  if (found.binding.module)
    return found.binding;
  return throwSyntaxError(
      rt,
      found.isAmbiguous
          ? "The requested module '{}' contains conflicting star exports for name '{}'"
          : "The requested module '{}' does not provide an export named '{}'",
      unit.string(unit.image.view(recordOf(module).requests)[request].specifier),
      unit.string(importName));
}

Result<const Value *> addressOf(Runtime &rt, Binding binding) {
  Module &module = *binding.module;
  if (binding.slot != kNone)
    return module.unit ? &module.unit->variables[binding.slot] : &module.roots.json;
  TRY(namespaceOf(rt, module));
  return reinterpret_cast<const Value *>(&module.roots.namespaceObject);
}

/// Loads the graph, and lists its unlinked modules, dependencies first.
Result<void> loadGraph(Runtime &rt, Module &module, std::set<Module *> &visited,
                       std::vector<Module *> &unlinked) {
  TRY(rt.checkStack());
  if (module.status != Module::Status::Unlinked || !visited.insert(&module).second)
    return {};
  Image image = module.unit->image;
  for (const ModuleRequestRecord &request :
       image.view(recordOf(module).requests).subspan(module.requested.size())) {
    std::span<const uint32_t> pairs = image.list(request.attributes);
    std::vector<ImportAttribute> attributes;
    for (size_t i = 0; i < pairs.size(); i += 2)
      attributes.emplace_back(image.utf8(pairs[i]), image.utf8(pairs[i + 1]));
    module.requested.push_back(
        TRY(loadModule(rt, *module.unit, image.utf8(request.specifier), attributes)));
  }
  for (Module *dependency : module.requested)
    TRY(loadGraph(rt, *dependency, visited, unlinked));
  unlinked.push_back(&module);
  return {};
}

/// ECMA-262 #sec-getexportednames, but with duplicates and with the defaults of star exports.
std::vector<String *> candidateNames(Module &root) {
  std::vector<String *> candidates{names::default_.string()};
  std::set<Module *> visited{&root};
  for (std::vector<Module *> pending{&root}; !pending.empty();) {
    Module &module = *pending.back();
    pending.pop_back();
    for (const ExportRecord &record : exportsOf(module)) {
      if (record.exportName != kNone)
        candidates.push_back(module.unit->string(record.exportName).asString());
      else if (visited.insert(module.requested[record.request]).second)
        pending.push_back(module.requested[record.request]);
    }
  }
  return candidates;
}

} // namespace

Result<void> linkModule(Runtime &rt, Module &root) {
  std::set<Module *> visited;
  std::vector<Module *> unlinked;
  TRY(loadGraph(rt, root, visited, unlinked));

  // Nothing changes until every name is known to resolve.
  std::vector<std::pair<Value *, Binding>> imports;
  for (Module *module : unlinked) {
    for (const ExportRecord &record : exportsOf(*module))
      if (record.request != kNone)
        TRY(resolveImport(rt, *module, record.request, record.importName));
    for (const ImportRecord &record : module->unit->image.view(recordOf(*module).imports))
      imports.emplace_back(&module->unit->variables[record.slot],
                           TRY(resolveImport(rt, *module, record.request, record.importName)));
  }
  for (Module *module : unlinked) {
    TRY(call(rt, Function::create(rt, module->unit->code(recordOf(*module).initializer)),
             Value::undefined()));
    module->status = Module::Status::Linked;
  }
  for (auto [variable, binding] : imports) {
    *variable = *TRY(addressOf(rt, binding));
    if (binding.module->unit && binding.slot != kNone)
      binding.module->importers[binding.slot].push_back(variable);
  }
  return {};
}

Result<Object *> namespaceOf(Runtime &rt, Module &module) {
  if (module.roots.namespaceObject)
    return module.roots.namespaceObject;
  module.roots.namespaceObject = createNamespace(rt, module);
  std::vector<String *> candidates = candidateNames(module);
  std::ranges::sort(candidates, [&](String *a, String *b) { return compareStrings(rt, a, b) < 0; });
  candidates.erase(std::ranges::unique(candidates).begin(), candidates.end());
  for (String *name : candidates) {
    Binding binding = TRY(resolveExport(rt, module, name)).binding;
    if (!binding.module)
      continue;
    const Value *address = TRY(addressOf(rt, binding));
    module.namespaceKeys.push_back(keyFromString(rt, name));
    module.namespaceBindings[module.namespaceKeys.back().encoded().bits()] = address;
  }
  return module.roots.namespaceObject;
}

void publishExport(Unit &unit, uint32_t slot) {
  if (unit.module)
    for (Value *copy : unit.module->importers[slot])
      *copy = unit.variables[slot];
}

} // namespace kiln

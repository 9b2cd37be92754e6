//===- ModuleLinking.cpp - Binding imports to exports ---------------------===//
//
// An import is a variable of its own module that holds a copy of the export. The exporter
// updates all copies after each store, so reading an import costs what any variable does.
//
//===----------------------------------------------------------------------===//

#include "runtime/core/vm/Operations.h"
#include "runtime/core/vm/Upcalls.h"
#include "runtime/modules/Module.h"
#include "runtime/modules/Modules.h"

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
  if (!module.unit) {
    uint32_t slot = TRY(wrappedSlotOf(rt, module, name.asString()));
    return Resolution{{slot != kNone ? &module : nullptr, slot}};
  }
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

/// What an import or a passed-on export of `module` refers to, or the SyntaxError.
template <typename Entry>
Result<Binding> resolveImport(Runtime &rt, Module &module, const Entry &entry) {
  Module &source = *module.requested[entry.request];
  if (entry.importName == kNone)
    return Binding{&source, kNone};
  Unit &unit = *module.unit;
  Value name = unit.string(entry.importName);
  Resolution found = TRY(resolveExport(rt, source, name));
  // An entry with no position stands for `namespace.name`, which need not exist.
  if (found.binding.module || entry.sourceOffset == kNone)
    return found.binding;
  Value specifier =
      unit.string(unit.image.view(recordOf(module).requests)[entry.request].specifier);
  Thrown thrown =
      source.format == Module::Format::CommonJs
          ? throwSyntaxError(rt,
                             "Named export '{}' not found. The requested module '{}' is a CommonJS "
                             "module, so take the name from its default export",
                             name, specifier)
          : throwSyntaxError(
                rt,
                found.isAmbiguous
                    ? "The requested module '{}' contains conflicting star exports for name '{}'"
                    : "The requested module '{}' does not provide an export named '{}'",
                specifier, name);
  blameImport(rt, unit.image, entry.sourceOffset);
  return thrown;
}

Result<const Value *> addressOf(Runtime &rt, Binding binding) {
  Module &module = *binding.module;
  if (binding.slot != kNone)
    return module.unit ? &module.unit->variables[binding.slot]
                       : &module.wrapped[binding.slot].value;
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
    module.requested.push_back(TRY(loadModule(rt, *module.unit, image.utf8(request.specifier),
                                              attributes, request.sourceOffset)));
  }
  for (Module *dependency : module.requested)
    TRY(loadGraph(rt, *dependency, visited, unlinked));
  unlinked.push_back(&module);
  return {};
}

/// ECMA-262 #sec-getexportednames, but with duplicates and with the defaults of star exports.
Result<std::vector<String *>> candidateNames(Runtime &rt, Module &root) {
  // gc-safe: permanent atoms.
  std::vector<String *> candidates{names::default_.string()};
  std::set<Module *> visited{&root};
  for (std::vector<Module *> pending{&root}; !pending.empty();) {
    Module &module = *pending.back();
    pending.pop_back();
    if (!module.unit)
      std::ranges::copy(TRY(wrappedExportNames(rt, module)), std::back_inserter(candidates));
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
        TRY(resolveImport(rt, *module, record));
    for (const ImportRecord &record : module->unit->image.view(recordOf(*module).imports))
      imports.emplace_back(&module->unit->variables[record.slot],
                           TRY(resolveImport(rt, *module, record)));
  }
  for (Module *module : unlinked) {
    TRY(call(rt, Function::create(rt, module->unit->code(recordOf(*module).initializer)),
             Value::undefined()));
    module->status = Module::Status::Linked;
  }
  for (auto [variable, binding] : imports) {
    *variable = binding.module ? *TRY(addressOf(rt, binding)) : Value::undefined();
    if (binding.slot != kNone)
      binding.module->importers[binding.slot].push_back(variable);
  }
  return {};
}

Result<Object *> namespaceOf(Runtime &rt, Module &module) {
  if (module.roots.namespaceObject)
    return module.roots.namespaceObject;
  module.roots.namespaceObject = createNamespace(rt, module);
  // gc-safe: permanent atoms.
  std::vector<String *> candidates = TRY(candidateNames(rt, module));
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

Result<Value> requiredExportsOf(Runtime &rt, Module &module) {
  Object *exports = TRY(namespaceOf(rt, module));
  if (PropertyKey chosen = keyOf(rt, "module.exports"); TRY(exports->hasProperty(rt, chosen)))
    return exports->get(rt, chosen);
  // Code that was compiled from ES modules to CommonJS looks for this mark beside a default export.
  String *mark = atomize(rt, "__esModule");
  if (!TRY(exports->hasProperty(rt, names::default_)) ||
      TRY(exports->hasProperty(rt, keyFromString(rt, mark))))
    return exports;
  if (!module.facade) {
    Module &facade = *(module.facade = &createModule(rt));
    facade.roots.exports = Value::boolean(true);
    rt.heap.makePermanent(mark);
    facade.namespaceBindings = module.namespaceBindings;
    facade.namespaceBindings[Value(mark).bits()] = &facade.roots.exports;
    facade.namespaceKeys = module.namespaceKeys;
    auto next = std::ranges::find_if(facade.namespaceKeys, [&](PropertyKey key) {
      return compareStrings(rt, keyToValue(rt, key).asString(), mark) > 0;
    });
    facade.namespaceKeys.insert(next, keyFromString(rt, mark));
    facade.roots.namespaceObject = createNamespace(rt, facade);
  }
  return module.facade->roots.namespaceObject;
}

void publishExport(Unit &unit, uint32_t slot) {
  if (unit.module)
    for (Value *copy : unit.module->importers[slot])
      *copy = unit.variables[slot];
}

} // namespace kiln

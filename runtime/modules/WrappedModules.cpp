//===- WrappedModules.cpp - Importing what is not an ES module ------------===//
//
// Its exports object is the default export, and its named exports are copies of that
// object's properties. A copy is made only when something imports it, since a builtin
// module may make a member only when that is read.
//
//===----------------------------------------------------------------------===//

#include "runtime/modules/CommonJs.h"
#include "runtime/modules/Module.h"
#include "runtime/modules/ModuleFiles.h"
#include "runtime/modules/Paths.h"

#include <set>

namespace kiln {
namespace {

using Format = Module::Format;

/// Node's second name for the default export of a CommonJS file.
constexpr std::string_view kWholeExports = "module.exports";

Result<void> detectNames(Runtime &rt, const std::string &path, std::set<std::string> &visited,
                         std::vector<String *> &names) {
  TRY(rt.checkStack());
  if (!visited.insert(path).second)
    return {};
  Unit &unit = *TRY(takeUnitOf(rt, path));
  offerUnit(unit);
  const ImageHeader &header = unit.image.header();
  if (header.sourceKind != SourceKind::CommonJs)
    return {};
  for (const ExportRecord &record : unit.image.view(header.module.exports)) {
    if (record.exportName != kNone) {
      names.push_back(unit.string(record.exportName).asString());
      continue;
    }
    Result<ResolvedModule> source =
        ModuleResolver(rt, LoadKind::Require, path)
            .resolve(
                unit.image.utf8(unit.image.view(header.module.requests)[record.request].specifier));
    // If the file cannot be loaded, running the `require` will say so.
    if (source.isException() ||
        (!source.value().isBuiltin() && isProgramExtension(extensionOf(source.value().path)) &&
         detectNames(rt, source.value().path, visited, names).isException()))
      rt.takeException();
  }
  return {};
}

bool isWholeExports(Runtime &rt, const Module &module, String *name) {
  return name == names::default_.string() ||
         (module.format == Format::CommonJs && name == atomize(rt, kWholeExports));
}

Result<Value> currentValueOf(Runtime &rt, const Module &module, String *name) {
  Value exports = module.roots.exports;
  if (exports.isEmpty())
    return Value::undefined();
  if (isWholeExports(rt, module, name))
    return exports;
  PropertyKey key = keyFromString(rt, name);
  if (!exports.isObject() ||
      (module.format == Format::CommonJs && !TRY(exports.asObject()->hasOwnProperty(rt, key))))
    return Value::undefined();
  Result<Value> value = exports.asObject()->get(rt, key);
  if (!value.isException() || module.format != Format::CommonJs)
    return value;
  rt.takeException();
  return Value::undefined();
}

Result<bool> hasWrappedExport(Runtime &rt, Module &module, String *name) {
  if (isWholeExports(rt, module, name))
    return true;
  if (module.format == Format::Builtin)
    return module.roots.exports.asObject()->hasOwnProperty(rt, keyFromString(rt, name));
  return std::ranges::count(TRY(wrappedExportNames(rt, module)), name) != 0;
}

} // namespace

Result<std::vector<String *>> wrappedExportNames(Runtime &rt, Module &module) {
  std::vector<String *> &names = module.detectedNames;
  if (!names.empty() || module.format == Format::Json)
    return names;
  auto add = [&](String *name) { rt.heap.makePermanent(names.emplace_back(name)); };
  if (module.format == Format::Builtin) {
    for (Value key : TRY(enumerableOwnKeys(rt, module.roots.exports.asObject()))->values())
      add(atomize(rt, key.asString()));
    return names;
  }
  add(atomize(rt, kWholeExports));
  std::set<std::string> visited;
  TRY(detectNames(rt, module.location.path, visited, names));
  return names;
}

Result<uint32_t> wrappedSlotOf(Runtime &rt, Module &module, String *name) {
  auto known = std::ranges::find(module.wrapped, Value(name), &Module::Wrapped::name);
  if (known != module.wrapped.end())
    return known - module.wrapped.begin();
  if (!TRY(hasWrappedExport(rt, module, name)))
    return kNone;
  Value value = TRY(currentValueOf(rt, module, name));
  module.wrapped.push_back({name, value});
  rt.heap.addRootRange({&module.wrapped.back().name, sizeof(Module::Wrapped) / sizeof(Value)});
  module.importers.emplace_back();
  return module.wrapped.size() - 1;
}

Result<void> evaluateWrapped(Runtime &rt, Module &module) {
  if (module.format == Format::CommonJs)
    module.roots.exports = TRY(requireFile(rt, module.location.path));
  for (size_t slot = 0; slot < module.wrapped.size(); ++slot) {
    Module::Wrapped &copy = module.wrapped[slot];
    copy.value = TRY(currentValueOf(rt, module, copy.name.asString()));
    for (Value *variable : module.importers[slot])
      *variable = copy.value;
  }
  return {};
}

} // namespace kiln

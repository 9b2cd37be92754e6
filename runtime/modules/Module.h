//===- Module.h - The run-time record of an ES module ---------------------===//
#pragma once

#include "runtime/modules/ModuleResolver.h"

#include <deque>
#include <map>
#include <unordered_map>
#include <vector>

namespace kiln {

struct Promise;

/// It is never freed.
struct Module {
  enum class Status : uint8_t { Unlinked, Linked, Evaluating, EvaluatingAsync, Evaluated };

  /// A variable of a module, or with kNone its namespace object.
  struct Binding {
    Module *module = nullptr;
    uint32_t slot = kNone;
    bool operator==(const Binding &) const = default;
  };

  /// Each is Empty or null until there is one.
  struct Roots {
    Object *namespaceObject;
    Object *meta;
    /// The default export of a module that has no unit.
    Value exports;
    Value error;
    Promise *evaluation;
  } roots{};

  enum class Format : uint8_t { EsModule, CommonJs, Json, Builtin };

  /// An export of a module that has no unit. Each is made when it is first asked for.
  struct Wrapped {
    Value name;
    Value value;
  };

  Format format = Format::EsModule;
  ResolvedModule location;
  /// Null unless it is an ES module.
  Unit *unit = nullptr;
  /// By slot.
  std::deque<Wrapped> wrapped;
  /// What a module with no unit exports. Empty until it is needed. gc-safe: permanent atoms.
  std::vector<String *> detectedNames;
  /// In ModuleRegistry::all.
  uint32_t id = 0;
  Status status = Status::Unlinked;
  /// One for each of the image's requests, once they are loaded.
  std::vector<Module *> requested;
  /// The namespace with `__esModule` added, which `require` gives. Null until it is needed.
  Module *facade = nullptr;
  /// By slot, the variables of other modules that hold copies.
  std::vector<std::vector<Value *>> importers;
  /// The records of the exports that have a name, by the bits of its atom.
  std::unordered_map<uint64_t, const ExportRecord *> namedExports;
  /// What the namespace object shows, and its keys in order.
  std::unordered_map<uint64_t, const Value *> namespaceBindings;
  std::vector<PropertyKey> namespaceKeys; // gc-safe: permanent atoms.

  // As in ECMA-262 #sec-cyclic-module-records.
  uint32_t ancestorIndex = 0;
  Module *cycleRoot = nullptr;
  /// Nonzero while it waits for a top-level await, its own or a dependency's.
  uint32_t asyncOrder = 0;
  uint32_t pendingDependencies = 0;
  std::vector<Module *> asyncParents;
};

struct ModuleRegistry {
  std::vector<Module *> all;
  std::map<std::pair<Realm *, std::string>, Module *> byPath;
  uint32_t asyncCount = 0;
  /// Null if the entry file is not an ES module.
  Module *main = nullptr;
};

/// An import attribute.
using ImportAttribute = std::pair<std::string, std::string>;

// ModuleLoading.cpp
Module &createModule(Runtime &rt);
/// Null if it has not been loaded.
Module *findModule(Runtime &rt, const ResolvedModule &location);
Module &registerModule(Runtime &rt, Unit &unit, const ResolvedModule &location);
/// `position` is that of a static import in the referrer's source.
Result<Module *> loadModule(Runtime &rt, Unit &referrer, const std::string &specifier,
                            std::span<const ImportAttribute> attributes, uint32_t position = kNone);
/// Makes the report of the pending exception, should nothing catch it, point at the import.
void blameImport(Runtime &rt, Image importer, uint32_t position);
/// The same, but it adds what was tried.
void explainNotFound(Runtime &rt, const ModuleResolver &resolver);

// WrappedModules.cpp: CommonJS files, JSON files and builtins, as `import` sees them.
Result<std::vector<String *>> wrappedExportNames(Runtime &rt, Module &module);
/// kNone if there is no such export.
Result<uint32_t> wrappedSlotOf(Runtime &rt, Module &module, String *name);
/// Runs a CommonJS file, and gives the exports their current values.
Result<void> evaluateWrapped(Runtime &rt, Module &module);

// ModuleEvaluation.cpp
/// Links and runs the module for `require`, which cannot wait.
Result<void> evaluateAtOnce(Runtime &rt, Module &module);

// ModuleLinking.cpp
/// Loads and links all that `root` depends on.
Result<void> linkModule(Runtime &rt, Module &root);
Result<Object *> namespaceOf(Runtime &rt, Module &module);
/// What `require` gives for an ES module that has run.
Result<Value> requiredExportsOf(Runtime &rt, Module &module);

// ModuleNamespace.cpp
/// Its bindings are filled in afterwards.
Object *createNamespace(Runtime &rt, Module &module);

} // namespace kiln

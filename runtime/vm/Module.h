//===- Module.h - The run-time record of an ES module ---------------------===//
#pragma once

#include "runtime/vm/Code.h"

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
    /// The default export of a JSON module.
    Value json;
    Value error;
    Promise *evaluation;
  } roots{};

  /// Null for a JSON module.
  Unit *unit = nullptr;
  /// In ModuleRegistry::all.
  uint32_t id = 0;
  Status status = Status::Unlinked;
  /// One for each of the image's requests, once they are loaded.
  std::vector<Module *> requested;
  /// By slot, the variables of other modules that hold copies.
  std::vector<std::vector<Value *>> importers;
  /// The records of the exports that have a name, by the bits of its atom.
  std::unordered_map<uint64_t, const ExportRecord *> namedExports;
  /// What the namespace object shows, and its keys in order.
  std::unordered_map<uint64_t, const Value *> namespaceBindings;
  std::vector<PropertyKey> namespaceKeys;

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
};

/// An import attribute.
using ImportAttribute = std::pair<std::string, std::string>;

// ModuleLoading.cpp
/// Empty unless the specifier is a path or a file URL.
std::string resolveModulePath(std::string_view referrer, std::string_view specifier);
Module &registerModule(Runtime &rt, Unit &unit);
Result<Module *> loadModule(Runtime &rt, Unit &referrer, const std::string &specifier,
                            std::span<const ImportAttribute> attributes);

// ModuleLinking.cpp
/// Loads and links all that `root` depends on.
Result<void> linkModule(Runtime &rt, Module &root);
Result<Object *> namespaceOf(Runtime &rt, Module &module);

// ModuleNamespace.cpp
/// Its bindings are filled in afterwards.
Object *createNamespace(Runtime &rt, Module &module);

} // namespace kiln

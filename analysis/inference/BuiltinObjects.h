//===- BuiltinObjects.h - The global object and all that it holds ---------===//
//
// Builtin objects are named by their paths, and get each property from the
// runtime's tables when it is first looked up.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/inference/Heap.h"

#include <set>

namespace kiln::inference {

class Solver;

class BuiltinObjects {
public:
  explicit BuiltinObjects(Solver &solver);

  /// Such as "Math" or "Array.prototype".
  Object &at(std::string_view path);
  /// Of the primitives or builtin objects of one type.
  Object &prototypeOf(ValueType type);
  /// Heap::property, with its initial value if `object` is a builtin.
  Property &property(Object &object, Key key);
  /// An unknown value may be an array or a collection, whose methods in JavaScript then run.
  void escapeMethods(Key key);
  /// A copy that lasts.
  std::string_view keep(std::string text) { return *texts.insert(std::move(text)).first; }

  /// The type of a typed array class, or None.
  static TypeSet typedArrayType(std::string_view className);

private:
  Object &function(BuiltinId id);
  Object &create(std::string_view path, TypeSet type, std::string_view parent);
  Value dataProperty(const Object &owner, const std::string &name);

  Solver &solver;
  Heap &heap;
  std::multimap<std::pair<std::string_view, std::string_view>, BuiltinId> members;
  std::set<std::string_view> owners;
  std::map<std::string_view, Object *> byPath;
  std::map<BuiltinId, Object *> functions;
  std::map<ValueType, Object *> prototypes;
  std::set<std::string> texts;
  std::set<Key> escapedKeys;
};

} // namespace kiln::inference

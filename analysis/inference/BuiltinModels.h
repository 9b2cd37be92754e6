//===- BuiltinModels.h - What native builtins do to abstract values -------===//
//
// A builtin that moves values into or out of objects has a model. For any other,
// its declared result is enough.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "analysis/inference/Evaluator.h"

namespace kiln::inference {

struct NativeCall {
  Value argument(size_t index) const { return call.arguments.at(heap, index); }
  /// The join of the arguments from `first` on.
  Value argumentsFrom(size_t first) const;
  /// A new object of the class being constructed, which may be a subclass.
  Object &instance(ObjectKind kind, TypeSet type) const;
  /// Joins what `visit` gives for each known receiver of a kind. An unknown one gives anything.
  template <typename Visit> Value eachReceiver(ObjectKind kind, Visit &&visit) const {
    Value result = self.isUnknown ? Value::unknown() : Value();
    for (ObjectId id : heap.objectsOf(self))
      if (heap[id].kind == kind)
        heap.join(result, visit(heap[id]));
    return result;
  }

  Evaluator &run;
  Heap &heap;
  const Object &callee;
  const BuiltinInfo &info;
  const Call &call;
  const Value &self;
};

struct BuiltinModel {
  /// As in BuiltinInfo.
  std::string_view owner;
  /// Separated by spaces.
  std::string_view names;
  Value (*apply)(const NativeCall &);
};

std::span<const BuiltinModel> collectionModels();
std::span<const BuiltinModel> numberModels();
std::span<const BuiltinModel> objectModels();

Value callBuiltin(Evaluator &run, const Object &callee, const Call &call);

/// Unknown, unless the result is a primitive.
Value primitiveResult(BuiltinResult result);

} // namespace kiln::inference

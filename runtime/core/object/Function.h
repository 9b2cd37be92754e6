//===- Function.h - Closures, natives, bound functions and scopes ---------===//
#pragma once

#include "runtime/core/object/Object.h"
#include "runtime/core/state/Code.h"

#include <optional>

namespace kiln {

/// Captured variables. The slot count is in the header's layout bytes.
struct Scope : Cell {
  KILN_CELL_KIND(Scope)
  static constexpr size_t kSlotsOffset = 8;
  static constexpr uint64_t headerFor(uint32_t slotCount) { return makeHeader(kKind, slotCount); }

  static Scope *create(Runtime &rt, Image image, uint32_t scopeIndex);
  Scope *clone(Runtime &rt);

  uint32_t slotCount() const { return layoutIndex(); }
  Value *slots() { return reinterpret_cast<Value *>(this + 1); }
};

struct FunctionRareData : Cell {
  KILN_CELL_KIND(FunctionRareData)
  /// The header of the objects whose new.target is this function, or of its generators. 0 when it
  /// is not known, and after `prototype` changes.
  uint64_t instanceHeader;
  /// What `instanceof` looks for, if the epoch is the runtime's.
  /// gc-safe: the function's `prototype` property keeps it alive.
  Object *instancePrototype;
  uint64_t instanceOfEpoch;
  uint32_t instanceCapacity;
};

struct Function : Object {
  static constexpr bool classof(CellKind kind) { return isCallableKind(kind); }
  static constexpr size_t kCapturesOffset = 32;

  /// `captures` holds Code::captureCount values: scopes, or whatever a native wants.
  static Function *create(Runtime &rt, Code &code, const Value *captures = nullptr) {
    auto *function =
        rt.heap.allocateCell<Function>(code.closureHeader, code.captureCount * sizeof(Value));
    function->storage = nullptr;
    function->code = &code;
    function->rareData = nullptr;
    for (uint32_t i = 0; i < code.captureCount; ++i)
      function->captures()[i] = captures[i];
    return function;
  }
  /// A native with a Code of its own, which is never freed. See createNativeCode.
  static Function *createNative(Runtime &rt, const NativeSpec &spec) {
    return create(rt, createNativeCode(rt, spec));
  }
  /// BoundFunctionCreate, with the `length` and `name` that Function.prototype.bind gives.
  static Result<Function *> createBound(Runtime &rt, Function *target, Value boundThis,
                                        std::span<const Value> boundArguments);

  Value *captures() { return reinterpret_cast<Value *>(this + 1); }
  bool isConstructor() const { return code->constructKind != ConstructKind::None; }
  /// Null unless it is a bound function.
  Function *boundTarget();
  /// The text of a function written in the program; empty for any other.
  std::string_view sourceText() const;

  /// Makes `length`, `name` and `prototype`. The layout is kLazyFunctionLayout.
  void reify(Runtime &rt);
  /// SetFunctionName. `prefix` is such as "get ".
  void setName(Runtime &rt, PropertyKey key, std::string_view prefix = {});

  Code *code;
  /// May be null.
  FunctionRareData *rareData;
};
static_assert(sizeof(Function) == Function::kCapturesOffset);

FunctionRareData *ensureRareData(Runtime &rt, Function *function);
/// Fills FunctionRareData::instanceHeader if it can be known without running program code, and
/// returns it; else 0.
uint64_t ensureInstanceHeader(Runtime &rt, Function *newTarget);
Result<Object *> allocateThisSlow(Runtime &rt, Function *newTarget);

Object *findInstancePrototype(Runtime &rt, Function *constructor);
/// Null unless it is cached.
inline Object *knownInstancePrototypeOf(Runtime &rt, Function *constructor) {
  FunctionRareData *rare = constructor->rareData;
  return rare && rare->instanceOfEpoch == rt.instanceOfEpoch ? rare->instancePrototype : nullptr;
}
/// The prototype that `instanceof` looks for; null if it takes more than that. Runs no program
/// code.
inline Object *instancePrototypeOf(Runtime &rt, Function *constructor) {
  Object *known = knownInstancePrototypeOf(rt, constructor);
  return known ? known : findInstancePrototype(rt, constructor);
}
/// Nothing if a proxy is in the way.
std::optional<bool> inheritsFrom(Runtime &rt, Object *object, const Object *prototype);

/// The `this` of a base constructor.
inline Result<Object *> allocateThis(Runtime &rt, Function *newTarget) {
  FunctionRareData *rare = newTarget->rareData;
  if (rare && rare->instanceHeader != 0) [[likely]]
    return Object::createWithHeader(rt, rare->instanceHeader, rare->instanceCapacity);
  return allocateThisSlow(rt, newTarget);
}

/// Gives later instances more inline slots, after a constructor has overflowed `instance`.
void growInstanceCapacity(Runtime &rt, Function *newTarget, Object *instance);

} // namespace kiln

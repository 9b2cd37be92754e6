//===- Realm.h - A global object and its lazily made intrinsics -----------===//
#pragma once

#include "runtime/core/value/Result.h"

#include <span>
#include <string_view>

namespace kiln {

enum class IntrinsicId : uint16_t {
#define KILN_INTRINSIC_OBJECT(Name, ...) Name,
#include "runtime/core/state/IntrinsicObjects.def"
  None
};
inline constexpr size_t kIntrinsicCount = static_cast<size_t>(IntrinsicId::None);

struct Code;
struct Unit;
struct RealmBuiltins;

/// Values that the runtime makes for itself on first use.
enum class RealmValue : uint8_t {
  /// The AccessorPairs of an error's `stack`, and of `callee` in strict arguments.
  StackAccessor,
  ThrowingAccessor,
  /// The original Array.prototype.values, eval and Function.prototype[@@hasInstance].
  ArrayValues,
  Eval,
  HasInstance,
  /// A dictionary of the top-level `let`, `const` and `class` bindings of scripts.
  GlobalLexicals,
  /// A ValueArray of "0", "1" and so on, for for-in.
  IndexNames,
  /// The `next` that the iterators of each IteratedKind had when the first was made.
  ArrayIteratorNext,
  MapIteratorNext,
  SetIteratorNext,
  Count
};

struct Realm {
  void initialize(Runtime &rt);
  /// A further realm. It is never freed.
  static Realm &create(Runtime &rt);

  Object *intrinsic(IntrinsicId id) {
    Object *object = intrinsics[static_cast<size_t>(id)];
    return object ? object : createIntrinsic(id);
  }
  Object *globalObject() { return intrinsic(IntrinsicId::Global); }
  /// Whether `object` is that intrinsic, without making it.
  bool isIntrinsic(const Object *object, IntrinsicId id) const {
    return object && intrinsics[static_cast<size_t>(id)] == object;
  }
  Value &value(RealmValue id) { return values[static_cast<size_t>(id)]; }
  /// Defines the properties of an intrinsic that has Storage::kUnpopulated.
  void populate(Object *object);
  /// The realm that `object` is an intrinsic of; else the running one.
  static Realm &owning(Runtime &rt, Object *object);

  Runtime *runtime;
  /// Null until made.
  Object *intrinsics[kIntrinsicCount];
  /// Empty until made.
  Value values[static_cast<size_t>(RealmValue::Count)];
  /// Headers with pinned shapes. All but the first two are 0 until they are needed.
  uint64_t emptyObjectHeader;
  uint64_t asyncFunctionHeader;
  /// By whether they can be called.
  uint64_t proxyHeaders[2];
  uint64_t iteratorResultHeader;
  /// By IteratedKind.
  uint64_t iteratorHeaders[3];
  /// Of a RegExp with no more than a writable `lastIndex`. Only the main realm has it.
  uint64_t regExpHeader;
  /// Of the objects for complete property descriptors, by whether they describe an accessor.
  uint64_t descriptorHeaders[2];
  /// Of what Promise.allSettled reports, by whether it was fulfilled.
  uint64_t settlementHeaders[2];
  uint64_t sloppyArgumentsHeader;
  uint64_t strictArgumentsHeader;
  uint64_t mappedArgumentsHeader;
  /// Of bound functions and of proxies, by whether they construct. Null until needed.
  Code *boundCodes[2];
  Code *proxyCodes[2];
  /// Null until runtime/builtins/ needs it.
  RealmBuiltins *builtins;
  /// Stands in for Runtime::builtinsUnit in all but the main realm.
  Unit *builtinsUnit;
  /// The list starts with Runtime::mainRealm.
  Realm *next;
  /// Pinned.
  ShapeIndex arrayShape;

private:
  Object *createIntrinsic(IntrinsicId id);
};

/// The AccessorPair whose getter and setter are the running realm's %ThrowTypeError%.
Value throwingAccessor(Runtime &rt);

} // namespace kiln

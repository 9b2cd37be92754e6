//===- Code.h - The run-time state of functions and source files ----------===//
#pragma once

#include "frontend/bytecode/Image.h"
#include "runtime/core/shape/InlineCache.h"
#include "runtime/core/state/BuiltinId.h"
#include "runtime/core/value/Result.h"

namespace kiln {

struct Function;
struct Module;
struct Realm;
struct Unit;

/// The calling convention of every tier and of natives. `newTarget` is undefined for a call. The
/// callee never writes `args`. When constructing, only a Base constructor gets a `thisValue`.
using Entry = Result<Value> (*)(Runtime &rt, Function *callee, Value thisValue, const Value *args,
                                uint32_t count, Value newTarget);

/// What an iterator's native `next` does, without the result object: the value, or Empty when done.
using IteratorStep = Result<Value> (*)(Runtime &rt, Value receiver);

enum class ConstructKind : uint8_t {
  None,
  /// The caller allocates `this`, and takes it as the result unless an object is returned.
  Base,
  /// A derived or native constructor: it gets Empty as `this`, and returns an object.
  Allocating,
};

/// What the closures of one function share. It lives as long as its unit; a native's for good.
struct Code {
  bool isInitialized() const { return entry != nullptr; }
  bool isNative() const { return record == nullptr; }
  /// Its `name` property, until a closure is given another.
  String *functionName(Runtime &rt) const;
  PropertyCache *ensureCaches() { return caches ? caches : allocateCaches(); }
  PropertyCache *allocateCaches();
  /// Sets the inline capacity of the objects of the NewObject at `offset`, before it first runs.
  void setLiteralCapacity(uint32_t offset, uint32_t inlineCapacity);
  /// Takes its bytecode from the unit's image.
  void adoptRecord();
  /// For the trace hook of a cell that names it.
  void trace(Tracer &tracer) const;

  Entry entry;
  /// The header of a new closure. Its shape is pinned.
  uint64_t closureHeader;
  /// These three are null for a native.
  const FunctionRecord *record;
  const uint8_t *bytecode;
  Unit *unit;
  Realm *realm;
  /// The interpreter's. Null until it first runs the function.
  PropertyCache *caches;
  /// Of a native; or, if set, in place of the record's name. gc-safe: it is permanent.
  String *name;
  /// May be null.
  IteratorStep step;
  /// For Tiering to use as it likes.
  void *tierData;
  uint64_t interpreterEntries;
  /// In the unit.
  uint32_t index;
  /// The inline slots of objects whose new.target is a closure of this. 0 leaves it to the runtime.
  uint32_t instanceCapacity;
  uint16_t captureCount;
  /// Its `length` property.
  uint16_t length;
  BuiltinId builtin;
  ConstructKind constructKind;
  /// Makes each LoopHeader call Tiering::enterLoop.
  bool hasLoopEntries;
};

struct NativeSpec {
  Entry entry;
  /// Null for "".
  String *name = nullptr;
  uint16_t length = 0;
  bool isConstructor = false;
  BuiltinId builtin = kNoBuiltin;
  uint16_t captureCount = 0;
};

/// Natives that are made again and again should share one Code. A native gets `length` and `name`
/// from it, but no `prototype`.
Code &createNativeCode(Runtime &rt, const NativeSpec &spec);

/// Makes every native switch to its own realm when called. With one realm, none needs to.
void enableRealmSwitches(Runtime &rt);

/// Zeroed memory that outlives the runtime. Unit allocates any that is null.
struct UnitArrays {
  static UnitArrays withRoomFor(size_t functionCount, size_t stringCount);
  /// One for each function, string and slot of the unit scope.
  Code *codes = nullptr;
  Value *strings = nullptr;
  Value *variables = nullptr;
};

/// An image and its run-time state. Only one that has a keeper is ever freed.
struct Unit {
  static Unit &create(Runtime &rt, Image image, UnitArrays arrays = {});

  Code &code(uint32_t index) {
    return codes[index].isInitialized() ? codes[index] : initializeCode(index);
  }
  /// An atom, or the symbol of a private name.
  Value string(uint32_t index) {
    return strings[index].isEmpty() ? materializeString(index) : strings[index];
  }
  /// For a string that is not an array index.
  PropertyKey key(uint32_t index) { return PropertyKey::fromName(string(index)); }
  bool isBuiltins() const { return image.header().sourceKind == SourceKind::Builtins; }

  /// These keep something alive for as long as the unit.
  void keep(Cell *cell) const;
  void keepShape(ShapeIndex shape) const;
  /// A header whose shape is kept. `prototype` is as for ShapeTable::shapeFor.
  uint64_t keptHeader(CellKind kind, LayoutIndex layout, Object *prototype) const;

  Code &initializeCode(uint32_t index);
  Value materializeString(uint32_t index);

  Image image;
  Code *codes;
  /// Empty until first used.
  Value *strings;
  /// A root, so stores need no barrier.
  Value *variables;
  Runtime *runtime;
  Realm *realm;
  Unit *next;
  /// For direct eval code, the nearest unit around it that is not such code; else this unit.
  Unit *host;
  /// Null unless it is an ES module.
  Module *module;
  /// Null unless it is evaluated text. See EvalUnits.h.
  Cell *keeper;
  /// For Tiering to use as it likes.
  uint32_t tierIndex;
};

} // namespace kiln

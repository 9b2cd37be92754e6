//===- Runtime.h - The state of the virtual machine -----------------------===//
#pragma once

#include "runtime/core/gc/Heap.h"
#include "runtime/core/shape/Shape.h"
#include "runtime/core/shape/Watch.h"
#include "runtime/core/state/Realm.h"
#include "runtime/core/state/RuntimeOptions.h"

namespace kiln {

class AtomTable;
class EvalUnits;
class Tiering;
struct AgentState;
struct CacheState;

struct Frame;
struct ModuleRegistry;
struct NativeCode;
struct Unit;
struct WatchTable;

/// All zero bytes until `initialize`.
struct Runtime {
  /// Call it once, on the thread that runs the program.
  void initialize(const RuntimeOptions &runtimeOptions);

  Object *intrinsic(IntrinsicId id) { return realm->intrinsic(id); }
  Thrown throwValue(Value exception) {
    pendingException = exception;
    return {};
  }
  Value takeException() {
    Value exception = pendingException;
    pendingException = Value::empty();
    return exception;
  }
  /// Any recursion over what the program controls starts with TRY(rt.checkStack()).
  [[gnu::always_inline]] Result<void> checkStack() {
    if (reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) < stackLimit) [[unlikely]]
      return throwStackOverflow();
    return {};
  }
  Thrown throwStackOverflow();
  /// The builtins that are written in JavaScript. If null, it is made from `image`.
  Unit &ensureBuiltinsUnit(const uint8_t *image);

  // For the collector.
  void traceRoots(Tracer &tracer);
  /// The program is about to run in the middle of marking. An object's shape changes with no
  /// barrier, so from here on each new one must come through ShapeTable::shapeFor.
  void followShapeChanges();
  void sweepWeakReferences(Tracer &tracer);

  Heap heap;
  /// A frame below this address is an overflow. Natives have 128 KB more to finish in.
  uintptr_t stackLimit;
  /// The top of the part of the stack that is scanned.
  uintptr_t stackBase;
  /// Empty when there is none.
  Value pendingException;
  /// The innermost interpreter frame.
  Frame *topFrame;
  Protectors protectors;
  /// Rises with whatever may change the @@hasInstance that a function has or inherits.
  uint64_t instanceOfEpoch;
  ShapeTable shapes;
  /// The running one.
  Realm *realm;
  /// May be null.
  Tiering *tiering;
  /// An executable sets it before any builtin is used, so as to supply the unit's arrays.
  Unit *builtinsUnit;
  /// All units, linked through Unit::next.
  Unit *units;
  /// The first of a list of all natives.
  NativeCode *nativeCodes;
  RuntimeOptions options;
  /// process.argv: the executable, the entry file, then the program's arguments.
  std::span<const char *const> arguments;

  AtomTable *atoms;
  CacheState *caches;
  // These three are null until needed.
  WatchTable *watches;
  EvalUnits *evalUnits;
  ModuleRegistry *modules;
  /// Null until runtime/builtins/ needs it.
  AgentState *agent;
  /// The typed arrays that have an ArrayBuffer.
  WeakCellList *bufferViews;
  Realm mainRealm;
  /// The addresses of kCharacterStrings. gc-safe: those are static.
  String *characterStrings[256];
};

extern "C" Runtime kilnRuntime;

/// Makes `realm` the running one for as long as it lives.
class RealmScope {
public:
  RealmScope(Runtime &rt, Realm &realm) : rt(rt), previous(rt.realm) { rt.realm = &realm; }
  RealmScope(const RealmScope &) = delete;
  RealmScope &operator=(const RealmScope &) = delete;
  ~RealmScope() { rt.realm = previous; }

private:
  Runtime &rt;
  Realm *previous;
};

} // namespace kiln

//===- Watch.h - Assumptions that compiled code and fast paths rely on ----===//
#pragma once

#include "runtime/core/value/PropertyKey.h"

namespace kiln {

enum class IntrinsicId : uint16_t;

/// Each is true until the program breaks it, which calls Tiering::assumptionsBroken. They speak of
/// the main realm's prototypes, not of an instance's own properties.
struct Protectors {
  /// The prototype's @@iterator and the iterator's `next` are the originals, and the iterator
  /// inherits no `return`. That of an array, a map or a set also has its original @@iterator.
  bool arrayIteration;
  bool stringIteration;
  bool typedArrayIteration;
  bool mapIteration;
  bool setIteration;
  /// No object that is a prototype has, or intercepts, an indexed property.
  bool noIndexedPrototypes;
  /// Every array has the usual prototype, and there is one realm.
  bool usualArrayPrototypes;
  /// The same as the first for the prototypes of arrays and of `arguments`. It follows from either
  /// of the two above, unless Array.prototype or Object.prototype has the element.
  bool arraysInheritNoElements;
  /// Array.prototype.constructor and Array[@@species] are the originals.
  bool arraySpecies;
  /// A typed array with its usual prototype inherits the original `length` getter.
  bool typedArrayLength;
  /// What the RegExp methods read from RegExp.prototype, and RegExp[@@species], are the originals.
  bool regExpMethods;
  /// Promise.prototype's `then` and `constructor`, and Promise[@@species], are the originals.
  bool promiseMethods;
  /// No typed array has had its buffer detached or resized.
  bool fixedBuffers;
  /// Object.prototype has none of the keys of a property descriptor.
  bool plainDescriptors;
};

/// From now on, the first write of another value to `key` of `object`, its addition, deletion or
/// redefinition, or a change of the object's prototype calls Tiering::assumptionsBroken. `key` is
/// not an index. The object becomes a dictionary. The caller keeps both alive. Returns false if the
/// property cannot be watched: it keeps changing, a hook or an array's length stands behind it, or
/// the object is an ordinary one whose layout compiled code may have checked.
bool watchProperty(Runtime &rt, Object *object, PropertyKey key);
/// Watches `key` on `object` and along its prototype chain, as far as the object that has it.
bool watchLookup(Runtime &rt, Object *object, PropertyKey key);

uint32_t timesFired(Runtime &rt, Object *object, PropertyKey key);

// For the object model.
void breakProtector(Runtime &rt, bool Protectors::*protector);
void noteIndexedPrototype(Runtime &rt, const Object *prototype);
void noteUnusualArrays(Runtime &rt);
/// Sets the watches of the protectors that depend on a newly populated intrinsic.
void armProtectors(Runtime &rt, IntrinsicId id, Object *object);
bool isWatched(Runtime &rt, Object *object, PropertyKey key);
void fireWatch(Runtime &rt, Object *object, PropertyKey key);
void fireAllWatches(Runtime &rt, Object *object);
/// After a full collection's marking.
void sweepWatches(Runtime &rt, const Tracer &tracer);

} // namespace kiln

//===- Operations.h - Abstract operations on objects ----------------------===//
//
// Those of ECMA-262 #sec-operations-on-objects, under their names there. It includes the
// other headers that a builtin usually needs.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/object/Array.h"
#include "runtime/core/vm/Calls.h"
#include "runtime/core/vm/Conversions.h"
#include "runtime/core/vm/PropertyAccess.h"

namespace kiln {

/// A function, or undefined.
Result<Value> getMethod(Runtime &rt, Value object, PropertyKey key);
Result<Value> invoke(Runtime &rt, Value object, PropertyKey key, std::span<const Value> args = {});
Result<uint64_t> lengthOfArrayLike(Runtime &rt, Object *object);
Result<void> createListFromArrayLike(Runtime &rt, Value arrayLike, RootedVector<Value> &list);
Result<bool> isArray(Runtime &rt, Value value);
Result<bool> ordinaryHasInstance(Runtime &rt, Value constructor, Value value);
Result<Value> speciesConstructor(Runtime &rt, Object *object, Value defaultConstructor);
Result<Object *> arraySpeciesCreate(Runtime &rt, Object *original, uint64_t length);
/// An undefined `newTarget` gives the fallback.
Result<Object *> getPrototypeFromConstructor(Runtime &rt, Value newTarget, IntrinsicId fallback);
/// ToObject, with the method's name in the error: "Array.prototype.map".
Result<Object *> thisObject(Runtime &rt, Value value, std::string_view method);

enum class IntegrityLevel : uint8_t { Sealed, Frozen };
Result<bool> setIntegrityLevel(Runtime &rt, Object *object, IntegrityLevel level);
Result<bool> testIntegrityLevel(Runtime &rt, Object *object, IntegrityLevel level);

/// The own enumerable string keys, as strings. The result may be shared: do not change it.
Result<ValueArray *> enumerableOwnKeys(Runtime &rt, Object *object);

Result<void> toPropertyDescriptor(Runtime &rt, Value value, PropertyDescriptor &descriptor);
Object *fromPropertyDescriptor(Runtime &rt, const PropertyDescriptor &descriptor);

/// The TypeError for a [[Set]] that returned false.
[[gnu::cold]] Thrown throwSetFailed(Runtime &rt, Value receiver, PropertyKey key);

} // namespace kiln

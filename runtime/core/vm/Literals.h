//===- Literals.h - The instructions that build objects and classes -------===//
#pragma once

#include "runtime/core/state/Code.h"

namespace kiln {

/// `keys` is a list of `unit`, with one key for each of `values`. A zeroed `cache` gives the
/// default inline capacity; set `cache.literal.inlineCapacity` first for another.
Object *newObjectLiteral(Runtime &rt, Unit &unit, uint32_t keys, const Value *values,
                         PropertyCache &cache);
Object *newArrayLiteral(Runtime &rt, const Value *values, uint32_t count);
Object *newRestArray(Runtime &rt, const Value *args, uint32_t count, uint32_t firstArgument);
void arrayAppend(Runtime &rt, Value array, const Value *values, uint32_t count);
Result<void> arraySpread(Runtime &rt, Value array, Value iterable);
/// The same, but may give a new array to take the literal's place.
Result<Value> spreadOrReplace(Runtime &rt, Value array, Value iterable);
Result<void> copyProperties(Runtime &rt, Value target, Value source, const Value *excluded,
                            uint32_t excludedCount);
/// After the CopyProperties at `offset`, gives the later objects of its literal enough inline
/// slots.
void makeRoomForCopies(Runtime &rt, Code &code, uint32_t offset, Object *target);
void setLiteralPrototype(Runtime &rt, Value object, Value prototype);
Object *getTemplate(Runtime &rt, Unit &unit, uint32_t strings, PropertyCache &cache);

/// Gives the prototype object.
Result<Value> setUpClass(Runtime &rt, Value constructor, Value parent);
Value getSuperConstructor(Runtime &rt, Value constructor);
void setFunctionName(Runtime &rt, Value function, Value key);

} // namespace kiln

//===- PropertyAccess.h - Property instructions, through the caches -------===//
//
// A "pure" variant does the access unless that would run program code, throw or break a
// watched assumption. Then it does nothing, and returns Empty or false. It may allocate.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/shape/InlineCache.h"
#include "runtime/core/value/Result.h"

namespace kiln {

Result<Value> getNamed(Runtime &rt, Value object, PropertyKey key, PropertyCache &cache);
Value getNamedPure(Runtime &rt, Value object, PropertyKey key, PropertyCache &cache);
Result<void> setNamed(Runtime &rt, Value object, PropertyKey key, Value value, PropertyCache &cache,
                      bool isStrict);
Result<void> defineNamed(Runtime &rt, Value object, PropertyKey key, Value value,
                         PropertyCache &cache);

// Names that are computed go through the global cache.
Result<Value> getKeyed(Runtime &rt, Value object, Value key);
Value getKeyedPure(Runtime &rt, Value object, Value key);
Result<void> setKeyed(Runtime &rt, Value object, Value key, Value value, bool isStrict);
/// `flags` holds define_flags.
Result<void> defineKeyed(Runtime &rt, Value object, Value key, Value value, uint32_t flags);
Result<Value> deleteKeyed(Runtime &rt, Value object, Value key, bool isStrict);

/// GetV and PutValue, for any value and key.
Result<Value> getProperty(Runtime &rt, Value object, PropertyKey key);
Result<void> setProperty(Runtime &rt, Value object, PropertyKey key, Value value, bool isStrict);

Result<Value> getSuper(Runtime &rt, Value home, Value key, Value receiver);
Result<void> setSuper(Runtime &rt, Value home, Value key, Value receiver, Value value,
                      bool isStrict);

} // namespace kiln

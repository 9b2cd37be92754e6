//===- Tables.h - The generated tables that realms are populated from -----===//
#pragma once

#include "runtime/builtins/BuiltinInfo.h"
#include "runtime/builtins/Signature.h"
#include "runtime/core/state/Code.h"
#include "runtime/core/state/Realm.h"
#include "runtime/core/vm/Conversions.h"

// Entries have C names, but only C++ and compiled code call them.
#pragma clang diagnostic ignored "-Wreturn-type-c-linkage"

namespace kiln {

struct BuiltinRecord {
  /// Null if it is written in JavaScript.
  Entry entry;
  const char *name;
  BuiltinRole role;
  uint8_t length;
  /// In builtinsImage().
  uint16_t scriptFunction;
};

/// A property that holds a builtin. An alias has another name than its builtin.
struct MemberRecord {
  const char *name;
  BuiltinId builtin;
};

struct IntrinsicRecord {
  const char *path;
  std::span<const MemberRecord> members;
  /// May be null.
  void (*setUp)(Runtime &, Object *);
  /// kNoBuiltin unless it is a constructor.
  BuiltinId constructor;
  IntrinsicId parent;
  /// A constructor's prototype, a prototype's constructor, or None.
  IntrinsicId partner;
};

extern const BuiltinRecord kBuiltinRecords[];
extern const size_t kBuiltinCount;
extern const IntrinsicRecord kIntrinsicRecords[];

inline const IntrinsicRecord &intrinsicRecord(IntrinsicId id) {
  return kIntrinsicRecords[static_cast<size_t>(id)];
}

/// The address of BuiltinInfo::typedSymbol, or null.
const void *typedAddressOf(BuiltinId id);

/// The running realm's one function object for a method, getter or setter.
Function *builtinFunction(Runtime &rt, BuiltinId id);

/// A function of builtinsImage() that is not itself a builtin.
Function *scriptHelper(Runtime &rt, std::string_view name);

// How the generated entries box what a native returns.
inline Result<Value> boxResult(Value value) { return value; }
inline Result<Value> boxResult(bool value) { return Value::boolean(value); }
inline Result<Value> boxResult(int32_t value) { return Value::int32(value); }
inline Result<Value> boxResult(double value) { return Value::number(value); }
inline Result<Value> boxResult(Cell *cell) { return cell; }
inline Result<Value> boxResult(Result<Value> result) { return result; }
inline Result<Value> boxResult(Result<void> result) {
  TRY(result);
  return Value::undefined();
}
template <typename T> Result<Value> boxResult(Result<T> result) { return boxResult(TRY(result)); }

} // namespace kiln

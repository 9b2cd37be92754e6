//===- BuiltinInfo.h - What the compiler knows about each builtin ---------===//
//
// The generator in runtime/tools/ fills this table from the builtins' declarations.
// Inference predicts with it, and the optimizer calls builtins directly through it.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/state/BuiltinId.h"

#include <cstdint>
#include <span>
#include <string_view>

namespace kiln {

enum class BuiltinRole : uint8_t { Method, Getter, Setter, Constructor };

/// The usual result. It is a prediction, unless the builtin is a NumberFunction.
enum class BuiltinResult : uint8_t {
  Unknown,
  Undefined,
  Boolean,
  /// A length, a position or -1.
  Integer,
  Number,
  BigInt,
  String,
  StringOrUndefined,
  Symbol,
  Receiver,
  FirstArgument,
  /// A new array of strings.
  StringArray,
  /// A new object of the owner's class.
  Instance,
};

/// A promise that the optimizer relies on. Any builtin may allocate and throw.
enum class BuiltinEffects : uint8_t {
  /// May run program code, and so do anything.
  Any,
  /// If the receiver and the arguments are primitives, or the receiver is a genuine instance of
  /// the owner's class, it runs no program code and changes no property, element or variable.
  NoneOnPrimitives,
  /// The same, whatever the arguments are: Map.prototype.set only changes its hidden table.
  None,
  /// Declared as `double f(double...)`: the arguments go through ToNumber, and `typedSymbol`
  /// depends on nothing else.
  NumberFunction,
};

struct BuiltinInfo {
  /// The path of the object that holds it: "globalThis", "Math", "Array", "Array.prototype". An
  /// object with no path has its name in the standard: "%TypedArray%.prototype".
  std::string_view owner;
  /// A well-known symbol is written "@@iterator".
  std::string_view name;
  BuiltinRole role;
  uint8_t length;
  BuiltinResult result;
  BuiltinEffects effects;
  /// The linker's name of its entry, which has the generic calling convention. Empty if it is
  /// written in JavaScript.
  std::string_view entrySymbol;
  /// The linker's name of the C++ function itself, which needs no argument array. Empty if it
  /// takes a variable number of arguments. A NumberFunction takes `length` doubles.
  std::string_view typedSymbol;
  /// If it is written in JavaScript, its function in builtinsImage(); else UINT32_MAX.
  uint32_t function;
};

std::span<const BuiltinInfo> builtinInfos();

inline const BuiltinInfo &builtinInfo(BuiltinId id) {
  return builtinInfos()[static_cast<size_t>(id)];
}

/// The image of the builtins that are written in JavaScript. Their functions capture no scope.
const uint8_t *builtinsImage();

} // namespace kiln

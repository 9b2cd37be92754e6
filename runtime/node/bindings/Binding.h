//===- Binding.h - Making C++ functions callable from the scripts of lib/ -===//
//
// Only those scripts call a binding, and they check the program's arguments first. So an
// argument of the wrong type is not an error here: it reads as 0, or as empty.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/builtins/Tables.h"
#include "runtime/node/Library.h"

#include <tuple>

namespace kiln {

using Bytes = std::span<uint8_t>;

/// Of a typed array, a DataView or an ArrayBuffer.
Bytes bytesOf(Value value);
inline std::string_view asText(Bytes bytes) {
  return {reinterpret_cast<const char *>(bytes.data()), bytes.size()};
}
/// A string as UTF-8, or else the value's bytes.
std::string textOf(Runtime &rt, Value value);
/// The same for reading only. They are the value's own if they can be, and else lie in `storage`.
Bytes bytesOrUtf8Of(Runtime &rt, Value value, std::string &storage);
/// A Buffer with a copy of `bytes`.
Result<Value> createBuffer(Runtime &rt, std::string_view bytes);
/// Throws ERR_STRING_TOO_LONG if need be.
Result<String *> decodeUtf8Bytes(Runtime &rt, std::string_view bytes);

/// An Error with the `errno`, `code`, `syscall` and paths of Node's. `error` is as libuv gives it.
Object *createSystemError(Runtime &rt, int error, std::string_view syscall,
                          const std::string *path = nullptr, const std::string *dest = nullptr);
/// Passes on a result of libuv that is not an error.
Result<int> checkSystemCall(Runtime &rt, int result, std::string_view syscall);

template <typename T> T argumentAs(Runtime &rt, Value value) {
  if constexpr (std::is_same_v<T, Value>)
    return value;
  else if constexpr (std::is_same_v<T, bool>)
    return toBoolean(value);
  else if constexpr (std::is_same_v<T, Bytes>)
    return bytesOf(value);
  else if constexpr (std::is_same_v<T, std::string>)
    return textOf(rt, value);
  else if constexpr (std::is_same_v<T, String *>)
    return value.isString() ? value.asString()->flatten(rt) : String::empty();
  else if constexpr (std::is_same_v<T, double>)
    return value.isNumber() ? value.asNumber() : 0;
  else if constexpr (std::is_same_v<T, size_t>)
    return value.isNumber() && value.asNumber() > 0 ? std::min(value.asNumber(), 0x1p53) : 0;
  else
    return static_cast<T>(value.isNumber() ? doubleToInt32(value.asNumber()) : 0);
}

template <typename Returned, typename... Parameters>
Result<Value> callWithArguments(Returned (*function)(Runtime &, Parameters...), Runtime &rt,
                                CallArgs args) {
  return [&]<size_t... I>(std::index_sequence<I...>) -> Result<Value> {
    auto run = [&] { return function(rt, argumentAs<std::decay_t<Parameters>>(rt, args[I])...); };
    if constexpr (std::is_void_v<Returned>) {
      run();
      return Value::undefined();
    } else if constexpr (std::is_same_v<Returned, std::string>) {
      return String::fromUtf8(rt, run());
    } else {
      return boxResult(run());
    }
  }(std::index_sequence_for<Parameters...>());
}

/// Fills the exports of a binding.
struct Exports {
  /// `Body` takes the runtime, and then any types that argumentAs knows.
  template <auto Body> void function(std::string_view name) {
    native(name, [](Runtime &rt, Function *, Value, const Value *args, uint32_t count, Value) {
      return callWithArguments(+Body, rt, CallArgs(args, count));
    });
  }
  void native(std::string_view name, Entry entry);
  void value(std::string_view name, Value value);

  Runtime &rt;
  Object *object;
};

/// An object with these properties.
Object *createRecordObject(Runtime &rt,
                           std::initializer_list<std::pair<std::string_view, Value>> properties);

void defineBufferBinding(Runtime &rt, Object *exports);
void defineConstantsBinding(Runtime &rt, Object *exports);
void defineFileSystemBinding(Runtime &rt, Object *exports);
void defineHashBinding(Runtime &rt, Object *exports);
void definePathBinding(Runtime &rt, Object *exports);
void defineSpawnBinding(Runtime &rt, Object *exports);
void defineSystemBinding(Runtime &rt, Object *exports);
void defineTerminalBinding(Runtime &rt, Object *exports);
void defineValuesBinding(Runtime &rt, Object *exports);
void defineVmBinding(Runtime &rt, Object *exports);
void defineWatchersBinding(Runtime &rt, Object *exports);
void defineZlibBinding(Runtime &rt, Object *exports);

} // namespace kiln

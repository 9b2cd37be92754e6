//===- Binding.cpp - The library part, and what its bindings share --------===//

#include "runtime/node/bindings/Binding.h"

#include "runtime/builtins/binary/Binary.h"
#include "runtime/core/string/Utf8.h"
#include "runtime/node/Parts.h"

#include <uv.h>

namespace kiln {

constexpr Binding kLibraryBindings[] = {
    {"buffer", defineBufferBinding},     {"constants", defineConstantsBinding},
    {"fs", defineFileSystemBinding},     {"hash", defineHashBinding},
    {"path", definePathBinding},         {"spawn", defineSpawnBinding},
    {"system", defineSystemBinding},     {"terminal", defineTerminalBinding},
    {"values", defineValuesBinding},     {"vm", defineVmBinding},
    {"watchers", defineWatchersBinding}, {"zlib", defineZlibBinding}};

/// kiln-compile-library generates it.
extern const std::span<const LibraryScript> kLibraryScripts;

extern "C" constexpr Part kilnPart_library = {kLibraryBindings, &kLibraryScripts};

Bytes bytesOf(Value value) {
  if (auto *array = value.tryAs<TypedArray>())
    return {array->data, array->byteLength()};
  if (auto *view = value.tryAs<DataView>(); view && view->byteLength())
    return {view->buffer->data + view->byteOffset, *view->byteLength()};
  if (auto *buffer = value.tryAs<ArrayBuffer>())
    return {buffer->data, buffer->byteLength};
  return {};
}

std::string textOf(Runtime &rt, Value value) {
  return value.isString() ? value.asString()->toUtf8(rt) : std::string(asText(bytesOf(value)));
}

Bytes bytesOrUtf8Of(Runtime &rt, Value value, std::string &storage) {
  if (!value.isString())
    return bytesOf(value);
  String *string = value.asString()->flatten(rt);
  if (isNarrowAscii(string))
    return {const_cast<uint8_t *>(string->latin1Chars()), string->length};
  string->appendUtf8To(rt, storage);
  return {reinterpret_cast<uint8_t *>(storage.data()), storage.size()};
}

Object *createSystemError(Runtime &rt, int error, std::string_view syscall, const std::string *path,
                          const std::string *dest) {
  char code[64];
  char description[128];
  uv_err_name_r(error, code, sizeof code);
  uv_strerror_r(error, description, sizeof description);
  std::string message = std::string(code) + ": " + description + ", " + std::string(syscall);
  if (path)
    message += " '" + *path + '\'';
  if (dest)
    message += " -> '" + *dest + '\'';
  Object *object =
      createError(rt, rt.intrinsic(IntrinsicId::ErrorPrototype), String::fromUtf8(rt, message));
  object->defineDirect(rt, keyOf(rt, "errno"), Value::int32(error));
  object->defineDirect(rt, names::code, atomize(rt, code));
  object->defineDirect(rt, keyOf(rt, "syscall"), atomize(rt, syscall));
  if (path)
    object->defineDirect(rt, keyOf(rt, "path"), String::fromUtf8(rt, *path));
  if (dest)
    object->defineDirect(rt, keyOf(rt, "dest"), String::fromUtf8(rt, *dest));
  return object;
}

Result<int> checkSystemCall(Runtime &rt, int result, std::string_view syscall) {
  if (result < 0)
    return rt.throwValue(createSystemError(rt, result, syscall));
  return result;
}

void Exports::native(std::string_view name, Entry entry) {
  value(name, Function::createNative(rt, {.entry = entry, .name = atomizeStatic(rt, name)}));
}

void Exports::value(std::string_view name, Value value) {
  object->defineDirect(rt, PropertyKey::fromName(atomizeStatic(rt, name)), value);
}

Object *createRecordObject(Runtime &rt,
                           std::initializer_list<std::pair<std::string_view, Value>> properties) {
  Object *object = Object::create(rt);
  for (auto [name, value] : properties)
    object->defineDirect(rt, keyOf(rt, name), value);
  return object;
}

} // namespace kiln

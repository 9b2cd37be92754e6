//===- Errors.h - Making and throwing errors ------------------------------===//
#pragma once

#include "frontend/bytecode/Instruction.h"
#include "runtime/core/state/Realm.h"
#include "runtime/core/string/Atoms.h"

#include <concepts>
#include <initializer_list>

namespace kiln {

/// An object of CellKind::Error with its `stack`. `message` may be null. Frames up to and including
/// the innermost call of `skipThrough` are left out, if it is given and is on the stack.
Object *createError(Runtime &rt, Object *prototype, String *message,
                    const Code *skipThrough = nullptr);

/// A value as V8's messages show it: `#<Foo>`, `Symbol(x)`, a string's text. Runs no program code.
std::string describeValue(Runtime &rt, Value value);
/// The same, but a string is in double quotes.
std::string describeQuoted(Runtime &rt, Value value);

/// Fills one `{}` of a message: UTF-8 text, a number, a key, or a value as describeValue gives it.
class MessagePart {
public:
  MessagePart(std::string_view text) : text(text) {}
  MessagePart(const char *text) : text(text) {}
  MessagePart(const std::string &text) : text(text) {}
  MessagePart(Value value) : value(value) {}
  MessagePart(const Cell *cell) : value(cell) {}
  MessagePart(PropertyKey key)
      : value(key.isIndex() ? Value::integer(key.asIndex()) : key.encoded()) {}
  template <typename T>
    requires std::integral<T> || std::floating_point<T>
  MessagePart(T number) : value(Value::number(static_cast<double>(number))) {}

  std::string_view text;
  Value value = Value::empty();
};

/// Throws a new error that inherits from the intrinsic `prototype`.
[[gnu::cold]] Thrown throwError(Runtime &rt, IntrinsicId prototype, std::string_view format,
                                std::initializer_list<MessagePart> parts = {});
/// The ThrowError instruction.
[[gnu::cold]] Thrown throwError(Runtime &rt, ErrorType type, String *message);

template <typename... Parts>
Thrown throwTypeError(Runtime &rt, std::string_view format, const Parts &...parts) {
  return throwError(rt, IntrinsicId::TypeErrorPrototype, format, {parts...});
}
template <typename... Parts>
Thrown throwRangeError(Runtime &rt, std::string_view format, const Parts &...parts) {
  return throwError(rt, IntrinsicId::RangeErrorPrototype, format, {parts...});
}
template <typename... Parts>
Thrown throwReferenceError(Runtime &rt, std::string_view format, const Parts &...parts) {
  return throwError(rt, IntrinsicId::ReferenceErrorPrototype, format, {parts...});
}
template <typename... Parts>
Thrown throwSyntaxError(Runtime &rt, std::string_view format, const Parts &...parts) {
  return throwError(rt, IntrinsicId::SyntaxErrorPrototype, format, {parts...});
}

/// "... is not a function", naming the value.
[[gnu::cold]] Thrown throwNotCallable(Runtime &rt, Value value);
[[gnu::cold]] Thrown throwNotConstructor(Runtime &rt, Value value);
/// The same for a call instruction: it names the callee as the source spells it.
[[gnu::cold]] Thrown throwCalleeNotCallable(Runtime &rt, Value callee);
[[gnu::cold]] Thrown throwCalleeNotConstructor(Runtime &rt, Value callee);
[[gnu::cold]] Thrown throwNotIterable(Runtime &rt, Value value);
/// For CheckInitialized and CheckCoercible.
[[gnu::cold]] Thrown throwUninitialized(Runtime &rt, String *name);
[[gnu::cold]] Thrown throwNotCoercible(Runtime &rt, Value value);
/// For a class constructor that is called without `new`.
[[gnu::cold]] Thrown throwClassCall(Runtime &rt, const Code &code);
/// "Method {method} called on incompatible receiver ...".
[[gnu::cold]] Thrown throwIncompatibleReceiver(Runtime &rt, std::string_view method,
                                               Value receiver);

} // namespace kiln

//===- Result.h - A value, or word that an exception is pending -----------===//
//
// The exception itself is Runtime::pendingException. Result<Value> and Result<T *> are
// one machine word: Value::kException and null stand for the exception.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/core/value/Value.h"

#include <concepts>
#include <utility>

namespace kiln {

/// What the throwing functions return. It converts to any Result.
struct [[nodiscard]] Thrown {};

template <typename T> class [[nodiscard]] Result {
public:
  Result(T value) : payload(std::move(value)), failed(false) {}
  Result(Thrown) : payload(), failed(true) {}
  bool isException() const { return failed; }
  T value() const { return payload; }

private:
  T payload;
  bool failed;
};

template <> class [[nodiscard]] Result<Value> {
public:
  Result(Value value) : payload(value) {}
  Result(const Cell *cell) : payload(cell) {}
  Result(Thrown) : payload(Value::fromBits(Value::kException)) {}
  template <std::derived_from<Cell> T>
  Result(Result<T *> other) : Result(other.isException() ? Result(Thrown{}) : other.value()) {}
  bool isException() const { return payload.bits() == Value::kException; }
  Value value() const { return payload; }

private:
  Value payload;
};

/// The pointer is never null: use Result<Value> for "an object or nothing".
template <typename T> class [[nodiscard]] Result<T *> {
public:
  Result(T *pointer) : payload(pointer) { assert(pointer); }
  Result(Thrown) : payload(nullptr) {}
  template <std::derived_from<T> U> Result(Result<U *> other) : payload(other.value()) {}
  bool isException() const { return payload == nullptr; }
  T *value() const { return payload; }

private:
  T *payload;
};

/// One byte: 0, 1, or 2 for an exception.
template <> class [[nodiscard]] Result<bool> {
public:
  Result(std::same_as<bool> auto value) : state(value) {}
  Result(Thrown) : state(2) {}
  bool isException() const { return state == 2; }
  bool value() const { return state != 0; }

private:
  uint8_t state;
};

/// One byte, nonzero for an exception. `return {};` is success.
template <> class [[nodiscard]] Result<void> {
public:
  Result() = default;
  Result(Thrown) : failed(true) {}
  bool isException() const { return failed; }
  void value() const {}

private:
  bool failed = false;
};

/// Unwraps a Result, or returns its exception from the enclosing function.
#define TRY(...)                                                                                   \
  ({                                                                                               \
    auto tried = (__VA_ARGS__);                                                                    \
    if (tried.isException()) [[unlikely]]                                                          \
      return ::kiln::Thrown{};                                                                     \
    tried.value();                                                                                 \
  })

/// Unwraps a Result that cannot be an exception.
template <typename T> T must(Result<T> result) {
  assert(!result.isException());
  return result.value();
}

} // namespace kiln

//===- Conversions.h - Between the runtime's results and compiled code's --===//
#pragma once

#include "runtime/string/String.h"
#include "runtime/vm/Runtime.h"

namespace kiln {

namespace helpers {
/// Compiled code does not pass it, as there is only one.
inline Runtime &rt = kilnRuntime;
} // namespace helpers

/// For the definitions of the Cold rows of Helpers.def.
#define KILN_COLD_HELPER extern "C" [[clang::preserve_all]]

/// Compiled code tests every result against the one sentinel.
inline Result<Value> asValue(Result<void> result) {
  return result.isException() ? Result<Value>(Thrown{}) : Value::undefined();
}

/// Undefined for -1.
inline Value stringOfCodePoint(Runtime &rt, int64_t code) {
  if (code < 0)
    return Value::undefined();
  if (code <= UINT16_MAX)
    return String::fromCodeUnit(rt, static_cast<char16_t>(code));
  const char16_t pair[] = {static_cast<char16_t>(0xD7C0 + (code >> 10)),
                           static_cast<char16_t>(0xDC00 | (code & 0x3FF))};
  return String::fromUtf16(rt, {pair, 2});
}

} // namespace kiln

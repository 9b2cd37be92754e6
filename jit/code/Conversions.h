//===- Conversions.h - Between the runtime's results and compiled code's --===//
#pragma once

#include "runtime/core/state/Runtime.h"
#include "runtime/core/string/String.h"

#include <unicode/utf16.h>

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
  const char16_t pair[] = {U16_LEAD(code), U16_TRAIL(code)};
  return String::fromUtf16(rt, {pair, 2});
}

} // namespace kiln

//===- Truthiness.h - Which values count as true --------------------------===//
#pragma once

#include "runtime/core/bigint/BigInt.h"
#include "runtime/core/string/String.h"

namespace kiln {

/// ECMA-262 #sec-toboolean, with no call. Most code wants toBoolean, which is smaller.
[[gnu::always_inline]] inline bool truthOf(Value value) {
  if (value.isCell())
    return value.isString() ? value.asString()->length != 0
                            : !value.isBigInt() || !value.as<BigInt>()->isZero();
  return value.isNumber() ? value.asNumber() < 0 || value.asNumber() > 0 : value.isTrue();
}

} // namespace kiln

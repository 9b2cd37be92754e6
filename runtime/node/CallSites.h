//===- CallSites.h - Stack traces as objects ------------------------------===//
#pragma once

#include "runtime/core/vm/Tiering.h"

#include <span>

namespace kiln {

struct Array;

/// What lib/internal/call_site.js makes CallSite objects of.
Array *describeCalls(Runtime &rt, std::span<const CodePosition> positions);

} // namespace kiln

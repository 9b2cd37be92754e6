//===- Addresses.h - Where the helpers are, for code made at run time -----===//
#pragma once

#include <cstdint>

namespace kiln {

/// `helper` is a row of Helpers.def.
const void *helperAddress(uint32_t helper);

} // namespace kiln

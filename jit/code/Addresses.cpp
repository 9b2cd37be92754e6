//===- Addresses.cpp - Where the helpers are, for code made at run time ---===//

#include "jit/code/Addresses.h"

// Only their addresses are taken, so these declarations need not have the right types.
#define KILN_HELPER(Name, ...) extern "C" void kilnHelper##Name();
#include "codegen/ir/Helpers.def"

namespace kiln {

const void *helperAddress(uint32_t helper) {
  static constexpr void (*kAddresses[])() = {
#define KILN_HELPER(Name, ...) kilnHelper##Name,
#include "codegen/ir/Helpers.def"
  };
  return reinterpret_cast<const void *>(kAddresses[helper]);
}

} // namespace kiln

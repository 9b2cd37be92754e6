//===- Linker.h - Links object files with lld, in this process ------------===//
#pragma once

#include <span>
#include <string>

namespace kiln {

/// Adds the runtime, and gives the bytes of an executable that needs only libc and libm.
/// `parts` are names from runtime/node/Parts.def.
std::string linkExecutable(std::span<const std::string> objects,
                           std::span<const std::string_view> parts);

/// Gives the bytes of one object file.
std::string mergeObjects(std::span<const std::string> objects);

} // namespace kiln

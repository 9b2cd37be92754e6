//===- Linker.h - Links object files with lld, in this process ------------===//
#pragma once

#include <span>
#include <string>

namespace kiln {

struct LinkOptions {
  /// Names from runtime/node/Parts.def.
  std::span<const std::string_view> parts;
  /// What the objects were compiled for.
  std::string cpu;
  /// Otherwise the executable loads libc and libm.
  bool isStatic = false;
  bool strips = false;
};

/// Adds the runtime, and gives the bytes of an executable.
std::string linkExecutable(std::span<const std::string> objects, const LinkOptions &options);

/// Gives the bytes of one object file.
std::string mergeObjects(std::span<const std::string> objects);

} // namespace kiln

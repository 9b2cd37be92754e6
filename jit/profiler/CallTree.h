//===- CallTree.h - The calls that the recorded stacks stand for ----------===//
#pragma once

#include "jit/profiler/Sampler.h"

#include <map>
#include <string>
#include <vector>

namespace kiln {

struct Code;

/// A JavaScript function, or else a name.
struct Callee {
  const Code *code = nullptr;
  std::string name;
  auto operator<=>(const Callee &) const = default;
};

struct CallTree {
  struct Call {
    Callee callee;
    /// Positions in `calls`.
    std::map<Callee, uint32_t> children;
  };

  CallTree(Runtime &rt, const Recording &recording);

  /// The root comes first.
  std::vector<Call> calls;
  /// The call that each sample fell in.
  std::vector<uint32_t> samples;
};

} // namespace kiln

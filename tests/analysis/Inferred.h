//===- Inferred.h - Runs inference on a snippet, and answers questions ----===//
#pragma once

#include "analysis/inference/Inference.h"
#include "frontend/Compile.h"

#include <gtest/gtest.h>

namespace kiln::testing {

class Inferred {
public:
  explicit Inferred(std::string_view source, const InferenceOptions &options = {});

  const Facts &facts() const { return result.facts; }
  std::string dump() const;
  bool runs(std::string_view function) const;
  /// "(Int32, String) -> Boolean" for the general variant of the function with this name.
  std::string signature(std::string_view function) const;
  /// The same for all its variants, sorted.
  std::vector<std::string> signatures(std::string_view function) const;
  const Variant &general(std::string_view function) const;
  /// The first instruction of its general variant with this opcode.
  const SiteFacts &site(std::string_view function, Opcode opcode) const;
  /// The cases of that site, such as "field {x, y}; add {x}", sorted.
  std::string cases(std::string_view function, Opcode opcode) const;
  /// The names of the functions that the site calls, sorted.
  std::string targets(std::string_view function, Opcode opcode) const;
  /// The line of each instability of this kind.
  std::vector<uint32_t> lines(Instability::Kind kind) const;
  uint64_t work() const { return result.work; }

private:
  CompileResult compiled;
  ProgramImages images;
  InferenceResult result;
};

/// The types of `expression`, after `setUp` has run.
std::string typeOf(const std::string &expression, const std::string &setUp = "");

} // namespace kiln::testing

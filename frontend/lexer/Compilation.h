//===- Compilation.h - What every stage of one compilation shares ---------===//
//
// Only the first error is kept. A stage that fails does not unwind: it carries on
// with placeholder results, which end its loops soon, and later stages do not run.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "frontend/bytecode/Image.h"
#include "frontend/lexer/Names.h"
#include "frontend/source/Diagnostic.h"

namespace kiln::syntax {

struct Node;

/// The code in [start, end) leaves the value of an expression or of a bound name in `reg`.
struct NodeResult {
  const Node *node;
  uint32_t start;
  uint32_t end;
  Reg reg;
};

class Compilation {
public:
  struct Failure {
    Diagnostic::Kind kind;
    uint32_t position;
    std::string message;
  };

  Compilation(std::string_view source, SourceKind kind, uintptr_t stackLimit)
      : source(source), kind(kind), stackLimit(stackLimit),
        shallowLimit(std::max(stackLimit, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) -
                                              kShallowBytes)) {}

  void setStackLimit(uintptr_t limit) { stackLimit = shallowLimit = limit; }

  /// A `{}` in `message` stands for `detail`.
  [[gnu::cold, gnu::noinline]] void fail(uint32_t position, std::string_view message,
                                         std::string_view detail = {},
                                         Diagnostic::Kind errorKind = Diagnostic::Kind::Syntax) {
    if (failure)
      return;
    failure = Failure{errorKind, position, std::string(message)};
    if (size_t hole = message.find("{}"); hole != std::string_view::npos)
      failure->message.replace(hole, 2, detail);
  }

  /// Every recursive walk asks this before it goes deeper.
  bool hasStackRoom(uint32_t position) {
    auto here = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
    if (here > shallowLimit) [[likely]]
      return true;
    isDeep = true;
    if (here <= stackLimit)
      fail(position, "Maximum call stack size exceeded", {}, Diagnostic::Kind::Limit);
    return here > stackLimit;
  }

  static constexpr size_t kShallowBytes = 32 << 10;

  /// The lexer relies on the null byte that ends it.
  const std::string source;
  const SourceKind kind;
  uintptr_t stackLimit;
  uintptr_t shallowLimit;
  /// Some walk has used more than kShallowBytes of stack.
  bool isDeep = false;
  Arena arena;
  NameTable names{arena};
  std::optional<Failure> failure;
  /// If set, the generator fills it.
  std::vector<NodeResult> *results = nullptr;
};

} // namespace kiln::syntax

//===- Compile.h - From source text to a bytecode image -------------------===//
#pragma once

#include "frontend/GrowingImage.h"
#include "frontend/bytecode/ImageBuffer.h"
#include "frontend/source/Diagnostic.h"

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace kiln {
namespace syntax {
struct Program;
} // namespace syntax

struct CompileResult {
  /// Empty when there is an error.
  ImageBuffer buffer;
  /// If set, it has the image instead.
  std::unique_ptr<GrowingImage> growing;
  std::optional<Diagnostic> error;

  bool ok() const { return !error; }
  Image image() const { return growing ? growing->image() : buffer.image(); }
};

struct CompileOptions {
  /// The lowest stack address to use. By default, half of the process's stack limit below the
  /// caller.
  uintptr_t stackLimit = 0;
  /// Allows a GrowingImage, where that saves time.
  bool mayGrow = false;
  /// Is shown the tree of a valid program, with its names resolved.
  std::function<void(const syntax::Program &)> inspect;
};

/// Compiles UTF-8 `source`, which the image copies. SourceKind::Eval is an indirect eval.
CompileResult compile(std::string_view source, std::string_view fileName, SourceKind kind,
                      const CompileOptions &options = {});

/// Compiles the argument of a CallEval in `caller`, which names the list `environment`. Function 0
/// is to be made a closure over the instruction's `scopes`, and called with no arguments.
CompileResult compileDirectEval(std::string_view source, std::string_view fileName, Image caller,
                                uint32_t environment, const CompileOptions &options = {});

/// For the Function constructor and its kin: eval code whose result is the function. `keywords` is
/// such as "async function*", and `parameters` are joined by commas.
CompileResult compileFunction(std::string_view keywords, std::string_view parameters,
                              std::string_view body, std::string_view fileName,
                              const CompileOptions &options = {});

} // namespace kiln

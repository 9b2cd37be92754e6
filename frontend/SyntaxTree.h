//===- SyntaxTree.h - A tree that outlives its compilation ----------------===//
#pragma once

#include "frontend/ast/Program.h"
#include "frontend/lexer/Compilation.h"

namespace kiln {

namespace syntax {
struct ParsedSource {
  ParsedSource(std::string_view source, SourceKind kind, uintptr_t stackLimit)
      : compilation(source, kind, stackLimit) {}

  Compilation compilation;
  Program program;
};
} // namespace syntax

/// Parses the image's source again. Functions, registers and results are those of the image.
struct SyntaxTree : syntax::ParsedSource {
  explicit SyntaxTree(Image image);

  std::vector<syntax::NodeResult> results;
};

} // namespace kiln

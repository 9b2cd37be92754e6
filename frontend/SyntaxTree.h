//===- SyntaxTree.h - The tree of an image, for tools ---------------------===//
#pragma once

#include "frontend/ast/Program.h"
#include "frontend/lexer/Compilation.h"

namespace kiln {

/// Parses the image's source again. Functions, registers and results are those of the image.
struct SyntaxTree {
  explicit SyntaxTree(Image image);

  syntax::Compilation compilation;
  syntax::Program program;
  std::vector<syntax::NodeResult> results;
};

} // namespace kiln

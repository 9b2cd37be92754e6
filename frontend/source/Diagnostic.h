//===- Diagnostic.h - Source positions, and errors that point at them -----===//
#pragma once

#include "frontend/source/ErrorType.h"
#include "frontend/source/LineColumn.h"

#include <string>
#include <string_view>

namespace kiln {

struct Diagnostic {
  enum class Kind : uint8_t {
    /// The program is not JavaScript.
    Syntax,
    /// The program is valid, but too large or too deeply nested.
    Limit,
    /// The program is valid, but kiln cannot run this construct.
    Unsupported,
  };

  Kind kind;
  std::string message;
  std::string fileName;
  LineColumn position;
  /// As sourceExcerpt gives it.
  std::string excerpt;

  /// The constructor of the error that eval throws for it.
  ErrorType errorType() const {
    return kind == Kind::Limit ? ErrorType::RangeError : ErrorType::SyntaxError;
  }
};

LineColumn lineColumnAt(std::string_view source, uint32_t offset);

/// Two lines, each ending in a newline: the source line at `offset`, clipped if long, and a caret.
std::string sourceExcerpt(std::string_view source, uint32_t offset);

/// `file:line:column: SyntaxError: message`, then the excerpt. Ends in a newline.
std::string formatDiagnostic(const Diagnostic &diagnostic);

} // namespace kiln

//===- InspectLayout.h - Where util.inspect breaks its lines --------------===//
//
// All text here is UTF-8.
//
//===----------------------------------------------------------------------===//
#pragma once

#include "runtime/node/InspectOptions.h"

#include <string>
#include <string_view>
#include <vector>

namespace kiln {

/// An object whose parts are formatted already: `base open entries... close`.
struct Composite {
  std::string base;
  std::string open = "{";
  std::string close = "}";
  std::vector<std::string> entries;
  /// The short entries of a list may be set in columns.
  bool isList = false;
  bool alignsRight = false;
  /// The last entry says how many items are left out.
  bool isCutShort = false;
};

/// `innerLevels` is how many levels of objects the last nested entry holds.
std::string layOut(Composite composite, size_t indentation, int innerLevels,
                   const InspectOptions &options);

/// The columns that `text` takes on a terminal. Colours take none.
size_t displayWidth(std::string_view text);

/// A string literal, in whichever quotes need the fewest escapes.
std::string quote(std::u16string_view text);

/// Indents every line but the first.
std::string indentLines(std::string_view text, size_t indentation);

} // namespace kiln

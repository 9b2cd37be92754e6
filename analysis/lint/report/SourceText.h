//===- SourceText.h - A file's text, indexed by line and column -----------===//
#pragma once

#include "frontend/bytecode/Image.h"

#include <vector>

namespace kiln::lint {

class SourceText {
public:
  SourceText(std::string path, std::string text);

  /// As lineColumnAt, in constant time.
  LineColumn lineColumn(uint32_t offset) const;
  /// The UTF-16 code units before the offset.
  uint32_t unitsBefore(uint32_t offset) const;
  /// Counted from 1, with its line terminator.
  std::string_view line(uint32_t number) const;
  /// The end of the name, number or operator that starts at the offset.
  uint32_t tokenEnd(uint32_t offset) const;
  /// Whether a comment on the line before turns the rule off for the line at `offset`.
  bool disables(uint32_t offset, std::string_view rule) const;

  /// As the user would write it.
  const std::string path;
  const std::string text;

private:
  std::vector<uint32_t> lineStarts;
  /// unitsBefore, at regular steps.
  std::vector<uint32_t> milestones;
};

} // namespace kiln::lint

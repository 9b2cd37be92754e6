//===- SourceText.cpp - A file's text, indexed by line and column ---------===//

#include "analysis/lint/report/SourceText.h"

#include "frontend/source/Unicode.h"

#include <algorithm>

namespace kiln::lint {
namespace {

constexpr uint32_t kMilestoneStep = 64;

/// Each malformed byte becomes a question mark, so that offsets stay as they are.
std::string wellFormed(std::string text) {
  for (size_t next = 0; next < text.size();) {
    size_t start = next;
    char32_t c = unicode::decode(text, next);
    if (unicode::isSurrogate(c) ||
        (c == unicode::kReplacement && text.compare(start, 3, "\uFFFD") != 0))
      text.replace(start, next - start, next - start, '?');
  }
  return text;
}

uint32_t unitsIn(std::string_view text) {
  uint32_t units = 0;
  for (uint8_t byte : text)
    units += ((byte & 0xC0) != 0x80 ? 1 : 0) + (byte >= 0xF0 ? 1 : 0);
  return units;
}

} // namespace

SourceText::SourceText(std::string displayPath, std::string source)
    : path(std::move(displayPath)), text(wellFormed(std::move(source))) {
  lineStarts.push_back(text.starts_with(unicode::kByteOrderMark) ? unicode::kByteOrderMark.size()
                                                                 : 0);
  for (size_t next = 0; next < text.size();)
    if (char32_t c = unicode::decode(text, next);
        unicode::isLineTerminator(c) && (c != '\r' || text[next] != '\n'))
      lineStarts.push_back(next);
  milestones.push_back(0);
  for (size_t start = 0; start < text.size(); start += kMilestoneStep)
    milestones.push_back(milestones.back() +
                         unitsIn(std::string_view(text).substr(start, kMilestoneStep)));
}

uint32_t SourceText::unitsBefore(uint32_t offset) const {
  uint32_t rest = offset % kMilestoneStep;
  return milestones[offset / kMilestoneStep] +
         unitsIn(std::string_view(text).substr(offset - rest, rest));
}

LineColumn SourceText::lineColumn(uint32_t offset) const {
  offset = std::max(offset, lineStarts[0]);
  auto number =
      static_cast<uint32_t>(std::ranges::upper_bound(lineStarts, offset) - lineStarts.begin());
  return {number, unitsBefore(offset) - unitsBefore(lineStarts[number - 1]) + 1};
}

std::string_view SourceText::line(uint32_t number) const {
  size_t end = number < lineStarts.size() ? lineStarts[number] : text.size();
  return std::string_view(text).substr(lineStarts[number - 1], end - lineStarts[number - 1]);
}

uint32_t SourceText::tokenEnd(uint32_t offset) const {
  if (offset >= text.size())
    return offset;
  size_t end = offset;
  char32_t first = unicode::decode(text, end);
  bool isWord = first == '#' || unicode::isIdentifierPart(first);
  auto isOperator = [](char32_t c) {
    return std::u32string_view(U"+-*%<>=&|?").find(c) != SIZE_MAX;
  };
  for (size_t next = end; next < text.size() && (isWord || isOperator(first)); end = next)
    if (char32_t c = unicode::decode(text, next);
        isWord ? !unicode::isIdentifierPart(c) : !isOperator(c))
      break;
  return end;
}

bool SourceText::disables(uint32_t offset, std::string_view rule) const {
  constexpr std::string_view kDirective = "kiln-disable-next-line";
  constexpr std::string_view kSeparators = " \t\r\n,";
  uint32_t number = lineColumn(offset).line;
  std::string_view above = number > 1 ? line(number - 1) : "";
  size_t start = above.find(kDirective);
  if (start == std::string_view::npos)
    return false;
  std::string_view opener = above.substr(0, start);
  opener = opener.substr(0, opener.find_last_not_of(" \t") + 1);
  if (!opener.ends_with("//") && !opener.ends_with("/*"))
    return false;
  std::string_view names = above.substr(start + kDirective.size());
  names = names.substr(0, std::min(names.find(" --"), names.find("*/")));
  size_t next = names.find_first_not_of(kSeparators);
  if (next == std::string_view::npos)
    return true;
  while (next != std::string_view::npos) {
    size_t end = names.find_first_of(kSeparators, next);
    if (names.substr(next, end - next) == rule)
      return true;
    next = names.find_first_not_of(kSeparators, end);
  }
  return false;
}

} // namespace kiln::lint

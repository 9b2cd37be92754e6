//===- Diagnostic.cpp - Source positions, and errors that point at them ---===//

#include "frontend/source/Diagnostic.h"

#include "frontend/source/Unicode.h"

#include <algorithm>
#include <unicode/uchar.h>

namespace kiln {
namespace {

/// Characters shown on each side of the caret.
constexpr size_t kExcerptRadius = 80;

struct Line {
  uint32_t number;
  size_t start;
};

/// Whether a line terminator ends with the byte `last`. It has no branches, so that counting them
/// vectorizes: a stack trace counts through the whole source for each frame.
bool endsLine(uint8_t secondBefore, uint8_t before, uint8_t last, uint8_t after) {
  int isSeparator = int{secondBefore == 0xE2} & int{before == 0x80} & int{(last | 1) == 0xA9};
  return (int{last == '\n'} | (int{last == '\r'} & int{after != '\n'}) | isSeparator) != 0;
}

Line lineAt(std::string_view source, size_t offset) {
  constexpr size_t kBlockSize = 128;
  auto endsLineAt = [&](size_t i) {
    auto byte = [&](size_t index) { return index < source.size() ? source[index] : '\0'; };
    return endsLine(byte(i - 2), byte(i - 1), byte(i), byte(i + 1));
  };
  Line line{1, offset};
  auto countInBlock = [&](size_t start) {
    uint8_t count = 0;
    for (size_t i = start; i < start + kBlockSize; ++i)
      count += endsLine(source[i - 2], source[i - 1], source[i], source[i + 1]) ? 1 : 0;
    return count;
  };
  // Minified code has very long lines.
  while (line.start >= kBlockSize + 2 && line.start < source.size() &&
         countInBlock(line.start - kBlockSize) == 0)
    line.start -= kBlockSize;
  while (line.start > 0 && !endsLineAt(line.start - 1))
    --line.start;
  for (size_t i = 0; i < line.start;) {
    if (i < 2 || i + kBlockSize >= line.start) {
      line.number += endsLineAt(i++) ? 1 : 0;
      continue;
    }
    line.number += countInBlock(i);
    i += kBlockSize;
  }
  if (line.start == 0 && source.starts_with(unicode::kByteOrderMark))
    line.start = std::min(unicode::kByteOrderMark.size(), offset);
  return line;
}

/// The cells that a terminal gives `c`: none for a combining mark, two for CJK and emoji.
size_t displayWidth(char32_t c) {
  constexpr std::pair<char32_t, char32_t> kWide[] = {
      {0x1100, 0x115F}, {0x2E80, 0xA4CF}, {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},  {0xFE30, 0xFE6F},
      {0xFF00, 0xFF60}, {0xFFE0, 0xFFE6}, {0x1F300, 0x1FAFF}, {0x20000, 0x3FFFD}};
  if ((U_GET_GC_MASK(static_cast<UChar32>(c)) & (U_GC_MN_MASK | U_GC_ME_MASK | U_GC_CF_MASK)) != 0)
    return 0;
  auto holds = [c](auto range) { return range.first <= c && c <= range.second; };
  return std::ranges::any_of(kWide, holds) ? 2 : 1;
}

/// Control characters in a damaged file must not reach the terminal.
char32_t printable(char32_t c) {
  bool isControl = (c < ' ' && c != '\t') || (c >= 0x7F && c < 0xA0);
  return isControl || U_IS_SURROGATE(c) ? unicode::kReplacement : c;
}

} // namespace

LineColumn lineColumnAt(std::string_view source, uint32_t offset) {
  size_t end = std::min<size_t>(offset, source.size());
  Line line = lineAt(source, end);
  std::string_view before = source.substr(line.start, end - line.start);
  size_t units = std::ranges::all_of(before, [](uint8_t byte) { return byte < 0x80; })
                     ? before.size()
                     : unicode::toUtf16(before).size();
  return {line.number, static_cast<uint32_t>(units + 1)};
}

std::string sourceExcerpt(std::string_view source, uint32_t offset) {
  size_t caret = std::min<size_t>(offset, source.size());
  std::u32string before;
  for (size_t i = lineAt(source, caret).start; i < caret;)
    before += printable(unicode::decode(source, i));
  if (before.size() > kExcerptRadius)
    before.replace(0, before.size() - kExcerptRadius, U"...");

  std::string text;
  std::string padding;
  for (char32_t c : before) {
    unicode::appendUtf8(text, c);
    padding.append(displayWidth(c), c == '\t' ? '\t' : ' ');
  }
  for (size_t i = caret, shown = 0; i < source.size(); ++shown) {
    char32_t c = unicode::decode(source, i);
    if (unicode::isLineTerminator(c))
      break;
    if (shown == kExcerptRadius) {
      text += "...";
      break;
    }
    unicode::appendUtf8(text, printable(c));
  }
  return text + '\n' + padding + "^\n";
}

std::string formatDiagnostic(const Diagnostic &diagnostic) {
  bool isRangeError = diagnostic.errorType() == ErrorType::RangeError;
  return diagnostic.fileName + ':' + std::to_string(diagnostic.position.line) + ':' +
         std::to_string(diagnostic.position.column) +
         (isRangeError ? ": RangeError: " : ": SyntaxError: ") + diagnostic.message + '\n' +
         diagnostic.excerpt;
}

} // namespace kiln

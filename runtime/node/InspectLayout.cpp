//===- InspectLayout.cpp - Where util.inspect breaks its lines ------------===//
//
// The constants are those that Node's output shows at its default settings.
//
//===----------------------------------------------------------------------===//

#include "runtime/node/InspectLayout.h"

#include "frontend/source/Unicode.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <unicode/uchar.h>
#include <unicode/utf16.h>

namespace kiln {
namespace {

constexpr size_t kSeparatorWidth = 2;

/// Steps past any escape sequences that set colours. False at the end of the text.
bool skipColors(std::string_view text, size_t &offset) {
  while (offset < text.size() && text[offset] == '\x1b' &&
         text.substr(offset).starts_with("\x1b[")) {
    size_t end = text.find_first_not_of("0123456789;", offset + 2);
    if (end == std::string_view::npos || text[end] != 'm')
      break;
    offset = end + 1;
  }
  return offset < text.size();
}

size_t utf16Length(std::string_view text) {
  size_t length = 0;
  for (size_t offset = 0; skipColors(text, offset); ++offset) {
    auto byte = static_cast<unsigned char>(text[offset]);
    length += ((byte & 0xC0) != 0x80) + (byte >= 0xF0);
  }
  return length;
}

size_t columnsOf(char32_t c) {
  constexpr std::pair<char32_t, char32_t> kWideRanges[] = {
      {0x1100, 0x115F},   {0x2E80, 0x303E},   {0x3040, 0x4DBF},  {0x4E00, 0xA4C6},
      {0xA960, 0xA97C},   {0xAC00, 0xD7A3},   {0xF900, 0xFAFF},  {0xFE10, 0xFE19},
      {0xFE30, 0xFE6B},   {0xFF01, 0xFF60},   {0xFFE0, 0xFFE6},  {0x1F300, 0x1F64F},
      {0x1F680, 0x1F6FF}, {0x1F900, 0x1FAFF}, {0x20000, 0x3FFFD}};
  if (c < 0x7F)
    return c >= ' ';
  if (U_GET_GC_MASK(c) & (U_GC_CC_MASK | U_GC_CF_MASK | U_GC_ME_MASK | U_GC_MN_MASK))
    return 0;
  if (u_hasBinaryProperty(c, UCHAR_EMOJI_PRESENTATION))
    return 2;
  return 1 + std::ranges::any_of(kWideRanges,
                                 [c](auto range) { return range.first <= c && c <= range.second; });
}

/// Aims at a block that looks about square. One column means that no table suits the entries.
size_t chooseColumnCount(const std::vector<size_t> &widths, size_t entryCount, size_t indentation,
                         const InspectOptions &options) {
  size_t widest = std::ranges::max(widths);
  size_t cell = widest + kSeparatorWidth;
  double total = 0;
  for (size_t width : widths)
    total += width + kSeparatorWidth;
  bool hasOutlier = total / cell <= 5 && widest > 6;
  if (cell * 3 + indentation >= options.breakLength || hasOutlier)
    return 1;
  constexpr double kCharacterAspect = 2.5;
  double typicalCell = std::max(cell - 3.0 - std::sqrt(cell - total / entryCount), 1.0);
  size_t square =
      std::lround(std::sqrt(kCharacterAspect * typicalCell * widths.size()) / typicalCell);
  constexpr double kMaxColumns = 15;
  return std::min<double>({static_cast<double>(square), (options.breakLength - indentation) / cell,
                           options.compact * 4, kMaxColumns});
}

void setInColumns(Composite &list, size_t indentation, const InspectOptions &options) {
  std::vector<std::string> &entries = list.entries;
  // The note about omitted items stays on a line of its own.
  size_t count = entries.size() - list.isCutShort;
  std::vector<size_t> widths(count);
  std::transform(entries.begin(), entries.begin() + count, widths.begin(), displayWidth);
  size_t columns = chooseColumnCount(widths, entries.size(), indentation, options);
  if (columns <= 1)
    return;

  std::vector<size_t> columnWidths(columns);
  for (size_t i = 0; i < count; ++i)
    columnWidths[i % columns] = std::max(columnWidths[i % columns], widths[i]);
  std::vector<std::string> rows;
  for (size_t i = 0; i < count; ++i) {
    std::string &row = i % columns == 0 ? rows.emplace_back() : rows.back();
    size_t padding = columnWidths[i % columns] - widths[i];
    row.append(list.alignsRight ? padding : 0, ' ').append(entries[i]);
    if ((i + 1) % columns != 0 && i + 1 != count)
      row.append(", ").append(list.alignsRight ? 0 : padding, ' ');
  }
  if (count < entries.size())
    rows.push_back(std::move(entries.back()));
  entries = std::move(rows);
}

bool fitsOnOneLine(const Composite &composite, size_t indentation, const InspectOptions &options) {
  constexpr size_t kMargin = 10;
  size_t length = indentation + kMargin + utf16Length(composite.open) + utf16Length(composite.base);
  for (const std::string &entry : composite.entries) {
    length += utf16Length(entry) + kSeparatorWidth;
    if (length > options.breakLength || entry.find('\n') != std::string::npos)
      return false;
  }
  return length <= options.breakLength && composite.base.find('\n') == std::string::npos;
}

/// For `compact: true`, which keeps the brackets on the lines of the first and last entries.
std::string layOutTightly(const Composite &composite, size_t indentation, double breakLength) {
  size_t length = 0;
  for (const std::string &entry : composite.entries)
    length += utf16Length(entry) + 1;
  bool isOneLine = length <= breakLength && composite.base.find('\n') == std::string::npos;
  std::string gap = isOneLine ? " " : '\n' + std::string(indentation + 2, ' ');
  std::string text = composite.open + (composite.base.empty() ? "" : ' ' + composite.base);
  for (const std::string &entry : composite.entries)
    text.append(&entry != composite.entries.data() ? ',' + gap
                : text.size() == 1                 ? " "
                                                   : gap)
        .append(entry);
  return text + ' ' + composite.close;
}

char chooseQuote(std::u16string_view text) {
  auto has = [&](std::u16string_view part) { return text.find(part) != std::u16string_view::npos; };
  if (!has(u"'"))
    return '\'';
  if (!has(u"\""))
    return '"';
  return has(u"`") || has(u"${") ? '\'' : '`';
}

} // namespace

size_t displayWidth(std::string_view text) {
  size_t width = 0;
  for (size_t offset = 0; skipColors(text, offset);)
    width += columnsOf(unicode::decode(text, offset));
  return width;
}

std::string layOut(Composite composite, size_t indentation, int innerLevels,
                   const InspectOptions &options) {
  if (options.isTight)
    return layOutTightly(composite, indentation, options.breakLength);
  size_t entryCount = composite.entries.size();
  if (composite.isList && entryCount > 6 && options.compact >= 1)
    setInColumns(composite, indentation, options);
  bool isOneLine = options.compact >= 1 && innerLevels < options.compact &&
                   entryCount == composite.entries.size() &&
                   fitsOnOneLine(composite, indentation, options);
  std::string gap = isOneLine ? " " : '\n' + std::string(indentation, ' ');

  std::string text =
      composite.base.empty() ? composite.open : composite.base + ' ' + composite.open;
  for (const std::string &entry : composite.entries) {
    text.append(gap).append(isOneLine ? "" : "  ").append(entry);
    if (&entry != &composite.entries.back())
      text += ',';
  }
  return text + gap + (composite.entries.empty() ? gap : "") + composite.close;
}

std::string quote(std::u16string_view text) {
  constexpr std::u32string_view kEscaped = U"\b\t\n\f\r\\";
  char mark = chooseQuote(text);
  std::string out(1, mark);
  for (size_t i = 0; i < text.size();) {
    char32_t c;
    U16_NEXT(text, i, text.size(), c);
    if (size_t index = kEscaped.find(c); index != std::u32string_view::npos) {
      out += {'\\', "btnfr\\"[index]};
    } else if (c == static_cast<char32_t>(mark)) {
      out += {'\\', mark};
    } else if (c < ' ' || (c >= 0x7F && c < 0xA0) || U_IS_SURROGATE(c)) {
      char escape[8];
      std::snprintf(escape, sizeof escape, c < 0x100 ? "\\x%02X" : "\\u%04x",
                    static_cast<uint16_t>(c));
      out += escape;
    } else {
      unicode::appendUtf8(out, c);
    }
  }
  return out + mark;
}

std::string indentLines(std::string_view text, size_t indentation) {
  std::string out;
  for (char c : text)
    out.append(1, c).append(c == '\n' ? indentation : 0, ' ');
  return out;
}

} // namespace kiln

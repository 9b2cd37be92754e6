//===- Encoding.cpp - Explains errors in files that are not UTF-8 ---------===//

#include "frontend/source/Encoding.h"

#include "frontend/source/Unicode.h"

namespace kiln {

std::optional<size_t> findMalformedByte(std::string_view text, size_t start) {
  for (size_t offset = start; offset < text.size();) {
    size_t first = offset;
    if (unicode::decode(text, offset) == unicode::kReplacement &&
        !text.substr(first).starts_with("\uFFFD"))
      return first;
  }
  return std::nullopt;
}

std::optional<std::string_view> blameEncoding(std::string_view text, size_t offset) {
  // With no byte order mark, every other byte of its ASCII is zero.
  bool hasZeros = text.size() >= 4 && (text[0] == 0) != (text[1] == 0) &&
                  (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF") || hasZeros)
    return "The file is UTF-16; save it as UTF-8";
  if (findMalformedByte(text, offset) == offset)
    return kNotUtf8;
  return std::nullopt;
}

} // namespace kiln

//===- JsonText.h - Strings in the files that the profilers write ---------===//
#pragma once

#include "frontend/source/Unicode.h"

namespace kiln {

inline std::string jsonQuoted(std::string_view text) {
  std::string quoted = "\"";
  for (uint8_t c : unicode::toUtf8(unicode::toUtf16(text))) {
    if (c < ' ' || c == '"' || c == '\\')
      quoted.append("\\u00").append({"0123456789abcdef"[c >> 4], "0123456789abcdef"[c & 15]});
    else
      quoted += static_cast<char>(c);
  }
  return quoted + '"';
}

} // namespace kiln

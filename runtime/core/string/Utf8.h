//===- Utf8.h - Strings to and from UTF-8 ---------------------------------===//
#pragma once

#include "runtime/core/string/String.h"

namespace kiln {

bool isAscii(std::string_view bytes);
/// Whether the characters of the flat `string` are its UTF-8 as they lie.
inline bool isNarrowAscii(const String *string) {
  return !string->isTwoByte() && isAscii(string->latin1());
}

/// Of a flat string. A lone surrogate takes the three bytes of U+FFFD.
size_t utf8SizeOf(const String *string);
/// `out` is as long as utf8SizeOf says.
void encodeUtf8(const String *string, std::span<uint8_t> out);

} // namespace kiln

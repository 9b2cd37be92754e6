//===- Encoding.h - Explains errors in files that are not UTF-8 -----------===//
#pragma once

#include <optional>
#include <string_view>

namespace kiln {

/// The offset of the first byte that is not UTF-8, from `start` on.
std::optional<size_t> findMalformedByte(std::string_view text, size_t start = 0);

inline constexpr std::string_view kNotUtf8 = "The file is not UTF-8; save it as UTF-8";

/// The message for an error at `offset` of a file, if its encoding is to blame.
std::optional<std::string_view> blameEncoding(std::string_view text, size_t offset);

} // namespace kiln
